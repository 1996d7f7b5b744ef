"""How a review's tokens are summed into features: all of them, or those near one aspect's cues."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from graphaspect.mentions.detection import Mentions
from graphaspect.runtime.arrays import Floats, Ints
from graphaspect.runtime.gather import gather, runs

# A review's first token counts 1 + OPENING_BONUS times, and the bonus falls by a factor of e every OPENING_WORDS.
# With the regression for five stars, this took the loss from text alone on validation hotels from 0.459 to 0.452.
OPENING_BONUS, OPENING_WORDS = 2, 8
# The rest were set by judgement.
ATTENDED_SCALE = 1.5  # of tokens near an aspect's cues, against those of the whole review
REVIEW_SHRINKAGE, ATTENDED_SHRINKAGE = 40, 10  # pseudo-counts, in tokens, that keep a short text's features small


@dataclass(frozen=True)
class Pooling:
    """A review sums some runs of tokens, each token by its share, and scales the sum."""

    bounds: Ints  # each review's first run, and the end
    scales: Floats  # for each review
    starts: Ints  # for each run: its first token
    sizes: Ints
    offsets: Ints  # for each run: its first token's place in `shares`
    shares: Floats

    def matrix(self, tokens: int) -> csr_array:
        """Reviews by tokens."""
        bounds = np.append(0, np.cumsum(self.sizes))[self.bounds].astype(np.int32)
        values = gather(self.shares, runs(self.offsets, self.sizes))
        values *= np.repeat(self.scales, np.diff(bounds))
        return csr_array((values, runs(self.starts, self.sizes), bounds), (len(self.scales), tokens))


def whole_reviews(token_bounds: Ints) -> Pooling:
    """Each review's tokens, over the root of their number. Its first words count more."""
    lengths, bounds = np.diff(token_bounds), np.arange(len(token_bounds), dtype=np.int32)
    by_place = (1 + OPENING_BONUS * np.exp(-np.arange(lengths.max(initial=0)) / OPENING_WORDS)).astype(np.float32)
    scales = (1 / np.sqrt(lengths + REVIEW_SHRINKAGE)).astype(np.float32)
    return Pooling(bounds, scales, token_bounds[:-1], lengths, np.zeros_like(lengths), by_place)


def near_cues(mentions: Mentions, aspect: int, reviews: int) -> Pooling:
    """Each review's tokens, by the attention that one aspect's mentions pay to them."""
    attention, chosen = mentions.attention, np.flatnonzero(mentions.aspects == aspect)
    owners, offsets = mentions.reviews[chosen], attention.offsets[chosen]
    bounds = np.append(0, np.cumsum(np.bincount(owners, minlength=reviews))).astype(np.int32)
    scales = ATTENDED_SCALE / np.sqrt(np.bincount(owners, attention.totals[chosen], reviews) + ATTENDED_SHRINKAGE)
    sizes = attention.offsets[chosen + 1] - offsets
    return Pooling(bounds, scales.astype(np.float32), attention.starts[chosen], sizes, offsets, attention.weights)
