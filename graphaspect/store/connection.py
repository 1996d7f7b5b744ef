"""Opens the store. A writing command is one transaction, and a new store takes its name only once it is whole."""

import re
import threading
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

import duckdb

from graphaspect.errors import GraphAspectError
from graphaspect.store.database import Database
from graphaspect.store.migrations import format_of, is_current, migrate, not_a_store

PATIENCE_SECONDS = 5.0
_OFFLINE = {"autoinstall_known_extensions": False, "autoload_known_extensions": False}
# A read-only connection would still copy to and from other files.
_SEALED = {**_OFFLINE, "enable_external_access": False, "temp_directory": ""}
# Connections of one process share a database, so its file lock doesn't keep them apart.
_turns: dict[Path, threading.RLock] = {}


@contextmanager
def reading(path: Path) -> Iterator[Database]:
    with _turn(path), _plain_errors(path):
        with closing(_open_sealed(path)) as database:
            if is_current(database, path):
                yield database
                return
        with writing(path):  # which migrates it
            pass
        with closing(_open_sealed(path)) as database:
            yield database


@contextmanager
def writing(path: Path, threads: int | None = None, *, create: bool = False, commit: bool = True) -> Iterator[Database]:
    with _turn(path), _plain_errors(path):
        database, file = _open_for_writing(path, create)
        try:
            found = format_of(database)
            _limit(database, threads)
            database.run("BEGIN")
            migrate(database, found)
            database.script("writing")
            yield database
            if commit:
                database.run("COMMIT")
                if file != path:
                    database.run("CHECKPOINT")  # nothing may stay in a log that bears the draft's name
        except BaseException:
            commit = False
            raise
        finally:
            if file != path and not commit:
                _discard(file)
            database.close()
        if file != path and commit:
            _publish(file, path)


def exists(path: Path) -> bool:
    """An empty file, such as a fresh temporary one, is a place for a store."""
    return path.exists() and (path.is_dir() or path.stat().st_size > 0)


def _open_for_writing(path: Path, create: bool) -> tuple[Database, Path]:
    draft = path.with_name(path.name + ".new")
    while create and not exists(path):
        if not path.parent.is_dir():
            raise GraphAspectError(f"There is no folder {path.parent}. Create it, or name another --store.")
        if draft.exists() and draft.stat().st_size < 3 * 4096 and time.time() - draft.stat().st_mtime > 1:
            _discard(draft)  # a process was killed while DuckDB wrote the three headers
        database = _connect(draft, read_only=False)
        if not exists(path) and not database.value("SELECT count(*) FROM duckdb_tables()"):
            return database, draft
        # Another ingest got there first, or was killed between its commit and the renaming.
        with closing(database):
            if exists(path):
                _discard(draft)
            else:
                is_current(database, draft)
        _publish(draft, path)
    with closing(_open_sealed(path)) as database:  # opening another's file to write could change it
        is_current(database, path)
    return _connect(path, read_only=False), path


def _open_sealed(path: Path) -> Database:
    if not exists(path):
        raise GraphAspectError(f"There is no store at {path}. Run `graphaspect ingest FILE` first, or pass --store.")
    if not path.is_file():
        raise not_a_store(path)
    with path.open("rb") as file:
        if file.read(12)[8:] != b"DUCK":  # DuckDB would gladly open a CSV or Parquet file as a database
            raise not_a_store(path)
    database = _connect(path, read_only=True)
    database.run("SET lock_configuration = true")
    return database


def _connect(path: Path, *, read_only: bool) -> Database:
    settings: dict[str, Any] = _SEALED if read_only else {**_OFFLINE, "storage_compatibility_version": "v1.0.0"}
    deadline = time.monotonic() + PATIENCE_SECONDS
    while True:
        try:
            database = Database(duckdb.connect(path, read_only=read_only, config=settings))
        except duckdb.Error as error:
            holder = _holder(error)
            if not holder:
                raise
            if time.monotonic() > deadline:
                raise GraphAspectError(
                    f"{path} is open in {holder}. Wait for it to finish, or close it there, and try again."
                ) from None
            time.sleep(0.1)
        else:
            database.run("SET enable_progress_bar = false; SET TimeZone = 'UTC'")
            return database


def _holder(error: duckdb.Error) -> str | None:
    """Who has the store open, if that is the error."""
    message = str(error)
    if found := re.search(r"(?:lock is held|already open) in\s+(.*?\(PID \d+\))", message):
        return f"another process, {found[1]}"
    if "Could not set lock" in message or "used by another process" in message:
        return "another process"
    return "another connection of this process" if "different configuration" in message else None


def _limit(database: Database, threads: int | None) -> None:
    """DuckDB would take most of the machine's memory; past this limit it spills to disk."""
    if threads:
        database.run("SET threads = $threads", threads=threads)
    megabytes = max(900, 250 * database.value("SELECT current_setting('threads')"))
    database.run(f"SET memory_limit = '{megabytes}MB'")


def _publish(draft: Path, path: Path) -> None:
    with suppress(FileNotFoundError):  # a process that waited for the draft has done it
        if not exists(path):
            path.with_name(path.name + ".wal").unlink(missing_ok=True)  # a deleted store's log
        draft.replace(path)


def _discard(draft: Path) -> None:
    for file in (draft.with_name(draft.name + ".wal"), draft):
        with suppress(OSError):
            file.unlink()


def _turn(path: Path) -> threading.RLock:
    return _turns.setdefault(path, threading.RLock())


@contextmanager
def _plain_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except duckdb.OutOfMemoryException as error:
        raise GraphAspectError(f"Ran out of memory or of disk space beside {path}: {_first_line(error)}") from None
    except (duckdb.IOException, duckdb.TransactionException, duckdb.FatalException, OSError) as error:
        cause = _first_line(error)
        if re.search("No space left|File too large|quota", cause):
            raise GraphAspectError(
                f"The disk is full, so {path} could not be written. Free some space and try again."
            ) from None
        if re.search("Permission denied|Read-only file system", cause):
            raise GraphAspectError(f"No permission to use {path}: {cause}. Work on a copy that you own.") from None
        raise GraphAspectError(f"Could not use {path}: {cause}") from None


def _first_line(error: Exception) -> str:
    return str(error).partition("\n")[0]
