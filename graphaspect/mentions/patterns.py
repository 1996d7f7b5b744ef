"""The short forms in which this package's word lists are written."""

import re
import tomllib
from importlib.resources import files
from typing import Any

_BRACES, _CONTRACTION = re.compile(r"\{(.*?)\}"), re.compile(r"(\w+)n't")
_IN_FULL = {"ca": ["cannot", "can not"], "wo": ["will not"]}


def word_lists(name: str) -> dict[str, Any]:
    return tomllib.loads(files(__package__).joinpath(name).read_text("utf-8"))


def phrases_of(patterns: list[str]) -> list[str]:
    """Each phrase that the patterns stand for. Braces list alternatives, and "didn't" is also "didnt" and "did not"."""
    return [phrase for pattern in patterns for phrase in _expanded(pattern)]


def _expanded(pattern: str) -> list[str]:
    if "{" in pattern and (braces := _BRACES.search(pattern)):
        return phrases_of([pattern.replace(braces[0], choice, 1) for choice in braces[1].split(",")])
    if "n't" in pattern and (short := _CONTRACTION.search(pattern)):
        forms = [short[0], f"{short[1]}nt", *_IN_FULL.get(short[1], [f"{short[1]} not"])]
        return [pattern.replace(short[0], form, 1) for form in forms]
    return [pattern]
