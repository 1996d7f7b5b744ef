// The reviews that the page holds, as the columns of held_reviews.py. A review goes by its place, the newest first.

import { dayNumber } from "./days.js";
import { report } from "./outline.js";
import { unpack } from "./unpacking.js";

export const FLAGS = { informed: 1, mentioned: 2, praised: 4, faulted: 8 };
const parts = await unpack("reviews");

// A review's rows of a table are those from starts[place] to starts[place + 1].
function startsOf(counts) {
  const starts = new Int32Array(counts.length + 1);
  for (let place = 0; place < counts.length; place++) starts[place + 1] = starts[place] + counts[place];
  return starts;
}

function tableOf(table) {
  const own = Object.entries(parts).filter(([name]) => name.startsWith(`${table}.`));
  const columns = Object.fromEntries(own.map(([name, column]) => [name.slice(table.length + 1), column]));
  return columns.counts ? { ...columns, starts: startsOf(columns.counts) } : columns;
}

export const reviews = tableOf("reviews");
export const estimates = tableOf("estimates");
export const mentions = tableOf("mentions");
export const raised = tableOf("themes");
export const segmentValues = report.segments.map((_, segment) => reviews[`segment${segment}`]);
export const aspectOf = (mention) => Math.floor(mentions.kind[mention] / 3);
export const opinionOf = (mention) => ["complaint", undefined, "praise"][mentions.kind[mention] % 3];
export const isUnmatched = (place) => parts["texts.lengths"][place] > 0 && mentions.counts[place] === 0;

// A phrase is a subject and a word for the opinion of it. Where that word stands alone, the aspect is its subject.
const [subjects, words] = [mentions.subjects, mentions.words].map((list) => JSON.parse(list));
export const subjectOf = (mention) => subjects[mentions.subject[mention]] || report.aspects[aspectOf(mention)];
export const wordOf = (mention) => words[mentions.word[mention]];

const vocabulary = JSON.parse(parts["texts.vocabulary"]);
const pieceStarts = startsOf(parts["texts.lengths"]);
const documents = new Array(reviews.item.length);

// A review's title, a line end and its text.
export function documentOf(place) {
  if (documents[place] === undefined) {
    const pieces = parts["texts.pieces"].subarray(pieceStarts[place], pieceStarts[place + 1]);
    const written = new Array(pieces.length);
    for (let piece = 0; piece < pieces.length; piece++) written[piece] = vocabulary[pieces[piece]];
    documents[place] = written.join("");
  }
  return documents[place];
}

// The store counts code points, and a string counts UTF-16 units, of which an emoji takes two.
export function offsetsOf(place) {
  const text = documentOf(place);
  if (!/[\ud800-\udbff]/.test(text)) return (offset) => offset;
  const characters = [...text];
  return (offset) => characters.slice(0, offset).join("").length;
}

// Where a review's rows of `mentions` or `raised` that pass the test stand in its document, as [start, stop].
export function spansOf(table, place, passes) {
  const offset = offsetsOf(place);
  const spans = [];
  for (let row = table.starts[place], start = 0; row < table.starts[place + 1]; row++) {
    start += table.gap[row];
    if (passes(row)) spans.push([offset(start), offset(start + table.length[row])]);
  }
  return spans;
}

export function hasRow(table, place, passes) {
  for (let row = table.starts[place]; row < table.starts[place + 1]; row++) if (passes(row)) return true;
  return false;
}

// Those of the places that pass the filters, as in sql/views/selection.sql.
export function select({ since, until, stars, where }, among = Array.from(reviews.item, (_, place) => place)) {
  let places = among;
  if (since || until) {
    const [first, last] = [since ? dayNumber(since) : 1, until ? dayNumber(until) : Infinity];
    places = places.filter((place) => reviews.day[place] >= first && reviews.day[place] <= last);
  }
  if (stars) {
    const wholeStars = (place) => Math.round(reviews.stars[place]);
    places = places.filter((place) => wholeStars(place) >= stars[0] && wholeStars(place) <= stars[1]);
  }
  where.forEach((value, segment) => {
    if (value !== undefined) places = places.filter((place) => segmentValues[segment][place] === value);
  });
  return places;
}

export const ofItem = (places, item) =>
  item === undefined ? places : places.filter((place) => reviews.item[place] === item);
