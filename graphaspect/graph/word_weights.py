"""Terms' weights on the aspects: found for a whole graph, carried on to new terms, and looked up by key."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from graphaspect.graph.cascade import ROWS_AT_ONCE, cascade, core_weights, paper_divisors, seed_weights
from graphaspect.runtime.arrays import Columns, Doubles, Ints, Keys
from graphaspect.text.keys import KeyIndex
from graphaspect.text.seeds import Seeds


@dataclass(frozen=True)
class WordWeights:
    index: KeyIndex
    weights: Doubles  # a row for each key, then one of zeros for unknown terms

    @classmethod
    def of(cls, keys: Keys, weights: Doubles) -> "WordWeights":
        """The look-up table for the cascade's weights, whose last column is for no aspect."""
        weighed = np.flatnonzero(weights.any(axis=1))
        table = np.zeros((len(weighed) + 1, weights.shape[1] - 1))
        for start in range(0, len(weighed), ROWS_AT_ONCE):
            some = weighed[start : start + ROWS_AT_ONCE]
            table[start : start + len(some)] = weights[some, :-1]
        return cls(KeyIndex(keys[weighed]), table)

    @classmethod
    def joined(cls, languages: list["WordWeights"], aspects: int) -> "WordWeights":
        if len(languages) == 1:
            return languages[0]
        keys = np.concatenate([np.zeros(0, np.int64), *(words.index.keys for words in languages)])
        return cls(KeyIndex(keys), np.vstack([*(words.weights[:-1] for words in languages), np.zeros(aspects)]))

    @classmethod
    def of_rows(cls, rows: Columns, aspects: int) -> "WordWeights":
        """The look-up table for rows of `key`, `aspect` and `weight`."""
        index = KeyIndex(rows["key"])
        weights = np.zeros((len(index.keys), aspects + 1))
        weights[index.indices, rows["aspect"]] = rows["weight"]
        return cls.of(index.keys, weights)


@dataclass(frozen=True)
class Weigher:
    """The cascade with a store's seeds and settings. Its weights are [term, aspect], and a last column for none."""

    seeds: Seeds
    min_links: int
    as_published: bool

    def weigh_all(self, links: csr_array, keys: Keys, run: Callable[..., Iterable[Doubles]]) -> Doubles:
        """The weights of a whole graph's terms. `run(function, values, *shared)` maps a function over values."""
        seeds = self.seeds.membership(keys)
        start = seed_weights(seeds) if self.as_published else core_weights(links, seeds, keys, self.min_links, run)
        return self._cascade(links, start)

    def weigh_rest(self, ids: Ints, pairs: Columns, known: Columns) -> Doubles:
        """The weights of the terms with these sorted ids, of which those that are `known` keep theirs.

        `pairs` has rows of `first_id`, `second_id` and `count`; `known` has rows of `term_id`, `aspect` and `weight`.
        """
        first, second = np.searchsorted(ids, pairs["first_id"]), np.searchsorted(ids, pairs["second_id"])
        start = np.zeros((len(ids), self.seeds.aspects.shape[1] + 1))
        start[np.searchsorted(ids, known["term_id"]), known["aspect"]] = known["weight"]
        return self._cascade(csr_array((pairs["count"], (first, second)), (len(ids), len(ids))), start)

    def _cascade(self, links: csr_array, start: Doubles) -> Doubles:
        divisors = paper_divisors(self.seeds.aspects) if self.as_published else np.ones(start.shape[1])
        return cascade(links, start, divisors, self.min_links)
