"""Reads small inputs the way the store does. All sample reviews in these tests are model-written."""

import csv
import io
import json
import tempfile
import zipfile
from pathlib import Path
from xml.sax.saxutils import escape

import duckdb

from graphaspect.readers import ReadOptions, expand, read

TEXTS = [
    "The bed was soft and the room was quiet.",
    "Slow service, cold soup and a long wait.",
    "Good value for a short stay in town.",
    "Nobody answered the door for an hour.",
]
DAYS = ["2024-01-15", "2024-02-20", "2024-03-25", "2024-04-30"]
NAMES = ["ann", "bo", "cy", "di"]
STARS = [5, 2, 4, 1]
PLACES = ["Alder", "Alder", "Birch", "Birch"]
HEADLINES = ["Restful", "Cold soup", "Fair deal", "Locked out"]


class Result:
    def __init__(self, reading, rows):
        self.reading, self.rows = reading, rows

    def __getitem__(self, column):
        return [row[column] for row in self.rows]

    def __getattr__(self, name):
        return getattr(self.reading, name)

    @property
    def days(self):
        return [date and date.date().isoformat() for date in self["date"]]

    @property
    def aspects(self):
        return [{given["aspect"]: given["rating"] for given in row} for row in self["aspect_ratings"]]


def take(given, after=None, **options):
    """Read anything that `expand` takes, as the next file after the reading `after`."""
    known = {after.source: json.loads(json.dumps(after.memory))} if after else {}
    [input] = expand(given)
    with read(input, ReadOptions(**options, threads=1), known) as reading:
        columns = (
            "* EXCLUDE (former_text, other_text, empty, too_long) REPLACE (coalesce(item_id, item_name) AS item_id)"
        )
        result = duckdb.execute(f"SELECT {columns} FROM read_parquet(?) WHERE NOT empty", [reading.file])
        names = [column[0] for column in result.description]
        rows = [dict(zip(names, row, strict=True)) for row in result.fetchall()]
    assert reading.rows == len(rows) + sum(reading.skipped.values())
    return Result(reading, rows)


def take_file(content, name="export.csv", **options):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, name)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return take(path, **options)


def as_csv(columns, **dialect):
    """A dict of columns as CSV; a single value fills its column."""
    length = max(len(cells) for cells in columns.values() if isinstance(cells, list))
    full = [cells if isinstance(cells, list) else [cells] * length for cells in columns.values()]
    out = io.StringIO()
    csv.writer(out, **{"lineterminator": "\n", **dialect}).writerows([list(columns), *zip(*full, strict=True)])
    return out.getvalue()


def as_workbook(merged="", hidden="", **sheets):
    def cell(value):
        return (
            f'<c t="inlineStr"><is><t>{escape(value)}</t></is></c>'
            if isinstance(value, str)
            else f"<c><v>{value}</v></c>"
        )

    office = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    merges = "<mergeCells>" + "".join(f'<mergeCell ref="{cells}"/>' for cells in merged.split()) + "</mergeCells>"
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as book:
        listed = "".join(
            f'<sheet name="{name}" sheetId="{n}" r:id="{name}" state="{"hidden" if name == hidden else "visible"}"/>'
            for n, name in enumerate(sheets, 1)
        )
        links = "".join(
            f'<Relationship Id="{n}" Type="{office}/worksheet" Target="worksheets/{n}.xml"/>' for n in sheets
        )
        root = f'<Relationship Id="book" Type="{office}/officeDocument" Target="xl/workbook.xml"/>'
        book.writestr("_rels/.rels", f"<Relationships>{root}</Relationships>")
        book.writestr("xl/workbook.xml", f'<workbook xmlns:r="{office}"><sheets>{listed}</sheets></workbook>')
        book.writestr("xl/_rels/workbook.xml.rels", f"<Relationships>{links}</Relationships>")
        for name, rows in sheets.items():
            body = "".join(f"<row>{''.join(map(cell, row))}</row>" for row in rows)
            book.writestr(f"xl/worksheets/{name}.xml", f"<worksheet><sheetData>{body}</sheetData>{merges}</worksheet>")
    return out.getvalue()


def take_columns(columns, /, **options):
    return take_file(as_csv(columns), **options)


def take_json(document, **options):
    return take_file(json.dumps(document, indent=1), "export.json", **options)


def as_lines(records):
    return "".join(json.dumps(record) + "\n" for record in records)
