// Which reviews a list has, and which of their words match, as insights/review_list.py has it.

import {
  aspectOf,
  documentOf,
  estimates,
  hasRow,
  isUnmatched,
  mentions,
  ofItem,
  opinionOf,
  raised,
  reviews,
  select,
  spansOf,
  subjectOf,
  wordOf,
} from "./held.js";
import { ASPECTS } from "./outline.js";
import { merged } from "./passages.js";
import { matchesIn, patternOf } from "./search.js";

const ONLY = {
  unmatched: isUnmatched,
  unread: (place) => isUnmatched(place) && !reviews.isRead[place],
  starred: (place) => reviews.stars[place] > 0,
  rated: (place, aspect) => estimates.given[place * ASPECTS.length + aspect] > 0,
};

// What a row of `mentions` must pass, or undefined if the list asks for no mention.
function mentionTest({ aspect, opinion, subject, word, only }) {
  if (only || [aspect, opinion, subject, word].every((wanted) => wanted === undefined)) return undefined;
  return (row) =>
    (aspect === undefined || aspectOf(row) === aspect) &&
    (opinion === undefined || (opinion === "either" ? opinionOf(row) : opinionOf(row) === opinion)) &&
    (word === undefined || wordOf(row) === word) &&
    (subject === undefined || (wordOf(row) && subjectOf(row) === subject));
}

const themeTest = ({ theme }) => (theme === undefined ? undefined : (row) => raised.theme[row] === theme);

// The places of the reviews that the list asks for, before any search.
export function listed(list, filters) {
  const [byMention, byTheme] = [mentionTest(list), themeTest(list)];
  return select(list.filters, ofItem(select(filters), list.item)).filter(
    (place) =>
      (!list.only || ONLY[list.only](place, list.aspect)) &&
      (!byMention || hasRow(mentions, place, byMention)) &&
      (!byTheme || hasRow(raised, place, byTheme)),
  );
}

export function searched(places, search) {
  const pattern = patternOf(search);
  return pattern ? places.filter((place) => documentOf(place).search(pattern) >= 0) : places;
}

// Of a mention that a word of the graph stands for, that word is marked.
function narrowed(spans, text, patterns) {
  return spans.flatMap(([start, stop]) => {
    const found = patterns.flatMap((pattern) => matchesIn(text.slice(start, stop), pattern));
    return found.length ? found.map(([from, to]) => [start + from, start + to]) : [[start, stop]];
  });
}

// A function from a review's place to the spans of its document that match, in order.
export function marker(list) {
  const [byMention, byTheme, pattern] = [mentionTest(list), themeTest(list), patternOf(list.search)];
  const words = [list.subject, list.word].map((word) => patternOf(word ?? "")).filter(Boolean);
  return (place) =>
    merged([
      ...(byMention ? narrowed(spansOf(mentions, place, byMention), documentOf(place), words) : []),
      ...(byTheme ? spansOf(raised, place, byTheme) : []),
      ...(pattern ? matchesIn(documentOf(place), pattern) : []),
    ]);
}
