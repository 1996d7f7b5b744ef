"""The steps of an ingest, and what the user should know of them."""

from dataclasses import replace

from graphaspect.aspects.definitions import Aspects
from graphaspect.errors import GraphAspectError, UsageError
from graphaspect.insights.theme_digest import top_complaints
from graphaspect.pipeline.aspect_notes import seed_notes
from graphaspect.pipeline.given_language import checked_language, language_given
from graphaspect.pipeline.intake import Intake, IntakeOptions
from graphaspect.pipeline.job import Job
from graphaspect.pipeline.language_notes import language_notes
from graphaspect.pipeline.summaries import IngestSummary
from graphaspect.pipeline.warm_up import warming_up
from graphaspect.readers import Input
from graphaspect.store import aspect_tables, languages, reviews
from graphaspect.store.database import Database
from graphaspect.store.selection import Table


def ingest(
    job: Job,
    files: list[Input],
    options: IntakeOptions,
    aspects: Aspects | None,
    language: str | None,
    *,
    dry_run: bool,
) -> IngestSummary:
    language = checked_language(language)
    check_aspects(job.database, aspects, language)
    with reviews.retirements(job.database) as retired:
        intake, summaries = Intake(job.database, options, retired, language_given(language, aspects)), []
        with warming_up(not dry_run and not job.database.setting("analysed")):  # later files may bring nothing new
            for done, file in enumerate(files):
                job.progress("Reading", done, len(files))
                summaries.append(intake.add(file))
        job.progress("Reading", len(files), len(files))
        new = reviews.unanalysed(job.database)
        refitted, notes = (False, []) if dry_run else analyse(job, retired, aspects, language)
    complaints = top_complaints(job.database, None if dry_run else new)
    return IngestSummary(summaries, refitted, notes, *complaints, languages.mix(job.database))


def check_aspects(database: Database, aspects: Aspects | None, language: str | None) -> None:
    """An existing store keeps its aspects: naming the ones that it has, or began with, is fine."""
    settings = database.settings()
    if "aspects" not in settings:
        return
    current, first = Aspects(**settings["aspects"]), Aspects(**settings.get("first_aspects", settings["aspects"]))
    if language and language.lower() != (own := languages.main_language(database)):
        raise UsageError(
            f"This store's language is '{own}'. Change it with `graphaspect aspects set --language "
            f"{language}`, or name another --store."
        )
    if aspects is not None and not any(aspects.stands_for(known) for known in (current, first)):
        raise UsageError(
            f"This store's aspects come from {current.origin}, and {aspects.origin} differs. Leave the option out, "
            "change them with `graphaspect aspects set`, or name another --store."
        )


def analyse(job: Job, retired: Table, aspects: Aspects | None, language: str | None) -> tuple[bool, list[str]]:
    """Bring the tables up to date. Says whether models were refitted, and what the user should know."""
    database, notes = job.database, list[str]()
    new = reviews.unanalysed(database)
    first = database.setting("aspects") is None
    if first and not reviews.count(database):
        raise GraphAspectError("There are no reviews to store. Check that the export has rows.")
    if not reviews.count(database, new):
        return False, notes

    # These take a second or two to import, which a run with nothing new is spared.
    from graphaspect.pipeline.aspect_choice import adopt_aspects
    from graphaspect.pipeline.aspect_fit import misfit_notes, remember_fit
    from graphaspect.pipeline.languages import settle_languages
    from graphaspect.pipeline.update import update

    if first:
        settle_languages(job, given=language_given(language, aspects))
        notes += adopt_aspects(job, aspects, language)
    refitted = update(job, retired)
    if first:
        remember_fit(database, was_chosen=aspects is None)
        notes += seed_notes(database, job.aspects)
    else:
        notes += misfit_notes(database, job.aspects, new, refitted=refitted)
    if unmatched := aspect_tables.unmatched_rating_names(database):
        notes.append(
            f"Ratings for {', '.join(unmatched)} match no aspect. They are kept in aspect_ratings; "
            "`aspects set --auto` gives them one, and [rating_names] in an aspect file can match them."
        )
    unreached, terse = aspect_tables.count_unreached(database, new)
    if unreached:
        read = reviews.count(database, replace(new, read=True))
        note = f"No aspect was found in the text of {unreached:,} of {read:,} reviews"
        if 2 * terse > unreached:
            note += ", mostly of a few words"
        elif 2 * unreached > read:
            note += ". If they need other seeds, see `aspects suggest`"
        notes.append(f"{note}.")
    return refitted and not first, notes + language_notes(database, new)
