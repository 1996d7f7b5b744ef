"""Files into the store, and an account of what became of their rows."""

from collections import Counter
from dataclasses import dataclass, replace

from graphaspect import readers
from graphaspect.errors import GraphAspectError
from graphaspect.pipeline.summaries import FileSummary
from graphaspect.pipeline.versions import VersionChoice
from graphaspect.store import reviews
from graphaspect.store.database import Database
from graphaspect.store.identity.matches import UnclearIds
from graphaspect.store.identity.merge import Batch, Merged, UnclearItem, merge
from graphaspect.store.selection import Table

NO_ITEM = "(no item)"
MOVES_NAMED = 5


@dataclass(frozen=True)
class IntakeOptions:
    reading: readers.ReadOptions
    item: str | None = None
    ids: str | None = None  # "stable" or "reused"
    restore: bool = False


class Intake:
    """Adds the files of one command. The reviews that they replace go to `retired`. It may give a `language`."""

    def __init__(self, database: Database, options: IntakeOptions, retired: Table, language: str | None) -> None:
        self._database, self._retired = database, retired
        self._item, self._ids, self._restore = options.item, options.ids, options.restore
        unmended = database.setting("had_format_1", False)
        self._options = replace(options.reading, unmended=unmended, pick=VersionChoice(database, language))
        self._sources, self._had_unnamed_items = reviews.sources(database), bool(reviews.items_without_column(database))

    def add(self, given: readers.Input) -> FileSummary:
        with readers.read(given, self._options, reviews.sources(self._database)) as reading:
            preview = reviews.preview(self._database, reading.file)
            merged = self._merge(given, reading) if preview else Merged(Counter(), None, [], False, 0, 0)
        if merged.new_ratings and reading.scale_doubt:
            raise GraphAspectError(reading.scale_doubt)
        if merged.new_ratings and merged.other_scale and not self._options.scale:
            raise GraphAspectError(
                f"The store has {merged.other_scale:,} of the ratings in {given.name} on another scale than the "
                "file seems to have. Pass its scale, such as --scale 1-5 or --scale 1-10."
            )
        reviews.remember_source(self._database, reading.source, reading.memory)
        outcomes = merged.outcomes
        return FileSummary(
            name=given.name,
            source=reading.source,
            item=None if reading.has_items else merged.item,
            mapping=reading.mapping,
            segments=reading.segments,
            scale=reading.scale,
            aspect_scale=reading.aspect_scale,
            rows=reading.rows,
            added=outcomes["added"],
            updated=outcomes["updated"],
            unchanged=outcomes["unchanged"] + outcomes["outdated"],
            repeated=outcomes["repeated"],
            held_out=outcomes["held_out"],
            skipped=reading.skipped,
            notes=reading.notes + self._notes(reading, merged),
            preview=preview,
        )

    def _merge(self, given: readers.Input, reading: readers.Reading) -> Merged:
        unnamed, before = reviews.items_without_column(self._database), self._sources.get(reading.source, {})
        reordered = self._options.date_order and before.get("date_order") not in (None, self._options.date_order)
        remapped = self._options.columns and not before.get("columns", {}).items() <= reading.memory["columns"].items()
        batch = Batch(
            file=reading.file,
            source=reading.source,
            has_items=reading.has_items,
            item=self._item or (NO_ITEM if reading.has_items else None),
            default_item=given.default_item,
            rival_items=unnamed if self._had_unnamed_items or given.default_item in unnamed else [],
            fields=["aspect_ratings" if field.startswith("rating_") else field for field in reading.mapping],
            kept=reading.kept,
            telling=reading.telling,
            anonymous=readers.anonymous_names(),
            ids=self._ids,
            ids_count_rows=reading.ids_count_rows,
            reread=bool(reordered or remapped),
            scale_given=bool(self._options.scale),
            aspect_scale_given=bool(self._options.aspect_scale),
            restore=self._restore,
        )
        try:
            return merge(self._database, batch, self._retired)
        except UnclearItem as items:
            raise GraphAspectError(
                f"{given.name} has no item column, and the store doesn't tell what its new reviews are of. "
                f"Pass --item NAME, with a new name or one of: {', '.join(items.args[:10])}."
            ) from None
        except UnclearIds:
            raise GraphAspectError(
                f"In {given.name}, ids that the store knows stand beside other texts. Pass --ids stable if those "
                "reviews were edited, or --ids reused if they are other reviews."
            ) from None

    def _notes(self, reading: readers.Reading, merged: Merged) -> list[str]:
        notes = [f"Reviews stored under '{former}' are now under '{item}'." for former, item in merged.moves]
        if len(notes) > MOVES_NAMED:
            notes[MOVES_NAMED:] = [f"Those of {len(notes) - MOVES_NAMED:,} more items have moved too."]
        if reading.has_items and self._item:
            notes.append("The file has an item column, so --item applies only where that is blank.")
        if merged.reused_ids:
            notes.append("Its ids stood for other reviews in an earlier file, so they replace none.")
        if outdated := merged.outcomes["outdated"]:
            notes.append(f"Earlier versions of edited reviews, counted as unchanged: {outdated:,}.")
        return notes
