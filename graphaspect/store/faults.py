"""Turns what can befall an open store (a full disk, damage, Ctrl-C) into what the user should be told."""

import re
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import duckdb

from graphaspect.errors import GraphAspectError, is_full_disk


@contextmanager
def plain_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except duckdb.OutOfMemoryException as error:
        raise GraphAspectError(
            f"Ran out of memory, or of disk space beside {path}: {first_line(error)}. Try fewer files at a time."
        ) from None
    except (duckdb.Error, OSError) as error:
        cause = first_line(error)
        if is_full_disk(error):
            raise GraphAspectError(
                f"The disk is full, so {path} could not be written. Free some space and try again."
            ) from None
        if re.search("Permission denied|Access is denied|Read-only file system", cause):
            raise GraphAspectError(f"No permission to use {path}: {cause}. Work on a copy that you own.") from None
        if re.search("Corrupt database|Could not read enough bytes", cause):
            raise GraphAspectError(f"{path} is damaged or only partly copied: {cause}. Restore a backup.") from None
        if isinstance(error, duckdb.IOException | duckdb.TransactionException | duckdb.FatalException | OSError):
            raise GraphAspectError(f"Could not use {path}: {cause}") from None
        raise


def holder(error: duckdb.Error) -> str | None:
    """Who has the store open, if that is the error."""
    message = str(error)
    if found := re.search(r"(?:lock is held|already open) in\s+(.*?\(PID \d+\))", message):
        return f"another process, {found[1]}"
    if "Could not set lock" in message or "used by another process" in message:
        return "another process"
    if "different configuration" in message or "already attached" in message:
        return "another connection of this process"
    return None


@contextmanager
def interruptible() -> Iterator[threading.Event]:
    """Ctrl-C leaves as KeyboardInterrupt, though DuckDB, numba and imports wrap it in other errors or swallow it."""
    pressed, unraisable = threading.Event(), sys.unraisablehook
    ours = signal.getsignal(signal.SIGINT) is signal.default_int_handler
    if not ours or threading.current_thread() is not threading.main_thread():
        yield pressed
        return

    def interrupt(*arguments: Any) -> None:
        pressed.set()
        raise KeyboardInterrupt

    try:
        signal.signal(signal.SIGINT, interrupt)
        sys.unraisablehook = lambda lost: None if pressed.is_set() else unraisable(lost)
        yield pressed
    except Exception:
        if not pressed.is_set():
            raise
    finally:
        signal.signal(signal.SIGINT, signal.default_int_handler)
        sys.unraisablehook = unraisable
    if pressed.is_set():
        raise KeyboardInterrupt


def first_line(error: Exception) -> str:
    return str(error).partition("\n")[0]
