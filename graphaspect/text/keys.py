"""64-bit keys of words and word sequences. They depend on content alone, so every shard and machine agrees on them."""

from hashlib import blake2b

import numpy as np

from graphaspect.runtime.arrays import Ints, Keys
from graphaspect.runtime.kernel import kernel


def key_of(text: str) -> int:
    return int.from_bytes(blake2b(text.encode(), digest_size=8).digest(), "little", signed=True)


@kernel()
def chain(key: int, following: int) -> int:
    """The key of a sequence that is one key longer."""
    mixed = (key ^ (key >> 29)) * 0x2545F4914F6CDD1D + following
    return mixed ^ (mixed >> 32)


@kernel()
def slot_of(key: int, slots: Ints, keys: Keys) -> int:
    """Where an open-addressing table holds this key's index, or else the free slot (-1) where it belongs."""
    mask = len(slots) - 1
    slot = (key * 0x2545F4914F6CDD1D >> 32) & mask
    while slots[np.uint64(slot)] >= 0 and keys[np.uint32(slots[np.uint64(slot)])] != key:
        slot = (slot + 1) & mask
    return slot


@kernel()
def _intern(
    keys: Keys, slots: Ints, distinct: Keys, firsts: Ints, indices: Ints, start: int, count: int
) -> tuple[int, int]:
    """Number keys from `start` on, until they run out or the table is half full."""
    for position in range(max(start, 0), len(keys)):  # numba then knows that no index is negative
        slot = np.uint64(slot_of(keys[position], slots, distinct))
        if slots[slot] < 0:
            if 2 * count >= len(slots):
                return position, count
            slots[slot], distinct[count], firsts[count] = count, keys[position], position
            count += 1
        indices[position] = slots[slot]
    return len(keys), count


@kernel()
def _find(wanted: Keys, slots: Ints, keys: Keys, found: Ints) -> None:
    for position in range(len(wanted)):
        found[position] = slots[np.uint64(slot_of(wanted[position], slots, keys))]


class KeyIndex:
    """The distinct ones among some keys, numbered in order of first appearance."""

    def __init__(self, keys: Keys) -> None:
        self.keys: Keys = np.zeros(0, np.int64)
        self._firsts: Ints = np.zeros(0, np.int32)
        self._make_room(1 << max(4, (len(keys) // 8).bit_length()))
        self.indices = self.add(keys)

    @property
    def firsts(self) -> Ints:
        """Where each key first stood, among those that it was added with."""
        return self._firsts[: len(self.keys)]

    def add(self, keys: Keys) -> Ints:
        """Each key's number, which is new for those that had none."""
        keys, indices, done = np.require(keys, np.int64, ["C", "W"]), np.empty(len(keys), np.int32), 0
        while done < len(keys):
            done, count = _intern(keys, self.slots, self._room, self._firsts, indices, done, len(self.keys))
            self.keys = self._room[:count]
            if done < len(keys):
                self._make_room(4 * len(self.slots))
        return indices

    def _make_room(self, size: int) -> None:
        self.slots, self._room = np.full(size, -1, np.int32), np.empty(size // 2, np.int64)
        firsts, self._firsts = self.firsts, np.empty(size // 2, np.int32)
        _intern(self.keys, self.slots, self._room, self._firsts, np.empty(len(self.keys), np.int32), 0, 0)
        self._firsts[: len(firsts)] = firsts

    def find(self, wanted: Keys) -> Ints:
        """Each wanted key's number, or -1."""
        found = np.empty(len(wanted), np.int32)
        _find(np.require(wanted, np.int64, ["C", "W"]), self.slots, self.keys, found)
        return found
