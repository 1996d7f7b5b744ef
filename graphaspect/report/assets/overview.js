// An item's aspects at a glance: where it is weakest, its estimated stars beside the others', and its overall trend.

import { axis, COLOURS, chart, literal } from "./charts.js";
import { element, meter, named, note, panel } from "./elements.js";
import { fixed, percent, rounded, whole } from "./numbers.js";
import { ASPECTS, OVERALL } from "./outline.js";
import { hasManyComplaints } from "./themes.js";
import { trendChart } from "./trend_chart.js";
import { aspectName, estimateName } from "./wording.js";

const LONGEST_LABEL = 20;
const LEAST_COST = 0.005; // that shows in two decimals

function costBars({ standing, detail, scope }, costliest) {
  const costOf = (aspect) => detail.aspects[aspect].cost;
  const bars = costliest
    .filter((aspect) => costOf(aspect) >= LEAST_COST)
    .map((aspect) => [
      named(aspectName(aspect)),
      meter(costOf(aspect) / Math.max(costOf(costliest[0]), 0.25), "complaint"),
      scope.link(fixed(costOf(aspect), 2), { aspect, opinion: "complaint" }, standing.faulted[aspect]),
    ]);
  return (
    bars.length > 0 && [
      element("div", { class: "bars" }, bars),
      note("Overall stars lost to complaints about each aspect."),
    ]
  );
}

function reasons({ standing, detail, scope, figures }, aspect) {
  const { behind, othersShare, othersStars } = detail.aspects[aspect];
  const faulted = standing.faulted[aspect];
  const count = scope.link(
    `${whole(faulted)} of ${figures.counted(standing.texts)}`,
    { aspect, opinion: "complaint" },
    faulted,
  );
  const share = percent(rounded(faulted / standing.texts, 6));
  return element(
    "p",
    {},
    count,
    ` ${faulted === 1 ? "faults" : "fault"} it`,
    behind.includes("faulted_share") && `: ${share}, against ${percent(othersShare)} at the other items`,
    ".",
    behind.includes("mention_stars") &&
      ` It has ${fixed(standing.mentionStars[aspect], 1)} mention stars, against ${fixed(othersStars, 1)} elsewhere.`,
  );
}

export function weakestPanel(subject) {
  const { aspects, weakest } = subject.detail;
  const costliest = ASPECTS.toSorted((a, b) => aspects[b].cost - aspects[a].cost);
  const first = aspects[costliest[0]];
  const otherwise =
    first.weakness === null
      ? "No complaint costs it any stars."
      : "No aspect is clearly worse than at the other items.";
  return panel(
    "weakest",
    "Where it is weakest",
    element("p", { class: "lead" }, weakest === null ? "Nothing stands out" : named(aspectName(weakest))),
    weakest === null ? element("p", {}, otherwise) : reasons(subject, weakest),
    // Otherwise "What to fix" has these costs.
    hasManyComplaints(subject.detail) && costBars(subject, costliest),
    first.cost > 0 &&
      costliest[0] !== weakest &&
      note(
        named(aspectName(costliest[0])),
        ` costs the most, but ${first.behind.length ? "is less out of line with" : "doesn’t stand out from"} the other items.`,
      ),
  );
}

// The middle half of the other items on an aspect.
function middleHalf(others, aspect) {
  const stars = new Float64Array(others.map((other) => other.stars[aspect])).sort();
  return [0.25, 0.75].map((share) => stars[Math.round(share * (stars.length - 1))]);
}

function label(aspect) {
  const characters = [...aspectName(aspect)];
  return characters.length > LONGEST_LABEL
    ? `${characters.slice(0, LONGEST_LABEL - 1).join("")}…`
    : characters.join("");
}

function starsFigure(standing, others, labels) {
  const halves = others.length ? ASPECTS.map((aspect) => middleHalf(others, aspect)) : [];
  const own = {
    x: standing.stars,
    y: ASPECTS,
    mode: "markers",
    marker: {
      size: 11,
      color: COLOURS.blue,
      symbol: standing.thin.map((thin) => (thin ? "circle-open" : "circle")),
      line: { width: 2, color: COLOURS.blue },
    },
    error_x: {
      array: ASPECTS.map((aspect) => standing.high[aspect] - standing.stars[aspect]),
      arrayminus: ASPECTS.map((aspect) => standing.stars[aspect] - standing.low[aspect]),
      color: COLOURS.blue,
      width: 0,
    },
  };
  const backdrop = {
    type: "bar",
    orientation: "h",
    y: ASPECTS,
    width: 0.6,
    marker: { color: COLOURS.grey },
    base: halves.map(([low]) => low - 0.01),
    x: halves.map(([low, high]) => high - low + 0.02),
  };
  const lowest = Math.floor(Math.min(3, ...standing.low, ...halves.map(([low]) => low)));
  return {
    traces: halves.length ? [backdrop, own] : [own],
    xaxis: axis({ range: [lowest - 0.08, 5.08], dtick: lowest < 3 ? 1 : 0.5 }),
    yaxis: axis({
      tickvals: ASPECTS,
      ticktext: labels.map(literal),
      range: [ASPECTS.length - 0.5, -0.5],
      tickfont: { size: 13 },
      ticklabelstandoff: 6,
      automargin: true,
    }),
  };
}

export function starsPanel({ standing, scope, figures }) {
  const others = figures.standings.filter((other) => other !== standing);
  const links = ASPECTS.map((aspect) => ({
    href: scope.href({ aspect }, standing.mentions[aspect]),
    label: `${aspectName(aspect)}: ${estimateName(standing, aspect)}, ${figures.counted(standing.mentions[aspect], "mention")}`,
    top: aspect / ASPECTS.length,
    bottom: (aspect + 1) / ASPECTS.length,
  }));
  const labels = ASPECTS.map(label);
  const margin = { l: 16 + 7 * Math.max(...labels.map((text) => text.length)), r: 8, t: 4, b: 22 };
  const frame = { height: 30 + 27 * ASPECTS.length, margin, links };
  return panel(
    "stars",
    "Estimated stars by aspect",
    chart("Each aspect’s estimated stars", frame, () => starsFigure(standing, others, labels)),
    note(
      "Lines are 90% intervals.",
      others.length > 0 && " Grey: the middle half of the other items.",
      standing.thin.includes(1) && " Hollow: hardly mentioned.",
    ),
  );
}

export function overallPanel({ detail, scope, figures }) {
  const { unit, trends } = detail;
  const hrefOf = (period, count) => scope.href({ only: "starred", ...period }, count);
  const picture = trendChart({
    title: "Overall stars",
    points: trends[OVERALL],
    unit,
    height: 170,
    counted: figures.counted,
    hrefOf,
  });
  return picture && panel("overall", `Overall stars by ${unit}`, picture);
}
