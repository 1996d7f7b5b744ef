"""The rules that `languages.toml` gives a language."""

import re
import tomllib
from functools import cache
from importlib.resources import files
from typing import Any

from graphaspect.errors import UsageError
from graphaspect.runtime.language_names import LANGUAGE_NAMES

Rules = dict[str, Any]


@cache
def rules_of(code: str) -> Rules:
    """A language that has a name but no entry has no rules: its words are taken as they are."""
    known = _all_rules()
    if code not in LANGUAGE_NAMES:
        meant = next(
            (other for other, name in LANGUAGE_NAMES.items() if name.lower() == code), re.split("[-_]", code)[0]
        )
        way_out = f"Use '{meant}'." if meant in LANGUAGE_NAMES else f"Use a code such as: {', '.join(sorted(known))}."
        raise UsageError(f"There is no language '{code}'. {way_out}")
    own = known.get(code, {})
    rules = known.get(own.get("like", ""), {}) | own
    for name in own:
        if name.startswith("more_"):
            rules[name.removeprefix("more_")] += " " + own[name]
    return rules


def listed(rules: Rules, name: str) -> list[str]:
    """The entries of one of a language's lists."""
    return list(rules.get(name, "").split())


def any_of(entries: list[str]) -> str:
    """A regular expression for any of these entries, the longest first. With no entries it matches nothing."""
    return "(?:" + ("|".join(sorted(entries, key=len, reverse=True)) or "(?!)") + ")"


@cache
def _all_rules() -> dict[str, Rules]:
    return tomllib.loads(files("graphaspect.text").joinpath("languages.toml").read_text("utf-8"))
