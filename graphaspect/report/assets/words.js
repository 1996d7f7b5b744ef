// The word graph. Python lays it out; here the labels are moved apart, since only the browser knows their sizes.

const PIXELS_A_WORD = 3600;
const ruler = document.createElement("canvas").getContext("2d");

// The aspects take turns to bring their commonest words, until the picture is full.
function wordsFor(area) {
  const brought = report.aspects.map(() => 0);
  return report.words.nodes.map((node, number) => ({ ...node, number, turn: brought[node.aspect]++ }))
    .sort((a, b) => a.turn - b.turn).slice(0, Math.floor(area / PIXELS_A_WORD));
}

// Each word is a box that holds its mark and the label below it.
function placeWords(words, width, height) {
  const commonest = Math.max(12, ...words.map((word) => word.sentences));
  const [across, down] = [0, 1].map((side) => {
    const all = words.map((word) => word.place[side]), least = Math.min(...all), extent = Math.max(...all) - least;
    return (word) => (extent ? 0.06 + (0.88 * (word.place[side] - least)) / extent : 0.5);
  });
  for (const word of words) {
    word.label = shortened(word.word, 18);
    word.size = 7 + 13 * Math.sqrt(word.sentences / commonest);
    ruler.font = `13px ${FONT}`;
    word.reach = [ruler.measureText(word.label).width / 2 + 5, word.size / 2 + 11];
    word.at = [width * across(word), height * down(word)];
  }
  for (let round = 0; round < 200; round++) {
    words.forEach((word, place) => {
      for (let next = place + 1; next < words.length; next++) part(word, words[next]);
      [width, height].forEach((limit, side) => {
        word.at[side] = Math.min(Math.max(word.at[side], word.reach[side]), limit - word.reach[side]);
      });
    });
  }
}

function part(one, other) {
  const overlap = (side) => one.reach[side] + other.reach[side] - Math.abs(one.at[side] - other.at[side]);
  if (overlap(0) <= 0 || overlap(1) <= 0) return;
  const side = overlap(0) < overlap(1) ? 0 : 1;
  const step = (overlap(side) / 2 + 0.5) * (Math.sign(one.at[side] - other.at[side]) || 1);
  one.at[side] += step;
  other.at[side] -= step;
}

function wordFigure(width) {
  const height = Math.min(width < 600 ? 560 : 620, 200 + 7 * report.words.nodes.length);
  const words = wordsFor(width * height), drawn = new Map(words.map((word) => [word.number, word]));
  placeWords(words, width, height);
  const x = (word) => word.at[0], y = (word) => word.at[1] - 8;
  const links = report.words.links.map((link) => link.map((end) => drawn.get(end))).filter(([a, b]) => a && b);
  const lines = (within, color) => {
    const chosen = links.filter(([a, b]) => (a.aspect === b.aspect) === within);
    const along = (coordinate) => chosen.flatMap((ends) => [...ends.map(coordinate), null]);
    return { x: along(x), y: along(y), mode: "lines", line: { color, width: 1 }, hoverinfo: "skip" };
  };
  const nodes = {
    x: words.map(x), y: words.map(y), mode: "markers+text", cliponaxis: false,
    text: words.map(({ label, seed }) => (seed ? literal(label) : `<i>${literal(label)}</i>`)),
    textposition: "bottom center", textfont: { color: INK, size: 13 },
    marker: { ...aspectMarks(words.map((word) => word.aspect)), size: words.map((word) => word.size) },
    hoverinfo: "text",
    hovertext: words.map((word) =>
      literal(`${word.word}: ${report.aspects[word.aspect]}, in ${counted(word.sentences, "sentence")}`)),
  };
  return {
    traces: [lines(false, "#e3e6eb"), lines(true, "#b4bcc7"), nodes], height, margin: { l: 0, r: 0, t: 0, b: 0 },
    xaxis: axis({ range: [0, width], visible: false }), yaxis: axis({ range: [height, 0], visible: false }),
  };
}

const aspectMarks = (aspects) => ({
  color: aspects.map((aspect) => COLOURS[aspect % COLOURS.length]),
  symbol: aspects.map((aspect) => SHAPES[aspect % SHAPES.length][0]),
  opacity: 1,
  line: { width: 0 },
});

function startWords() {
  const groups = report.aspects
    .map((_, aspect) => ({ aspect, words: report.words.nodes.filter((node) => node.aspect === aspect) }))
    .filter(({ words }) => words.length);
  const key = groups.map(({ aspect }) => element("li", {},
    element("span", { style: `color: ${COLOURS[aspect % COLOURS.length]}` }, SHAPES[aspect % SHAPES.length][1]),
    " ", named(subject(aspect))));
  find("#words-body").append(
    element("ul", { class: "key", "aria-hidden": true }, key),
    chart("The word graph; its words follow as a table.", wordFigure),
    asTable("The words as a table", ["Aspect", "Words, commonest first"],
      groups.map(({ aspect, words }) => [subject(aspect), words.map(({ word }) => word).join(", ")])));
}
