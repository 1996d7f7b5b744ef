"""What all chains share: the counts by word and topic, and phi, the topics' word probabilities.

The kernels take both between spare rows: one for idle lanes, and LANES for reads past the end.
"""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from graphaspect.lda.draws import draw_gammas, salts
from graphaspect.lda.settings import Settings
from graphaspect.lda.vocabulary import Vocabulary
from graphaspect.runtime.arrays import Doubles, Floats, Ints, Keys, Places
from graphaspect.runtime.kernel import kernel
from graphaspect.runtime.lanes import LANES
from graphaspect.runtime.workers import WorkLostError, available_cores

SeedTopics = Mapping[int, Sequence[int]]  # the topics of each seed word's key
SeedFactors = tuple[Places, Floats]
WORDS = slice(1, -LANES)  # the rows between the spare ones


class Tally(NamedTuple):
    """What a sweep of some chains found. Most of their counts are 0, and are left out."""

    places: Ints  # in the flattened counts
    counts: Ints
    likelihood: float


class WordTopics:
    """The part of a fit that is done in one place: it merges the chains' counts, and draws phi from them."""

    def __init__(self, vocabulary: Vocabulary, settings: Settings, seeds: SeedTopics) -> None:
        self.settings, self.sweeps_done = settings, 0
        places, factors = seed_factors(vocabulary.keys, seeds, settings)
        self._rows, self._seeds = vocabulary.rows, (vocabulary.rows[places], factors)
        self._counts = np.zeros((len(self._rows), settings.topics), np.int32)
        self._summed_counts = np.zeros(self._counts.shape, np.int64)

    def first_phi(self) -> Floats:
        return as_phi(np.full(self._counts.shape, 1 / max(len(self._counts), 1), np.float32), self._seeds)

    def next_phi(self, sweep: int, *tallies: Tally) -> Floats:
        """Take the tallies of a sweep, and draw phi for the one after."""
        check_turn(self.sweeps_done, sweep)
        settings, counts = self.settings, self._counts
        counts.fill(0)
        for tally in tallies:
            np.add.at(counts.ravel(), tally.places, tally.counts)
            if settings.is_sample(sweep):
                self._summed_counts.ravel()[tally.places] += tally.counts
        phi = with_spare_rows(len(counts), settings.topics, np.float32)
        prior, salt = settings.word_prior_at(sweep + 1), salts(settings.random_seed, sweep + 1).phi
        draw_gammas(counts, prior, salt, phi[WORDS], min(len(tallies), available_cores()))  # the groups' threads wait
        _normalise_columns(phi[WORDS])
        self.sweeps_done += 1
        return _seeded(phi, self._seeds)

    def averaged(self) -> Doubles:
        """Tokens by key and topic, averaged over the samples."""
        check_turn(self.sweeps_done, self.settings.sweeps)
        return self._summed_counts[self._rows] / self.settings.samples


def with_spare_rows(words: int, topics: int, dtype: type[np.number]) -> NDArray[Any]:
    """A table for the kernels, whose `WORDS` are yet to be filled."""
    table = np.empty((1 + words + LANES, topics), dtype)
    table[0] = table[-LANES:] = 1
    return table


def as_phi(probabilities: NDArray[np.floating], seeds: SeedFactors) -> Floats:
    phi = with_spare_rows(len(probabilities), probabilities.shape[1], np.float32)
    phi[WORDS] = probabilities
    return _seeded(phi, seeds)


def _seeded(phi: Floats, seeds: SeedFactors) -> Floats:
    rows, factors = seeds
    phi[WORDS][rows] *= factors
    return phi


@kernel()
def _normalise_columns(table: Floats) -> None:
    sums = np.zeros(table.shape[1])
    for row in range(len(table)):
        for column in range(len(sums)):
            sums[column] += table[row, column]
    scales = (1 / sums).astype(np.float32)
    for row in range(len(table)):
        for column in range(len(sums)):
            table[row, column] *= scales[column]


def seed_factors(keys: Keys, seeds: SeedTopics, settings: Settings) -> SeedFactors:
    """The rows of the seed words, and for each: 1 on its own topics, 1 - eta on the others."""
    rows = np.flatnonzero(np.isin(keys, np.array(list(seeds), np.int64)))
    factors = np.full((len(rows), settings.topics), 1 - settings.eta, np.float32)
    for factor, key in zip(factors, keys[rows].tolist(), strict=True):
        factor[list(seeds[key])] = 1
    return rows, factors


def check_turn(sweeps_done: int, expected: int) -> None:
    """A fit's state changes in place, so a cluster must neither run a task twice nor bring back an older copy."""
    if sweeps_done != expected:
        raise WorkLostError(
            "A worker lost its part of the topic model, and the store is unchanged. "
            "Look at the cluster's logs, for lack of memory above all, and try again."
        )
