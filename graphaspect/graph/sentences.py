"""From word weights to what each sentence is about."""

import numpy as np
from scipy.sparse import csr_array

from graphaspect.graph.cascade import normalised
from graphaspect.runtime.arrays import Doubles, Ints, Keys, Mask
from graphaspect.runtime.kernel import kernel, subroutine

# Word weights are shares won against free factors, so they mean the same in every corpus, and one bar fits all.
# The bar and its rise with the number of seeds were chosen on model-labelled validation sentences.
EVIDENCE_NEEDED = 0.11
FEW_SEEDS, SEED_COUNT_POWER = 4, 0.2
WEIGHT_POWER = 3  # set by judgement: one word that is clearly about an aspect outweighs many that lean to it
_AT_ONCE = 4  # aspects that `_add_rows` sums side by side


def revise(weights: Doubles, tolerance: float = 0.1) -> Doubles:
    """Keep each sentence's leading aspects: every next one within `tolerance` of the one before."""
    ranked = -np.sort(-weights, axis=1)
    close = ranked[:, 1:] >= (1 - tolerance - 1e-12) * ranked[:, :-1]
    last_kept = np.logical_and.accumulate(close, axis=1).sum(axis=1)
    return normalised(weights * (weights >= ranked[np.arange(len(ranked)), last_kept, None]))


def paper_sentences(sentences: csr_array, words: Doubles) -> Doubles:
    """Sentences' weights as RWAC has them: the normalised sum of their words', revised."""
    return revise(normalised(sentences @ words))


def tuned_sentences(terms: Ints, bounds: Ints, words: Doubles, is_seed: Mask, seed_counts: Keys) -> Doubles:
    """Sentences' weights: on each aspect with a seed in them or, with no seed, on their best aspect if it is clear.

    `terms` has each token's row of `words` or -1, and `bounds` are the sentences'.
    """
    # The more seeds an aspect has, the more it says that a sentence holds none of them.
    bars = EVIDENCE_NEEDED * np.maximum(seed_counts / FEW_SEEDS, 1) ** SEED_COUNT_POWER
    evidence = np.zeros((len(words), -(-len(bars) // _AT_ONCE) * _AT_ONCE))
    evidence[:, : len(bars)] = np.where(is_seed[:, None], words, words**WEIGHT_POWER)
    held, seeds = np.empty((2, np.diff(bounds).max(initial=0)), np.uint32)
    weights, (sums, seeded) = np.zeros((len(bounds) - 1, len(bars))), np.empty((2, evidence.shape[1]))
    _weigh(terms, bounds, evidence, np.append(is_seed, False), bars, held, seeds, sums, seeded, weights)
    return weights


@kernel()
def _weigh(
    terms: Ints,
    bounds: Ints,
    evidence: Doubles,
    is_seed: Mask,
    bars: Doubles,
    held: Ints,
    seeds: Ints,
    sums: Doubles,
    seeded: Doubles,
    weights: Doubles,
) -> None:
    """`held` and `seeds` are room for one sentence's terms, and `sums` and `seeded` for their evidence."""
    for sentence in range(len(bounds) - 1):
        count = seed_count = 0
        for at in range(np.uint32(bounds[sentence]), bounds[sentence + 1]):
            held[np.uint64(count)] = seeds[np.uint64(seed_count)] = terms[at]
            count, seed_count = count + (terms[at] >= 0), seed_count + is_seed[terms[at]]
        _add_rows(evidence, held, count, sums)
        _add_rows(evidence, seeds, seed_count, seeded)
        best = most_seeded = total = 0.0
        for aspect in range(len(bars)):
            best, most_seeded = max(best, sums[aspect]), max(most_seeded, seeded[aspect])
        root = np.sqrt(count + 1)
        for aspect in range(len(bars)):
            is_clear = sums[aspect] >= max(bars[aspect] * root, best)
            sums[aspect] *= (seeded[aspect] > 0) | (is_clear & (most_seeded == 0))
            total += sums[aspect]
        if total > 0:
            for aspect in range(len(bars)):
                weights[sentence, aspect] = sums[aspect] / total


@subroutine
def _add_rows(table: Doubles, rows: Ints, count: int, sums: Doubles) -> None:
    """Sum the first `count` of these rows, in registers."""
    for block in range(len(sums) // _AT_ONCE):
        column, first, second, third, fourth = np.uint32(_AT_ONCE * block), 0.0, 0.0, 0.0, 0.0
        for place in range(count):
            row = rows[place]
            first, second = first + table[row, column], second + table[row, column + 1]
            third, fourth = third + table[row, column + 2], fourth + table[row, column + 3]
        sums[column], sums[column + 1], sums[column + 2], sums[column + 3] = first, second, third, fourth
