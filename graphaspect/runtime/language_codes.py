"""Languages' codes, and their names as people write them. Query commands may import this."""

import re
import tomllib
import unicodedata
from functools import cache
from importlib.resources import files
from typing import Any

from graphaspect.runtime.language_names import LANGUAGE_NAMES


@cache
def language_data() -> dict[str, Any]:
    return tomllib.loads(files("graphaspect.runtime").joinpath("language_codes.toml").read_text("utf-8"))


@cache
def code_of(written: str) -> str | None:
    """The code for "en-US", "pt_BR", "Deutsch", "iw", "Chinese (Simplified)" or "British English"."""
    codes, folded = _codes(), _folded(written)
    first, *rest = re.split(r"[\s_(),;/.-]+", folded)
    # A later short part is a country, and "Latin" a script or a part of America.
    names = (word for word in (first, *rest) if len(word) > 3 and word != "latin")
    # Beside a space, a short word is no code: "no language", "in English".
    tag = first if re.fullmatch(r"\S+( \(.*\))?", folded) else ""
    return next((codes[form] for form in (folded, tag, *names) if form in codes), None)


@cache
def _codes() -> dict[str, str]:
    codes = {_folded(form): code for code, name in LANGUAGE_NAMES.items() for form in (code, name)}
    del codes["na"]  # in an export it is a blank, and not Nauruan
    others = {
        _folded(name): code for code, names in language_data()["other_names"].items() for name in names.split(",")
    }
    return {form: others.get(code, code) for form, code in codes.items()} | others  # Bokmål is plain Norwegian


def _folded(text: str) -> str:
    letters = unicodedata.normalize("NFKD", text.casefold())
    return " ".join("".join(letter for letter in letters if not unicodedata.combining(letter)).split())
