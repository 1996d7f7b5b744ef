"""export: what it writes, that text stays text, and that it harms no file."""

import csv
import zipfile
from datetime import date
from pathlib import Path

import duckdb
import pytest
from python_calamine import CalamineWorkbook
from store_support import PUBLIC, contents

from graphaspect import GraphAspectError
from graphaspect.export import workbook, writing

REGENT = "Regent Parade Hotel"
AWKWARD = [
    "=1+1",
    "+44 20 the room",
    "-bad room",
    "@room",
    "http://example.com/room",
    "{=A1} {room}",
    "Café “ok”, 😀\nnext",
]


def sheet(file, name):
    heading, *rows = CalamineWorkbook.from_path(file).get_sheet_by_name(name, load_merged_cells=False).to_python()
    return [dict(zip(heading, row, strict=True)) for row in rows]


def csv_rows(file):
    with Path(file).open(encoding="utf-8-sig", newline="") as opened:
        return list(csv.DictReader(opened))


def files():
    return {path: path.is_file() and path.read_bytes() for path in Path().rglob("*") if "lock" not in path.name}


@pytest.fixture
def awkward(store):
    rows = [{"id": f"00{n}", "item": "007", "text": text, "=shop": "0042"} for n, text in enumerate(AWKWARD)]
    store.ingest(rows, preset="hotels", keep=["=shop"])
    return store


def test_parquet_files_hold_the_public_tables_and_the_insights(hotels):
    written = hotels.export("it's here")
    with duckdb.connect(hotels.path, read_only=True) as client:
        columns = {name: ", ".join(f'"{column}"' for column in client.table(name).columns) for name in PUBLIC}
    files = {row.table: duckdb.read_parquet(row.file) for row in written}
    assert {name: files[name].project(columns[name]).order("ALL").fetchall() for name in PUBLIC} == contents(hotels)
    assert all(len(files[row.table]) == row.rows for row in written)
    costs = files["costs"].filter(f"item_id = '{REGENT}'").project("aspect, cost").fetchall()
    assert costs == [(row.aspect, row.cost) for row in hotels.show(REGENT)]
    assert files["alerts"].columns == hotels.alerts().columns and "DATE" in map(str, files["alerts"].types)


def test_the_weakest_aspects_are_those_that_show_names(store):
    said = {"Rude": ["The staff were rude."] * 12, "Kind": ["The staff were lovely."] * 40, "New": ["Rude staff."]}
    rows = [
        {"item": item, "text": f"{text} Night {night}.", "rating": 5 if item == "Kind" else 1}
        for item, texts in said.items()
        for night, text in enumerate(texts)
    ]
    query = "SELECT item_id, aspect FROM 'out/item_aspects.parquet' WHERE weakest"
    for added, weakest in (
        (rows[-1:], [("New", "service")]),
        (rows, [("Rude", "service")]),
    ):  # alone, then among others
        store.ingest(added, preset="hotels")
        store.export("out", table="item_aspects", overwrite=True)
        shown = store.show([row.item_id for row in store.rank()])
        assert duckdb.sql(query).fetchall() == [(row.item_id, row.aspect) for row in shown if row.weakest] == weakest


def test_themes_are_exported_with_their_figures(store):
    said = ["The login code never arrives.", "The login code never came.", "Ads everywhere.", "I love the dark mode."]
    rows = [
        {"id": n, "item": f"App {n % 3}", "text": said[n % 4], "rating": 5 if n % 4 == 3 else 1} for n in range(240)
    ]
    store.ingest([row | {"text": f"{row['text']} Day {row['id']}."} for row in rows], preset="apps")
    store.export("out", table="themes,item_themes")
    listed = [(row.theme_id, row.reviews, row.cost) for praise in (False, True) for row in store.themes(praise=praise)]
    assert listed and duckdb.sql("SELECT theme_id, reviews, cost FROM 'out/themes.parquet'").fetchall() == listed
    by_item = duckdb.sql("SELECT theme_id, sum(reviews) FROM 'out/item_themes.parquet' GROUP BY ALL").fetchall()
    assert dict(by_item) == {theme_id: reviews for theme_id, reviews, _ in listed}


def test_a_selection_narrows_the_tables_and_the_figures(hotels, cli):
    assert cli("export", "out", "--format", "csv", "--item", REGENT, "--since", "2025-01").code == 0
    selected = f"reviews WHERE item_id = '{REGENT}' AND date >= '2025-01-01'"
    ids = {str(row.review_id) for row in hotels.sql(f"SELECT review_id FROM {selected}")}
    for table in ("reviews", "sentences", "review_aspects"):
        assert {row["review_id"] for row in csv_rows(f"out/{table}.csv")} == ids
    assert [row["item_id"] for row in csv_rows("out/items.csv")] == [REGENT] and not Path("out/words.csv").exists()
    shown = [(row.aspect, row.faulted) for row in hotels.show(REGENT, since="2025-01")]
    assert [(row["aspect"], int(row["faulted"])) for row in csv_rows("out/item_aspects.csv")] == shown


def test_a_workbook_keeps_text_and_ids_as_text(awkward):
    awkward.export("out.XLSX")
    stored = awkward.sql("SELECT review_id::VARCHAR, source_id, item_id, text, '0042' FROM reviews ORDER BY review_id")
    names = ("review_id", "source_id", "item_id", "text", "=shop")
    assert [tuple(map(row.get, names)) for row in sheet("out.XLSX", "reviews")] == stored.tuples
    with zipfile.ZipFile("out.XLSX") as book:
        sheets = b"".join(book.read(name) for name in book.namelist() if "worksheets" in name)
    assert b"<f" not in sheets and b"<hyperlink" not in sheets


def test_a_workbook_takes_control_characters_markup_and_long_text(store):
    store.ingest(
        [{"id": n, "text": f"The room was fine {n}.", "date": "2025-01-31"} for n in range(3)], preset="hotels"
    )
    with duckdb.connect(store.path) as client:
        for number, text in enumerate(["a\x07b\x1b[0m _x0041_", "<r>a & b</r>", "😀" * 20_000]):
            client.execute("UPDATE _internal.reviews SET short_text = ? WHERE source_id = ?", [text, str(number)])
    written = store.export("out.xlsx", table="reviews")
    rows = sorted(sheet("out.xlsx", "reviews"), key=lambda row: row["source_id"])
    assert [row["text"].strip() for row in rows] == ["a\x07b\x1b[0m _x0041_", "<r>a & b</r>", "😀" * 16_383 + "…"]
    assert rows[0]["date"] == date(2025, 1, 31) and "32,767" in written.notes[0]


def test_csv_disarms_formulas_and_nothing_else(awkward):
    awkward.export("reviews.csv", table="reviews")
    rows = sorted(csv_rows("reviews.csv"), key=lambda row: row["source_id"])
    assert [row["text"] for row in rows] == [f"'{text}" for text in AWKWARD[:4]] + AWKWARD[4:]
    assert rows[0]["'=shop"] == "0042" and Path("reviews.csv").read_bytes().startswith(b"\xef\xbb\xbfreview_id,")


def test_a_table_too_long_for_a_sheet_is_named_and_nothing_is_written(hotels, monkeypatch):
    monkeypatch.setattr(workbook, "MOST_ROWS", 200)
    before = files()
    with pytest.raises(GraphAspectError, match=r"review_aspects has [\d,]+.*--table"):
        hotels.export("out.xlsx")
    assert files() == before
    assert len(hotels.export("out.xlsx", table=["reviews", "Items"])) == 2


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["reviews.duckdb", "--overwrite"], "the store itself"),
        (["link.xlsx", "--overwrite"], "the store itself"),
        (["mine.xlsx"], "--overwrite"),
        (["mine", "--format", "csv"], "--overwrite"),
        (["notes", "--overwrite"], "Name a folder"),
        (["out.ods"], "Name a folder"),
        (["out.csv"], "--table"),
        (["out.xlsx", "--format", "csv"], "doesn't fit"),
        (["no/such"], "no folder"),
        (["out", "--table", "nope"], "item_aspects"),
        (["out", "--since", "2099"], "leaves no review"),
        (["out", "--store", "absent.duckdb"], "no store"),
    ],
)
def test_a_refused_export_says_why_and_changes_no_file(hotels, cli, arguments, words):
    Path("mine").mkdir()
    for name in ("mine.xlsx", "mine/reviews.csv", "notes"):
        Path(name).write_text("mine")
    Path("link.xlsx").symlink_to(hotels.path)
    before = files()
    done = cli("export", *arguments)
    assert done.code and words in done.err and files() == before


@pytest.mark.parametrize("fault", [OSError(28, "No space left on device"), KeyboardInterrupt()])
def test_a_failure_midway_leaves_the_earlier_export(hotels, monkeypatch, fault):
    hotels.export("out", item=REGENT)
    before, write = files(), writing.write_parquet

    def failing(database, table, file):
        write(database, table, file)
        if file.stem == "sentences":
            raise fault

    monkeypatch.setattr(writing, "write_parquet", failing)
    for place in ("out", "new"):
        with pytest.raises((GraphAspectError, KeyboardInterrupt), match=f"{place}: No space|^$"):
            hotels.export(place, overwrite=True)
    assert files() == before


def test_overwrite_replaces_the_exports_files_and_leaves_others(hotels):
    hotels.export("out", format="csv", item=REGENT)
    Path("out/notes.txt").write_text("mine")
    hotels.export("out", format="csv", overwrite=True)
    assert len(csv_rows("out/items.csv")) == 8 and Path("out/notes.txt").read_text() == "mine"
