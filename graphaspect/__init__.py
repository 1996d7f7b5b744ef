"""Turn customer reviews into per-aspect stars, and rank items by what one person cares about."""

import os

from graphaspect.api import Store
from graphaspect.errors import GraphAspectError
from graphaspect.pipeline.job import Progress
from graphaspect.rows import Rows

__all__ = ["GraphAspectError", "Rows", "Store", "open"]


def open(path: str | os.PathLike[str] | None = None, *, progress: Progress | None = None) -> Store:
    """The store at this path, which the first ingest creates. `progress(label, done, total)` hears of long steps."""
    return Store(path or os.environ.get("GRAPHASPECT_STORE") or "reviews.duckdb", progress)
