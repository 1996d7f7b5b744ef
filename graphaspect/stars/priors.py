"""The estimator's features by name, each with the prior of its coefficient.

Stores hold fitted coefficients in the order of these tables, so a change of order or length needs a refit. A new
feature goes last in its table, where `Estimator.stored` makes room for it until then.

The priors were set by judgement, not fitted; those of `side` were chosen on four of seven employers. They are all that
a store with no aspect ratings has, and docs/accuracy.md measures them together. A prior of 0 leaves a feature unused
until ratings speak for it.
"""

from collections.abc import Mapping

import numpy as np

from graphaspect.runtime.arrays import Doubles
from graphaspect.stars.ordinal import SHAPE_FEATURES

# A review's anchor is its own overall stars, or else those that its text suggests. Each pair below is in this order.
GIVEN, GUESSED = 0, 1

# For a review's overall stars, from its text.
TEXT_PRIORS = {
    "intercept": 3.1,
    "balance": 2.3,  # of praise and complaint, by the lexicon
    "ngram_stars": 0.0,
}

# For the tilt of a review's stars on one aspect, in log odds for each star.
REVIEW_PRIORS = {
    "intercept": (0.35, 0.25),
    "level": (0.1, 0.2),  # the anchor, less the mean anchor
    "aspect_profile": (1.8, 1.8),  # the aspect's usual sentiment at this anchor, less that of all aspects
    "own_sentiment": (2.4, 2.2),  # of the aspect's mentions, beyond the usual
    "other_sentiment": (-1.2, -1.0),  # of the other aspects' mentions, which explain the anchor away
    "text_gap": (0.3, 0.0),  # the stars that the text suggests, less the anchor
    "ngram_gap": (1.5, 1.5),  # the n-grams' stars for the aspect, less the overall stars
    "mean_ngram_gap": (0, 0),  # over the aspects
    "mention_mass": (0, 0),  # its logarithm, less the aspect's mean
    "level_squared": (0, 0),
    "own_sentiment_size": (0, 0),
    "ngram_gap_size": (0, 0),
    "own_sentiment_by_level": (0, 0),
    "ngram_gap_by_level": (0, 0),
    "text_gap_by_level": (0, 0),
    "balance": (0, 0),
    "five_star_score": (0, 0),
    "log_length": (0, 0),
    "has_sides": (0, 0),  # it has pros or cons. The estimator sets this prior for each aspect, from their balance.
    "side": (0.3, 0.3),  # pros or cons name the aspect, beyond the usual and beyond the review's other aspects
}

# For how closely stars cluster at the anchor, in log odds.
SHAPE_PRIORS = {
    "distance": (-1.4, -0.4),
    "distance_squared": (-0.12, -0.28),
    "at_anchor": (0, 0),
    "two_stars": (0, 0),
    "three_stars": (0, 0),
    "four_stars": (0, 0),
    "five_stars": (0, 0),
}

# For an item's shift on one aspect, in stars, from these features' means over its other reviews.
ITEM_PRIORS = {
    "level": (0.1, 0.3),
    "own_sentiment": (2.1, 2.5),
    "other_sentiment": (-1.6, -2.0),
    "ngram_gap": (0.5, 0.5),
    "mean_ngram_gap": (0, 0),
    "mention_mass": (0, 0),
    "text_gap": (0, 0),
    "side": (0.7, 0.7),
}

# How far, in stars, an item's estimate stays from the truth however many reviews it has, beyond the error that all
# items share. With overall stars, it was 0.18 on validation hotels, 0.15 on lounges and 0.14 on employers.
BIAS_PRIORS = (0.17, 0.2)


def ordinal_prior(anchor: int) -> Doubles:
    """The prior of the ordinal model's coefficients: the slopes, then the shape."""
    pairs = [*REVIEW_PRIORS.values(), *(SHAPE_PRIORS[name] for name in SHAPE_FEATURES)]
    return np.array([pair[anchor] for pair in pairs], np.float64)


def item_prior(anchor: int) -> Doubles:
    return np.array([pair[anchor] for pair in ITEM_PRIORS.values()], np.float64)


def feature_matrix(features: Mapping[str, np.ndarray], priors: Mapping[str, object]) -> Doubles:
    """The named features as columns, in the order of their priors."""
    assert features.keys() == priors.keys(), "each feature has a prior, and each prior a feature"
    return np.array([features[name] for name in priors], np.float64).T
