"""Settles a store's aspects: chosen and discovered from a sample of its text, or given, with borrowed seeds."""

from dataclasses import asdict, replace

from graphaspect.aspects import Aspects, load_preset
from graphaspect.aspects.borrowing import with_borrowed
from graphaspect.aspects.catalogue import NO_PRESET
from graphaspect.aspects.choice import built_in_aspects
from graphaspect.aspects.definitions import MOST_ASPECTS
from graphaspect.aspects.domains import domains_of
from graphaspect.aspects.rated import with_rated
from graphaspect.aspects.seed_language import english_lead
from graphaspect.errors import GraphAspectError
from graphaspect.pipeline import transfer
from graphaspect.pipeline.aspect_notes import choice_notes
from graphaspect.pipeline.discovery import discover
from graphaspect.pipeline.job import Job
from graphaspect.pipeline.samples import Sample, sample_of
from graphaspect.store import aspect_tables, languages, transfer_tables
from graphaspect.store.database import Database
from graphaspect.text.seeds import Seeds

FEWEST_CHOSEN, MOST_CHOSEN = 3, 14


def adopt_aspects(job: Job, wanted: Aspects | None, given: str | None = None) -> list[str]:
    """Make these the store's aspects, or with none those that its text has. Returns notes for the user.

    `given` is the language that the command names. The tables follow with the next refit.
    """
    database, language = job.database, languages.main_language(job.database)
    if wanted is None:
        aspects, notes = _chosen(job, sample_of(database, language), language, aspect_tables.rating_names(database))
    elif not wanted.seeds:
        aspects = _with_discovered(NO_PRESET.in_language(language), sample_of(database, language))
        if not aspects.seeds:
            raise GraphAspectError(
                "No aspect could be discovered, which takes a few hundred reviews. Leave out --preset none, or "
                "name the aspects with --aspects FILE."
            )
        notes = [f"Discovered {', '.join(aspects.names)}."]
    else:
        aspects = wanted.in_language(_language_of_seeds(database, wanted, given))
        aspects, notes = replace(aspects, borrowed={}, borrowed_ignore=[]), []
    if not _is_stored(database, aspects):  # without the encoder, what it taught could not be had again
        transfer_tables.clear(database)
    store_aspects(database, aspects)
    return notes


def _is_stored(database: Database, aspects: Aspects) -> bool:
    """Whether the store has these aspects already, whatever file they came from and whatever they borrowed."""
    if not (stored := database.setting("aspects")):
        return False
    former, wanted = (replace(one, borrowed={}, borrowed_ignore=[], origin="") for one in (Aspects(**stored), aspects))
    return former == wanted


def _language_of_seeds(database: Database, aspects: Aspects, given: str | None) -> str:
    """Presets are English. So are a file's seeds by default, unless they are plainly in the store's language."""
    language = languages.main_language(database)
    if aspects.language != "en":
        return given or aspects.language
    if aspects.is_preset or language == "en" or language in aspects.translations:
        return "en"
    lead = english_lead(aspects.seeds, sample_of(database, language).text)
    return "en" if lead > 0 or (lead == 0 and not given) else language


def borrow_seeds(database: Database, aspects: Aspects) -> None:
    """What a user's aspects borrow is learned from the text, so each refit settles it anew."""
    if aspects.may_borrow:
        text = sample_of(database, aspects.language).text
        store_aspects(database, with_borrowed(aspects, text, domains_of(text)))


def store_aspects(database: Database, aspects: Aspects) -> None:
    seeds = []
    for language in aspects.languages:
        own, terms = replace(aspects, borrowed={}).seeds_in(language), Seeds(aspects.seeds_in(language), [], language)
        for aspect, listed in aspects.seeds_in(language).items():
            seeds += [(aspect, seed, terms.term_of[seed], seed not in own[aspect], language) for seed in listed]
    aspect_tables.replace(database, {name: aspects.origin_of(name) for name in aspects.names}, seeds)
    database.save_settings(aspects=asdict(aspects))


def _chosen(job: Job, sample: Sample, language: str, rating_names: list[str]) -> tuple[Aspects, list[str]]:
    text, rating_names = sample.text, rating_names[: MOST_ASPECTS - MOST_CHOSEN]
    if language == "en":
        aspects = built_in_aspects(text, domains_of(text, rating_names), rating_names)
    else:
        aspects = transfer.preset_aspects(job, sample, rating_names)
        aspects = aspects if aspects.seeds else with_rated(NO_PRESET.in_language(language), rating_names, text, [])
    if aspects.language == language:
        aspects = _with_discovered(aspects, sample)
    elif aspects.seeds:  # the encoder misses a trade's own terms, which discovery finds
        aspects = _with_discovered(aspects, sample, transfer.carried_aspects(job, aspects, sample))
    if is_default := len(aspects.seeds) < (FEWEST_CHOSEN if language == "en" else 1):  # the default is English
        aspects = with_rated(load_preset("general"), rating_names, text, [])
        if language != "en":  # it has no seeds, but its themes and what its stars teach need none
            aspects = replace(aspects, translations={language: {}})
    return aspects, choice_notes(aspects, len(sample.item_names), is_default=is_default)


def _with_discovered(known: Aspects, sample: Sample, carried: Aspects | None = None) -> Aspects:
    """`carried` are the known aspects in the sample's language, if theirs is another."""
    most = MOST_CHOSEN - len(known.seeds)
    found = discover(sample.text, sample.review_ids, sample.item_names, carried or known, most)
    return known.with_discovered({name: sorted(listed) for name, listed in found.items()}, sample.text.language)
