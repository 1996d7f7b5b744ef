"""Shifts beyond chance in the share of an item's reviews that raise a matter: a theme, or complaints about an aspect.

`alerts`, `themes` and `show` all report these.
The numbers were set by judgement; benchmarks/alerts.py measures what they give.
"""

from collections import Counter, defaultdict
from collections.abc import Container, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import date
from math import sqrt
from statistics import NormalDist
from typing import NamedTuple

from graphaspect import sql
from graphaspect.insights.shares import Split
from graphaspect.store.database import Database
from graphaspect.store.selection import Table

FALSE_ALARMS = 0.1  # at most the chance of any, among all the items, matters and windows that are tested together
FEWEST_REVIEWS = 4  # that raise a matter, for it to be tested
LEAST_DEVIATION = 2  # standard deviations, below which the exact test is not worth running
WINDOWS = {
    "history_days": 365,  # an item's history is the days up to its latest review, or if that is more, its latest...
    "history_reviews": 1000,
    "shortest_window": 5,  # reviews
    "busy_days": 90,  # a window may span so many days, if it holds no more of the history than...
    "busy_share": 0.8,
    "slow_days": 730,  # or so many, if it holds no more than both of...
    "slow_share": 0.5,
    "slow_reviews": 160,
}
# Among thousands of reviews, a shift is real but no news unless the shares differ by this factor or by this much.
LEAST_RATIO, LEAST_DIFFERENCE = 1.5, 0.1
# Among reviews of one item and of like length, a shift must keep this much of its size, and this p-value.
LEAST_KEPT, STRATA_LEVEL = 0.5, 0.001
FURTHER_LEVEL = 0.0001  # the p-value of a recent step on top of an older one
_Key = tuple[str, int]  # an item and a matter


class Shift(NamedTuple):
    item_id: str
    matter: int  # a theme's id, or below 0 for an aspect
    since: date
    until: date  # the day of the item's latest review
    split: Split

    @property
    def aspect_id(self) -> int | None:
        return -1 - self.matter if self.matter < 0 else None


class Findings(NamedTuple):
    shifts: list[Shift]  # at most one for an item and matter
    history: Table  # row (its rowid in the store), review_id, item_id, day, and a `step` if it is recent
    raised: Table  # the same for the reviews that raise the shifts' matters, with `matter`


class _Onset(NamedTuple):
    since: date
    split: Split
    first: date  # of the reviews that it is set against


@dataclass
class _Counts:
    by_day: Counter[date] = field(default_factory=Counter)
    recent_days: set[date] = field(default_factory=set)


@contextmanager
def shifts_in(
    database: Database, reviews: Table, *, each_item: bool = False, matters: Container[int] | None = None
) -> Iterator[Findings]:
    """`reviews` are as in `Selected`. With `each_item`, false alarms are bounded for each item, not for all.

    Either way an item's shift is the same, if it is found. `matters` picks among the shifts, and changes none.
    """
    with database.staged(sql.load("insights/alerts_history"), reviews=reviews, **WINDOWS) as history:
        directions = {
            key: sides
            for key, sides in sorted(_beyond_chance(database, history, each_item).items())
            if any(sides.values()) and (matters is None or key[1] in matters)
        }
        named = {"items": [item_id for item_id, _ in directions], "matters": [matter for _, matter in directions]}
        with database.staged(sql.load("insights/alerts_raised"), history=history, **named) as raised:
            counted = _counts(database, history, raised)
            onsets = [
                (key, onset)
                for key, sides in directions.items()
                for rises in sides
                if (onset := _onset(counted[key[0], None], counted[key], rises))
            ]
            latest = dict(sorted(_among_like_reviews(database, history, raised, onsets)))
            found = [
                Shift(item_id, matter, onset.since, max(counted[item_id, None].by_day), onset.split)
                for (item_id, matter), onset in latest.items()
                if directions[item_id, matter][onset.split.rises]
            ]
            yield Findings(found, history, raised)


def _beyond_chance(database: Database, history: Table, each_item: bool) -> dict[_Key, dict[bool, bool]]:
    """Whether a matter rises, for each way in which it differs at its item alone, and whether that is sure enough."""
    windows = database.rows(
        sql.load("insights/alerts_windows"),
        history=history,
        fewest_reviews=FEWEST_REVIEWS,
        false_alarms=FALSE_ALARMS,
        least_deviation=LEAST_DEVIATION,
    )
    directions = defaultdict[_Key, dict[bool, bool]](dict)
    for item_id, matter, *counts, item_level, joint_level in windows.tuples:
        split = Split(*counts)
        if is_news(split) and (p_value := split.p_value()) <= item_level:
            sides = directions[item_id, matter]
            sides[split.rises] = sides.get(split.rises) or each_item or p_value <= joint_level
    return directions


def _counts(database: Database, history: Table, raised: Table) -> dict[tuple[str, int | None], _Counts]:
    rows = database.rows(sql.load("insights/alerts_days"), history=history, raised=raised)
    found: dict[tuple[str, int | None], _Counts] = defaultdict(_Counts)
    for item_id, matter, day, reviews, is_recent in rows.tuples:
        counts = found[item_id, matter]
        counts.by_day[day] = reviews
        if is_recent:
            counts.recent_days.add(day)
    return found


def _onset(reviews: _Counts, raising: _Counts, rises: bool) -> _Onset | None:
    """The likeliest first day of a shift, unless the shift is over."""
    first = date.min
    splits = _splits(reviews, raising, first)
    since = _likeliest(splits, rises)
    if since and since not in reviews.recent_days:
        # It began before every window. A further step since then would be the news.
        later = _splits(reviews, raising, since)
        step = _likeliest({day: split for day, split in later.items() if day in reviews.recent_days}, rises)
        if step and later[step].p_value() <= FURTHER_LEVEL:
            first, since, splits = since, step, later
    if not since or any(splits[since].is_undone_in(split) for day, split in splits.items() if day > since):
        return None
    return _Onset(since, splits[since], first)


def _splits(reviews: _Counts, raising: _Counts, first: date) -> dict[date, Split]:
    """The reviews from the `first` day on, parted at each day that leaves enough before it."""
    days = sorted((day for day in reviews.by_day if day >= first), reverse=True)
    totals = sum(raising.by_day[day] for day in days), sum(reviews.by_day[day] for day in days)
    splits, recent_raising, recent = {}, 0, 0
    for day in days:
        recent_raising, recent = recent_raising + raising.by_day[day], recent + reviews.by_day[day]
        if recent <= WINDOWS["busy_share"] * totals[1]:
            splits[day] = Split(recent_raising, recent, *totals)
    return splits


def _likeliest(splits: dict[date, Split], rises: bool) -> date | None:
    days = (day for day, split in splits.items() if split.rises == rises and is_news(split))
    return max(days, key=lambda day: splits[day].log_likelihood_ratio(), default=None)


def is_news(split: Split) -> bool:
    low, high = sorted((split.before, split.lately))
    return high > LEAST_RATIO * low or high - low >= LEAST_DIFFERENCE


def _among_like_reviews(
    database: Database, history: Table, raised: Table, onsets: list[tuple[_Key, _Onset]]
) -> Iterator[tuple[_Key, _Onset]]:
    """Those that also show between reviews of one item and of like length, by Mantel and Haenszel's test.

    Longer reviews raise more of everything, and in a pool, an item that always had a fault may just be reviewed later.
    """
    if not onsets:
        return
    sums = database.rows(
        sql.load("insights/alerts_strata"),
        history=history,
        raised=raised,
        items=[item_id for (item_id, _), _ in onsets],
        matters=[matter for (_, matter), _ in onsets],
        firsts=[onset.first for _, onset in onsets],
        days=[onset.since for _, onset in onsets],
    )
    for place, excess, variance, weight in sums.tuples:
        split = onsets[place][1].split
        p_value = NormalDist().cdf((-excess if split.rises else excess) / sqrt(variance))
        if p_value <= STRATA_LEVEL and excess / weight / (split.lately - split.before) >= LEAST_KEPT:
            yield onsets[place]
