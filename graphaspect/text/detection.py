"""What a text's own words say about its language."""

import math
import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from importlib.util import find_spec
from typing import Any

from graphaspect.runtime.language_codes import language_data

OPENING_CHARACTERS = 300  # of a text, which are all that is read
GLANCE_CHARACTERS = 80  # these settle nearly every English review, in a fraction of the time
RANKED = 10  # languages for each text

# Set on real sentences of two to eight words in English and French, and on model-written reviews in 20 languages.
EVIDENCE_SCALE = 2.0  # makes a lead in evidence about the log odds of being right
SURE_LEAD = 8.0  # in evidence, over the next language
POOR_FIT, GOOD_FIT = 0.45, 0.75  # of the best score: names, typing slips and romanised Hindi fit no language well
LEAST_FIT = 0.1  # the poorest evidence still breaks a tie between neighbours
PLAIN_LEAD, PLAIN_WORDS = 0.15, 7  # what a glance needs: a lead in score, and so many words
MARKER_EVIDENCE = 4.0  # of a word that only one of two look-alike languages has
LANGID_SCALE = 0.9  # brings py3langid's log-likelihood for a byte to the scale of eldc's

_ADDRESS = re.compile(r"https?://\S+|www\.\S+|[\w.]*@[\w.]+")
_WORD = re.compile(r"(?:[^\W\d_]|[\u0900-\u0dff\u0e31-\u0ecd\u102b-\u103e\u17b6-\u17d3])+")  # \w lacks vowel signs
_PIECE = re.compile(rb"[^ ]{1,6}")  # what the detector looks up
_NOT_LATIN = re.compile(r"[^ -\u02ff\u1e00-\u1eff]")
_KANA = re.compile(r"[ぁ-ゖァ-ヺ]")

Scores = dict[str, float]  # of the likeliest languages, the best first: from 0 to 1, whatever the text's length


@dataclass(frozen=True)
class Clues:
    evidence: dict[str, float]  # about a language's log-likelihood, over those that aren't listed
    fit: float  # from 0 to 1: how well the likeliest language accounts for the text
    is_latin: bool  # in most of its letters, or it has none

    @property
    def sure_language(self) -> str:
        """'' if the text leaves a doubt."""
        best = max(self.evidence, key=self.evidence.__getitem__, default="")
        return best if self.fit == 1 and self.lead(best) >= SURE_LEAD else ""

    def lead(self, language: str) -> float:
        """The language's evidence, less that of its strongest rival."""
        rival = max((value for other, value in self.evidence.items() if other != language), default=0)
        return self.evidence.get(language, 0) - rival


def is_plain_english(text: str) -> bool:
    """Whether a glance at its first words, or else at all of them, leaves no doubt that a text is English."""
    return _looks_english(text[:GLANCE_CHARACTERS]) or (len(text) > GLANCE_CHARACTERS and _looks_english(text))


def _looks_english(glance: str) -> bool:
    if glance.count(" ") < PLAIN_WORDS:
        return False
    scores = _detector(2)(glance)
    english = scores.pop("en", 0)
    return english >= GOOD_FIT and english - next(iter(scores.values()), 0) >= PLAIN_LEAD


def clues_of(text: str) -> Clues:
    opening = unicodedata.normalize("NFKC", text[:OPENING_CHARACTERS]).replace("İ", "i").lower()
    if "@" in opening or "//" in opening or "www." in opening:
        opening = _ADDRESS.sub(" ", opening)
    words = _WORD.findall(opening)
    prose = " ".join(words)
    foreign = [] if prose.isascii() else _NOT_LATIN.findall(prose)
    is_latin = 2 * len(foreign) <= len(prose) - len(words) + 1
    if not is_latin and (language := _by_script(foreign[len(foreign) // 2])):
        return Clues({language: SURE_LEAD}, 1, is_latin)
    if not words or not (scores := _detector(RANKED)(opening.replace("\0", " ").encode(errors="replace").decode())):
        return Clues({}, 0, is_latin)
    fit = min(max((max(scores.values()) - POOR_FIT) / (GOOD_FIT - POOR_FIT), LEAST_FIT), 1)
    weight = EVIDENCE_SCALE * fit * len(set(_PIECE.findall(prose.encode())))
    unranked = 1 - min(scores.values()) if len(scores) == RANKED else 1  # such a language may be just behind the last
    evidence = {language: weight * math.log(unranked / max(1 - score, 0.001)) for language, score in scores.items()}
    if "zh" in evidence and _KANA.search(prose):
        evidence["ja"] = max(evidence.pop("zh"), evidence.get("ja", 0))
    if "ms" in evidence:  # the detector has one name for Malay and Indonesian
        shared = evidence["ms"]
        for language, markers in _markers().items():
            evidence[language] = shared + MARKER_EVIDENCE * len(markers.intersection(words))
    for language, head_start in language_data()["head_starts"].items():
        if language in evidence and fit == 1:
            evidence[language] += head_start
    return Clues(evidence, fit, is_latin)


def _by_script(letter: str) -> str | None:
    return language_data()["scripts"].get(unicodedata.name(letter, "").partition(" ")[0])


@cache
def _markers() -> dict[str, frozenset[str]]:
    return {language: frozenset(words.split()) for language, words in language_data()["markers"].items()}


@cache
def _detector(ranked: int) -> Callable[[str], Scores]:
    return _eld(ranked) if find_spec("eldc") else _langid(ranked)


def _eld(ranked: int) -> Callable[[str], Scores]:
    import eldc

    eldc.init()
    detector = eldc.instance()
    detector.set_scores(ranked)
    return lambda text: detector.detect_details(text).scores


def _langid(ranked: int) -> Callable[[str], Scores]:
    """For the platforms that eldc has no wheel for. It is slower, and less often right on a few words."""
    identifier = _langid_model()

    def scores(text: str) -> Scores:
        ranking = identifier.rank(text.lower())
        unrelated, scale = ranking[len(ranking) // 2][1], LANGID_SCALE / len(text.encode())
        return {code: 1 - math.exp(scale * (unrelated - likelihood)) for code, likelihood in ranking[:ranked]}

    return scores


@cache
def _langid_model() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    identifier = LanguageIdentifier.from_model_file(MODEL_FILE)
    identifier.set_languages(language_data()["detected"].split())
    return identifier
