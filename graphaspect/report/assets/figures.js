// The figures for a state. With no filter they are the store's own. With one, they are worked out from the held reviews.

import { aspectCosts, themesOf } from "./costs.js";
import { ofItem, reviews, segmentValues, select } from "./held.js";
import { counted, sum } from "./numbers.js";
import { ASPECTS, isSample, report, themeNumbers } from "./outline.js";
import { standingsOf } from "./standings.js";
import { trendsOf } from "./trends.js";
import { unpack } from "./unpacking.js";
import { assess } from "./weaknesses.js";

const stored = await unpack("figures");
const storedDetails = stored.details.split("\n");
const columns = Object.entries(JSON.parse(stored.standings));
const storedStandings = report.items.map((_, number) => {
  const standing = { number };
  for (const [name, values] of columns) standing[name] = values[number];
  return standing;
});

function withThemes(detail) {
  const alerted = (id) => detail.alerts.find((alert) => alert.theme === id && alert.item === undefined)?.kind;
  const themes = detail?.themes.map(([id, reviews, cost, othersShare, versus, trend, quote]) => ({
    theme: themeNumbers.get(id),
    reviews,
    cost,
    othersShare,
    versus,
    trend: trend ?? alerted(id),
    quote,
  }));
  return detail && { ...detail, themes };
}

// What details.py says of an item, or of all together. It is null for an item that had no room.
export const storedDetail = (item) =>
  withThemes(JSON.parse(item === undefined ? stored.together : storedDetails[item]));

// `places` are the held reviews that pass the filters. `fromSample` says that the figures are not those of all reviews.
function figuresOf(places, groupOf, isStored) {
  const standings = isStored ? storedStandings : standingsOf(places, groupOf);
  const fromSample = isSample && !isStored;
  const worked = (standing, own) => ({
    ...assess(standing, standings, aspectCosts(own)),
    ...trendsOf(own),
    themes: themesOf(own, places),
  });
  const total = (read) => sum(standings.map(read));
  return {
    places,
    standings,
    isStored,
    fromSample,
    counted: (number, noun = "review") => counted(number, fromSample ? `sampled ${noun}` : noun),

    // An item or a segment's value with its figures, or undefined if no review of it passes the filters.
    subject(number) {
      const standing = standings.find((one) => one.number === number);
      if (!standing) return undefined;
      const own = places.filter((place) => groupOf[place] === number);
      const detail = isStored ? storedDetail(number) : worked(standing, own);
      if (detail || !isSample) return { standing, places: own, detail: detail ?? worked(standing, own) };
      return { standing, places: own, detail: { ...assess(standing, standings, []), isLeftOut: true } };
    },

    together() {
      const unmatched = [0, 1, 2].map((kind) => total((one) => one.unmatched[kind]));
      const standing = { reviews: total((one) => one.reviews), texts: total((one) => one.texts), unmatched };
      const detail = isStored ? storedDetail(undefined) : { themes: themesOf(places) };
      // A sample's costs can't stand beside the store's counts.
      if (isStored && isSample) return { standing, places, detail };
      const faulted = ASPECTS.map((aspect) => total((one) => one.faulted[aspect]));
      const aspects = aspectCosts(places).map((cost) => ({ cost }));
      return { standing: { ...standing, faulted }, places, detail: { ...detail, aspects } };
    },
  };
}

let latest = {};

export function itemFigures({ filters, isFiltered }) {
  const key = JSON.stringify(filters);
  if (latest.key !== key) latest = { key, figures: figuresOf(select(filters), reviews.item, !isFiltered) };
  return latest.figures;
}

// A segment's values stand where items do. Reviews with no value are left out.
export function segmentFigures({ filters, item }, segment) {
  const where = filters.where.map((value, other) => (other === segment ? undefined : value));
  const places = ofItem(select({ ...filters, where }), item).filter((place) => segmentValues[segment][place]);
  return figuresOf(places, segmentValues[segment], false);
}
