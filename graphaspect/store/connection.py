"""Opens the store. A writing command is one transaction."""

import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from typing import Any

import duckdb

from graphaspect.errors import GraphAspectError, UsageError
from graphaspect.store import drafts, faults
from graphaspect.store.database import Database
from graphaspect.store.migrations import format_of, is_current, migrate, not_a_store

PATIENCE_SECONDS = 5.0
_OFFLINE = {"autoinstall_known_extensions": False, "autoload_known_extensions": False}
_WRITABLE = {**_OFFLINE, "storage_compatibility_version": "v1.0.0"}
# A read-only connection would still copy to and from other files.
_SEALED = {**_OFFLINE, "enable_external_access": False, "temp_directory": ""}
# Connections of one process share a database, so its file lock doesn't keep them apart.
_turns: dict[Path, threading.RLock] = {}


@contextmanager
def reading(path: Path) -> Iterator[Database]:
    with _turn(path), faults.plain_errors(path), faults.interruptible():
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
    with _turn(path), faults.plain_errors(path), faults.interruptible() as interrupted:
        draft = _open_draft(path) if create else None
        with closing(draft or _open_existing(path)) as database:
            try:
                drafts.sweep(path)
                if not draft:
                    drafts.discard(path)  # of a compaction that was killed
                found = format_of(database)
                database.limit(threads)
                database.run("BEGIN")
                migrate(database, found)
                database.script("writing")
                yield database
                if commit and not interrupted.is_set():
                    _commit(database, path, is_draft=bool(draft))
            finally:
                if draft:
                    drafts.discard(path)


def exists(path: Path) -> bool:
    """An empty file, such as a fresh temporary one, is a place for a store."""
    return path.exists() and (path.is_dir() or path.stat().st_size > 0)


def _commit(database: Database, path: Path, *, is_draft: bool) -> None:
    try:
        database.run("COMMIT")
    except duckdb.Error as error:
        if is_draft or "COMMIT succeeded" not in str(error):  # it is in the log, and only folding that in failed
            raise
    if is_draft:
        database.run("CHECKPOINT")  # nothing may stay in a log that bears the draft's name
        try:
            drafts.publish(path)
        except PermissionError:  # Windows may not rename an open file
            database.close()
            drafts.publish(path)
    else:
        drafts.close_compactly(database, path)


def _open_draft(path: Path) -> Database | None:
    """A fresh draft, whose lock keeps other ingests waiting. None if there is a store, or one has appeared."""
    draft, failures = drafts.draft_of(path), 0
    while not exists(path):
        if not path.parent.is_dir():
            raise GraphAspectError(f"There is no folder {path.parent}. Create it, or name another --store.")
        left_over = draft.exists()
        try:
            database = _connect(draft, path, read_only=False)
        except KeyboardInterrupt:
            if not left_over:
                drafts.discard(path)
            raise
        except duckdb.Error:
            failures += 1
            if failures > 1:  # once, it may be one that another process has only just begun
                drafts.discard(path)
            if failures > 2:
                raise
            time.sleep(0.2)
            continue
        if not left_over and not exists(path):
            return database
        with closing(database):
            drafts.discard(path)
    return None


def _open_existing(path: Path) -> Database:
    with closing(_open_sealed(path)) as database:  # opening another's file to write could change it
        is_current(database, path)
    return _connect(path, path, read_only=False)


def _open_sealed(path: Path) -> Database:
    if not exists(path):
        raise GraphAspectError(f"There is no store at {path}. Run `graphaspect ingest FILE` first, or pass --store.")
    if not path.is_file():
        raise not_a_store(path)
    try:
        return _connect(path, path, read_only=True)
    except duckdb.Error as error:
        # Not sooner: closing a file drops every lock that this process has on it.
        with path.open("rb") as file:
            if file.read(12)[8:] != b"DUCK":
                raise not_a_store(path) from None
        if "storage version" in str(error):
            raise GraphAspectError(
                f"{path} was written by a newer DuckDB, and was left untouched. Upgrade graphaspect to open it."
            ) from None
        raise


def _connect(file: Path, store: Path, *, read_only: bool) -> Database:
    if any("?" in part for part in store.parts[1:]) or store.name.partition(".")[0] == "_internal":
        raise UsageError(f"DuckDB can't keep a store at {store}. Choose a --store without '?' or '_internal'.")
    settings: dict[str, Any] = _SEALED if read_only else _WRITABLE
    deadline = time.monotonic() + PATIENCE_SECONDS
    while True:
        before = _inode(file)
        try:
            database = Database(duckdb.connect(file, read_only=read_only, config=settings))
        except duckdb.Error as error:
            holder = faults.holder(error)
            if not holder:
                raise
            if time.monotonic() > deadline:
                raise GraphAspectError(
                    f"{store} is open in {holder}. Wait for it to finish, or close it there, and try again."
                ) from None
            time.sleep(0.1)
            continue
        with ExitStack() as undo:
            undo.callback(database.close)
            if before in (None, _inode(file)):  # else another process replaced it between our opening and locking it
                database.run("SET enable_progress_bar = false; SET TimeZone = 'UTC'")
                undo.pop_all()
                return database


def _inode(file: Path) -> int | None:
    with suppress(FileNotFoundError):
        return file.stat().st_ino
    return None


def _turn(path: Path) -> threading.RLock:
    return _turns.setdefault(path, threading.RLock())
