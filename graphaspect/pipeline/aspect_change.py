"""Gives a store other aspects."""

from dataclasses import replace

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
    words = {word for name in aspects.discovered for seed in (name, *aspects.seeds[name]) for word in _words(seed)}
    if not (gone := aspect_tables.absent_words(job.database, words)):
        return
    seeds = {name: listed for name, listed in aspects.seeds.items() if name not in aspects.discovered}
    known = set(seeds)
    for name in aspects.discovered:
        heir = None
        if kept := [seed for seed in aspects.seeds[name] if gone.isdisjoint(_words(seed))]:
            heir = name if gone.isdisjoint(_words(name)) else kept[0].lstrip("=")
            seeds.setdefault(heir, kept)
        if heir != name:
            label_tables.rename_aspect(job.database, name, heir)
    left = replace(aspects, seeds=dict(sorted(seeds.items())), discovered=sorted(seeds.keys() - known))
    store_aspects(job.database, left if seeds else load_preset("general"))
    refit(job)


def _words(seed: str) -> list[str]:
    return seed.lstrip("=").split()
