"""Reviews' texts as numbers in a vocabulary. Deflated, hotel reviews then take a third less room than as text."""

from __future__ import annotations

import json
import re
from collections import defaultdict
from collections.abc import Iterable
from itertools import count
from typing import NamedTuple

import numpy as np

from graphaspect.report.contacts import UNSPACED_SCRIPTS
from graphaspect.runtime.arrays import Ints, Mask

_PIECE = re.compile(rf" ?[^\W{UNSPACED_SCRIPTS}]+|.", re.DOTALL)  # a word with the space before it, or one character


class CodedTexts(NamedTuple):
    vocabulary: list[str]
    pieces: Ints  # of all the texts, one after another
    lengths: Ints  # each text's number of pieces

    @classmethod
    def of(cls, texts: Iterable[str]) -> CodedTexts:
        numbers: dict[str, int] = defaultdict(count().__next__)
        coded = [np.fromiter(map(numbers.__getitem__, _PIECE.findall(text)), np.int32) for text in texts]
        return cls(
            list(numbers), np.concatenate([np.empty(0, np.int32), *coded]), np.fromiter(map(len, coded), np.int32)
        )

    def parts(self, kept: Mask) -> dict[str, str | Ints]:
        """Some of the texts, with the pieces that they use."""
        vocabulary, pieces = commonest_first(self.vocabulary, self.pieces[np.repeat(kept, self.lengths)])
        return {"vocabulary": vocabulary, "pieces": pieces, "lengths": self.lengths[kept]}


def commonest_first(words: list[str], numbers: Ints) -> tuple[str, Ints]:
    """The words that occur, as JSON, and their new numbers. Common words get small ones, which take one byte."""
    counts = np.bincount(numbers, minlength=len(words)).tolist()
    order = sorted((number for number, uses in enumerate(counts) if uses), key=lambda one: (-counts[one], words[one]))
    renumbered = np.zeros(len(words), np.int32)
    renumbered[order] = np.arange(len(order))
    return json.dumps([words[one] for one in order], ensure_ascii=False, separators=(",", ":")), renumbered[numbers]
