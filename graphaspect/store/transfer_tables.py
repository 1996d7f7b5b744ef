"""The seeds and opinion words that the encoder carried over to other languages."""

from collections.abc import Mapping

import numpy as np

from graphaspect.mentions.analyser import Carried
from graphaspect.store.database import Database
from graphaspect.text.seeds import Seeds


def load(database: Database) -> dict[str, Carried]:
    carried: dict[str, Carried] = {}
    query = "SELECT language, aspect, seed, source FROM _internal.seeds WHERE source IS NOT NULL ORDER BY ALL"
    for language, aspect, seed, source in database.rows(query).tuples:
        carried.setdefault(language, Carried()).seeds.setdefault(aspect, {})[seed] = source
    for language, phrase, valence in database.rows("FROM _internal.valences ORDER BY ALL").tuples:
        carried.setdefault(language, Carried()).valences[phrase] = valence
    return carried


def replace(database: Database, carried: Mapping[str, Carried]) -> None:
    database.run("DELETE FROM _internal.seeds WHERE source IS NOT NULL; DELETE FROM _internal.valences")
    for language, taught in carried.items():
        term_of = Seeds({aspect: [*seeds] for aspect, seeds in taught.seeds.items()}, [], language).term_of
        rows = [
            (aspect, seed, term_of[seed], source)
            for aspect, seeds in taught.seeds.items()
            for seed, source in seeds.items()
        ]
        seeds = dict(zip(("aspect", "seed", "term", "source"), np.array(rows, object).reshape(-1, 4).T, strict=True))
        seeds |= {"borrowed": np.ones(len(rows), bool), "language": np.full(len(rows), language, object)}
        database.insert("_internal.seeds", seeds)
        valences = {
            "language": np.full(len(taught.valences), language, object),
            "phrase": np.array([*taught.valences], object),
            "valence": np.array([*taught.valences.values()], np.float64),
        }
        database.insert("_internal.valences", valences)


def forget_absent(database: Database) -> None:
    """They are reviewers' words, so they go when no review has them any more."""
    for table, column, is_carried in (("seeds", "seed", "source IS NOT NULL"), ("valences", "phrase", "true")):
        database.run(f"""
            DELETE FROM _internal.{table} WHERE rowid IN (
                SELECT row FROM (
                    SELECT rowid AS row, language, unnest(string_split(ltrim({column}, '='), ' ')) AS word
                    FROM _internal.{table} WHERE {is_carried}
                ) ANTI JOIN _internal.words USING (language, word)
            )""")
