// Quotes, each of which opens its review. A quote is [text, day, the review's place or null if it isn't held].

import { dayOf, monthName } from "./days.js";
import { element, named } from "./elements.js";
import { aspectOf, documentOf, hasRow, mentions, opinionOf, raised, reviews, spansOf, wordOf } from "./held.js";
import { sentenceAround } from "./passages.js";

const [SHORTEST, LONGEST] = [15, 220];
const MOST_TRIED = 30; // of the newest reviews

export function quoteBlock([text, day, place], scope, wanted, count) {
  const address =
    place === null
      ? scope.href({ ...wanted, review: "absent" }, count)
      : scope.href({ ...wanted, review: place }, count);
  return element(
    "blockquote",
    { class: "quote" },
    element("a", { href: address }, named(`“${text}”`)),
    " ",
    day && element("time", { datetime: day }, monthName(day)),
  );
}

// Where the store has chosen none, as under a filter, the newest sentence of a fair length.
function newestQuote(places, table, passes) {
  let tried = 0;
  for (const place of places) {
    if (!hasRow(table, place, passes)) continue;
    const text = documentOf(place);
    const sentence = text.slice(...sentenceAround(text, spansOf(table, place, passes)[0])).trim();
    const day = reviews.day[place] ? dayOf(reviews.day[place]) : null;
    if (sentence.length >= SHORTEST && sentence.length <= LONGEST) return [sentence, day, place];
    if (++tried === MOST_TRIED) break;
  }
  return undefined;
}

export const themeQuote = ({ places }, { theme, quote }) =>
  quote === undefined ? newestQuote(places, raised, (row) => raised.theme[row] === theme) : quote;

export function aspectQuotes({ places, detail }, aspect, opinion) {
  if (detail.quotes) return detail.quotes[aspect][opinion === "praise" ? "praise" : "fault"];
  const passes = (row) => aspectOf(row) === aspect && opinionOf(row) === opinion && wordOf(row);
  return [newestQuote(places, mentions, passes)].filter(Boolean);
}
