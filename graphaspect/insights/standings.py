"""Items' figures for each aspect, beside those of all the other items."""

from collections.abc import Iterator
from contextlib import contextmanager

from graphaspect import sql
from graphaspect.insights.costs import costs
from graphaspect.insights.selected import Selected
from graphaspect.store.database import Database
from graphaspect.store.selection import Table


@contextmanager
def standings(database: Database, selected: Selected) -> Iterator[Table]:
    """A row for each aspect of each item with selected reviews. The other items' reviews are selected alike."""
    selection = selected.selection
    with (
        costs(database, selected) as charged,
        database.staged(
            sql.load("insights/standings"),
            reviews=selected.reviews,
            costs=charged,
            rivals=selection.of_subjects(None),
            items=list(selection.subjects or ()),
            is_grouped=selection.group is not None,
        ) as table,
    ):
        yield table
