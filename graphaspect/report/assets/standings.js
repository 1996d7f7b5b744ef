// Stars by aspect from the held reviews, as `_internal.item_stars` in sql/views/ranking.sql has them.
// A standing has the fields of sql/report/standings.sql, and `number`, that of its item or of a segment's value.

import { estimates, FLAGS, isUnmatched, reviews } from "./held.js";
import { rounded, sum } from "./numbers.js";
import { ASPECTS, report } from "./outline.js";

const { rules } = report;
const TOTALS = [
  "reviews",
  "mentions",
  "ratings",
  "stars",
  "squares",
  "lean",
  "residual",
  "bias",
  "praised",
  "faulted",
  "voiced",
  "said",
];
const byAspect = () => new Array(ASPECTS.length);
const withinScale = (stars) => Math.min(5, Math.max(1, stars));

// Sums of `_internal.review_totals`, for each group and aspect.
function totalsOf(places, groupOf, groups) {
  const aspects = ASPECTS.length;
  const totals = Object.fromEntries(TOTALS.map((name) => [name, new Float64Array(groups * aspects)]));
  const {
    reviews: informed,
    mentions,
    ratings,
    stars,
    squares,
    lean,
    residual,
    bias,
    praised,
    faulted,
    voiced,
    said,
  } = totals;
  const { flags, given, expected, variance, lean: ownLean, bias: ownBias, mentionStars } = estimates;
  const share = rules.ownVarianceShare;
  for (const place of places) {
    for (let row = place * aspects, stop = row + aspects, cell = groupOf[place] * aspects; row < stop; row++, cell++) {
      const own = flags[row];
      if (own & FLAGS.informed) {
        const value = given[row] || expected[row];
        informed[cell]++;
        stars[cell] += value;
        squares[cell] += value * value + (given[row] ? 0 : share * variance[row]);
        if (!given[row]) bias[cell] += ownBias[row];
      }
      if (given[row]) {
        ratings[cell]++;
        residual[cell] += given[row] - expected[row];
      }
      lean[cell] += ownLean[row];
      if (own & FLAGS.mentioned) mentions[cell]++;
      if (own & FLAGS.praised) praised[cell]++;
      if (own & FLAGS.faulted) faulted[cell]++;
      if (mentionStars[row]) {
        voiced[cell]++;
        said[cell] += mentionStars[row];
      }
    }
  }
  return totals;
}

function meanStars({ reviews, ratings, stars, lean, residual }, cell) {
  const [count, rated] = [reviews[cell], ratings[cell]];
  const leaning = (rules.ratingsShrinkage * lean[cell]) / (count + rules.textShrinkage);
  const correction = ((count - rated) * (residual[cell] + leaning)) / (rated + rules.ratingsShrinkage);
  return count ? withinScale((stars[cell] + correction) / count) : undefined;
}

// Half of a 90% interval. `shared` is the squared error that the estimates have in common.
export function marginOf(count, stars, squares, shared = 0) {
  const spread = squares - (stars * stars) / count + rules.priorReviews * rules.priorVariance;
  return count ? rules.z90 * Math.sqrt(spread / (count + rules.priorReviews) / count + shared) : 4;
}

function addAspect(standing, aspect, totals, cell, own, usual) {
  const [count, mentions, ratings] = [totals.reviews[cell], totals.mentions[cell], totals.ratings[cell]];
  const bias = totals.bias[cell] / Math.max(count, 1);
  const unrated = (rated) => rules.ratingsShrinkage / (rated + rules.ratingsShrinkage);
  const shared = bias * bias * (1 + rules.unmentionedBias / (mentions + 1)) * unrated(ratings);
  const margin = marginOf(count, totals.stars[cell], totals.squares[cell], shared);
  const level = rules.z90 * rules.levelBias * bias;
  const wide = Math.sqrt(margin * margin + level * level * unrated(rules.storeRatings[aspect]));
  const enough = Math.max(Math.min(rules.fewestMentions, count), count / rules.reviewsAMention, 1);
  standing.stars[aspect] = rounded(own, 6);
  standing.low[aspect] = rounded(withinScale(own - wide), 6);
  standing.high[aspect] = rounded(withinScale(own + wide), 6);
  standing.margin[aspect] = rounded(margin, 6);
  standing.cautious[aspect] = usual + ((own - usual) * count * count) / (count * count + rules.credibilityPrior);
  standing.thin[aspect] = Number(mentions + ratings < enough || !count);
  standing.mentions[aspect] = mentions;
  standing.praised[aspect] = totals.praised[cell];
  standing.faulted[aspect] = totals.faulted[cell];
  standing.voiced[aspect] = totals.voiced[cell];
  standing.mentionStars[aspect] = totals.voiced[cell] ? rounded(totals.said[cell] / totals.voiced[cell], 4) : null;
}

function countsOf(places, groupOf) {
  const found = [];
  for (const place of places) {
    const [number, stars] = [groupOf[place], reviews.stars[place]];
    found[number] ??= { number, reviews: 0, texts: 0, starred: 0, total: 0, unmatched: [0, 0, 0] };
    const own = found[number];
    own.reviews++;
    own.texts += reviews.isRead[place];
    own.starred += Number(stars > 0);
    own.total += stars;
    if (isUnmatched(place)) {
      own.unmatched[0]++;
      own.unmatched[1] += Number(stars > 0 && Math.round(stars) <= 2);
      own.unmatched[2] += 1 - reviews.isRead[place];
    }
  }
  return found;
}

// The standings of the groups that have any of the places, in order. `groupOf` is a column of the reviews.
export function standingsOf(places, groupOf) {
  const counts = countsOf(places, groupOf);
  const totals = totalsOf(places, groupOf, counts.length);
  const standings = counts.filter(Boolean).map(({ number, reviews, texts, unmatched, total, starred }) => ({
    number,
    reviews,
    texts,
    unmatched,
    mean: starred ? rounded(total / starred, 10) : null,
    stars: byAspect(),
    low: byAspect(),
    high: byAspect(),
    margin: byAspect(),
    cautious: byAspect(),
    thin: byAspect(),
    mentions: byAspect(),
    praised: byAspect(),
    faulted: byAspect(),
    voiced: byAspect(),
    mentionStars: byAspect(),
  }));
  for (const aspect of ASPECTS) {
    const cells = standings.map(({ number }) => number * ASPECTS.length + aspect);
    const means = cells.map((cell) => meanStars(totals, cell));
    const weights = cells.map((cell) => totals.reviews[cell]);
    const usual = sum(means.map((mean, place) => (mean ?? 0) * weights[place])) / sum(weights) || 3;
    standings.forEach((standing, place) => {
      addAspect(standing, aspect, totals, cells[place], means[place] ?? usual, usual);
    });
  }
  return standings;
}
