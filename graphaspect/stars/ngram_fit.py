"""Fits the n-grams' weights: each shard's feature matrices, gathered on common columns, then ridge regressions."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from graphaspect.runtime.arrays import Doubles, Floats, Ints, Keys, Mask, Places
from graphaspect.runtime.constants import FOLDS
from graphaspect.runtime.gather import gather
from graphaspect.runtime.kernel import kernel
from graphaspect.stars.ngrams import NO_FEATURE, Ngrams, TokenKeys
from graphaspect.stars.ridge import fit_ridge, folds_of, held_out
from graphaspect.text.keys import KeyIndex

# All set by judgement.
MOST_FEATURES, FEWEST_REVIEWS = 150_000, 3
IDF_OFFSET, USUAL_IDF = 0.5, 4  # a feature's scale is the root of (its inverse document frequency + offset) / usual
PAIR_SCALE = 0.6  # a pair takes weight less freely than a word
OVERALL_PENALTY, ASPECT_PENALTY = 2.0, 10.0  # L2
FIVE_STAR_TARGET = 3.0  # against 0 for fewer stars


@dataclass(frozen=True)
class FeatureRows:
    """A shard's reviews as rows of n-gram features."""

    review_ids: Keys
    keys: Keys
    is_pair: Mask
    reviews: Ints  # that hold each key
    matrices: list[csr_array]  # reviews by keys: the whole review, then near each rated aspect's cues


@dataclass(frozen=True)
class FeatureSample:
    """All the shards' reviews on the chosen features."""

    keys: Keys
    scales: Floats
    rows: csr_array  # each feature has a column for the whole review, and then one for near an aspect's cues
    places: Places  # [pooling, review]: its row. Reviews are in order of their ids, so arrival changes nothing.
    folds: Keys


def feature_rows(review_ids: Keys, keys: TokenKeys, poolings: list[csr_array]) -> FeatureRows:
    """The features of a shard. `poolings` are the matrices of `whole_reviews`, then of each `near_cues`."""
    index = KeyIndex(np.array([NO_FEATURE], np.int64))  # which thus gets the column -1
    words = index.add(keys.words) - 1
    first_pair = len(index.keys) - 1
    of_tokens = np.column_stack([gather(words, keys.of_tokens), index.add(keys.pairs) - 1])
    size = len(index.keys) - 1
    scales = np.ones(size, np.float32)
    matrices = [_stacked([(pooling, of_tokens)], scales, len(review_ids), 2 * pooling.nnz) for pooling in poolings]
    reviews = np.bincount(matrices[0].indices, minlength=size).astype(np.int32)
    return FeatureRows(review_ids, index.keys[1:], np.arange(size) >= first_pair, reviews, matrices)


def gather_features(*shards: FeatureRows) -> FeatureSample:
    """Choose the features of one or more shards. Their matrices are used up, to save memory."""
    review_ids = np.concatenate([shard.review_ids for shard in shards])
    keys, scales, of_shards = _common_columns(shards, len(review_ids))
    poolings, entries = len(shards[0].matrices), sum(matrix.nnz for shard in shards for matrix in shard.matrices)
    parts = (
        (shard.matrices.pop(0), (own + np.int32(len(keys)) * (own >= 0) if pooling else own)[:, None])
        for pooling in range(poolings)
        for shard, own in zip(shards, of_shards, strict=True)
    )
    rows = _stacked(parts, np.tile(scales, min(poolings, 2)), poolings * len(review_ids), entries)
    order = np.argsort(review_ids)
    places = order + len(order) * np.arange(poolings)[:, None]
    return FeatureSample(keys, scales, rows, places, folds_of(review_ids[order]))


def fit_overall(sample: FeatureSample, overall: Doubles) -> Floats:
    """Weights by feature, target and fold, for these overall stars and for their being five."""
    # What parts five stars from four is not what parts four from one, so it is learned apart.
    five_stars = np.where(np.isfinite(overall), FIVE_STAR_TARGET * (overall > 4.5), np.nan)
    targets = [held_out(stars, sample.folds) for stars in (overall, five_stars)]
    return fit_ridge(sample.rows, sample.places[0], [], targets, OVERALL_PENALTY)[: len(sample.keys)]


def fill_overall(sample: FeatureSample, overall: Doubles, weights: Floats) -> Doubles:
    """Where a review has no overall stars, the n-grams' estimate of them stands in. `weights` are `fit_overall`'s."""
    filled, missing = overall.copy(), np.flatnonzero(np.isnan(overall))
    by_fold = sample.rows[sample.places[0, missing], : len(weights)] @ weights[:, 0]
    usual = np.nanmean(overall) if len(missing) < len(overall) else 0
    filled[missing] = usual + by_fold[np.arange(len(missing)), sample.folds[missing]]
    return filled


def fit_gaps(sample: FeatureSample, overall: Doubles, given: Doubles, first: int) -> Floats:
    """Weights by feature, target and fold for the `given` stars of the rated aspects from the `first` on.

    There are at most PROBLEMS_AT_ONCE, and each has two targets: the whole review, and near its cues.
    """
    targets = [held_out(stars - overall, sample.folds) for stars in given.T]
    own = [*sample.places[1 + first :][: len(targets)]]
    weights = fit_ridge(sample.rows, sample.places[0], own, targets, ASPECT_PENALTY)
    return np.stack(np.split(weights, 2), axis=2).reshape(len(sample.keys), 2 * len(targets), FOLDS)


def no_ngrams() -> Ngrams:
    return Ngrams(np.zeros(0, np.int64), np.zeros(0, np.int64), np.zeros((0, FOLDS, 2), np.float16))


def ngrams_of(sample: FeatureSample, rated: Places, *fits: Floats) -> Ngrams:
    """The model, from the weights of `fit_overall` and then of each `fit_gaps`."""
    weights = [(fit * sample.scales[:, None, None]).astype(np.float16).transpose(0, 2, 1) for fit in fits]
    return Ngrams(sample.keys, rated, np.ascontiguousarray(np.dstack(weights)))


def _common_columns(shards: Sequence[FeatureRows], total: int) -> tuple[Keys, Floats, list[Ints]]:
    """The chosen features' keys and scales, and each shard's keys' columns among them, or -1."""
    index = KeyIndex(np.concatenate([shard.keys for shard in shards]))
    of_shards = np.split(index.indices, np.cumsum([len(shard.keys) for shard in shards])[:-1])
    reviews, is_pair = np.zeros(len(index.keys), np.int32), np.zeros(len(index.keys), np.bool_)
    for shard, own in zip(shards, of_shards, strict=True):
        reviews[own] += shard.reviews
        is_pair[own] = shard.is_pair
    chosen, scales = _choose_features(index.keys, reviews, is_pair, total)
    columns = np.full(len(index.keys), -1, np.int32)
    columns[chosen] = np.arange(len(chosen))
    return index.keys[chosen], scales, [gather(columns, own) for own in of_shards]


def _choose_features(keys: Keys, reviews: Ints, is_pair: Mask, total: int) -> tuple[Places, Floats]:
    """The commonest features, from the number of reviews that hold each, and how freely each may take weight."""
    common = np.flatnonzero(reviews >= FEWEST_REVIEWS)
    chosen = common[np.lexsort((keys[common], -reviews[common]))[:MOST_FEATURES]]
    scales = np.sqrt((np.log(total / reviews[chosen]) + IDF_OFFSET) / USUAL_IDF)
    return chosen, (scales * np.where(is_pair[chosen], PAIR_SCALE, 1)).astype(np.float32)


def _stacked(parts: Iterable[tuple[csr_array, Ints]], scales: Floats, rows: int, most_entries: int) -> csr_array:
    """Matrices one below the other, on new columns with these scales.

    Each comes with the new columns, or -1, that each of its own is added to.
    """
    bounds, latest, done = np.zeros(rows + 1, np.int32), np.full(len(scales), -1, np.int32), 0
    columns, values = np.empty(most_entries, np.int32), np.empty(most_entries, np.float32)
    for matrix, targets in parts:
        own = matrix.indptr.astype(np.int32, copy=False), matrix.indices.astype(np.int32, copy=False), matrix.data
        _append_rows(*own, targets, scales, latest, bounds[done:], columns, values)
        done += matrix.shape[0]
    for entries in (columns, values):
        entries.resize(bounds[-1], refcheck=False)  # in place, where scipy would copy them
    return csr_array((values, columns, bounds), (rows, len(scales)))


@kernel()
def _append_rows(
    bounds: Ints,
    columns: Ints,
    values: Floats,
    targets: Ints,
    scales: Floats,
    latest: Ints,
    new_bounds: Ints,
    new_columns: Ints,
    new_values: Floats,
) -> None:
    """`latest` has each new column's last entry, so that a row holds it at most once."""
    first = end = new_bounds[0]
    for row in range(len(bounds) - 1):
        for entry in range(np.uintp(bounds[row]), np.uintp(bounds[row + 1])):
            for place in range(targets.shape[1]):
                target = targets[np.uint32(columns[entry]), place]
                if target < 0:
                    continue
                if latest[target] < first:
                    latest[target], new_columns[np.uintp(end)], new_values[np.uintp(end)] = end, target, 0
                    end += 1
                new_values[np.uint32(latest[target])] += values[entry] * scales[target]
        new_bounds[row + 1] = first = end
