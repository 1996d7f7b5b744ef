// One review, with its matching words marked. A long one shows the sentences around those until it is unfolded.

import { dayName, dayOf } from "./days.js";
import { element, fill, joined, named } from "./elements.js";
import { documentOf, offsetsOf, reviews, segmentValues } from "./held.js";
import { itemHref } from "./links.js";
import { rounded } from "./numbers.js";
import { report } from "./outline.js";
import { merged, sentenceAround } from "./passages.js";
import { segmentName, valueName } from "./wording.js";

const SHORT = 400; // characters of a text that is always shown whole
const LEAST_LEFT_OUT = 60;

function marked(text, [from, to], marks) {
  const parts = [];
  let at = from;
  for (const [start, stop] of marks.filter(([start, stop]) => start < to && stop > from)) {
    const end = Math.min(stop, to);
    parts.push(text.slice(at, start), element("mark", {}, text.slice(Math.max(start, from), end)));
    at = end;
  }
  return [...parts, text.slice(at, to)];
}

function excerptsOf(text, start, marks) {
  const own = marks.filter(([, stop]) => stop > start);
  const spans = (own.length ? own : [[start, start + SHORT / 2]]).map((span) => sentenceAround(text, span));
  return merged(
    spans.map(([from, to]) => [Math.max(from, start), to]),
    LEAST_LEFT_OUT,
  );
}

function body(text, start, marks, isWhole) {
  const whole = [start, text.length];
  const excerpts = isWhole || text.length - start <= SHORT ? [whole] : excerptsOf(text, start, marks);
  const leftOut = excerpts.reduce((rest, [from, to]) => rest - (to - from), text.length - start);
  const paragraph = element("p", { class: "text", dir: "auto", tabindex: -1 });
  const unfold = () => fill(paragraph, marked(text, whole, marks));
  if (leftOut < LEAST_LEFT_OUT) {
    unfold();
    return paragraph;
  }
  fill(
    paragraph,
    excerpts.map((span) => [span[0] > start && "… ", marked(text, span, marks)]),
    excerpts.at(-1)[1] < text.length && " …",
  );
  const onclick = ({ target }) => {
    unfold();
    paragraph.focus({ preventScroll: true });
    target.remove();
  };
  return [paragraph, element("button", { type: "button", class: "quiet", onclick }, "Read the whole review")];
}

function starsOf(stars) {
  const filled = Math.round(stars);
  const label = `${rounded(stars, 1)} of 5 stars`;
  return element(
    "span",
    { class: "rating", role: "img", "aria-label": label, title: label },
    "★".repeat(filled) + "☆".repeat(5 - filled),
  );
}

export function reviewCard(place, marks, { namesItem, isWhole }) {
  const [text, start] = [documentOf(place), offsetsOf(place)(reviews.textStart[place])];
  const [item, stars, day] = [reviews.item[place], reviews.stars[place], reviews.day[place]];
  const facts = [
    stars && starsOf(stars),
    day && element("time", { datetime: dayOf(day) }, dayName(dayOf(day))),
    namesItem && element("a", { href: itemHref(item) }, named(report.items[item].name)),
    ...segmentValues.map(
      (values, segment) =>
        values[place] && [named(segmentName(segment)), " ", named(valueName(segment, values[place]))],
    ),
  ];
  return element(
    "article",
    { class: isWhole ? "review quoted" : "review" },
    element("p", { class: "note" }, joined(facts, " · ")),
    start > 1 && element("h3", { dir: "auto" }, marked(text, [0, start - 1], marks)),
    text.length > start && body(text, start, marks, isWhole),
    !text && element("p", { class: "note" }, "A rating with no text."),
  );
}
