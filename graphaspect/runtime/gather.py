"""Look-ups by 32-bit index. numpy would first copy the indices to 64 bits, which takes longer than the look-up."""

from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from graphaspect.runtime.arrays import Ints, Mask, Places
from graphaspect.runtime.kernel import kernel

Value = TypeVar("Value", bound=np.generic)
Index = TypeVar("Index", bound=np.signedinteger)


def gather(table: NDArray[Value], indices: Ints) -> NDArray[Value]:
    """`table[indices]`, for a flat table and indices that are known to lie within it."""
    found, bits = np.empty(len(indices), table.dtype), f"u{table.itemsize}"  # types of one size share a kernel
    _gather(np.ascontiguousarray(table).view(bits), indices, found.view(bits))
    return found


def places_where(table: Mask, indices: Ints) -> Places:
    """The places of the indices for which the table is true."""
    return np.flatnonzero(gather(table, indices)) if table.any() else np.zeros(0, np.intp)


def runs(starts: NDArray[Index], sizes: NDArray[Index]) -> NDArray[Index]:
    """The indices of these runs, one run after the other."""
    indices = np.repeat(starts - (np.cumsum(sizes, dtype=np.int32) - sizes), sizes)
    indices += np.arange(len(indices), dtype=np.int32)
    return indices


@kernel()
def _gather(table: NDArray[Any], indices: Ints, found: NDArray[Any]) -> None:
    for at in range(len(indices)):
        found[at] = table[indices[at]]
