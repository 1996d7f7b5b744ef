"""Lays a shard's sentences side by side, so that the sampler takes a token from LANES of them at each step."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from graphaspect.runtime.arrays import Keys, Places
from graphaspect.runtime.lanes import LANES

BLOCK_WINDOWS = 4096  # few enough for their topic counts to stay in the cache


@dataclass(frozen=True)
class Documents:
    """A shard of reviews, reduced to the words that topics are made of."""

    review_ids: Keys
    review_starts: NDArray[np.integer]  # each review's first sentence, and the end
    sentence_starts: NDArray[np.integer]  # each sentence's first token, and the end
    tokens: NDArray[np.integer]  # indexes into `keys`
    keys: Keys  # distinct keys of words

    def pieces(self, size: int) -> Iterator["Documents"]:
        """Runs of whole reviews, about equal and of about `size` tokens at most, each with only its own keys."""
        firsts = self.sentence_starts[self.review_starts]
        marks = np.linspace(0, len(self.tokens), len(self.tokens) // size + 1, endpoint=False)
        for start, stop in pairwise(np.unique([*np.searchsorted(firsts, marks), len(self.review_ids)])):
            reviews = self.review_starts[start : stop + 1]
            tokens = self.tokens[firsts[start] : firsts[stop]]
            used = np.bincount(tokens, minlength=len(self.keys)) > 0
            yield Documents(
                self.review_ids[start:stop],
                reviews - reviews[0],
                self.sentence_starts[reviews[0] : reviews[-1] + 1] - firsts[start],
                (np.cumsum(used) - 1)[tokens],
                self.keys[used],
            )


class Layout(NamedTuple):
    """Blocks of reviews, each cut into batches of LANES sentences of like length, no two of which share a window.

    A lane without a sentence points at a spare sentence and spare windows, past the real ones.
    """

    review_ids: Keys
    review_starts: Keys  # each review's first sentence, and the end
    block_starts: Keys  # each block's first batch, and the end
    batch_starts: Keys  # each batch's first row of `words`, and the end
    words: NDArray[np.unsignedinteger]  # [step, lane]: 1 + the index of the key, or 0 past the end of a sentence
    sentences: NDArray[np.uint32]  # [batch, lane]
    first_windows: NDArray[np.uint32]  # [batch, lane], counted from the start of the block
    streams: NDArray[np.uint32]  # [batch, lane]: random streams, keyed on the review and the position in it
    sentence_count: int
    window_count: int  # in the largest block


def lay_out(documents: Documents, window: int) -> Layout:
    lengths = np.diff(documents.sentence_starts)
    reviews = np.repeat(np.arange(len(documents.review_ids)), np.diff(documents.review_starts))
    positions = np.arange(len(lengths)) - documents.review_starts[reviews]
    windows = np.arange(len(lengths)) + reviews * (window - 1)
    blocks, windows_before = np.divmod(windows - positions, BLOCK_WINDOWS)
    first_windows = windows_before + positions
    window_count = int(first_windows.max(initial=0)) + window

    # Sentences whose positions agree modulo the window size share no window.
    groups = blocks * window + positions % window
    order = np.lexsort((-lengths, groups))
    order = order[lengths[order] > 0]
    sizes = np.bincount(groups[order])
    ends = np.repeat(np.cumsum(sizes), -sizes % LANES)
    sentences = np.insert(order, ends, len(lengths)).reshape(-1, LANES)
    batch_starts = np.append(0, np.cumsum(lengths[sentences[:, 0]], dtype=np.int64))
    block_starts = np.flatnonzero(np.diff(blocks[sentences[:, 0]], prepend=-1, append=-1))

    first_slots = np.zeros(len(lengths) + 1, np.int64)
    first_slots[sentences] = batch_starts[:-1, None] * LANES + np.arange(LANES)
    slots = np.repeat(first_slots[:-1] - documents.sentence_starts[:-1].astype(np.int64) * LANES, lengths)
    words: NDArray[np.unsignedinteger] = np.zeros((batch_starts[-1], LANES), _word_type(len(documents.keys)))
    words.ravel()[slots + np.arange(len(slots)) * LANES] = documents.tokens + 1

    return Layout(
        documents.review_ids.astype(np.int64),
        documents.review_starts.astype(np.int64),
        block_starts,
        batch_starts,
        words,
        sentences.astype(np.uint32),
        np.append(first_windows, window_count)[sentences].astype(np.uint32),
        np.append(_stream_keys(documents.review_ids[reviews], positions), 0)[sentences].astype(np.uint32),
        len(lengths),
        window_count,
    )


def renumbered(layout: Layout, indexes: Places, words: int) -> Layout:
    """The layout with its keys at these indexes of a vocabulary of so many words."""
    return layout._replace(words=np.append(0, indexes + 1).astype(_word_type(words))[layout.words])


def _word_type(words: int) -> np.dtype[np.unsignedinteger]:
    return np.dtype(np.uint16 if words < 1 << 16 else np.uint32)


def _stream_keys(review_ids: Keys, positions: Keys) -> Keys:
    odd = np.uint64(0x9E3779B97F4A7C15)
    keys = (review_ids.astype(np.uint64) * odd + positions.astype(np.uint64)) * odd
    return (keys >> np.uint64(32)).astype(np.int64)
