"""What a language says about each word: its stem, and whether it is a stop word, a negation or a contrast."""

import struct
import threading
import tomllib
import unicodedata
from collections.abc import Callable
from functools import cache
from importlib.resources import files
from typing import NamedTuple

import stop_words

from graphaspect.errors import UsageError
from graphaspect.text.keys import key_of

STOP, NEGATION, CONTRAST = 1, 2, 4
LONGEST_STEMMED_WORD = 50
RECORD = [("spelling_key", "<i8"), ("stem_key", "<i8"), ("flags", "<i8")]
_APOSTROPHES = str.maketrans("’`´", "'''")


class Word(NamedTuple):
    spelling: str
    stem: str
    record: bytes  # laid out as RECORD, so that a shard's words become one array with a single join


class Language:
    def __init__(self, code: str) -> None:
        known = tomllib.loads(files("graphaspect.text").joinpath("languages.toml").read_text("utf-8"))
        if code not in known:
            raise UsageError(f"There is no language '{code}'. The codes are: {', '.join(sorted(known))}.")
        rules = known[code]
        self.elision: bool = rules.get("elision", False)
        stops = rules["stop_words"].split() if "stop_words" in rules else stop_words.get_stop_words(rules["name"])
        self._flags = dict.fromkeys(stops, STOP)
        self._flags |= dict.fromkeys(rules.get("negations", "").split(), STOP | NEGATION)
        self._flags |= dict.fromkeys(rules.get("contrasts", "").split(), STOP | CONTRAST)
        self._stem = _stemmer(rules["name"])
        self._words: dict[str, Word] = {}
        self._lock = threading.Lock()

    def describe(self, spellings: list[str]) -> list[Word]:
        """Each distinct word is stemmed once in a process."""
        words = self._words
        with self._lock:  # Snowball stemmers keep state between their steps
            return [words.get(spelling) or self._learn(spelling) for spelling in map(str.lower, spellings)]

    def _learn(self, written: str) -> Word:
        spelling = written if written.isascii() and "`" not in written else _normalised(written)
        flags = self._flags.get(spelling, 0)
        if not any(map(str.isalpha, spelling)) or len(spelling) > LONGEST_STEMMED_WORD:
            stem, flags = spelling, STOP
        else:
            stem = self._stem(spelling.removesuffix("'s"))
        word = self._words[written] = Word(spelling, stem, struct.pack("<qqq", key_of(spelling), key_of(stem), flags))
        return word


def _normalised(spelling: str) -> str:
    return unicodedata.normalize("NFC", spelling).translate(_APOSTROPHES)


def _stemmer(name: str) -> Callable[[str], str]:
    from nltk.stem.snowball import SnowballStemmer, porter

    if name == "english":
        return porter.PorterStemmer().stem
    return SnowballStemmer(name).stem if name in SnowballStemmer.languages else str


@cache
def language_of(code: str) -> Language:
    return Language(code)
