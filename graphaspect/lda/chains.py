"""The sampler's state on a run of reviews, and the group of such chains that one thread sweeps."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from graphaspect.lda import gibbs
from graphaspect.lda.draws import salts
from graphaspect.lda.layout import Layout
from graphaspect.lda.settings import Settings
from graphaspect.lda.word_topics import WORDS, Tally, check_turn, with_spare_rows
from graphaspect.runtime.arrays import Floats, Keys
from graphaspect.runtime.workers import Result


class Chain:
    """No token is assigned at first: the first sweep assigns each given the ones before it."""

    def __init__(self, layout: Layout, settings: Settings) -> None:
        self.layout, self.settings = layout, settings
        self.cells = np.full(layout.words.shape, gibbs.UNASSIGNED, np.uint16)
        largest = int(np.diff(layout.batch_starts).max(initial=0)) * settings.samples
        shape = layout.sentence_count + 1, settings.topics
        self._sampled: NDArray[np.unsignedinteger] = np.zeros(shape, np.uint16 if largest < 1 << 16 else np.uint32)

    def advance(self, phi: Floats, salt: int, is_sample: bool) -> float:
        """Sweep once. The result is the log-likelihood of the chain's words."""
        s = self.settings
        likelihood = gibbs.resample(self.layout, self.cells, phi, s.window, s.beta, s.gamma, salt)
        if is_sample:
            gibbs.count_sentence_topics(self.layout, self.cells, gibbs.topic_bits(s.topics), self._sampled)
        return likelihood

    def sentence_topics(self) -> NDArray[np.unsignedinteger]:
        """[sentence, topic]: tokens, summed over the samples so far."""
        return self._sampled[:-1]

    def sentence_counts(self) -> tuple[Keys, Keys, NDArray[np.unsignedinteger]]:
        """The reviews' ids, their first sentences, and `sentence_topics()`."""
        return self.layout.review_ids, self.layout.review_starts, self.sentence_topics()


class ChainGroup:
    """Chains that stay at one seat for a whole fit. Only phi comes in, and only a tally goes out."""

    def __init__(self, words: int, settings: Settings, *layouts: Layout) -> None:
        self.settings, self.sweeps_done = settings, 0
        self.chains = [Chain(layout, settings) for layout in layouts]
        self._counts = with_spare_rows(words, settings.topics, np.int32)  # kept, as fresh memory is slow to write

    def sweep(self, sweep: int, phi: Floats) -> Tally:
        check_turn(self.sweeps_done, sweep)
        settings, counts = self.settings, self._counts
        salt, bits = salts(settings.random_seed, sweep).tokens, gibbs.topic_bits(settings.topics)
        likelihood = sum(chain.advance(phi, salt, settings.is_sample(sweep)) for chain in self.chains)
        counts.fill(0)
        for chain in self.chains:
            gibbs.count_word_topics(chain.layout, chain.cells, bits, counts)
        places = np.flatnonzero(counts[WORDS] != 0)
        self.sweeps_done += 1
        return Tally(places.astype(np.int32), counts[WORDS].ravel()[places], likelihood)

    def of_chain(self, index: int, function: Callable[[Chain], Result]) -> Result:
        check_turn(self.sweeps_done, self.settings.sweeps)
        return function(self.chains[index])
