"""Finds a language's listed words in a text, and tells its nouns and qualities by the words around them."""

import unicodedata
from functools import cache

import numpy as np

from graphaspect.aspects.discovery.words import Words, discovery_words
from graphaspect.runtime.arrays import Keys, Mask, Places
from graphaspect.text import NEGATION, STOP, Parsed, parse
from graphaspect.text.keys import key_of
from graphaspect.text.language import COPULA
from graphaspect.text.scanner import AFTER_BREAK, AFTER_PAUSE, AFTER_SLASH
from graphaspect.text.stems import without_accents

# Set by reading the terms of French and Chinese reviews.
GRADED_SHARE, PSEUDO_USES = 0.12, 6  # of a quality's uses have a word such as "very"; added to its uses
_FIRST_SIGN = "\u3400"  # from here on, in Chinese and Korean, one character may be a word


def list_keys(text: Parsed) -> Keys:
    """The key by which each of a text's distinct tokens is looked up in its language's lists."""
    return text.stem_keys if discovery_words(text.language).by_stem else text.spelling_keys


@cache
def keys_of(words: Words, language: str) -> Keys:
    """What `list_keys` gives where a text has these words."""
    if not discovery_words(language).by_stem:
        return np.array(
            [*map(key_of, sorted({*words, *(map(without_accents, words) if language != "en" else ())}))], np.int64
        )
    listed = parse(sorted(words), language)
    is_whole = np.diff(listed.token_bounds) == 1
    return listed.stem_keys[listed.tokens[listed.token_bounds[:-1][is_whole]]]


def is_lone_letter(text: Parsed, places: Places) -> Mask:
    """Whether each of these tokens is a single character, and no word for that."""
    is_short = text.stops[places] - text.starts[places] < 2
    return is_short & ~are_words(text)[text.tokens[places]] if text.language != "en" else is_short


def are_words(text: Parsed) -> Mask:
    """Whether each distinct token is a word, and no number, symbol or lone letter."""

    def is_word(spelling: str) -> bool:
        letters = spelling.replace("'", "")
        is_spelled = letters.isalpha() or all(unicodedata.category(letter)[0] in "LM" for letter in letters)
        return is_spelled and (len(spelling) > 1 or (spelling >= _FIRST_SIGN and text.language != "en"))

    return np.fromiter(map(is_word, text.spellings), np.bool_, len(text.spellings))


class Neighbours:
    """What stands before and after each token of a text, with no punctuation between."""

    def __init__(self, text: Parsed) -> None:
        self.text, self.words = text, discovery_words(text.language)
        self.opens_sentence = np.zeros(len(text.tokens), np.bool_)
        self.opens_sentence[text.sentence_bounds[:-1]] = True
        self.joined = ~self.opens_sentence & (text.marks & (AFTER_PAUSE | AFTER_BREAK | AFTER_SLASH) == 0)
        self.stems = np.unique(text.stem_keys, return_inverse=True)[1][text.tokens]

    def among(self, words: Words) -> Mask:
        return np.isin(list_keys(self.text), keys_of(words, self.text.language))[self.text.tokens]

    def flagged(self, flag: int) -> Mask:
        return (self.text.flags & flag > 0)[self.text.tokens]

    def after(self, marked: Mask) -> Mask:
        return np.append(False, marked[:-1]) & self.joined

    def before(self, marked: Mask) -> Mask:
        return np.append((marked & self.joined)[1:], False)

    def qualities(self) -> Mask:
        """Where no lexicon is at hand: the listed qualities, and words that often have a "very"."""
        words, is_content = self.words, ~self.flagged(STOP)
        is_graded = self.after(self.among(words.intensifiers)) | self.before(self.among(words.late_intensifiers))
        forms = self.stems if words.by_stem else self.text.tokens  # "rapide" is one, and "rapidité" is not
        shares = np.bincount(forms, is_graded) / (np.bincount(forms) + PSEUDO_USES)
        return (shares[forms] >= GRADED_SHARE) & is_content | self.among(words.qualities)

    def predicates(self) -> Mask:
        """The tokens that say what something is like, by the lists and the next words alone: "est cher", "很 脏"."""
        words = self.words
        leads = self.flagged(COPULA | NEGATION) | self.among(words.copulas | words.intensifiers)
        return self.after(leads) | self.before(self.among(words.late_intensifiers)) | self.among(words.qualities)

    def subjects(self, opinions: Mask) -> Mask:
        """The tokens of which something is said next: "prix (est) (très) élevé", "房间 (不) 干净"."""
        words = self.words
        is_subject = self.before(self.flagged(COPULA) | self.among(words.copulas))
        if words.has_intensifiers:
            grades = self.among(words.intensifiers) | self.flagged(NEGATION)
            is_subject |= self.before(opinions | grades & self.before(opinions | grades)) & ~opinions
        return is_subject

    def marked_nouns(self, opinions: Mask) -> Mask:
        """The tokens that are plainly nouns by what follows them."""
        return self.subjects(opinions) | self.before(self.among(self.words.postpositions))
