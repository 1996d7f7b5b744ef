"""The word graph's tables: spellings, terms, links and weights."""

import numpy as np
from scipy.sparse import csr_array

from graphaspect.rows import Rows
from graphaspect.runtime.arrays import Columns, Doubles, Ints, Keys
from graphaspect.store import aspect_tables, transfer_tables
from graphaspect.store.database import Database
from graphaspect.store.selection import Selection, Table

WRITTEN_AT_ONCE = 8 * 122_880  # links: whole row groups, which DuckDB compresses side by side
TERMS_AT_ONCE = 100_000  # whose weights are written


def clear(database: Database) -> None:
    for table in ("words", "terms", "term_counts", "links", "term_weights", "sentences"):
        database.run(f"DELETE FROM _internal.{table}")


def term_total(database: Database) -> int:
    """One more than the highest term id."""
    return int(database.value("SELECT coalesce(max(term_id) + 1, 0) FROM _internal.terms"))


def add_counts(database: Database, language: str, words: Columns, terms: Columns) -> Ints:
    """Append counts of spellings and of terms. Returns the terms' ids, which are new for those that had none."""
    ids = np.full(len(terms["key"]), -1, np.int32)
    with database.lent({"place": np.arange(len(ids)), "key": terms["key"]}) as wanted:
        known = database.columns("SELECT place, term_id FROM _internal.terms JOIN $wanted USING (key)", wanted=wanted)
    ids[known["place"]] = known["term_id"]
    new, found = ids < 0, terms["sentences"] != 0
    ids[new] = term_total(database) + np.arange(np.count_nonzero(new))
    new_terms = {"term_id": ids[new], "key": terms["key"][new], "term": terms["term"][new]}
    for table, columns in (("terms", new_terms), ("words", words)):
        with database.lent(columns) as rows:
            query = f"INSERT INTO _internal.{table} BY NAME SELECT *, $language AS language FROM $rows"
            database.run(query, language=language, rows=rows)
    counts = {column: terms[column][found] for column in ("sentences", "matches")}
    database.insert("_internal.term_counts", {"term_id": ids[found], **counts})
    return ids


def add_links(database: Database, ids: Ints, links: csr_array, sign: int) -> None:
    """Append counts of links. `ids` are the terms of the matrix's rows and columns."""
    for start in range(0, links.nnz, WRITTEN_AT_ONCE):
        some = slice(start, start + WRITTEN_AT_ONCE)
        firsts = np.repeat(ids, np.diff(links.indptr.clip(some.start, some.stop)))
        columns = {"first_id": firsts, "second_id": ids[links.indices[some]], "count": sign * links.data[some]}
        database.insert("_internal.links", columns)


def add_sentences(database: Database, sentences: Columns) -> None:
    database.insert("_internal.sentences", sentences)


def forget(database: Database, retired: Table) -> None:
    """Drop retired reviews' sentences, and fold in their negative counts, so that nothing of them is left to read."""
    database.run("DELETE FROM _internal.sentences WHERE $retired", retired=Selection(among=retired))
    for table, keys, counts in (
        ("words", "language, word, stem, is_stop", ("count",)),
        ("term_counts", "term_id", ("sentences", "matches")),
        ("links", "first_id, second_id", ("count",)),
    ):
        sums = ", ".join(f"sum({column}) AS {column}" for column in counts)
        query = f"""
            SELECT {keys}, {sums} FROM _internal.{table}
            SEMI JOIN (FROM _internal.{table} WHERE {counts[0]} < 0) USING ({keys}) GROUP BY ALL"""
        with database.staged(query) as settled:
            query = f"""
                DELETE FROM _internal.{table} WHERE ({keys}) IN (SELECT {keys} FROM $settled);
                INSERT INTO _internal.{table} BY NAME FROM $settled WHERE {counts[0]} > 0 ORDER BY ALL"""
            database.run(query, settled=settled)
    transfer_tables.forget_absent(database)
    database.run("""
        DELETE FROM _internal.terms
        WHERE term_id NOT IN (SELECT term_id FROM _internal.term_counts)
          AND (language, term) NOT IN (SELECT language, term FROM _internal.seeds);
        DELETE FROM _internal.term_weights WHERE term_id NOT IN (SELECT term_id FROM _internal.terms)""")


def sentence_counts(database: Database, keys: Keys) -> Keys:
    """How many sentences hold each of the terms with these keys."""
    query = """
        SELECT coalesce(sum(sentences), 0)::BIGINT AS sentences
        FROM $wanted LEFT JOIN _internal.terms USING (key) LEFT JOIN _internal.term_counts USING (term_id)
        GROUP BY place ORDER BY place"""
    with database.lent({"place": np.arange(len(keys)), "key": keys}) as wanted:
        return database.columns(query, wanted=wanted)["sentences"]


def surroundings(database: Database, term_ids: Ints) -> tuple[Columns, Columns, Columns]:
    """What the cascade needs for these terms: the links of those with no weight, the terms involved, and weights."""
    links_query = """
        WITH unweighed AS (SELECT term_id FROM $given EXCEPT SELECT term_id FROM _internal.term_weights)
        FROM _internal.links WHERE second_id IN (FROM unweighed)  -- with OR, neither could be pushed into the scan
        UNION ALL FROM _internal.links WHERE first_id IN (FROM unweighed) AND second_id NOT IN (FROM unweighed)"""
    with database.lent({"term_id": term_ids}) as given:
        links = database.columns(links_query, given=given)
    with database.lent({"term_id": np.unique(np.r_[term_ids, links["first_id"], links["second_id"]])}) as near:
        query = "SELECT term_id, key FROM _internal.terms SEMI JOIN $near USING (term_id) ORDER BY term_id"
        terms = database.columns(query, near=near)
        weights = database.columns("FROM _internal.term_weights SEMI JOIN $near USING (term_id)", near=near)
    return links, terms, weights | {"aspect": aspect_tables.positions_of(database, weights["aspect_id"])}


def weights(database: Database) -> Columns:
    """Each weight with its term's `key` and its `aspect`'s position."""
    query = "SELECT key, aspect_id, weight FROM _internal.term_weights JOIN _internal.terms USING (term_id)"
    found = database.columns(query)
    return found | {"aspect": aspect_tables.positions_of(database, found["aspect_id"])}


def spellings(database: Database) -> Rows:
    """Each way in which a term is written, with the term's key: the rarest words first, and the seeds last."""
    return database.rows("""
        SELECT written, key FROM _internal.terms JOIN (
            SELECT language, stem AS term, word AS written, sum(count) AS uses FROM _internal.words GROUP BY ALL
            UNION ALL SELECT language, term, seed, NULL FROM _internal.seeds
        ) USING (language, term) ORDER BY uses NULLS LAST, written""")


def add_weights(database: Database, ids: Ints, weights: Doubles) -> None:
    for start in range(0, len(ids), TERMS_AT_ONCE):
        some = weights[start : start + TERMS_AT_ONCE]
        rows, aspects = np.nonzero(some)
        columns: Columns = {"term_id": ids[start + rows], "aspect": aspects, "weight": some[rows, aspects]}
        database.insert("_internal.term_weights", aspect_tables.with_ids(database, columns))
