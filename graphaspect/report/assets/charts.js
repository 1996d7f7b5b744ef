// Plotly, with one look. Its charts are still pictures with links laid over them, so a finger on one scrolls the page and
// a keyboard reaches every point. The style sheet colours their text and grid, which so follow dark mode and print.

import { element } from "./elements.js";
import { unpack } from "./unpacking.js";

// These show on a light and on a dark panel.
export const COLOURS = {
  blue: "#3585d0",
  orange: "#d9742b",
  band: "rgba(53,133,208,0.16)",
  grey: "rgba(130,142,158,0.38)",
};
const PRINTED_WIDTH = 360; // pixels, about half a page; a wider picture's text would shrink too far
const FONT = getComputedStyle(document.body).fontFamily;

// Plotly reads tags and links in every label.
export const literal = (text) => text.replace(/[&<>]/g, (mark) => `&#${mark.charCodeAt(0)};`);
export const axis = (settings) => ({ zeroline: false, ...settings });

const figures = new WeakMap();
const drawnWidths = new WeakMap();
const waiting = new Set();
let timer;

function draw(plot, widest = Infinity) {
  waiting.delete(plot);
  const width = Math.min(plot.clientWidth, widest);
  if (!width || width === drawnWidths.get(plot)) return;
  drawnWidths.set(plot, width);
  const { traces, ...layout } = figures.get(plot)(width);
  const look = { font: { family: FONT, size: 12 }, paper_bgcolor: "rgba(0,0,0,0)", plot_bgcolor: "rgba(0,0,0,0)" };
  window.Plotly.react(plot, traces, { width, showlegend: false, ...look, ...layout }, { staticPlot: true });
  // On paper, the picture shrinks to its panel.
  for (const svg of plot.querySelectorAll(".main-svg")) svg.setAttribute("viewBox", `0 0 ${width} ${layout.height}`);
  plot.style.setProperty("--ratio", width / layout.height);
}

// One at a time, so that the page answers in between.
function drawWaiting() {
  clearTimeout(timer);
  if (!window.Plotly || !waiting.size) return;
  timer = setTimeout(() => {
    for (const plot of [...waiting].slice(0, 1)) draw(plot);
    drawWaiting();
  });
}

const resizes = new ResizeObserver((entries) => {
  for (const { target } of entries) if (!matchMedia("print").matches) waiting.add(target);
  drawWaiting();
});

// `figure(width)` gives the traces and the layout. The `links` lie within the margins, at shares of that area.
export function chart(description, { height, margin, links = [] }, figure) {
  const plot = element("div", { class: "plot", role: "img", "aria-label": description, style: `height: ${height}px` });
  figures.set(plot, (width) => ({ height, margin, ...figure(width) }));
  resizes.observe(plot);
  const spots = links.map(({ href, label, left = 0, right = 1, top = 0, bottom = 1 }) => {
    const inset = [top, 1 - right, 1 - bottom, left].map((share) => `${100 * share}%`).join(" ");
    return element("a", { href, "aria-label": label, style: `inset: ${inset}` });
  });
  const inset = [margin.t, margin.r, margin.b, margin.l].map((pixels) => `${pixels}px`).join(" ");
  const tell = ({ target }) => target.href && holder.setAttribute("data-tip", target.getAttribute("aria-label"));
  const hush = () => holder.removeAttribute("data-tip");
  const listeners = { onmouseover: tell, onfocusin: tell, onmouseout: hush, onfocusout: hush };
  const holder = element(
    "div",
    { class: "chart" },
    plot,
    element("div", { class: "spots", style: `inset: ${inset}`, ...listeners }, spots),
  );
  return holder;
}

export function forgetCharts(parent) {
  for (const plot of parent.querySelectorAll(".plot")) {
    resizes.unobserve(plot);
    waiting.delete(plot);
  }
}

// The page is of use before Plotly has loaded. Its policy knows this script by its hash.
export async function startCharts() {
  document.body.append(element("script", {}, (await unpack("library")).source));
  const drawAll = (widest) => {
    for (const plot of document.querySelectorAll(".plot")) draw(plot, widest);
  };
  addEventListener("beforeprint", () => drawAll(PRINTED_WIDTH));
  addEventListener("afterprint", () => drawAll());
  drawWaiting();
}
