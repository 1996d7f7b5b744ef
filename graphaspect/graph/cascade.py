"""Word weights: aspects spread from the seeds along the word graph. `links` holds each pair once."""

from collections.abc import Callable, Iterable

import numpy as np
from scipy.sparse import csr_array

from graphaspect.runtime.arrays import Doubles, Floats, Ints, Keys, Mask, Places
from graphaspect.runtime.kernel import kernel
from graphaspect.runtime.lanes import LANES, aligned_zeros, load, spread, store, total

# All set by judgement.
CORE_WORDS = 10_000  # the most linked words, which compete for the aspects; rarer ones follow by the cascade
FREE_FACTORS = 8  # factors that are no aspect, so that a word may be about none
RESTARTS = 4  # of EM, which are averaged
ROUNDS = 5  # of EM; more drift away from the seeds
NO_ASPECT_LINKS = 15  # a pseudo-count: links that each word is taken to have to no aspect
FIRST_ROUND_SMOOTHING = 5  # a pseudo-count of seed links, which evens out a rare word's first weights
EM_SMOOTHING = 0.5  # a pseudo-count of links for each word, shared among the factors by their sizes
ROWS_AT_ONCE = 100_000  # keeps temporary arrays small


def normalised(weights: Doubles) -> Doubles:
    """The weights, scaled so that each row sums to 1 or stays 0."""
    totals = weights.sum(axis=-1, keepdims=True)
    return weights / np.where(totals > 0, totals, 1)


def cascade(links: csr_array, weights: Doubles, divisors: Doubles, min_links: int) -> Doubles:
    """The weights after RWAC's cascade (MAAC): each round, all words with enough links to weighed ones get theirs.

    They are filled in where they stand: until a word is weighed, its row sums what it has received.
    """
    newly = np.any(weights, axis=1)
    waiting, received_links = ~newly, np.zeros(len(weights), np.int64)
    while newly.any():
        _pass_on(links.indptr, links.indices, links.data, newly, waiting, weights, weights, received_links)
        newly = waiting & (received_links >= min_links)
        for rows in np.array_split(np.flatnonzero(newly), len(weights) // ROWS_AT_ONCE + 1):
            weights[rows] = normalised(weights[rows] / divisors)
        waiting &= ~newly
    weights[waiting] = 0
    return weights


def seed_weights(seeds: Mask) -> Doubles:
    """Seeds' weights: 1 on their aspect, or shared among several. The last column is for no aspect."""
    weights, is_seed = np.zeros((len(seeds), seeds.shape[1] + 1)), seeds.any(axis=1)
    weights[is_seed, :-1] = normalised(seeds[is_seed].astype(np.float64))
    return weights


def paper_divisors(seeds: Mask) -> Doubles:
    """The cascade's divisors as RWAC has them: each aspect's number of seeds."""
    return np.append(np.maximum(seeds.sum(axis=0), 1), 1.0)


def core_weights(
    links: csr_array, seeds: Mask, keys: Keys, min_links: int, run: Callable[..., Iterable[Doubles]]
) -> Doubles:
    """Weights of the seeds and the core words, for the cascade to start from.

    `keys` order words by content; `run(function, values, *shared)` maps a function over values.
    """
    weights, is_seed = seed_weights(seeds), np.any(seeds, axis=1)
    core = _core_words(_degrees(links), is_seed, keys, min_links)
    graph = _subgraph(links, core)
    if graph.nnz and is_seed[core].any():
        degrees, start = _degrees(graph)[:, None], _first_round(graph, seeds[core])
        restarts = run(_link_shares, range(RESTARTS), graph, degrees, start, seeds[core], keys[core])
        shares, learned = np.mean([*restarts], axis=0), ~is_seed[core]
        weights[core[learned]] = np.column_stack([shares, 1 - shares.sum(axis=1)])[learned]
    return weights


def _core_words(degrees: Keys, is_seed: Mask, keys: Keys, min_links: int) -> Places:
    """The seeds that have links, then the most linked of the other words."""
    others = degrees[~is_seed]
    least = np.partition(others, -CORE_WORDS)[-CORE_WORDS] if len(others) > CORE_WORDS else 0
    core = np.flatnonzero(is_seed | (degrees >= max(least, min_links)))
    core = core[np.lexsort((keys[core], -degrees[core], ~is_seed[core]))[: CORE_WORDS + is_seed.sum()]]
    return core[~is_seed[core] | (degrees[core] > 0)]


def _degrees(links: csr_array) -> Keys:
    """Each word's number of links."""
    size = links.shape[0]
    everyone, nothing, degrees = np.ones(size, np.bool_), np.zeros((size, 0)), np.zeros(size, np.int64)
    _pass_on(links.indptr, links.indices, links.data, everyone, everyone, nothing, nothing, degrees)
    return degrees


def _subgraph(links: csr_array, words: Places) -> csr_array:
    """The links among these words, numbered by their places. Each row is in order, however `links` is arranged."""
    places, cursors = np.full(links.shape[0], -1, np.int32), np.zeros(len(words), np.int32)
    places[words] = np.arange(len(words))
    arrays = links.indptr, links.indices, links.data, words, places, cursors
    _transpose_among(*arrays, *np.empty((2, 0), np.int32))
    bounds = np.append(0, cursors.cumsum()).astype(np.int32)
    cursors[:] = bounds[:-1]
    neighbours, counts = np.empty(bounds[-1], np.int32), np.empty(bounds[-1], np.int32)
    _transpose_among(*arrays, neighbours, counts)
    return csr_array((counts, neighbours, bounds), (len(words), len(words)))


def _first_round(graph: csr_array, seeds: Mask) -> Doubles:
    """Each word's first values of the aspects, from its links to their seeds."""
    is_seed, seed_links = np.any(seeds, axis=1), np.zeros(seeds.shape)
    everyone, values, received_links = np.ones_like(is_seed), seeds.astype(np.float64), np.zeros(len(seeds), np.int64)
    _pass_on(graph.indptr, graph.indices, graph.data, is_seed, everyone, values, seed_links, received_links)
    totals = seed_links.sum(axis=0)
    # Dividing by an aspect's seed links, not by its number of seeds, keeps common seeds from swallowing the corpus.
    first_round = normalised(
        (seed_links / np.maximum(totals, 1) + FIRST_ROUND_SMOOTHING / max(totals.sum(), 1)) * (totals > 0)
    )
    return (first_round * np.count_nonzero(totals)) ** 2


def _link_shares(restart: int, graph: csr_array, degrees: Keys, start: Doubles, seeds: Mask, keys: Keys) -> Doubles:
    """The share of each word's links that each aspect explains, when each link belongs to one aspect or free factor."""
    (words, aspects), width = seeds.shape, seeds.shape[1] + FREE_FACTORS
    allowed = np.where(seeds.any(axis=1, keepdims=True), np.pad(seeds, ((0, 0), (0, FREE_FACTORS))), True)
    counts = normalised(np.column_stack([start, _noise(keys, restart)]) * allowed) * degrees
    factors, gradient = aligned_zeros(2 * words * (width + -width % LANES)).reshape(2, words, -1)
    for _ in range(ROUNDS):
        counts += EM_SMOOTHING * normalised(counts.sum(axis=0))
        counts *= allowed
        factors[:, :width], gradient[:] = counts / np.sqrt(counts.sum(axis=0) + 1e-9), 0
        _share_links(graph.indptr, graph.indices, graph.data, factors, gradient, np.empty(words, np.float32))
        counts[:] = (gradient * factors)[:, :width]
    return counts[:, :aspects] / (degrees + NO_ASPECT_LINKS)


def _noise(keys: Keys, restart: int) -> Doubles:
    """Positive numbers around 1 for each word and free factor, which depend on the word alone."""
    multipliers = np.random.default_rng(restart).integers(2**63, size=(2, 1, FREE_FACTORS), dtype=np.uint64) | 1
    uniform = ((keys.view(np.uint64)[:, None] * multipliers >> 11) + 1) / 2**53
    return -np.log(uniform).mean(axis=0) + 1e-6


@kernel()
def _pass_on(
    bounds: Ints,
    neighbours: Ints,
    counts: Ints,
    gives: Mask,
    takes: Mask,
    values: Doubles,
    received: Doubles,
    received_links: Keys,
) -> None:
    """Along each link from a word that `gives` to one that `takes`, add the former's values to the latter's sums."""
    for word in range(len(gives)):
        if takes[word]:
            own_links = 0
            for link in range(np.uintp(bounds[word]), np.uintp(bounds[word + 1])):
                other = np.uint32(neighbours[link])
                if gives[other]:
                    own_links += counts[link]
                    for column in range(values.shape[1]):
                        received[word, column] += counts[link] * values[other, column]
            received_links[word] += own_links
        if gives[word]:
            for link in range(np.uintp(bounds[word]), np.uintp(bounds[word + 1])):
                other = np.uint32(neighbours[link])
                if takes[other]:
                    received_links[other] += counts[link]
                    for column in range(values.shape[1]):
                        received[other, column] += counts[link] * values[word, column]


@kernel()
def _transpose_among(
    bounds: Ints,
    neighbours: Ints,
    counts: Ints,
    words: Places,
    places: Ints,
    cursors: Ints,
    new_neighbours: Ints,
    new_counts: Ints,
) -> None:
    """Write each link between two of the words at its second one's cursor. With no room to write, only count."""
    for place in range(len(words)):
        for link in range(np.uintp(bounds[words[place]]), np.uintp(bounds[words[place] + 1])):
            other = places[np.uint32(neighbours[link])]
            if other >= 0:
                at = np.uint32(cursors[other])
                cursors[other] += 1
                if len(new_counts):
                    new_neighbours[at], new_counts[at] = place, counts[link]


@kernel()
def _share_links(bounds: Ints, neighbours: Ints, counts: Ints, factors: Floats, gradient: Floats, sums: Floats) -> None:
    """One EM step: a link goes to each factor in proportion to the product of its two words' values of it.

    The factors come in whole blocks of lanes. `sums` has room for a word's links.
    """
    blocks = factors.shape[1] // LANES
    for word in range(len(factors)):
        first, size = np.uintp(bounds[word]), np.uintp(bounds[word + 1] - bounds[word])
        for link in range(size):
            sums[link] = 1e-20
        for block in range(blocks):
            own = load(factors, word * blocks + block)
            for link in range(size):
                sums[link] += total(own * load(factors, neighbours[first + link] * blocks + block))
        for link in range(size):
            sums[link] = np.float32(counts[first + link]) / sums[link]
        for block in range(blocks):
            own, pull = load(factors, word * blocks + block), spread(np.float32(0))
            for link in range(size):
                other = neighbours[first + link] * blocks + block
                pull += sums[link] * load(factors, other)
                store(gradient, other, load(gradient, other) + sums[link] * own)
            store(gradient, word * blocks + block, load(gradient, word * blocks + block) + pull)
