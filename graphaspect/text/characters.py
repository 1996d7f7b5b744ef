"""Documents as arrays of code points, and the kind of each character."""

import re
import sys
import unicodedata
from collections.abc import Sequence
from functools import cache
from itertools import compress

import numpy as np

from graphaspect.runtime.arrays import Codes

# Kinds of character. The first four make up words; a segmenter has found where those of unspaced scripts end.
LOWER, UPPER, UNSPACED, DIGIT, SYMBOL = range(5)
SPACE, LINE_END, PERIOD, BANG, COMMA, DASH, SEMICOLON, APOSTROPHE, CLOSER, OTHER = range(5, 15)
KIND_BITS = 8  # of a trait; the lower-case code point stands above them

_PUNCTUATION = {
    LINE_END: "\n\r\x0b\x0c\x85\u2028\u2029",
    PERIOD: ".",
    BANG: "!?。！？؟।．｡۔։။។",
    COMMA: ",:(–—，、：،（､၊",
    DASH: "-",
    SEMICOLON: ";…；•",
    APOSTROPHE: "'’`´",
    CLOSER: '")]”»）」』',
}
_UNSPACED_SCRIPTS = ("CJK", "HIRAGANA", "KATAKANA", "THAI")
_EMOTICONS = {  # by their first character; the first group matches in a happy one
    ":": re.compile(r":['-]?(?:(\)+|D)|\(+|/(?!/))(?![\w(])"),
    ";": re.compile(r";-?(\)+)(?!\w)"),
    "<": re.compile(r"<(3)(?![\w.,])"),
}


def code_points(text: str) -> Codes:
    return np.frombuffer(text.encode("utf-32-le", "replace"), np.uint32)


class Characters:
    """Some documents' characters. Those of ASCII documents stand apart, as they take a quarter of the room."""

    def __init__(self, documents: Sequence[str]) -> None:
        self.lengths = np.fromiter(map(len, documents), np.int64, len(documents))
        self.is_ascii = np.fromiter(map(str.isascii, documents), np.bool_, len(documents))
        self.ascii = np.frombuffer("".join(compress(documents, self.is_ascii.tolist())).encode(), np.uint8)
        self.others = code_points("".join(compress(documents, (~self.is_ascii).tolist())))

    def traits(self, replaced: tuple[tuple[int, int], ...]) -> Codes:
        """By code point: the kind and the lower-case form of each that occurs. Each pair replaces a kind by another."""
        traits, kinds = _known_traits(replaced), dict(replaced)
        codes = np.append(self.others[self.others > 127], np.arange(128, dtype=np.uint32))
        for code in np.unique(codes[traits[codes] == 0]).tolist():
            own = _kind(chr(code))
            kind = kinds.get(own, own)
            traits[code] = ord("'" if kind == APOSTROPHE else chr(code).lower()[0]) << KIND_BITS | kind
        return traits


def with_emoji(document: str) -> str:
    """Emoticons as emoji, padded so that offsets hold."""
    for first, emoticon in _EMOTICONS.items():
        if first in document:  # far quicker than the search
            document = emoticon.sub(lambda found: ("🙂" if found[1] else "🙁").rjust(len(found[0])), document)
    return document


@cache
def _known_traits(replaced: tuple[tuple[int, int], ...]) -> Codes:
    """It fills as characters are met. Threads that meet one at once write the same value."""
    return np.zeros(sys.maxunicode + 1, np.uint32)


def _kind(character: str) -> int:
    for kind, members in _PUNCTUATION.items():
        if character in members:
            return kind
    category = unicodedata.category(character)
    name = unicodedata.name(character, "")
    if character.isspace():
        return SPACE
    if name.startswith("VARIATION") or character == "\ufffd":
        return OTHER
    if category in ("Sc", "So"):
        return SYMBOL
    if category[0] in "LM" and name.startswith(_UNSPACED_SCRIPTS):
        return UNSPACED
    if category[0] in "LM":
        return UPPER if character.isupper() else LOWER
    return DIGIT if category == "Nd" else OTHER
