"""The cues by which themes are known, and finding them in a text."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from graphaspect.graph.similarity import presence
from graphaspect.runtime.arrays import Bytes, Ints, Keys, Mask, Places
from graphaspect.runtime.gather import gather
from graphaspect.text.keys import KeyIndex
from graphaspect.themes.clauses import Clauses


@dataclass(frozen=True)
class Cues:
    """A cue is two terms that stand close together, in either order, or one term twice. Stores hold these arrays."""

    first_keys: Keys
    second_keys: Keys
    opinions: Ints  # that its clause must have
    themes: Ints

    @classmethod
    def empty(cls) -> "Cues":
        return cls(*np.zeros((2, 0), np.int64), *np.zeros((2, 0), np.int32))

    def where(self, kept: Mask) -> "Cues":
        return Cues(**{name: values[kept] for name, values in vars(self).items()})

    def __add__(self, other: "Cues") -> "Cues":
        return Cues(**{name: np.append(values, getattr(other, name)) for name, values in vars(self).items()})


@dataclass(frozen=True)
class Matches:
    """The places where cues stand."""

    themes: Ints
    firsts: Places  # token
    lasts: Places

    def where(self, kept: "Mask | Places") -> "Matches":
        return Matches(self.themes[kept], self.firsts[kept], self.lasts[kept])


class CueTable:
    """Cues, made ready to be looked for. It travels to the workers."""

    def __init__(self, cues: Cues) -> None:
        self._terms = KeyIndex(np.append(cues.first_keys, cues.second_keys))
        firsts, seconds = self._terms.indices.reshape(2, -1)
        self._cues = KeyIndex(self._codes(firsts, seconds, cues.opinions))
        self._themes = np.zeros(len(self._cues.keys), np.int32)
        self._themes[self._cues.indices] = cues.themes
        # Each term has a bit for each opinion in which it is part of a cue. The last is for all other words.
        self._sides = np.zeros(len(self._terms.keys) + 1, np.uint8)
        np.bitwise_or.at(self._sides, self._terms.indices, np.tile(_bit_of(cues.opinions), 2))

    def _codes(self, firsts: Ints, seconds: Ints, opinions: Ints) -> Keys:
        lower, higher = np.minimum(firsts, seconds).astype(np.int64), np.maximum(firsts, seconds)
        return (lower * len(self._terms.keys) + higher + 1) * opinions

    def has(self, cues: Cues) -> Mask:
        firsts, seconds = self._terms.find(cues.first_keys), self._terms.find(cues.second_keys)
        return (np.minimum(firsts, seconds) >= 0) & (self._cues.find(self._codes(firsts, seconds, cues.opinions)) >= 0)

    def match(self, clauses: Clauses) -> Matches:
        """Every cue in a clause of its opinion, pairs first."""
        terms = self._terms.find(clauses.keys)
        sides = gather(self._sides[terms], clauses.text.tokens) & gather(_bit_of(clauses.opinions), clauses.of_tokens)
        places = np.flatnonzero((sides > 0) & clauses.is_term)
        terms, opinions = (
            gather(terms, clauses.text.tokens[places]),
            gather(clauses.opinions, clauses.of_tokens[places]),
        )
        firsts, lasts = (np.append(ends, np.arange(len(places))) for ends in clauses.pairs(places))
        cues = self._cues.find(self._codes(terms[firsts], terms[lasts], opinions[firsts]))
        found = np.flatnonzero(cues >= 0)
        return Matches(self._themes[cues[found]], places[firsts[found]], places[lasts[found]])


def _bit_of(opinions: Ints) -> Bytes:
    return (1 << (opinions + 1)).astype(np.uint8)


def sentences_of(cues: Cues, clauses: Clauses) -> csr_array:
    """[theme, sentence]: 1 where the sentence raises the theme."""
    matches = CueTable(cues).match(clauses)
    shape = int(cues.themes.max(initial=-1)) + 1, len(clauses.text.sentence_starts)
    return presence(matches.themes, clauses.sentences[clauses.of_tokens[matches.firsts]].astype(np.intp), shape)


def one_for_each_sentence(matches: Matches, clauses: Clauses) -> Matches:
    """A match for each sentence and theme, in that order. It spans the theme's cues in the first clause with any."""
    own = clauses.of_tokens[matches.firsts]
    groups = clauses.sentences[own].astype(np.int64) * (int(matches.themes.max(initial=0)) + 1) + matches.themes
    order = np.argsort(groups * len(clauses.of_tokens) + matches.firsts)
    matches, own, is_first = matches.where(order), own[order], np.diff(groups[order], prepend=-1) > 0
    starts = np.flatnonzero(is_first)
    lasts = np.where(own == own[starts][np.cumsum(is_first) - 1], matches.lasts, 0)
    return Matches(matches.themes[starts], matches.firsts[starts], np.maximum.reduceat(lasts, starts))
