"""Items' figures by day, week, month, quarter or year."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager

from graphaspect import sql
from graphaspect.insights.selected import Selected
from graphaspect.rows import Rows
from graphaspect.store.database import Database
from graphaspect.store.selection import Table

# Both set by judgement, from reading output.
MOST_PERIODS = 12
REVIEWS_A_PERIOD = 5  # at least, on average


def trends(database: Database, selected: Selected) -> Rows:
    with staged_trends(database, selected) as table:
        return database.rows("FROM $table", table=table)


@contextmanager
def staged_trends(database: Database, selected: Selected) -> Iterator[Table]:
    """Figures by item and period, the first day of a `unit` of time. Rows with no aspect are overall stars."""
    with (
        calendar_periods(database, selected.reviews) as periods,
        database.staged(sql.load("insights/trends"), periods=periods, totals=selected.totals) as table,
    ):
        yield table


def calendar_periods(database: Database, reviews: Table) -> AbstractContextManager[Table]:
    """Each dated review's `period`, in the `unit` that suits its item."""
    query = sql.load("insights/calendar_periods")
    return database.staged(query, reviews=reviews, most_periods=MOST_PERIODS, reviews_a_period=REVIEWS_A_PERIOD)
