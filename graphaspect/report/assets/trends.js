// Trends from the held reviews, as sql/insights/calendar_periods.sql and trends.sql have them.

import { firstDay, periodOf } from "./days.js";
import { estimates, reviews } from "./held.js";
import { rounded } from "./numbers.js";
import { ASPECTS, report } from "./outline.js";
import { marginOf } from "./standings.js";

const UNITS = ["day", "week", "month", "quarter", "year"];

// The shortest unit that gives a few periods of some reviews each, or else the longest that gives two.
function unitOf(dated) {
  const [latest, earliest] = [dated[0], dated.at(-1)].map((place) => reviews.day[place]);
  const periods = (unit) => periodOf(latest, unit) - periodOf(earliest, unit) + 1;
  const few = UNITS.filter((unit) => unit === "year" || periods(unit) <= report.rules.mostPeriods);
  const several = few.filter((unit) => periods(unit) > 1);
  const options = several.length ? several : few;
  return options.find((unit) => dated.length >= report.rules.reviewsAPeriod * periods(unit)) ?? options.at(-1);
}

// The dated places as [first day, places], the earliest period first.
export function byPeriod(places, unit) {
  const periods = new Map();
  let day = 0;
  let current;
  for (const place of places) {
    if (!reviews.day[place]) break;
    if (reviews.day[place] !== day) {
      day = reviews.day[place];
      const period = periodOf(day, unit);
      if (!periods.has(period)) periods.set(period, []);
      current = periods.get(period);
    }
    current.push(place);
  }
  return [...periods].reverse().map(([period, own]) => [firstDay(period, unit), own]);
}

// `column` has a review's stars at place * step + offset, and 0 where it has none.
function pointsOf(periods, column, step, offset, digits) {
  return periods.flatMap(([first, places]) => {
    let [count, total, squares] = [0, 0, 0];
    for (const place of places) {
      const stars = column[place * step + offset];
      if (stars) count++;
      total += stars;
      squares += stars * stars;
    }
    const [mean, margin] = [total / count, marginOf(count, total, squares)];
    const figures = [mean, Math.max(1, mean - margin), Math.min(5, mean + margin)];
    return count ? [[first, count, ...figures.map((figure) => rounded(figure, digits))]] : [];
  });
}

// The `unit` and the `trends` of a detail.
export function trendsOf(places) {
  const dated = places.filter((place) => reviews.day[place]);
  const unit = dated.length ? unitOf(dated) : undefined;
  const periods = byPeriod(dated, unit);
  const ofAspects = ASPECTS.map((aspect) => pointsOf(periods, estimates.mentionStars, ASPECTS.length, aspect, 4));
  return { unit, trends: [...ofAspects, pointsOf(periods, reviews.stars, 1, 0, 6)] };
}
