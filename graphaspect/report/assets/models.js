// Topics, and the errors of every model on held-out reviews.

import { axis, COLOURS, chart } from "./charts.js";
import { asTable, capitalised, element, fill, find, meter, named, note } from "./elements.js";
import { counted, fixed, percent, sum } from "./numbers.js";
import { report } from "./outline.js";

const BASELINE_NAMES = new Map([
  ["default", "This report’s estimates"],
  ["copy-overall", "Copying overall stars"],
  ["commonest", "The commonest rating"],
]);
const ERRORS = [-4, -3, -2, -1, 0, 1, 2, 3, 4];
const byModel = (rows) =>
  [...new Set(rows.map((row) => row.model))].map((model) => [model, rows.filter((row) => row.model === model)]);

function topicCards([model, topics]) {
  const largest = Math.max(...topics.map(({ share }) => share));
  const cards = topics
    .sort((a, b) => b.share - a.share)
    .map(({ topic, share, aspect, seeded, words }) =>
      element(
        "div",
        { class: "panel" },
        element(
          "div",
          { class: "heading" },
          element("h4", {}, seeded ? capitalised(aspect) : `Topic ${topic}`),
          percent(share ?? 0),
        ),
        meter(share / largest || 0),
        element("p", { dir: "auto" }, words.join(", ")),
        !seeded && aspect && note("Nearest aspect: ", named(aspect)),
      ),
    );
  return [element("h3", {}, "Model “", named(model), "”"), element("div", { class: "topics" }, cards)];
}

const ratingsIn = (rows) => sum(rows.map((row) => row.ratings));
const loss = (rows) => sum(rows.map((row) => Math.abs(row.error) * row.ratings)) / ratingsIn(rows);
const shareOff = (rows, error) => ratingsIn(rows.filter((row) => row.error === error)) / ratingsIn(rows);
const signed = (error) => (error < 0 ? `−${-error}` : error ? `+${error}` : "0");

function errorPlot(name, rows, tallest) {
  const shares = ERRORS.map((error) => shareOff(rows, error));
  const texts = ERRORS.map((error, place) => `${signed(error)} stars: ${percent(shares[place])}`);
  const bars = {
    type: "bar",
    x: ERRORS,
    y: shares,
    marker: { color: ERRORS.map((error) => (error ? COLOURS.grey : COLOURS.blue)) },
    text: shares.map((share) => (share >= 0.01 ? percent(share) : "")),
    textposition: "outside",
    constraintext: "none",
    cliponaxis: false,
    textfont: { size: 11 },
  };
  return element(
    "div",
    { class: "panel" },
    element("h3", {}, name),
    note(`Off by ${fixed(loss(rows), 2)} stars on average, over ${counted(ratingsIn(rows), "rating")}.`),
    chart(`Errors of ${name}. ${texts.join("; ")}.`, { height: 150, margin: { l: 0, r: 0, t: 4, b: 22 } }, () => ({
      traces: [bars],
      xaxis: axis({ tickvals: ERRORS, ticktext: ERRORS.map(signed), showgrid: false }),
      yaxis: axis({ range: [0, 1.2 * tallest], visible: false }),
    })),
  );
}

function errorPlots() {
  const models = byModel(report.errors)
    .sort(([, a], [, b]) => loss(a) - loss(b))
    .map(([model, rows]) => [BASELINE_NAMES.get(model) ?? `Ranker “${model}”`, rows]);
  const rated = report.aspects.filter((aspect) => report.errors.some((row) => row.aspect === aspect));
  const tallest = Math.max(...models.flatMap(([, rows]) => ERRORS.map((error) => shareOff(rows, error))));
  const lossOn = (rows, aspect) => {
    const own = rows.filter((row) => row.aspect === aspect);
    return own.length ? fixed(loss(own), 2) : "";
  };
  return [
    element(
      "div",
      { class: "columns" },
      models.map(([name, rows]) => errorPlot(name, rows, tallest)),
    ),
    asTable(
      "Mean errors by aspect",
      ["Model", ...rated.map(capitalised)],
      models.map(([name, rows]) => [name, ...rated.map((aspect) => lossOn(rows, aspect))]),
    ),
  ];
}

export function showModels() {
  find("#topics").hidden = !report.topics.length;
  find("#errors").hidden = !report.errors.length;
  fill(find("#topics-body"), byModel(report.topics).map(topicCards));
  fill(find("#errors-body"), errorPlots());
}
