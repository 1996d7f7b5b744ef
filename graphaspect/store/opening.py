"""DuckDB connections to a store's file, and the locks that DuckDB takes on it."""

import os
import shutil
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar

import duckdb

from graphaspect.errors import GraphAspectError, UsageError
from graphaspect.store import faults
from graphaspect.store.database import Database, identifier
from graphaspect.store.migrations import not_a_store

Answer = TypeVar("Answer")
_OFFLINE: dict[str, Any] = {"autoinstall_known_extensions": False, "autoload_known_extensions": False}
_SESSION = "SET enable_progress_bar = false; SET TimeZone = 'UTC'"


def exists(path: Path) -> bool:
    """An empty file, such as a fresh temporary one, is a place for a store."""
    return path.exists() and (path.is_dir() or path.stat().st_size > 0)


def check_name(path: Path) -> None:
    if any("?" in part for part in path.parts[1:]) or path.name.partition(".")[0] == "_internal":
        raise UsageError(f"DuckDB can't keep a store at {path}. Choose a --store without '?' or '_internal'.")


def check_store(path: Path) -> None:
    if not exists(path):
        raise GraphAspectError(f"There is no store at {path}. Run `graphaspect ingest FILE` first, or pass --store.")
    if not path.is_file():
        raise not_a_store(path)
    check_name(path)


@contextmanager
def sealed(path: Path, outbox: Path | None = None) -> Iterator[Database]:
    """The store as it is now, to read. It keeps writers from changing the file, and reaches no other outside `outbox`.

    It is attached to an instance of its own. `duckdb.connect(path)` would share that of any client in this process,
    with that client's settings, and its view of a file that may since have been replaced.
    """
    check_store(path)
    with _keeping_locks(path), closing(Database(duckdb.connect(config=_OFFLINE | {"temp_directory": ""}))) as database:
        # No file gives a name with a dot, while memory.duckdb would give "memory".
        database.run("""ATTACH ':memory:' AS "no.file"; USE "no.file"; DETACH memory""")
        before = path.stat()
        _attach(database, path)
        _check_not_replaced(path, before)
        name = database.value("SELECT database_name FROM duckdb_databases() WHERE path IS NOT NULL AND readonly")
        if outbox:
            database.run(f"SET allowed_directories = [{literal(outbox)}]")
            database.run(f"SET temp_directory = {literal(outbox / 'spill')}")  # DuckDB deletes it on closing
        # A read-only database could still be copied to and from other files.
        database.run(f'USE {identifier(name)}; DETACH "no.file"; SET enable_external_access = false; {_SESSION}')
        yield database


@contextmanager
def alongside(database: Database, query: Callable[[Database], Answer]) -> Iterator[Future[Answer]]:
    """Ask a sealed store something on a thread of its own. Small queries in a row keep only one core busy.

    The query gets a second connection, which doesn't see the first's temporary tables.
    """
    name = identifier(database.value("SELECT current_database()"))
    with closing(Database(database.connection.cursor())) as second, ThreadPoolExecutor(1) as thread:
        second.run(f"USE {name}; {_SESSION}")
        yield thread.submit(query, second)


@contextmanager
def writable(file: Path, spill: Path) -> Iterator[Database]:
    """A file of our own, which nobody else can open meanwhile. What doesn't fit in memory goes to `spill`."""
    settings = _OFFLINE | {"storage_compatibility_version": "v1.0.0", "temp_directory": str(spill)}
    with _keeping_locks(file), ExitStack() as stack:
        with faults.busy_if_held(file):
            database = stack.enter_context(closing(Database(duckdb.connect(file, config=settings))))
        # A full row group is compressed and written at once, rather than held in memory until there are five.
        database.run(f"{_SESSION}; SET write_buffer_row_group_count = 1")
        yield database


def copy(path: Path, target: Path) -> None:
    """Copy a file's bytes, while it may be open."""
    with _keeping_locks(path):
        shutil.copyfile(path, target)


def literal(path: Path) -> str:
    """ATTACH takes no parameters."""
    return "'" + str(path).replace("'", "''") + "'"


def _attach(database: Database, path: Path) -> None:
    try:
        with faults.busy_if_held(path):
            database.run(f"ATTACH {literal(path)} (TYPE duckdb, READ_ONLY)")
    except duckdb.Error as error:
        with path.open("rb") as file:
            if file.read(12)[8:] != b"DUCK":
                raise not_a_store(path) from None
        if "storage version" in str(error):
            raise GraphAspectError(
                f"{path} was written by a newer DuckDB, and was left untouched. Upgrade graphaspect to open it."
            ) from None
        raise


def _check_not_replaced(path: Path, before: os.stat_result) -> None:
    """DuckDB opens the file, locks it and reads its log in three steps, between which a draft may take its name."""
    if not os.path.samestat(before, path.stat()):
        raise faults.Busy.of(path, "another process")


@contextmanager
def _keeping_locks(path: Path) -> Iterator[None]:
    """POSIX drops all of a process's locks on a file when any descriptor of it is closed. So take them again, for
    the connections that are still open: a writer's, or a SQL client's in the same notebook."""
    try:
        yield
    finally:
        if sys.platform != "win32":
            import fcntl

            for entry in Path("/dev/fd").glob("*"):
                with suppress(OSError):
                    if os.path.samestat(os.fstat(descriptor := int(entry.name)), path.stat()):
                        reads = fcntl.fcntl(descriptor, fcntl.F_GETFL) & os.O_ACCMODE == os.O_RDONLY
                        fcntl.lockf(descriptor, (fcntl.LOCK_SH if reads else fcntl.LOCK_EX) | fcntl.LOCK_NB)
