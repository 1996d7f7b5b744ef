"""What a topic model is fitted with."""

from dataclasses import dataclass
from numbers import Integral, Real

from graphaspect.errors import UsageError

# A cell must fit in 16 bits, and the products of the priors in a float32.
LIMITS = {
    "topics": (2, 256),
    "window": (1, 20),
    "sweeps": (1, 100_000),
    "alpha": (1e-4, 100),
    "beta": (1e-4, 100),
    "gamma": (1e-4, 100),
    "eta": (0, 1),
    "random_seed": (0, 2**32 - 1),
}


@dataclass(frozen=True)
class Settings:
    """The defaults of topics, window and sweeps are the paper's. It gives no priors: those were set by judgement."""

    topics: int = 11
    window: int = 3  # sentences
    sweeps: int = 250
    alpha: float = 0.01  # prior of a topic's words
    beta: float = 0.1  # prior of a sentence's windows
    gamma: float = 0.1  # prior of a window's topics
    eta: float = 0.95  # how firmly a seed word is held to its topic
    random_seed: int = 0

    def __post_init__(self) -> None:
        for name, (low, high) in LIMITS.items():
            value, whole = getattr(self, name), isinstance(getattr(Settings, name), int)
            if not isinstance(value, Integral if whole else Real) or not low <= float(value) <= high:
                kind = "a whole number" if whole else "a number"
                raise UsageError(f"--{name.replace('_', '-')} must be {kind} from {low} to {high}, not {value!r}.")
            object.__setattr__(self, name, int(float(value)) if whole else float(value))

    @property
    def samples(self) -> int:
        """How many sweeps are kept as samples: the last fifth."""
        return max(1, self.sweeps // 5)

    def is_sample(self, sweep: int) -> bool:
        return sweep >= self.sweeps - self.samples

    def word_prior_at(self, sweep: int) -> float:
        """The annealed prior of a topic's words: flatter in early sweeps, it falls to alpha before the first sample.

        A word seldom moves to a topic whose drawn probability for it is next to nothing, so under a small alpha
        the sampler would otherwise need far more sweeps than a collapsed one to leave its random start.
        """
        temperature = max(0.0, 1 - (sweep / max(1, self.sweeps * 3 // 4)) ** 2)
        return self.alpha * max(1.0, 1 / self.alpha) ** temperature
