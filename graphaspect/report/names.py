"""The names of items, values and the page, as a reader sees them."""

import re
from collections import Counter
from collections.abc import Sequence

from graphaspect.insights.segments import LANGUAGE, are_versions
from graphaspect.report.contacts import masked
from graphaspect.runtime.language_names import language_name

LONGEST_NAME = 200
TITLE = "What reviewers say"
# An export with no item column lends its file's name to its one item.
_LIKE_A_FILE = re.compile(r"(?i:_|review|export|feedback|\bdata\b)|^[a-z0-9.-]+(?: \(\d+\))?$|^\S*\d\S*$")


def shown_names(names: Sequence[str], *, plain_numbers: bool = False) -> list[str]:
    """The names, masked and no longer than a line or two. Those that this makes alike get a number."""
    shown, uses = [], Counter[str]()
    for name in names:
        own = masked(name, plain_numbers=plain_numbers)
        own = own if len(own) <= LONGEST_NAME else own[:LONGEST_NAME] + "…"
        uses[own] += 1
        shown.append(own if uses[own] == 1 else f"{own} ({uses[own]})")
    return shown


def value_names(key: str, values: Sequence[str]) -> list[str]:
    """A segment's values. A language has its name, and a version's run of digits is no phone number."""
    if key == LANGUAGE:
        return shown_names([*map(language_name, values)])
    return shown_names(values, plain_numbers=not are_versions(key, ()))


def item_names(ids: Sequence[str], names: Sequence[str]) -> list[dict[str, str]]:
    """Each item's id and name. Items that share a name are told apart by their ids."""
    namesakes = Counter(names)
    told_apart = (name if namesakes[name] == 1 else f"{name} ({one})" for one, name in zip(ids, names, strict=True))
    return [{"id": one, "name": name} for one, name in zip(shown_names(ids), shown_names([*told_apart]), strict=True)]


def title_of(name: str, from_column: bool) -> str:
    """The title of a page about one item."""
    return name if from_column or not _LIKE_A_FILE.search(name) else TITLE
