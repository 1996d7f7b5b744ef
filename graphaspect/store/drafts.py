"""A draft is a store that is written beside its place, and takes the store's name only once it is whole.

Only the holder of the writer's turn may touch these files.
"""

import os
import shutil
from contextlib import suppress
from pathlib import Path

from graphaspect.runtime import interrupts
from graphaspect.store import opening
from graphaspect.store.database import Database, identifier

# DuckDB reuses freed blocks but keeps them, and a transaction needs room for the old rows beside the new.
WASTED_SHARE = 0.25
# A draft that is cut short is thrown away, so it needs no log, and no flush to disk before the one in `finish`.
SETTINGS = "SET checkpoint_threshold = '0KB'; SET auto_checkpoint_skip_wal_threshold = 0; SET fsync_mode = 'none'"
Fingerprint = list[tuple[int, int, int]]


def draft_of(path: Path) -> Path:
    return _beside(path, ".graphaspect-draft")


def spill_of(path: Path) -> Path:
    """Not DuckDB's usual folder, which a SQL client may be using."""
    return _beside(draft_of(path), ".tmp")


def copy_store(path: Path) -> None:
    """Make the draft a copy of the store, with whatever a killed writer committed to its log."""
    draft = draft_of(path)
    for source, target in ((path, draft), (_log_of(path), _log_of(draft))):
        if source.exists():
            target.touch(0o600, exist_ok=False)
            _inherit_access(path, target)
            opening.copy(source, target)


def is_wasteful(database: Database) -> bool:
    """Call it after a checkpoint."""
    query = "SELECT max(free_blocks / total_blocks) FROM pragma_database_size() WHERE total_blocks"
    return bool(database.value(query) >= WASTED_SHARE)


def write_compact(database: Database, path: Path) -> Path:
    """Write the open draft's rows to a fresh file, in which no block, dictionary or statistic knows a deleted one."""
    compact, name = _compact_of(path), identifier(database.value("SELECT current_database()"))
    database.run(f'ATTACH {opening.literal(compact)} AS "the.compact"')
    _inherit_access(draft_of(path), compact)
    database.run(f'COPY FROM DATABASE {name} TO "the.compact"; CHECKPOINT "the.compact"; DETACH "the.compact"')
    return compact


def fingerprint(path: Path) -> Fingerprint:
    """Changes whenever the store or its log does."""
    found = (file.stat() for file in (path, _log_of(path)) if opening.exists(file))
    return [(stat.st_ino, stat.st_size, stat.st_mtime_ns) for stat in found]


def finish(file: Path, path: Path) -> None:
    """Make a closed file the draft, safe on disk and ready to publish."""
    with file.open("r+b") as opened:
        os.fsync(opened.fileno())
    if path.exists():
        shutil.copymode(path, file)
    if file != draft_of(path):
        file.replace(draft_of(path))


def publish(path: Path) -> None:
    """Give the finished draft the store's name.

    The store's log would be replayed on the new file, and the old one is incomplete without it. So it is set aside
    under a name from which `recover` can tell which way to go.
    """
    with interrupts.deferred():
        try:
            if _log_of(path).exists():
                _log_of(path).replace(_old_log_of(path))
            draft_of(path).replace(path)
        finally:
            recover(path)
        with suppress(OSError):  # Windows opens no folder
            folder = os.open(path.parent, os.O_RDONLY)
            try:
                os.fsync(folder)
            finally:
                os.close(folder)


def is_half_published(path: Path) -> bool:
    return _old_log_of(path).exists()


def recover(path: Path) -> None:
    """Put back a log that was set aside if the draft never took the store's name, and otherwise delete it."""
    if is_half_published(path):
        if draft_of(path).exists():
            _old_log_of(path).replace(_log_of(path))
        else:
            _old_log_of(path).unlink()


def discard(path: Path) -> None:
    """Delete our side files, and those that a killed command left."""
    with interrupts.deferred():
        recover(path)
        for file in _drafts_and_logs(path):
            with suppress(OSError):
                file.unlink()
        with suppress(OSError):
            _sweep(spill_of(path))


def erase_side_files(path: Path) -> None:
    """Like `discard`, but it also takes what other programs spilled, and raises if anything stays."""
    for file in _drafts_and_logs(path):
        file.unlink(missing_ok=True)
    for folder in (spill_of(path), _beside(path, ".tmp")):
        _sweep(folder)


def _sweep(folder: Path) -> None:
    if folder.is_dir():
        for file in folder.iterdir():
            if file.name.startswith("duckdb_temp_"):
                file.unlink(missing_ok=True)
        with suppress(OSError):
            folder.rmdir()


def _inherit_access(source: Path, target: Path) -> None:
    """Owner, group, mode and, on Linux, access control list."""
    if hasattr(os, "chown"):
        os.chown(target, source.stat().st_uid, source.stat().st_gid)
    shutil.copystat(source, target)


def _drafts_and_logs(path: Path) -> list[Path]:
    drafts = (_compact_of(path), draft_of(path))
    return [_beside(file, suffix) for file in drafts for suffix in (".wal.checkpoint", ".wal.recovery", ".wal", "")]


def _compact_of(path: Path) -> Path:
    return _beside(path, ".graphaspect-draft-compact")


def _old_log_of(path: Path) -> Path:
    return _beside(path, ".graphaspect-old-wal")


def _log_of(file: Path) -> Path:
    return _beside(file, ".wal")


def _beside(path: Path, suffix: str) -> Path:
    return path.with_name(path.name + suffix)
