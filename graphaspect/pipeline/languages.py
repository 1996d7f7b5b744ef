"""Gives each review its language."""

from collections.abc import Mapping, Sequence

import numpy as np

from graphaspect.aspects.definitions import Aspects
from graphaspect.pipeline.job import Job
from graphaspect.store import languages
from graphaspect.store.selection import ALL, Selection
from graphaspect.text.detection import PREFIX_CHARACTERS, sure_language


def settle_languages(job: Job, selection: Selection = ALL, *, given: str | None = None) -> None:
    """Give every selected review with text its language. `given` becomes the store's language.

    Select reviews that have been analysed only where a refit follows: their counts were made in their old language.
    """
    database = job.database
    if given:
        database.save_settings(given_language=given.lower())
    unseen = languages.undetected(database, selection, PREFIX_CHARACTERS)
    sure = np.array([sure_language(opening) for opening in unseen["opening"].tolist()], object)
    languages.save_detected(database, {"review_id": unseen["review_id"], "sure_language": sure})
    languages.settle(database, selection)


def language_given(option: str | None, aspects: Aspects | None) -> str | None:
    """The language that a command names, in its option or its aspects. English is what aspects have by default."""
    return option or (aspects.language if aspects and aspects.language != languages.DEFAULT_LANGUAGE else None)


def languages_of(texts: Sequence[str], mix: Mapping[str, int]) -> list[str]:
    """The languages of texts that are no stored reviews, in a store with this mix."""
    usual = next(iter(mix), languages.DEFAULT_LANGUAGE)
    return [sure_language(text[:PREFIX_CHARACTERS]) or usual for text in texts]
