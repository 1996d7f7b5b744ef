"""The numbers in the formulas that the page repeats under its filters, so that each is set in one place."""

from statistics import NormalDist
from typing import Any

from graphaspect.insights import trends, weaknesses
from graphaspect.runtime.constants import ITEM_RATINGS_SHRINKAGE, ITEM_TEXT_SHRINKAGE
from graphaspect.store.database import Database

_MACROS = """
    SELECT COLUMNS(*)::DOUBLE FROM (
        SELECT _internal.own_variance_share() AS ownVarianceShare, _internal.prior_reviews() AS priorReviews,
               _internal.prior_variance() AS priorVariance, _internal.unmentioned_bias() AS unmentionedBias,
               _internal.level_bias() AS levelBias, _internal.z_90() AS z90,
               _internal.fewest_mentions() AS fewestMentions, _internal.reviews_a_mention() AS reviewsAMention,
               1 / _internal.credibility(1) - 1 AS credibilityPrior
    )"""
_STORE_RATINGS = """
    SELECT sum(ratings)::BIGINT FROM _internal.item_totals JOIN _internal.aspects USING (aspect_id)
    GROUP BY aspect ORDER BY aspect"""


def rules(database: Database) -> dict[str, Any]:
    store_ratings = [ratings for (ratings,) in database.rows(_STORE_RATINGS)]
    return database.rows(_MACROS).dicts()[0] | {
        "storeRatings": store_ratings,
        "textShrinkage": ITEM_TEXT_SHRINKAGE,
        "ratingsShrinkage": ITEM_RATINGS_SHRINKAGE,
        "mostPeriods": trends.MOST_PERIODS,
        "reviewsAPeriod": trends.REVIEWS_A_PERIOD,
        "weakness": {
            "shrinkage": weaknesses.SHRINKAGE,
            "starsDeviation": weaknesses.MENTION_STARS_SD,
            "fewestComplaints": weaknesses.FEWEST_COMPLAINTS,
            "leastRatio": weaknesses.LEAST_RATIO,
            "leastGap": weaknesses.LEAST_GAP,
            "threshold": NormalDist().inv_cdf(1 - weaknesses.FALSE_ALARMS / len(store_ratings)),
        },
    }
