"""Files into the store, and an account of what became of their rows."""

from collections import Counter

from graphaspect import readers
from graphaspect.aspects import Aspects
from graphaspect.errors import GraphAspectError, UsageError
from graphaspect.pipeline.job import Job
from graphaspect.readers.vocabulary import data
from graphaspect.store import aspects as stored_aspects
from graphaspect.store import identity, reviews
from graphaspect.store.database import Database
from graphaspect.summaries import FileSummary

PREVIEW = """
    SELECT source_id, item_id, author, date, rating, stars, title, whole_text(text, pros, cons) AS text
    FROM incoming ORDER BY row LIMIT 5"""


def check_aspects(database: Database, aspects: Aspects | None, language: str | None) -> None:
    """An existing store keeps its aspects: naming the ones that it has, or began with, is fine."""
    settings = database.settings()
    if "aspects" not in settings:
        return
    current, first = Aspects(**settings["aspects"]), Aspects(**settings.get("first_aspects", settings["aspects"]))
    if language and language.lower() != current.language:
        raise UsageError(
            f"This store's language is '{current.language}'. Change it with `graphaspect aspects set --language "
            f"{language}`, or name another --store."
        )
    if aspects is not None and not any(aspects.in_language(known.language) == known for known in (current, first)):
        raise UsageError(
            f"This store's aspects come from {current.origin}, and {aspects.origin} differs. Leave the option out, "
            "change them with `graphaspect aspects set`, or name another --store."
        )


class Intake:
    """Adds the files of one command, each of which is judged against the store as the command found it."""

    def __init__(self, database: Database, options: readers.ReadOptions, item: str | None, restore: bool) -> None:
        self._database, self._options, self._item, self._restore = database, options, item, restore
        self._sources, self._named_items = reviews.sources(database), identity.items_without_column(database)

    def add(self, given: readers.Input) -> FileSummary:
        database = self._database
        reading = readers.read(database.connection, given, self._options, reviews.sources(database))
        identity.fingerprint(database, data("values")["anonymous"])
        preview, notes, item = database.rows(PREVIEW), list(reading.notes), self._item
        if reading.has_items and item is not None:
            notes.append("The file has an item column, so --item applies only where that is blank.")
        if not reading.has_items and item is None and preview:
            item = self._item_of(reading)
        if reading.has_items or item is not None:
            outcomes = self._merge(reading, item, notes)
        else:
            outcomes = Counter(held_out=reviews.count(database, table="fingerprints"))
            notes += ["Its reviews are those of an item that was removed."] * bool(preview)
        reviews.remember_source(database, reading.source, reading.memory)
        return FileSummary(
            name=reading.name,
            source=reading.source,
            item=None if reading.has_items else item,
            mapping=reading.mapping,
            scale=reading.scale,
            aspect_scale=reading.aspect_scale,
            rows=reading.rows,
            added=outcomes["added"],
            updated=outcomes["updated"],
            unchanged=outcomes["unchanged"] + outcomes["outdated"],
            repeated=outcomes["repeated"],
            held_out=outcomes["held_out"],
            skipped=reading.skipped,
            notes=notes,
            preview=preview,
        )

    def _item_of(self, reading: readers.Reading) -> str | None:
        """The item with which the file shares reviews, else its own name if that is safe. None if it was removed."""
        database, default = self._database, reading.default_item
        for item in identity.shared_items(database, reading.source, reading.ids_identify, default):
            if item is not None or not self._restore:
                return item
        named = identity.items_without_column(database)
        if self._named_items or default in named:
            raise GraphAspectError(
                f"{reading.name} has no item column and shares no review with the store, so it is unclear what it "
                f"reviews. Pass --item NAME, with a new name or one of: {', '.join(named[:10])}."
            )
        return default

    def _merge(self, reading: readers.Reading, item: str | None, notes: list[str]) -> Counter[str]:
        recycled = reading.ids_identify and identity.ids_are_recycled(self._database, reading.source, item)
        if recycled:
            notes.append("Its ids stood for other reviews in an earlier file, so they are taken for row numbers.")
        batch = identity.Batch(
            source=reading.source,
            ids_identify=reading.ids_identify and not recycled,
            item=item,
            from_column=reading.has_items,
            fields=["aspect_ratings" if field.startswith("rating_") else field for field in reading.mapping],
            reread=self._corrects(reading),
            restore=self._restore,
        )
        outcomes = identity.merge(self._database, batch)
        if outcomes["outdated"]:
            notes.append(f"Earlier versions of edited reviews, counted as unchanged: {outcomes['outdated']:,}.")
        return outcomes

    def _corrects(self, reading: readers.Reading) -> bool:
        """Whether an option overturns how this source was read before."""
        before, now = self._sources.get(reading.source, {}), reading.memory
        settings = [name for name in ("scale", "aspect_scale", "date_order") if getattr(self._options, name)]
        return any(before.get(name) not in (None, now[name]) for name in settings) or (
            bool(self._options.columns) and not before.get("columns", {}).items() <= now["columns"].items()
        )


def analyse(job: Job, aspects: Aspects | None, language: str | None) -> tuple[bool, list[str]]:
    """Bring the tables up to date. Says whether models were refitted, and what the user should know."""
    database, notes = job.database, list[str]()
    new = f"arrival > {database.setting('analysed', 0)}"
    first = database.setting("aspects") is None
    if first and not reviews.count(database):
        raise GraphAspectError("There are no reviews to store. Check that the export has rows.")
    if not (arrived := reviews.count(database, new)):
        return False, notes

    # These take a second or two to import, which a run with nothing new is spared.
    from graphaspect.pipeline.choosing import adopt_aspects
    from graphaspect.pipeline.update import update

    if first:
        adopted = adopt_aspects(database, aspects, language)
        if aspects is None:
            notes.append(f"Chose {adopted.origin}, which covers this text best; `aspects set` changes it.")
        notes += borrowing_notes(adopted)
    refitted = update(job)
    if first:
        notes += seed_notes(database, job.aspects)
    if unmatched := stored_aspects.unmatched_rating_names(database):
        notes.append(
            f"Ratings for {', '.join(unmatched)} match no aspect. They are kept in aspect_ratings; "
            "[rating_names] in an aspect file can match them."
        )
    if unreached := stored_aspects.unreached_reviews(database, new):
        advice = (
            " If they aren't English or need other seeds, see `aspects suggest`." if 2 * unreached > arrived else ""
        )
        notes.append(f"No aspect was found in the text of {unreached:,} of {arrived:,} reviews.{advice}")
    return refitted and not first, notes


def borrowing_notes(aspects: Aspects) -> list[str]:
    if not aspects.borrowed:
        return []
    return [f"Added the presets' seeds for {', '.join(sorted(aspects.borrowed))}; `borrow = false` turns that off."]


def seed_notes(database: Database, aspects: Aspects) -> list[str]:
    matches = stored_aspects.seed_matches(database)
    notes = [
        f"The aspect '{aspect}' never occurs: none of its seeds was found."
        for aspect in aspects.names
        if not any(row.matches for row in matches if row.aspect == aspect)
    ]
    absent = sorted({row.seed for row in matches if not row.matches and not row.borrowed})
    if absent and aspects.is_preset:  # which has many seeds on purpose
        notes.append(f"{len(absent):,} of the preset's seeds never occur; `aspects show` lists them.")
    elif absent:
        notes.append(f"Seeds that never occur: {', '.join(absent)}.")
    return notes
