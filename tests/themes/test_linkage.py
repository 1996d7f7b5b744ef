"""Average linkage, against scipy's."""

import numpy as np
import pytest
from scipy.cluster import hierarchy
from scipy.sparse import csr_array
from scipy.spatial.distance import squareform

from graphaspect.themes.linkage import average_linkage, cosines


@pytest.mark.parametrize("seed", range(20))
def test_the_clusters_are_those_of_the_textbook_method(seed):
    chance = np.random.default_rng(seed)
    points = chance.random((chance.integers(2, 80), 6)) ** 4
    points /= np.linalg.norm(points, axis=1, keepdims=True)
    similarities, least = (points @ points.T).astype(np.float32), chance.uniform(0.3, 0.9)
    tree = hierarchy.linkage(squareform(1 - similarities, checks=False), "average")
    expected = hierarchy.fcluster(tree, 1 - least, "distance")
    found = average_linkage(similarities, np.ones(len(points)), least)
    assert ((found[:, None] == found) == (expected[:, None] == expected)).all()


def test_cosines_are_the_products_of_unit_rows():
    rng = np.random.default_rng(0)
    dense = rng.random((50, 30)) * (rng.random((50, 30)) < 0.08)
    units = dense / np.maximum(np.linalg.norm(dense, axis=1, keepdims=True), 1e-9)
    assert np.allclose(cosines(csr_array(dense)), units @ units.T, atol=1e-6)
