"""The words of a fit, numbered from the commonest, so that the rows that a sweep reads most lie together."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from graphaspect.runtime.arrays import Keys, Places


class WordUses(NamedTuple):
    keys: Keys
    tokens: Keys


class Vocabulary(NamedTuple):
    keys: Keys  # sorted
    rows: Places  # each key's, in phi and the counts

    def rows_of(self, keys: Keys) -> Places:
        return self.rows[np.searchsorted(self.keys, keys)]


def merged(parts: Sequence[WordUses]) -> WordUses:
    """Each word once, in the order of the keys."""
    none = np.empty(0, np.int64)
    keys, places = np.unique(np.concatenate([none, *(part.keys for part in parts)]), return_inverse=True)
    tokens = np.bincount(places, np.concatenate([none, *(part.tokens for part in parts)]))
    return WordUses(keys, tokens.astype(np.int64))


def vocabulary_of(parts: Sequence[WordUses]) -> Vocabulary:
    keys, tokens = merged(parts)
    return Vocabulary(keys, np.argsort(np.argsort(-tokens, kind="stable")))
