// Plotly, with one look. Charts don't zoom or pan, so that a finger on one still scrolls the page.

const INK = "#1b2430", SOFT = "#556070", GRID = "#e8ebef", ACCENT = "#0b5cad";
// Okabe and Ito's colours less the yellow, which is lost on white. Shapes say the same without colour.
const COLOURS = ["#0072b2", "#e69f00", "#009e73", "#cc79a7", "#d55e00", "#56b4e9", "#333333"];
const SHAPES = [
  ["circle", "●"], ["square", "■"], ["diamond", "◆"], ["triangle-up", "▲"],
  ["cross", "✚"], ["triangle-down", "▼"], ["star", "★"], ["x", "✖"],
];
const FONT = getComputedStyle(document.body).fontFamily;

// Plotly reads tags and links in every label and hover text, and %{...} in templates, which we therefore don't use.
const literal = (text) => text.replace(/[&<>]/g, (mark) => `&#${mark.charCodeAt(0)};`);
const shortened = (text, most) => ([...text].length > most ? [...text].slice(0, most - 1).join("") + "…" : text);
const axis = (settings) => ({ fixedrange: true, automargin: true, zeroline: false, gridcolor: GRID, ...settings });
const rowAxis = (labels) => axis({
  tickvals: labels.map((_, row) => row),
  ticktext: labels.map((label) => literal(shortened(label, 22)) + " "),
  range: [labels.length - 0.5, -0.5],
  tickfont: { size: 13, color: INK },
});
const LEGEND = { orientation: "h", x: 0, y: 1, yanchor: "bottom", itemclick: false, itemdoubleclick: false };

const drawings = new WeakMap();
const resizes = new ResizeObserver((entries) => {
  for (const { target, contentRect } of entries) drawings.get(target)(Math.floor(contentRect.width));
});

// `figure(width)` gives the traces and the layout. It is asked whenever the chart gets a new width.
function chart(description, figure) {
  const holder = element("div", { class: "chart", role: "img", "aria-label": description });
  let drawnWidth = 0;
  drawings.set(holder, (width) => {
    if (!width || width === drawnWidth) return;
    drawnWidth = width;
    requestAnimationFrame(() => {
      if (!holder.isConnected) return;
      const { traces, ...layout } = figure(width);
      Plotly.react(holder, traces, {
        width,
        margin: { l: 0, r: 8, t: 4, b: 0 },
        font: { family: FONT, size: 12, color: SOFT },
        hoverlabel: { bgcolor: "#fff", bordercolor: SOFT, font: { family: FONT, color: INK } },
        hovermode: "closest",
        dragmode: false,
        showlegend: false,
        ...layout,
      }, { displayModeBar: false });
    });
  });
  resizes.observe(holder);
  return holder;
}

function forgetCharts(parent) {
  for (const holder of parent.querySelectorAll(".chart")) {
    resizes.unobserve(holder);
    Plotly.purge(holder);
  }
}
