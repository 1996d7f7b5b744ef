"""A new or compacted store is written beside its place, and takes the store's name only once it is whole."""

import os
import shutil
from contextlib import closing, suppress
from pathlib import Path

import duckdb

from graphaspect.store.database import Database

# DuckDB reuses freed blocks but keeps them, and a transaction needs room for the old rows beside the new.
WASTED_SHARE = 0.25


def draft_of(path: Path) -> Path:
    return _beside(path, ".graphaspect-draft")


def publish(path: Path) -> None:
    """Call it with the draft checkpointed and still open, so that no other process gets in between."""
    _beside(path, ".wal").unlink(missing_ok=True)  # a deleted store's log
    if path.exists():
        shutil.copymode(path, draft_of(path))
    draft_of(path).replace(path)


def discard(path: Path) -> None:
    draft = draft_of(path)
    for file in (_beside(draft, ".wal"), draft):
        with suppress(OSError):
            file.unlink()


def sweep(path: Path) -> None:
    """Delete the rows that a killed process had spilled to disk."""
    for folder in (_beside(path, ".tmp"), _beside(draft_of(path), ".tmp")):
        with suppress(OSError):
            for file in folder.glob("duckdb_temp_*"):
                file.unlink()
            folder.rmdir()


def request_compaction(database: Database) -> None:
    """However little is free: only rewriting the file erases deleted rows from its bytes."""
    database.run("SET VARIABLE compact = true")


def close_compactly(database: Database, path: Path) -> None:
    """Close a store whose change is committed, first rewriting it if much of it is free. A failure loses nothing."""
    draft = draft_of(path)
    try:
        database.run("CHECKPOINT")
        wasted = database.value("SELECT max(free_blocks / total_blocks) FROM pragma_database_size() WHERE total_blocks")
        if wasted < WASTED_SHARE and not database.value("SELECT getvariable('compact')"):
            return
        name = database.value("SELECT current_database()").replace('"', '""')
        database.run(f"""ATTACH '{str(draft).replace("'", "''")}' AS "{name} draft" """)
        shutil.copymode(path, draft)
        if hasattr(os, "chown"):
            os.chown(draft, path.stat().st_uid, path.stat().st_gid)
        database.run(f'COPY FROM DATABASE "{name}" TO "{name} draft"; CHECKPOINT "{name} draft"; DETACH "{name} draft"')
        # Both files stay locked until the old one is closed, which may delete a log that bears the store's name.
        with closing(duckdb.connect(draft, read_only=True)):
            draft.replace(path)
            database.close()
    except (duckdb.Error, OSError):
        pass
    finally:
        discard(path)
        database.close()


def _beside(path: Path, suffix: str) -> Path:
    return path.with_name(path.name + suffix)
