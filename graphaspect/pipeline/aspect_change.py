"""Gives a store other aspects."""

from graphaspect.aspects import Aspects, load_preset
from graphaspect.pipeline.aspect_choice import adopt_aspects, store_aspects
from graphaspect.pipeline.aspect_fit import remember_fit
from graphaspect.pipeline.aspect_notes import seed_notes
from graphaspect.pipeline.given_language import checked_language, language_given
from graphaspect.pipeline.job import Job
from graphaspect.pipeline.language_notes import language_notes
from graphaspect.pipeline.languages import settle_languages
from graphaspect.pipeline.update import refit
from graphaspect.store import aspect_tables, label_tables


def set_aspects(job: Job, wanted: Aspects | None, language: str | None, *, auto: bool) -> list[str]:
    """With neither aspects nor `auto`, only the language changes. Returns notes for the user."""
    database, current = job.database, job.aspects
    language = checked_language(language)
    if not database.setting("first_aspects"):
        # What was discovered holds reviewers' words, which a removal must be able to erase.
        first = current.only({*current.names} - {*current.discovered})
        database.save_settings(first_aspects=vars(first))
    settle_languages(job, given=language_given(language, wanted))
    notes = adopt_aspects(job, None if auto else wanted or current, language)
    refit(job)
    remember_fit(database, was_chosen=auto)
    return notes + seed_notes(database, job.aspects) + language_notes(database)


def forget_discovered(job: Job) -> None:
    """Drop the discovered seeds with a word that no review has any more. One that named its aspect passes that on."""
    aspects = job.aspects
    language = aspects.languages[-1]  # aspects that were chosen have a second only if they were discovered in it
    found = {name: aspects.seeds_in(language)[name] for name in aspects.discovered}
    words = {word for name, seeds in found.items() for seed in (name, *seeds) for word in _words(seed)}
    if not (gone := aspect_tables.absent_words(job.database, words)):
        return
    known, heirs = aspects.only({*aspects.names} - {*found}), dict[str, list[str]]()
    for name, seeds in found.items():
        heir = None
        if kept := [seed for seed in seeds if gone.isdisjoint(_words(seed))]:
            heir = name if gone.isdisjoint(_words(name)) else kept[0].lstrip("=")
            if heir not in known.seeds:
                heirs.setdefault(heir, kept)
        if heir != name:
            label_tables.rename_aspect(job.database, name, heir)
    left = known.with_discovered(heirs, language)
    store_aspects(job.database, left if left.seeds else load_preset("general"))
    refit(job)


def _words(seed: str) -> list[str]:
    return seed.lstrip("=").split()
