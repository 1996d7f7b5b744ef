"""Excel and OpenDocument workbooks, read with calamine."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from graphaspect.errors import GraphAspectError
from graphaspect.readers.grid import Header, Row, find_header, from_rows, note_header
from graphaspect.readers.table import Table, Workspace
from graphaspect.readers.vocabulary import key, ranks


def from_workbook(path: Path, space: Workspace) -> Table:
    """The sheet that looks most like reviews, and every other with the same columns."""
    sheets = {name: (find_header(rows), rows) for name, rows in _sheets(path, space).items() if any(map(any, rows))}
    if not sheets:
        raise GraphAspectError(f"{space.name} is empty. Export the reviews again.")
    header, rows = max(sheets.values(), key=lambda sheet: (_has_text(sheet[0]), sheet[0].score, len(sheet[1])))
    note_header(header, rows, space)
    keys = [key(name) for name in header.names]
    alike = {name: sheet for name, sheet in sheets.items() if sorted(map(key, sheet[0].names)) == sorted(keys)}
    if others := [name for name in sheets if name not in alike]:
        space.notes.append(f"Sheets with other columns were not read: {', '.join(others)}.")
    if len(alike) == 1:
        return from_rows(header, rows[header.start :], space)
    space.notes.append(f"Read {len(alike)} sheets as one table. If each is an item, pass --column item=sheet.")
    joined = []
    for name, (own, rows) in alike.items():
        own_keys = [key(name) for name in own.names]
        order = range(len(keys)) if own_keys == keys else [own_keys.index(wanted) for wanted in keys]
        joined += [[*(row[place] for place in order), name if any(row) else ""] for row in rows[own.start :]]
    return from_rows(replace(header, cells=[*header.cells, "sheet"]), joined, space)


def _has_text(header: Header) -> bool:
    return header.score > 1 and any(ranks(name).keys() & {"text", "pros", "cons"} for name in header.names)


def _sheets(path: Path, space: Workspace) -> dict[str, list[Row]]:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        with path.open("rb") as file:
            book = CalamineWorkbook.from_filelike(file)
        return {name: _rows(book, name) for name in book.sheet_names}
    except CalamineError as error:
        raise GraphAspectError(
            f"{space.name} can't be opened as a workbook: it is damaged, has a password, or is another kind of "
            "archive. Save it again as xlsx or CSV, or unpack it."
        ) from error


def _rows(book: Any, name: str) -> list[Row]:
    """A cell that is merged downward, as an item's name beside its reviews, counts for each row that has more."""
    from python_calamine import MergedCellsNotSupported

    try:
        sheet = book.get_sheet_by_name(name, load_merged_cells=True)
        merged = sheet.merged_cell_ranges
    except MergedCellsNotSupported:
        sheet, merged = book.get_sheet_by_name(name, load_merged_cells=False), []
    rows = [list(map(_text, row)) for row in sheet.to_python(skip_empty_area=False)]
    for (top, left), (bottom, _) in merged:
        for row in rows[top + 1 : bottom + 1]:
            if any(row) and left < len(row):
                row[left] = rows[top][left]
    return rows


def _text(cell: Any) -> str:
    """Workbooks hold every number as a float, ids too."""
    return str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell)
