"""What each word can be in a theme, and which words mean the same."""

import tomllib
from dataclasses import dataclass
from enum import IntFlag
from functools import cache
from importlib.resources import files
from typing import Any

import numpy as np

from graphaspect.aspects.discovery.word_classes import keys_of, list_keys
from graphaspect.aspects.discovery.words import discovery_words
from graphaspect.runtime.arrays import Columns, Ints, Keys, Mask
from graphaspect.text import Parsed, parse
from graphaspect.text.keys import KeyIndex


class Kind(IntFlag):
    """`words.toml`, here and in aspect discovery, says what each is."""

    FILLER = 1
    WEAK = 2
    QUALITY = 4
    FAULT = 8
    VERDICT = 16
    ARTICLE = 32
    DEMONSTRATIVE = 64
    OPENER = 128
    CLOSER = 256
    AUXILIARY = 512
    INABILITY = 1024
    VERB_LEAD = 2048


def word_kinds(text: Parsed, language: str) -> Ints:
    """The `Kind` flags of each of a text's distinct tokens."""
    index, kinds = _kinds(language)
    return kinds[index.find(list_keys(text))]


def term_keys(text: Parsed, language: str) -> Keys:
    """For each of a text's distinct tokens, the key of its stem, or of the first stem among its synonyms."""
    synonyms, keys = _synonyms(language), text.stem_keys
    for rows, listed, own in (
        (~synonyms.is_exact, synonyms.stem_keys, text.stem_keys),
        (synonyms.is_exact, synonyms.spelling_keys, text.spelling_keys),
    ):
        index = KeyIndex(listed[rows])
        firsts = np.zeros(len(index.keys) + 1, np.int64)
        firsts[index.indices] = synonyms.term_keys[rows]
        places = index.find(own)
        keys = np.where(places < 0, keys, firsts[places])
    return keys


@cache
def listed_terms(language: str, name: str, width: int) -> Keys:
    """The keys of the terms in one of the lists of `words.toml`, so many to a row."""
    listed = parse([_lists(language).get(name, "")], language)
    return term_keys(listed, language)[listed.tokens].reshape(-1, width)


@cache
def fault_kinds(language: str) -> dict[int, int]:
    """By the key of each term among the `kindred`, the number of its line, from 1."""
    listed = parse(_load("words").get(language, {}).get("kindred", "").splitlines(), language)
    lines = np.repeat(np.arange(1, len(listed.token_bounds)), np.diff(listed.token_bounds))
    return dict(zip(term_keys(listed, language)[listed.tokens].tolist(), lines.tolist(), strict=True))


def has_synonyms(keys: Keys, language: str) -> Mask:
    return np.isin(keys, _synonyms(language).term_keys)


def cue_rows(first_keys: Keys, second_keys: Keys, language: str) -> tuple[Columns, Columns]:
    """Rows of these cues, and rows of `term_key` and `stem_key`: the stems that each of their terms may have."""
    synonyms, keys = _synonyms(language), np.append(first_keys, second_keys)
    listed = np.isin(synonyms.term_keys, keys)
    return {"first_key": first_keys, "second_key": second_keys}, {
        "term_key": np.append(synonyms.term_keys[listed], keys),
        "stem_key": np.append(synonyms.stem_keys[listed], keys),
    }


@cache
def _kinds(language: str) -> tuple[KeyIndex, Ints]:
    """The listed spellings and their kinds, with a last 0 for all other words."""
    shared, lists = discovery_words(language), _lists(language)

    def own(name: str) -> set[str]:
        return set(lists.get(name, "").split())

    members = {
        Kind.FILLER: own("filler") | own("verdicts") | shared.verdicts | shared.articles,
        Kind.WEAK: (own("weak") | shared.never) - own("telling") - own("qualities") | own("accusations"),
        Kind.QUALITY: own("qualities") | own("accusations"),
        Kind.FAULT: own("faults"),
        Kind.VERDICT: own("verdicts") | shared.verdicts,
        Kind.ARTICLE: shared.articles,
        Kind.DEMONSTRATIVE: shared.demonstratives,
        Kind.OPENER: own("openers"),
        Kind.CLOSER: own("closers"),
        Kind.AUXILIARY: own("auxiliaries"),
        Kind.INABILITY: own("inability"),
        Kind.VERB_LEAD: own("verb_leads") | own("auxiliaries"),
    }
    kinds: dict[int, int] = {}
    for kind, words in members.items():
        kinds |= {key: kinds.get(key, 0) | kind.value for key in keys_of(frozenset(words), language).tolist()}
    return KeyIndex(np.array([*kinds], np.int64)), np.array([*kinds.values(), 0], np.int32)


@dataclass(frozen=True)
class _Synonyms:
    """A row for each listed word."""

    term_keys: Keys
    stem_keys: Keys
    is_exact: Mask
    spelling_keys: Keys


@cache
def _synonyms(language: str) -> _Synonyms:
    listed = _load("synonyms").get(language, "")
    groups = parse(listed.replace("=", "").splitlines(), language)
    stems, is_exact = groups.stem_keys[groups.tokens], np.array([word[0] == "=" for word in listed.split()], np.bool_)
    firsts = stems[np.repeat(groups.token_bounds[:-1], np.diff(groups.token_bounds))]
    return _Synonyms(firsts, stems, is_exact, groups.spelling_keys[groups.tokens])


def _lists(language: str) -> dict[str, str]:
    return _load("words").get(language) or discovery_words(language).for_themes


@cache
def _load(name: str) -> dict[str, Any]:
    return tomllib.loads(files("graphaspect.themes").joinpath(f"{name}.toml").read_text("utf-8"))
