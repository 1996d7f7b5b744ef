"""From word weights to what each sentence is about."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from graphaspect.graph.cascade import Mask, Weights, normalised

# Word weights are shares won against free themes, so they mean the same in every corpus, and one bar fits all.
EVIDENCE_NEEDED = 0.11


def revise(weights: Weights, tolerance: float = 0.1) -> Weights:
    """Keep each sentence's leading aspects: every next one within `tolerance` of the one before."""
    ranked = -np.sort(-weights, axis=1)
    close = ranked[:, 1:] >= (1 - tolerance - 1e-12) * ranked[:, :-1]
    last_kept = np.logical_and.accumulate(close, axis=1).sum(axis=1)
    return normalised(weights * (weights >= ranked[np.arange(len(ranked)), last_kept, None]))


def paper_sentences(sentences: csr_array, words: Weights) -> Weights:
    """RWAC: the normalised sum of a sentence's words, revised."""
    return revise(normalised(sentences @ words))


def tuned_sentences(sentences: csr_array, words: Weights, is_seed: Mask, seed_counts: NDArray[np.int64]) -> Weights:
    """A sentence is about each aspect that it has a seed of; with no seed, about its best aspect if that is clear."""
    seeded = sentences @ (words * is_seed[:, None])
    learned = sentences @ (words**3 * ~is_seed[:, None])
    # The more seeds an aspect has, the more it says that a sentence holds none of them.
    bars = EVIDENCE_NEEDED * np.maximum(seed_counts / 4, 1) ** 0.2
    needed = bars * np.sqrt(np.diff(sentences.indptr) + 1)[:, None]
    clear = learned >= np.maximum(needed, learned.max(axis=1, keepdims=True))
    return normalised((seeded + learned) * np.where(seeded.any(axis=1, keepdims=True), seeded > 0, clear))
