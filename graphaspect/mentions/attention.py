"""Which words of a sentence speak of which of its aspects: those near the aspect's cue words, within one clause."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from graphaspect.runtime.arrays import Floats, Ints, Mask
from graphaspect.runtime.gather import runs
from graphaspect.runtime.kernel import kernel

# All set by judgement. Attention falls by a factor of e for each unit of distance.
WORD_STEP, PAUSE_STEP, TURN_STEP = 0.25, 1.5, 5  # the distance to the next token, and what a comma or a "but" adds
JOIN_STEP = 0.02  # the distance to the next token inside a list
NEAREST_DECAY = 0.2  # the share of a token's distance that counts for the mention whose cue is nearest to it
FOCUS = 0.7  # how fast a mention's attention to its neighbours' tokens falls with the strength of its own opinion
CUE_SHARE = 0.9  # a token is a cue if it has this share of the sentence's largest weight on the aspect
# By three bits: a pause, a turn and a join.
_STEPS = (WORD_STEP + np.array([0, PAUSE_STEP, TURN_STEP, PAUSE_STEP + TURN_STEP] * 2)).astype(np.float32)
_STEPS[4:] = JOIN_STEP


@dataclass(frozen=True)
class Attention:
    """A mention has an entry for each token of its sentence."""

    cues: Ints  # for each mention, the token that speaks most for its aspect
    starts: Ints  # for each mention, the first token of its sentence
    offsets: Ints  # each mention's first entry, and the end
    weights: Floats  # for each entry, from 0 to 1
    is_nearest: Mask  # for each entry: no other aspect's cue is nearer to the token
    tokens: int  # how many the text has

    @cached_property
    def totals(self) -> Floats:
        """The sum of each mention's weights."""
        return np.add.reduceat(self.weights, self.offsets[:-1])

    @property
    def matrix(self) -> csr_array:
        """The weights, as mentions by tokens."""
        tokens = runs(self.starts, np.diff(self.offsets))
        return csr_array((self.weights, tokens, self.offsets), (len(self.cues), self.tokens))


@dataclass(frozen=True)
class Focus:
    """For each mention, sums over its tokens, by an attention that the strength of its own opinion has narrowed."""

    shared: Floats  # what remains of its attention to the tokens that are nearer to another aspect
    strength: Floats
    value: Floats
    learned: Floats


def attend(
    sentences: Ints,
    aspects: Ints,
    bounds: Ints,
    terms: Ints,
    word_weights: Floats,
    pauses: Mask,
    turns: Mask,
    joins: Mask,
) -> Attention:
    """The attention that each mention, given as a sentence and an aspect, pays to the tokens of its sentence.

    For each token, `terms` has its row of `word_weights` or -1, `pauses` whether a comma precedes it, `turns`
    whether it starts a contrasting clause, and `joins` whether it leads on to the next member of a list.
    """
    starts, sizes = bounds[sentences], bounds[sentences + 1] - bounds[sentences]
    offsets, cues = np.append(0, np.cumsum(sizes)).astype(np.int32), np.empty(len(sentences), np.int32)
    by_aspect = np.zeros((word_weights.shape[1], len(word_weights) + 1), np.float32)
    by_aspect[:, 1:] = word_weights.T
    weights, is_nearest = np.empty(offsets[-1], np.float32), np.empty(offsets[-1], np.bool_)
    steps, nearest = np.full((2, sizes.max(initial=0)), np.inf, np.float32)
    _measure(
        starts, aspects, offsets, terms, by_aspect, pauses, turns, joins, steps, nearest, cues, weights, is_nearest
    )
    return Attention(cues, starts, offsets, np.exp(weights, out=weights), is_nearest, len(terms))


def focus(attention: Attention, strengths: Floats, values: Floats, learned: Floats) -> Focus:
    """Sum three things that each token has, where `strengths` are those of their opinions.

    A mention with an opinion of its own ("great room and rude staff") heeds its neighbours' less; one without ("the
    room and the staff were great") shares theirs.
    """
    own, others = np.empty((2, 3, len(attention.cues)), np.float32)
    entries = attention.starts, attention.offsets, attention.weights, attention.is_nearest
    _sum_tokens(*entries, strengths, values, learned, own, others)
    shared = np.exp(np.float32(-FOCUS) * own[0])
    return Focus(shared, *(own + shared * others))


@kernel()
def _measure(
    starts: Ints,
    aspects: Ints,
    offsets: Ints,
    terms: Ints,
    by_aspect: Floats,
    pauses: Mask,
    turns: Mask,
    joins: Mask,
    steps: Floats,
    nearest: Floats,
    cues: Ints,
    costs: Floats,
    is_nearest: Mask,
) -> None:
    """`costs` get each token's distance to its mention's closest cue, and then the logarithm of its attention.

    `steps` and `nearest`, the distance to any mention's cue, are room for one sentence.
    """
    first = 0  # of the sentence's mentions
    for mention in range(len(starts)):
        start, offset, aspect = np.uint32(starts[mention]), np.uint32(offsets[mention]), np.uint32(aspects[mention])
        size, strongest, cue = offsets[mention + 1] - offsets[mention], np.float32(-1), 0
        for at in range(size):
            weight = costs[offset + at] = by_aspect[aspect, np.uint32(terms[start + at] + 1)]
            cue, strongest = at if weight > strongest else cue, max(weight, strongest)
            steps[at] = _STEPS[pauses[start + at] + 2 * turns[start + at] + 4 * joins[start + at]]
        cues[mention] = start + cue
        distance = np.float32(np.inf)
        for at in range(size):
            distance = np.float32(0) if costs[offset + at] >= CUE_SHARE * strongest else distance + steps[at]
            costs[offset + at] = distance
        for back in range(size):
            at = max(int(size) - 1 - back, 0)
            distance = costs[offset + at] = min(distance, costs[offset + at])
            nearest[at] = distance if mention == first else min(nearest[at], distance)
            distance += steps[at]
        if mention + 1 == len(starts) or starts[mention + 1] != start:
            for done in range(first, mention + 1):
                offset = np.uint32(offsets[done])
                for at in range(size):
                    is_nearest[offset + at] = costs[offset + at] <= nearest[at]
                    costs[offset + at] = nearest[at] * np.float32(1 - NEAREST_DECAY) - costs[offset + at]
            first = mention + 1


@kernel()
def _sum_tokens(
    starts: Ints,
    offsets: Ints,
    weights: Floats,
    is_nearest: Mask,
    strengths: Floats,
    values: Floats,
    learned: Floats,
    own: Floats,
    others: Floats,
) -> None:
    for mention in range(len(starts)):
        start, offset = np.uint32(starts[mention]), np.uint32(offsets[mention])
        strength = value = taught = far_strength = far_value = far_taught = np.float32(0)
        for at in range(offsets[mention + 1] - offsets[mention]):
            near = weights[offset + at] * np.float32(is_nearest[offset + at])
            far, token = weights[offset + at] - near, start + at
            strength, far_strength = strength + near * strengths[token], far_strength + far * strengths[token]
            value, far_value = value + near * values[token], far_value + far * values[token]
            taught, far_taught = taught + near * learned[token], far_taught + far * learned[token]
        own[0, mention], own[1, mention], own[2, mention] = strength, value, taught
        others[0, mention], others[1, mention], others[2, mention] = far_strength, far_value, far_taught
