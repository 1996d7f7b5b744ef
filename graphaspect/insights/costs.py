"""The stars that complaints about each aspect cost an item."""

from collections.abc import Iterator
from contextlib import contextmanager

from graphaspect import sql
from graphaspect.insights.selected import Selected
from graphaspect.store.database import Database
from graphaspect.store.selection import Table

_WITHHELD = "SELECT review_id, item_id, withheld FROM _internal.withheld JOIN $reviews USING (review_id)"


@contextmanager
def costs(database: Database, selected: Selected) -> Iterator[Table]:
    """Each aspect's cost, by item, costliest first. `faulting` of the item's `reviews` fault it or rate it poorly."""
    with (
        database.staged(_WITHHELD, reviews=selected.reviews) as withheld,
        database.staged(sql.load("insights/costs"), withheld=withheld) as table,
    ):
        yield table
