"""How favourable each mention is, from the lexicon and from what overall stars have taught."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from graphaspect.mentions.attention import focus
from graphaspect.mentions.detection import Mentions
from graphaspect.mentions.polarity import Polarity
from graphaspect.mentions.verdicts import names_aspect, verdicts_of
from graphaspect.runtime.arrays import Floats, Ints
from graphaspect.text.parsing import Parsed

# All set by judgement. Values are on the lexicon's scale, from about -3 to 3.
LEARNED_WEIGHT, LEARNED_ALONE = 1.2, 2.0  # of learned values: beside a lexicon, and in a language that has none
LEARNED_NOISE = 0.3  # a learned value below this is no opinion
PRO, CON = 2.0, -2.5  # the valence of merely standing among the pros or the cons
BARE_MENTION_STRENGTH = 0.3  # what a mention with no opinion word still has
HALF_MASS_STRENGTH = 1.5  # the strength of opinion at which a mention's mass is one half
STARS_SCALE, SENTIMENT_SCALE = 2.5, 4  # the scores that go three quarters of the way to either end


@dataclass(frozen=True)
class Opinions:
    scores: Floats  # for each mention, from its words alone: positive for praise, negative for a complaint
    stars: Floats  # for each mention, from 1 to 5: from the words near its cue, and its review's own stars
    verdicts: NDArray[np.int8]  # for each mention: 1 for praise, -1 for a complaint and 0 for a mere mention
    mass: Floats  # for each mention, from 0 to 1: one with no opinion in it counts for little
    token_values: Floats  # what each token adds to the score of a mention that attends to it fully
    token_strengths: Floats  # how strong an opinion each token is, of either sign
    sides: Floats  # for each sentence: PRO, CON or 0

    @property
    def sentiment(self) -> Floats:
        """Each mention's sentiment, from -1 to 1: slower to reach either end than stars, which suits averaging."""
        return np.tanh(self.scores / SENTIMENT_SCALE)


def pros_and_cons(text: Parsed, pros_starts: Ints, cons_starts: Ints) -> Floats:
    """Each sentence's side, PRO, CON or 0, from the offsets at which its document's pros and cons begin."""
    sides, reviews = np.zeros(len(text.sentence_starts), np.float32), text.sentence_reviews
    sides[text.sentence_starts >= pros_starts[reviews]] = PRO
    sides[text.sentence_starts >= cons_starts[reviews]] = CON
    return sides


def judge_mentions(mentions: Mentions, polarity: Polarity, learned: Floats, sides: Floats, overall: Floats) -> Opinions:
    """The mentions' opinions.

    `learned` is what overall stars say of each token, and is used up. `sides` is from `pros_and_cons`, and `overall`
    has each review's own stars or NaN.
    """
    learned = _in_context(polarity, learned)
    values, strengths = _token_values(polarity, learned), _token_strengths(polarity, learned)
    learned *= ~names_aspect(mentions.is_seed, polarity)  # which goes with good or bad reviews, but is no opinion
    sums, own_sides = focus(mentions.attention, strengths, values, learned), sides[mentions.sentences]
    strength = sums.strength + np.abs(own_sides) + BARE_MENTION_STRENGTH
    mass = strength / (strength + HALF_MASS_STRENGTH)
    scores = sums.value + own_sides
    margins, verdicts = verdicts_of(mentions, polarity, sums, own_sides, overall[mentions.reviews])
    return Opinions(scores, 3 + 2 * np.tanh(margins / STARS_SCALE), verdicts, mass, values, strengths, sides)


def token_opinions(polarity: Polarity, learned: Floats) -> Floats:
    """`Opinions.token_values`, for a text whose mentions aren't needed. `learned` is used up."""
    return _token_values(polarity, _in_context(polarity, learned))


def _in_context(polarity: Polarity, learned: Floats) -> Floats:
    learned *= polarity.factors if polarity.has_lexicon else np.float32(LEARNED_ALONE)
    return learned


def _token_values(polarity: Polarity, learned: Floats) -> Floats:
    """Few ratings give small learned values, so the lexicon then leads."""
    if not polarity.has_lexicon:
        return learned.copy()
    values = np.float32(LEARNED_WEIGHT) * learned
    values[polarity.voiced] += polarity.stated
    return values


def _token_strengths(polarity: Polarity, learned: Floats) -> Floats:
    if not polarity.has_lexicon:
        return np.maximum(np.abs(learned) - np.float32(LEARNED_NOISE), 0)
    return np.abs(polarity.valences)
