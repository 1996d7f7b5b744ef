"""The built-in aspects: the presets, and the library of aspects that they share."""

import tomllib
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cache, cached_property
from importlib.resources import files
from typing import Any

from graphaspect.aspects.definitions import Aspects, checked, name_forms
from graphaspect.errors import UsageError

NO_PRESET = Aspects({}, origin="preset none")  # the library is switched off, or nothing in it fits


@dataclass(frozen=True)
class Definition:
    """One built-in aspect. Its rating names are also its synonyms."""

    name: str
    seeds: list[str]
    rating_names: list[str]
    ignore: list[str]

    @cached_property
    def names(self) -> set[str]:
        return {form for name in (self.name, *self.rating_names) for form in name_forms(name)}

    def is_called(self, name: str) -> bool:
        return not self.names.isdisjoint(name_forms(name))


def preset_names() -> list[str]:
    return _file_names("presets")


@cache
def load_preset(name: str) -> Aspects:
    name = name.strip().lower()
    if name == NO_PRESET.preset_name:
        return NO_PRESET
    if name not in preset_names():
        raise UsageError(f"There is no preset '{name}'. The presets are: {', '.join(preset_names())}.")
    document = tomllib.loads(_text("presets", name))
    seeds, rating_names = document.get("aspects", {}), document.get("rating_names", {})
    ignore = document.get("ignore", [])
    # The preset knows best what a word means in its domain.
    settled = {seed.lstrip("=") for listed in (*seeds.values(), ignore) for seed in listed}
    for reference in document.get("shared", []):
        shared = _library_file(reference.partition(".")[0])[reference.partition(".")[2]]
        seeds[shared.name] = seeds.get(shared.name, []) + [s for s in shared.seeds if s.lstrip("=") not in settled]
        ignore += shared.ignore
        named = {each.lower() for listed in rating_names.values() for each in listed} | set(seeds) - {shared.name}
        rating_names.setdefault(shared.name, []).extend(
            each for each in shared.rating_names if each.lower() not in named
        )
    return replace(
        checked({"aspects": seeds, "rating_names": rating_names, "ignore": ignore}, ""), origin=f"preset {name}"
    )


def signs() -> dict[str, list[str]]:
    """For each preset, the words which show that a text is of its domain."""
    return {name: _head(name).get("signs", []) for name in preset_names()}


def library_files(preset: Aspects) -> set[str]:
    """The parts of the library that a preset takes aspects from."""
    references = _head(preset.preset_name).get("shared", []) if preset.preset_name in preset_names() else []
    return {reference.partition(".")[0] for reference in references}


def definitions_of(preset: Aspects) -> list[Definition]:
    return [
        Definition(name, seeds, preset.rating_names.get(name, []), preset.ignore)
        for name, seeds in preset.seeds.items()
    ]


def shared_definitions(among: Iterable[str] = ()) -> list[Definition]:
    """The library's aspects, from these of its files or from all."""
    return [each for file in sorted(among) or _file_names("library") for each in _library_file(file).values()]


@cache
def _head(preset: str) -> dict[str, Any]:
    """What stands above a preset's tables, which take ten times as long to read."""
    return tomllib.loads(_text("presets", preset).partition("\n[")[0])


@cache
def _library_file(name: str) -> dict[str, Definition]:
    document: dict[str, Any] = tomllib.loads(_text("library", name))
    rating_names, ignore = document.get("rating_names", {}), document.get("ignore", {})
    return {
        aspect: Definition(aspect, seeds, rating_names.get(aspect, []), ignore.get(aspect, []))
        for aspect, seeds in document["aspects"].items()
    }


def _file_names(folder: str) -> list[str]:
    found = files("graphaspect.aspects").joinpath(folder).iterdir()
    return sorted(file.name.removesuffix(".toml") for file in found if file.name.endswith(".toml"))


def _text(folder: str, name: str) -> str:
    return files("graphaspect.aspects").joinpath(folder, f"{name}.toml").read_text("utf-8")


def built_in_seed_lists() -> list[list[str]]:
    """The seeds of each preset's aspects, and then of each shared one."""
    of_presets = [seeds for name in preset_names() for seeds in load_preset(name).seeds.values()]
    return of_presets + [definition.seeds for definition in shared_definitions()]
