"""What labels teach about opinions: a value for each word, added to the model's leaning."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np
from scipy.sparse import block_diag, csr_array

from graphaspect.mentions.detection import Mentions
from graphaspect.mentions.opinions import Opinions
from graphaspect.mentions.overruling import Verdicts
from graphaspect.mentions.polarity import Polarity
from graphaspect.runtime.arrays import Doubles, Keys, Mask
from graphaspect.text import STOP, Parsed
from graphaspect.text.keys import KeyIndex

# Set by judgement. A leaning beyond the bar is praise or a complaint. The model's own lies on the side of
# its verdict, by at least the margin, so that only labels change that.
BAR, MARGIN, PER_STAR = 1.0, 0.5, 0.75


@dataclass(frozen=True)
class OpinionClues:
    """What is known of some mentions before any label."""

    leanings: Doubles
    words: csr_array  # [mention, stem]: the attention that it pays, negative under a negation
    keys: Keys  # of the stems

    def of_mentions(self, rows: Mask) -> OpinionClues:
        return replace(self, leanings=self.leanings[rows], words=self.words[rows])

    @classmethod
    def joined(cls, languages: list[OpinionClues]) -> OpinionClues:
        """Several languages' mentions in a row. They share no stem."""
        return cls(
            np.concatenate([clues.leanings for clues in languages]),
            csr_array(block_diag([clues.words for clues in languages])),
            np.concatenate([clues.keys for clues in languages]),
        )


@dataclass(frozen=True)
class OpinionLessons:
    keys: Keys
    values: Doubles

    @classmethod
    def empty(cls) -> OpinionLessons:
        return cls(np.zeros(0, np.int64), np.zeros(0))

    def verdicts(self, clues: OpinionClues) -> Verdicts:
        values = np.append(self.values, 0)[KeyIndex(self.keys).find(clues.keys)]
        leanings = clues.leanings + clues.words @ values
        return (np.sign(leanings) * (np.abs(leanings) > BAR)).astype(np.int8)


def gather_opinion_clues(text: Parsed, mentions: Mentions, polarity: Polarity, opinions: Opinions) -> OpinionClues:
    keys, stems = np.unique(text.stem_keys, return_inverse=True)
    # An aspect's name goes with praise or complaints, but is no opinion.
    tokens = np.flatnonzero((text.flags[text.tokens] & STOP == 0) & ~mentions.is_seed)
    signs = np.where(polarity.negated[tokens] > 0, -1.0, 1.0)
    by_token = csr_array((signs, (tokens, stems[text.tokens[tokens]])), (len(text.tokens), len(keys)))
    verdicts, lean = opinions.verdicts, opinions.stars.astype(np.float64) - 3
    stated = verdicts * (BAR + MARGIN + PER_STAR * np.abs(lean))
    leanings = np.where(verdicts == 0, np.clip(lean, MARGIN - BAR, BAR - MARGIN), stated)
    return OpinionClues(leanings, mentions.attention.matrix @ by_token, keys)
