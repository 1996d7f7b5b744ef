"""What `show` says of each item, in the shape that `assets/figures.js` gives it under filters.

    aspects[aspect]  cost, weakness, behind, othersShare, othersStars; and `weakest` is an aspect or null
    trends[aspect]   points, as [period, reviews, stars, low, high], in periods of `unit`
    changes          aspect, figure, since, before, lately, a recent quote; the first has `points` of its own figure
    alerts           as the command's rows, for themes
    themes           rows of `theme_rows`
    quotes[aspect]   praise and fault

Aspects go by number, and the number after the last stands for the overall stars.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any

from graphaspect.insights.alerts import Alert
from graphaspect.insights.assessments import assessments
from graphaspect.insights.changes import Change
from graphaspect.insights.lately import lately
from graphaspect.insights.selected import Selected
from graphaspect.insights.trends import trends
from graphaspect.insights.wordings import Wordings, wordings
from graphaspect.store.database import Database

Details = dict[str, dict[str, Any]]
Record = Mapping[str, Any]
# The columns of `trends` that make a point of each figure. A share's point counts the reviews that fault.
_POINTS = {
    "mean_stars": ("reviews", "stars", "low", "high"),
    "mention_stars": ("voiced", "mention_stars", "mention_low", "mention_high"),
    "faulted_share": ("faulted", "faulted_share"),
    "rated_stars": ("ratings", "rated_stars"),
}


@dataclass(frozen=True)
class Quote:
    text: str
    day: date | None
    review_id: int

    @classmethod
    def of(cls, row: Record | None) -> "Quote | None":
        return cls(row["quote"], row.get("date"), row["review_id"]) if row and row["quote"] else None


def of_items(database: Database, selected: Selected, aspects: list[str], most_quotes: int) -> Details:
    """The details by item_id, without their themes."""
    numbers = {aspect: number for number, aspect in enumerate([*aspects, None])}
    found: Details = defaultdict(
        lambda: {
            "aspects": [],
            "weakest": None,
            "trends": [[] for _ in numbers],
            "quotes": [{"praise": [], "fault": []} for _ in aspects],
            **{name: [] for name in ("changes", "alerts", "themes")},
        }
    )
    for row in assessments(database, selected):
        _add_assessment(found[row["item_id"]], row)
    changed, alerts = lately(database, selected)
    worded = wordings(database, selected, changed, most_quotes=most_quotes)
    # Among many items, stars are rounded as they are shown, to save room. Either way they are rounded only once.
    periods, digits = defaultdict(list), 6 if most_quotes > 1 else 1
    for row in trends(database, selected).dicts():
        found[row["item_id"]]["unit"] = row["unit"]
        periods[row["item_id"], row["aspect"]].append(row)
    for (item_id, aspect), rows in periods.items():
        found[item_id]["trends"][numbers[aspect]] = _points(rows, "mention_stars" if aspect else "mean_stars", digits)
    for change in sorted(changed, key=_is_better):
        own = found[change.item_id]["changes"]
        points = [] if own else _points(periods[change.item_id, change.aspect], change.figure, digits)
        own.append(_change(change, numbers, worded) | {"points": points})
    for alert in alerts:
        found[alert.item_id]["alerts"].append(alert_of(alert, numbers))
    add_quotes(found, worded, aspects)
    return found


def add_quotes(found: Details, worded: Wordings, aspects: list[str]) -> None:
    """Each side that has quotes here gets these, in place of any that it had."""
    by_side = defaultdict(list)
    for row in worded.quotes:
        by_side[row["item_id"], row["aspect"], row["side"]].append(Quote.of(row))
    for (item_id, aspect, side), quotes in by_side.items():
        if item_id in found:
            found[item_id]["quotes"][aspects.index(aspect)][side] = quotes


def alert_of(alert: Alert, numbers: Mapping[str | None, int]) -> dict[str, Any]:
    return {
        "theme": alert.theme_id,
        "aspect": numbers[alert.aspect],
        "kind": alert.kind,
        "worse": alert.worse,
        "since": alert.since,
        "before": alert.share_before,
        "lately": alert.share_lately,
        "raised": alert.raised_lately,
        "reviews": alert.reviews_lately,
        "version": alert.version,
        "quote": Quote.of(alert._asdict()),
    }


def _add_assessment(detail: dict[str, Any], row: Record) -> None:
    if row["weakest"]:
        detail["weakest"] = len(detail["aspects"])
    others = {"othersShare": row["others_faulted_share"], "othersStars": row["others_mention_stars"]}
    detail["aspects"].append({name: row[name] for name in ("cost", "weakness", "behind")} | others)


def _is_better(change: Change) -> bool:
    return (change.change < 0) == (change.figure == "faulted_share")


def _change(change: Change, numbers: Mapping[str | None, int], worded: Wordings) -> dict[str, Any]:
    figures = {name: getattr(change, name) for name in ("figure", "since", "before", "lately")}
    quote = Quote.of(worded.quote_for(change))
    return figures | {"aspect": numbers[change.aspect], "worse": not _is_better(change), "quote": quote}


def _points(rows: Sequence[Record], figure: str, stars_digits: int) -> list[list[Any]]:
    count, *values = _POINTS[figure]
    digits = 6 if figure == "faulted_share" else stars_digits
    return [
        [row["period"], row[count], *(round(row[value], digits) for value in values)]
        for row in rows
        if row[values[0]] is not None
    ]
