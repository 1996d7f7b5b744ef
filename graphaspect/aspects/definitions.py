"""Aspect files: which aspects there are, and the seeds that stand for each."""

import re
import tomllib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from os import PathLike
from pathlib import Path
from typing import Any

from graphaspect.errors import GraphAspectError
from graphaspect.runtime.language_codes import code_of

METHODS = ("tuned", "paper")
MOST_ASPECTS = 50
AspectFile = str | PathLike[str] | Mapping[str, Any] | list[str] | tuple[str, ...]


@dataclass(frozen=True)
class Aspects:
    """Aspects and seeds are kept sorted, so that their order in a file changes nothing."""

    seeds: dict[str, list[str]]
    rating_names: dict[str, list[str]] = field(default_factory=dict)
    ignore: list[str] = field(default_factory=list)
    language: str = "en"
    method: str = "tuned"
    min_links: int = 5
    borrow: bool = True
    translations: dict[str, dict[str, list[str]]] = field(default_factory=dict)  # seeds in further languages
    borrowed: dict[str, list[str]] = field(default_factory=dict, compare=False)  # further seeds, from the library
    borrowed_ignore: list[str] = field(default_factory=list, compare=False)
    origin: str = field(default="", compare=False)  # such as "preset hotels", or a file's name
    discovered: list[str] = field(default_factory=list, compare=False)

    @property
    def names(self) -> list[str]:
        return list(self.seeds)

    @property
    def all_seeds(self) -> dict[str, list[str]]:
        return {aspect: seeds + self.borrowed.get(aspect, []) for aspect, seeds in self.seeds.items()}

    @property
    def all_ignored(self) -> list[str]:
        return self.ignore + self.borrowed_ignore

    @property
    def languages(self) -> list[str]:
        return [self.language, *(language for language in self.translations if language != self.language)]

    def seeds_in(self, language: str) -> dict[str, list[str]]:
        """Every aspect's seeds in a language, borrowed ones included. Those carried over are the store's."""
        own, further = self.all_seeds if language == self.language else {}, self.translations.get(language, {})
        return {name: [*dict.fromkeys(own.get(name, []) + further.get(name, []))] for name in self.seeds}

    def ignored_in(self, language: str) -> list[str]:
        return self.all_ignored if language == self.language else self.ignore if language in self.translations else []

    @property
    def preset_name(self) -> str | None:
        """The preset that they are or began as, which may be "none". None if the user wrote them."""
        return named[1] if (named := re.fullmatch("preset ([a-z]+)", self.origin)) else None

    @property
    def is_preset(self) -> bool:
        return self.preset_name is not None

    def only(self, names: Iterable[str]) -> "Aspects":
        kept = sorted(names)
        return replace(
            self,
            seeds={name: self.seeds[name] for name in kept},
            rating_names={name: self.rating_names[name] for name in kept if name in self.rating_names},
            translations={
                language: {name: seeds[name] for name in kept if name in seeds}
                for language, seeds in self.translations.items()
            },
            discovered=[name for name in kept if name in self.discovered],
        )

    def with_discovered(self, found: Mapping[str, list[str]], language: str) -> "Aspects":
        """These aspects and some found in a language's reviews, which need not be the language of the others."""
        own = found if language == self.language else {name: list[str]() for name in found}
        further = {} if language == self.language or not found else {language: dict(sorted(found.items()))}
        seeds, translations = dict(sorted({**self.seeds, **own}.items())), self.translations | further
        return replace(self, seeds=seeds, translations=translations, discovered=sorted(found))

    def origin_of(self, aspect: str) -> str:
        return "discovered" if aspect in self.discovered else "preset" if self.is_preset else "file"

    @property
    def may_borrow(self) -> bool:
        return self.borrow and self.method == "tuned" and self.language == "en" and not self.is_preset

    def stands_for(self, stored: "Aspects") -> bool:
        """A preset is known by its name, since its seeds differ between releases."""
        return (self.is_preset and self.origin == stored.origin) or self.in_language(stored.language) == stored

    def in_language(self, language: str | None) -> "Aspects":
        return replace(self, language=language.lower()) if language else self

    def rated_as(self, rating_name: str) -> str | None:
        """The aspect that an export's rating of this name stands for."""
        by_name = (aspect for aspect in self.seeds if same_name(aspect, rating_name))
        listed = (
            aspect for aspect, names in self.rating_names.items() for name in names if same_name(name, rating_name)
        )
        return next(by_name, None) or next(listed, None)


def read_aspects(file: AspectFile) -> Aspects:
    if isinstance(file, list | tuple):
        return checked({"aspects": file}, "the aspects given")
    if isinstance(file, Mapping):
        return checked(file if "aspects" in file else {"aspects": file}, "the aspects given")
    try:
        return checked(tomllib.loads(Path(file).read_text("utf-8-sig")), Path(file).name)
    except OSError as error:
        raise GraphAspectError(f"Can't read the aspect file {file}: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise GraphAspectError(f"{file} is not UTF-8 text, as a TOML file must be. Save it as UTF-8.") from None
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise GraphAspectError(f"{file} is not valid TOML: {error}.\n{_EXAMPLE}") from None


_EXAMPLE = 'An aspect file looks like this:\n[aspects]\nroom = ["room", "bed", "air conditioning"]'


def checked(document: Mapping[str, Any], origin: str) -> Aspects:
    def refuse(problem: str) -> GraphAspectError:
        return GraphAspectError(f"In {origin}, {problem}.\n{_EXAMPLE}")

    def words(value: Any, what: str) -> list[str]:
        if not isinstance(value, list | tuple) or not all(isinstance(word, str) for word in value):
            raise refuse(f"{what} must be a list of words in quotes")
        return sorted({" ".join(word.lower().split()) for word in value} - {""})

    def table(key: str, given: Any) -> dict[str, list[str]]:
        if key == "aspects" and isinstance(given, list | tuple):
            given = dict.fromkeys(words(given, key), ())
        if not isinstance(given, Mapping):
            raise refuse(f"{key} must be a table, written [{key}]")
        lists = {str(name).strip().lower(): words(value, f"'{name}'") for name, value in given.items()}
        if len(lists) < len(given) or "" in lists:
            raise refuse(f"each name under [{key}] must be a word of its own, whatever its letter case")
        return dict(sorted(lists.items()))

    def code(written: Any) -> str:
        if not (found := code_of(str(written))):
            raise refuse(f"there is no language '{written}'. Give a code such as en or de")
        return found

    keys = ("language", "method", "min_links", "borrow", "ignore", "aspects", "languages", "rating_names")
    if unknown := document.keys() - keys:
        raise refuse(f"'{min(unknown)}' is no setting. The settings are: {', '.join(keys)}")
    seeds, rating_names = (table(key, document.get(key, {})) for key in ("aspects", "rating_names"))
    if not isinstance(further := document.get("languages", {}), Mapping):
        raise refuse("seeds in another language go under a heading such as [languages.fr]")
    translations = {code(name): table(f"languages.{name}", further[name]) for name in sorted(further)}
    method, min_links = str(document.get("method", "tuned")).lower(), document.get("min_links", 5)
    if not 1 <= len(seeds) <= MOST_ASPECTS:
        raise refuse(f"there must be 1 to {MOST_ASPECTS} aspects under [aspects], not {len(seeds)}")
    for key, names in {"rating_names": rating_names, **{f"languages.{c}": t for c, t in translations.items()}}.items():
        if strays := names.keys() - seeds.keys():
            raise refuse(f"[{key}] has '{min(strays)}', which is not one of the aspects: {', '.join(seeds)}")
    if method not in METHODS:
        raise refuse(f'method must be "tuned" or "paper", not \'{method}\'')
    if not isinstance(min_links, int) or min_links < 1:
        raise refuse("min_links must be a whole number, 1 or more")
    if not isinstance(borrow := document.get("borrow", True), bool):
        raise refuse("borrow must be true or false")
    ignore, language = words(document.get("ignore", []), "ignore"), code(document.get("language", "en"))
    seeds = {aspect: listed or seeds_in_name(aspect) for aspect, listed in seeds.items()}
    return Aspects(seeds, rating_names, ignore, language, method, min_links, borrow, translations, origin=origin)


def seeds_in_name(name: str) -> list[str]:
    """The seeds of an aspect that has only a name: "food_and_drink" gives "drink" and "food"."""
    parts = re.split(r" and |[&/,+]", name.replace("_", " "))
    return sorted({" ".join(part.split()) for part in parts} - {""}) or [name]


def same_name(first: str, second: str) -> bool:
    """Whatever the case, punctuation or plural."""
    return bool(name_forms(first) & name_forms(second))


def name_forms(name: str) -> set[str]:
    """A name as bare words, and what its singular might be."""
    bare = " ".join(re.findall(r"[^\W_]+", name.casefold()))
    return {bare, bare.removesuffix("s"), bare.removesuffix("es"), re.sub("ies$", "y", bare)}
