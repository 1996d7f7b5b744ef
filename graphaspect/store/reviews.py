"""Reviews into and out of the store, and the shards that the analysis reads them in."""

import json
from collections.abc import Iterator
from typing import Any

from graphaspect.errors import GraphAspectError
from graphaspect.store.database import Database
from graphaspect.types import Columns

SHARD_BYTES = 6_000_000
ROW_BYTES = 200  # what a review costs beside its text, so that shards of short reviews stay small too
NO_ITEM = "(no item)"
REVIEW_TABLES = ("_internal.sentences", "_internal.mentions", "_internal.estimates")


class Shards:
    """Stored reviews, a few megabytes at a time. `where` is SQL of ours. No result may depend on where they are cut."""

    def __init__(self, database: Database, where: str = "true", table: str = "_internal.reviews") -> None:
        self._database, self._source = database, f"{table} WHERE ({where})"
        self._ranges = database.rows(f"""
            SELECT min(arrival), max(arrival)
            FROM (SELECT arrival, sum(size + {ROW_BYTES}) OVER (ORDER BY arrival) AS bytes FROM {self._source})
            GROUP BY bytes // {SHARD_BYTES} ORDER BY 1""").tuples

    def __len__(self) -> int:
        return len(self._ranges)

    def __iter__(self) -> Iterator[Columns]:
        """Columns: review_id, document (title, line end, text), item_name, and where its pros and cons start."""
        for first, last in self._ranges:
            yield self._database.columns(f"""
                SELECT review_id, concat_ws(chr(10), title, text) AS document, name AS item_name,
                       coalesce(coalesce(length(title) + 1, 0) + pros_start, 2147483647)::INTEGER AS pros_start,
                       coalesce(coalesce(length(title) + 1, 0) + cons_start, 2147483647)::INTEGER AS cons_start
                FROM (FROM {self._source} AND arrival BETWEEN {first} AND {last}) JOIN _internal.items USING (item_id)
                ORDER BY arrival""")


def sample(database: Database, most_bytes: int) -> str:
    """A condition that picks reviews with text by their content: those with aspect ratings first, then with stars."""
    database.run(f"""
        CREATE OR REPLACE TEMP TABLE sampled AS
        SELECT review_id FROM _internal.reviews WHERE size > 0
        QUALIFY sum(size + {ROW_BYTES}) OVER (
            ORDER BY aspect_ratings IS NULL, stars IS NULL, review_id ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING
        ) >= {most_bytes} IS NOT TRUE""")
    return "review_id IN (FROM sampled)"


def count(database: Database, where: str = "true", table: str = "_internal.reviews") -> int:
    return int(database.value(f"SELECT count(*) FROM {table} WHERE {where}"))


def sources(database: Database) -> dict[str, dict[str, Any]]:
    return {source: json.loads(memory) for source, memory in database.rows("FROM _internal.sources")}


def remember_source(database: Database, source: str, memory: dict[str, Any]) -> None:
    if sources(database).get(source) != memory:
        database.run("DELETE FROM _internal.sources WHERE source = $source", source=source)
        database.run(
            "INSERT INTO _internal.sources VALUES ($source, $memory)", source=source, memory=json.dumps(memory)
        )


def fingerprint(database: Database) -> None:
    """The first step with a table `incoming` of freshly read rows."""
    database.script("fingerprint")


def item_for_file(database: Database, name: str, default: str, source: str, ids_identify: bool) -> str:
    """For a file with no item column: the item with which it shares reviews, else its own name if that is safe."""
    shared = database.value(
        """
        WITH alike AS (
            SELECT stored.item_id, row, distinctive OR new.author IS NOT NULL AS sure
            FROM fingerprints AS new JOIN _internal.reviews AS stored
            ON (new.text_key, new.author, new.date, new.stars) IS NOT DISTINCT FROM
               (stored.text_key, stored.author, stored.date, stored.stars)
            UNION ALL
            SELECT stored.item_id, row, true FROM fingerprints JOIN _internal.reviews AS stored USING (source_id)
            WHERE $ids_identify AND id_identifies AND source = $source
        )
        SELECT item_id FROM alike GROUP BY item_id
        HAVING bool_or(sure) OR 2 * count(DISTINCT row) > (SELECT count(*) FROM fingerprints)
        ORDER BY count(DISTINCT row) DESC, item_id""",
        source=source,
        ids_identify=ids_identify,
    )
    if shared is not None:
        return str(shared)
    named = database.rows("SELECT item_id FROM _internal.items WHERE NOT from_column ORDER BY item_id LIMIT 10")
    if named:
        raise GraphAspectError(
            f"{name} has no item column and shares no review with the store, so it is unclear what it reviews. "
            f"Pass --item NAME, with a new name or one of: {', '.join(row.item_id for row in named)}."
        )
    return default


def merge(
    database: Database, *, source: str, ids_identify: bool, item: str | None, from_column: bool, restore: bool
) -> dict[str, int]:
    """Store what is new in `incoming`. Counts its rows: added, updated, unchanged, repeated and held_out."""
    database.script("identify", source=source, ids_identify=ids_identify, item=item or NO_ITEM, restore=restore)
    outcomes = dict.fromkeys(("added", "updated", "unchanged", "repeated"), 0)
    outcomes |= dict(database.rows("SELECT outcome, count(*) FROM identified GROUP BY outcome").tuples)
    outcomes["held_out"] = count(database, table="fingerprints") - sum(outcomes.values())
    if outcomes["updated"]:
        retire(database, "review_id IN (SELECT review_id FROM identified WHERE outcome = 'updated')")
    last_arrival = max(database.setting("analysed", 0), latest_arrival(database))
    database.script("merge", last_arrival=last_arrival, from_column=from_column)
    return outcomes


def latest_arrival(database: Database) -> int:
    return int(database.value("SELECT coalesce(max(arrival), 0) FROM _internal.reviews"))


def retire(database: Database, where: str) -> None:
    """Take reviews out. Those that have been analysed wait in `outgoing` for their counts to follow."""
    analysed = database.setting("analysed", 0)
    database.run(f"INSERT INTO outgoing FROM _internal.reviews WHERE ({where}) AND arrival <= {analysed}")
    database.run(f"DELETE FROM _internal.reviews WHERE {where}")


def forget_outgoing(database: Database) -> None:
    for table in REVIEW_TABLES:
        database.run(f"DELETE FROM {table} WHERE review_id IN (SELECT review_id FROM outgoing)")


def drop_empty_items(database: Database) -> None:
    database.run("DELETE FROM _internal.items WHERE item_id NOT IN (SELECT item_id FROM _internal.reviews)")


def ban(database: Database, review_ids: list[str], items: list[str], authors: list[str]) -> int:
    """Retire reviews for good, keeping only hashes. Returns their number."""
    database.script("remove", review_ids=review_ids, items=items, authors=authors)
    removed = count(database, table="banned")
    retire(database, "review_id IN (FROM banned)")
    return removed


def first_missing(database: Database, column: str, values: list[str]) -> str | None:
    query = f"SELECT unnest($values::VARCHAR[]) EXCEPT SELECT {column}::VARCHAR FROM _internal.reviews ORDER BY 1"
    return database.value(query, values=values) if values else None
