"""The mentions that praise or fault an aspect, from which quotes are drawn."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from graphaspect import sql
from graphaspect.insights.changes import Change
from graphaspect.insights.selected import Selected
from graphaspect.store.database import Database
from graphaspect.store.selection import Table

MOST_REVIEWS_QUOTED = 5000  # of one item, the latest, which bounds the wait; set by judgement

_LATEST_REVIEWS = """
    SELECT row, review_id, item_id, date::DATE AS date, stars AS review_stars FROM $reviews WHERE is_read
    QUALIFY row_number() OVER (PARTITION BY item_id ORDER BY date DESC NULLS LAST, review_id) <= $most"""


@dataclass(frozen=True)
class Opinions:
    reviews: Table  # each item's latest reviews with text
    sides: Table  # a side_id for the praise, and one for the faults, of each aspect of each item, and for each change
    mentions: Table  # those that take a side, with its side_id


@contextmanager
def opinions_in(database: Database, selected: Selected, changes: Sequence[Change]) -> Iterator[Opinions]:
    explained = [change for change in changes if change.aspect and change.side]
    with (
        database.staged(_LATEST_REVIEWS, reviews=selected.reviews, most=MOST_REVIEWS_QUOTED) as reviews,
        database.staged(
            sql.load("insights/sides"),
            reviews=reviews,
            items=[change.item_id for change in explained],
            aspects=[change.aspect for change in explained],
            sides=[change.side for change in explained],
            days=[change.since for change in explained],
        ) as sides,
        database.staged(
            sql.load("insights/opinions"), reviews=reviews, sides=sides, mentions=selected.mentions
        ) as mentions,
    ):
        yield Opinions(reviews, sides, mentions)
