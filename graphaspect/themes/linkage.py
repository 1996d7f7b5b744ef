"""How alike rows of counts are, and agglomerative clustering of them with average linkage."""

import numpy as np
from scipy.sparse import csr_array

from graphaspect.runtime.arrays import Doubles, Floats, Ints, Places
from graphaspect.runtime.kernel import kernel

_MIRRORED_AT_ONCE = 16  # rows, which fill a cache line as columns


def expected_counts(counts: csr_array, totals: Doubles) -> Doubles:
    """For each stored count, what it would be if its row had every column in proportion to `totals`."""
    return np.repeat(counts.sum(axis=1), np.diff(counts.indptr)) * totals[counts.indices] / totals.sum()


def cosines(vectors: csr_array) -> Floats:
    by_column = vectors.tocsc()
    lengths = np.sqrt(np.bincount(by_column.indices, by_column.data**2, vectors.shape[0]))
    units = (by_column.data.astype(np.float32) / np.maximum(lengths, 1e-9)[by_column.indices]).astype(np.float32)
    by_row = by_column.tocsr()  # which sorts each row, and so fixes the order of sums
    bounds, columns, starts, rows = (
        part.astype(np.int32) for held in (by_row, by_column) for part in (held.indptr, held.indices)
    )
    products = np.zeros((len(lengths), len(lengths)), np.float32)
    _multiply_rows(bounds, columns, starts[:-1].copy(), starts[1:], rows, units, products)
    return products


def average_linkage(similarities: Floats, sizes: Doubles, least: float) -> Places:
    """Each row's cluster, once no two clusters have a mean similarity of `least`. It uses its arguments up."""
    np.fill_diagonal(similarities, -np.inf)
    clusters, chain = np.arange(len(sizes)), np.empty(len(sizes), np.intp)
    starts = np.flatnonzero(similarities.max(axis=1) >= least)
    _join_chains(similarities, sizes, np.float32(least), starts, chain, np.zeros(len(sizes), np.float32), clusters)
    return np.unique(clusters, return_inverse=True)[1]


@kernel()
def _join_chains(
    similarities: Floats,
    sizes: Doubles,
    least: np.float32,
    starts: Places,
    chain: Places,
    gone: Floats,
    clusters: Places,
) -> None:
    """Nearest-neighbour chains: follow best neighbours until two are each other's, and join those."""
    for start in starts:
        chain[0], length = start, 1
        while not gone[start]:
            last, best, highest = chain[length - 1], -1, least
            for other in range(len(gone)):
                similarity = similarities[last, other] + gone[other]
                if similarity >= highest and (similarity > highest or best < 0):
                    best, highest = other, similarity
            if best < 0:
                break
            if length < 2 or similarities[last, chain[length - 2]] < highest:
                chain[length], length = best, length + 1
                continue
            kept, joined = min(last, chain[length - 2]), max(last, chain[length - 2])
            share = sizes[kept] / (sizes[kept] + sizes[joined])
            for other in range(len(gone)):
                similarities[kept, other] = (
                    share * similarities[kept, other] + (1 - share) * similarities[joined, other]
                )
                clusters[other] = kept if clusters[other] == joined else clusters[other]
            for other in range(len(gone)):
                if not gone[other]:
                    similarities[other, kept] = similarities[kept, other]
            sizes[kept] += sizes[joined]
            gone[joined], length = -np.inf, max(length - 2, 1)
            chain[0] = start


@kernel()
def _multiply_rows(
    bounds: Ints, columns: Ints, cursors: Ints, ends: Ints, rows: Ints, values: Floats, products: Floats
) -> None:
    """Each pair of rows once. A column's `rows` and `values` run from its cursor, which is at the present row."""
    for row in range(len(products)):
        for entry in range(bounds[row], bounds[row + 1]):
            column = columns[entry]
            own = values[cursors[column]]
            for other in range(np.uintp(cursors[column]), np.uintp(ends[column])):
                products[row, np.uint32(rows[other])] += own * values[other]
            cursors[column] += 1
    for first in range(0, len(products), _MIRRORED_AT_ONCE):
        for later in range(first + 1, len(products)):
            for row in range(first, min(first + _MIRRORED_AT_ONCE, later)):
                products[later, row] = products[row, later]
