// Items, or a segment's values, side by side.

import { element, fill, find, meter, named, note, option } from "./elements.js";
import { itemFigures, segmentFigures } from "./figures.js";
import { itemHref, itemScope, segmentScope } from "./links.js";
import { counted, fixed, percent, rounded, whole } from "./numbers.js";
import { ASPECTS, alone, report } from "./outline.js";
import { picker } from "./picker.js";
import { ranked } from "./ranking.js";
import { go, href } from "./state.js";
import { themesWith } from "./themes.js";
import { isAbove } from "./weaknesses.js";
import { aspectName, estimateName, segmentName } from "./wording.js";

const [LEADERS, THEMES_SHOWN] = [3, 4];

// What can be compared: each entry has a `name`, the `id` by which the address knows it, and its `number`.
function choicesOf(state) {
  if (state.by === undefined) {
    const figures = itemFigures(state);
    const usual = () =>
      ranked(figures.standings, state.priorities)
        .slice(0, LEADERS)
        .map((row) => row.standing.number);
    return { figures, entries: report.items, first: 0, usual, scopeOf: (item) => itemScope(item, figures) };
  }
  const { values, compared } = report.segments[state.by];
  return {
    figures: segmentFigures(state, state.by),
    entries: values.map((value) => ({ id: value, name: value })),
    first: 1,
    usual: () => compared.map((place) => place + 1),
    scopeOf: (value) => segmentScope(state.item, state.by, value),
  };
}

function controls(state, entries, chosen) {
  const kinds = [
    !alone && option("", "Items"),
    report.segments.map((_, segment) => option(segment, segmentName(segment))),
  ];
  const onchange = ({ target }) => go(href({ by: report.segments[target.value]?.key, compare: undefined }));
  const by = element("select", { "aria-label": "What to compare", "data-focus": "by", onchange }, kinds);
  by.value = state.by ?? "";
  const add = (entry) => go(href({ compare: [...chosen, entry].map(({ id }) => id) }));
  const others = entries.filter((entry) => !chosen.includes(entry));
  return element(
    "div",
    { class: "bar on-screen" },
    by.length > 1 && by,
    others.length > 0 && picker("Add", others, add),
  );
}

function whose({ by, item }) {
  if (by === undefined || alone) return null;
  if (item === undefined)
    return note("The reviews of all items together. Open an item first to compare only its reviews.");
  return note(
    "Only the reviews of ",
    named(report.items[item].name),
    ". ",
    element("a", { class: "on-screen", href: href({ item: undefined }) }, "Use those of all items"),
  );
}

function columnHeading({ entry, number }, state, chosen) {
  const rest = chosen.filter((other) => other !== entry).map(({ id }) => id);
  const remove = element(
    "a",
    { class: "remove on-screen", href: href({ compare: rest }), "aria-label": `Remove ${entry.name}` },
    "×",
  );
  const name = state.by === undefined ? element("a", { href: itemHref(number) }, named(entry.name)) : named(entry.name);
  return element("th", { scope: "col" }, name, rest.length > 1 && remove);
}

// The bars of a table share a scale, which ends at its largest share.
function largestShare(subjects) {
  const shares = subjects.map(
    ({ standing }) => Math.max(...standing.praised, ...standing.faulted) / standing.texts || 0,
  );
  return Math.max(0.05, ...shares);
}

function aspectCell(subject, aspect, subjects) {
  const { standing, scope } = subject;
  const beaten = subjects.filter((other) => isAbove(subject, other, aspect));
  const beating = subjects.filter((other) => isAbove(other, subject, aspect));
  const mark = (others, kind, sign, words) =>
    others.length > 0 &&
    element(
      "span",
      {
        class: `sign ${kind}`,
        role: "img",
        "aria-label": `${words} ${others.map(({ entry }) => entry.name).join(", ")}`,
      },
      sign,
    );
  const stars = scope.link(
    fixed(standing.stars[aspect], 1) + (standing.thin[aspect] ? "?" : ""),
    { aspect },
    standing.mentions[aspect],
  );
  stars.title = estimateName(standing, aspect);
  const side = (opinion, column) => {
    const count = standing[column][aspect];
    const share = rounded(count / standing.texts || 0, 6);
    return element(
      "div",
      { class: `side ${opinion}` },
      scope.link(`${percent(share)} ${column}`, { aspect, opinion }, count),
      meter(share / largestShare(subjects), opinion),
    );
  };
  return [
    element("b", { class: standing.thin[aspect] ? "thin" : false }, stars),
    mark(beaten, "better", "▲", "Clearly above"),
    mark(beating, "worse", "▼", "Clearly below"),
    side("praise", "praised"),
    side("complaint", "faulted"),
  ];
}

function themesCell({ standing, detail, scope }, opinion) {
  const entries = themesWith(detail, opinion)
    .slice(0, THEMES_SHOWN)
    .map(({ theme, reviews }) =>
      element(
        "li",
        {},
        scope.link(named(report.themes[theme].name), { theme }, reviews),
        element("small", {}, ` ${percent(rounded(reviews / standing.texts, 6))}`),
      ),
    );
  return entries.length > 0 && element("ul", { class: "plain" }, entries);
}

function comparison(columns, figures, headingOf) {
  const subjects = columns.filter(({ standing }) => standing);
  const row = (name, cell) => {
    const cells = columns.map((column) => column.standing && cell(column));
    return (
      cells.some(Boolean) &&
      element(
        "tr",
        {},
        element("th", { scope: "row" }, name),
        cells.map((own) => element("td", {}, own || "–")),
      )
    );
  };
  const isSpoken = (aspect) => subjects.some(({ standing }) => standing.mentions[aspect] || !standing.thin[aspect]);
  return element(
    "table",
    { id: "comparison", style: `--columns: ${columns.length}` },
    element("thead", {}, element("tr", {}, element("td", {}), columns.map(headingOf))),
    element(
      "tbody",
      {},
      row(figures.fromSample ? "Sampled reviews" : "Reviews", ({ standing, scope }) =>
        scope.link(whole(standing.reviews), {}, standing.reviews),
      ),
      row(
        "Mean stars",
        ({ standing, scope }) =>
          standing.mean && element("b", {}, scope.link(fixed(standing.mean, 2), { only: "starred" })),
      ),
      row("Weakest", ({ detail }) => detail.weakest !== null && named(aspectName(detail.weakest))),
      row("Costliest complaints", (subject) => themesCell(subject, "complaint")),
      row("Commonest praise", (subject) => themesCell(subject, "praise")),
      ASPECTS.filter(isSpoken).map((aspect) =>
        row(named(aspectName(aspect)), (subject) => aspectCell(subject, aspect, subjects)),
      ),
    ),
  );
}

export function showCompare(state) {
  const { figures, entries, first, usual, scopeOf } = choicesOf(state);
  // One alone is set beside those that would be compared anyway.
  const numbers = state.compared.length > 1 ? state.compared : [...new Set([...state.compared, ...usual()])];
  const columns = numbers.map((number) => ({
    number,
    entry: entries[number - first],
    scope: scopeOf(number),
    ...figures.subject(number),
  }));
  const chosen = columns.map(({ entry }) => entry);
  const title =
    state.by === undefined
      ? "Items side by side"
      : [named(segmentName(state.by)), " by ", named(segmentName(state.by).toLowerCase())];
  const sample = `These figures come from this page’s sample of ${counted(report.summary.held, "review")}.`;
  fill(
    find("#compare"),
    element(
      "div",
      { class: "bar" },
      element(
        "div",
        {},
        element("h2", { tabindex: -1 }, title),
        whose(state),
        figures.fromSample && !state.isFiltered && note(element("b", {}, sample)),
      ),
      controls(state, entries, chosen),
    ),
    element(
      "div",
      { class: "panel" },
      columns.some(({ standing }) => standing)
        ? element(
            "div",
            { class: columns.length > 4 ? "scrolls" : false },
            comparison(columns, figures, (column) => columnHeading(column, state, chosen)),
          )
        : element("p", {}, "None of these has a review that passes the filters."),
      note(
        "Bold figures are estimated stars. ▲ and ▼ mark one that is clearly above or below another here, and ? one that is hardly mentioned. Shares are of the reviews with text.",
      ),
    ),
  );
}
