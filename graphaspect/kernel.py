"""How every numba kernel is compiled."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(**options: Any) -> Callable[[Function], Function]:
    """Serial and without the GIL, so that shards run on plain threads; cached where a folder can be written."""

    def compile_lazily(function: Function) -> Function:
        settings = {"nogil": True, "error_model": "numpy", **options}
        try:
            return cast(Function, numba.njit(function, cache=True, **settings))
        except RuntimeError:  # a read-only install with no home folder
            return cast(Function, numba.njit(function, **settings))

    return compile_lazily
