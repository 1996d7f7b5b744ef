// What to fix and what is praised: a subject's themes, and its reviews that match no aspect.

import { element, joined, meter, named, note, panel } from "./elements.js";
import { fixed, percent, rounded, whole } from "./numbers.js";
import { ASPECTS, OVERALL, report } from "./outline.js";
import { aspectQuotes, quoteBlock, themeQuote } from "./quotes.js";
import { href } from "./state.js";
import { aspectName } from "./wording.js";

const [SHOWN, QUOTED] = [6, 3];
const MARKS = {
  new: "▲ new",
  rising: "▲ rising",
  falling: "▼ falling",
  more: "more than elsewhere",
  less: "less than elsewhere",
};

export const themesWith = ({ themes = [] }, opinion) =>
  themes.filter(({ theme }) => report.themes[theme].opinion === opinion);

function entry(name, figure, share, kind, ...rest) {
  const heading = element("div", { class: "heading" }, element("span", { class: "name" }, name), figure);
  return element("li", { class: kind }, heading, meter(share, kind), rest);
}

const lostStars = (cost, digits) => element("span", { class: "cost" }, `−${fixed(cost, digits)} ★`);

function themeEntry(subject, row, largest, isQuoted) {
  const { standing, scope, figures } = subject;
  const { name, aspect, opinion } = report.themes[row.theme];
  const wanted = { theme: row.theme };
  const isBad = (mark) => (opinion === "complaint") === ["new", "rising", "more"].includes(mark);
  const marks = [row.trend, row.versus]
    .filter(Boolean)
    .map((mark) => [" ", element("span", { class: `mark ${isBad(mark) ? "worse" : "better"}` }, MARKS[mark])]);
  const share = percent(rounded(row.reviews / standing.texts, 6));
  const facts = [
    [scope.link(figures.counted(row.reviews), wanted, row.reviews), ` (${share})`],
    row.othersShare !== null && `${percent(row.othersShare)} elsewhere`,
    aspect !== OVERALL && named(report.aspects[aspect]),
  ];
  const quote = isQuoted && themeQuote(subject, row);
  return entry(
    [scope.link(named(name), wanted, row.reviews), marks],
    row.cost !== null && lostStars(row.cost, 3),
    (row.cost ?? row.reviews) / largest,
    opinion,
    note(joined(facts, " · ")),
    quote && quoteBlock(quote, scope, wanted, row.reviews),
  );
}

function themeList(subject, opinion, expanded, most = SHOWN) {
  const rows = themesWith(subject.detail, opinion);
  const isWhole = expanded === opinion;
  const largest = rows[0]?.cost ?? rows[0]?.reviews;
  const entries = (isWhole ? rows : rows.slice(0, most)).map((row, place) =>
    themeEntry(subject, row, largest || 1, place < QUOTED),
  );
  const toggle = element(
    "a",
    { href: href({ view: "item", all: isWhole ? undefined : opinion }), "data-focus": opinion },
    isWhole ? "Show fewer" : `Show ${whole(rows.length - most)} more`,
  );
  return [
    rows.length > 0 && element("ol", { class: "entries themes" }, entries),
    rows.length > most && element("p", { class: "more on-screen" }, toggle),
  ];
}

// With few reviews, hardly a complaint comes up often enough to be a theme, and the aspects must do.
function faultedAspects(subject) {
  const { standing, detail, scope, figures } = subject;
  const costOf = (aspect) => detail.aspects[aspect].cost;
  const faulted = ASPECTS.filter((aspect) => standing.faulted?.[aspect]).sort((a, b) => costOf(b) - costOf(a));
  const entries = faulted.slice(0, SHOWN).map((aspect) => {
    const [wanted, count] = [{ aspect, opinion: "complaint" }, standing.faulted[aspect]];
    const quotes = aspectQuotes(subject, aspect, "complaint").slice(0, 1);
    return entry(
      scope.link(named(aspectName(aspect)), wanted, count),
      lostStars(costOf(aspect), 2),
      costOf(aspect) / (costOf(faulted[0]) || 1),
      "complaint",
      note("Faulted in ", scope.link(figures.counted(count), wanted, count)),
      quotes.map((quote) => quoteBlock(quote, scope, wanted, count)),
    );
  });
  return entries.length > 0 && element("ol", { class: "entries" }, entries);
}

function unmatchedNote({ standing, scope, figures }) {
  const [all, low, unread] = standing.unmatched;
  const lowOnes = scope.link(`${whole(low)} with 1 or 2 stars`, { only: "unmatched", stars: "1-2" }, low);
  return (
    all > 0 &&
    element(
      "p",
      { id: "unmatched", class: "aside" },
      scope.link(figures.counted(all), { only: "unmatched" }, all),
      ` ${all === 1 ? "matches" : "match"} no aspect`,
      low > 0 ? [", ", lowOnes, ". These may hold complaints that the figures miss."] : ".",
      unread > 0 && [
        " Among them ",
        unread === 1 ? "is " : "are ",
        scope.link(`${whole(unread)} in a language that wasn’t read`, { only: "unread" }, unread),
        ".",
      ],
    )
  );
}

export const hasManyComplaints = (detail) => themesWith(detail, "complaint").length >= QUOTED;

export function fixPanel(subject, { expanded }) {
  const themes = themesWith(subject.detail, "complaint").length > 0 && [
    note("Recurring complaints, the costliest first, each with the stars that it takes off the mean rating."),
    themeList(subject, "complaint", expanded),
  ];
  const entries = !hasManyComplaints(subject.detail) && faultedAspects(subject);
  const aspects = entries && [note("Faulted aspects, each with the stars that it takes off the mean rating."), entries];
  const everyComplaint = subject.scope.link("Read the reviews that complain", { opinion: "complaint" });
  const nothing = subject.standing.faulted
    ? "No review faults an aspect."
    : ["No recurring complaint has been found. ", everyComplaint, "."];
  return panel(
    "fix",
    "What to fix",
    aspects,
    themes,
    !themes && !aspects && element("p", {}, nothing),
    unmatchedNote(subject),
  );
}

// In place of all that is said of the text: silence here must not pass for a lack of complaints.
export function unreadPanel(subject) {
  const unknown = element("p", {}, "Not known: no review here is in a language that was read.");
  return panel("fix", "What to fix", unknown, unmatchedNote(subject));
}

export function praisePanel(subject, { expanded }) {
  return (
    themesWith(subject.detail, "praise").length > 0 &&
    panel("praise", "What is praised", themeList(subject, "praise", expanded, 4))
  );
}
