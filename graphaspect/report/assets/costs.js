// What aspects and themes cost some of the held reviews. The store has shared out each review's lost stars.

import { estimates, FLAGS, hasRow, raised, reviews } from "./held.js";
import { rounded } from "./numbers.js";
import { ASPECTS, report } from "./outline.js";

const nameOf = ({ theme }) => report.themes[theme].name;
const MILLION = 1e6; // lost stars come in millionths
const isInformed = (row) => estimates.flags[row] & FLAGS.informed;

// A cost is averaged over the reviews that have stars or an estimate.
function ratedAmong(places) {
  return places.filter((place) => reviews.stars[place] || hasRow(estimates, place, isInformed)).length || 1;
}

export function aspectCosts(places) {
  const rated = ratedAmong(places);
  return ASPECTS.map((aspect) => {
    let lost = 0;
    for (const place of places) lost += estimates.lost[place * ASPECTS.length + aspect];
    return rounded(lost / MILLION / rated, 6);
  });
}

function tally(places) {
  const [raising, lost, latest] = [0, 0, -1].map((start) => new Float64Array(report.themes.length).fill(start));
  const { starts, theme: themes, lost: losses } = raised;
  let texts = 0;
  for (const place of places) {
    texts += reviews.isRead[place];
    for (let row = starts[place]; row < starts[place + 1]; row++) {
      const theme = themes[row];
      if (latest[theme] !== place) raising[theme]++;
      latest[theme] = place;
      lost[theme] += losses[row];
    }
  }
  return { raising, lost, texts };
}

// The themes of the places, the costliest first and then the commonest. `field` has the others' reviews too.
export function themesOf(places, field = places) {
  const [own, rated] = [tally(places), ratedAmong(places)];
  const all = field.length === places.length ? own : tally(field);
  const themes = report.themes.map(({ opinion }, theme) => ({
    theme,
    reviews: own.raising[theme],
    cost: opinion === "complaint" ? rounded(own.lost[theme] / MILLION / rated, 6) : null,
    othersShare:
      all.texts > own.texts ? rounded((all.raising[theme] - own.raising[theme]) / (all.texts - own.texts), 6) : null,
  }));
  return themes
    .filter((theme) => theme.reviews)
    .sort((a, b) => b.cost - a.cost || b.reviews - a.reviews || (nameOf(a) < nameOf(b) ? -1 : 1));
}
