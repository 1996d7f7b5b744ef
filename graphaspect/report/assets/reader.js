// The reviews behind a figure, in a panel over the view.

import { element, fill, find, joined, named } from "./elements.js";
import { documentOf, reviews } from "./held.js";
import { listed, marker, searched } from "./listing.js";
import { counted, whole } from "./numbers.js";
import { alone, isSample, report } from "./outline.js";
import { reviewCard } from "./review_card.js";
import { go, href, searchHref } from "./state.js";
import { filterNames } from "./wording.js";

const BATCH = 25;
const dialog = find("#reader");
const OPINIONS = { praise: "Praise", complaint: "Complaints", either: "Praise and complaints" };

function titleOf({ aspect, opinion, theme, only, subject, word }) {
  const quoted = (text) => ["“", named(text), "”"];
  const about = aspect !== undefined && named(report.aspects[aspect]);
  if (theme !== undefined) return ["Reviews that raise ", quoted(report.themes[theme].name)];
  if (only === "unmatched") return "Reviews that match no aspect";
  if (only === "unread") return "Reviews in a language that wasn’t read";
  if (only) return only === "rated" ? ["Reviews that rate ", about] : "Reviews with stars";
  if (subject || word)
    return [OPINIONS[opinion ?? "either"], subject && [" about ", quoted(subject)], word && [" with ", quoted(word)]];
  if (opinion) return [OPINIONS[opinion], about && [opinion === "praise" ? " for " : " about ", about]];
  return about ? ["Reviews that mention ", about] : "Reviews";
}

function countOf(list, all, found) {
  const noun = isSample ? "sampled review" : "review";
  if (list.search.trim()) return `${whole(found)} of ${counted(all, noun)} ${found === 1 ? "has" : "have"} this text.`;
  if (!isSample) return `${counted(all, noun)}${all > 1 ? ", newest first" : ""}.`;
  if (list.of === undefined) return `${counted(all, noun)}.`;
  return `${counted(list.of, "review")} in all, of which this page holds ${all ? whole(all) : "none"}.`;
}

function sampleNote(list, all) {
  const { held, reviews: total } = report.summary;
  return (
    isSample &&
    list.of !== all && [
      list.review === "absent" && element("b", {}, "The quote’s own review is not in this page. "),
      `There was room for a random sample of ${whole(held)} of the ${counted(total, "review")}. `,
      "To read them all, ask for a report on fewer items or a shorter period.",
    ]
  );
}

// A quote's own review comes first, and whole.
function showCards(list, found) {
  const isQuoted = (place) => place === list.review;
  const places = [...found.filter(isQuoted), ...found.filter((place) => !isQuoted(place))];
  const [marksOf, namesItem] = [marker(list), list.item === undefined && !alone];
  const [cards, more] = [find("#reader-cards"), find("#reader-more")];
  const addBatch = () => {
    const batch = places.slice(cards.childElementCount, cards.childElementCount + BATCH);
    cards.append(...batch.map((place) => reviewCard(place, marksOf(place), { namesItem, isWhole: isQuoted(place) })));
    more.hidden = cards.childElementCount === places.length;
    more.textContent = `Show more (${whole(places.length - cards.childElementCount)} to go)`;
  };
  fill(cards);
  more.onclick = addBatch;
  addBatch();
}

export function showReader({ list, filters }) {
  document.body.classList.toggle("reading", Boolean(list));
  if (!list) return dialog.close();
  const all = listed(list, filters);
  const found = searched(all, list.search);
  const whose = list.item !== undefined && !alone && named(report.items[list.item].name);
  fill(find("#reader-title"), titleOf(list));
  fill(find("#reader-scope"), joined([whose, ...filterNames(filters), ...filterNames(list.filters)], " · "));
  fill(find("#reader-count"), countOf(list, all.length, found.length));
  fill(find("#reader-sample"), sampleNote(list, all.length));
  if (find("#reader-search").value !== list.search) find("#reader-search").value = list.search;
  showCards(list, found);
  if (!dialog.open) dialog.showModal();
  dialog.scrollTop = 0;
}

// Spells the texts out in idle moments, so that the first search needn't.
export function prepareTexts(from = 0) {
  const stop = Math.min(from + 500, reviews.item.length);
  for (let place = from; place < stop; place++) documentOf(place);
  if (stop < reviews.item.length) setTimeout(() => prepareTexts(stop), 20);
}

const close = () => go(href());
find("#reader-close").addEventListener("click", close);
find("#reader-search").addEventListener("input", ({ target }) => go(searchHref(target.value), "search"));
dialog.addEventListener("mousedown", (event) => event.target === dialog && event.offsetX < 0 && close());
// The browser closes it by itself on Escape.
dialog.addEventListener("close", () => !dialog.open && document.body.classList.contains("reading") && close());
