"""The estimator's features, built from reviews' evidence. `priors` says what each one means."""

from __future__ import annotations

import numpy as np

from graphaspect.runtime.arrays import Columns, Doubles, Floats, Places
from graphaspect.stars.evidence import Evidence
from graphaspect.stars.priors import ITEM_PRIORS, REVIEW_PRIORS, TEXT_PRIORS, feature_matrix

# All set by judgement.
OWN_SHRINKAGE, OTHERS_SHRINKAGE = 1.5, 3  # pseudo-counts, in mention mass, for the aspect's and the others' sentiment
FULL_TEXT_TOKENS = 20  # a shorter text says less against the overall stars, and a missing one nothing
LENGTH_OFFSET, USUAL_LENGTH = 10, 100  # in tokens: they keep `log_length` finite, and near 0


def text_features(evidence: Evidence, rows: Places) -> Doubles:
    """The features from which a review's overall stars are guessed, for these rows."""
    text = evidence.text
    features: Columns = {
        "intercept": np.ones(len(rows)),
        "balance": text.balance[rows],
        "ngram_stars": text.ngram_stars[rows],
    }
    return feature_matrix(features, TEXT_PRIORS)


class AnchoredReviews:
    """Some rows of the evidence that have the same kind of anchor."""

    def __init__(
        self,
        evidence: Evidence,
        rows: Places,
        *,
        anchors: Doubles,
        text_stars: Doubles,
        centre: float,
        profiles: Doubles,
        mean_mass: Doubles,
        mean_side: Doubles,
    ) -> None:
        """`anchors` and `text_stars` are those of the rows; the last four arguments are the `Estimator`'s."""
        text, aspects = evidence.text, len(mean_mass)
        self.rows, self.anchors, self._text, self._centre = rows, anchors, text, centre
        self._profiles, self._mean_mass, self._mean_side = profiles, mean_mass, mean_side
        self._text_gap = (text_stars - anchors) * np.minimum(text.tokens[rows] / FULL_TEXT_TOKENS, 1)
        mass = text.mass.take(rows, axis=0)
        intercepts, slopes = profiles[:, :aspects] @ mass.T
        self._total_mass = row_sums(mass)
        self._total_excess = row_sums(text.sentiment.take(rows, axis=0)) - intercepts - slopes * (anchors - centre)
        self._mean_ngram_gap = row_sums(text.ngram_gaps.take(rows, axis=0)) / aspects
        self._usual_side = (row_sums(text.sides(rows)) - float(mean_side.sum())) / aspects

    def features(self, aspect: int) -> tuple[Doubles, Doubles]:
        """Two sets, with a row for each review.

        The first tilts a single review's stars for this aspect. The second, averaged over an item's reviews, tells how
        the item stands out in it.
        """
        shared, text, rows = self._shared_features(aspect), self._text, self.rows
        level, own, ngram_gap = shared["level"], shared["own_sentiment"], shared["ngram_gap"]
        intercept, slope = self._profiles[:, aspect] - self._profiles[:, -1]
        features = shared | {
            "intercept": np.ones(len(rows)),
            "aspect_profile": intercept + slope * level,
            "level_squared": level**2,
            "own_sentiment_size": np.abs(own),
            "ngram_gap_size": np.abs(ngram_gap),
            "own_sentiment_by_level": own * level,
            "ngram_gap_by_level": ngram_gap * level,
            "text_gap_by_level": shared["text_gap"] * level,
            "balance": text.balance[rows],
            "five_star_score": text.five_star_score[rows],
            "log_length": np.log((text.tokens[rows] + LENGTH_OFFSET) / USUAL_LENGTH),
            "has_sides": text.has_sides[rows],
        }
        return feature_matrix(features, REVIEW_PRIORS), feature_matrix(shared, ITEM_PRIORS)

    def _shared_features(self, aspect: int) -> Columns:
        text, rows, level = self._text, self.rows, self.anchors - self._centre
        mass, (intercept, slope) = text.mass[:, aspect][rows], self._profiles[:, aspect]
        excess = text.sentiment[:, aspect][rows] - mass * (intercept + slope * level)  # beyond the usual at its anchor
        # A review that only praises has high overall stars already, so a side counts against the review's others.
        side = text.sides(rows, aspect) - self._mean_side[aspect] - self._usual_side
        return {
            "level": level,
            "own_sentiment": excess / (mass + OWN_SHRINKAGE),
            "other_sentiment": (self._total_excess - excess) / (self._total_mass - mass + OTHERS_SHRINKAGE),
            "ngram_gap": text.ngram_gaps[:, aspect][rows],
            "mean_ngram_gap": self._mean_ngram_gap,
            "mention_mass": np.log1p(mass) - self._mean_mass[aspect],
            "text_gap": self._text_gap,
            "side": side * text.has_sides[rows],
        }


def row_sums(values: Floats) -> Floats:
    sums: Floats = np.einsum("ra->r", values)  # `sum` is slow along a short axis
    return sums
