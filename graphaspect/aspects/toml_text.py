"""Aspects written out as an aspect file."""

import json
from collections.abc import Mapping

from graphaspect.aspects.definitions import Aspects


def to_toml(aspects: Aspects, further: Mapping[str, list[str]]) -> str:
    """An aspect file of these aspects, with further seeds and aspects marked as suggestions."""
    lines = [f"language = {_toml(aspects.language)}", f"method = {_toml(aspects.method)}"]
    if aspects.min_links != Aspects.min_links:
        lines.append(f"min_links = {aspects.min_links}")
    if not aspects.borrow or aspects.is_preset:
        lines.append("borrow = false")
    if aspects.ignore:
        lines += ["ignore = [", *_toml_lines(aspects.ignore), "]"]
    lines += ["", "[aspects]"]
    for aspect in {**aspects.seeds, **further}:
        lines += [f"{_toml(aspect)} = [", *_toml_lines(aspects.seeds.get(aspect, []))]
        if further.get(aspect):
            why = "further seeds" if aspect in aspects.seeds else "aspect: words that go together, which none covers"
            lines += [f"    # Suggested {why}", *_toml_lines(further[aspect])]
        lines.append("]")
    for language, seeds in aspects.translations.items():
        lines += ["", f"[languages.{_toml(language)}]"]
        lines += [line for name in seeds for line in (f"{_toml(name)} = [", *_toml_lines(seeds[name]), "]")]
    if aspects.rating_names:
        lines += ["", "[rating_names]"]
        lines += [f"{_toml(aspect)} = {_toml(names)}" for aspect, names in aspects.rating_names.items()]
    return "\n".join([*lines, ""])


def _toml(value: str | list[str]) -> str:
    """JSON's strings and arrays are valid TOML."""
    return json.dumps(value, ensure_ascii=False)


def _toml_lines(words: list[str]) -> list[str]:
    lines = [""]
    for word in map(_toml, words):
        if lines[-1] and len(lines[-1]) + len(word) > 74:
            lines.append("")
        lines[-1] += f" {word},"
    return ["   " + line for line in lines if line]
