"""Which review a freshly read row is, and what follows: it is added, replaces an earlier self, or is left."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from graphaspect.store import reviews
from graphaspect.store.database import Database

NO_ITEM = "(no item)"
STAGING = ("incoming", "fingerprints", "known", "matches", "identified", "stored", "outcomes", "revised", "arriving")


@dataclass(frozen=True)
class Batch:
    """What is known of the rows in `incoming` as a whole."""

    source: str
    ids_identify: bool
    item: str | None  # for rows that name none
    from_column: bool
    fields: list[str]  # that the file has a column for
    reread: bool  # the user has corrected the source's columns or scales, so it overrides what is stored
    restore: bool


def fingerprint(database: Database, anonymous: Iterable[str]) -> None:
    """The first step with a table `incoming` of freshly read rows."""
    database.script("fingerprint", anonymous=list(anonymous))


def shared_items(database: Database, source: str, ids_identify: bool, default: str) -> list[str | None]:
    """The items with which the rows share reviews, likeliest first. None stands for one that was removed."""
    database.script("place", source=source, ids_identify=ids_identify, default_item=default)
    return [item for (item,) in database.rows("SELECT item_id FROM places ORDER BY evidence DESC, item_id NULLS LAST")]


def items_without_column(database: Database) -> list[str]:
    return [item for (item,) in database.rows("SELECT item_id FROM _internal.items WHERE NOT from_column ORDER BY 1")]


def ids_are_recycled(database: Database, source: str, item: str | None) -> bool:
    """Whether small numbers that the store has as ids stand here for other people's reviews, as row numbers would."""
    numbered = "try_cast(source_id AS BIGINT) < 1000000"
    if not reviews.count(database, numbered, "fingerprints"):
        return False
    query = f"""
        SELECT 2 * count(*) FILTER (reworded AND other_author) > count(*)
               OR 2 * count(*) FILTER (reworded AND other_author IS NULL AND other_date) > greatest(count(*), 9)
        FROM (
            SELECT new.text_key IS DISTINCT FROM old.text_key AS reworded, new.person <> old.author AS other_author,
                   new.date <> old.date AND new.edited IS NULL AS other_date
            FROM (FROM fingerprints WHERE {numbered}) AS new JOIN _internal.reviews AS old USING (source_id)
            WHERE id_identifies AND source = $source AND old.item_id = coalesce(new.item_id, $item)
        )"""
    return bool(database.value(query, source=source, item=item or NO_ITEM))


def merge(database: Database, batch: Batch) -> Counter[str]:
    """Store what is new in `incoming`. Counts its rows: added, updated, unchanged, outdated, repeated, held_out."""
    database.script("identify", source=batch.source, ids_identify=batch.ids_identify, item=batch.item or NO_ITEM)
    any_removed = reviews.count(database, table="_internal.removed") > 0
    database.script("compare", restore=batch.restore, any_removed=any_removed)
    if reviews.count(database, table="stored"):
        database.script("revise", fields=batch.fields, reread=batch.reread)
    outcomes = Counter(dict(database.rows("SELECT outcome, count(*) FROM outcomes GROUP BY outcome").tuples))
    last_arrival = max(database.setting("analysed", 0), reviews.latest_arrival(database))
    if outcomes["updated"]:
        reviews.retire(database, "review_id IN (SELECT review_id FROM outcomes WHERE outcome = 'updated')")
    database.script("merge", last_arrival=last_arrival, from_column=batch.from_column)
    database.run("; ".join(f"DROP TABLE {table}" for table in STAGING))  # the analysis needs their memory
    return outcomes


def ban(database: Database, review_ids: list[str], items: list[str], authors: list[str]) -> int:
    """Retire reviews for good, keeping only hashes. Returns their number."""
    database.script("remove", review_ids=review_ids, items=items, authors=authors)
    reviews.retire(database, "review_id IN (SELECT review_id FROM banned)")
    return reviews.count(database, table="banned")
