"""What each token of a sample can be in the name of a theme."""

from dataclasses import dataclass

import numpy as np

from graphaspect.runtime.arrays import Doubles, Ints, Mask
from graphaspect.runtime.gather import gather
from graphaspect.text import NEGATION
from graphaspect.themes.clauses import COMPLAINT, Clauses
from graphaspect.themes.cues import Matches
from graphaspect.themes.terms import JUDGING_VALENCE, Terms
from graphaspect.themes.words import Kind

NO_CUE = -1
VAGUE_WEIGHT, QUALITY_WEIGHT = 0.1, 0.7  # set by reading the themes of real reviews


@dataclass(frozen=True)
class Roles:
    """The arrays have a value for each token."""

    is_specific: Mask
    is_quality: Mask
    is_thing: Mask  # a specific noun
    is_subject: Mask  # a noun or a listed word, which is specific and doesn't judge
    is_fault: Mask  # or a merit: its term is specific and judges wherever it stands, as "rude" does and "slow" doesn't
    judges: Mask  # here, it says what is wrong or right
    cue_of: Ints  # the theme whose cue it is by itself, or NO_CUE
    weights: Doubles  # how much it tells: the more, the rarer its term


def find_roles(clauses: Clauses, terms: Terms, matches: Matches, opinion: int) -> Roles:
    polarity, size = clauses.polarity, len(clauses.text.tokens)
    numbers = np.full(size, len(terms.keys), np.int32)
    numbers[terms.places] = terms.numbers

    def of_tokens(is_so: Mask) -> Mask:
        return gather(np.append(is_so, False), numbers)

    # Only a lexicon tells "long wait" from "long pants".
    judges = of_tokens(terms.judge(opinion) | terms.is_quality & (not polarity.has_lexicon))
    is_plain = (polarity.negated == 0) & of_tokens(terms.is_specific | terms.is_quality)
    judges |= is_plain & (polarity.valences * opinion >= JUDGING_VALENCE)
    if opinion == COMPLAINT:
        objects = (clauses.text.flags & NEGATION > 0) | (clauses.kinds & Kind.OPENER.value > 0)
        judges |= gather(objects, clauses.text.tokens)
    cue_of, singles = np.full(size, NO_CUE, np.int32), matches.where(matches.firsts == matches.lasts)
    cue_of[singles.firsts] = singles.themes
    weights = np.log(1 + len(terms.places) / (1 + terms.uses))
    weights *= np.select([terms.is_vague, terms.is_quality], [VAGUE_WEIGHT, QUALITY_WEIGHT], 1)
    return Roles(
        is_specific=of_tokens(terms.is_specific),
        is_quality=of_tokens(terms.is_quality),
        is_thing=of_tokens(terms.is_noun & ~terms.is_vague),
        is_subject=of_tokens((terms.is_noun | terms.is_listed) & terms.is_specific & ~terms.judge(opinion)),
        is_fault=of_tokens(terms.is_specific & terms.judge(opinion)),
        judges=judges,
        cue_of=cue_of,
        weights=gather(np.append(weights, 0), numbers),
    )
