"""Tests of whether two groups of reviews raise a matter equally often."""

from math import exp, lgamma, log, sqrt
from typing import NamedTuple

NEGLIGIBLE = 1e-12  # of a sum, at which its further terms are left out
# A shift is over once the latest reviews keep less of it than this, and differ from the rest of it at this p-value.
# Both set by judgement.
OVER_KEPT, OVER_LEVEL = 0.25, 0.001


class Split(NamedTuple):
    """Reviews in two groups, the recent and the earlier. `reviews` and `raising` count both."""

    recent_raising: int
    recent: int
    raising: int
    reviews: int

    @property
    def earlier(self) -> int:
        return self.reviews - self.recent

    @property
    def earlier_raising(self) -> int:
        return self.raising - self.recent_raising

    @property
    def lately(self) -> float:
        return self.recent_raising / self.recent

    @property
    def before(self) -> float:
        return self.earlier_raising / self.earlier

    @property
    def rises(self) -> bool:
        return self.recent_raising * self.reviews > self.raising * self.recent

    def is_undone_in(self, latest: "Split") -> bool:
        """Whether the latest of the recent reviews are clearly back at the earlier share."""
        kept = (latest.lately - self.before) / (self.lately - self.before)
        among_recent = Split(latest.recent_raising, latest.recent, self.recent_raising, self.recent)
        return kept < OVER_KEPT and among_recent.p_value() <= OVER_LEVEL

    def error(self) -> float:
        """The standard deviation that the difference in shares would have, were the groups shuffled."""
        return sqrt(self.raising * (self.reviews - self.raising) / (self.recent * self.earlier * (self.reviews - 1)))

    def p_value(self) -> float:
        """Fisher's exact test, on the side that the split leans to: the chance of as much, were the groups shuffled."""
        drawn = self.recent if self.rises else self.earlier
        hits, misses = self.recent_raising if self.rises else self.earlier_raising, self.reviews - self.raising
        term = exp(
            _log_choose(self.raising, hits) + _log_choose(misses, drawn - hits) - _log_choose(self.reviews, drawn)
        )
        total = term
        while term > NEGLIGIBLE * total:
            term *= (self.raising - hits) * (drawn - hits) / ((hits + 1) * (misses - drawn + hits + 1))
            hits, total = hits + 1, total + term
        return total

    def log_likelihood_ratio(self) -> float:
        """How much better a share for each group fits than one for both."""
        apart = _log_likelihood(self.recent_raising, self.recent) + _log_likelihood(self.earlier_raising, self.earlier)
        return apart - _log_likelihood(self.raising, self.reviews)


def _log_choose(many: int, some: int) -> float:
    return lgamma(many + 1) - lgamma(some + 1) - lgamma(many - some + 1)


def _log_likelihood(hits: int, reviews: int) -> float:
    return sum(count * log(count / reviews) for count in (hits, reviews - hits) if count)
