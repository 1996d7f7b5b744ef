import numpy as np
import pytest

from graphaspect.mentions import verdicts


@pytest.mark.parametrize("seed", range(3))
def test_the_sums_for_and_against_a_mention_follow_a_plain_reference(seed):
    rng, length, sentences = np.random.default_rng(seed), 10, 30
    shape = (sentences, length)
    is_nearest, is_seed, is_noun, copulas, pauses, turns = (
        rng.random((6, *shape)) < np.reshape([7, 3, 4, 2, 1, 2], (6, 1, 1)) / 10
    )
    attention, cues = rng.random(shape, np.float32), rng.integers(0, length, (sentences, 1))
    values = (rng.normal(0, 2, shape) * (rng.random(shape) < 0.4)).astype(np.float32)
    shared = rng.random((sentences, 1), np.float32)
    offsets, found = np.arange(sentences + 1, dtype=np.int32) * length, np.zeros((3, sentences))
    verdicts._sum_opinions(
        offsets[:-1],
        offsets,
        attention.ravel(),
        is_nearest.ravel(),
        offsets[:-1] + cues.ravel().astype(np.int32),
        shared.ravel(),
        np.flatnonzero(values),
        values[values != 0],
        *(each.ravel() for each in (is_seed, is_noun, copulas, pauses, turns)),
        *found,
    )

    places = np.arange(length)
    has_noun, is_seed_next = np.roll(is_noun, -1, 1) & (places < length - 1), np.roll(is_seed, -1, 1)
    shares = attention * np.where(is_nearest, 1, shared)
    shares *= np.where(is_seed & ~is_nearest, verdicts.FOREIGN_SEED_SHARE, 1)
    shares *= np.where(has_noun & ~is_seed_next & (places != cues), verdicts.OTHER_NOUN_SHARE, 1)
    fade = np.exp(-verdicts.CLOSE_FOCUS * (shares**2 * abs(values)).sum(1, keepdims=True))
    is_predicate = ((copulas & (places > cues)).cumsum(1) > 0) & ((pauses & (places > cues)).cumsum(1) == 0)
    factors = np.where(is_nearest & (is_predicate | (has_noun & is_seed_next)), verdicts.TARGET_FACTOR, 1)
    terms = (shares**2 + (shares - shares**2) * fade) * factors * values
    rejoinders = values * is_nearest * ((turns & (places > cues)).cumsum(1) == 1)
    assert found == pytest.approx(np.sum([terms.clip(min=0), -terms.clip(max=0), rejoinders], axis=2), abs=1e-5)
