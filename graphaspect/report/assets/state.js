// The page's one state, which lives in its address. Controls and links change the address, and all that is shown
// follows from it, so a reload, Back and a copied link give the same view. What an address gets wrong is ignored.

import { dayNumber } from "./days.js";
import { alone, itemNumbers, report, themeNumbers } from "./outline.js";

const LIST = "list.";
export const VIEWS = [
  !alone && "ranking",
  "item",
  (!alone || report.segments.length > 0) && "compare",
  report.topics.length + report.errors.length > 0 && "models",
  "about",
].filter(Boolean);

const parameters = () => new URLSearchParams(location.hash.slice(1));
const among = (values, value) => (values.includes(value) ? values.indexOf(value) : undefined);
const oneOf = (values, value) => (values.includes(value) ? value : undefined);
const dayIn = (text) => (/^\d{4}-\d\d-\d\d$/.test(text) && dayNumber(text) > 0 ? text : undefined);
const wholeIn = (text) => (/^\d{1,9}$/.test(text) ? Number(text) : undefined);

// `where` has a value's number for each segment that is set: from 1, with 0 for reviews that have none.
function filtersIn(read) {
  const stars = /^([1-5])(?:-([1-5]))?$/.exec(read("stars"));
  return {
    since: dayIn(read("since")),
    until: dayIn(read("until")),
    stars: stars ? [Number(stars[1]), Number(stars[2] ?? stars[1])].sort() : undefined,
    where: report.segments.map(({ key, values }) => among(["", ...values], read(`where.${key}`))),
  };
}

// What the listed reviews must have. `of` is the number that the store has, where the page holds only a sample.
function listIn(read) {
  return {
    filters: filtersIn(read),
    item: itemNumbers.get(read("item")),
    aspect: among(report.aspects, read("aspect")),
    opinion: oneOf(["praise", "complaint", "either"], read("opinion")),
    theme: themeNumbers.get(wholeIn(read("theme"))),
    only: oneOf(["unmatched", "unread", "starred", "rated"], read("only")),
    subject: read("subject") ?? undefined,
    word: read("word") ?? undefined,
    review: read("review") === "absent" ? "absent" : wholeIn(read("review")),
    of: wholeIn(read("of")),
    search: read("search") ?? "",
  };
}

function prioritiesIn(text) {
  const numbers = (text ?? "").split(" ").map(Number.parseFloat);
  const fits = numbers.length === report.aspects.length && numbers.every((number) => number >= 0 && number < 1e100);
  return fits ? numbers : report.priorities;
}

export function currentState() {
  const given = parameters();
  const filters = filtersIn((name) => given.get(name));
  const by =
    among(
      report.segments.map(({ key }) => key),
      given.get("by"),
    ) ?? (alone ? 0 : undefined);
  const comparable =
    by === undefined ? itemNumbers : new Map(report.segments[by]?.values.map((one, n) => [one, n + 1]));
  const compared = [...new Set(given.getAll("compare"))].map((name) => comparable.get(name));
  return {
    address: href(),
    view: oneOf(VIEWS, given.get("view")) ?? VIEWS[0],
    item: alone ? 0 : itemNumbers.get(given.get("item")),
    priorities: prioritiesIn(given.get("prefer")),
    find: given.get("find") ?? "",
    page: wholeIn(given.get("page")) ?? 1,
    expanded: given.get("all"),
    filters,
    isFiltered: [filters.since, filters.until, filters.stars, ...filters.where].some((one) => one !== undefined),
    by,
    compared: compared.filter((number) => number !== undefined),
    list: given.has("list") ? listIn((name) => given.get(LIST + name)) : undefined,
  };
}

// A change that is undefined takes its parameter out, and a list repeats it.
function changed(given, changes) {
  for (const [name, value] of Object.entries(changes)) {
    given.delete(name);
    for (const one of [value ?? []].flat()) given.append(name, one);
  }
  return `#${given}`;
}

// The address of the present view with some changes, and with no list of reviews open.
export function href(changes = {}) {
  const kept = [...parameters()].filter(([name]) => name !== "list" && !name.startsWith(LIST));
  return changed(new URLSearchParams(kept), changes);
}

export function listHref(wanted, changes = {}) {
  const listed = Object.entries(wanted).map(([name, value]) => [LIST + name, value]);
  return href({ ...changes, list: "reviews", ...Object.fromEntries(listed) });
}

export const searchHref = (search) => changed(parameters(), { [`${LIST}search`]: search || undefined });

export const NO_FILTERS = Object.fromEntries(
  ["since", "until", "stars", ...report.segments.map(({ key }) => `where.${key}`)].map((name) => [name, undefined]),
);

let show;
let lastGesture;

// The steps of one gesture, such as dragging a slider or typing a name, share an entry in the browser's history.
export function go(address, gesture) {
  if (address === (location.hash || "#")) return;
  history[gesture && gesture === lastGesture ? "replaceState" : "pushState"](null, "", address);
  lastGesture = gesture;
  show(currentState());
}

export function follow(listener) {
  show = listener;
  addEventListener("popstate", () => {
    lastGesture = undefined;
    show(currentState());
  });
  show(currentState());
}
