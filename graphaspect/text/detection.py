"""Which language a text is written in."""

import re

import pycld2

PREFIX_CHARACTERS = 200
_CODES = {"iw": "he", "jw": "jv", "zh-Hant": "zh"}
_NO_LETTERS = re.compile(r"[^\w'’]+")


def sure_language(text: str) -> str:
    """The text's language, or '' if the text leaves a doubt."""
    is_reliable, _, ranking = pycld2.detect(_NO_LETTERS.sub(" ", text), isPlainText=True)
    code = ranking[0][1]
    return _CODES.get(code, code) if is_reliable and code != "un" and not code.startswith("xx") else ""
