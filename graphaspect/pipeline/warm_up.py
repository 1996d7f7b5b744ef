"""Loads the analysis on a spare thread while DuckDB, which needs no GIL, reads and merges the files."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from importlib import import_module


@contextmanager
def warming_up(is_needed: bool) -> Iterator[None]:
    with ThreadPoolExecutor(1) as spare:
        if is_needed:
            import_module("numpy.ma")  # both threads need it, and must not find it half imported
            spare.submit(_load)  # should it fail, the analysis fails again and says why
        yield


def _load() -> None:
    # The package before its modules: a reader may import one of them meanwhile, and the two locks must not cross.
    text = import_module("graphaspect.text")
    import_module("graphaspect.pipeline.update")
    text.parse([""])  # numba and NLTK load most of themselves on first use
