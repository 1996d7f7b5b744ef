"""The English words of a domain that are of none of a store's aspects, against which its seeds must stand out."""

from graphaspect.aspects.catalogue import signs
from graphaspect.aspects.definitions import Aspects
from graphaspect.text.seeds import Seeds

LEAST_TAKEN_SHARE = 0.2  # set by judgement: with this much of its seeds in use, a preset's aspect is the store's too


def bystanders(aspects: Aspects, preset: Aspects) -> list[str]:
    """The preset's signs and subjects, and the seeds of its aspects that these don't cover."""
    own, telling = _bare(aspects.all_seeds), _signs(preset) + subjects(preset)
    theirs = {name: _bare({name: seeds}) for name, seeds in preset.seeds.items()}
    stems = Seeds({"": [*own, *telling, *_bare(preset.seeds)]}, [], "en").term_of
    taken = {stems[seed] for seed in own}
    for seeds in theirs.values():
        if sum(stems[seed] in taken for seed in seeds) < LEAST_TAKEN_SHARE * len(seeds):
            telling += seeds
    return sorted({word for word in telling if stems[word] not in taken})


def subjects(preset: Aspects) -> list[str]:
    """What its reviews point at, as in "this camera"."""
    return [sign.removeprefix("this ") for sign in _signs(preset) if sign.startswith("this ")]


def _signs(preset: Aspects) -> list[str]:
    return [sign.lstrip("=") for sign in signs().get(str(preset.preset_name), [])]


def _bare(lists: dict[str, list[str]]) -> list[str]:
    return [seed.lstrip("=") for seeds in lists.values() for seed in seeds]
