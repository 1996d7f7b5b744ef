import numpy as np
import pytest

from graphaspect.graph import sentences


@pytest.mark.parametrize("aspects", [1, 4, 7, 14])
def test_tuned_sentences_follow_a_plain_reference(aspects):
    rng = np.random.default_rng(aspects)
    words, is_seed = rng.random((40, aspects)) * (rng.random((40, aspects)) < 0.5), rng.random(40) < 0.1
    bounds, seed_counts = np.append(0, rng.integers(1, 9, 100).cumsum()).astype(np.int32), rng.integers(1, 30, aspects)
    terms = rng.integers(-20, 40, bounds[-1], dtype=np.int32).clip(-1)
    found = sentences.tuned_sentences(terms, bounds, words, is_seed, seed_counts)
    bars = sentences.EVIDENCE_NEEDED * np.maximum(seed_counts / sentences.FEW_SEEDS, 1) ** sentences.SEED_COUNT_POWER
    for row, tokens in zip(found, np.split(terms, bounds[1:-1]), strict=True):
        held = tokens[tokens >= 0]
        seeded = words[held[is_seed[held]]].sum(axis=0)
        learned = (words[held[~is_seed[held]]] ** sentences.WEIGHT_POWER).sum(axis=0)
        is_clear = (learned == learned.max()) & (learned >= bars * np.sqrt(len(held) + 1))
        expected = (seeded + learned) * (seeded > 0 if seeded.any() else is_clear)
        assert row == pytest.approx(expected / (expected.sum() or 1))
