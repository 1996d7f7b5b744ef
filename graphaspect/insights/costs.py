"""The stars that complaints about each aspect cost an item."""

from contextlib import AbstractContextManager

from graphaspect import sql
from graphaspect.insights.selected import Selected
from graphaspect.rows import Rows
from graphaspect.store.database import Database
from graphaspect.store.selection import Table

_WITHHELD = "SELECT review_id, item_id, withheld FROM _internal.withheld JOIN $reviews USING (review_id)"


def costs(database: Database, selected: Selected) -> Rows:
    """Each aspect's cost, by item, costliest first. `faulting` of the item's `reviews` fault it or rate it poorly."""
    with withheld_by(database, selected.reviews) as withheld:
        return database.rows(sql.load("insights/costs"), withheld=withheld)


def withheld_by(database: Database, reviews: Table) -> AbstractContextManager[Table]:
    """The stars that the reviews withhold: review_id, item_id, withheld."""
    return database.staged(_WITHHELD, reviews=reviews)
