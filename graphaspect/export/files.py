"""A table as a Parquet or CSV file."""

import re
from pathlib import Path

from graphaspect.store.database import Database, identifier
from graphaspect.store.opening import literal
from graphaspect.store.selection import Table

FORMULA_START = r"^(\s*[-=+@]|\t)"  # text that a spreadsheet would run, in the syntax of both Python and DuckDB
BYTE_ORDER_MARK = "\ufeff"  # without it, Excel reads UTF-8 as the system's code page


def write_parquet(database: Database, table: Table, file: Path) -> None:
    database.run(f"COPY {table.name} TO {literal(file)} (FORMAT parquet, COMPRESSION snappy)")


def write_csv(database: Database, table: Table, file: Path) -> None:
    """Text that a spreadsheet would run as a formula gets an apostrophe before it."""
    columns: list[str] = []
    for name, (value, kind) in flat_columns(database, table).items():
        if kind == "VARCHAR":
            value = f"if(regexp_matches({value}, '{FORMULA_START}'), '''' || {value}, {value})"
        heading = ("" if columns else BYTE_ORDER_MARK) + ("'" if re.match(FORMULA_START, name) else "") + name
        columns.append(f"{value} AS {identifier(heading)}")
    database.run(f"COPY (SELECT {', '.join(columns)} FROM {table.name}) TO {literal(file)} (FORMAT csv, HEADER)")


def flat_columns(database: Database, table: Table) -> dict[str, tuple[str, str]]:
    """By each column's name, its expression and type, with maps and lists as JSON text."""
    columns = {}
    for name, kind, *_ in database.rows(f"DESCRIBE {table.name}"):
        is_nested = kind.endswith("]") or kind.startswith(("MAP", "STRUCT"))
        columns[name] = (f"to_json({identifier(name)})::VARCHAR", "VARCHAR") if is_nested else (identifier(name), kind)
    return columns
