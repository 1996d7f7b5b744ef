"""The language of a text that leaves a doubt: its own clues, weighed against what its neighbours surely have."""

import math
from collections.abc import Iterable, Mapping
from copy import copy
from functools import cache

from graphaspect.runtime.language_codes import language_data
from graphaspect.text.detection import Clues

# Pseudo-counts, in reviews. Set by judgement, and checked on real app reviews and on mixed stores of short sentences.
STRANGER, ENGLISH = 0.01, 1.0  # of a language that the store doesn't surely have; of English, where none is given
STATED = 20.0  # of a language that the user gives, or that the export states and the sure reviews bear out
WIDER = 2.0  # of a wider circle of neighbours, beside a closer one
MOST_NEIGHBOURS = 12.0  # that one circle counts for, so that "Anonymous" doesn't drown the item
NEARLY_ALL = 0.9  # of the sure reviews
UNKNOWN_FIT = 0.8  # with a poorer fit, a text may well be in a language that the detector doesn't know

Counts = Mapping[str, float]  # reviews by language


class Prior:
    """The chance of each language, before the text is read."""

    def __init__(self, store: Counts, given: str | None = None, stated: str | None = None) -> None:
        """`store` has the sure reviews. The user has `given` the store a language, and the export `stated` one."""
        self._named = [language for language in (stated, given) if language]
        counts = self._renamed(store)
        if given:  # it counts for more than all the others
            counts[given] = counts.get(given, 0) + sum(counts.values()) + STATED
        else:
            counts["en"] = counts.get("en", 0) + ENGLISH
        total = sum(counts.values())
        self._chances = {language: count / total for language, count in counts.items()}
        self._stranger = STRANGER / total
        self._sure = sum(store.values())

    def among(self, neighbours: Counts, stated: str | None = None) -> "Prior":
        """The prior within a closer circle, which has these sure reviews, and for which the export states this."""
        if self._sure >= MOST_NEIGHBOURS and sum(neighbours.values()) >= NEARLY_ALL * self._sure:
            return self  # one country for all says nothing new, and mustn't drown the item
        counts = self._renamed(neighbours)
        if stated:
            counts[stated] = counts.get(stated, 0) + STATED * _trust(counts, stated)
        if not (total := sum(counts.values())):
            return self
        kept = WIDER / (WIDER + min(total, MOST_NEIGHBOURS))
        closer = copy(self)
        closer._stranger = kept * self._stranger
        closer._chances = {
            language: kept * self._chances.get(language, 0) + (1 - kept) * counts.get(language, 0) / total
            for language in self._chances.keys() | counts.keys()
        }
        return closer

    def likeliest(self, clues: Clues) -> str:
        evidence: dict[str, float] = {}
        for found, value in clues.evidence.items():
            language = meant(found, self._named)
            evidence[language] = max(value, evidence.get(language, 0))
        best = max(evidence.values(), default=0)
        if clues.fit < UNKNOWN_FIT:
            evidence |= {language: best for language in self._named if language not in _detected()}
        if clues.is_latin or not best:
            candidates = evidence.keys() | self._chances.keys()
        else:  # a word of Arabic isn't English, whoever its neighbours are
            candidates = {language for language, value in evidence.items() if 2 * value >= best}

        def log_odds(language: str) -> tuple[float, str]:
            return evidence.get(language, 0) + math.log(self._chances.get(language, 0) + self._stranger), language

        return max(candidates, key=log_odds)

    def _renamed(self, counts: Counts) -> dict[str, float]:
        renamed: dict[str, float] = {}
        for found, count in sorted(counts.items()):
            language = meant(found, self._named)
            renamed[language] = renamed.get(language, 0) + count
        return renamed


def meant(found: str, named: Iterable[str | None]) -> str:
    """The first named language that the detector would take for the one it found, or else that one."""
    look_alikes = language_data()["look_alikes"]
    return next((name for name in named if name and found in (name, *look_alikes.get(name, "").split())), found)


def _trust(sure: Counts, stated: str) -> float:
    """How far the sure reviews bear out what the export states: a device's language often isn't the text's."""
    return (sure.get(stated, 0) + 1) / (sum(sure.values()) + 1)


@cache
def _detected() -> frozenset[str]:
    return frozenset(["id", *language_data()["detected"].split()])
