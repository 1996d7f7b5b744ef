"""Arrays and text as compressed ASCII that can stand in a script element. `assets/unpacking.js` reads it back.

A pack is deflated, and written in base 85. It holds a line of JSON, which lists each part as [name, kind, values,
bytes, levels], and then the parts.
"""

from __future__ import annotations

import json
import zlib
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING, Any

import numpy as np

if TYPE_CHECKING:
    from numpy.typing import NDArray

# Printable ASCII, without what could end the element or look like an address.
ALPHABET = "".join(character for character in map(chr, range(33, 127)) if character not in "<>@/\"'\\&`")
ZLIB_HEADER, WINDOW_BYTES = b"\x78\x9c", 2**zlib.MAX_WBITS
PIECE_BYTES = 2**20  # fixed, so that the number of cores changes no byte


def pack(parts: Mapping[str, str | NDArray[Any]]) -> str:
    """Whole numbers must be from 0 to 2³¹. Doubles should take few different values."""
    listed, bodies = [], []
    for name, part in parts.items():
        levels = None
        if isinstance(part, str):
            kind, body = "text", part.encode(errors="replace")
        elif part.dtype == np.float32:
            kind, body = "floats", part.astype("<f4").tobytes()
        elif part.dtype == np.float64:
            distinct, places = np.unique(part, return_inverse=True)
            kind, body, levels = "levels", _varints(places), distinct.tolist()
        else:
            kind, body = "wholes", _varints(part)
        listed.append([name, kind, len(part), len(body), levels])
        bodies.append(body)
    return _base85(_deflated(b"".join([json.dumps(listed).encode(), b"\n", *bodies])))


def _deflated(content: bytes) -> bytes:
    """One zlib stream, whose pieces are deflated side by side. Each may still refer to the end of the one before."""

    def piece(start: int) -> bytes:
        deflater = zlib.compressobj(wbits=-zlib.MAX_WBITS, zdict=content[max(start - WINDOW_BYTES, 0) : start])
        ending = zlib.Z_FINISH if start + PIECE_BYTES >= len(content) else zlib.Z_SYNC_FLUSH
        return deflater.compress(content[start : start + PIECE_BYTES]) + deflater.flush(ending)

    with ThreadPoolExecutor() as threads:
        pieces = threads.map(piece, range(0, len(content), PIECE_BYTES))
    return b"".join([ZLIB_HEADER, *pieces, zlib.adler32(content).to_bytes(4)])


def _varints(numbers: NDArray[Any]) -> bytes:
    """Seven bits to a byte, the lowest first. A byte's high bit says that another follows."""
    numbers = numbers.astype(np.uint32)
    width = max(1, -(-int(numbers.max(initial=0)).bit_length() // 7))
    septets, used = np.empty((len(numbers), width), np.uint8), np.ones((len(numbers), width), bool)
    for place in range(width):
        rest = numbers >> (7 * place)
        septets[:, place] = (rest & 127) | ((rest > 127) << 7)
        used[:, place] = (rest > 0) | (place == 0)
    return septets[used].tobytes()


def _base85(content: bytes) -> str:
    """Five digits for four bytes. A last digit counts the bytes of padding."""
    padding = -len(content) % 4
    words = np.frombuffer(content + bytes(padding), ">u4").astype(np.uint32)
    digits = np.stack([(words // 85**power % 85).astype(np.uint8) for power in range(4, -1, -1)], axis=1)
    return np.frombuffer(ALPHABET.encode(), np.uint8)[digits].tobytes().decode() + str(padding)
