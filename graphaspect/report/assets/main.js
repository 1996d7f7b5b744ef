// Shows what the address says.

import { forgetCharts, startCharts } from "./charts.js";
import { showCompare } from "./compare.js";
import { monthName } from "./days.js";
import { element, fill, find, named } from "./elements.js";
import { showFilters } from "./filters.js";
import { showItem } from "./item.js";
import { showModels } from "./models.js";
import { counted, whole } from "./numbers.js";
import { alone, isSample, report } from "./outline.js";
import { showRanking } from "./ranking.js";
import { prepareTexts, showReader } from "./reader.js";
import { follow, href, listHref, VIEWS } from "./state.js";

function showAbout() {
  find("#about-score").hidden = alone;
  fill(
    find("#left-out"),
    report.leftOut.map((text) => element("li", {}, text)),
  );
}

const SECTIONS = {
  ranking: { name: "Ranking", show: showRanking },
  item: { name: "What to fix", show: showItem },
  compare: { name: "Compare", show: showCompare },
  models: { name: "Models", show: showModels },
  about: { name: "About", show: showAbout },
};

function describeReport() {
  const { reviews, items, first, last, held, selection } = report.summary;
  fill(
    find("#summary"),
    counted(reviews, "review"),
    items > 1 && ` of ${counted(items, "item")}`,
    first && `, ${[...new Set([first, last].map(monthName))].join(" to ")}`,
    selection && [". Selected: ", named(selection)],
    ".",
    report.items.length < items && ` Only ${whole(report.items.length)} items fit here.`,
    isSample && ` The figures cover them all, but there was room for the text of only ${whole(held)}, drawn at random.`,
  );
}

function showNavigation({ view, item }) {
  const links = VIEWS.map((name) =>
    element(
      "a",
      { href: href({ view: name }), "aria-current": name === view && "page", "data-focus": name },
      SECTIONS[name].name,
    ),
  );
  const reviews = listHref({ item: view === "item" ? report.items[item]?.id : undefined });
  fill(find("nav"), links.toSpliced(VIEWS.includes("models") ? -2 : -1, 0, element("a", { href: reviews }, "Reviews")));
}

let shown;

function showView(state) {
  const focused = document.activeElement?.dataset.focus;
  const section = find(`#${state.view}`);
  for (const name of VIEWS) find(`#${name}`).hidden = name !== state.view;
  showNavigation(state);
  showFilters(state);
  forgetCharts(section);
  SECTIONS[state.view].show(state);
  if (shown && (shown.view !== state.view || shown.item !== state.item)) {
    scrollTo(0, 0);
    section.querySelector(":not([hidden]) > h2")?.focus({ preventScroll: true });
  } else if (focused) {
    find(`[data-focus="${CSS.escape(focused)}"]`)?.focus({ preventScroll: true });
  }
}

describeReport();
follow((state) => {
  // The view behind a list of reviews stays as it is, with its scroll and its focus.
  if (!state.list) showReader(state);
  if (state.address !== shown?.address) showView(state);
  if (state.list) showReader(state);
  shown = state;
});
find("#opening").remove();
requestAnimationFrame(() => setTimeout(() => startCharts().then(() => prepareTexts())));
