"""How favourable a mention is, from the lexicon and from what overall stars have taught."""

import numpy as np
from scipy.sparse import csr_array

from graphaspect.rank.attention import Floats

COMPLAINT_WEIGHT = 1.3  # complaints are put more mildly than praise
LEARNED_WEIGHT = 1.2
PRO, CON = 2.0, -2.5  # the valence of merely standing among the pros or the cons


def blend(valences: Floats, learned: Floats) -> Floats:
    """Each token's value. Weights learned from few ratings are small, so the lexicon then speaks alone."""
    return np.minimum(valences, valences * np.float32(COMPLAINT_WEIGHT)) + np.float32(LEARNED_WEIGHT) * learned


def judge_mentions(attention: csr_array, values: Floats, strengths: Floats, sides: Floats) -> tuple[Floats, Floats]:
    """Each mention's sum of values, and its mass from 0 to 1: a mention with no opinion in it counts for little."""
    opinion = attention @ strengths + np.abs(sides) + 0.3
    return attention @ values + sides, opinion / (opinion + 1.5)


def mention_stars(sums: Floats) -> Floats:
    return 3 + 2 * np.tanh(sums / 2.5)


def sentiment(sums: Floats) -> Floats:
    """From -1 to 1, and slower to reach either end than stars, which suits averaging."""
    return np.tanh(sums / 4)
