"""Names for the kinds of array. They cost no import of numpy at run time."""

from typing import TYPE_CHECKING, Any, TypeAlias

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

Columns: TypeAlias = "dict[str, NDArray[Any]]"
Mask: TypeAlias = "NDArray[np.bool_]"
Bytes: TypeAlias = "NDArray[np.uint8]"
Ints: TypeAlias = "NDArray[np.int32]"
Codes: TypeAlias = "NDArray[np.uint32]"  # code points and short hashes
Keys: TypeAlias = "NDArray[np.int64]"  # hashes and ids
Places: TypeAlias = "NDArray[np.intp]"  # in another array
Floats: TypeAlias = "NDArray[np.float32]"
Doubles: TypeAlias = "NDArray[np.float64]"
