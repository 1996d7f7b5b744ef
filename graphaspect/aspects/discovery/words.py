"""The words of a language that help to tell aspects from other words. Query commands may import this."""

import tomllib
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any

Words = frozenset[str]
_FOR_THEMES_AS_WRITTEN = ("openers", "verb_leads", "idioms")


@dataclass(frozen=True)
class DiscoveryWords:
    """`words.toml` and `other_words.toml` say what each list is. All are empty for a language that they don't have."""

    never: Words
    verdicts: Words  # those of `never` that judge the whole
    qualities: Words  # and faults
    weak: Words  # they may be seeds, but lead no aspect
    for_themes: dict[str, str]  # the lists that themes have for English in their own `words.toml`
    articles: Words = frozenset()
    demonstratives: Words = frozenset()
    late_demonstratives: Words = frozenset()
    opening_demonstratives: Words = frozenset()
    postpositions: Words = frozenset()
    copulas: Words = frozenset()
    linkers: Words = frozenset()
    conjunctions: Words = frozenset()
    intensifiers: Words = frozenset()
    late_intensifiers: Words = frozenset()
    quality_endings: Words = frozenset()
    adverb_endings: Words = frozenset()
    by_stem: bool = False
    capitalises_nouns: bool = False
    nouns_come_last: bool = False

    @property
    def has_intensifiers(self) -> bool:
        return bool(self.intensifiers or self.late_intensifiers)


@cache
def discovery_words(language: str) -> DiscoveryWords:
    name = "words.toml" if language == "en" else "other_words.toml"
    known = tomllib.loads(files("graphaspect.aspects.discovery").joinpath(name).read_text("utf-8"))
    lists = known.get(known.get(language, {}).get("like", language), {})
    never = lists.pop("never", {})
    endings = [("", ""), *(rule.split("-") for rule in lists.pop("inflections", "").split())]

    def inflected(*listed: str) -> Words:
        words = " ".join(listed).split()
        return frozenset(word.removesuffix(old) + new for word in words for old, new in endings if word.endswith(old))

    for_themes = {name: lists.pop(name) for name in _FOR_THEMES_AS_WRITTEN if name in lists}
    if language != "en":
        listed = {name: lists.pop(name, "") for name in ("qualities", "faults", "weak")}
        listed["filler"] = never.get("filler", "") + " " + never.get("reviewing", "")
        listed["accusations"] = never.get("accusations", "")
        for_themes |= {name: " ".join(sorted(inflected(words))) for name, words in listed.items()}
    others: dict[str, Any] = {
        name: frozenset(value.split()) if isinstance(value, str) else value for name, value in lists.items()
    }
    qualities = frozenset(f"{for_themes.get('qualities', '')} {for_themes.get('faults', '')}".split())
    return DiscoveryWords(
        inflected(*never.values()),
        inflected(never.get("verdicts", "")),
        qualities,
        frozenset(for_themes.get("weak", "").split()),
        for_themes,
        **others,
    )
