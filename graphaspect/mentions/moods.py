"""What a clause's mood does to its opinion words: a wish, a fear, a comparison, an excess, or a long wait.

Each rule works on one clause, in place. It sets `valences`, and `factors` for what ratings have taught of its words.
"""

import math
from enum import IntEnum

import numpy as np

from graphaspect.mentions.grammar import Role
from graphaspect.runtime.arrays import Bytes, Floats, Ints, Mask
from graphaspect.runtime.kernel import kernel, subroutine
from graphaspect.text.language import COPULA, STOP

# On the lexicon's scale. Set by judgement, and checked on model-labelled sentences.
WISH_VALENCE = EXCESS_VALENCE = WAIT_VALENCE = -2.0
COMPARATIVE_VALENCE, HEDGED_VALENCE, INTENSITY = 1.5, -1.3, 1.3
DENIED_VALENCE = 0.5  # of a fault that was none
CONCEDED_SHARE = 0.7  # of a fault that a "but" follows
PROMISE_REACH = 6  # tokens: "asked for a nice quiet room", "away from all the street noise"
RIVAL_REACH = 3  # tokens before a rival's name that describe it: "the rather grim other hotel"
EXCEPTION_VALENCE = 2.5
LONG_WAIT_MINUTES = 15
FORGONE_VALENCE = -0.75  # the mildest complaint on which praise can hang

# The roles that call for each rule, as bits.
_EXCESS_ROLES = 1 << Role.TOO | 1 << Role.ENOUGH
_HEDGE_ROLES = 1 << Role.HEDGE | 1 << Role.LITTLE
_DEGREE_ROLES = 1 << Role.INTENSIFIER | _HEDGE_ROLES
_EVENT_ROLES = 1 << Role.WAITING | 1 << Role.REPEATEDLY
_COMPARATIVE_ROLES = 1 << Role.BETTER | 1 << Role.WORSE
_COMPARISON_ROLES = _COMPARATIVE_ROLES | 1 << Role.RIVAL | 1 << Role.PAST
_WISH_ROLES = 1 << Role.WISH | 1 << Role.CONDITIONAL | 1 << Role.POSSIBILITY
_FEAR_ROLES = 1 << Role.FEAR | 1 << Role.PROMISE | 1 << Role.SHELTER | 1 << Role.DENIAL | 1 << Role.TROUBLE


class Muted(IntEnum):
    """The sign of what `_mute` silences. numba would compile it anew for each plain number."""

    COMPLAINTS = -1
    ALL = 0
    PRAISE = 1


@kernel()
def apply_moods(
    clauses: Ints,
    sentence_starts: Mask,
    roles: Bytes,
    negated: Bytes,
    flags: Bytes,
    tokens: Ints,
    numbers: Floats,
    valences: Floats,
    factors: Bytes,
) -> None:
    """`clauses` are the clauses' bounds and `numbers` are by distinct token. The rest have a value for each token."""
    sentence = 0
    for clause in range(len(clauses) - 1):
        start, stop = clauses[clause], clauses[clause + 1]
        present = 1 << int(roles[start])  # a plain 0 would have numba compile each rule twice
        if sentence_starts[start]:
            sentence = start
        for at in range(max(start + 1, 0), stop):
            present |= 1 << int(roles[at])
        if roles[start] == Role.BUT:
            _concede(sentence, start, valences)
        if present & _EXCESS_ROLES:
            _excess(start, stop, roles, negated, flags, valences, factors)
        if present & _DEGREE_ROLES:
            _degree(start, stop, roles, negated, flags, valences)
        if present & _EVENT_ROLES:
            _events(start, stop, present, roles, negated, tokens, numbers, valences)
        if present & _COMPARISON_ROLES:
            _comparison(start, stop, present, roles, negated, flags, valences, factors)
        if present & _WISH_ROLES:
            _wish(start, stop, present, roles, negated, valences, factors)
        if present & _FEAR_ROLES:
            _fear(sentence, start, stop, roles, negated, valences, factors)
        if roles[start] != Role.BUT and (_has(present, Role.EXCEPTION) or _has(present, Role.LIKEWISE)):
            _exception(sentence, start, stop, roles, valences)
        if _has(present, Role.PURPOSE):
            _forgone(start, stop, roles, flags, valences, factors)


@subroutine
def _has(present: int, role: int) -> bool:
    return present >> role & 1 == 1


@subroutine
def _any(start: int, stop: int, valences: Floats) -> bool:
    """Whether any of these tokens has a valence. A slice's own methods take far longer to compile."""
    while start < stop and valences[start] == 0:
        start += 1
    return start < stop


@subroutine
def _sum(start: int, stop: int, valences: Floats) -> np.float32:
    total = np.float32(0)
    for at in range(start, stop):
        total += valences[at]
    return total


@subroutine
def _mute(start: int, stop: int, muted: Muted, valences: Floats, factors: Bytes) -> None:
    for at in range(start, stop):
        if valences[at] * muted.value >= 0:
            valences[at] = factors[at] = 0


@subroutine
def _concede(start: int, stop: int, valences: Floats) -> None:
    for at in range(start, stop):
        valences[at] = max(valences[at], valences[at] * CONCEDED_SHARE)


@subroutine
def _excess(
    start: int, stop: int, roles: Bytes, negated: Bytes, flags: Bytes, valences: Floats, factors: Bytes
) -> None:
    """ "Too busy to be polite" and "not warm enough" are complaints, whatever their words."""
    for at in range(start, stop):
        if roles[at] == Role.TOO and at + 1 < stop and not negated[at] and not flags[at + 1] & STOP:
            _mute(at, stop, Muted.PRAISE, valences, factors)
            valences[at + 1] = min(valences[at + 1], EXCESS_VALENCE)
        elif roles[at] == Role.ENOUGH and 0 < negated[at] <= 2 and roles[at - negated[at]] != Role.NEVER:
            valences[at] = EXCESS_VALENCE


@subroutine
def _degree(start: int, stop: int, roles: Bytes, negated: Bytes, flags: Bytes, valences: Floats) -> None:
    """ "Very" strengthens the next word. "A bit" softens a fault, so what it softens is one: "a bit firm"."""
    for at in range(start, stop - 1):
        if roles[at] == Role.INTENSIFIER and not negated[at]:
            valences[at + 1] *= INTENSITY
            valences[at] *= valences[at + 1] == 0  # "terribly good"
        elif _has(_HEDGE_ROLES, roles[at]) and at + 2 < stop and not flags[at + 2] & STOP:
            is_predicate = at + 3 == stop or flags[at + 3] & STOP > 0  # unlike "is a little Italian place"
            if roles[at] == Role.LITTLE and at > start and not flags[at - 1] & COPULA:  # "left us a little card"
                is_predicate = False
            if valences[at + 2] < 0 or (valences[at + 2] == 0 and is_predicate and roles[at + 2] != Role.BETTER):
                valences[at + 2] = min(valences[at + 2], HEDGED_VALENCE)


@subroutine
def _events(
    start: int, stop: int, present: int, roles: Bytes, negated: Bytes, tokens: Ints, numbers: Floats, valences: Floats
) -> None:
    """A long wait, and a request made several times, are complaints."""
    for at in range(start, stop):
        is_long = roles[at] == Role.HOURS or (
            roles[at] == Role.MINUTES and at > start and numbers[tokens[at - 1]] >= LONG_WAIT_MINUTES
        )
        is_repeated = roles[at] == Role.REPEATEDLY and _has(present, Role.REQUEST)
        if (
            (is_long and _has(present, Role.WAITING) and not _has(present, Role.TRAVEL)) or is_repeated
        ) and not negated[at]:
            valences[at] = WAIT_VALENCE


@subroutine
def _comparison(
    start: int, stop: int, present: int, roles: Bytes, negated: Bytes, flags: Bytes, valences: Floats, factors: Bytes
) -> None:
    """What is better at a rival's, or used to be good, is a complaint. Whatever else is said of a rival is nothing."""
    standard, is_of_other, compares = stop, False, False
    for at in range(start, stop):  # "more" alone is as often a number: "there are more shops nearby"
        if _has(_COMPARATIVE_ROLES, roles[at]):
            compares |= not flags[at] & STOP or (at + 1 < stop and valences[at + 1] != 0)
    for at in range(start, stop):
        role = roles[at]
        if role == Role.STANDARD and standard == stop:
            standard = at
        elif (role == Role.RIVAL and negated[at] != 1) or role == Role.PAST or (role == Role.ELSEWHERE and compares):
            if at > standard:  # "better than our last hotel" is about this one
                _mute(at, at + 1 if standard == start else stop, Muted.ALL, valences, factors)
                break
            if not compares and _any(start, at - RIVAL_REACH, valences):
                _mute(
                    at - RIVAL_REACH, stop, Muted.ALL, valences, factors
                )  # "a poor bed by the standards of other hotels"
                return
            is_of_other = True
    if not is_of_other:
        for at in range(start, min(standard, stop - 1)):
            if negated[at] or flags[at] & STOP or not _has(_COMPARATIVE_ROLES, roles[at]):
                continue
            if standard == at + 1 and valences[at] == 0:  # "smaller than we hoped"
                valences[at] = COMPARATIVE_VALENCE if roles[at] == Role.BETTER else -COMPARATIVE_VALENCE
            elif standard == stop and not flags[at + 1] & STOP:  # "for better food" says nothing of what there is
                _mute(at, at + 1, Muted.PRAISE, valences, factors)
        return
    for at in range(start, standard):
        factors[at] = 0
        if _has(_COMPARATIVE_ROLES, roles[at]) and valences[at] == 0 and at + 1 < stop and valences[at + 1] == 0:
            valences[at] = (
                COMPARATIVE_VALENCE if (roles[at] == Role.BETTER) != (negated[at] > 0) else -COMPARATIVE_VALENCE
            )
        is_compared = _has(_COMPARATIVE_ROLES, roles[at]) or (at > start and _has(_COMPARATIVE_ROLES, roles[at - 1]))
        valences[at] = -valences[at] if is_compared or (_has(present, Role.PAST) and valences[at] > 0) else 0


@subroutine
def _wish(start: int, stop: int, present: int, roles: Bytes, negated: Bytes, valences: Floats, factors: Bytes) -> None:
    """What is wished for, needed, or could be better, is missing."""
    possible = -1
    for at in range(start, stop):
        if roles[at] == Role.POSSIBILITY and not negated[at]:
            possible = at
        is_wish = roles[at] == Role.WISH and not negated[at]
        if roles[at] == Role.CONDITIONAL:  # "would be perfect with a pool"
            is_wish = not negated[at] and _sum(at + 1, min(at + 5, stop), valences) > 1
        if is_wish or (roles[at] == Role.BETTER and not negated[at] and possible >= 0 and at - possible <= 6):
            first = at if is_wish else possible
            _mute(start, stop, Muted.PRAISE, valences, factors)
            valences[first] = min(valences[first], WISH_VALENCE)
            return


@subroutine
def _fear(sentence: int, start: int, stop: int, roles: Bytes, negated: Bytes, valences: Floats, factors: Bytes) -> None:
    """What was only feared, reported or promised isn't so, and nor is a fault that is kept away or later denied."""
    for at in range(start, stop):
        if roles[at] == Role.FEAR:
            _mute(max(start, at - 1), stop, Muted.ALL, valences, factors)
        elif (roles[at] == Role.PROMISE or roles[at] == Role.SHELTER) and not negated[at]:
            muted = Muted.PRAISE if roles[at] == Role.PROMISE else Muted.COMPLAINTS
            _mute(at, min(at + PROMISE_REACH, stop), muted, valences, factors)
        elif roles[at] == Role.DENIAL or (roles[at] == Role.TROUBLE and negated[at]):
            _mute(sentence, stop, Muted.COMPLAINTS, valences, factors)
            valences[at] = max(valences[at], np.float32(DENIED_VALENCE))


@subroutine
def _exception(sentence: int, start: int, stop: int, roles: Bytes, valences: Floats) -> None:
    """In "all was lovely except the wifi", what is excepted is the opposite of the rest.

    What is likened to the rest, "as was the wifi", is the same.
    """
    for at in range(start, stop):
        if (roles[at] == Role.EXCEPTION or roles[at] == Role.LIKEWISE) and not _any(at, stop, valences):
            rest = _sum(sentence, at, valences) * (1 if roles[at] == Role.LIKEWISE else -1)
            valences[at] = math.copysign(EXCEPTION_VALENCE, rest) if abs(rest) > 1 else 0


@subroutine
def _forgone(start: int, stop: int, roles: Bytes, flags: Bytes, valences: Floats, factors: Bytes) -> None:
    """Praise that hangs on a complaint names what was missed: "a waste of a fine view", "no place for a quiet meal"."""
    while start < stop and valences[start] > FORGONE_VALENCE:  # most clauses hold no complaint
        start += 1
    has_fault = hangs = False
    for at in range(start, stop):
        if roles[at] == Role.AND or flags[at] & COPULA:
            has_fault = hangs = False
        if valences[at] <= FORGONE_VALENCE:
            has_fault = True
        elif hangs and valences[at] > 0:
            valences[at] = factors[at] = 0
        elif has_fault and roles[at] == Role.PURPOSE:
            hangs = True
