"""Loads the analysis on a spare thread while DuckDB, which needs no GIL, merges a large file."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from importlib import import_module

FEWEST_ROWS = 50_000  # whose merge takes about half a second; with fewer there is no wait to fill


@contextmanager
def warming_up(rows: int) -> Iterator[None]:
    with ThreadPoolExecutor(1) as spare:
        if rows >= FEWEST_ROWS:
            spare.submit(_load)  # should it fail, the analysis fails again and says why
        yield


def _load() -> None:
    import_module("graphaspect.pipeline.update")
    import_module("graphaspect.text").parse([""])  # numba and NLTK load most of themselves on first use
