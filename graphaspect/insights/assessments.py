"""Items' standings and weaknesses together, as one record for each item and aspect."""

from itertools import groupby
from typing import Any

from graphaspect.insights.selected import Selected
from graphaspect.insights.standings import standings
from graphaspect.insights.weaknesses import FEWEST_COMPLAINTS, weaknesses
from graphaspect.rows import Rows
from graphaspect.store.database import Database
from graphaspect.store.selection import Table

# Among other items, one with fewer complaints about every aspect is behind on none. In a large shop, that is most.
_MAY_HAVE_A_WEAKEST = """
    FROM $standings WHERE item_id IN (SELECT item_id FROM $standings WHERE faulted >= $fewest OR others_texts = 0)
    ORDER BY rowid"""


def assessments(database: Database, selected: Selected) -> list[dict[str, Any]]:
    with standings(database, selected) as table:
        return _with_weaknesses(database.rows("FROM $table", table=table))


def weakest_aspects(database: Database, standings: Table) -> dict[str, str]:
    """By item_id, for the items that have one."""
    records = _with_weaknesses(database.rows(_MAY_HAVE_A_WEAKEST, standings=standings, fewest=FEWEST_COMPLAINTS))
    return {record["item_id"]: record["aspect"] for record in records if record["weakest"]}


def _with_weaknesses(rows: Rows) -> list[dict[str, Any]]:
    records = rows.dicts()
    for _, group in groupby(records, lambda record: record["item_id"]):
        aspects = list(group)
        for record, verdict in zip(aspects, weaknesses(aspects), strict=True):
            record |= verdict
    return records
