import numpy as np
import pytest

from graphaspect.runtime.gather import gather, places_where, runs


@pytest.mark.parametrize("dtype", [np.bool_, np.uint8, np.int32, np.float32])
def test_gathering_is_plain_indexing(dtype):
    rng = np.random.default_rng(0)
    table, indices = (3 * rng.random(20)).round().astype(dtype)[::2], rng.integers(-2, 10, 50, dtype=np.int32)
    np.testing.assert_array_equal(gather(table, indices), table[indices], strict=True)
    for bar in (0, 5):
        assert places_where(table > bar, indices).tolist() == np.flatnonzero(table[indices] > bar).tolist()


def test_runs_follow_each_other():
    assert runs(np.int32([7, 0, 2, 3]), np.int32([2, 0, 3, 1])).tolist() == [7, 8, 2, 3, 4, 3]
