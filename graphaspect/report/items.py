"""The items that a page has room for, with their figures for the ranking."""

import json
from bisect import bisect_right
from collections.abc import Iterable
from itertools import accumulate
from typing import Any, NamedTuple

from graphaspect import sql
from graphaspect.rank.items import rank
from graphaspect.report.names import item_names
from graphaspect.store.database import Database
from graphaspect.store.selection import Selection

# Set by judgement. The first keeps a slider's answer within 100 ms.
MOST_CELLS = 100_000  # items x aspects
MOST_NAME_BYTES = 3_000_000


class Item(NamedTuple):
    item_id: str
    shown: dict[str, str]  # its id and name
    standing: dict[str, Any]  # its row of sql/report/standings.sql
    prominence: int  # its place in the order in which a reader may open items


class _Ranked(NamedTuple):
    place: int
    name: str
    reviews: int


def ranked_items(database: Database, priorities: dict[str, float], selection: Selection, aspects: int) -> list[Item]:
    """By item_id. Where not all fit, the best placed and the most reviewed are kept by turns."""
    ranked = {
        item_id: _Ranked(place, name, reviews)
        for place, item_id, name, reviews, *_ in rank(database, priorities, "score", selection, 1, None).tuples
    }
    ids = sorted(ranked)
    most_reviewed = enumerate(sorted(ids, key=lambda one: -ranked[one].reviews), 1)
    in_order = [one for _, one in sorted(most_reviewed, key=lambda pair: min(pair[0], ranked[pair[1]].place))]
    in_order = in_order[: MOST_CELLS // aspects]
    shown = dict(zip(ids, item_names(ids, [ranked[one].name for one in ids]), strict=True))
    count = how_many_fit((len(json.dumps(shown[one])) for one in in_order), MOST_NAME_BYTES)
    prominence = {one: place for place, one in enumerate(in_order[:count])}
    standings = database.rows(sql.load("report/standings"), selection=selection, items=list(prominence)).dicts()
    return [Item(one := standing.pop("item_id"), shown[one], standing, prominence[one]) for standing in standings]


def how_many_fit(sizes: Iterable[int], room: int) -> int:
    return bisect_right(list(accumulate(sizes)), room)
