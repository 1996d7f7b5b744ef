"""A linear probe of the encoder's vectors."""

import numpy as np

from graphaspect.runtime.arrays import Doubles, Floats


def ridge(vectors: Floats, targets: Doubles, weights: Doubles, penalty: float) -> tuple[Doubles, Doubles]:
    """The slopes and intercepts of a weighted ridge regression, for one column of targets or several."""
    centre, mean = weights @ vectors / weights.sum(), weights @ targets / weights.sum()
    weighted = (vectors - centre).T * weights
    slopes = np.linalg.solve(weighted @ (vectors - centre) + penalty * np.eye(len(centre)), weighted @ targets)
    return slopes, mean - centre @ slopes
