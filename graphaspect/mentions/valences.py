"""What words say before anything is learned: VADER's lexicon, mended and extended for reviews."""

import re
from collections.abc import Mapping
from functools import cache
from importlib.resources import files

from graphaspect.mentions.patterns import phrases_of, word_lists

_WORDS = re.compile("[a-z]{2}[a-z' -]*[a-z]|ok")  # and no emoticon


@cache
def valences_of(language: str) -> Mapping[str, float]:
    """Opinion words and phrases, from about -3 to 3. Only English has any."""
    if language != "en":
        return {}
    lines = files("vaderSentiment").joinpath("vader_lexicon.txt").read_text("utf-8").splitlines()
    rows = (line.split("\t", 2) for line in lines)
    valences = {row[0]: float(row[1]) for row in rows if _WORDS.fullmatch(row[0])}
    return valences | review_valences()


def review_valences() -> dict[str, float]:
    """The part of the English lexicon that was written for reviews."""
    own = word_lists("opinions.toml")["valence"]
    return {phrase: float(valence) for valence, listed in own.items() for phrase in phrases_of(listed)}


def opinion_words(language: str) -> frozenset[str]:
    """The words and phrases that plainly praise or complain."""
    return frozenset(word for word, valence in valences_of(language).items() if abs(valence) >= 1)
