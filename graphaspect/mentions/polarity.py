"""Each token's polarity in its context: the lexicon's valence, turned by negation and by its clause's mood."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from graphaspect.aspects.discovery.word_classes import Neighbours
from graphaspect.mentions.grammar import Role, find_roles
from graphaspect.mentions.item_names import in_item_name
from graphaspect.mentions.lexicon import Lexicon
from graphaspect.mentions.moods import apply_moods
from graphaspect.mentions.negations import negate
from graphaspect.mentions.qualities import rate_qualities
from graphaspect.mentions.written_ratings import written_ratings
from graphaspect.runtime.arrays import Bytes, Floats, Ints, Mask, Places
from graphaspect.runtime.gather import gather
from graphaspect.text.language import CONTRAST, COPULA, STOP
from graphaspect.text.parsing import Parsed
from graphaspect.text.phrases import COVERED
from graphaspect.text.scanner import AFTER_BREAK, AFTER_PAUSE, CAPITAL, SHOUTED

COMPLAINT_WEIGHT = 1.3  # set by judgement: complaints are put more mildly than praise
# By role: it holds even at the start of an idiom.
_OPENS_MOOD = np.isin(range(len(Role)), [Role.WISH, Role.CONDITIONAL, Role.HEDGE, Role.SHELTER, Role.TROUBLE])


@dataclass(frozen=True)
class Polarity:
    """The arrays have a value for each token."""

    valences: Floats  # a phrase's valence stands on its first token
    factors: Bytes  # 1 where what ratings taught of the token holds: 0 in a wish, a fear or a rival's description
    matches: Ints  # the lexicon's entries, as `Phrases.match` gives them
    negated: Bytes  # how far off the negation that turns this one stands, or 0, as `negation_distances` gives it
    pauses: Mask  # a pause precedes it; a written rating has one after it, and none before
    conjunctions: Mask  # "and" and "or"
    turns: Mask  # it starts a contrasting clause
    extends: Mask  # it carries on the phrase before it, as a noun does after its adjective
    in_name: Mask  # part of the item's own name
    copulas: Mask  # the verbs of being
    predicates: Mask  # with no lexicon to tell: it says what something is like
    has_lexicon: bool

    @cached_property
    def voiced(self) -> Places:
        """The tokens that have a valence."""
        return np.flatnonzero(self.valences != 0)

    @cached_property
    def stated(self) -> Floats:
        """The valences of those that are `voiced`, with praise and complaints on an equal footing."""
        valences = self.valences[self.voiced]
        return np.minimum(valences, valences * np.float32(COMPLAINT_WEIGHT))


def read_polarity(text: Parsed, item_names: Iterable[str], lexicon: Lexicon) -> Polarity:
    """The tokens' polarity. `item_names` holds, for each document, the name of the item that it reviews."""
    language, in_name = text.language, in_item_name(text, item_names, text.language)
    matches, roles, has_lexicon = lexicon.match(text), find_roles(text, language), len(lexicon.valences) > 0
    flags, sentence_starts = gather(text.flags, text.tokens), np.zeros(len(matches), np.bool_)
    sentence_starts[text.sentence_bounds[:-1]] = True
    is_stop, is_contrast = flags & STOP > 0, flags & CONTRAST > 0
    pauses, breaks = text.marks & AFTER_PAUSE > 0, text.marks & AFTER_BREAK > 0
    always_begins = sentence_starts | breaks | is_contrast

    listed = np.flatnonzero((matches >= 0) & ~in_name & ~_in_place_name(text, roles, sentence_starts))
    valences = np.zeros(len(matches), np.float32)
    valences[listed] = lexicon.valences[matches[listed]]
    # An idiom's valence already allows for the grammar inside it: "couldn't be better".
    covered = matches == COVERED
    is_fixed = in_name | covered | np.roll(covered, -1)
    fixed = np.flatnonzero(is_fixed)
    roles[fixed[in_name[fixed] | covered[fixed] | ~_OPENS_MOOD[roles[fixed]]]] = Role.NONE
    extends = ~(always_begins | pauses | is_stop)
    rate_qualities(text, language, extends, sentence_starts, is_fixed, valences)
    negated, factors = negate(text, roles, in_name, is_fixed, has_lexicon, valences)

    starts, stops, ratings = written_ratings(text, roles)
    valences[starts], pauses[starts] = ratings, False
    is_exception = roles == Role.EXCEPTION.value
    pauses[stops[stops < len(pauses)]] = pauses[is_exception] = True
    clauses = np.append(np.flatnonzero(always_begins | pauses), len(matches))
    apply_moods(clauses, sentence_starts, roles, negated, flags, text.tokens, text.numbers, valences, factors)

    is_aside = np.roll(pauses, -1) | np.roll(roles == Role.NEGATOR.value, 1)  # "the food, however, was", "anything but"
    return Polarity(
        valences=valences,
        factors=factors,
        matches=matches,
        negated=negated,
        pauses=pauses,
        conjunctions=(roles == Role.AND.value) | (roles == Role.EITHER.value),
        turns=breaks | (is_contrast & ~is_aside) | is_exception,
        extends=extends,
        in_name=in_name,
        copulas=flags & COPULA > 0,
        predicates=np.zeros(len(matches), np.bool_) if has_lexicon else Neighbours(text).predicates(),
        has_lexicon=has_lexicon,
    )


def _in_place_name(text: Parsed, roles: Bytes, sentence_starts: Mask) -> Mask:
    """The first two words of a name that follows "on" or "in the", as in "on Great Portland Street"."""
    named = np.zeros(len(roles), np.bool_)
    is_title = text.marks & (CAPITAL | SHOUTED) == CAPITAL
    is_title &= ~sentence_starts
    leads = (roles == Role.PLACE.value) | (roles == Role.PURPOSE.value)
    places = np.flatnonzero(leads[:-3] & ~is_title[:-3] & is_title[2:-1])  # the name holds the next token but one
    firsts = places + 1 + (text.flags[text.tokens[places + 1]] & STOP > 0)
    firsts = firsts[is_title[firsts] & is_title[firsts + 1]]
    named[firsts] = named[firsts + 1] = True
    return named
