// Topics, and the errors of every model on held-out reviews.

const BASELINE_NAMES = new Map([
  ["default", "This report's estimates"],
  ["copy-overall", "Copying overall stars"],
  ["commonest", "The commonest rating"],
]);
const ERRORS = [-4, -3, -2, -1, 0, 1, 2, 3, 4];
const percent = (share) => `${(100 * share).toFixed(share < 0.1 ? 1 : 0)}%`;
const byModel = (rows) =>
  [...new Set(rows.map((row) => row.model))].map((model) => [model, rows.filter((row) => row.model === model)]);

function startTopics() {
  for (const [model, topics] of byModel(report.topics)) {
    const largest = Math.max(...topics.map(({ share }) => share));
    const cards = topics.sort((a, b) => b.share - a.share).map(({ topic, share, aspect, seeded, words }) =>
      element("div", { class: "panel" },
        element("div", { class: "heading" },
          element("h4", {}, seeded ? capitalised(aspect) : `Topic ${topic}`), percent(share ?? 0)),
        element("div", { class: "meter", style: `width: ${(100 * share) / largest}%` }),
        element("p", {}, words.join(", ")),
        !seeded && aspect && note("Nearest aspect: ", named(aspect))));
    find("#topics-body").append(
      element("h3", {}, "Model “", named(model), "”"), element("div", { class: "topics" }, cards));
  }
}

const ratingsIn = (rows) => sum(rows.map((row) => row.ratings));
const loss = (rows) => sum(rows.map((row) => Math.abs(row.error) * row.ratings)) / ratingsIn(rows);

const shareOff = (rows, error) => ratingsIn(rows.filter((row) => row.error === error)) / ratingsIn(rows);
const signed = (error) => (error < 0 ? `−${-error}` : error ? `+${error}` : "0");

function errorPlot(name, rows, tallest) {
  const shares = ERRORS.map((error) => shareOff(rows, error));
  const texts = ERRORS.map((error, place) => `${signed(error)} stars: ${percent(shares[place])}`);
  const bars = {
    type: "bar", x: ERRORS, y: shares, marker: { color: ERRORS.map((error) => (error ? "#9db8d4" : ACCENT)) },
    text: shares.map((share) => (share >= 0.005 ? Math.round(100 * share) + "%" : "")), textposition: "outside",
    constraintext: "none", cliponaxis: false, textfont: { size: 11 }, hoverinfo: "text", hovertext: texts,
  };
  return element("div", { class: "panel" },
    element("h3", {}, name),
    note(`Off by ${loss(rows).toFixed(2)} stars on average, over ${counted(ratingsIn(rows), "rating")}.`),
    chart(`Errors of ${name}. ${texts.join("; ")}.`, () => ({
      traces: [bars], height: 150,
      xaxis: axis({ tickvals: ERRORS, ticktext: ERRORS.map(signed), showgrid: false }),
      yaxis: axis({ range: [0, 1.2 * tallest], visible: false }),
    })));
}

function startErrors() {
  const models = byModel(report.errors).sort(([, a], [, b]) => loss(a) - loss(b))
    .map(([model, rows]) => [BASELINE_NAMES.get(model) ?? `Ranker “${model}”`, rows]);
  const rated = report.aspects.filter((aspect) => report.errors.some((row) => row.aspect === aspect));
  const tallest = Math.max(...models.flatMap(([, rows]) => ERRORS.map((error) => shareOff(rows, error))));
  const lossOn = (rows, aspect) => {
    const own = rows.filter((row) => row.aspect === aspect);
    return own.length ? loss(own).toFixed(2) : "";
  };
  find("#errors-body").append(
    element("div", { class: "columns" }, models.map(([name, rows]) => errorPlot(name, rows, tallest))),
    asTable("Mean errors by aspect", ["Model", ...rated.map(capitalised)],
      models.map(([name, rows]) => [name, ...rated.map((aspect) => lossOn(rows, aspect))])));
}
