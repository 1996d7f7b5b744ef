"""A sample's terms, and what its reviews show of each: whether it is a thing, a judgement or too vague to be either."""

from dataclasses import dataclass

import numpy as np

from graphaspect.aspects.discovery.word_classes import Neighbours, is_lone_letter
from graphaspect.aspects.discovery.words import discovery_words
from graphaspect.runtime.arrays import Doubles, Keys, Mask, Places
from graphaspect.runtime.gather import gather
from graphaspect.text.scanner import CAPITAL, SHOUTED
from graphaspect.themes.clauses import Clauses
from graphaspect.themes.words import Kind, has_synonyms

# Shares of a term's uses, set by reading the themes of real reviews.
NOUN_SHARE = 0.2  # at the end of a phrase that an article opens
SUBJECT_SHARE = 0.12  # after a word such as "this", which points at the reviewed thing itself
NAME_SHARE = 0.6  # with a capital, within a clause
LISTED_SHARE = 0.4  # in a spelling that `words.toml` lists
SHARE_PSEUDO_COUNT = 2
JUDGING_VALENCE = 0.8  # on the lexicon's scale, set likewise


@dataclass(frozen=True)
class Terms:
    """A term is a stem with its synonyms. They are numbered by their keys."""

    places: Places  # the tokens that are terms
    numbers: Places  # of those tokens
    keys: Keys  # from here on, for each term
    uses: Places
    is_vague: Mask  # a weak word, a proper name, or a word for the reviewed thing itself
    is_quality: Mask
    is_noun: Mask
    is_listed: Mask  # among the faults or the synonyms
    valences: Doubles  # its mean opinion after negation: the lexicon's, or where there is none, what stars have taught

    @property
    def is_specific(self) -> Mask:
        return ~self.is_vague & ~self.is_quality

    def judge(self, opinion: int) -> Mask:
        """Whether each term says by itself that something is wrong, or right."""
        return self.valences * opinion >= JUDGING_VALENCE


def find_terms(clauses: Clauses) -> Terms:
    text, polarity = clauses.text, clauses.polarity
    places = np.flatnonzero(clauses.is_term)
    places = places[~is_lone_letter(text, places)]
    keys, numbers = np.unique(clauses.keys, return_inverse=True)
    numbers, kinds = gather(numbers, text.tokens[places]), gather(clauses.kinds, text.tokens[places])
    uses = np.bincount(numbers, minlength=len(keys))

    def share(is_so: Mask) -> Doubles:
        return np.bincount(numbers[is_so], minlength=len(keys)) / (uses + SHARE_PSEUDO_COUNT)

    def listed(kind: Kind) -> Mask:
        return share(kinds & kind.value > 0) >= LISTED_SHARE

    is_inner = (clauses.of_tokens[places - 1] == clauses.of_tokens[places]) & (places > 0)
    before = gather(clauses.kinds, text.tokens[places - 1]) * is_inner
    second_before = gather(clauses.kinds, text.tokens.take(places - 2, mode="clip")) * (
        is_inner & polarity.extends[places - 1]
    )
    ends_phrase = ~np.append(polarity.extends, False)[places + 1]
    is_noun = share(((before | second_before) & Kind.ARTICLE.value > 0) & ends_phrase) >= NOUN_SHARE
    is_quality = listed(Kind.QUALITY)
    if discovery_words(text.language).has_intensifiers:
        neighbours = Neighbours(text)
        qualities = neighbours.qualities()
        is_quality |= (share(qualities[places]) >= LISTED_SHARE) & ~listed(Kind.FAULT)
        is_noun |= (
            share(neighbours.marked_nouns(qualities | neighbours.among(neighbours.words.verdicts))[places])
            >= NOUN_SHARE
        )
    is_subject = share(before & Kind.DEMONSTRATIVE.value > 0) >= SUBJECT_SHARE
    is_name = share(is_inner & (text.marks[places] & (CAPITAL | SHOUTED) == CAPITAL)) >= NAME_SHARE
    values = (polarity.valences if polarity.has_lexicon else clauses.values)[places]
    valences = np.bincount(numbers, values, len(keys)) / (uses + SHARE_PSEUDO_COUNT)
    is_vague = listed(Kind.WEAK) | is_subject | is_name
    if not polarity.has_lexicon:
        valences[is_vague] = 0  # "months" goes with few stars, but doesn't say what is wrong
    valences[listed(Kind.FAULT)] = -JUDGING_VALENCE
    is_listed = listed(Kind.FAULT) | has_synonyms(keys, clauses.language)
    return Terms(places, numbers, keys, uses, is_vague, is_quality, is_noun, is_listed, valences)
