"""A shard's counts of words, terms and links, and their sum over many shards."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from graphaspect.graph.links import LinkSum, count_terms
from graphaspect.runtime.arrays import Columns, Ints, Keys
from graphaspect.text import STOP, Parsed
from graphaspect.text.keys import KeyIndex
from graphaspect.text.scanner import Scan
from graphaspect.text.seeds import Seeds


@dataclass(frozen=True)
class Counts:
    sentences: Columns
    words: Columns
    terms: Columns
    links: csr_array  # numbered as `terms`


def count_text(review_ids: Keys, text: Parsed, seeds: Seeds) -> Counts:
    terms = seeds.terms_in(text)
    counted, (spellings, stems) = count_terms(terms, text.sentence_bounds), text.spellings_and_stems()
    return Counts(
        sentence_rows(review_ids, text),
        {
            "key": text.spelling_keys,
            "word": spellings,
            "stem": stems,
            "is_stop": text.flags & STOP > 0,
            "count": np.bincount(text.tokens),
        },
        {
            "key": terms.keys,
            "term": np.append(stems, np.array(seeds.terms, object))[terms.origins],
            "sentences": counted.sentences,
            "matches": counted.matches,
        },
        counted.links,
    )


def sentence_rows(review_ids: Keys, text: Scan) -> Columns:
    return {
        "review_id": review_ids[text.sentence_reviews],
        "position": text.sentence_positions,
        "start": text.sentence_starts,
        "stop": text.sentence_stops,
    }


class CountSum:
    """Adds up shards' `Counts`. A `sign` of -1 gives the rows that take them out of a store again."""

    def __init__(self) -> None:
        self._words = _KeyedSum(labels=("word", "stem", "is_stop"), counts=("count",))
        self._terms = _KeyedSum(labels=("term",), counts=("sentences", "matches"))
        self._links = LinkSum()

    def add(self, counts: Counts) -> None:
        self._words.add(counts.words)
        self._links.add(counts.links, self._terms.add(counts.terms))

    def words(self, sign: int) -> Columns:
        return self._words.columns(sign)

    def terms(self, sign: int) -> Columns:
        return self._terms.columns(sign) | {"key": self._terms.index.keys}

    def links(self) -> csr_array:
        """The summed links, numbered as `terms`. The shards' own are used up, so this is called once."""
        return self._links.total(len(self._terms.index.keys))


class _KeyedSum:
    """Sums of rows that have the same `key`, numbered in order of first appearance."""

    def __init__(self, labels: tuple[str, ...], counts: tuple[str, ...]) -> None:
        self.index = KeyIndex(np.zeros(0, np.int64))
        self._labels: dict[str, list[NDArray[Any]]] = {name: [] for name in labels}
        self._counts = {name: np.zeros(0, np.int64) for name in counts}

    def add(self, rows: Columns) -> Ints:
        """Add rows to the sums, and return each one's number."""
        before = len(self.index.keys)
        numbers = self.index.add(rows["key"])
        known = len(self.index.keys)
        for name, labels in self._labels.items():
            labels.append(rows[name][self.index.firsts[before:]])
        for name, totals in self._counts.items():
            if len(totals) < known:
                totals = self._counts[name] = np.pad(totals, (0, known))
            np.add.at(totals, numbers, rows[name].astype(np.int64))
        return numbers

    def columns(self, sign: int) -> Columns:
        labels = {name: np.concatenate(found or [np.zeros(0)]) for name, found in self._labels.items()}
        return labels | {name: sign * totals[: len(self.index.keys)] for name, totals in self._counts.items()}
