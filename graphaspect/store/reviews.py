"""Reviews into and out of the store, and the shards that the analysis reads them in."""

import json
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import replace
from typing import Any

from graphaspect.rows import Rows
from graphaspect.runtime.arrays import Columns
from graphaspect.store.database import Database
from graphaspect.store.selection import ALL, REVIEWS, Selection, Table

SHARD_BYTES, SMALLEST_SHARD_BYTES = 6_000_000, 1_000_000
ROW_BYTES = 200  # what a review costs beside its text, so that shards of short reviews stay small too
SHARD_COLUMNS = """
    review_id, concat_ws(chr(10), title, text) AS document, name AS item_name,
    if(is_read, language, '') AS language,
    coalesce(stars, 'nan')::FLOAT AS stars,
    coalesce(coalesce(length(title) + 1, 0) + pros_start, 2147483647)::INTEGER AS pros_start,
    coalesce(coalesce(length(title) + 1, 0) + cons_start, 2147483647)::INTEGER AS cons_start"""


class Shards:
    """Reviews of one language, a few megabytes at a time. No result may depend on where they are cut.

    Those that aren't read stand together, with an empty language.
    """

    def __init__(self, database: Database, selection: Selection = ALL, table: Table = REVIEWS) -> None:
        self._database, self._selection, self._table = database, selection, table
        # A small store is cut in four, so that it too keeps several threads busy.
        query = f"""
            SELECT read_in, min(arrival), max(arrival)
            FROM (
                SELECT arrival, if(is_read, language, '') AS read_in,
                       sum(size + {ROW_BYTES}) OVER (PARTITION BY read_in ORDER BY arrival) AS bytes,
                       greatest(sum(size + {ROW_BYTES}) OVER () // 4 + 1, {SMALLEST_SHARD_BYTES}) AS quarter
                FROM $table WHERE $selection
            )
            GROUP BY read_in, bytes // least(quarter, {SHARD_BYTES}) ORDER BY 1, 2"""
        self._ranges = database.rows(query, table=table, selection=selection).tuples

    def __len__(self) -> int:
        return len(self._ranges)

    def __iter__(self) -> Iterator[Columns]:
        """Columns: review_id, document (title, line end, text), item_name, language, stars, pros_start, cons_start."""
        query = f"""
            SELECT {SHARD_COLUMNS}
            FROM (FROM $table WHERE $shard) JOIN _internal.items USING (item_id) ORDER BY arrival"""
        for language, first, last in self._ranges:
            shard = replace(self._selection, arrived_after=first - 1, arrived_until=last)
            shard = replace(shard, read=True, language=language) if language else replace(shard, unread=True)
            yield self._database.columns(query, table=self._table, shard=shard)


@contextmanager
def sample(
    database: Database, most_bytes: int, selection: Selection = ALL, *, rated_first: bool = True
) -> Iterator[Selection]:
    """So many bytes of reviews with text, picked by their content: at random, or those with the most ratings first."""
    query = f"""
        SELECT review_id FROM _internal.reviews WHERE size > 0 AND $selection
        QUALIFY sum(size + {ROW_BYTES}) OVER (
            ORDER BY $rated_first AND rated_aspects IS NULL, $rated_first AND stars IS NULL, review_id
            ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING
        ) >= $most_bytes IS NOT TRUE"""
    with database.staged(query, selection=selection, most_bytes=most_bytes, rated_first=rated_first) as sampled:
        yield Selection(among=sampled)


def count(database: Database, selection: Selection = ALL, table: Table = REVIEWS) -> int:
    return int(database.value("SELECT count(*) FROM $table WHERE $selection", table=table, selection=selection))


def mark_read(database: Database, selection: Selection, languages: list[str]) -> None:
    """Of the selected reviews, those are read that have one of these languages, or one with rows carried over."""
    query = """
        UPDATE _internal.reviews SET is_read = NOT is_read
        WHERE $selection AND is_read <> (
            size > 0 AND language IN (
                SELECT unnest($languages) UNION SELECT language FROM carried_seeds
                UNION SELECT language FROM carried_valences
            )
        )"""
    database.run(query, selection=selection, languages=languages)


def languages_read(database: Database, selection: Selection = ALL, table: Table = REVIEWS) -> dict[str, int]:
    """The bytes of text that each has, in the order of `Shards`."""
    query = "SELECT language, sum(size)::BIGINT FROM $table WHERE is_read AND $selection GROUP BY 1 ORDER BY 1"
    return dict(database.rows(query, table=table, selection=selection).tuples)


def count_sentences(database: Database) -> int:
    """Of the reviews that are read."""
    query = """
        SELECT count(*) FROM _internal.sentences
        ANTI JOIN (SELECT review_id FROM _internal.reviews WHERE NOT is_read) USING (review_id)"""
    return int(database.value(query))


def count_rated(database: Database) -> list[int]:
    """How many reviews have overall stars, and how many aspect ratings."""
    return list(database.rows("SELECT count(stars), count(rated_aspects) FROM _internal.reviews")[0])


def unanalysed(database: Database) -> Selection:
    return Selection(arrived_after=database.setting("analysed", 0))


def latest_arrival(database: Database) -> int:
    """The arrival of the last review that is stored, or was analysed and has left."""
    stored = database.value("SELECT coalesce(max(arrival), 0) FROM _internal.reviews")
    return max(stored, database.setting("analysed", 0))


def sources(database: Database) -> dict[str, dict[str, Any]]:
    return {source: json.loads(memory) for source, memory in database.rows("FROM _internal.sources")}


def remember_source(database: Database, source: str, memory: dict[str, Any]) -> None:
    if sources(database).get(source) != memory:
        query = """
            DELETE FROM _internal.sources WHERE source = $source;
            INSERT INTO _internal.sources VALUES ($source, $memory)"""
        database.run(query, source=source, memory=json.dumps(memory))


def preview(database: Database, file: str) -> Rows:
    """The first of the standard review rows in a Parquet file."""
    query = """
        SELECT source_id, coalesce(item_id, item_name) AS item_id, author, date, rating, stars, title,
               whole_text(text, pros, cons) AS text
        FROM read_parquet($file) WHERE NOT empty LIMIT 5"""
    return database.rows(query, file=file)


def items_without_column(database: Database) -> list[str]:
    return [item for (item,) in database.rows("SELECT item_id FROM _internal.items WHERE NOT from_column ORDER BY 1")]


def retirements(database: Database) -> AbstractContextManager[Table]:
    """An empty table in which replaced and removed reviews wait until their counts have been taken out."""
    return database.staged("SELECT * EXCLUDE (short_text, long_text) FROM _internal.reviews LIMIT 0")


def retire(database: Database, selection: Selection, retired: Table) -> None:
    """Take reviews out, and put those that have been analysed in `retired`."""
    analysed = replace(selection, arrived_until=database.setting("analysed", 0))
    query = """
        INSERT INTO $retired SELECT * EXCLUDE (short_text, long_text) FROM _internal.reviews WHERE $analysed;
        DELETE FROM _internal.reviews WHERE $selection"""
    database.run(query, retired=retired, analysed=analysed, selection=selection)


def drop_empty_items(database: Database) -> None:
    database.run("""
        DELETE FROM _internal.items WHERE item_id NOT IN (SELECT item_id FROM _internal.reviews);
        DELETE FROM _internal.item_totals WHERE item_id NOT IN (SELECT item_id FROM _internal.items)""")
