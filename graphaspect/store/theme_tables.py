"""The store's themes and their sentences, and the samples that they are learned from."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import numpy as np

from graphaspect import sql
from graphaspect.runtime.arrays import Columns, Ints, Keys
from graphaspect.store.database import Database
from graphaspect.store.reviews import ROW_BYTES, SHARD_COLUMNS, latest_arrival
from graphaspect.store.selection import Selection, Table


def sample(database: Database, language: str, most_bytes: int, opinion: int) -> Columns:
    """So many bytes of a language's reviews as one shard, with more of the latest and of those that have the opinion.

    `weight` says how many of the store's reviews each stands for.
    """
    query = sql.load("store/themes/sample")
    sizes = {"most_bytes": most_bytes, "row_bytes": ROW_BYTES, "most_reviews": most_bytes // ROW_BYTES + 1}
    with database.staged(query, language=language, opinion=opinion, **sizes) as sampled:
        return _one_shard(database, sampled)


def recent_sample(database: Database, language: str, new: Selection, least_bytes: int, most_bytes: int) -> Columns:
    """A language's reviews from since the last fit, which `is_recent` marks, and some from before it, as one shard."""
    sizes = {"least_bytes": least_bytes, "most_bytes": most_bytes, "row_bytes": ROW_BYTES}
    query, fitted_until = sql.load("store/themes/recent_sample"), database.setting("themes_fitted_until", 0)
    with database.staged(query, language=language, new=new, fitted_until=fitted_until, **sizes) as sampled:
        return _one_shard(database, sampled)


def unhappy_reviews(database: Database, language: str, most_bytes: int, periods: int) -> Columns:
    """A language's reviews with few stars or none as one shard, with numbers for their `item` and `period`."""
    query, sizes = sql.load("store/themes/unhappy"), {"most_bytes": most_bytes, "row_bytes": ROW_BYTES}
    with database.staged(query, language=language, periods=periods, **sizes) as drawn:
        return _one_shard(database, drawn)


def _one_shard(database: Database, sampled: Table) -> Columns:
    """The reviews in an order that depends on their content alone, with the table's own columns."""
    query = f"""
        SELECT {SHARD_COLUMNS}, sampled.* EXCLUDE (review_id)
        FROM _internal.reviews JOIN $sampled AS sampled USING (review_id) JOIN _internal.items USING (item_id)"""
    columns = database.columns(query, sampled=sampled)
    order = np.argsort(columns["review_id"])  # here, where no text is copied
    return {name: values[order] for name, values in columns.items()}


def count_sentences(database: Database, cues: Columns, stems: Columns) -> Keys:
    """How many sentences hold each cue's `first_key` and `second_key`. `stems` has each `term_key`'s `stem_key`s."""
    with database.lent(cues | {"place": np.arange(len(cues["first_key"]))}) as pairs, database.lent(stems) as spelled:
        return database.columns(sql.load("store/themes/cue_counts"), cues=pairs, stems=spelled)["sentences"]


@contextmanager
def holding(database: Database, selection: Selection, cues: Columns, stems: Columns) -> Iterator[Selection]:
    """The selected reviews that may hold any of the cues, given as for `count_sentences`."""
    with database.lent(cues) as pairs, database.lent(stems) as spelled:
        pattern = database.value(sql.load("store/themes/cue_pattern"), cues=pairs, stems=spelled)
    query = """
        SELECT review_id FROM _internal.reviews
        WHERE $selection AND regexp_matches(concat_ws(chr(10), title, text), $pattern, 'i')"""
    with database.staged(query, selection=selection, pattern=pattern) as likely:
        yield Selection(among=likely)


def names(database: Database) -> dict[int, str]:
    return dict(database.rows("SELECT theme_id, name FROM _internal.themes").tuples)


def clear(database: Database) -> None:
    for table in ("themes", "theme_sentences", "review_themes"):
        database.run(f"DELETE FROM _internal.{table}")
    database.save_settings(themes_fitted_until=latest_arrival(database))


def new_ids(database: Database, count: int) -> Ints:
    first = database.setting("next_theme_id")
    database.save_settings(next_theme_id=first + count)
    return np.arange(first, first + count, dtype=np.int32)


def add(database: Database, ids: Ints, names: list[str], opinion: int) -> None:
    columns: Columns = {"theme_id": ids, "name": np.array(names, object), "opinion": np.full(len(ids), opinion)}
    database.insert("_internal.themes", columns)


def add_sentences(database: Database, sentences: Columns) -> None:
    database.insert("_internal.theme_sentences", sentences)


def set_aspects(database: Database, first_id: int = 0) -> None:
    """Give each theme from this id on the aspect that most of its sentences have at its words, if there is one."""
    database.run(sql.load("store/themes/aspects"), first_id=first_id)


def share_losses(database: Database, selection: Selection, added_themes: Sequence[int] = ()) -> None:
    """List the themes of these reviews and of all that raise the added ones, and share out their withheld stars."""
    query = """
        SELECT review_id FROM _internal.reviews WHERE $selection
        UNION ALL SELECT review_id FROM _internal.theme_sentences WHERE list_contains($added::INTEGER[], theme_id)"""
    if not added_themes:
        database.run(sql.load("store/themes/losses"), selection=selection)
        return
    with database.staged(query, selection=selection, added=list(added_themes)) as changed:
        share_losses(database, Selection(among=changed))


def forget(database: Database, retired: Table) -> bool:
    """Drop the retired reviews' sentences. True if a name that they had is now in none of its theme's sentences."""
    with database.staged(sql.load("store/themes/named_in"), retired=retired) as named:
        for table in ("theme_sentences", "review_themes"):
            database.run(f"DELETE FROM _internal.{table} WHERE $retired", retired=Selection(among=retired))
        return bool(database.value(sql.load("store/themes/lost_names"), named=named))
