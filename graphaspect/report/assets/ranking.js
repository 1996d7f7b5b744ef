// The sliders, and the ranking as a heat map.

import { element, fill, find, named } from "./elements.js";
import { itemFigures } from "./figures.js";
import { itemHref, itemScope } from "./links.js";
import { counted, fixed, rounded, sum, whole } from "./numbers.js";
import { ASPECTS, report } from "./outline.js";
import { matching } from "./picker.js";
import { currentState, go, href } from "./state.js";
import { aspectName, estimateName } from "./wording.js";

const PAGE_ROWS = 15;
const hasStars = report.summary.withStars > 0;

function sharesOf(priorities) {
  const total = sum(priorities);
  return priorities.map((priority) => (total ? priority / total : 1 / priorities.length));
}

// As the macro adjusted_ratings and `rank` have it. Items are numbered in the order of their ids, which breaks ties.
export function ranked(standings, priorities) {
  const shares = sharesOf(priorities);
  const rows = standings.map((standing) => ({
    standing,
    score: rounded(
      shares.reduce((score, share, aspect) => score + share * standing.cautious[aspect], 0),
      6,
    ),
  }));
  rows.sort((a, b) => b.score - a.score || a.standing.number - b.standing.number);
  for (const [place, row] of rows.entries()) row.place = place + 1;
  const byMean = rows.filter((row) => row.standing.mean !== null).sort((a, b) => b.standing.mean - a.standing.mean);
  for (const [place, row] of byMean.entries()) row.moved = place + 1 - row.place;
  return rows;
}

const prefer = (priorities, gesture) => go(href({ prefer: priorities?.join(" "), page: undefined }), gesture);

function makeSliders() {
  const highest = Math.max(...report.priorities);
  const stepped = highest <= 10 && report.priorities.every(Number.isInteger);
  const range = stepped ? { max: highest < 5 ? 5 : 10, step: 1 } : { max: 2 * highest, step: highest / 10 };
  return report.aspects.map((name, aspect) => {
    const id = `priority-${aspect}`;
    const oninput = () => prefer(currentState().priorities.with(aspect, input.valueAsNumber), id);
    const input = element("input", { id, type: "range", min: 0, ...range, autocomplete: "off", oninput });
    const share = element("span", { class: "share", "aria-hidden": true });
    const onclick = () => prefer(ASPECTS.map((other) => (other === aspect ? range.max : 0)));
    const only = element("button", { type: "button", class: "quiet", "aria-label": `Only ${name}`, onclick }, "only");
    const label = element("label", { for: id, class: "aspect-name" }, name);
    find("#sliders").append(element("div", { class: "slider" }, label, only, share, input));
    return { input, share };
  });
}

function heatHeadings(shares, fromSample) {
  const heading = (kind, ...text) => element("th", { scope: "col", class: kind }, text);
  return element(
    "tr",
    {},
    heading("tick", element("span", { class: "unseen" }, "Compare")),
    heading("place", "#"),
    heading("moved", element("span", { class: "unseen" }, "Places gained")),
    heading("name", "Item"),
    heading("figure", fromSample ? "Sampled" : "Reviews"),
    hasStars && heading("figure", "Mean"),
    heading("score", "Score"),
    report.aspects.map((name, aspect) => heading(`stars aspect-name ${shares[aspect] ? "" : "ignored"}`, name)),
  );
}

function heatCell(standing, aspect, level, scope, figures) {
  const [thin, mentions] = [standing.thin[aspect], standing.mentions[aspect]];
  const title = `${aspectName(aspect)}: ${estimateName(standing, aspect)}, ${figures.counted(mentions, "mention")}`;
  const link = element(
    "a",
    { href: scope.href({ aspect }, mentions), title },
    fixed(standing.stars[aspect], 1),
    thin && "?",
  );
  return element("td", thin ? { class: "stars thin" } : { class: "stars", style: `--level: ${level}` }, link);
}

const tickedIn = (state) => (state.by === undefined ? state.compared : []);

function tickBox(item, state) {
  const ticked = tickedIn(state);
  const others = ticked.filter((other) => other !== item);
  const compare = (others.length < ticked.length ? others : [...ticked, item]).map((one) => report.items[one].id);
  return element("input", {
    type: "checkbox",
    checked: ticked.includes(item),
    autocomplete: "off",
    "aria-label": `Compare ${report.items[item].name}`,
    "data-focus": `tick ${item}`,
    onchange: () => go(href({ by: undefined, compare })),
  });
}

function heatRow({ standing, score, place, moved }, level, state) {
  const { id, name } = report.items[standing.number];
  const figures = itemFigures(state);
  const scope = itemScope(standing.number, figures);
  const mean = standing.mean !== null && scope.link(fixed(standing.mean, 2), { only: "starred" });
  return element(
    "tr",
    { "data-item": id },
    element("td", { class: "tick" }, tickBox(standing.number, state)),
    element("td", { class: "place" }, whole(place)),
    element("td", { class: "moved" }, moved && (moved > 0 ? "▲" : "▼") + whole(Math.abs(moved))),
    element("th", { class: "name", scope: "row" }, element("a", { href: itemHref(standing.number) }, named(name))),
    element("td", { class: "figure" }, scope.link(whole(standing.reviews), {}, standing.reviews)),
    hasStars && element("td", { class: "figure" }, mean),
    element("td", { class: "score" }, fixed(score, 2)),
    standing.stars.map((stars, aspect) => heatCell(standing, aspect, level(stars), scope, figures)),
  );
}

// Neighbours in a long ranking differ little, so the shades stretch over the rows in view: half a star at least.
function drawHeatMap(rows, shares, state) {
  const stars = rows.flatMap(({ standing }) => standing.stars.filter((_, aspect) => !standing.thin[aspect]));
  const most = stars.length ? Math.max(2, ...stars) : 5;
  const fewest = Math.min(most - 0.5, ...stars);
  const level = (own) => (own - fewest) / (most - fewest);
  fill(find("#heat-map thead"), heatHeadings(shares, itemFigures(state).fromSample));
  fill(
    find("#heat-map tbody"),
    rows.map((row) => heatRow(row, level, state)),
  );
  find("#fewest").textContent = fixed(fewest, 1);
  find("#most").textContent = fixed(most, 1);
}

function verdict([first, second], found, priorities) {
  const nameOf = (row) => named(report.items[row.standing.number].name);
  if (!first) return "No review passes these filters.";
  if (!found.length) return "No item has such a name.";
  if (!second) return ["Only ", element("b", {}, nameOf(first)), " has such reviews."];
  if (!sum(priorities)) return "Every slider is at 0, so all aspects count alike.";
  const lead = first.score - second.score;
  const by = lead < 0.05 ? "just" : `${fixed(lead, 2)} stars`;
  return [element("b", {}, nameOf(first)), ` comes first, ${by} ahead of `, nameOf(second), "."];
}

function rowsFound(rows, text) {
  if (!text.trim()) return rows;
  const found = new Set(matching(report.items, text));
  return rows.filter((row) => found.has(report.items[row.standing.number]));
}

function openFirstFound() {
  const state = currentState();
  const rows = ranked(itemFigures(state).standings, state.priorities);
  const [first] = matching(
    rows.map((row) => report.items[row.standing.number]),
    state.find,
  );
  if (first && state.find.trim()) go(itemHref(report.items.indexOf(first)));
}

function showPages(page, lastPage, shown, total) {
  const start = (page - 1) * PAGE_ROWS;
  find("#pages").hidden = lastPage === 1;
  find("#rows-shown").textContent = `${whole(start + 1)}–${whole(start + shown)} of ${whole(total)}`;
  // A button that is really disabled would drop the keyboard's focus.
  for (const [id, other] of [
    ["#previous", page - 1],
    ["#next", page + 1],
  ]) {
    const exists = other >= 1 && other <= lastPage;
    find(id).setAttribute("aria-disabled", !exists);
    find(id).onclick = () => exists && go(href({ page: other }));
  }
}

const sliders = makeSliders();
find("#reset").addEventListener("click", () => prefer(undefined));
find("#search").addEventListener("input", ({ target }) =>
  go(href({ find: target.value || undefined, page: undefined }), "find"),
);
find("#search").addEventListener("keydown", (event) => event.key === "Enter" && !event.isComposing && openFirstFound());
find(".with-sliders").classList.toggle("many", ASPECTS.length > 9);
find("#moved-key").hidden = !hasStars;
// A phone takes up to eight cells a line; the fraction keeps rounding from pushing the last one down.
find("#heat-map").style.setProperty("--across", Math.ceil(ASPECTS.length / Math.ceil(ASPECTS.length / 8)) + 0.001);

export function showRanking(state) {
  const shares = sharesOf(state.priorities);
  sliders.forEach(({ input, share }, aspect) => {
    input.value = state.priorities[aspect];
    share.textContent = `${Math.round(100 * shares[aspect])}%`;
    input.setAttribute("aria-valuetext", `${share.textContent} of the score`);
  });
  if (find("#search").value !== state.find) find("#search").value = state.find;
  const rows = ranked(itemFigures(state).standings, state.priorities);
  const found = rowsFound(rows, state.find);
  const lastPage = Math.max(1, Math.ceil(found.length / PAGE_ROWS));
  const page = Math.max(1, Math.min(state.page, lastPage));
  const shown = found.slice((page - 1) * PAGE_ROWS, page * PAGE_ROWS);
  drawHeatMap(shown, shares, state);
  showPages(page, lastPage, shown.length, found.length);
  fill(find("#leader"), verdict(rows, found, state.priorities));
  const ticked = tickedIn(state).length;
  fill(
    find("#ticked"),
    ticked
      ? element(
          "a",
          { class: "button", href: href({ view: "compare" }) },
          ticked > 1 ? `Compare ${counted(ticked, "item")}` : "Compare with the leaders",
        )
      : "Tick items to compare them. A name opens the item, and a figure its reviews.",
  );
}
