"""An ordinal model of stars: they cluster at an anchor, and evidence tilts them up or down.

    log p(k) = k * (features . slopes) + shape(k, anchor) . shape weights + constant

Its few coefficients start from a prior, so it needs no ratings, and moves as far as the ratings there are support.
Probabilities are [row, stars], but lie in memory by stars: numpy is many times slower along a short axis.
"""

import numpy as np

from graphaspect.runtime.arrays import Doubles, Keys, Places
from graphaspect.runtime.constants import FOLDS

STARS = np.arange(1.0, 6.0)
# The coefficients that follow the slopes, in the order of `shapes`.
SHAPE_FEATURES = ("distance", "distance_squared", "at_anchor", "two_stars", "three_stars", "four_stars", "five_stars")
SHAPES = len(SHAPE_FEATURES)

# All set by judgement.
MOST_NEWTON_STEPS, CONVERGED_STEP, SMALLEST_STEP = 30, 0.01, 1e-6
LARGEST_LOGIT = 50  # keeps every probability above 0
VARIANCE_OFFSET, LARGEST_TILT = 0.1, 2  # they limit a shift where the stars are all but certain


def shapes(anchors: Doubles) -> Doubles:
    """[feature, stars, row]: the SHAPE_FEATURES."""
    found = np.empty((SHAPES, 5, len(anchors)))
    distances = np.abs(STARS[:, None] - anchors)
    found[0], found[1], found[2], found[3:] = (
        distances,
        distances**2,
        np.maximum(1 - distances, 0),
        np.eye(5)[1:, :, None],
    )
    return found


def probabilities(features: Doubles, anchors: Doubles, coefficients: Doubles) -> Doubles:
    """The probabilities of 1 to 5 stars, a row for each row of features."""
    return _probabilities(features, shapes(anchors), coefficients)


def _probabilities(features: Doubles, shape: Doubles, coefficients: Doubles) -> Doubles:
    logits = np.tensordot(coefficients[-SHAPES:], shape, 1)
    logits += (STARS[:, None] - 3) * (features @ coefficients[:-SHAPES])
    return _normalised(np.exp(logits.clip(-LARGEST_LOGIT, LARGEST_LOGIT, out=logits), out=logits))


def fit_ordinal(
    features: Doubles, anchors: Doubles, stars: Doubles, prior: Doubles, penalty: float, start: Doubles
) -> Doubles:
    """The likeliest coefficients under a Gaussian prior, by Newton's method. Half stars count for both neighbours."""
    given, shape = np.maximum(1 - np.abs(STARS[:, None] - stars), 0), shapes(anchors)

    def evaluate(coefficients: Doubles) -> tuple[Doubles, float]:
        """The fitted probabilities, as [stars, row], and the log posterior."""
        fitted = _probabilities(features, shape, coefficients).T
        return fitted, np.vdot(given, np.log(fitted)) - penalty / 2 * ((coefficients - prior) ** 2).sum()

    coefficients, flat_shape = start, shape.reshape(SHAPES, -1)
    fitted, log_posterior = evaluate(start)
    for _ in range(MOST_NEWTON_STEPS):
        # The Hessian is the covariance, summed over the rows, of what the coefficients multiply.
        residual, offsets, weighted = given - fitted, STARS[:, None] - STARS @ fitted, shape * fitted
        means, spreads = weighted.sum(axis=1), features.T * np.sqrt((fitted * offsets**2).sum(axis=0))
        mixed = np.einsum("skn,kn->sn", weighted, offsets) @ features
        of_shapes = weighted.reshape(SHAPES, -1) @ flat_shape.T - means @ means.T
        hessian = np.block([[spreads @ spreads.T, mixed.T], [mixed, of_shapes]]) + penalty * np.eye(len(prior))
        gradient = np.append(STARS @ residual @ features, flat_shape @ residual.ravel())
        step = np.linalg.solve(hessian, gradient - penalty * (coefficients - prior))
        if np.abs(step).max() < CONVERGED_STEP:
            return coefficients + step
        # A whole step can overshoot and swing back for ever.
        while (trial := evaluate(coefficients + step))[1] < log_posterior and np.abs(step).max() > SMALLEST_STEP:
            step /= 2
        coefficients, (fitted, log_posterior) = coefficients + step, trial
    return coefficients


def fit_folds(problem: tuple[Doubles, Doubles, Doubles, Keys, Doubles], penalty: float) -> Doubles:
    """`fit_ordinal` for each fold, on the others' rows. A problem is features, anchors, stars, folds and a prior."""
    features, anchors, stars, folds, prior = problem
    fits = [prior]
    for fold in range(FOLDS):
        seen = np.flatnonzero(folds != fold)
        fits.append(fit_ordinal(features.T.take(seen, axis=1).T, anchors[seen], stars[seen], prior, penalty, fits[-1]))
    return np.array(fits[1:])


def shifted(fitted: Doubles, shifts: Doubles) -> Doubles:
    """Tilt each row so that its mean moves by about its shift; less where the end of the scale is near."""
    variances = fitted @ STARS**2 - (fitted @ STARS) ** 2
    return tilted(fitted, tilt_for(shifts, variances))


def tilt_for(shifts: Doubles, variances: Doubles) -> Doubles:
    """The tilts, in log odds for each star, that move means by about these shifts."""
    return np.clip(shifts / (variances + VARIANCE_OFFSET), -LARGEST_TILT, LARGEST_TILT)


def tilted(fitted: Doubles, tilts: Doubles) -> Doubles:
    return _normalised(fitted.T * np.exp((STARS[:, None] - 3) * tilts))


def medians(fitted: Doubles) -> Places:
    """Each row's median: the whole stars with the least expected distance from the rating."""
    return 1 + (np.tri(5) @ fitted.T < 0.5).sum(axis=0)


def _normalised(by_stars: Doubles) -> Doubles:
    by_stars *= 1 / by_stars.sum(axis=0)
    return by_stars.T
