// One item, or all together: what to fix and what changed first, and then the figures and words behind that.

import { aspectPanels } from "./aspects.js";
import { changesPanel } from "./changes.js";
import { element, fill, find, named } from "./elements.js";
import { itemFigures } from "./figures.js";
import { itemHref, itemScope } from "./links.js";
import { fixed } from "./numbers.js";
import { alone, report } from "./outline.js";
import { overallPanel, starsPanel, weakestPanel } from "./overview.js";
import { picker } from "./picker.js";
import { ranked } from "./ranking.js";
import { go, href } from "./state.js";
import { fixPanel, praisePanel } from "./themes.js";
import { wordsPanel } from "./words.js";

const RIVALS = 2;
const columns = (...stacks) =>
  element(
    "div",
    { class: "columns" },
    stacks.map((panels) => element("div", { class: "stack" }, panels)),
  );

function rivalsLink(state, figures) {
  const leaders = ranked(figures.standings, state.priorities).map((row) => row.standing.number);
  const compare = [state.item, ...leaders.filter((item) => item !== state.item).slice(0, RIVALS)];
  const address = href({ view: "compare", by: undefined, compare: compare.map((item) => report.items[item].id) });
  return element("a", { href: address }, "Compare with the leaders");
}

function heading(state, subject, figures) {
  const { reviews, mean } = subject?.standing ?? {};
  const name = state.item === undefined ? "All items together" : named(report.items[state.item].name);
  const facts =
    subject &&
    element(
      "p",
      { id: "item-facts" },
      subject.scope.link(figures.counted(reviews), {}, reviews),
      mean && `, with a mean of ${fixed(mean, 2)} stars`,
    );
  const ways =
    !alone &&
    element(
      "div",
      { class: "bar on-screen" },
      state.item !== undefined && [
        rivalsLink(state, figures),
        element("a", { href: itemHref(undefined) }, "All items together"),
      ],
      picker("Open an item", report.items, (item) => go(itemHref(report.items.indexOf(item)))),
    );
  return element(
    "div",
    { class: "bar" },
    element("div", {}, element("h2", { tabindex: -1 }, alone ? "At a glance" : name), facts),
    ways,
  );
}

function panelsOf(subject, state) {
  if (!subject?.standing.reviews) return element("p", { class: "panel" }, "No review passes these filters.");
  if (state.item === undefined) {
    return [
      columns([fixPanel(subject, state)], [changesPanel(state), praisePanel(subject, state)]),
      wordsPanel(subject),
    ];
  }
  if (subject.detail.isLeftOut) {
    const reason = element(
      "p",
      { class: "panel" },
      "This item’s themes, trends and quotes were left out to keep the file small.",
    );
    return [reason, starsPanel(subject), aspectPanels(subject)];
  }
  return [
    columns([fixPanel(subject, state)], [changesPanel(state), weakestPanel(subject)]),
    columns(
      [starsPanel(subject), overallPanel(subject)],
      ...[[praisePanel(subject, state)]].filter(([panel]) => panel),
    ),
    wordsPanel(subject),
    aspectPanels(subject),
  ];
}

export function showItem(state) {
  const figures = itemFigures(state);
  const found = state.item === undefined ? figures.together() : figures.subject(state.item);
  const subject = found && { ...found, figures, scope: itemScope(state.item, figures) };
  fill(find("#item"), heading(state, subject, figures), panelsOf(subject, state));
}
