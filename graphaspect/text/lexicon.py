"""What words say before anything is learned: VADER's lexicon, mended and extended for reviews."""

import re
import tomllib
from functools import cache
from importlib.resources import files

import numpy as np

from graphaspect.text.keys import key_of
from graphaspect.text.phrases import Phrases


class Lexicon:
    """Opinion words and phrases with their valences, from about -3 to 3. Only English has any."""

    def __init__(self, language: str) -> None:
        valences = _english() if language == "en" else {}
        entries = [[key_of(word) for word in re.split("[ -]+", phrase)] for phrase in valences]
        self.phrases = Phrases(entries, [True] * len(entries))
        self.valences = np.array([*valences.values(), 0], np.float32)  # never empty, so that it can be indexed


def _english() -> dict[str, float]:
    lines = files("vaderSentiment").joinpath("vader_lexicon.txt").read_text("utf-8").splitlines()
    rows = (line.split("\t") for line in lines)
    valences = {row[0]: float(row[1]) for row in rows if re.fullmatch("[a-z]{2}[a-z' -]*[a-z]|ok", row[0])}
    own = tomllib.loads(files("graphaspect.text").joinpath("opinions.toml").read_text("utf-8"))
    return valences | {phrase: float(valence) for valence, phrases in own["valence"].items() for phrase in phrases}


@cache
def lexicon_of(language: str) -> Lexicon:
    return Lexicon(language)
