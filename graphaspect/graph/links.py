"""The word graph: two different terms gain one link for each sentence that holds both."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csc_array, csr_array

from graphaspect.errors import GraphAspectError
from graphaspect.runtime.arrays import Ints
from graphaspect.runtime.gather import gather
from graphaspect.runtime.kernel import kernel
from graphaspect.text.seeds import Terms

FEWEST_FOLDED = 30_000_000  # links that wait before they are added to the sum; it bounds memory, and changes no result
MOST_LINKS = 2**31 - 1  # which 32-bit places can address


def sentence_terms(terms: Ints, sentence_bounds: Ints, term_count: int) -> csr_array:
    """How often each sentence (row) holds each term, from each token's term or -1. Repeats stay separate entries."""
    kept = np.flatnonzero(terms >= 0)
    bounds = np.searchsorted(kept, sentence_bounds).astype(np.int32)
    return csr_array((np.ones(len(kept), np.int32), terms[kept], bounds), (len(sentence_bounds) - 1, term_count))


def holders(sentences: csr_array) -> csc_array:
    """For each term, the distinct sentences that hold it."""
    by_term = sentences.tocsc()
    by_term.sum_duplicates()
    return by_term


@dataclass(frozen=True)
class TermCounts:
    sentences: Ints  # that hold each term
    matches: Ints  # those of them in which no longer seed phrase covers it
    links: csr_array  # of each pair, in the row of the lower term


def count_terms(terms: Terms, sentence_bounds: Ints) -> TermCounts:
    """A seed phrase is a node beside its words, which leaves the links between stems as they would be without it."""
    size, most = len(terms.keys), 2 * len(terms.tokens) + 1
    tallies, stamps = np.zeros((2, size + 1), np.int32), np.full((2, size + 1), -1, np.int32)
    held, ends, unsorted = np.empty(most, np.int32), np.empty(most, np.int32), np.empty(most, np.int32)
    tokens = terms.of_tokens(), terms.of_matches(), terms.uncovered()
    count = _hold(*tokens, sentence_bounds, stamps, tallies, unsorted, held, ends)
    later = np.arange(1, count + 1, dtype=np.int32)  # each term of a sentence is linked to those after it
    links = _sum_of_runs(held[:count], later, ends[:count], held, np.ones(count, np.int32), size)
    return TermCounts(tallies[0, 1:], tallies[1, 1:], links)


class LinkSum:
    """Adds up shards' links. Each shard numbers its terms in the same order, so a pair always lies in the same row."""

    _used: int

    def __init__(self) -> None:
        self._clear(0)

    def add(self, links: csr_array, ids: Ints) -> None:
        """Add a shard's links. `ids` are the common numbers of its terms."""
        if self._used + links.nnz > len(self._counts):
            size = max(int(rows.max(initial=-1)) for rows, _, _ in self._runs) + 1
            so_far = self.total(size)
            if (needed := so_far.nnz + links.nnz) > MOST_LINKS:
                raise GraphAspectError(
                    f"These reviews link over {MOST_LINKS:,} pairs of words, which is more than a store can weigh. "
                    "Split them among several stores."
                )
            # Room for a fair share of the sum keeps the work linear.
            self._clear(min(needed + max(so_far.nnz // 2, FEWEST_FOLDED), MOST_LINKS))
            self.add(so_far, np.arange(size, dtype=np.int32))
        own = slice(self._used, self._used + links.nnz)
        self._partners[own], self._counts[own], self._used = gather(ids, links.indices), links.data, own.stop
        self._runs.append(np.array([ids, own.start + links.indptr[:-1], own.start + links.indptr[1:]], np.int32))

    def total(self, size: int) -> csr_array:
        """The sum, after which it starts afresh."""
        rows, starts, stops = np.hstack(self._runs)
        found = _sum_of_runs(rows, starts, stops, self._partners, self._counts, size)
        self._clear(0)
        return found

    def _clear(self, room: int) -> None:
        self._partners, self._counts = np.empty(room, np.int32), np.empty(room, np.int32)
        self._runs = [np.zeros((3, 0), np.int32)]  # rows, starts and stops
        self._used = 0


def _sum_of_runs(rows: Ints, starts: Ints, stops: Ints, partners: Ints, counts: Ints, size: int) -> csr_array:
    """A square matrix. Each run adds a stretch of `counts` to its row, in the columns of their `partners`."""
    row_bounds, runs = np.zeros(size + 2, np.int32), np.empty((len(rows), 2), np.int32)
    most = _group_runs(rows, starts, stops, row_bounds, runs)
    columns, sums, bounds = np.empty(most + 1, np.int32), np.empty(most + 1, np.int32), np.zeros(size + 1, np.int32)
    _add_runs(row_bounds, runs, partners, counts, np.zeros(size, np.int32), bounds, columns, sums)
    for found in columns, sums:
        found.resize(bounds[-1], refcheck=False)  # in place: nothing else has seen it
    return csr_array((sums, columns, bounds), (size, size))


@kernel()
def _hold(
    stems: Ints,
    seeds: Ints,
    uncovered: Ints,
    bounds: Ints,
    stamps: Ints,
    tallies: Ints,
    unsorted: Ints,
    held: Ints,
    ends: Ints,
) -> int:
    """List each sentence's distinct terms in order, each with where its sentence ends in that list.

    `stamps` and `tallies` have a column for no term, and then one for each. Branches would cost more than they save.
    """
    count = 0
    for sentence in range(len(bounds) - 1):
        found, stamps[0, 0] = 0, sentence
        for at in range(max(bounds[sentence], 0), bounds[sentence + 1]):
            for term in (stems[at], seeds[at]):
                unsorted[np.uint32(found)] = term
                found += stamps[0, np.uint32(term + 1)] != sentence
                stamps[0, np.uint32(term + 1)] = sentence
            column = np.uint32(uncovered[at] + 1)
            tallies[1, column] += stamps[1, column] != sentence
            stamps[1, column] = sentence
        for place in range(found):
            term, rank = unsorted[place], 0
            for other in range(found):
                rank += unsorted[other] < term
            held[np.uint32(count + rank)], ends[np.uint32(count + place)] = term, count + found
            tallies[0, np.uint32(term + 1)] += 1
        count += found
    return count


@kernel()
def _group_runs(rows: Ints, starts: Ints, stops: Ints, bounds: Ints, runs: Ints) -> int:
    """A counting sort of the runs by their row. Returns their whole length."""
    for run in range(len(rows)):
        bounds[np.uint32(rows[run] + 2)] += 1
    for row in range(2, len(bounds)):
        bounds[row] += bounds[row - 1]
    length = 0
    for run in range(len(rows)):
        cursor = np.uint32(rows[run] + 1)
        runs[np.uint32(bounds[cursor]), 0], runs[np.uint32(bounds[cursor]), 1] = starts[run], stops[run]
        bounds[cursor] += 1
        length += stops[run] - starts[run]
    return length


@kernel()
def _add_runs(
    row_bounds: Ints, runs: Ints, partners: Ints, counts: Ints, totals: Ints, bounds: Ints, columns: Ints, sums: Ints
) -> None:
    found = 0
    for row in range(len(totals)):
        for run in range(max(row_bounds[row], 0), row_bounds[row + 1]):
            for at in range(max(runs[run, 0], 0), runs[run, 1]):
                partner = np.uint32(partners[at])
                columns[np.uint64(found)] = partner
                found += totals[partner] == 0
                totals[partner] += counts[at]
        for pair in range(max(bounds[row], 0), found):
            sums[pair], totals[np.uint32(columns[pair])] = totals[np.uint32(columns[pair])], 0
        bounds[row + 1] = found
