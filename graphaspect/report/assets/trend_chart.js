// A figure by period, each of whose points opens its reviews.

import { axis, COLOURS, chart } from "./charts.js";
import { dayNumber, lastDay, periodName } from "./days.js";
import { fixed, percent } from "./numbers.js";

export const FEWEST_REVIEWS = 3; // for a mean to be taken at face value

function starsAxis(points) {
  const lowest = Math.max(1, Math.floor(Math.min(3.5, ...points.map(([, , stars]) => stars)) - 0.5));
  return { range: [lowest - 0.1, 5.1], dtick: 1 };
}

const shareAxis = (points) => ({
  range: [0, 1.15 * Math.max(0.04, ...points.map(([, , share]) => share))],
  tickformat: ".0%",
  nticks: 4,
});

// `points` are [first day, reviews, figure, low, high]. `scale` has the points of all the charts that share its axis.
export function trendChart({ title, points, unit, isShare, scale = points, height, counted, hrefOf }) {
  if (points.length < 2) return null;
  const x = points.map(([first]) => dayNumber(first));
  const names = points.map(([first]) => periodName(first, unit));
  const padding = (x.at(-1) - x[0]) / Math.max(2 * (x.length - 1), 12);
  const [start, stop] = [x[0] - padding, x.at(-1) + padding];
  const between = (place) => (x[place - 1] + x[place]) / 2;
  const links = points.map(([first, reviews, figure, low, high], place) => {
    const interval = low === undefined ? "" : ` (${fixed(low, 1)} to ${fixed(high, 1)})`;
    return {
      href: hrefOf({ since: first, until: lastDay(first, unit) }, reviews),
      label: `${names[place]}: ${isShare ? percent(figure) : `${fixed(figure, 1)} stars${interval}`}, ${counted(reviews)}`,
      left: place ? (between(place) - start) / (stop - start) : 0,
      right: place < x.length - 1 ? (between(place + 1) - start) / (stop - start) : 1,
    };
  });
  const color = isShare ? COLOURS.orange : COLOURS.blue;
  const symbol = points.map(([, reviews]) => (isShare || reviews >= FEWEST_REVIEWS ? "circle" : "circle-open"));
  const line = {
    x,
    y: points.map((point) => point[2]),
    mode: "lines+markers",
    line: { color, width: 2 },
    cliponaxis: false,
    marker: { size: 7, color, symbol },
  };
  const edge = (side) => ({ x, y: points.map((point) => point[side]), mode: "lines", line: { width: 0 } });
  const band = points[0].length > 3 ? [edge(3), { ...edge(4), fill: "tonexty", fillcolor: COLOURS.band }] : [];
  const labelWidth = 6.5 * names[0].length + 14;
  const margin = { l: isShare ? 38 : Math.max(20, labelWidth / 2 - 18), r: labelWidth / 2 - 10, t: 8, b: 22 };
  return chart(`${title} by ${unit}`, { height, margin, links }, (width) => {
    const gap = ((stop - start) * labelWidth) / (width - margin.l - margin.r);
    const labelled = [0];
    for (const place of x.keys()) if (x[place] - x[labelled.at(-1)] >= gap) labelled.push(place);
    const ticks = { tickvals: labelled.map((place) => x[place]), ticktext: labelled.map((place) => names[place]) };
    return {
      traces: [...band, line],
      xaxis: axis({
        ...ticks,
        range: [start, stop],
        tickangle: 0,
        showgrid: false,
        ticklabeloverflow: "allow",
        ticklabelstandoff: 3,
      }),
      yaxis: axis({ ...(isShare ? shareAxis(scale) : starsAxis(scale)), ticklabelstandoff: 3 }),
    };
  });
}
