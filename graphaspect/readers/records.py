"""JSON and JSON Lines. DuckDB scans plain rows in place; anything else is first rewritten as JSON Lines."""

import ast
import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import duckdb

from graphaspect.errors import GraphAspectError
from graphaspect.readers.nesting import Flattened, pointer, reviews_in, too_deep
from graphaspect.readers.table import SAMPLE_ROWS, Table, Workspace, aliased, file_arguments, literal, shown

BETWEEN_VALUES = re.compile(r"(?:[\s,\ufeff]+|(?:```|//|#).*)*")


def from_json(path: Path, space: Workspace) -> Table:
    try:
        with suppress(duckdb.Error, json.JSONDecodeError):
            scan = _scan(path, "auto")
            sample = _sample(scan, space)
            if all(isinstance(row, dict) and next(reviews_in(row, space.name), None) is row for row in sample):
                return _table(scan, sample, space)
        return from_records((row for value in _values(path, space) for row in reviews_in(value, space.name)), space)
    except RecursionError as error:
        raise too_deep(space.name) from error


def from_records(records: Iterable[Any], space: Workspace) -> Table:
    path = space.new_file()
    encode = json.JSONEncoder(ensure_ascii=False, default=_plain, skipkeys=True).encode
    # "replace" is for half an emoji, which scrapers leave when they cut a text short.
    with path.open("w", encoding="utf-8", errors="replace", newline="\n") as file:
        for number, record in enumerate(records, 1):
            if not isinstance(record, Mapping | str | None):
                raise GraphAspectError(
                    f"{space.name}, entry {number}: {shown(str(record))} is not a review. "
                    'Each must be an object such as {"text": "..."}.'
                )
            file.write(encode({"text": record} if isinstance(record, str) else record or {}) + "\n")
    scan = _scan(path, "newline_delimited")
    return _table(scan, _sample(scan, space), space)


def _plain(value: Any) -> Any:
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    if isinstance(value, Mapping):
        return dict(value)
    return list(value) if getattr(value, "ndim", 0) else str(value)


def _scan(path: Path, layout: str) -> str:
    return f"read_json_objects({file_arguments(path)}, format = '{layout}', compression = 'uncompressed')"


def _sample(scan: str, space: Workspace) -> list[Any]:
    """The first rows, and one of each shape that comes later, since a key may first appear anywhere."""
    rows = space.scratch.execute(f"SELECT json FROM {scan} LIMIT {SAMPLE_ROWS}").fetchall()
    if len(rows) == SAMPLE_ROWS:
        shapes = f"SELECT min(json::VARCHAR) AS example FROM {scan} GROUP BY json_structure(json)"
        later = space.scratch.execute(f"{shapes} ORDER BY count(*) DESC, example LIMIT {SAMPLE_ROWS}").fetchall()
        first = set(rows)
        rows += [row for row in later if row not in first]
    return [json.loads(row or "null") for (row,) in rows]


def _table(scan: str, sample: list[Any], space: Workspace) -> Table:
    flat = Flattened(sample, space.name)

    def select(columns: Sequence[str]) -> str:
        pointers = ", ".join(literal(pointer(flat.steps[column])) for column in columns)
        cells = [flat.joined(column, f"cells[{place}]") for place, column in enumerate(columns, 1)]
        return f"SELECT {aliased(cells)} FROM (SELECT json_extract_string(json, [{pointers}]) AS cells FROM {scan})"

    return Table(flat.sample, select, sparse=True)


def _values(path: Path, space: Workspace) -> Iterator[Any]:
    """The file's top-level values: line by line for as long as each line is one, and then the rest at once."""
    decoder = json.JSONDecoder(strict=False)
    with path.open(encoding="utf-8-sig") as file:
        for number, line in enumerate(file, 1):
            try:
                values = _python_line(line) or list(_decoded(line, decoder))
            except json.JSONDecodeError:
                try:
                    yield from _decoded(line + file.read(), decoder)
                except json.JSONDecodeError as error:
                    last = error.doc.rstrip().count("\n") + 1
                    raise GraphAspectError(
                        f"{space.name}, line {number + min(error.lineno, last) - 1}: the JSON is broken or cut off "
                        f"({error.msg.removesuffix(' at').removesuffix(' starting')}). "
                        "Mend that line, or export the file again."
                    ) from error
                return
            yield from values


def _python_line(line: str) -> list[Any]:
    """Several research corpora hold a printed Python dict on each line, and call that JSON."""
    with suppress(ValueError, SyntaxError, TypeError, MemoryError):
        if line.startswith(("{'", "{u'")):
            return [ast.literal_eval(line)]
    return []


def _decoded(text: str, decoder: json.JSONDecoder) -> Iterator[Any]:
    place = 0
    while (gap := BETWEEN_VALUES.match(text, place)) and gap.end() < len(text):
        value, place = decoder.raw_decode(text, gap.end())
        yield value
