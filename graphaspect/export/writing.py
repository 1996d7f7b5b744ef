"""The steps of an export."""

from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path

from graphaspect.errors import GraphAspectError
from graphaspect.export.files import write_csv, write_parquet
from graphaspect.export.tables import INSIGHTS, Tables, chosen_tables
from graphaspect.export.target import Target, check_files, writing_errors
from graphaspect.insights.selected import select
from graphaspect.insights.selection_notes import why_empty
from graphaspect.insights.theme_lookup import NO_THEMES_YET, awaits_themes
from graphaspect.rows import Rows
from graphaspect.store import reviews
from graphaspect.store.database import Database
from graphaspect.store.selection import ALL, Selection, Table


def write_export(
    database: Database,
    selection: Selection,
    asked: Sequence[str],
    target: Target,
    draft: Path,
    store: Path,
    *,
    overwrite: bool,
) -> Rows:
    """Writes the files into the `draft` folder, and returns each table's name, number of rows and final file."""
    names = chosen_tables(database, asked, with_vocabulary=target.is_folder and selection == ALL)
    if selection != ALL and not reviews.count(database, selection):
        raise GraphAspectError(f"Nothing was exported. {why_empty(database, selection)}")
    with writing_errors(target):
        check_files(target, names, store, overwrite=overwrite)
    with select(database, selection) as selected, writing_errors(target), ExitStack() as shared:
        tables = Tables(database, selected, shared)
        if target.format == "xlsx":
            counts, notes = _as_workbook(tables, names, draft / "export.xlsx", keep_empty=bool(asked))
        else:
            counts, notes = {name: _as_file(tables, name, draft, target.format) for name in names}, []
    if awaits_themes(database) and any(name == "alerts" or name.endswith("themes") for name in names):
        notes.append(NO_THEMES_YET)
    return Rows(
        ("table", "rows", "file"), [(name, rows, str(target.file_for(name))) for name, rows in counts.items()], notes
    )


def _as_file(tables: Tables, name: str, folder: Path, format: str) -> int:
    write = write_csv if format == "csv" else write_parquet
    with tables.staged(name) as table:
        write(tables.database, table, folder / f"{name}.{format}")
        return _count(tables.database, table)


def _as_workbook(
    tables: Tables, names: Sequence[str], file: Path, *, keep_empty: bool
) -> tuple[dict[str, int], list[str]]:
    from graphaspect.export import workbook

    with ExitStack() as stack:
        staged = {name: stack.enter_context(tables.staged(name)) for name in names}
        counts = {name: _count(tables.database, table) for name, table in staged.items()}
        counts = {name: rows for name, rows in counts.items() if rows or keep_empty or name in INSIGHTS}
        workbook.check_rows(counts)
        return counts, workbook.write_workbook(tables.database, {name: staged[name] for name in counts}, file)


def _count(database: Database, table: Table) -> int:
    return int(database.value("SELECT count(*) FROM $table", table=table))
