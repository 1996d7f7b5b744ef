"""Which presets' domains a text is of: by the words that are signs of each, and by how its aspects occur."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from graphaspect.aspects.catalogue import NO_PRESET, load_preset, signs
from graphaspect.aspects.definitions import Aspects
from graphaspect.aspects.occurrences import Occurrences
from graphaspect.text import Parsed

BROAD_PRESETS = ("products", "apps")  # each holds many of the other domains
# All set on 17 collections of real reviews and 56 of model-written ones, some of which are of no preset's domain.
SIGN_POWER = 0.7  # below 1, so that many signs say more than one, which may have another sense here
LEAST_SIGNS, LEAST_BROAD_SIGNS = 3, 4.5  # their strength
LEAST_FIT = 75
BROAD_SHARE = 0.7  # a narrow preset goes before a broad one if it has this share of its fit
MOST_CANDIDATES = 4


@dataclass(frozen=True)
class Domain:
    preset: Aspects
    fit: float
    is_shown: bool  # the evidence is enough to take the preset


def domains_of(text: Parsed, rating_names: Sequence[str] = (), among: Sequence[str] = ()) -> list[Domain]:
    """The few presets that have signs in the text: first those that it shows, and the best of them first."""
    listed = {name: words for name, words in signs().items() if name in among or not among}
    per_thousand = 1000 / max(len(text.tokens), 1)
    found = Occurrences(text, listed)
    strengths = dict(zip(listed, (found.by_review() * per_thousand) ** SIGN_POWER @ found.seeds.aspects, strict=True))
    domains = []
    for name in sorted(listed, key=lambda name: -strengths[name])[:MOST_CANDIDATES]:
        if strengths[name] < LEAST_SIGNS:
            break
        preset = load_preset(name)
        rates = Occurrences(text, preset.seeds, preset.ignore).sentences().sum(axis=0) * per_thousand
        # One aspect shared with another domain, such as a hotel's food, is no fit: hence the mean of roots.
        fit = float(np.sqrt(strengths[name]) * np.sqrt(rates).mean() ** 2 * len(rates))
        is_shown = strengths[name] >= LEAST_BROAD_SIGNS if name in BROAD_PRESETS else fit >= LEAST_FIT
        fit *= 1 + sum(bool(preset.rated_as(rated)) for rated in rating_names) / max(len(rating_names), 1)
        domains.append(Domain(preset, fit * (BROAD_SHARE if name in BROAD_PRESETS else 1), bool(is_shown)))
    return sorted(domains, key=lambda domain: (not domain.is_shown, -domain.fit))


def shown_preset(domains: list[Domain]) -> Aspects:
    """The best of the presets that `domains_of` found to be shown, or NO_PRESET."""
    return next((domain.preset for domain in domains if domain.is_shown), NO_PRESET)
