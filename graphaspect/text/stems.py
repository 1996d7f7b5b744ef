"""Stems, which are the same whether or not a word is written with its accents."""

import re
import unicodedata
from collections.abc import Callable, Container
from typing import Literal

from graphaspect.text.rules import Rules, any_of, listed

# In letters, set by judgement.
SHORTEST_STEM = 2  # Snowball leaves one of the Hindi word for food
SHORTEST_ROOT = 3  # that a listed ending leaves
# Accents on Latin and Greek letters, the vowel points of Hebrew, and Arabic's vowels, hamza and stretching stroke.
_ACCENTS = re.compile(
    "(?<=[a-z\u0370-\u03ff])[\u0300-\u036f]+|(?<=е)\u0308|[\u0591-\u05bd\u05c1\u05c2\u064b-\u0655\u0670\u0640]"
)
_FIRST_VARIANT = "\ufb00"  # ligatures, and letters of full and half width, stand for plain ones
_STROKED = str.maketrans({"ı": "i", "ł": "l", "đ": "d", "ø": "o", "œ": "oe", "æ": "ae", "ß": "ss"})


def without_accents(word: str) -> str:
    """A lower-case word as it is typed in a hurry. Other scripts keep the marks that make letters: й, が."""
    if word.isascii():
        return word
    form: Literal["NFD", "NFKD"] = "NFKD" if max(word) >= _FIRST_VARIANT else "NFD"
    bare = unicodedata.normalize("NFC", _ACCENTS.sub("", unicodedata.normalize(form, word)))
    return bare.translate(_STROKED) or word


# Each of Porter's rules needs one of these. Names and typing slips often have none, and are spared his slow steps.
_PORTER_ENDINGS = tuple("s e y i ed ing ll al er or ion ism ic ful ant ent ou".split())  # noqa: SIM905


def english_stemmer() -> Callable[[str], str]:
    from nltk.stem.porter import PorterStemmer

    stem = PorterStemmer().stem
    return lambda word: stem(word.removesuffix("'s")) if word.endswith(_PORTER_ENDINGS) else word


class Stemmer:
    """Any other language's stems, by the steps that `languages.toml` describes. Not for several threads at once."""

    def __init__(self, rules: Rules, stop_words: Container[str]) -> None:
        self._stop_words, self._keeps_accents = stop_words, rules.get("keeps_accents", False)
        self._rewrites = [(re.compile(pattern), new) for pattern, new in rules.get("rewrites", [])]
        self._ending = re.compile(f"(?<=.{{{SHORTEST_ROOT}}}){any_of(listed(rules, 'endings'))}$")
        self._snowball: Callable[[str], str] = str
        if "stemmer" in rules:
            from Stemmer import Stemmer as Snowball

            self._snowball = Snowball(rules["stemmer"], 0).stemWord

    def __call__(self, word: str) -> str:
        """A stop word is its own stem and no other word's, so the seed "comida" never matches "como"."""
        if word in self._stop_words:
            return self._plain(word) if self._plain(word) in self._stop_words else word
        word = rewritten = self._plain(word.removesuffix("'s"))
        for pattern, new in self._rewrites:
            rewritten = pattern.sub(new, rewritten)
        stem = self._ending.sub("", self._plain(self._snowball(rewritten)))
        if len(stem) < SHORTEST_STEM:
            stem = self._plain(rewritten)[:SHORTEST_STEM]
        while stem in self._stop_words and len(stem) < len(word):
            stem = word[: len(stem) + 1]
        return stem

    def _plain(self, word: str) -> str:
        return word if self._keeps_accents else without_accents(word)
