"""Sparse ridge regression, fitted once for each fold on the rows of the other folds."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from graphaspect.runtime.arrays import Floats, Ints, Keys, Places
from graphaspect.runtime.constants import FOLDS
from graphaspect.runtime.kernel import kernel
from graphaspect.runtime.lanes import LANES, aligned_zeros, load, spread, store

EPOCHS = 4  # set by judgement
PROBLEMS_AT_ONCE = LANES // FOLDS  # a lane for each fold of each, so that they cost no more than a single fit


def folds_of(review_ids: Keys) -> Keys:
    return review_ids % FOLDS


def held_out(targets: NDArray[np.floating], folds: NDArray[np.integer]) -> NDArray[np.floating]:
    """The targets with a column for each fold: the other folds' less their mean, and NaN for its own."""
    seen = np.isfinite(targets)[:, None] & (folds[:, None] != np.arange(FOLDS))
    means = np.where(seen, targets[:, None], 0).sum(axis=0) / np.maximum(seen.sum(axis=0), 1)
    return np.where(seen, targets[:, None] - means, np.nan)


def fit_ridge(
    rows: csr_array,
    shared: Places,
    own: Sequence[Places],
    targets: Sequence[NDArray[np.floating]],
    penalty: float,
    epochs: int = EPOCHS,
) -> Floats:
    """Weights by feature, problem and fold, for up to PROBLEMS_AT_ONCE problems on the same examples.

    A problem's `targets` have a column a fold, with NaN for each example that the fold must not see. An example's
    features are its `shared` row and, if problems have any, its `own` row. The two have no column in common.
    """
    wanted = np.full((len(shared), LANES), np.nan, np.float32)
    wanted[:, : len(targets) * FOLDS] = np.hstack(targets)
    seen = np.isfinite(wanted)
    wanted[~seen], is_used = 0, np.any(seen, axis=1)
    parts = np.column_stack([shared, *own])
    part_lanes = np.ones((parts.shape[1], LANES), np.float32)
    part_lanes[1:] = np.arange(LANES) // FOLDS == np.arange(len(own))[:, None]
    problem = rows.indptr, rows.indices, rows.data, parts, part_lanes, wanted, seen.astype(np.float32)
    weights, duals = aligned_zeros(rows.shape[1] * LANES), np.zeros_like(wanted)
    for epoch in range(epochs):
        order = np.random.default_rng(epoch).permutation(len(shared))
        _descend(*problem, np.float32(penalty), order[is_used[order]], duals, weights)
    return weights.reshape(-1, PROBLEMS_AT_ONCE, FOLDS)[:, : len(targets)]


@kernel()
def _descend(
    bounds: Ints,
    columns: Ints,
    values: Floats,
    parts: Places,
    part_lanes: Floats,
    targets: Floats,
    seen: Floats,
    penalty: np.float32,
    order: Places,
    duals: Floats,
    weights: Floats,
) -> None:
    """One epoch of dual coordinate descent. An example is the sum of its `parts`: rows, each in some of the lanes."""
    for example in order:
        residual, norm = load(targets, example) - penalty * load(duals, example), spread(penalty)
        for part in range(parts.shape[1]):
            row, product, squares = parts[example, part], spread(np.float32(0)), np.float32(0)
            for entry in range(np.uintp(bounds[row]), np.uintp(bounds[row + 1])):
                product += values[entry] * load(weights, columns[entry])
                squares += values[entry] * values[entry]
            residual -= product * load(part_lanes, part)
            norm += squares * load(part_lanes, part)
        step = residual * load(seen, example) / norm
        store(duals, example, load(duals, example) + step)
        for part in range(parts.shape[1]):
            row, own_step = parts[example, part], step * load(part_lanes, part)
            for entry in range(np.uintp(bounds[row]), np.uintp(bounds[row + 1])):
                store(weights, columns[entry], load(weights, columns[entry]) + values[entry] * own_step)
