"""Tells which of the themes found in a few of a store's reviews are worth adding to those that it has."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from graphaspect.runtime.arrays import Doubles, Keys, Mask
from graphaspect.themes.clauses import Clauses
from graphaspect.themes.cues import Cues, CueTable, sentences_of
from graphaspect.themes.finding import FEWEST_REVIEWS, Themes, reviews_of
from graphaspect.themes.names import Name, Namer
from graphaspect.themes.terms import find_terms

# Both set by judgement.
MOST_COVERED = 0.6  # the share of an added theme's sentences that one known theme has
LEAST_SURPRISE = 7.0  # the binomial log likelihood ratio of its recent reviews, which chance gives once in 10,000


class Limits(NamedTuple):
    most_in_store: float  # times a theme's sentences in the sample: the store's with the words of one of its cues
    fewest_reviews: int  # that its other cues must find


def uncovered(found: Themes, known: Cues, clauses: Clauses) -> Themes:
    """The found themes that no known one covers, less the cues that are taken."""
    cues = found.cues.where(uncovered_cues(found.cues, known, clauses))
    return replace(found, cues=cues).where(np.bincount(cues.themes, minlength=len(found.names)) > 0)


def uncovered_cues(cues: Cues, known: Cues, clauses: Clauses) -> Mask:
    """Whether each cue is not taken, and no known theme covers its own."""
    raised = sentences_of(cues, clauses)
    covered = (raised @ sentences_of(known, clauses).T).toarray().max(axis=1, initial=0) / np.diff(raised.indptr)
    return ~CueTable(known).has(cues) & (covered < MOST_COVERED)[cues.themes]


def raised_recently(found: Themes, clauses: Clauses, is_recent: Mask) -> Themes:
    """The found themes that the recent reviews raise far more often than the others."""
    reviews = reviews_of(clauses, CueTable(found.cues).match(clauses), len(found.names))
    recently, totals = reviews @ is_recent.astype(np.float64), reviews.sum(axis=1)
    share = np.average(is_recent, weights=np.diff(clauses.text.token_bounds)) if len(recently) else 0.0
    surprise = _log_likelihood_ratio(recently, totals * share)
    surprise += _log_likelihood_ratio(totals - recently, totals * (1 - share))
    return found.where((recently >= FEWEST_REVIEWS) & (recently > totals * share) & (surprise >= LEAST_SURPRISE))


def without_common_cues(
    cues: Cues, store_sentences: Keys, clauses: Clauses, opinion: int, limits: Limits
) -> tuple[Themes, list[Name]]:
    """The themes, named anew, less the cues that only seemed to be their own in a small sample of a large store."""
    sizes = np.diff(sentences_of(cues, clauses).indptr)
    cues = cues.where(store_sentences <= limits.most_in_store * sizes[cues.themes])
    is_left = np.diff(reviews_of(clauses, CueTable(cues).match(clauses), len(sizes)).indptr) >= limits.fewest_reviews
    cues = Themes([""] * len(sizes), cues).where(is_left).cues
    names = Namer(clauses, find_terms(clauses), CueTable(cues).match(clauses), opinion).names() if is_left.any() else []
    return Themes([name.words for name in names], cues), names


def _log_likelihood_ratio(counts: Doubles, expected: Doubles) -> Doubles:
    return counts * np.log(np.maximum(counts, 1) / np.maximum(expected, 1e-9))
