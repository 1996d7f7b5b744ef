import numpy as np
import pytest

from graphaspect.mentions import attention, spans


def test_attention_and_highlights_follow_plain_distances_to_the_cues():
    rng = np.random.default_rng(0)
    terms, weights = rng.integers(-1, 6, 60, dtype=np.int32), rng.random((6, 3), np.float32)
    pauses, turns, values = rng.random(60) < 0.2, rng.random(60) < 0.1, rng.normal(size=60).astype(np.float32)
    sentences, aspects = np.divmod(np.arange(15, dtype=np.int32), np.int32(3))
    joins, bounds = rng.random(60) < 0.1, np.arange(0, 61, 12, dtype=np.int32)
    attended = attention.attend(sentences, aspects, bounds, terms, weights, pauses, turns, joins)
    found = spans.highlights(attended, values, np.ones(15, np.float32))
    strong, learned = np.abs(values) * (rng.random(60) < 0.3), rng.normal(size=60).astype(np.float32)
    sums = attention.focus(attended, strong, values, learned)
    steps = attention.WORD_STEP + attention.PAUSE_STEP * pauses + attention.TURN_STEP * turns
    places = np.cumsum(np.where(joins, attention.JOIN_STEP, steps))
    for sentence in range(5):
        tokens, rows = np.arange(12) + 12 * sentence, slice(3 * sentence, 3 * sentence + 3)
        strengths = (weights[terms[tokens]] * (terms[tokens] >= 0)[:, None]).T
        apart = np.abs(places[tokens] - places[tokens, None])
        costs = np.array([apart[own >= 0.9 * own.max()].min(axis=0) for own in strengths])
        expected = np.exp(costs.min(axis=0) * (1 - attention.NEAREST_DECAY) - costs)
        assert attended.matrix.toarray()[rows, tokens] == pytest.approx(expected, abs=1e-5)
        assert found[0, rows].tolist() == tokens[(costs == costs.min(axis=0)).argmax(axis=1)].tolist()
        own = expected * attended.is_nearest.reshape(15, 12)[rows]
        assert (own > 0).tolist() == (costs == costs.min(axis=0)).tolist()
        focused = own + (expected - own) * np.exp(-attention.FOCUS * own @ strong[tokens])[:, None]
        for summed, of_tokens in ((sums.strength, strong), (sums.value, values), (sums.learned, learned)):
            assert summed[rows] == pytest.approx(focused @ of_tokens[tokens], abs=1e-5)
        pulls = expected * values[tokens]
        assert found[2, rows].tolist() == np.where(pulls.max(axis=1) > 0.25, tokens[pulls.argmax(axis=1)], -1).tolist()
