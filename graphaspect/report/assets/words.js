// The word graph: what reviewers speak of, between the words with which they praise it and those with which they fault it.

import { asTable, element, joined, named, note, panel } from "./elements.js";
import { aspectOf, mentions, opinionOf, subjectOf, wordOf } from "./held.js";
import { counted, sum, whole } from "./numbers.js";
import { isSample, report } from "./outline.js";
import { aspectName } from "./wording.js";

// All set by judgement, from how the graph looks.
const [SUBJECTS, WORDS_A_SIDE, LINKS_A_SUBJECT] = [12, 18, 3];
const MANY_REVIEWS = 50; // of the leading subject, from which on a phrase of one review is noise
const MOST_REVIEWS = 5000; // the latest, which bounds the wait
// Okabe and Ito's colours, less the yellow and the black. Shapes say the same without colour.
const COLOURS = ["#2f8fcc", "#e69f00", "#009e73", "#cc79a7", "#d55e00", "#56b4e9", "#8a8f98"];
const SHAPES = ["●", "■", "◆", "▲", "✚", "▼", "★", "✖"];
const SIDES = ["praise", "complaint"];
const byReviews = (a, b) => b.reviews - a.reviews || (a.name < b.name ? -1 : 1);

// Counts a review once for the node with this name.
function count(nodes, name, place, start) {
  if (!nodes.has(name)) nodes.set(name, { name, reviews: 0, ...start?.() });
  const node = nodes.get(name);
  if (node.latest !== place) node.reviews++;
  node.latest = place;
  return node;
}

function phrasesOf(places) {
  const [subjects, words] = [new Map(), { praise: new Map(), complaint: new Map() }];
  const newSubject = () => ({ praise: new Map(), complaint: new Map(), aspects: report.aspects.map(() => 0) });
  for (const place of places) {
    for (let row = mentions.starts[place]; row < mentions.starts[place + 1]; row++) {
      const word = wordOf(row);
      if (!word) continue;
      const subject = count(subjects, subjectOf(row), place, newSubject);
      subject.aspects[aspectOf(row)]++;
      count(subject[opinionOf(row)], word, place);
      count(words[opinionOf(row)], word, place);
    }
  }
  return { subjects: [...subjects.values()], words };
}

// Half of the subjects are the most faulted, since praise would else crowd them out. Those of an aspect stand together.
function leadingSubjects(subjects) {
  const faults = (subject) => sum([...subject.complaint.values()].map((link) => link.reviews));
  const common = subjects.sort(byReviews).slice(0, 10 * SUBJECTS);
  const faulted = common
    .filter(faults)
    .sort((a, b) => faults(b) - faults(a))
    .slice(0, SUBJECTS / 2);
  const chosen = [...new Set([...faulted, ...common])].slice(0, SUBJECTS).sort(byReviews);
  for (const subject of chosen) subject.aspect = subject.aspects.indexOf(Math.max(...subject.aspects));
  const firstOf = (aspect) => chosen.findIndex((subject) => subject.aspect === aspect);
  return chosen.toSorted((a, b) => firstOf(a.aspect) - firstOf(b.aspect));
}

// The subjects take turns to bring their commonest words. Each word then stands level with its subjects.
function sideOf(subjects, words, opinion, fewest) {
  const links = subjects.flatMap((subject, row) =>
    [...subject[opinion].values()]
      .filter((link) => link.reviews >= fewest)
      .sort(byReviews)
      .slice(0, LINKS_A_SUBJECT)
      .map((link, turn) => ({ ...link, row, turn })),
  );
  links.sort((a, b) => Number(a.turn > 0) - Number(b.turn > 0) || byReviews(a, b));
  const names = [...new Set(links.map((link) => link.name))].slice(0, WORDS_A_SIDE);
  const level = (name) => {
    const own = links.filter((link) => link.name === name);
    return sum(own.map((link) => link.row * link.reviews)) / sum(own.map((link) => link.reviews));
  };
  names.sort((a, b) => level(a) - level(b));
  return {
    opinion,
    nodes: names.map((name) => words[opinion].get(name)),
    links: links.filter((link) => names.includes(link.name)),
  };
}

function lines({ opinion, nodes, links }, subjects, strongest) {
  const made = (tag, attributes) => {
    const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
    for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
    return node;
  };
  const svg = made("svg", { viewBox: "0 0 1 1", preserveAspectRatio: "none" });
  for (const { name, row, reviews } of links) {
    const ends = [(nodes.findIndex((node) => node.name === name) + 0.5) / nodes.length, (row + 0.5) / subjects.length];
    const [left, right] = opinion === "praise" ? ends : ends.reverse();
    const d = `M0 ${left} C0.5 ${left} 0.5 ${right} 1 ${right}`;
    svg.append(made("path", { d, "stroke-width": 1 + 6 * Math.sqrt(reviews / strongest) ** 1.5 }));
  }
  return element("div", { class: `lines ${opinion}`, "aria-hidden": true }, svg);
}

const aspectMark = (aspect) =>
  element(
    "span",
    { class: "shape", "aria-hidden": true, style: `color: ${COLOURS[aspect % COLOURS.length]}` },
    SHAPES[aspect % SHAPES.length],
  );

function phrasesTable(subjects, scope, isPartial) {
  const cell = (subject, opinion) =>
    joined(
      [...subject[opinion].values()]
        .sort(byReviews)
        .slice(0, 8)
        .map(({ name, reviews }) =>
          scope.link([named(name), !isPartial && ` ×${whole(reviews)}`], {
            subject: subject.name,
            word: name,
            opinion,
          }),
        ),
      ", ",
    );
  return asTable(
    "The words as a table",
    ["Subject", "Aspect", "Praised as", "Faulted as"],
    subjects.map((subject) => [
      named(subject.name),
      named(aspectName(subject.aspect)),
      ...SIDES.map((side) => cell(subject, side)),
    ]),
  );
}

export function wordsPanel({ places, scope }) {
  const read = places.slice(0, MOST_REVIEWS);
  const { subjects: all, words } = phrasesOf(read);
  if (!all.length) return null;
  const subjects = leadingSubjects(all);
  const fewest = subjects[0].reviews < MANY_REVIEWS ? 1 : 2;
  const sides = SIDES.map((opinion) => sideOf(subjects, words, opinion, fewest));
  const strongest = Math.max(4, ...sides.flatMap(({ links }) => links.map((link) => link.reviews)));
  // Counts in only some of the reviews would differ from the lists that they open.
  const isPartial = read.length < places.length;
  const node = ({ name, reviews }, wanted, mark) =>
    element(
      "li",
      {},
      scope.link([mark, named(name), !isPartial && element("small", {}, ` ${whole(reviews)}`)], wanted),
    );
  const column = ({ opinion, nodes }, label) =>
    element(
      "ul",
      { class: `words ${opinion}`, "aria-label": label },
      nodes.map((word) => node(word, { word: word.name, opinion })),
    );
  const headings = [
    ["praise", "Praised as"],
    ["subjects", "Subject"],
    ["complaint", "Faulted as"],
  ];
  const key = [...new Set(subjects.map(({ aspect }) => aspect))].map((aspect) =>
    element("li", {}, aspectMark(aspect), named(aspectName(aspect))),
  );
  const source = `${isPartial ? "the latest " : ""}${counted(read.length, isSample ? "sampled review" : "review")}`;
  return panel(
    "words",
    "In their words",
    note(`From ${source}. A line joins words that are said together, and a word opens its sentences.`),
    element(
      "div",
      { class: "word-graph" },
      headings.map(([kind, text]) => element("h4", { class: kind }, text)),
      column(sides[0], "Words of praise"),
      lines(sides[0], subjects, strongest),
      element(
        "ul",
        { class: "words subjects", "aria-label": "Subjects" },
        subjects.map((subject) => node(subject, { subject: subject.name }, aspectMark(subject.aspect))),
      ),
      lines(sides[1], subjects, strongest),
      column(sides[1], "Words of complaint"),
    ),
    element("ul", { class: "key note", "aria-hidden": true }, key),
    phrasesTable(subjects, scope, isPartial),
  );
}
