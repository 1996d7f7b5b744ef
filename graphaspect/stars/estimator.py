"""Aspect stars for reviews: one estimator that uses whatever overall stars, text and aspect ratings there are.

A review's stars for an aspect cluster at an anchor: its overall stars, or else what its text suggests they would be.
Its mentions tilt them (see `ordinal`), then its item's and its author's other reviews shift them. Every coefficient
starts from a prior and is drawn toward the aspect ratings, if any, of the other folds.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np

from graphaspect.runtime.arrays import Columns, Doubles, Floats, Keys, Mask, Places
from graphaspect.runtime.constants import FOLDS, ITEM_RATINGS_SHRINKAGE, ITEM_TEXT_SHRINKAGE
from graphaspect.stars.evidence import Evidence
from graphaspect.stars.features import AnchoredReviews, row_sums, text_features
from graphaspect.stars.ordinal import SHAPES, STARS, fit_folds, medians, probabilities, shifted
from graphaspect.stars.priors import (
    BIAS_PRIORS,
    GIVEN,
    GUESSED,
    ITEM_PRIORS,
    REVIEW_PRIORS,
    TEXT_PRIORS,
    item_prior,
    ordinal_prior,
)
from graphaspect.stars.sides import level_tilt, side_balances

# All set by judgement. A penalty is the L2 penalty on coefficients' distance from their priors.
TEXT_PENALTY, ORDINAL_PENALTY, ITEM_PENALTY = 1, 8, 3
POOLED_PROFILE_PENALTY, ASPECT_PROFILE_PENALTY = 5, 10  # an aspect's profile has the pooled one as its prior
PROFILE_SLOPE, NEUTRAL_STARS = 0.25, 3.3  # the pooled profile's prior: sentiment for each star, and where it is 0
CENTRE_PRIOR = 3.5  # the mean anchor, counted as one more review
AUTHOR_SHRINKAGE = 4  # a pseudo-count, in reviews
SIDES_SHRINKAGE = 20  # a pseudo-count, in reviews, for what is usual among pros and cons
BIAS_SHRINKAGE = 200  # a pseudo-count for BIAS_PRIORS, in ratings of well-rated items
SMALLEST_BIAS = 0.05  # stars
MOST_FITTED_ROWS = 20_000  # plenty for two dozen coefficients
ROWS_AT_ONCE = 30_000  # of all the folds; it keeps their evidence and temporary arrays in the processor's cache


@dataclass(frozen=True)
class Estimator:
    """The fitted coefficients. Stores hold them under these names."""

    text_line: Doubles  # for overall stars from the text
    centres: Doubles  # by anchor: the mean anchor
    profiles: Doubles  # by anchor: intercept and slope of sentiment on it, for each aspect and, last, for all
    mean_mass: Doubles  # by aspect: the mean of log(1 + mass)
    mean_side: Doubles  # by aspect: the mean side, in reviews with pros or cons
    ordinal: Doubles  # by anchor, aspect and fold
    item_slopes: Doubles  # likewise
    biases: Doubles  # by anchor and aspect

    @classmethod
    def stored(cls, arrays: Columns) -> "Estimator":
        """The model in a store's arrays. Features that are newer than its last fit count for nothing."""
        slopes, shape = arrays["ordinal"][..., :-SHAPES], arrays["ordinal"][..., -SHAPES:]
        widened = {
            "ordinal": np.concatenate([_widened(slopes, len(REVIEW_PRIORS)), shape], axis=-1),
            "item_slopes": _widened(arrays["item_slopes"], len(ITEM_PRIORS)),
        }
        return cls(**{"mean_side": np.zeros_like(arrays["mean_mass"])} | arrays | widened)


@dataclass(frozen=True)
class History:
    """For each review, sums over the already stored reviews of its item (by aspect) and of its author."""

    reviews: Doubles
    lean: Doubles
    ratings: Doubles
    residual: Doubles
    author_ratings: Doubles
    author_residual: Doubles

    @classmethod
    def empty(cls, aspects: int) -> "History":
        by_aspect, single = np.zeros((1, aspects)), np.zeros(1)
        return cls(by_aspect, by_aspect, by_aspect, by_aspect, single, single)


@dataclass(frozen=True)
class Estimates:
    """Each array is [review, aspect]."""

    stars: Floats  # the expected value
    whole: Floats  # the median
    expected: Floats  # the mean from this review alone
    variance: Floats
    lean: Floats  # what it adds to its item's estimate, beyond `expected`
    bias: Floats


class _Piece(NamedTuple):
    """A few reviews that share their coefficients."""

    anchor: int
    fold: int
    reviews: AnchoredReviews


def fit_estimator(evidence: Evidence, run: Callable[..., Iterable[Doubles]]) -> Estimator:
    """`run(function, values, *shared)` maps a function over values."""
    text, starred = evidence.text, np.isfinite(evidence.overall)
    aspects, has_text, sided = text.mass.shape[1], text.tokens > 0, np.flatnonzero(text.has_sides)
    both, text_prior = np.flatnonzero(starred & has_text), np.array([*TEXT_PRIORS.values()])
    model = Estimator(
        text_line=_ridge(text_prior, text_features(evidence, both), evidence.overall[both], TEXT_PENALTY),
        centres=np.full(2, CENTRE_PRIOR),
        profiles=np.zeros((2, 2, aspects + 1)),
        mean_mass=np.log1p(text.mass).sum(axis=0) / max(len(starred), 1),
        mean_side=text.sides(sided).sum(axis=0, dtype=np.float64) / (len(sided) + SIDES_SHRINKAGE),
        ordinal=np.stack([np.tile(ordinal_prior(anchor), (aspects, FOLDS, 1)) for anchor in (GIVEN, GUESSED)]),
        item_slopes=np.stack([np.tile(item_prior(anchor), (aspects, FOLDS, 1)) for anchor in (GIVEN, GUESSED)]),
        biases=np.tile(np.array(BIAS_PRIORS)[:, None], (1, aspects)),
    )
    for anchor, usable in ((GIVEN, starred), (GUESSED, evidence.informed & has_text)):
        rows = np.flatnonzero(usable)
        _fit_profiles(model, evidence, anchor, rows)
        _fit_side_levels(model, evidence, anchor, rows[text.has_sides[rows]])
        _fit_to_ratings(model, evidence, anchor, usable, run)
    return model


def estimate(model: Estimator, evidence: Evidence, history: History) -> Estimates:
    """It goes aspect by aspect, so that only the result is as large as the evidence."""
    count, aspects = shape = evidence.given.shape
    found, starred = Estimates(*(np.zeros(shape, np.float32) for _ in range(6))), np.isfinite(evidence.overall)
    by_author, item_reviews = _author_shifts(model, evidence, history), _others(evidence.items, evidence.informed)
    pieces = [*_pieces(model, evidence, GIVEN, starred), *_pieces(model, evidence, GUESSED, ~starred)]
    expected, leans = np.empty(count), np.empty((FOLDS, count), np.float32)
    for aspect in range(aspects):
        fits = []
        for piece in pieces:
            (fitted, item_features), rows = _out_of_fold(model, piece, aspect), piece.reviews.rows
            expected[rows] = means = fitted @ STARS
            found.variance[:, aspect][rows] = fitted @ STARS**2 - means**2
            leans[:, rows] = model.item_slopes[piece.anchor, aspect] @ item_features.T
            fits.append((rows, fitted))
        leans *= evidence.informed
        found.expected[:, aspect], found.lean[:, aspect] = expected, leans.mean(axis=0)
        residual = evidence.given[:, aspect] - expected
        shifts = _item_shifts(evidence, history, aspect, leans, residual, item_reviews) + by_author
        for rows, fitted in fits:
            tilted = shifted(fitted, shifts[rows])
            found.stars[:, aspect][rows], found.whole[:, aspect][rows] = tilted @ STARS, medians(tilted)
    found.bias[:], found.bias[~starred] = model.biases[GIVEN], model.biases[GUESSED]
    return found


def _item_shifts(
    evidence: Evidence, history: History, aspect: int, leans: Floats, residual: Doubles, item_reviews: Doubles
) -> Doubles:
    """Each review's shift, in stars, by its item's other reviews: their text, then what it leaves of their ratings."""
    items, folds, is_rated = evidence.items, evidence.folds, np.isfinite(residual)
    lean = np.array([np.bincount(items, own) for own in leans])[folds, items] - leans[folds, np.arange(len(folds))]
    by_text = (lean + history.lean[:, aspect]) / (item_reviews + history.reviews[:, aspect] + ITEM_TEXT_SHRINKAGE)
    ratings = _others(items, is_rated) + history.ratings[:, aspect]
    unexplained = _others(items, np.where(is_rated, residual, 0)) + history.residual[:, aspect] - ratings * by_text
    return by_text + unexplained / (ratings + ITEM_RATINGS_SHRINKAGE)


def _author_shifts(model: Estimator, evidence: Evidence, history: History) -> Doubles:
    """Each review's shift, in stars, by the residuals of its author's other ratings, on any aspect."""
    given, starred, authors = evidence.given, np.isfinite(evidence.overall), evidence.authors
    own_ratings, residuals = np.isfinite(given).sum(axis=1), np.zeros(len(given))
    is_wanted = (own_ratings > 0) & (np.bincount(authors)[authors] > 1)
    for anchor, has_it in ((GIVEN, starred), (GUESSED, ~starred)):
        for piece in _pieces(model, evidence, anchor, is_wanted & has_it):
            for aspect, stars in enumerate(given[piece.reviews.rows].T):
                if np.isfinite(stars).any():
                    residuals[piece.reviews.rows] += np.nan_to_num(
                        stars - _out_of_fold(model, piece, aspect)[0] @ STARS
                    )
    ratings = _others(authors, own_ratings) + history.author_ratings
    return (_others(authors, residuals) + history.author_residual) / (ratings + AUTHOR_SHRINKAGE * given.shape[1])


def _out_of_fold(model: Estimator, piece: _Piece, aspect: int) -> tuple[Doubles, Doubles]:
    """Out-of-fold probabilities of 1 to 5 stars, and the item features, with a row for each review."""
    features, item_features = piece.reviews.features(aspect)
    return probabilities(
        features, piece.reviews.anchors, model.ordinal[piece.anchor, aspect, piece.fold]
    ), item_features


def _fit_profiles(model: Estimator, evidence: Evidence, anchor: int, rows: Places) -> None:
    """Fit how each aspect's sentiment rises with the anchor. One that barely rises, like location, follows it less."""
    anchors = _anchors(model, evidence, anchor, rows)
    model.centres[anchor] = centre = (anchors.sum() + CENTRE_PRIOR) / (len(rows) + 1)
    columns = np.array([np.ones(len(rows)), anchors - centre]).T

    def line(prior: Doubles, sentiment: Floats, mass: Floats, penalty: float) -> Doubles:
        roots = np.sqrt(mass[rows] + 1e-12)
        return _ridge(prior, columns * roots[:, None], sentiment[rows] / roots, penalty)

    sentiment, mass, profiles = evidence.text.sentiment, evidence.text.mass, model.profiles[anchor]
    prior = np.array([PROFILE_SLOPE * (centre - NEUTRAL_STARS), PROFILE_SLOPE])
    profiles[:, -1] = line(prior, row_sums(sentiment), row_sums(mass), POOLED_PROFILE_PENALTY)
    level = list(ITEM_PRIORS).index("level")
    for aspect in range(mass.shape[1]):
        profiles[:, aspect] = line(profiles[:, -1], sentiment[:, aspect], mass[:, aspect], ASPECT_PROFILE_PENALTY)
        model.item_slopes[anchor, aspect, :, level] += profiles[1, aspect] - profiles[1, -1]


def _fit_side_levels(model: Estimator, evidence: Evidence, anchor: int, rows: Places) -> None:
    """Let the balance of pros and cons set each aspect's level in these reviews, which all have them."""
    if not len(rows):
        return
    reviews = _anchored(model, evidence, anchor, rows[:MOST_FITTED_ROWS])
    trust = len(rows) / (len(rows) + SIDES_SHRINKAGE)
    for aspect, balance in enumerate(side_balances(evidence.text, rows)):
        fitted = probabilities(reviews.features(aspect)[0], reviews.anchors, ordinal_prior(anchor))
        tilt = trust * level_tilt(fitted, reviews.anchors, balance)
        model.ordinal[anchor, aspect, :, list(REVIEW_PRIORS).index("has_sides")] = tilt


def _fit_to_ratings(
    model: Estimator, evidence: Evidence, anchor: int, usable: Mask, run: Callable[..., Iterable[Doubles]]
) -> None:
    """Fit each rated aspect's ordinal coefficients to its ratings, then its item slopes and bias to their residuals."""
    is_rated = np.isfinite(evidence.given).T & usable

    def problem(aspect: int) -> tuple[Doubles, Doubles, Doubles, Keys, Doubles]:
        rows = np.flatnonzero(is_rated[aspect])[:MOST_FITTED_ROWS]
        reviews, prior = _anchored(model, evidence, anchor, rows), model.ordinal[anchor, aspect, 0].copy()
        return reviews.features(aspect)[0], reviews.anchors, evidence.given[rows, aspect], evidence.folds[rows], prior

    if is_rated.any():
        rated, pieces = np.flatnonzero(is_rated.any(axis=1)).tolist(), [*_pieces(model, evidence, anchor, usable)]
        for aspect, coefficients in zip(rated, run(fit_folds, map(problem, rated), ORDINAL_PENALTY), strict=True):
            model.ordinal[anchor, aspect] = coefficients
            _fit_item_slopes(model, evidence, anchor, aspect, pieces)


def _fit_item_slopes(model: Estimator, evidence: Evidence, anchor: int, aspect: int, pieces: list[_Piece]) -> None:
    rows = np.concatenate([piece.reviews.rows for piece in pieces])
    residual, means = evidence.given[:, aspect][rows], np.empty((len(ITEM_PRIORS), len(rows)))
    places = [slice(*ends) for ends in pairwise(accumulate((len(piece.reviews.rows) for piece in pieces), initial=0))]
    for piece, own in zip(pieces, places, strict=True):
        fitted, item_features = _out_of_fold(model, piece, aspect)
        residual[own] -= fitted @ STARS
        means[:, own] = item_features.T
    items, is_rated = evidence.items[rows], np.isfinite(residual)
    scales = is_rated / (_others(items, np.ones(len(items))) + ITEM_TEXT_SHRINKAGE)  # so unrated rows count for nothing
    residual[~is_rated] = 0
    for feature in means:
        feature[:] = _others(items, feature) * scales
    grams, moments = np.zeros((FOLDS, len(means), len(means))), np.zeros((FOLDS, len(means)))
    for piece, own in zip(pieces, places, strict=True):
        grams[piece.fold] += means[:, own] @ means[:, own].T
        moments[piece.fold] += means[:, own] @ residual[own]
    slopes = model.item_slopes[anchor, aspect]
    for fold, seen in enumerate(~np.eye(FOLDS, dtype=np.bool_)):
        slopes[fold] = _ridge_of_sums(slopes[fold], grams[seen].sum(axis=0), moments[seen].sum(axis=0), ITEM_PENALTY)
    errors = residual - slopes.mean(axis=0) @ means
    model.biases[anchor, aspect] = _shared_error(errors[is_rated], items[is_rated], BIAS_PRIORS[anchor])


def _shared_error(errors: Doubles, items: Keys, prior: float) -> float:
    """The spread of the part of the error that an item's reviews share: the root of their mean product."""
    peers = _others(items, np.ones(len(items)))
    weights = 1 / (peers + ITEM_RATINGS_SHRINKAGE)
    products = (errors * _others(items, errors)) @ weights
    covariance = (products + BIAS_SHRINKAGE * prior**2) / (peers @ weights + BIAS_SHRINKAGE)
    return max(float(covariance), SMALLEST_BIAS**2) ** 0.5


def _anchored(model: Estimator, evidence: Evidence, anchor: int, rows: Places) -> AnchoredReviews:
    return AnchoredReviews(
        evidence,
        rows,
        anchors=_anchors(model, evidence, anchor, rows),
        text_stars=_anchors(model, evidence, GUESSED, rows),
        centre=model.centres[anchor],
        profiles=model.profiles[anchor],
        mean_mass=model.mean_mass,
        mean_side=model.mean_side,
    )


def _anchors(model: Estimator, evidence: Evidence, anchor: int, rows: Places) -> Doubles:
    """These reviews' overall stars: as given, or as guessed from their text."""
    return evidence.overall[rows] if anchor == GIVEN else np.clip(text_features(evidence, rows) @ model.text_line, 1, 5)


def _pieces(model: Estimator, evidence: Evidence, anchor: int, chosen: Mask) -> Iterator[_Piece]:
    """The chosen reviews, a stretch at a time, and each stretch fold by fold."""
    for stretch in np.array_split(np.flatnonzero(chosen), np.count_nonzero(chosen) // ROWS_AT_ONCE + 1):
        folds = evidence.folds[stretch]
        for fold in np.flatnonzero(np.bincount(folds)).tolist():
            yield _Piece(anchor, fold, _anchored(model, evidence, anchor, stretch[folds == fold]))


def _widened(coefficients: Doubles, features: int) -> Doubles:
    return np.pad(coefficients, [(0, 0), (0, 0), (0, 0), (0, features - coefficients.shape[-1])])


def _ridge(prior: Doubles, columns: Doubles, targets: np.ndarray, penalty: float) -> Doubles:
    """Least-squares coefficients, with an L2 penalty on their distance from a prior."""
    return _ridge_of_sums(prior, columns.T @ columns, columns.T @ targets, penalty)


def _ridge_of_sums(prior: Doubles, gram: Doubles, moments: Doubles, penalty: float) -> Doubles:
    """`_ridge`, from the columns' products with each other and with the targets."""
    return prior + np.linalg.solve(gram + penalty * np.eye(len(prior)), moments - gram @ prior)


def _others(groups: Keys, values: np.ndarray) -> Doubles:
    """For each row, the sum of the values of the other rows of its group."""
    numbers = values.astype(np.float64, copy=False)
    return np.bincount(groups, numbers)[groups] - numbers
