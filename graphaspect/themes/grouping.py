"""Joins cues into themes: those that share passages, or whose passages share their other words."""

import numpy as np
from scipy.sparse import csr_array, hstack

from graphaspect.runtime.arrays import Doubles, Ints, Keys, Places
from graphaspect.runtime.kernel import kernel
from graphaspect.themes.candidates import Candidates
from graphaspect.themes.linkage import average_linkage, cosines
from graphaspect.themes.narrowing import narrower_cues, unsupported_cues
from graphaspect.themes.side import Side

# All set on model-written complaints planted in real reviews, and by reading the themes of real reviews.
ROUNDS = (0.38, 0.31)  # the least cosine of two groups' profiles, in each round of joining
ABSORBED_SHARE, FEWEST_SHARED = 0.5, 3  # of a group's passages, that another must have to take it in
LARGEST_HOST = 10  # times its size; within a larger one, it is a matter of its own
CHANCE = 0.6  # of the count that chance would give, which a profile takes off
NEIGHBOURS = 70  # the most that a profile holds
MOST_PASSAGES = 150  # that it is taken from
PAIR_WEIGHT, WORDING_WEIGHT = 0.7, 0.5  # in a profile, beside a term's
_PLACE_BITS = 24  # of a rank, which is a neighbour's weight in as many binary places and then its place


def group_cues(side: Side, candidates: Candidates) -> tuple[Candidates, Places]:
    """The candidates, followed by narrower ones for those that are ambiguous, and the group of each."""
    pairs = candidates.passages[np.flatnonzero(candidates.firsts != candidates.seconds)]
    blocks = [side.contents, pairs.T.tocsr(), side.wordings()]
    features = hstack(blocks, "csr")
    totals = np.bincount(features.indices, minlength=features.shape[1])
    rarity = np.log(1 + np.count_nonzero(np.diff(features.indptr)) / np.maximum(totals, 1))
    rarity *= np.repeat([1, PAIR_WEIGHT, WORDING_WEIGHT], [block.shape[1] for block in blocks])
    groups = np.arange(len(candidates.firsts))
    for least in ROUNDS:
        passages = candidates.passages_of(groups)
        profiles = _profiles(passages, features, totals, rarity)
        joined = average_linkage(cosines(profiles), np.sqrt(np.diff(passages.indptr)), least)[groups]
        loose, groups = unsupported_cues(candidates, joined), joined.copy()
        groups[loose] = joined.max() + 1 + np.arange(len(loose))
    narrower, sources = narrower_cues(side, candidates, joined, loose)
    candidates += narrower
    return candidates, _absorbed(candidates, np.append(groups, joined[sources]))


def _absorbed(candidates: Candidates, groups: Places) -> Places:
    """The groups, with each that lies largely within another, not far larger, made part of it."""
    passages = candidates.passages_of(groups)
    sizes, shared = np.diff(passages.indptr), (passages @ passages.T).tocoo()
    own, hosts = sizes[shared.row], candidates.theme_sizes(groups)[shared.col]
    fits = (
        (shared.data >= np.maximum(ABSORBED_SHARE * own, FEWEST_SHARED)) & (own < hosts) & (hosts <= LARGEST_HOST * own)
    )
    fits &= np.bincount(groups, ~candidates.is_ambiguous)[shared.row] > 0
    order = np.flatnonzero(fits)[np.lexsort((shared.col[fits], -shared.data[fits], shared.row[fits]))]
    best = order[np.diff(shared.row[order], prepend=-1) > 0]
    targets = np.arange(len(sizes))
    targets[shared.row[best]] = shared.col[best]
    return targets[targets[groups]]


def _profiles(passages: csr_array, features: csr_array, totals: Places, rarity: Doubles) -> csr_array:
    """Each group's strongest neighbours. Cube roots of counts keep its own words from drowning those around them."""
    passages.sort_indices()
    groups, size = passages.shape[0], len(totals)
    indexes = passages.indptr, passages.indices, features.indptr, features.indices
    group_bounds, members, passage_bounds, held = (part.astype(np.int32, copy=False) for part in indexes)
    roots, chance_roots = np.cbrt(np.arange(MOST_PASSAGES + 1.0)), np.cbrt(CHANCE * totals / totals.sum())
    ranks, neighbours = np.zeros((groups, NEIGHBOURS), np.int64), np.zeros((groups, NEIGHBOURS), np.int32)
    counts, met = np.zeros((2, size + 1), np.int32)
    _rank_neighbours(
        group_bounds, members, passage_bounds, held, roots, chance_roots, rarity, counts, met, ranks, neighbours
    )
    is_kept = ranks > 0
    weights = (ranks[is_kept] >> _PLACE_BITS) / 2**_PLACE_BITS
    return csr_array((weights, neighbours[is_kept], np.append(0, is_kept.sum(axis=1).cumsum())), (groups, size))


@kernel()
def _rank_neighbours(
    group_bounds: Ints,
    passages: Ints,
    passage_bounds: Ints,
    features: Ints,
    roots: Doubles,
    chance_roots: Doubles,
    rarity: Doubles,
    counts: Ints,
    met: Ints,
    ranks: Keys,
    neighbours: Ints,
) -> None:
    """Count the features of about MOST_PASSAGES of each group's, evenly spread. Its row of `ranks` is a min-heap."""
    for group in range(len(ranks)):
        first, stop, distinct, uses = group_bounds[group], group_bounds[group + 1], 0, 0
        step = (stop - first) // MOST_PASSAGES + 1
        for own in range(first + -first % step, stop, step):
            start, end = passage_bounds[passages[own]], passage_bounds[passages[own] + 1]
            uses += end - start
            for entry in range(np.uintp(start), np.uintp(end)):
                feature = np.uint32(features[entry])
                met[np.uintp(distinct)] = feature
                distinct += counts[feature] == 0
                counts[feature] += 1
        uses_root = uses ** (1 / 3)
        for place in range(distinct):
            feature = np.uint32(met[place])
            weight = (roots[np.uint32(counts[feature])] - uses_root * chance_roots[feature]) * rarity[feature]
            rank, counts[feature] = int(weight * 2**_PLACE_BITS) << _PLACE_BITS | place, 0
            if rank > ranks[group, 0] and weight > 0:
                at, child = 0, 1
                while child < NEIGHBOURS:
                    child += child + 1 < NEIGHBOURS and ranks[group, child + 1] < ranks[group, child]
                    if ranks[group, child] >= rank:
                        break
                    ranks[group, at] = ranks[group, child]
                    at, child = child, 2 * child + 1
                ranks[group, at] = rank
        for at in range(NEIGHBOURS):
            neighbours[group, at] = met[ranks[group, at] & (2**_PLACE_BITS - 1)]
