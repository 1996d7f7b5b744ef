"""The seeds and opinion words that the encoder carried over to other languages."""

from collections.abc import Sequence

import numpy as np

from graphaspect.rows import Rows
from graphaspect.store.database import Database


def seeds(database: Database) -> Rows:
    return database.rows("SELECT language, aspect, seed, source FROM carried_seeds ORDER BY ALL")


def valences(database: Database) -> Rows:
    return database.rows("SELECT language, phrase, valence FROM _internal.valences ORDER BY ALL")


def clear(database: Database) -> None:
    database.run("DELETE FROM _internal.seeds WHERE source IS NOT NULL; DELETE FROM _internal.valences")


def add_seeds(database: Database, language: str, rows: Sequence[tuple[str, str, str, str]]) -> None:
    """Each comes as (aspect, seed, term, source)."""
    columns = dict(zip(("aspect", "seed", "term", "source"), np.array(rows, object).reshape(-1, 4).T, strict=True))
    columns |= {"borrowed": np.ones(len(rows), bool), "language": np.full(len(rows), language, object)}
    database.insert("_internal.seeds", columns)


def add_valences(database: Database, language: str, by_phrase: dict[str, float]) -> None:
    columns = {"phrase": np.array([*by_phrase], object), "valence": np.array([*by_phrase.values()], np.float64)}
    database.insert("_internal.valences", columns | {"language": np.full(len(by_phrase), language, object)})


def forget_absent(database: Database) -> bool:
    """They are reviewers' words, so they go when no review has them any more. True if any went."""
    gone = 0
    for table, column, is_carried in (("seeds", "seed", "source IS NOT NULL"), ("valences", "phrase", "true")):
        gone += database.value(f"""
            DELETE FROM _internal.{table} WHERE rowid IN (
                SELECT row FROM (
                    SELECT rowid AS row, language, unnest(string_split(ltrim({column}, '='), ' ')) AS word
                    FROM _internal.{table} WHERE {is_carried}
                ) ANTI JOIN _internal.words USING (language, word)
            )""")
    return gone > 0
