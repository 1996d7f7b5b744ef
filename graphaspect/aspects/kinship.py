"""Which terms are akin: those that are seeds of the same built-in aspects."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache

import numpy as np
from scipy.sparse import csr_array

from graphaspect.aspects.catalogue import built_in_seed_lists
from graphaspect.aspects.definitions import Aspects
from graphaspect.runtime.arrays import Keys
from graphaspect.text.keys import KeyIndex, key_of
from graphaspect.text.seeds import Seeds


@dataclass(frozen=True)
class Kinship:
    keys: Keys
    groups: csr_array  # [key, built-in aspect]; a row has length 1, and one more row of zeros is for no key

    def groups_of(self, keys: Keys) -> csr_array:
        return self.groups[KeyIndex(self.keys).find(keys)]


def kinship_for(aspects: Aspects) -> Kinship:
    """Nothing is akin in a store that may not borrow, or whose language the presets don't speak."""
    if aspects.borrow and aspects.language == "en":
        return _among_presets()
    return Kinship(np.zeros(0, np.int64), csr_array((1, 0)))


@cache
def _among_presets() -> Kinship:
    lists = built_in_seed_lists()
    members = {
        (form, group) for group, seeds in enumerate(lists) for seed in seeds for form in (seed, seed.lstrip("="))
    }
    term_of = Seeds({"all": sorted({seed for seed, _ in members})}, [], "en").term_of
    key_of_seed = {seed: key_of(term) for seed, term in term_of.items()}
    keys, groups = np.array(sorted({(key_of_seed[seed], group) for seed, group in members})).T
    keys, rows, counts = np.unique(keys, return_inverse=True, return_counts=True)
    return Kinship(keys, csr_array((counts[rows] ** -0.5, (rows, groups)), (len(keys) + 1, len(lists))))
