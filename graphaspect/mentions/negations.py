"""What negations do to the opinion words that they reach, and what they say where they reach none."""

import numpy as np

from graphaspect.mentions.grammar import Role
from graphaspect.runtime.arrays import Bytes, Floats, Ints, Mask, Places
from graphaspect.text.language import STOP
from graphaspect.text.negation import CLAUSE_RULE, negation_distances, negation_words, negations_of
from graphaspect.text.parsing import Parsed

# Set by judgement, and checked on model-labelled sentences.
NEGATED_PRAISE = -0.8  # a factor: "not good" is nearly as strong as "good"
NEGATED_COMPLAINT = -0.4  # a factor: "not bad" is faint praise
BARE_NEGATION = -0.8  # the valence of a negation that turns no opinion word: "no lift"
OWN_NEGATION = -0.2  # "we didn't order dessert" says less than that
NOBODY_VALENCE = -1.5  # and "nobody came" says more
UNBEATEN_VALENCE = 2.5  # "couldn't be fresher"
SUBJECT_REACH = 2  # tokens from a negation back to its subject: "we did not"
LIST_REACH = 4  # tokens before an "or" that a negation carries over, commas or not: "no stains, hairs or smells"
_DEGREES = np.isin(range(len(Role)), [Role.DEGREE, Role.BETTER, Role.WORSE])  # by role


def negate(
    text: Parsed, roles: Bytes, in_name: Mask, is_fixed: Mask, has_lexicon: bool, valences: Floats
) -> tuple[Bytes, Bytes]:
    """Turn the `valences` in place. Returns `negated` and `factors`, as `Polarity` has them."""
    is_negation = (roles == Role.NEGATOR.value) | (roles == Role.NEVER.value)
    words = negation_words(text)
    is_second = (roles[words] == Role.CONTINUED.value) & is_negation[words - 1]  # "could not" is one negation
    is_negation[words[~is_second]] = True
    negations = np.flatnonzero(is_negation & ~is_fixed)
    valences[negations] = 0
    negated = _scopes(text, negations, roles, in_name, valences)
    reached = np.flatnonzero(negated > 0)
    sources = negations_of(reached, negated)

    # "Never had such a good meal", "can't praise them enough" and "never fails to please" deny nothing.
    is_never = (roles[sources] == Role.NEVER.value) | (roles[sources] == Role.NOBODY.value)
    is_degree = _DEGREES[roles[reached]]
    is_double = roles[reached] == Role.NEGATOR.value
    is_idle = np.zeros(len(roles), np.bool_)
    is_idle[sources[is_never & (is_degree | _before_enough(text, roles)[sources])]] = True
    is_idle[sources[is_double]] = is_idle[reached[is_double]] = True
    valences[reached[is_never & (roles[reached] == Role.BETTER.value) & ~_is_stop(text, reached)]] = UNBEATEN_VALENCE
    turned = reached[(valences[reached] != 0) & ~is_idle[sources]]
    denied_praise = np.minimum(valences[turned] * NEGATED_PRAISE, BARE_NEGATION)  # "not near" says no less than "not"
    valences[turned] = np.where(valences[turned] > 0, denied_praise, valences[turned] * NEGATED_COMPLAINT)

    if has_lexicon:
        is_negation[sources[(valences[reached] != 0) | is_double]] = False
        bare = negations[is_negation[negations] & (roles[negations] != Role.NEGATOR.value)]  # "less than a mile"
        valences[bare] = _bare_valences(text, bare, roles)
    factors, absent = np.ones(len(roles), np.uint8), valences[reached] > 0
    factors[reached[absent]] = factors[sources[absent]] = 0  # ratings blame a fault's name even where it is denied
    return negated, factors


def _scopes(text: Parsed, negations: Places, roles: Bytes, in_name: Mask, valences: Floats) -> Bytes:
    """A negation is spent on its first opinion ("no noise and a lovely bed"), unless a list of them follows."""
    in_list = np.zeros(len(roles), np.bool_)
    in_list[(np.flatnonzero(roles == Role.EITHER.value)[:, None] - np.arange(LIST_REACH)).clip(0)] = True
    ends_opinion = (valences != 0) & np.roll(valences >= 0, -1)  # "no noise problems"
    closing = in_name | (roles == Role.SCOPE_END.value) | (roles == Role.AND.value) | (ends_opinion & ~in_list)
    closing[negations] = False
    bridged = in_list | np.roll(roles == Role.NEGATOR.value, 1)  # "anything but"
    negated = negation_distances(text, negations, CLAUSE_RULE, closing, bridged, valences != 0)
    negated[in_name] = 0
    return negated


def _bare_valences(text: Parsed, bare: Places, roles: Bytes) -> Floats:
    before = np.maximum(bare[:, None] - np.arange(1, SUBJECT_REACH + 1), _sentence_starts(text, bare)[:, None])
    is_own = (roles[before] == Role.WRITER.value).any(axis=1)
    is_own &= roles[bare] != Role.NEVER.value  # "we couldn't" was no choice
    return np.select([roles[bare] == Role.NOBODY.value, is_own], [NOBODY_VALENCE, OWN_NEGATION], BARE_NEGATION)


def _before_enough(text: Parsed, roles: Bytes) -> Mask:
    """The tokens that a sentence's "enough" follows closely."""
    enough = np.flatnonzero(roles == Role.ENOUGH.value)
    before = enough[:, None] - np.arange(2, CLAUSE_RULE.reach + 1)
    found = np.zeros(len(roles), np.bool_)
    found[np.maximum(before, _sentence_starts(text, enough)[:, None])] = True
    return found


def _sentence_starts(text: Parsed, places: Places) -> Ints:
    return text.sentence_bounds[np.searchsorted(text.sentence_bounds, places, "right") - 1]


def _is_stop(text: Parsed, places: Places) -> Mask:
    return text.flags[text.tokens[places]] & STOP > 0
