import csv
import io
import json
import os
import pty
import re
import subprocess
import sys
from pathlib import Path

import pytest
from rich.cells import cell_len

PROGRAM = str(Path(sys.executable).with_name("graphaspect"))
HOSTILE = "[bold red]x[/] \x1b[2J \x9b :smile: '"


def test_ingest_prints_rows_to_stdout_and_the_rest_to_stderr(cli, example_file):
    done = cli("ingest", example_file, "--format", "json")
    assert done.code == 0 and len(done.rows) == 8
    assert "125 added" in done.err and "text=text" in done.err


@pytest.mark.parametrize("width", [60, 80, 160])
def test_the_ranking_fits_the_terminal_with_every_number_whole(cli, store, example_reviews, monkeypatch, width):
    store.ingest([review | {"item": review["item"] + " 旅館 and a very long name" * 3} for review in example_reviews])
    monkeypatch.setenv("COLUMNS", str(width))
    printed, best = cli("rank", "--prefer", "value=1").out, store.rank({"value": 1})[0]
    assert max(map(cell_len, printed.splitlines())) <= width
    first = next(line for line in printed.splitlines() if line.startswith("1 "))
    assert f"{best.mean_stars:.2f} {best.adjusted_stars:.2f}  {best.score:.2f}" in first
    assert all(aspect in printed for aspect in store.info()["aspects"])


def test_csv_json_and_the_api_give_the_same_ranking(cli, hotels):
    rows = hotels.rank({"food": 2}, top=3)
    assert cli("rank", "--prefer", "food=2", "--top", "3", "--format", "json").rows == rows.dicts()
    printed = csv.DictReader(io.StringIO(cli("rank", "--prefer", "food=2", "--top", "3", "--format", "csv").out))
    assert [float(row["score"]) for row in printed] == rows.df()["score"].tolist() == [row.score for row in rows]


def test_users_text_stays_text(cli, store):
    items = [HOSTILE, "=1+1", "@x"]
    store.ingest([{"item": item, "text": "A room."} for item in items], aspects={"[i]a": ["room"], "score": ["bed"]})
    printed = cli("rank").out + cli("sql", "FROM items").out + cli("info").out + cli("aspects", "show").out
    assert "[bold red]x[/]" in printed and ":smile:" in printed and "[i]a" in printed
    assert "\x1b" not in printed and "\x9b" not in printed
    names = {row["name"] for row in csv.DictReader(io.StringIO(cli("rank", "--format", "csv").out))}
    assert {"'=1+1", "'@x"} < names
    assert {"score", "score_aspect", "[i]a"} < cli("rank", "--format", "json").rows[0].keys()


def test_any_sql_value_becomes_valid_json(cli, hotels):
    query = """SELECT 'nan'::DOUBLE n, 1.5 d, DATE '2025-01-02' t, MAP {1: [2]} m, 1 a, 2 a,
                      '2025-01-01 10:00Z'::TIMESTAMPTZ z"""
    assert json.loads(cli("sql", query, "--format", "json").out, parse_constant=pytest.fail) == [
        {"n": None, "d": 1.5, "t": "2025-01-02", "m": {"1": [2]}, "a": 1, "a_1": 2, "z": "2025-01-01T10:00:00"}
    ]


@pytest.mark.parametrize(
    ("arguments", "code", "message"),
    [
        (["rank", "--store", "none.duckdb"], 1, "graphaspect ingest"),
        (["sql", "FROM nothing"], 1, "nothing"),
        (["ingest", "missing.csv"], 1, "missing.csv"),
        (["ingest", "x.csv", "--preset", "boats"], 2, "The presets are"),
        (["ingest", "x.csv", "--column", "text"], 2, "FIELD=NAME"),
        (["rank", "--format", "xml"], 2, "xml"),
    ],
)
def test_failures_exit_with_1_and_wrong_usage_with_2(cli, hotels, arguments, code, message):
    done = cli(*arguments)
    assert (done.code, done.out) == (code, "") and message in done.err


def test_the_store_comes_from_the_environment(cli, hotels, monkeypatch):
    monkeypatch.setenv("GRAPHASPECT_STORE", str(hotels.path.rename("moved.duckdb")))
    assert cli("info", "--format", "json").rows[0]["reviews"] == 125


@pytest.mark.parametrize(
    "command", [["rank"], ["info"], ["sql", "FROM items"], ["show", "The Ropeworks"], ["aspects", "show"]]
)
def test_a_query_imports_none_of_the_heavy_libraries(hotels, command):
    done = subprocess.run(
        [sys.executable, "-X", "importtime", PROGRAM, *command], capture_output=True, text=True, check=True
    )
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "duckdb" in imported and not imported & {"numba", "scipy", "nltk", "networkx"}


def test_a_terminal_gets_a_progress_bar(example_file):
    ours, theirs = pty.openpty()
    with subprocess.Popen(
        [PROGRAM, "ingest", example_file], stdout=subprocess.DEVNULL, stderr=theirs, env=os.environ | {"TERM": "xterm"}
    ) as process:
        os.close(theirs)
        shown = b""
        while b"125 added" not in shown:
            shown += os.read(ours, 4096)
    os.close(ours)
    assert process.returncode == 0 and "━" in shown.decode(errors="replace")


def test_a_closed_pipe_ends_the_output_quietly(hotels):
    command = [PROGRAM, "sql", "FROM range(200000)", "--format", "csv"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert process.stdout.readline() == b"range\n"
        process.stdout.close()
        assert process.stderr.read() == b""


def test_a_store_is_created_where_an_open_file_cannot_be_renamed(store, monkeypatch):
    rename = Path.replace

    def refuse_once(path, target):
        monkeypatch.setattr(Path, "replace", rename)
        raise PermissionError(13, "Access is denied")

    monkeypatch.setattr(Path, "replace", refuse_once)
    store.ingest([{"text": "A room."}], preset="hotels")
    assert Path.replace is rename and store.info()["reviews"] == 1


def test_each_of_many_aspects_has_its_whole_name_over_its_own_stars(cli, store, example_reviews):
    words = ["room", "bed", "staff", "breakfast", "location", "price", "bathroom"]
    words += ["pool", "view", "station", "dinner", "shower", "garden", "coffee"]
    store.ingest(example_reviews, aspects={"borrow": False, "aspects": {f"{word} quality": [word] for word in words}})
    best, found = store.rank()[0], {}
    for table in cli("rank").out.split("\n\n"):
        first = next(line for line in table.splitlines() if line.startswith("1 "))
        for heading in (match for line in table.splitlines() for match in re.finditer(r"(\w+ quality)┐", line)):
            found[heading[1]] = first[heading.end() - 2 : heading.end() + 1]
            below = table.partition(heading[0])[2].partition("\n─")[0].splitlines()[1:]
            assert {line[heading.end() - 1] for line in below} == {"│"}, "no heading hides another's stroke"
    assert found == {f"{word} quality": f"{best[f'{word} quality']:.1f}" for word in words}


def test_an_ingest_of_one_item_names_all_of_fourteen_aspects_beside_their_stars(cli, store):
    Path("headphones.csv").write_text("text,rating\nSuperb sound.,5\nThe battery died in a week.,2\n")
    printed, (item,) = cli("ingest", "headphones.csv", "--preset", "audio").out, store.rank()
    aspects = store.info()["aspects"]
    assert printed.startswith("headphones: 2 reviews, mean 3.50 stars.")
    assert len(aspects) == 14 and all(f"{aspect} ?{item[aspect]:.1f}" in printed for aspect in aspects)
    assert max(map(len, printed.splitlines())) <= 80
