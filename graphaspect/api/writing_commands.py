"""The commands that change which reviews a store holds."""

from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from typing import Any

from graphaspect.api.base import Commands
from graphaspect.aspects import AspectFile, load_aspects
from graphaspect.errors import UsageError
from graphaspect.pipeline.summaries import IngestSummary, Removed
from graphaspect.store.faults import CannotRewrite

MOST_BRIEF_BYTES = 4_000_000  # of input: some 3,000 long reviews, which readers wait a few seconds for


class WritingCommands(Commands):
    def ingest(
        self,
        inputs: Any,
        *,
        preset: str | None = None,
        aspects: AspectFile | None = None,
        columns: Mapping[str, str | Sequence[str]] | None = None,
        keep: Sequence[str] = (),
        item: str | None = None,
        source: str | None = None,
        scale: str | None = None,
        aspect_scale: str | None = None,
        date_order: str | None = None,
        ids: str | None = None,
        language: str | None = None,
        restore: bool = False,
        dry_run: bool = False,
        threads: int | None = None,
        scheduler: str | None = None,
    ) -> IngestSummary:
        """Add reviews from files, folders, a DataFrame, an Arrow table or dicts, and bring every table up to date."""
        from graphaspect import readers
        from graphaspect.pipeline.ingest import ingest
        from graphaspect.pipeline.intake import IntakeOptions

        wanted = load_aspects(preset, aspects)
        if item is not None and not (item := item.strip()):
            raise UsageError("--item needs a name.")
        if ids not in (None, "stable", "reused"):
            raise UsageError(f"--ids takes stable or reused, not '{ids}'.")
        reading = readers.ReadOptions(columns or {}, _listed(keep), source, scale, aspect_scale, date_order, threads)
        files, options = readers.expand(inputs), IntakeOptions(reading, item, ids, restore)
        add_files = partial(ingest, files=files, options=options, aspects=wanted, language=language, dry_run=dry_run)
        small = sum(file.size for file in files) <= MOST_BRIEF_BYTES
        return self._add(add_files, threads, scheduler, small=small, commit=not dry_run)

    def refit(self, *, all_languages: bool = False, threads: int | None = None, scheduler: str | None = None) -> bool:
        """Fit every model again on all the stored reviews, and rewrite the file without what was deleted.

        With `all_languages`, the multilingual encoder reads even a few stray reviews, from now on.
        False if the file could not be rewritten, as for lack of room; the refit is stored all the same.
        """
        from graphaspect.pipeline.transfer import read_all_languages
        from graphaspect.pipeline.update import refit

        def fit(*, erase: bool) -> None:
            with self._writing(threads, scheduler, erase=erase) as job:
                if all_languages:
                    read_all_languages(job.database)
                refit(job)

        try:
            fit(erase=True)
        except CannotRewrite:
            fit(erase=False)
            return False
        return True

    def remove(
        self,
        *,
        review: int | Iterable[int] = (),
        item: str | Iterable[str] = (),
        author: str | Iterable[str] = (),
        threads: int | None = None,
    ) -> Removed:
        """Erase reviews by review_id, item or author, and keep later exports from bringing them back.

        If the file can't be rewritten without them, it raises and removes nothing.
        """
        ids, items, authors = ([value.strip() for value in _listed(given)] for given in (review, item, author))
        if not (ids or items or authors):
            raise UsageError("Say what to remove, with --review, --item or --author.")
        with self._writing(threads, erase=True) as job:
            from graphaspect.pipeline.removal import remove

            return remove(job, ids, items, authors)


def _listed(values: Any) -> list[str]:
    if values is None:
        return []
    return list(map(str, values)) if isinstance(values, Iterable) and not isinstance(values, str) else [str(values)]
