"""A labels file becomes rows of cells with known meanings. Whether they fit the store is for the caller to say."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple
from unicodedata import normalize

from graphaspect.errors import GraphAspectError
from graphaspect.readers import cleaning
from graphaspect.readers.formats import open_table
from graphaspect.readers.inputs import Input
from graphaspect.readers.reading import workspace
from graphaspect.readers.table import shown
from graphaspect.readers.vocabulary import data, key

FORMULA_GUARD = re.compile(r"^'(?=\s*[=+\-@]|\t)")  # what our CSV puts before a text that a spreadsheet would run
SHAPE = "A labels file has the columns aspect and, optionally, opinion, beside review_id and position, or beside text."


class Reserved(NamedTuple):
    purpose: str
    in_full: str


# Words that stand in an aspect's place. A store may have an aspect of that name too, and then each is written in full.
RESERVED = {
    "none": Reserved("say that a sentence has no aspect", "no aspect"),
    "withdraw": Reserved("take a label back", "withdraw label"),
}
AS_ASPECT = "aspect "


@dataclass(frozen=True)
class LabelRow:
    """One row's cells, which are empty where they are blank or absent."""

    file: str
    number: int  # from 1, below the header
    review_id: str
    position: str
    text: str
    aspect: str
    opinion: str

    @property
    def name(self) -> str:
        return f"{self.file}, data row {self.number}" + (f" ({shown(self.text)})" if self.text else "")


def read_labels(input: Input) -> list[LabelRow]:
    with workspace(input) as space:
        space.is_header = _is_header
        table = open_table(input, space)
        columns = _columns(list(table.sample))
        if not _is_header(list(table.sample)):
            found = ", ".join(map(shown, list(table.sample)[:12])) or "none"
            raise GraphAspectError(f"{input.name} holds no labels. {SHAPE} Its columns are: {found}.")
        records = space.scratch.execute(table.select(list(columns.values()))).fetchall()
    rows = []
    for number, record in enumerate(records, 1):
        cells = dict.fromkeys(data("labels")["columns"], "") | dict(zip(columns, map(_cell, record), strict=True))
        for field in ("review_id", "position", "opinion"):
            cells[field] = cleaning.label(normalize("NFKC", cells[field])) or ""
        if any(cells.values()):
            rows.append(LabelRow(input.name, number, **cells | {"text": cleaning.text(cells["text"]) or cells["text"]}))
    if not rows:
        raise GraphAspectError(f"{input.name} has no rows below its header. Add the labels, and save it again.")
    return rows


def meaning_of(cell: str, kind: str) -> str | None:
    """Which of the `aspects` or `opinions` of labels.toml a cell spells, if any."""
    spelled = " ".join(cell.lower().strip(" .()").split())
    return next((meaning for meaning, spellings in data("labels")[kind].items() if spelled in spellings), None)


def _cell(cell: str | None) -> str:
    return FORMULA_GUARD.sub("", cell or "").strip()


def _columns(names: Sequence[str]) -> dict[str, str]:
    """For each field, the column with the likeliest name."""
    by_key = {key(name): name for name in reversed(names) if len(name) < 40}
    found = {field: [by_key[k] for k in keys if k in by_key] for field, keys in data("labels")["columns"].items()}
    return {field: columns[0] for field, columns in found.items() if columns}


def _is_header(names: Sequence[str]) -> bool:
    fields = _columns(names).keys()
    return "aspect" in fields and ("text" in fields or fields >= {"review_id", "position"})
