"""The store's format: numbered SQL files, each of which takes it one version further."""

from importlib.resources import files
from pathlib import Path
from string import Template

import duckdb

from graphaspect import sql
from graphaspect.errors import GraphAspectError
from graphaspect.runtime import constants
from graphaspect.store.database import Database
from graphaspect.store.faults import first_line
from graphaspect.store.selection import ALL

# They hold no data, so they are simply made anew after any migration. Their `$NAMES` are `runtime.constants`.
VIEWS = ("reviews", "selection", "ranking", "themes", "models")


def migrations() -> list[str]:
    """Format n is what the first n of them make."""
    folder = files("graphaspect.sql").joinpath("migrations")
    return [file.read_text("utf-8") for file in sorted(folder.iterdir(), key=str) if file.name.endswith(".sql")]


def format_of(database: Database) -> int:
    """0 for a database that is no store."""
    try:
        return int(database.value("SELECT value FROM _internal.settings WHERE name = 'format'") or 0)
    except (duckdb.CatalogException, duckdb.BinderException):
        return 0


def is_current(database: Database, path: Path) -> bool:
    """False if it needs migrating. Refuses what we can't open."""
    found, latest = format_of(database), len(migrations())
    if not found:
        raise not_a_store(path)
    if found > latest:
        raise GraphAspectError(
            f"{path} has format {found}, from a newer graphaspect; this one reads up to format {latest}. "
            "Upgrade graphaspect to open it."
        )
    return found == latest


def not_a_store(path: Path) -> GraphAspectError:
    return GraphAspectError(f"{path} is not a graphaspect store, and was left untouched. Name another with --store.")


def migrate(database: Database, found: int) -> None:
    """Call it inside a transaction."""
    steps = migrations()
    if found >= len(steps):
        return
    try:
        for step in steps[found:]:
            database.run(step)
        for name in VIEWS:
            database.run(Template(sql.load(f"views/{name}")).substitute(vars(constants)))
        database.run(sql.load("store/themes/losses"), selection=ALL)
    except (duckdb.ProgrammingError, duckdb.DataError, duckdb.IntegrityError) as error:
        raise GraphAspectError(
            f"The store could not be brought to format {len(steps)}, and was left in format {found}: "
            f"{first_line(error)}. Open it with the graphaspect that wrote it, or ingest into a new --store."
        ) from error
    database.save_settings(format=len(steps))
