"""Temporary tables inside the one transaction of a writing command."""

import duckdb

from graphaspect.store.database import FEWEST_ROWS_TO_FREE, Database


def test_a_large_staged_table_gives_back_its_memory_before_the_transaction_ends():
    database = Database(duckdb.connect())
    database.run("BEGIN")
    query = """SELECT range AS number, repeat('x', 500) AS "odd ""name" FROM range($rows)"""
    used = "SELECT sum(memory_usage_bytes) FROM duckdb_memory()"
    with database.staged(query, rows=FEWEST_ROWS_TO_FREE):
        held = database.value(used)
    assert database.value(used) < held / 10
