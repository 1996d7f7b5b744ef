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
import { go, href } from "./state.js";
import { fixPanel, praisePanel, unreadPanel } from "./themes.js";
import { wordsPanel } from "./words.js";

function rivalsLink(item) {
  return element(
    "a",
    { href: href({ view: "compare", by: undefined, compare: report.items[item].id }) },
    "Compare with the leaders",
  );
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
        rivalsLink(state.item),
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

// The panels that stand side by side, the most important first, and those that span the page below them.
function panelsOf(subject, state) {
  const plain = (text) => element("p", { class: "panel" }, text);
  if (!subject?.standing.reviews) return [[], plain("No review passes these filters.")];
  if (subject.detail.isLeftOut) {
    const reason = plain("This item’s themes, trends and quotes were left out to keep the file small.");
    return [[], [reason, starsPanel(subject), aspectPanels(subject)]];
  }
  if (!subject.standing.texts && subject.standing.unmatched[2]) {
    const fromStars = state.item === undefined ? [] : [overallPanel(subject), starsPanel(subject)];
    return [[unreadPanel(subject), changesPanel(state), ...fromStars], []];
  }
  const first = [fixPanel(subject, state), changesPanel(state)];
  if (state.item === undefined) return [[...first, praisePanel(subject, state)], wordsPanel(subject)];
  const further = [weakestPanel(subject), overallPanel(subject), starsPanel(subject), praisePanel(subject, state)];
  return [
    [...first, ...further],
    [wordsPanel(subject), aspectPanels(subject)],
  ];
}

// Each panel goes to the shorter column. A narrow screen has one column, in which they keep their order.
function inColumns(parent, panels) {
  const columns = [0, 1].map(() => element("div", { class: "stack" }));
  parent.append(element("div", { class: "columns" }, columns));
  columns[0].append(...panels);
  const [heights, filled] = [panels.map((panel) => panel.offsetHeight), [0, 0]];
  panels.forEach((panel, order) => {
    const column = Number(filled[1] < filled[0]);
    panel.style.order = order;
    filled[column] += heights[order];
    if (column) columns[1].append(panel);
  });
}

export function showItem(state) {
  const figures = itemFigures(state);
  const found = state.item === undefined ? figures.together() : figures.subject(state.item);
  const subject = found && { ...found, figures, scope: itemScope(state.item, figures) };
  const [abreast, below] = panelsOf(subject, state);
  const [section, scrolled] = [find("#item"), scrollY];
  fill(section, heading(state, subject, figures));
  if (abreast.length) inColumns(section, abreast.filter(Boolean));
  fill(section.appendChild(element("div", { class: "stack" })), below);
  // Measuring the panels laid out a shorter page, which may have scrolled.
  if (scrolled) scrollTo(0, scrolled);
}
