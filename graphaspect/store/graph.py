"""The word graph's tables: spellings, terms, links and weights."""

import numpy as np
from numpy.typing import NDArray

from graphaspect.store.database import Database
from graphaspect.types import Columns

Ints = NDArray[np.int32]


def clear(database: Database) -> None:
    for table in ("words", "terms", "term_counts", "links", "term_weights", "sentences"):
        database.run(f"DELETE FROM _internal.{table}")


def term_total(database: Database) -> int:
    """One more than the highest term id."""
    return int(database.value("SELECT coalesce(max(term_id) + 1, 0) FROM _internal.terms"))


def add_counts(database: Database, words: Columns, terms: Columns) -> Ints:
    """Append counts of spellings and of terms. Returns the terms' ids, which are new for those that had none."""
    ids = np.full(len(terms["key"]), -1, np.int32)
    with database.lent("wanted", {"place": np.arange(len(ids)), "key": terms["key"]}):
        known = database.columns("SELECT place, term_id FROM _internal.terms JOIN wanted USING (key)")
    ids[known["place"]] = known["term_id"]
    new, found = ids < 0, terms["sentences"] != 0
    ids[new] = term_total(database) + np.arange(np.count_nonzero(new))
    database.insert("_internal.terms", {"term_id": ids[new], "key": terms["key"][new], "term": terms["term"][new]})
    database.insert("_internal.words", words)
    database.run("CREATE OR REPLACE TEMP TABLE counted_terms AS FROM _internal.term_counts LIMIT 0")
    counts = {column: terms[column][found] for column in ("sentences", "matches")}
    database.insert("counted_terms", {"term_id": ids[found], **counts})
    database.run("INSERT INTO _internal.term_counts FROM counted_terms")
    return ids


def settle_subtraction(database: Database) -> None:
    """After negative counts were appended: fold them in, so that nothing of a removed review is left to read."""
    for table, keys, counts in (
        ("words", "word, stem, is_stop", ("count",)),
        ("term_counts", "term_id", ("sentences", "matches")),
        ("links", "first_id, second_id", ("count",)),
    ):
        sums = ", ".join(f"sum({column}) AS {column}" for column in counts)
        database.run(f"""
            CREATE OR REPLACE TEMP TABLE settled AS
            SELECT {keys}, {sums} FROM _internal.{table}
            SEMI JOIN (FROM _internal.{table} WHERE {counts[0]} < 0) USING ({keys}) GROUP BY ALL;
            DELETE FROM _internal.{table} WHERE ({keys}) IN (SELECT {keys} FROM settled);
            INSERT INTO _internal.{table} FROM settled WHERE {counts[0]} > 0 ORDER BY ALL""")
    database.run("""
        DELETE FROM _internal.terms
        WHERE term_id NOT IN (SELECT term_id FROM _internal.term_counts)
          AND term NOT IN (SELECT term FROM _internal.seeds);
        DELETE FROM _internal.term_weights WHERE term_id NOT IN (SELECT term_id FROM _internal.terms)""")


def keys(database: Database) -> NDArray[np.int64]:
    """By term id."""
    terms = database.columns("SELECT term_id, key FROM _internal.terms")
    found = np.zeros(term_total(database), np.int64)
    found[terms["term_id"]] = terms["key"]
    return found


def surroundings(database: Database) -> tuple[Columns, Columns, Columns]:
    """What the cascade needs for the terms just counted: the links of those with no weight, terms, and weights."""
    database.run("""
        CREATE OR REPLACE TEMP TABLE nearby_links AS
        WITH unweighed AS (SELECT term_id FROM counted_terms EXCEPT SELECT term_id FROM _internal.term_weights)
        FROM _internal.links WHERE second_id IN (FROM unweighed)  -- with OR, neither could be pushed into the scan
        UNION ALL FROM _internal.links WHERE first_id IN (FROM unweighed) AND second_id NOT IN (FROM unweighed);
        CREATE OR REPLACE TEMP TABLE nearby_terms AS
        SELECT term_id FROM counted_terms
        UNION SELECT first_id FROM nearby_links UNION SELECT second_id FROM nearby_links""")
    return (
        database.columns("FROM nearby_links"),
        database.columns("""
            SELECT term_id, key, term_id IN (SELECT term_id FROM counted_terms) AS counted
            FROM _internal.terms SEMI JOIN nearby_terms USING (term_id) ORDER BY term_id"""),
        database.columns("FROM _internal.term_weights SEMI JOIN nearby_terms USING (term_id)"),
    )


def weights(database: Database) -> Columns:
    return database.columns(
        "SELECT key, aspect, weight FROM _internal.term_weights JOIN _internal.terms USING (term_id)"
    )


def add_weights(database: Database, ids: Ints, weights: NDArray[np.float64]) -> None:
    rows, aspects = np.nonzero(weights)
    database.insert(
        "_internal.term_weights", {"term_id": ids[rows], "aspect": aspects, "weight": weights[rows, aspects]}
    )
