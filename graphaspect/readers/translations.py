"""Google gives a review's translation and its original in one cell, in either order, with markers in any language."""

import re
from collections.abc import Callable
from typing import NamedTuple

from graphaspect.readers.vocabulary import data

SIGN = "Google"  # every language's marker has it

_BRACKETS = re.compile(r"[(（]([^()（）\n]{2,45})[)）]")


class Versions(NamedTuple):
    translation: str
    original: str


Pick = Callable[[Versions], str]


def the_translation(versions: Versions) -> str:
    return versions.translation


def versions_of(cell: str) -> Versions | None:
    """None if the cell has no marker. Where it has only one version, that stands for both."""
    if not (SIGN[0] in cell and ("(" in cell or "（" in cell) and SIGN in cell):  # one letter is found much sooner
        return None
    brackets = list(_BRACKETS.finditer(cell))
    marker = next((found for found in brackets if _says_translated(found[1])), None)
    # In a language whose words we lack, it opens the cell, and the original's marker has a line of its own.
    if not marker and len(brackets) > 1 and not cell[: brackets[0].start()].strip() and SIGN in brackets[0][1]:
        marker = brackets[0] if any(map(_is_a_line, brackets[1:])) else None
    if not marker:
        return None
    before, after = cell[: marker.start()], cell[marker.end() :]
    if (opening := _BRACKETS.match(before.lstrip())) and _says_original(opening[1]):
        before = before.lstrip()[opening.end() :]
    later = [found for found in brackets if found.start() > marker.start()]
    named = [found for found in later if _says_original(found[1])]
    # The review's own words may have "(Original)" too.
    likeliest = [*filter(_is_a_line, named), *named, *filter(_is_a_line, () if before.strip() else later)]
    if likeliest:
        after, before = cell[marker.end() : likeliest[0].start()], cell[likeliest[0].end() :].strip() or before
    translation, original = after.strip(), before.strip()
    return Versions(translation or original, original or translation)


def _says_translated(words: str) -> bool:
    """A writer's own aside, such as "(translated by Google)" or "(I used Google Translate)", is no marker."""
    if SIGN not in words or words[0].islower() or len(words.split()) > 5 or "Google Translate" in words:
        return False
    return any(stem in words.lower() for stem in data("values")["translated"])


def _says_original(words: str) -> bool:
    return words.strip().lower().replace("’", "'") in data("values")["original"] and not words[0].islower()


def _is_a_line(found: re.Match[str]) -> bool:
    before, after = found.string[: found.start()], found.string[found.end() :]
    return before.rstrip(" ").endswith(("\n", "\r")) and after.lstrip(" ").startswith(("\n", "\r", "_x000D_"))
