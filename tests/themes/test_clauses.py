import numpy as np
import pytest

from graphaspect.themes import clauses


def test_clauses_are_numbered_and_summed_as_by_numpy():
    rng = np.random.default_rng(0)
    opens, values = np.append(True, rng.random(99) < 0.3), rng.normal(size=100).astype(np.float32)
    of_tokens, sums = np.empty(100, np.int32), np.empty(opens.sum(), np.float32)
    clauses._sum_clauses(opens, values, of_tokens, sums)
    assert of_tokens.tolist() == (opens.cumsum() - 1).tolist()
    assert sums == pytest.approx(np.add.reduceat(values, np.flatnonzero(opens)), abs=1e-5)
