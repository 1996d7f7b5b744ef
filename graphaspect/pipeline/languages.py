"""Gives each review its language."""

from collections.abc import Mapping, Sequence
from functools import cache
from threading import Lock

import numpy as np

from graphaspect.pipeline.job import Job
from graphaspect.runtime.arrays import Columns, Keys
from graphaspect.runtime.language_codes import code_of
from graphaspect.store import languages
from graphaspect.store.database import Database
from graphaspect.store.selection import ALL, Selection
from graphaspect.text.detection import OPENING_CHARACTERS, Clues, clues_of, is_plain_english
from graphaspect.text.neighbours import Prior, meant

_ONE_DETECTOR = Lock()  # two threads would only pass the GIL back and forth, once for each text


def settle_languages(job: Job, selection: Selection = ALL, *, given: str | None = None) -> None:
    """Give every selected review with text its language. `given` becomes the store's language.

    Select reviews that have been analysed only where a refit follows: their counts were made in their old language.
    """
    database = job.database
    if given:
        database.save_settings(given_language=given.lower())
    doubts = _detect(job, selection)
    if doubts is None and not given and not database.setting("analysed"):
        return  # a store's first ingest has been here already, before it chose the aspects
    given = languages.given_language(database)
    languages.adopt_sure(database, selection, lambda found, stated: meant(found, (stated and code_of(stated), given)))
    _follow_neighbours(database, selection, given, doubts or {})


def languages_of(texts: Sequence[str], mix: Mapping[str, int]) -> list[str]:
    """The languages of texts that are no stored reviews, in a store with this mix."""
    usual = next(iter(mix), None)
    prior = Prior(mix, stated=usual)
    return [meant(clues.sure_language, [usual]) or prior.likeliest(clues) for clues in map(clues_of, texts)]


def _detect(job: Job, selection: Selection) -> dict[str, Clues] | None:
    """Stores what the new texts surely are. Returns the clues of the others, or None if no text was new."""
    batches = languages.undetected(job.database, selection, OPENING_CHARACTERS)
    if not (found := list(job.workers.map(detect_batch, batches))):
        return None
    review_ids = np.concatenate([ids for ids, _, _ in found])
    languages.save_sure(job.database, review_ids, [code for _, sure, _ in found for code in sure])
    return {opening: clues for _, _, doubts in found for opening, clues in doubts.items()}


def detect_batch(batch: Columns) -> tuple[Keys, list[str], dict[str, Clues]]:
    """The reviews, the language of each or '' for a doubt, and the clues of the doubtful openings."""
    doubts = dict[str, Clues]()

    def sure_language(opening: str) -> str:
        if opening in doubts:
            return ""
        clues = clues_of(opening)
        if not (sure := clues.sure_language):
            doubts[opening] = clues
        return sure

    with _ONE_DETECTOR:
        sure = ["en" if is_plain_english(opening) else sure_language(opening) for opening in batch["opening"].tolist()]
    return batch["review_id"], sure, doubts


def _follow_neighbours(database: Database, selection: Selection, given: str | None, known: dict[str, Clues]) -> None:
    if not (doubtful := languages.doubtful(database, selection, OPENING_CHARACTERS).tuples):
        return
    store = languages.sure_counts(database).get(None, {})
    items, countries, alike, authors = (languages.sure_counts(database, name, selection) for name in languages.CIRCLES)

    @cache
    def prior_of(item: str, country: str | None, written: str | None, author: str | None) -> Prior:
        if author:
            return prior_of(item, country, written, None).among(authors[author])
        stated = code_of(written) if written else None
        prior = Prior(store, given, stated).among(items.get(item, {})).among(countries.get(country, {}))
        return prior.among(alike.get(written, {}), stated)

    @cache
    def likeliest(opening: str, prior: Prior) -> str:
        return prior.likeliest(known.get(opening) or clues_of(opening))

    settled = [
        likeliest(opening, prior_of(item, country, written, author if author in authors else None))
        for _, opening, item, country, written, author in doubtful
    ]
    languages.save_languages(database, [review_id for review_id, *_ in doubtful], settled)
