"""Turn customer reviews into per-aspect stars, and rank items by what one person cares about."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING, Any

from graphaspect.errors import GraphAspectError
from graphaspect.rows import Rows

if TYPE_CHECKING:
    from graphaspect.api import Store
    from graphaspect.pipeline.job import Progress

__all__ = ["GraphAspectError", "Rows", "Store", "open"]


def open(path: str | os.PathLike[str] | None = None, *, progress: Progress | None = None) -> Store:
    """The store at this path, which the first ingest creates. `progress(label, done, total)` hears of long steps."""
    from graphaspect.api import Store

    return Store(path or os.environ.get("GRAPHASPECT_STORE") or "reviews.duckdb", progress)


def __getattr__(name: str) -> Any:
    """DuckDB loads on first use, so that the program can set itself up, and catch Ctrl-C, before that."""
    if name != "Store":
        raise AttributeError(f"module 'graphaspect' has no attribute '{name}'")
    from graphaspect.api import Store

    return Store
