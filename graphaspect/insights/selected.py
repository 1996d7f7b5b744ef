"""A selection's reviews, mentions and totals, copied out so that the large tables are searched only once."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass

from graphaspect.store.database import Database
from graphaspect.store.selection import Selection, Table

_REVIEWS = "SELECT rowid AS row, review_id, item_id, date, stars, is_read FROM _internal.reviews WHERE $selection"
_GROUPED_REVIEWS = "FROM _internal.selected($selection.arguments)"
# Finding the rows' places first lets DuckDB skip most of the other columns.
_MENTIONS = """
    FROM _internal.mentions
    WHERE rowid IN (SELECT rowid FROM _internal.mentions SEMI JOIN $reviews USING (review_id))"""
_TOTALS = "FROM _internal.review_totals SEMI JOIN $reviews USING (review_id)"


@dataclass(frozen=True)
class Selected:
    selection: Selection
    reviews: Table  # row (its rowid in the store), review_id, item_id, date, stars, is_read
    mentions: Table  # rows of `_internal.mentions`
    totals: Table  # rows of `_internal.review_totals`


@contextmanager
def select(database: Database, selection: Selection) -> Iterator[Selected]:
    """The selection's tables, for as long as the context lasts. Trends, changes, costs and wordings take them.

    Under a `group`, `item_id` holds the segment's value.
    """
    with (
        select_reviews(database, selection) as reviews,
        database.staged(_MENTIONS, reviews=reviews) as mentions,
        database.staged(_TOTALS, reviews=reviews) as totals,
    ):
        yield Selected(selection, reviews, mentions, totals)


def select_reviews(database: Database, selection: Selection) -> AbstractContextManager[Table]:
    """`Selected.reviews` alone."""
    return database.staged(_GROUPED_REVIEWS if selection.group else _REVIEWS, selection=selection)
