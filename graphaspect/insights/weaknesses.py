"""Where an item is weak: the one answer that `show`, `compare` and the report all give."""

from collections.abc import Mapping, Sequence
from math import log, sqrt
from statistics import NormalDist
from typing import Any

Figures = Mapping[str, Any]  # a row of `standings`

# Pseudo-count of reviews like the other items'. From 2 to 20 agree equally well with hotels' hidden aspect ratings.
SHRINKAGE = 5
MENTION_STARS_SD = 1.4  # between reviews: 1.3 on hotels and apps, 1.7 on employers
# The rest are set by judgement.
FEWEST_COMPLAINTS = 3
FALSE_ALARMS = 0.1  # the chance that an item like the others is behind on any aspect, for each of the two figures
LEAST_RATIO, LEAST_GAP = 1.2, 0.2  # among thousands of reviews, smaller differences are real but no weakness


def weaknesses(aspects: Sequence[Figures]) -> list[dict[str, Any]]:
    """`weakness`, `behind` and `weakest` for each of one item's aspects.

    The weakest is the one furthest behind the other items, if any is behind. With no others, it is the costliest.
    """
    threshold = NormalDist().inv_cdf(1 - FALSE_ALARMS / len(aspects))
    judged: list[dict[str, Any]] = [
        {"weakness": _weakness(row), "behind": _behind(row, threshold), "weakest": False} for row in aspects
    ]
    if aspects[0]["others_texts"]:
        scores = [verdict["weakness"] if verdict["behind"] else 0 for verdict in judged]
    else:
        scores = [row["cost"] for row in aspects]
    if max(scores) > 0:
        judged[scores.index(max(scores))]["weakest"] = True
    return judged


def _weakness(row: Figures) -> float | None:
    """The log of how many times as often the aspect is faulted as elsewhere, plus the mention stars that it lacks."""
    if not row["others_texts"]:
        return None
    expected = row["others_faulted_share"] * row["texts"]
    ratio = (row["faulted"] + SHRINKAGE) / (expected + SHRINKAGE)
    return float(round(log(ratio) + _stars_gap(row) * row["voiced"] / (row["voiced"] + SHRINKAGE), 4))


def _behind(row: Figures, threshold: float) -> list[str]:
    """The figures on which a weak aspect is worse than at the other items, by `threshold` standard errors."""
    if row["thin"] or row["faulted"] < FEWEST_COMPLAINTS or (_weakness(row) or 0) <= 0:
        return []
    figures = []
    share, others_share = row["faulted_share"], row["others_faulted_share"]
    pooled = (row["faulted"] + others_share * row["others_texts"]) / (row["texts"] + row["others_texts"])
    error = sqrt(max(0, pooled * (1 - pooled)) * (1 / row["texts"] + 1 / row["others_texts"]))
    if share > max(LEAST_RATIO * others_share, others_share + threshold * error):
        figures.append("faulted_share")
    gap = _stars_gap(row)
    if gap > LEAST_GAP and gap > threshold * MENTION_STARS_SD * sqrt(1 / row["voiced"] + 1 / row["others_voiced"]):
        figures.append("mention_stars")
    return figures


def _stars_gap(row: Figures) -> float:
    return float(row["others_mention_stars"] - row["mention_stars"]) if row["voiced"] and row["others_voiced"] else 0
