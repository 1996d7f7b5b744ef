"""Random numbers on lanes. A stream is a counter that is hashed, so any draw can be made anywhere, and made again."""

from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from graphaspect.runtime.arrays import Floats, Ints
from graphaspect.runtime.kernel import kernel
from graphaspect.runtime.lanes import (
    LANES,
    from_bits,
    load,
    sqrt,
    store,
    to_bits,
    to_floats,
    to_integers,
    where,
)

STEP = 0x9E3779B9  # odd, so a counter visits every 32-bit value
LOG_2 = float(np.log(2))
SMALLEST_LOG = -40.0  # keeps every product in the sampler clear of denormal floats, which are slow
GAMMAS_AT_ONCE = 128 * LANES  # few enough to stay in the nearest cache
FEWEST_GAMMAS_A_THREAD = 200_000  # half a millisecond's work, to be worth starting it

helper = kernel(no_cpython_wrapper=True, no_cfunc_wrapper=True, forceinline=True)


class Salts(NamedTuple):
    """What makes a sweep's streams differ from those of any other."""

    phi: int
    tokens: int


def salts(random_seed: int, sweep: int) -> Salts:
    return Salts(*np.random.SeedSequence([random_seed, sweep]).generate_state(2).tolist())


@helper
def scramble(bits: Any) -> Any:
    """MurmurHash3's 32-bit finaliser."""
    bits = (bits ^ (bits >> 16)) * 0x85EBCA6B
    bits = (bits ^ (bits >> 13)) * 0xC2B2AE35
    return bits ^ (bits >> 16)


@helper
def uniform(counter: Any) -> Any:
    """A uniform number strictly between 0 and 1."""
    return (to_floats(scramble(counter) >> 9) + 0.5) * 2.0**-23


@helper
def log(x: Any) -> Any:
    """The logarithm of x > 0: the power of two that leaves m near 1, plus the series of 2 artanh((m-1)/(m+1))."""
    exponent = (to_bits(x) + (0x3F800000 - 0x3F3504F3)) >> 23  # the bits of 1 and of the root of 1/2
    m = from_bits(to_bits(x) - ((exponent - 127) << 23))
    s = (m - 1) / (m + 1)
    q = s * s
    return to_floats(exponent - 127) * LOG_2 + s * (2 + q * (2 / 3 + q * (2 / 5 + q * (2 / 7 + q * (2 / 9)))))


@helper
def exp(x: Any) -> Any:
    """The exponential of x within 87 of 0: the nearest power of two, times Taylor's series for the rest."""
    exponent = to_integers(x * (1 / LOG_2) + 127.5)
    r = x - to_floats(exponent - 127) * LOG_2
    series = 1 + r * (1 + r * (1 / 2 + r * (1 / 6 + r * (1 / 24 + r * (1 / 120 + r * (1 / 720))))))
    return from_bits(exponent << 23) * series


@helper
def normal(counter: Any) -> Any:
    """A standard normal number, by Box and Muller's method over half a turn. It uses two steps of the counter."""
    angle = (uniform(counter) - 0.5) * np.pi
    q = angle * angle
    sine = angle * (1 - q * (1 / 6 - q * (1 / 120 - q * (1 / 5040 - q * (1 / 362880 - q * (1 / 39916800))))))
    return sqrt(log(uniform(counter + STEP)) * -2) * sine


@helper
def _try_gamma(shape: Any, place: Any, attempt: int, salt: int) -> Any:
    """One attempt by the method of Marsaglia and Tsang: a draw from Gamma(shape), or 0 where it is rejected."""
    counter = scramble(scramble(place) ^ salt)
    # A shape under 1 is drawn as shape + 1, then shrunk by a uniform number to the power 1 / shape.
    shrink = where(shape < 1, log(uniform(counter)) / shape, 0.0)
    d = where(shape < 1, shape + 1, shape) - 1 / 3
    counter += 3 * attempt * STEP
    root = 1 + normal(counter + STEP) / sqrt(d * 9)
    t = root - 1
    # The test of acceptance, arranged so that float32 holds for counts in the millions.
    bound = 3 * d * (log(root) - t + t * t * (1 / 2 - t * (1 / 3)))
    accepted = (root >= 1e-4) & (log(uniform(counter + 3 * STEP)) < bound)
    return where(accepted, d * root * root * root * exp(where(shrink < SMALLEST_LOG, SMALLEST_LOG, shrink)), 0.0)


@kernel()
def _draw_gammas(counts: Ints, prior: float, salt: int, out: Floats, part: int, parts: int) -> None:
    """One attempt in twenty is rejected. Those are gathered for the next, so that no row of lanes waits for one."""
    shapes, drawn = np.ones(GAMMAS_AT_ONCE, np.float32), np.empty(GAMMAS_AT_ONCE, np.float32)
    places = np.zeros(GAMMAS_AT_ONCE, np.uint32)
    for start in range(part * GAMMAS_AT_ONCE, len(counts), parts * GAMMAS_AT_ONCE):
        own_counts, own_out = counts[start : start + GAMMAS_AT_ONCE], out[start : start + GAMMAS_AT_ONCE]
        waiting, attempt = len(own_counts), 0
        for index in range(waiting):
            shapes[index], places[index] = np.float32(own_counts[index]) + np.float32(prior), start + index
        while waiting:
            for row in range(-(-waiting // LANES)):
                store(drawn, row, _try_gamma(load(shapes, row), load(places, row), attempt, salt))
            if attempt == 0:  # the same as below, but without a look at each place
                for index in range(waiting):
                    own_out[index] = drawn[index]
            else:
                for index in range(waiting):
                    out[places[index]] = drawn[index]
            rejected = np.uint64(0)
            for index in range(waiting):
                places[rejected] = places[index]
                rejected += np.uint64(drawn[index] == 0)
            waiting, attempt = int(np.int64(rejected)), attempt + 1
            for index in range(waiting):
                shapes[index] = np.float32(counts[places[index]]) + np.float32(prior)


def draw_gammas(counts: Ints, prior: float, salt: int, out: Floats, threads: int = 1) -> None:
    """Fill `out`, which is contiguous, with a draw from Gamma(count + prior) for each count."""
    parts = max(1, min(threads, counts.size // FEWEST_GAMMAS_A_THREAD))
    draw = partial(_draw_gammas, counts.ravel(), prior, salt, out.ravel())
    with ThreadPoolExecutor(parts) as pool:
        others = [pool.submit(draw, part, parts) for part in range(1, parts)]
        draw(0, parts)
        for other in others:
            other.result()
