"""What a language says about each word: its stem, and whether it is a stop word, a negation or a contrast."""

import re
import threading
import unicodedata
from functools import cache

import numpy as np

from graphaspect.runtime.arrays import Ints, Keys
from graphaspect.text.keys import KeyIndex, key_of
from graphaspect.text.rules import Rules, any_of, listed, rules_of
from graphaspect.text.scanner import Distinct
from graphaspect.text.segmentation import segmenter_for
from graphaspect.text.stems import Stemmer, english_stemmer, without_accents

STOP, NEGATION, CONTRAST, COPULA, OPENER, SUBORDINATOR, STRETCHED = 1, 2, 4, 8, 16, 32, 64
# How a word takes part in a negation: it turns what follows, or what goes before; it does so only as a suffix, or only
# after a word such as the French "ne"; it is that word.
EARLY, LATE, SUFFIX, PAIRED, PAIR_OPENER = 1, 2, 4, 8, 16
NEGATION_SHIFT = 8  # bits: where those stand among a word's flags, until a parsed text parts them
NO_NUMBER = -1
SHORTEST_UNACCENTED = 3  # letters of a listed word that counts without its accents: Turkish "şu" is no "su"
LONGEST_STEMMED_WORD = 50  # characters, set by judgement: a longer token is taken for no word
_THRICE, _NUMBER = re.compile(r"(.)\1\1"), re.compile(r"[0-9]{1,3}(?:[.,][0-9])?")
_APOSTROPHES = str.maketrans("’`´", "'''")
_LISTS = {
    "stop_words": STOP,
    "contrasts": STOP | CONTRAST,
    "copulas": STOP | COPULA,
    "openers": OPENER,
    "subordinators": SUBORDINATOR,
    "negations": STOP | NEGATION | EARLY << NEGATION_SHIFT,
    "late_negations": STOP | NEGATION | LATE << NEGATION_SHIFT,
    "negating_suffixes": STOP | NEGATION | (LATE | SUFFIX) << NEGATION_SHIFT,
    "paired_negations": STOP | (EARLY | LATE | PAIRED) << NEGATION_SHIFT,
    "negation_openers": STOP | NEGATION | PAIR_OPENER << NEGATION_SHIFT,
    "particles": STOP,
    "after_consonant": STOP,
    "after_vowel": STOP,
}


class _WordFlags:
    """The flags that a language's lists give to words. It contains the words that have any."""

    def __init__(self, rules: Rules) -> None:
        self._words: dict[str, int] = {}
        self._patterns = []
        for name, flags in _LISTS.items():
            entries = listed(rules, name)
            if patterns := [entry for entry in entries if re.search(r"[.\[(]", entry)]:
                self._patterns.append((re.compile(any_of(patterns)), flags))
            if not rules.get("keeps_accents"):
                entries += [without_accents(entry) for entry in entries if len(entry) >= SHORTEST_UNACCENTED]
            self._words |= {word: self._words.get(word, 0) | flags for word in entries}

    def of(self, spelling: str) -> int:
        flags = self._words.get(spelling, 0)
        for pattern, more in self._patterns:
            if pattern.fullmatch(spelling):
                flags |= more
        return flags

    def __contains__(self, spelling: object) -> bool:
        return isinstance(spelling, str) and self.of(spelling) > 0


class Language:
    """A language's rules, and every word that it has met, so that each is stemmed once in a process."""

    def __init__(self, code: str) -> None:
        self.code, rules = code, rules_of(code)
        self.elided = frozenset(listed(rules, "elided"))
        self.has_openers, self.segmenter = "openers" in rules, segmenter_for(rules)
        self._flags = _WordFlags(rules)
        self._numbers: dict[str, int] = rules.get("numbers", {})
        self._stem = english_stemmer() if code == "en" else Stemmer(rules, self._flags)
        self._lock, self._index = threading.Lock(), KeyIndex(np.zeros(0, np.int64))
        self._facts = np.zeros((0, 4), np.int64)
        self.forms = np.zeros((2, 0), object)  # the words' spellings, and their stems

    def describe(self, words: Distinct) -> tuple[Ints, Keys]:
        """The words' places in `forms`, and rows of spelling keys, stem keys, flags and tenths."""
        with self._lock:
            places = self._index.find(words.keys)
            if len(new := np.flatnonzero(places < 0)):
                places[new] = self._learn(words.keys[new], [*map(_normalised, words.written(new))])
        return places, self._facts.take(places, axis=0).T.copy()

    def _learn(self, keys: Keys, spellings: list[str]) -> Ints:
        stems, facts = list[str](), list[int]()
        for spelling in spellings:
            is_word = len(spelling) <= LONGEST_STEMMED_WORD and any(map(str.isalpha, spelling))
            stem = self._stem(spelling) if is_word else spelling
            flags = (self._flags.of(spelling) or STRETCHED * bool(_THRICE.search(spelling))) if is_word else STOP
            stems.append(spelling if stem == spelling else stem)  # one string for both
            facts += key_of(spelling), term_key(stem, self.code), flags, self._tenths(spelling)
        known, total = len(self._index.keys), len(self._index.keys) + len(keys)
        if total > len(self._facts):
            self._facts = np.pad(self._facts, ((0, total), (0, 0)))
            self.forms = np.hstack([self.forms, np.empty((2, total), object)])
        self._facts[known:total] = np.array(facts, np.int64).reshape(-1, 4)
        self.forms[0, known:total], self.forms[1, known:total] = spellings, stems
        return self._index.add(keys)

    def _tenths(self, spelling: str) -> int:
        """Ten times the small number that a token is, or NO_NUMBER."""
        if spelling[0].isdigit() and _NUMBER.fullmatch(spelling):
            return round(10 * float(spelling.replace(",", ".")))
        return 10 * self._numbers[spelling] if spelling in self._numbers else NO_NUMBER


def term_key(term: str, language: str) -> int:
    """The key of a stem or a seed. The same letters are another term in another language."""
    return key_of(term if language == "en" else f"{language}:{term}")


def _normalised(written: str) -> str:
    """A word's spelling, folded as the scanner folds it: İ is i, with no extra dot."""
    if written.isascii():
        return written.lower().replace("`", "'")
    return unicodedata.normalize("NFC", written.replace("İ", "i").lower()).translate(_APOSTROPHES)


@cache
def language_of(code: str) -> Language:
    return Language(code)
