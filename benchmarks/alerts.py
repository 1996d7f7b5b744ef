"""How often `alerts` cries wolf, and how often it names a planted complaint. The stores are only read.

python benchmarks/alerts.py STORE... [--runs N]

Complaints are planted as rows of a theme, so this measures the alerts alone, not whether the theme would be found.
"""

import argparse
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import duckdb

import graphaspect
from graphaspect.insights.alerts import alerts
from graphaspect.store.database import Database
from graphaspect.store.selection import ALL, Selection

THEME = 1_000_000
# The chance that a review raises the complaint, from its age in days and its place from the latest.
# `lately` counts the reviews of the last three weeks, and at least 80.
PLANTINGS = {
    "30 of the last three weeks' or 80 reviews": "if(place <= lately, 30 / lately, 0)",
    "10 of the same": "if(place <= lately, 10 / lately, 0)",
    "from 1% to 14% in the last four weeks or 80 reviews": "if(age < 28 OR place <= 80, 0.14, 0.01)",
}
SHUFFLE = """
    UPDATE _internal.reviews SET date = drawn FROM (
        SELECT review_id AS id, drawn
        FROM (SELECT review_id, item_id,
                     row_number() OVER (PARTITION BY item_id ORDER BY hash(review_id, $run)) AS place
              FROM _internal.reviews)
        JOIN (SELECT date AS drawn, item_id, row_number() OVER (PARTITION BY item_id ORDER BY date) AS place
              FROM _internal.reviews) USING (item_id, place)
    ) WHERE review_id = id"""
PLANT = """
    INSERT INTO _internal.themes BY NAME SELECT $theme AS theme_id, 'planted' AS name, -1 AS opinion;
    INSERT INTO _internal.theme_sentences BY NAME SELECT review_id, 0 AS position, $theme AS theme_id FROM (
        SELECT *, greatest(80, count(*) FILTER (age < 21) OVER ()) AS lately FROM (
            SELECT review_id, max(date::DATE) OVER () - date::DATE AS age,
                   row_number() OVER (ORDER BY date DESC, review_id) AS place
            FROM _internal.reviews WHERE item_id = $item AND date IS NOT NULL AND size > 0)
    ) WHERE hash(review_id, $run) % 1000000 < 1000000 * {};
    INSERT INTO _internal.review_themes BY NAME
    SELECT review_id, theme_id FROM _internal.theme_sentences WHERE theme_id = $theme"""
ITEMS = "SELECT item_id FROM _internal.reviews GROUP BY item_id HAVING count(date) >= 200 ORDER BY hash(item_id)"


@contextmanager
def undone(database: Database) -> Iterator[None]:
    database.run("BEGIN")
    yield
    database.run("ROLLBACK")


def false_alarms(database: Database, run: int) -> int:
    with undone(database):
        database.run(SHUFFLE, run=run)
        return len(alerts(database, ALL))


def is_named(database: Database, planting: str, item: str, run: int) -> bool:
    with undone(database):
        database.run(PLANT.format(planting), theme=THEME, item=item, run=run)
        return any(row.theme_id == THEME for row in alerts(database, Selection(items=(item,)))[:5])


def measure(database: Database, runs: int) -> None:
    counts = [false_alarms(database, run) for run in range(runs)]
    print(f"  shuffled dates: an alert in {sum(map(bool, counts))} of {runs} runs, at most {max(counts)}")
    items = [row.item_id for row in database.rows(ITEMS)]
    for name, planting in PLANTINGS.items():
        named = sum(is_named(database, planting, items[run % len(items)], run) for run in range(runs))
        print(f"  {name}: among the item's first five in {named} of {runs}", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("stores", nargs="+", type=Path)
    parser.add_argument("--runs", type=int, default=100)
    arguments = parser.parse_args()
    for store in arguments.stores:
        print(store.name)
        with tempfile.TemporaryDirectory() as folder:
            copy = graphaspect.open(shutil.copy(store, folder))
            copy.info()  # which brings an older store to today's format
            with duckdb.connect(copy.path) as connection:
                measure(Database(connection), arguments.runs)
