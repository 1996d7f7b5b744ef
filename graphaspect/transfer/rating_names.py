"""Matches an export's ratings in another language, such as "Sauberkeit", to a preset's aspects."""

from dataclasses import replace

from graphaspect.aspects.definitions import Aspects
from graphaspect.transfer.anchors import meanings
from graphaspect.transfer.encoder import Encoder

LEAST_SIMILARITY = 0.65  # of 30 model-written names in five languages, no wrong match had over 0.5


def with_translated_ratings(preset: Aspects, rating_names: list[str], encoder: Encoder) -> Aspects:
    known = [(aspect, name) for aspect in preset.names for name in (aspect, *preset.rating_names.get(aspect, []))]
    unmatched = [name.replace("_", " ").lower() for name in rating_names if not preset.rated_as(name)]
    similarities = meanings(unmatched, encoder) @ meanings([name for _, name in known], encoder).T
    synonyms = dict(preset.rating_names)
    for name, row in zip(unmatched, similarities, strict=True):
        if row.max() >= LEAST_SIMILARITY:
            aspect = known[row.argmax()][0]
            synonyms[aspect] = [*synonyms.get(aspect, []), name]
    return replace(preset, rating_names=synonyms)
