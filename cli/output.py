"""Rows to standard output, messages and progress to standard error. Users' text stays text in all of them."""

import csv
import json
import math
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import date, datetime, time
from decimal import Decimal
from typing import Any, TypeVar

from rich import box
from rich.console import Console, RenderableType
from rich.table import Table
from rich.text import Text

from graphaspect import Rows
from graphaspect.api import FORMULA_START, Progress
from graphaspect.cli.options import Format

AnyRows = TypeVar("AnyRows", bound=Rows)
Place = tuple[Any, ...]  # the column's name, and the keys that lead to a value within it
LARGEST_SAFE_INTEGER = 2**53 - 1
MOST_TABLE_ROWS = 2000  # rich lays out about this many in a second
# Control characters, and the marks that reverse the direction of the text after them.
_UNPRINTABLE = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_FORMULA = re.compile(FORMULA_START)
_as_json = json.JSONEncoder(ensure_ascii=False).encode


def console(*, stderr: bool = False) -> Console:
    return Console(stderr=stderr, markup=False, emoji=False, highlight=False)


def printable(text: str) -> str:
    """The text without control characters, and of the same length, so that offsets into it still hold."""
    return _UNPRINTABLE.sub(lambda found: " " if found[0].isspace() else "\ufffd", text)


def plain(text: str, style: str = "") -> Text:
    return Text(printable(text), style)


def say(message: str, style: str = "") -> None:
    errors = console(stderr=True)
    errors.print(plain(message, style), soft_wrap=not errors.is_terminal)


def new_table(title: str | None = None) -> Table:
    heading = plain(title, "bold") if title else None
    return Table(title=heading, title_justify="left", box=box.SIMPLE_HEAD, show_edge=False, padding=0)


def cell(value: Any) -> Text:
    if isinstance(value, float):
        return Text(f"{value:.3g}" if 0 < abs(value) < 0.01 else f"{value:.3f}")
    if isinstance(value, datetime) and value.time() == time():
        value = value.date()
    if isinstance(value, list):
        return Text(", ").join(map(cell, value))
    return plain("" if value is None else str(value))


def rows_table(rows: Rows, title: str | None = None) -> Table:
    table, shown = new_table(title), rows.tuples[:MOST_TABLE_ROWS]
    for place, name in enumerate(rows.columns):
        numeric = any(isinstance(row[place], int | float | Decimal) for row in shown)
        table.add_column(plain(name), justify="right" if numeric else "left", overflow="fold")
    for row in shown:
        table.add_row(*map(cell, row))
    if len(rows) > len(shown):
        table.caption = f"The first {len(shown):,} of {len(rows):,} rows; --format csv prints all."
    return table


def print_rows(rows: AnyRows, format: Format, render: Callable[[AnyRows], RenderableType] = rows_table) -> None:
    if format is Format.json:
        quoted = _quoted_places(records := rows.dicts())
        print("[" + ",\n ".join(json.dumps(_jsonable(record, quoted)) for record in records) + "]")
    elif format is Format.csv:
        columns = [_csv_column(name, [row[place] for row in rows.tuples]) for place, name in enumerate(rows.columns)]
        csv.writer(sys.stdout, lineterminator="\n").writerows(zip(*columns, strict=True))
    else:
        console().print(render(rows))
    for note in rows.notes:
        say(note, "yellow")


def _quoted_places(value: Any, place: Place = ()) -> set[Place]:
    """Where JSON has whole numbers as strings: at `review_id`, and in every row wherever JavaScript would round one."""
    if isinstance(value, dict):
        return {found for key, inner in value.items() for found in _quoted_places(inner, (*place, key))}
    if isinstance(value, list | tuple):
        return {found for inner in value if not isinstance(inner, str) for found in _quoted_places(inner, place)}
    if isinstance(value, int | Decimal) and (abs(int(value)) > LARGEST_SAFE_INTEGER or place[-1] == "review_id"):
        return {place}
    return set()


def _jsonable(value: Any, quoted: set[Place], place: Place = ()) -> Any:
    if isinstance(value, str | None):
        return value
    if isinstance(value, dict):
        return {str(key): _jsonable(inner, quoted, (*place, key)) for key, inner in value.items()}
    if isinstance(value, list | tuple):
        return [_jsonable(inner, quoted, place) for inner in value]
    if isinstance(value, int | Decimal) and place in quoted:
        return str(value)
    if isinstance(value, float | Decimal):
        return float(value) if math.isfinite(value) else None
    if isinstance(value, date | time):
        return value.isoformat()
    return value if isinstance(value, int) else str(value)


def _csv_column(name: str, values: list[Any]) -> list[Any]:
    """A column's heading and cells, with lists and structs as JSON text."""
    kinds, on_terminal = set(map(type, values)), sys.stdout.isatty()
    if any(issubclass(kind, dict | list) for kind in kinds):
        values = _jsonable(values, _quoted_places(values, (name,)), (name,))
        values = [_as_json(value) if isinstance(value, dict | list) else value for value in values]
    if any(issubclass(kind, str | dict | list) for kind in kinds):
        values = [_csv_text(value, on_terminal) if isinstance(value, str) else value for value in values]
    return [_csv_text(name, on_terminal), *values]


def _csv_text(text: str, on_terminal: bool) -> str:
    text = printable(text) if on_terminal else text.replace("\r", "\n")  # csv would leave a bare CR unquoted
    return "'" + text if _FORMULA.match(text) else text


@contextmanager
def progress_bar() -> Iterator[Progress | None]:
    """One bar that follows the steps, and is gone afterwards. None unless standard error is a terminal."""
    errors = console(stderr=True)
    if not errors.is_terminal:
        yield None
        return
    from rich import progress

    columns = (
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TimeElapsedColumn(),
    )
    with progress.Progress(*columns, console=errors, transient=True) as bar:
        task = bar.add_task("Starting", total=None)
        # A step more than there is keeps the clock running between the steps.
        yield lambda label, done, total: bar.update(
            task, description=printable(label), completed=done, total=total + 0.01
        )
