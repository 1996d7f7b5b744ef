"""The stars that complaints about each aspect cost an item."""

from graphaspect import sql
from graphaspect.insights.selected import Selected
from graphaspect.rows import Rows
from graphaspect.store.database import Database

_WITHHELD = "SELECT review_id, item_id, withheld FROM _internal.withheld JOIN $reviews USING (review_id)"


def costs(database: Database, selected: Selected) -> Rows:
    """Each aspect's cost, by item, costliest first. `faulting` of the item's `reviews` fault it or rate it poorly."""
    with database.staged(_WITHHELD, reviews=selected.reviews) as withheld:
        return database.rows(sql.load("insights/costs"), withheld=withheld)
