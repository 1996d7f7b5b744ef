"""Opens the store for one command. A writing command is one transaction, on a draft or, if it is brief, in place."""

import errno
import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import duckdb

from graphaspect import sql
from graphaspect.errors import GraphAspectError
from graphaspect.runtime import interrupts
from graphaspect.store import drafts, faults, opening, turns
from graphaspect.store.database import Database, identifier
from graphaspect.store.migrations import format_of, is_current, migrate

PATIENCE_SECONDS = 5.0


class NeedsDraft(Exception):
    """A command that began in place would shut readers out, or be shut out by them. Nothing has changed."""


@contextmanager
def reading(path: Path, outbox: Path | None = None) -> Iterator[Database]:
    """Queries can write no file, except into the folder `outbox`."""
    with interrupts.interruptible(), faults.plain_errors(path):
        if drafts.is_half_published(path):
            with turns.writer_turn(path, PATIENCE_SECONDS):
                drafts.discard(path)
        with turns.file_turn(path), _sealed(path, outbox) as database:
            if is_current(database, path):
                yield database
                return
        # It may be read-only, or have a writer at work that will migrate it.
        with suppress(GraphAspectError), _writer(path, patience=0), _on_draft(path):
            pass
        with turns.file_turn(path), _sealed(path, outbox) as database:
            if not is_current(database, path):
                _migrate_in_memory(database)
            yield database


@contextmanager
def writing(
    path: Path, threads: int | None = None, *, create: bool = False, commit: bool = True, erase: bool = False
) -> Iterator[Database]:
    """On a draft, so that readers keep the state before; in place only where no draft can be made.

    With `erase`, no byte of a deleted row stays in the store or beside it, or else CannotRewrite changes nothing.
    """
    if not create:
        opening.check_store(path)
    with _writer(path, PATIENCE_SECONDS), ExitStack() as stack:
        try:
            database = stack.enter_context(_on_draft(path, threads, commit=commit, erase=erase))
        except faults.CannotRewrite:
            if erase:
                raise
            drafts.discard(path)
            database = stack.enter_context(_in_place(path, threads, commit=commit, patience=PATIENCE_SECONDS))
        yield database


@contextmanager
def writing_briefly(path: Path, threads: int | None = None, *, commit: bool = True) -> Iterator[Database]:
    """In place, which takes no time for a copy. Raises NeedsDraft unless there is a current store that nobody reads."""
    with _writer(path, PATIENCE_SECONDS), ExitStack() as stack:
        if not opening.exists(path) or not _is_current(path):
            raise NeedsDraft
        try:
            database = stack.enter_context(_in_place(path, threads, commit=commit, patience=0))
        except faults.Busy:
            raise NeedsDraft from None
        yield database


@contextmanager
def _writer(path: Path, patience: float) -> Iterator[None]:
    """The writer's turn, which begins and ends with no draft."""
    opening.check_name(path)
    with interrupts.interruptible(), faults.plain_errors(path):
        if not path.parent.is_dir():
            raise GraphAspectError(f"There is no folder {path.parent}. Create it, or name another --store.")
        if opening.exists(path):
            opening.check_store(path)
            if not os.access(path, os.W_OK):  # a rename would get round that
                raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
        with turns.writer_turn(path, patience):
            try:
                drafts.discard(path)
                yield
            finally:
                drafts.discard(path)


@contextmanager
def _in_place(path: Path, threads: int | None, *, commit: bool, patience: float) -> Iterator[Database]:
    wasteful = False
    with turns.file_turn(path), ExitStack() as stack:
        database = turns.patiently(lambda: stack.enter_context(opening.writable(path, drafts.spill_of(path))), patience)
        _begin(database, threads)
        yield database
        interrupts.check()
        if commit:
            try:
                database.run("COMMIT")
            except duckdb.Error as error:
                if "COMMIT succeeded" not in str(error):  # it is in the log, and only folding that in failed
                    raise
            with suppress(duckdb.Error):
                database.run("CHECKPOINT")
                wasteful = drafts.is_wasteful(database)
    if wasteful:  # the change is stored, so a failure here loses nothing
        with suppress(GraphAspectError, duckdb.Error, OSError), _on_draft(path, threads):
            pass


@contextmanager
def _on_draft(
    path: Path, threads: int | None = None, *, commit: bool = True, erase: bool = False
) -> Iterator[Database]:
    file = drafts.draft_of(path)
    with ExitStack() as original:
        if opening.exists(path):
            with turns.file_turn(path):
                # Held open, it keeps other programs from making a change that the draft would lack.
                is_current(original.enter_context(_sealed(path)), path)
        before = drafts.fingerprint(path)
        if opening.exists(path):
            with faults.rewriting(path):
                if erase:
                    drafts.erase_side_files(path)
                drafts.copy_store(path)
        with opening.writable(file, drafts.spill_of(path)) as database:
            database.run(drafts.SETTINGS)
            _begin(database, threads)
            yield database
            interrupts.check()
            if not commit:
                return
            database.run("COMMIT")
            database.run("CHECKPOINT")  # nothing may stay in a log that bears the draft's name
            if erase or drafts.is_wasteful(database):
                try:
                    with faults.rewriting(path):
                        file = drafts.write_compact(database, path)
                except faults.CannotRewrite:
                    if erase:
                        raise
        drafts.finish(file, path)
        with turns.file_turn(path):
            try:
                _publish(path, before)
            except faults.Busy:  # Windows replaces no file that is open, even by us
                original.close()
                turns.patiently(lambda: _publish(path, before), PATIENCE_SECONDS)


def _publish(path: Path, before: drafts.Fingerprint) -> None:
    interrupts.check()
    if drafts.fingerprint(path) != before:
        raise GraphAspectError(f"Another program changed {path} meanwhile, so nothing was stored. Try again.")
    try:
        drafts.publish(path)
    except PermissionError:
        raise faults.Busy.of(path, "another program, and this system can't replace an open file") from None


def _begin(database: Database, threads: int | None) -> None:
    found = format_of(database)
    database.limit(threads)
    database.run("BEGIN")
    migrate(database, found)
    database.run(sql.load("store/macros"))


def _migrate_in_memory(database: Database) -> None:
    name = identifier(database.value("SELECT current_database()"))
    database.run(f"""ATTACH ':memory:' AS "in.memory"; COPY FROM DATABASE {name} TO "in.memory"; USE "in.memory" """)
    _begin(database, None)
    database.run("COMMIT; BEGIN TRANSACTION READ ONLY")


def _is_current(path: Path) -> bool:
    """Asked before the file is opened to write, which could change one that isn't ours."""
    with turns.file_turn(path), _sealed(path) as database:
        return is_current(database, path)


@contextmanager
def _sealed(path: Path, outbox: Path | None = None) -> Iterator[Database]:
    with ExitStack() as stack:
        yield turns.patiently(lambda: stack.enter_context(opening.sealed(path, outbox)), PATIENCE_SECONDS)
