"""How every numba kernel is compiled."""

import hashlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., Any])


def _package_digest() -> str:
    """A hash of the package's modules, since a kernel compiles in constants and other kernels from any of them."""
    sources = [path.read_bytes() for path in sorted(Path(__file__).parents[1].rglob("[!.]*.py"))]
    return hashlib.sha256(b"\0".join(sources)).hexdigest()


PACKAGE_DIGEST = _package_digest()


def kernel(**options: Any) -> Callable[[Function], Function]:
    """Serial and without the GIL, so that shards run on plain threads; cached where a folder can be written."""

    def compile_lazily(function: Function) -> Function:
        settings = {"nogil": True, "error_model": "numpy", **options}
        try:
            compiled: Any = numba.njit(function, cache=True, **settings)
            # numba's own stamp covers the function's file alone, and is read after types that may have moved since.
            index = compiled._cache._cache_file
            index._version = (index._version, PACKAGE_DIGEST)
        except (RuntimeError, AttributeError):  # no folder can be written, or this numba keeps its version elsewhere
            compiled = numba.njit(function, **settings)
        return cast(Function, compiled)

    return compile_lazily


# For a function that only kernels call, and that makes no array: it needs no wrappers and counts no references.
subroutine = kernel(no_cpython_wrapper=True, no_cfunc_wrapper=True, _nrt=False)
