"""Themes' reach, stars lost and shares over time in SQL, against the commands and plain counts."""

import json
import os
import random
import subprocess
import sys
from collections import Counter
from datetime import date
from pathlib import Path

import duckdb
import pytest
from camp_reviews import camp_review, idle_reviews
from theme_support import themed_store, written

from graphaspect.store import theme_tables
from graphaspect.store.database import Database
from graphaspect.store.selection import ALL

COLD, RUDE, LIFT = "The shower was cold and terrible.", "The staff were rude.", "We took the stairs, with no lift."
THEMES = [
    ("cold shower", "room", "complaint", "shower was cold"),
    ("rude staff", "service", "complaint", "staff were rude"),
    ("no lift", None, "complaint", "no lift"),
    ("kind staff", "service", "praise", "staff were wonderful"),
]
SELECTIONS = [
    ({}, "pooled := true"),
    ({"item": "Inn", "since": "2024-02"}, "item := 'Inn', since := '2024-02'"),
    ({"stars": "1-2", "where": "country=de"}, "star_range := '1-2', segment := MAP {'country': 'de'}, pooled := true"),
    ({"group": "country", "until": "2024-03"}, "group_by := 'country', until := '2024-03'"),
]


@pytest.fixture(scope="module")
def inns(tmp_path_factory):
    chance, sentences = random.Random(0), [COLD, RUDE, LIFT, "The staff were wonderful.", "We came by train."]
    reviews = [
        review | {"rating": chance.choice([1, 2, 4, 5, None]), "rating_room": chance.choice([1, 4, None])}
        for item in ("Inn", "Lodge")
        for country in ("de", "at")
        for review in written([" ".join(chance.sample(sentences, 2)) for _ in range(100)], item=item, country=country)
    ]
    return themed_store(reviews, *THEMES, path=tmp_path_factory.mktemp("inns") / "reviews.duckdb")


@pytest.mark.parametrize(("selection", "arguments"), SELECTIONS)
def test_the_macros_have_the_figures_of_the_command(inns, selection, arguments):
    columns = ["name", "reviews", "texts", "share", "mean_stars", "cost", "cost_low", "cost_high"]
    in_sql = inns.sql(f"""
        SELECT {", ".join(f"reach.{column}" if column == "name" else column for column in columns)}
        FROM selected_themes({arguments}) AS reach JOIN theme_costs({arguments}) AS costs
        ON reach.theme_id = costs.theme_id AND reach.item_id IS NOT DISTINCT FROM costs.item_id""")
    listed = [tuple(row[column] for column in columns) for row in inns.themes(**selection)]
    assert listed and sorted(in_sql.tuples) == sorted(listed)


def test_stars_lost_keep_up_with_additions_new_themes_edits_and_removals(store):
    chance = random.Random(0)
    leaks = [camp_review(f"leak-{number}", 1, chance, "The kettle leaked.") for number in range(14)]
    cold = [camp_review(f"cold-{number}", 1, chance, COLD) for number in range(30)]
    store.ingest([*idle_reviews(400), *cold, *leaks[:2]], preset="hotels")
    assert not any("kettle" in row.name for row in store.themes())
    assert not store.ingest([*leaks[2:], cold[0] | {"rating": 3}]).refitted
    store.remove(author=cold[1]["author"])
    query = "FROM _internal.review_themes ORDER BY ALL"
    kept = store.sql(query).tuples
    assert len(kept) >= 43 and any("kettle" in row.name and row.cost for row in store.themes())
    with duckdb.connect(store.path) as connection:
        connection.execute("DELETE FROM _internal.review_themes")
        theme_tables.share_losses(Database(connection), ALL)
    assert kept == store.sql(query).tuples
    raised = store.sql("SELECT DISTINCT review_id, theme_id FROM sentence_themes ORDER BY ALL")
    assert [row[:2] for row in kept] == raised.tuples


def test_shares_over_time_are_plain_counts(inns):
    texts, raising = Counter(), Counter()
    for item_id, day, text in inns.sql("SELECT item_id, date, text FROM reviews"):
        texts[item_id, date(day.year, day.month, 1)] += 1
        raising[item_id, date(day.year, day.month, 1)] += COLD in text
    rows = inns.sql("SELECT item_id, period, reviews, texts, share FROM theme_trends() WHERE name = 'cold shower'")
    assert sorted(rows.tuples) == sorted(
        (*key, raising[key], count, round(raising[key] / count, 6)) for key, count in texts.items()
    )


def test_a_period_without_the_theme_has_a_row_and_an_export_has_the_same(cli):
    undated = [review | {"date": None} for review in written([COLD], 2)]
    store = themed_store(written([COLD] * 7 + [RUDE] * 7 + [COLD] * 7, 1) + undated, THEMES[0])
    query = "SELECT period, reviews, texts, share FROM {} ORDER BY period"
    weeks = [(date(2024, 1, 1), 7, 7, 1.0), (date(2024, 1, 8), 0, 7, 0.0), (date(2024, 1, 15), 7, 7, 1.0)]
    assert store.sql(query.format("theme_trends(unit := 'week', pooled := true)")).tuples == weeks
    assert cli("export", "shares.parquet", "--table", "theme_trends").code == 0
    assert duckdb.sql(query.format("'shares.parquet'")).fetchall() == weeks


@pytest.mark.skipif(
    "GRAPHASPECT_OLD_CLIENTS" not in os.environ, reason=".ci/run installs older DuckDB versions for this"
)
def test_older_duckdb_clients_get_the_same_figures(inns):
    queries = [
        f"SELECT COLUMNS(*)::VARCHAR FROM {macro}({arguments}) ORDER BY ALL"
        for macro in ("selected_themes", "theme_costs", "theme_trends")
        for _, arguments in SELECTIONS
    ]
    program = f"""import duckdb, json
store = duckdb.connect({str(inns.path)!r}, read_only=True)
print(json.dumps([store.sql(query).fetchall() for query in {queries!r}]))"""
    expected = [list(map(list, inns.sql(query))) for query in queries]
    assert all(expected)
    for client in Path(os.environ["GRAPHASPECT_OLD_CLIENTS"]).iterdir():
        printed = subprocess.check_output([sys.executable, "-c", program], env=os.environ | {"PYTHONPATH": str(client)})
        assert json.loads(printed) == expected
