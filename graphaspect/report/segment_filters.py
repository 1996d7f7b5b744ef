"""The segments by which a page filters and compares."""

from dataclasses import replace
from typing import Any, NamedTuple

from graphaspect.insights import segments
from graphaspect.insights.comparisons import values_to_compare
from graphaspect.report.names import value_names
from graphaspect.store.database import Database
from graphaspect.store.selection import Selection

# Set by judgement. Beyond a few values, those that hardly repeat are ids or names, and nothing to filter by.
FEW_VALUES, MOST_VALUES, REVIEWS_A_VALUE = 30, 2000, 2

_NAMES_AUTHORS = """
    SELECT avg((lower(grouped.item_id) = lower(author))::INTEGER) > 0.5
    FROM selected_reviews($grouped.arguments) AS grouped JOIN _internal.reviews USING (review_id)"""


class SegmentFilter(NamedTuple):
    key: str
    values: list[str]
    compared: tuple[str, ...]  # the values that `compare --group` picks

    def shown(self) -> dict[str, Any]:
        compared = [self.values.index(value) for value in self.compared]
        return {"key": self.key, "values": value_names(self.key, self.values), "compared": compared}


def segment_filters(database: Database, selection: Selection) -> tuple[list[SegmentFilter], list[str]]:
    """The segments on which the selected reviews differ, and the keys of those that are no use or name the authors."""
    found, left_out = [], []
    for key in [*(key for key in segments.keys(database) if key.lower() != segments.LANGUAGE), segments.LANGUAGE]:
        counts = segments.values(database, key, selection)
        if len(counts) < 2:
            continue
        most = min(MOST_VALUES, max(FEW_VALUES, sum(counts.values()) // REVIEWS_A_VALUE))
        if len(counts) > most or database.value(_NAMES_AUTHORS, grouped=replace(selection, group=key)):
            left_out.append(key)
        else:
            found.append(SegmentFilter(key, list(counts), values_to_compare(database, selection, key)[0]))
    return found, left_out
