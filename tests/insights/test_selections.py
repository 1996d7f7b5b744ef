"""Selections and groups, in the commands and in SQL. The reviews are model-written."""

import json
import os
import random
import shutil
import subprocess
import sys
from datetime import date, datetime, timedelta
from pathlib import Path

import duckdb
import pytest
from report_browser import text_in

import graphaspect
from graphaspect import GraphAspectError
from graphaspect.insights.segments import natural_order

ASPECTS = {"borrow": False, "aspects": {"login": ["login"], "design": ["design"]}}
VERSIONS = {"3.0": 2, "4.1": 3, "4.2": 4, "4.8": 40, "4.9": 60, "4.10": 60, "4.11": 60, "5.0": 3, None: 8}


def planted():
    """Version 4.10 breaks the login, and 4.11 leaves it so."""
    chance, rows = random.Random(1), []
    for version, count in VERSIONS.items():
        for number in range(count):
            broken = version in ("4.10", "4.11") and number % 2
            text = "The login is terrible now." if broken else "I love the great design."
            rows.append(
                {
                    "id": len(rows),
                    "item": chance.choice(["Alder", "Birch"]),
                    "date": datetime(2024, 12, 1) + timedelta(hours=17 * len(rows)),
                    "text": text,
                    "rating": 1 + number % 4 // 2 if broken else 3 + number % 3,
                    "appVersion": version,
                    "country": chance.choice(["DE", "DE", "de", "fr", "Österreich", None]),
                }
            )
    return rows


@pytest.fixture(scope="module")
def apps_file(tmp_path_factory):
    store = graphaspect.open(tmp_path_factory.mktemp("apps") / "reviews.duckdb")
    store.ingest(planted(), aspects=ASPECTS)
    return store.path


@pytest.fixture
def apps(apps_file, tmp_path):
    return graphaspect.open(shutil.copy(apps_file, tmp_path))


CASES = [
    ({"until": "2025-03"}, "until := '2025-03'", lambda row: row["date"] < datetime(2025, 4, 1)),
    ({"until": 2024}, "until := 2024", lambda row: row["date"].year == 2024),
    (
        {"since": "2025-02", "until": date(2025, 2, 10)},
        "since := '2025-02', until := DATE '2025-02-10'",
        lambda row: datetime(2025, 2, 1) <= row["date"] < datetime(2025, 2, 11),
    ),
    ({"stars": "1-2"}, "star_range := '1-2'", lambda row: row["rating"] <= 2),
    (
        {"stars": 5, "item": "alder"},
        "star_range := 5, item := 'Alder'",
        lambda row: (row["rating"], row["item"]) == (5, "Alder"),
    ),
    ({"where": "COUNTRY=dE"}, "segment := MAP {'COUNTRY': 'dE'}", lambda row: row["country"] in ("DE", "de")),
    (
        {"where": ["country=österreich", "Country=", "version=4.10"]},
        "segment := MAP {'country': ['österreich', ''], 'version': ['4.10']}",
        lambda row: row["country"] in ("Österreich", None) and row["appVersion"] == "4.10",
    ),
]


@pytest.mark.parametrize(("keywords", "arguments", "is_meant"), CASES, ids=[case[1] for case in CASES])
def test_commands_and_macros_count_the_reviews_that_a_selection_means(apps, keywords, arguments, is_meant):
    meant = [row for row in planted() if is_meant(row)]
    for group, column in ((None, "item"), ("version", "appVersion")):
        stars = {row[column]: [r["rating"] for r in meant if r[column] == row[column]] for row in meant if row[column]}
        ranked = apps.rank({"login": 1}, group=group, **keywords)
        assert {row.item_id: row.reviews for row in ranked} == {name: len(own) for name, own in stars.items()}
        assert {row.name: row.mean_stars for row in ranked} == pytest.approx(
            {n: sum(s) / len(s) for n, s in stars.items()}
        )
        given = f"{arguments}, group_by := {repr(group) if group else 'NULL'}"
        scores = apps.sql(f"SELECT item_id, score FROM adjusted_ratings(MAP {{'login': 1}}, {given})")
        assert dict(scores.tuples) == {row.item_id: row.score for row in ranked}
        logins = apps.sql(f"SELECT item_id, stars FROM selected_item_aspects({given}) WHERE aspect = 'login'")
        assert dict(logins.tuples) == {row.item_id: row.login for row in ranked}
    assert len(apps.sql(f"FROM selected_reviews({arguments})")) == len(meant)
    shown = apps.show(**{"item": "Alder"} | keywords)[0]
    assert shown.reviews == sum(row["item"] == "Alder" for row in meant)


def test_naming_an_item_changes_none_of_its_figures(apps):
    (alone,) = apps.rank(item="Birch", stars="2-5")
    (among,) = (row for row in apps.rank(stars="2-5") if row.item_id == "Birch")
    assert (alone.score, alone.adjusted_stars, alone.login) == (among.score, among.adjusted_stars, among.login)


def test_a_group_joins_spellings_and_says_what_it_leaves_out(cli, apps):
    done = cli("rank", "--group", "Country", "--format", "json")
    assert {row["item_id"] for row in done.rows} == {"DE", "fr", "Österreich"}
    without = sum(row["country"] is None for row in planted())
    assert f"{without} reviews have no country" in done.err
    assert sum(row["reviews"] for row in done.rows) + without == len(planted())


def test_versions_sort_as_versions(apps):
    assert [row.name for row in apps.rank(group="version", by="name")] == list(VERSIONS)[:-1]
    ordered = ["v1.9", "1.10", "2.0-beta", "2.0", "2.0.1", "10"]
    assert sorted(set(ordered), key=natural_order) == ordered


def test_comparing_versions_shows_what_a_release_changed(cli, apps):
    rows = [row for row in apps.compare(group="version") if row.aspect == "login"]
    assert [(row.item_id, row.previous) for row in rows] == [("4.9", None), ("4.10", "4.9"), ("4.11", "4.10")]
    (change,) = rows[1].release_changes
    assert (change["figure"], change["before"], change["lately"]) == ("faulted_share", 0, 0.5)
    assert rows[1].mean_release_change["change"] < -1
    assert not rows[2].release_changes and not rows[2].mean_release_change
    done = cli("compare", "--group", "version")
    assert "From 4.9 to 4.10" in done.out and "login: faulted in 50%, up from 0%" in done.out
    assert "Of 8 values of version" in done.err and "8 reviews have no version" in done.err


def test_compare_takes_named_values_or_all_of_a_few(cli, apps):
    named = apps.compare("4.11", "4.8", group="version", item="Alder")
    assert list(dict.fromkeys((row.item_id, row.previous) for row in named)) == [("4.11", "4.8"), ("4.8", None)]
    assert named[0].reviews == sum((row["item"], row["appVersion"]) == ("Alder", "4.11") for row in planted())
    assert list(dict.fromkeys(row.name for row in apps.compare(group="country"))) == ["DE", "fr", "Österreich"]
    assert "of another country" in " ".join(cli("compare", "--group", "country").out.split())
    assert cli("compare", "--item", "Alder", "Birch").out == cli("compare", "Birch", "Alder").out
    assert cli("show", "--item", "Alder").out == cli("show", "Alder").out


@pytest.mark.parametrize(
    ("arguments", "code", "message"),
    [
        ("rank --group city", 1, "The segments are: country, version."),
        ("rank --where country=es", 1, "Its values are: DE, fr, Österreich."),
        ("compare --group version 4.9 7", 1, "4.9, 4.10, 4.11, 5.0."),
        ("compare --group version 4.9", 2, "Name two or more values of version"),
        ("compare --group version --until 2024-12-01", 1, "The only version of these reviews is '3.0'"),
        ("rank --group version --min-reviews 61", 0, "No version has 61 reviews or more."),
        ("rank --where country", 2, "KEY=VALUE"),
        ("rank --stars 0-7", 2, "such as 1 or 1-2"),
        ("rank --until 2025-13", 2, "--until takes a date"),
        ("rank --since 2025-05 --until 2025-04", 2, "is before --since"),
        ("rank --until 2020", 0, "--until 2020-12-31 leaves no review: the earliest is from 2024-12-01."),
        (
            "show Alder --where version=4.9 --stars 1",
            1,
            "with --where version=4.9 leaves no review of 'Alder': they have 3, 4, 5",
        ),
        ("report page.html --since 2030", 1, "the latest is from 2025-05-19"),
        ("label labels.csv --stars 1", 2, "goes with --next"),
    ],
)
def test_a_wrong_or_empty_selection_says_why(cli, apps, arguments, code, message):
    done = cli(*arguments.split())
    assert (done.code, done.out.strip()) == (code, "")
    assert message in done.err


def test_a_misspelt_keyword_or_a_macros_unknown_key_is_refused(apps):
    with pytest.raises(TypeError, match="untill"):
        apps.rank(untill="2025")
    with pytest.raises(GraphAspectError, match="The segments are: country, version"):
        apps.sql("FROM selected_item_aspects(group_by := 'city')")
    with (
        duckdb.connect("reviews.duckdb", read_only=True) as client,
        pytest.raises(duckdb.Error, match="no segment 'city'"),
    ):
        client.sql("FROM adjusted_ratings(MAP {'login': 1}, segment := MAP {'city': 'Ulm'})").fetchall()


def test_the_report_and_the_next_labels_keep_to_the_selection(apps):
    page = text_in(apps.report("page.html", where={"version": "4.9"}))
    assert "version 4.9" in page and "I love the great design" in page and "terrible" not in page
    assert {row.text for row in apps.label_next(5, stars=(1, 2))} == {"The login is terrible now."}


@pytest.mark.skipif(
    "GRAPHASPECT_OLD_CLIENTS" not in os.environ, reason=".ci/run installs older DuckDB versions for this"
)
def test_older_duckdb_clients_select_and_group_alike(apps):
    queries = [
        f"SELECT item_id, score FROM adjusted_ratings(MAP {{'login': 1}}, group_by := 'country', {case[1]}) ORDER BY 1"
        for case in CASES
    ]
    queries += [
        f"SELECT count(*) FROM {macro}({arguments})"
        for macro in ("selected_reviews", "selected_themes", "theme_costs", "theme_trends")
        for arguments in ("", "group_by := 'country', segment := MAP {'version': '4.10'}")
    ]
    program = f"""import duckdb, json
store = duckdb.connect('reviews.duckdb', read_only=True)
print(json.dumps([store.sql(query).fetchall() for query in {queries!r}]))"""
    for client in Path(os.environ["GRAPHASPECT_OLD_CLIENTS"]).iterdir():
        printed = subprocess.check_output([sys.executable, "-c", program], env=os.environ | {"PYTHONPATH": str(client)})
        assert json.loads(printed) == [list(map(list, apps.sql(query))) for query in queries]


@pytest.mark.parametrize("command", ["rank", "themes", "reviews"])
def test_any_top_or_date_is_taken_or_refused_plainly(apps, command):
    ask = getattr(apps, command)
    assert ask(top=10**50).tuples == ask().tuples
    for wrong in (0, 1.5, "3", float("nan")):
        with pytest.raises(GraphAspectError, match="--top must be 1 or more"):
            ask(top=wrong)
    with pytest.raises(GraphAspectError, match="--since takes a date"):
        ask(since="0001-01-01T00:00+05:00")


@pytest.mark.parametrize(
    "macro", ["selected_reviews", "selected_item_aspects", "selected_themes", "theme_costs", "theme_trends"]
)
@pytest.mark.parametrize("argument", ["group_by := 'city'", "segment := MAP {'city': 'Ulm'}"])
@pytest.mark.parametrize("query", ["FROM {}", "SELECT count(*) FROM {} WHERE item_id = 'Alder'"])
def test_every_macro_refuses_an_unknown_key(apps, macro, argument, query):
    with pytest.raises(GraphAspectError, match="no segment 'city'"):
        apps.sql(query.format(f"{macro}({argument})"))


def test_a_dotted_capital_is_matched_as_in_sql(store):
    store.ingest([{"text": f"Login {n} failed.", "region": "İzmir"} for n in range(3)], aspects=ASPECTS)
    assert len(store.sql("FROM selected_reviews(segment := MAP {'region': 'izmir'})")) == 3
    assert store.reviews(where="region=izmir").total == 3
