"""Finds the themes that a reader would take for repeats of larger ones: they are alike, and so are their names."""

from collections.abc import Container, Sequence
from math import ceil

import numpy as np

from graphaspect.runtime.arrays import Floats, Ints, Mask, Places
from graphaspect.themes.names import Name, Word
from graphaspect.themes.roles import NO_CUE

# All set by reading the closest pairs among the largest themes of fourteen sets of real reviews.
MOST_READ = 80  # themes
LEAST_LIKENESS, LEAST_SUM = 0.2, 1.15  # of a repeat: its likeness, and that plus the share of a name that both have
ALIKE = 0.35  # the likeness at which it is enough to have the same fault, or to be a verdict on the same thing
KINDRED = 0.28  # and to have a fault of the same listed kind
LEAST_WEIGHT = 4.2  # of the words that both names have: more than one of the commonest, such as "room" at a hotel
LARGEST_PEER = 3  # times its size; beside a still larger theme, one that adds a detail is worth having
ROOT_LETTERS, ROOT_SHARE = 4, 0.75  # that two forms of a word begin with: "conditioner" and "conditioning"


def hosts_of(names: list[Name], main_terms: Sequence[Container[int]], sizes: Places, likeness: Floats) -> Ints:
    """The theme that each repeats, or itself. `likeness` covers the first, which are the largest."""
    hosts = np.arange(len(names), dtype=np.int32)
    for own, row in enumerate(likeness):
        for host in sorted(np.flatnonzero(row[:own] >= LEAST_LIKENESS).tolist(), key=lambda host: -row[host]):
            name, other, is_peer = names[own], names[host], sizes[host] <= LARGEST_PEER * sizes[own]
            shared = [word for word in _typical(name) if word.key in main_terms[host] or _has(other.terms, word)]
            adds_thing = any(word.is_specific and not word.fault_kind for word in {*_typical(name)} - {*shared})
            if (
                _adds_nothing(name, shared, row[host])
                or ((is_peer or not adds_thing) and _has_same_fault(name, other, shared, row[host]))
                or (is_peer and _only_details(name, other, row[host]))
            ):
                hosts[own] = hosts[host]
                break
    return hosts


def echoes(names: list[Name], likeness: Floats) -> Mask:
    """Whether each is a mere subject whose fault is a like theme's: "front desk: rude" beside "rude staff"."""
    is_echo = np.zeros(len(names), np.bool_)
    for own, (name, row) in enumerate(zip(names, likeness, strict=False)):
        is_echo[own] = name.lender not in (NO_CUE, own) and name.lender < len(row) and row[name.lender] >= ALIKE
    return is_echo


def _adds_nothing(name: Name, shared: list[Word], likeness: float) -> bool:
    """Whether it is a mere verdict on the other's thing, or has few words and no fault of its own."""
    if name.is_general and name.judges and likeness >= ALIKE and any(word.is_subject for word in shared):
        return True
    return _is_enough(shared, name, likeness) and not any(word.is_fault for word in {*name.terms} - {*shared})


def _has_same_fault(name: Name, other: Name, shared: list[Word], likeness: float) -> bool:
    kinds = {word.fault_kind for word in _typical(name)} & {word.fault_kind for word in other.terms}
    return (any(kinds) and likeness >= KINDRED) or (any(word.is_fault for word in shared) and likeness >= ALIKE)


def _only_details(name: Name, other: Name, likeness: float) -> bool:
    """Whether it says what the other says, and more: "refused to refund" and "no refund"."""
    subjects = [word for word in name.terms if word.is_subject]
    if other.is_general and likeness >= ALIKE and subjects and all(_has(other.terms, word) for word in subjects):
        return True
    return _is_enough([word for word in other.terms if _has(_typical(name), word)], other, likeness)


def _typical(name: Name) -> list[Word]:
    return [word for word in name.terms if word.is_typical]


def _is_enough(shared: list[Word], name: Name, likeness: float) -> bool:
    weight = sum(word.weight for word in shared)
    return weight >= LEAST_WEIGHT and likeness + weight / sum(word.weight for word in name.terms) >= LEAST_SUM


def _has(words: Sequence[Word], word: Word) -> bool:
    return any(own.key == word.key or _share_root(own.spelling, word.spelling) for own in words)


def _share_root(word: str, other: str) -> bool:
    letters = max(ROOT_LETTERS, ceil(ROOT_SHARE * min(len(word), len(other))))
    return min(len(word), len(other)) >= letters and word[:letters] == other[:letters]
