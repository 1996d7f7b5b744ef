"""Languages' codes, and their names as people write them. Query commands may import this."""

import re
import tomllib
import unicodedata
from functools import cache
from importlib.resources import files
from typing import Any


@cache
def language_data() -> dict[str, Any]:
    return tomllib.loads(files("graphaspect.runtime").joinpath("language_codes.toml").read_text("utf-8"))


def name_of(code: str) -> str:
    """The language's English name, or its code if we have none."""
    return language_data()["names"].get(code, code).partition(",")[0]


@cache
def code_of(written: str) -> str | None:
    """The code for "en-US", "pt_BR", "Deutsch", "iw", "Chinese (Simplified)" or "British English"."""
    codes, folded = _codes(), _folded(written)
    first, *rest = re.split(r"[\s_(),;/.-]+", folded)
    names = (word for word in (first, *rest) if len(word) > 3)  # a later short part is a country
    # Beside a space, a short word is no code: "no language", "in English".
    tag = first if re.fullmatch(r"\S+( \(.*\))?", folded) else ""
    return next((codes[form] for form in (folded, tag, *names) if form in codes), None)


@cache
def _codes() -> dict[str, str]:
    names = language_data()["names"]
    return {_folded(name): code for code, listed in names.items() for name in (code, *listed.split(","))}


def _folded(text: str) -> str:
    letters = unicodedata.normalize("NFKD", text.casefold())
    return " ".join("".join(letter for letter in letters if not unicodedata.combining(letter)).split())
