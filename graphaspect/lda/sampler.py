"""Fits windowed LDA by partially collapsed Gibbs sampling.

Each sweep draws the topics' word probabilities, phi, from their Dirichlet posterior and then every token's topic and
window given phi. That has the same posterior as the collapsed sampler, and makes the chains independent. They stay
with the workers, as do their merged counts: this process only hands out the tasks.
"""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np

from graphaspect.lda.chains import Chain, ChainGroup
from graphaspect.lda.layout import Documents, Layout, lay_out, renumbered
from graphaspect.lda.settings import Settings
from graphaspect.lda.vocabulary import Vocabulary, WordUses, merged, vocabulary_of
from graphaspect.lda.word_topics import SeedTopics, Tally, WordTopics
from graphaspect.runtime.arrays import Doubles
from graphaspect.runtime.workers import Held, Result, Workers

CHAIN_TOKENS = 200_000  # a few milliseconds' work, so that the seats get even shares
TOKEN_SECONDS = 1e-8  # about what a sweep takes for a token, as measured at 11 topics
MERGING_SEAT = 0
Reader = Callable[[Any], Documents]  # of a shard


class _Piece(NamedTuple):
    """Some reviews of a shard, with their words numbered by their own keys."""

    layout: Layout
    uses: WordUses


class _Shard(NamedTuple):
    seat: int
    pieces: Held[list[_Piece]]
    sizes: list[int]  # each piece's tokens


def _as_given(documents: Documents) -> Documents:
    return documents


class Sampler:
    """A fit of the model. After `sweeps()`, `word_topics` and each chain's `sentence_topics()` are the result."""

    word_topics: Doubles  # tokens by key and topic, averaged over the samples

    def __init__(
        self,
        shards: Iterable[Any],
        settings: Settings,
        seeds: SeedTopics,
        workers: Workers,
        read: Reader | Held[Reader] = _as_given,
    ) -> None:
        """`read` runs on the workers, for each shard."""
        self.settings, self._workers = settings, workers
        vocabulary, laid_out = self._lay_out(shards, read)
        sizes = [size for shard in laid_out for size in shard.sizes]
        self.keys, self.tokens = vocabulary.keys, sum(sizes)
        shared = workers.hold(MERGING_SEAT, vocabulary)
        layouts: list[Held[Layout]] = []
        while laid_out:  # a shard is let go of as soon as it is renumbered
            seat, pieces, own_sizes = laid_out.popleft()
            layouts += [workers.start(seat, _renumbered, pieces, index, shared) for index in range(len(own_sizes))]
        self._merger = workers.start(MERGING_SEAT, WordTopics, shared, settings, seeds)
        self._runs = _even_runs(sizes, workers.seats_for(self.tokens * TOKEN_SECONDS))
        self._groups = [
            workers.start(seat, ChainGroup, len(self.keys), settings, *(layouts[index] for index in run))
            for seat, run in enumerate(self._runs)
        ]

    def sweeps(self) -> Iterator[float]:
        """Yield the log-likelihood of a token after each sweep."""
        workers = self._workers
        phi = workers.start(MERGING_SEAT, WordTopics.first_phi, self._merger)
        running: deque[Held[float]] = deque()
        for sweep in range(self.settings.sweeps):
            tallies = [workers.start(s, ChainGroup.sweep, group, sweep, phi) for s, group in enumerate(self._groups)]
            phi = workers.start(MERGING_SEAT, WordTopics.next_phi, self._merger, sweep, *tallies)
            running.append(workers.start(MERGING_SEAT, _likelihood, self.tokens, phi, *tallies))
            if len(running) > 1:  # a sweep ahead, so that the workers never wait for this process
                yield workers.fetch(running.popleft())
        last = workers.fetch(running.popleft())
        self.word_topics = workers.fetch(workers.start(MERGING_SEAT, WordTopics.averaged, self._merger))
        yield last

    def of_each_chain(self, function: Callable[[Chain], Result]) -> list[Held[Result]]:
        """`function(chain)` for each chain, in the order of the shards, once the sweeps are done."""
        return [
            self._workers.start(seat, ChainGroup.of_chain, group, index, function)
            for seat, (group, run) in enumerate(zip(self._groups, self._runs, strict=True))
            for index in range(len(run))
        ]

    def _lay_out(self, shards: Iterable[Any], read: Reader | Held[Reader]) -> tuple[Vocabulary, deque[_Shard]]:
        uses: list[WordUses] = []
        laid_out: deque[_Shard] = deque()
        for seat, pieces, summary in self._dealt(shards, read):
            own_uses, sizes = self._workers.fetch(summary)
            laid_out.append(_Shard(seat, pieces, sizes))
            uses.append(own_uses)
            if sum(len(part.keys) for part in uses) > 4 * len(uses[0].keys):  # shards repeat each other's words
                uses = [merged(uses)]
        return vocabulary_of(uses), laid_out

    def _dealt(
        self, shards: Iterable[Any], read: Reader | Held[Reader]
    ) -> Iterator[tuple[int, Held[list[_Piece]], Held[tuple[WordUses, list[int]]]]]:
        """Deal the shards round the seats, a few ahead of the one that is yielded."""
        workers, running = self._workers, deque[Any]()
        for seat, shard in enumerate(shards):
            pieces = workers.start(seat, _pieces, read, workers.hold(seat, shard), self.settings.window)
            running.append((seat, pieces, workers.start(seat, _summary, pieces)))
            if len(running) > workers.count:
                yield running.popleft()
        yield from running


def _pieces(read: Reader, shard: Any, window: int) -> list[_Piece]:
    return [
        _Piece(lay_out(piece, window), WordUses(piece.keys, np.bincount(piece.tokens)))
        for piece in read(shard).pieces(CHAIN_TOKENS)
    ]


def _summary(pieces: list[_Piece]) -> tuple[WordUses, list[int]]:
    return merged([piece.uses for piece in pieces]), [int(piece.uses.tokens.sum()) for piece in pieces]


def _renumbered(pieces: list[_Piece], index: int, vocabulary: Vocabulary) -> Layout:
    layout, uses = pieces[index]
    return renumbered(layout, vocabulary.rows_of(uses.keys), len(vocabulary.keys))


def _even_runs(sizes: list[int], most: int) -> list[list[int]]:
    """The indexes of `sizes`, cut into at most `most` runs of about equal sum."""
    middles = np.cumsum(sizes) - np.array(sizes) / 2
    owners = middles * most // (sum(sizes) + 1)
    return [np.flatnonzero(owners == owner).tolist() for owner in np.unique(owners)]


def _likelihood(tokens: int, _: object, *tallies: Tally) -> float:
    """A token's mean log-likelihood. It takes the next phi only to wait for it: the sweep is then wholly done."""
    return sum(tally.likelihood for tally in tallies) / max(tokens, 1)
