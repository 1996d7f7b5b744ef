"""The commands that say why: show, compare and explain."""

from collections.abc import Iterable
from typing import Any, Unpack

from graphaspect.api.base import Commands, typed
from graphaspect.api.selecting import Filters, Names, Selecting, selection_of, texts
from graphaspect.errors import UsageError
from graphaspect.insights import explanations, segments
from graphaspect.insights.comparisons import comparison, values_to_compare
from graphaspect.insights.explanations import Explanation
from graphaspect.insights.item_lookup import find_item
from graphaspect.insights.profiles import profiles
from graphaspect.insights.selection_notes import selection_notes, unread_notes
from graphaspect.rows import Rows


class InsightCommands(Commands):
    def show(self, item: Names | None = None, **selection: Unpack[Filters]) -> Rows:
        """A row for each aspect of an item, by id or name: its opinions, stars, weakness, trend, themes and quotes."""
        with self._reading() as database:
            database.limit()
            chosen = selection_of(database, {**selection, "item": texts(item) or find_item(database, None)})
            return _rows(profiles(database, chosen), unread_notes(database, chosen))

    def compare(self, *items: Names, group: str | None = None, **selection: Unpack[Selecting]) -> Rows:
        """`show`'s rows for several items. `above` and `below` list the items that each differs from at 90%.

        With `group`, the names are that segment's values, and may be left out.
        """
        named, notes = [name for given in items for name in texts(given)], list[str]()
        with self._reading() as database:
            database.limit()
            chosen = selection_of(database, selection, group)
            if key := chosen.group:
                subjects = (*segments.find_values(database, key, named), *(chosen.subjects or ()))
                notes = selection_notes(database, chosen.of_subjects(None))
                if not subjects:
                    subjects, how_picked = values_to_compare(database, chosen, key)
                    notes = how_picked + notes
            else:
                subjects = (*(find_item(database, name) for name in named), *(chosen.subjects or ()))
                notes = unread_notes(database, chosen.of_subjects(subjects))
            subjects = tuple(dict.fromkeys(subjects))
            if key and (len(subjects) < 2 or "" in subjects):
                raise UsageError(f"Name two or more values of {key} to compare, or name none.")
            if len(subjects) < 2:
                raise UsageError("Name two or more different items to compare, or use `show` for one.")
            return _rows(comparison(database, chosen.of_subjects(subjects)), notes)

    def explain(self, review_id: int | str | None = None, *, text: str | None = None) -> Explanation:
        """Each part of a stored review or of any text, with its aspect, verdict, stars and the words behind them."""
        if (review_id is None) == (text is None):
            raise UsageError("Give either a REVIEW_ID or --text TEXT.")
        if text is None:
            with self._reading() as database:
                return explanations.of_review(database, typed(review_id).strip())
        if not text.strip():
            raise UsageError("--text needs some words to explain.")
        from graphaspect.pipeline.explanation import explain_text

        with self._reading() as database:
            return explain_text(database, typed(text))


def _rows(records: list[dict[str, Any]], notes: Iterable[str] = ()) -> Rows:
    return Rows(list(records[0]), [tuple(record.values()) for record in records], notes)
