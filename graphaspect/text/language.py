"""What a language says about each word: its stem, and whether it is a stop word, a negation or a contrast."""

import re
import threading
import tomllib
import unicodedata
from collections.abc import Callable
from functools import cache
from importlib.resources import files

import numpy as np
import stop_words

from graphaspect.errors import UsageError
from graphaspect.runtime.arrays import Ints, Keys
from graphaspect.text.keys import KeyIndex, key_of
from graphaspect.text.scanner import Distinct

STOP, NEGATION, CONTRAST, COPULA, OPENER, SUBORDINATOR, STRETCHED = 1, 2, 4, 8, 16, 32, 64
NO_NUMBER = -1
LONGEST_STEMMED_WORD = 50  # characters, set by judgement: a longer token is taken for no word
_THRICE, _NUMBER = re.compile(r"(.)\1\1"), re.compile(r"[0-9]{1,3}(?:[.,][0-9])?")
_APOSTROPHES = str.maketrans("’`´", "'''")


class Language:
    """A language's rules, and every word that it has met, so that each is stemmed once in a process."""

    def __init__(self, code: str) -> None:
        known = tomllib.loads(files("graphaspect.text").joinpath("languages.toml").read_text("utf-8"))
        if code not in known:
            raise UsageError(f"There is no language '{code}'. The codes are: {', '.join(sorted(known))}.")
        self.code, rules = code, known[code]
        self.elision: bool = rules.get("elision", False)
        stops = rules["stop_words"].split() if "stop_words" in rules else stop_words.get_stop_words(rules["name"])
        self._flags = dict.fromkeys(stops, STOP)
        self._flags |= dict.fromkeys(rules.get("negations", "").split(), STOP | NEGATION)
        self._flags |= dict.fromkeys(rules.get("contrasts", "").split(), STOP | CONTRAST)
        for flag, name in ((COPULA, "copulas"), (OPENER, "openers"), (SUBORDINATOR, "subordinators")):
            self._flags |= {word: self._flags.get(word, 0) | flag for word in rules.get(name, "").split()}
        self._numbers: dict[str, int] = rules.get("numbers", {})
        self._stem = _stemmer(rules["name"])
        self._lock, self._index = threading.Lock(), KeyIndex(np.zeros(0, np.int64))
        self._facts = np.zeros((0, 4), np.int64)
        self.spellings: list[str] = []
        self.stems: list[str] = []

    def describe(self, words: Distinct) -> tuple[Ints, Keys]:
        """The words' places in `spellings` and `stems`, and rows of spelling keys, stem keys, flags and tenths."""
        with self._lock:
            new = np.flatnonzero(self._index.find(words.keys) < 0)
            if len(new):
                self._learn(words.keys[new], [_normalised(written) for written in words.written(new)])
            places = self._index.find(words.keys)
            return places, np.ascontiguousarray(self._facts[places].T)

    def _learn(self, keys: Keys, spellings: list[str]) -> None:
        stems, facts = [], []
        for spelling in spellings:
            is_word = len(spelling) <= LONGEST_STEMMED_WORD and any(map(str.isalpha, spelling))
            stems.append(self._stem(spelling.removesuffix("'s")) if is_word else spelling)
            flags = self._flags.get(spelling, STRETCHED if _THRICE.search(spelling) else 0) if is_word else STOP
            facts.append((key_of(spelling), term_key(stems[-1], self.code), flags, self._tenths(spelling)))
        known, total = len(self._index.keys), len(self._index.keys) + len(keys)
        if total > len(self._facts):
            self._facts = np.pad(self._facts, ((0, total), (0, 0)))
        self._facts[known:total], self.spellings[known:], self.stems[known:] = facts, spellings, stems
        self._index.add(keys)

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


def _stemmer(name: str) -> Callable[[str], str]:
    from nltk.stem.snowball import SnowballStemmer, porter

    if name == "english":
        return porter.PorterStemmer().stem
    return SnowballStemmer(name).stem if name in SnowballStemmer.languages else str


@cache
def language_of(code: str) -> Language:
    return Language(code)
