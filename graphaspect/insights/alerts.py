"""What is new, rising or falling in items' reviews, most important first."""

from collections.abc import Sequence
from datetime import date
from math import log
from typing import Any, NamedTuple

from graphaspect import sql
from graphaspect.insights import quotes
from graphaspect.insights.alert_versions import first_versions
from graphaspect.insights.selected import select_reviews
from graphaspect.insights.selection_notes import selection_notes
from graphaspect.insights.shares import Split
from graphaspect.insights.shifts import Findings, Shift, shifts_in
from graphaspect.insights.theme_lookup import NO_THEMES_YET, awaits_themes
from graphaspect.insights.theme_quotes import theme_quotes
from graphaspect.rows import Rows
from graphaspect.store.database import Database
from graphaspect.store.selection import Selection, Table

# All set by judgement.
NEW_RATIO = 20  # a matter is new if its share grew so many times, and no more earlier reviews raised it than...
NEW_REVIEWS = 2
EXPLAINED = 0.5  # an aspect has no alert of its own where its themes' alerts account for this much of its shift
QUOTED_REVIEWS, CANDIDATES = 40, 12  # a quote is from so many latest reviews; for an aspect, so many sentences are read
# What is worse for the item comes first.
ORDER = {("complaint", True): 0, ("praise", False): 1, ("complaint", False): 2, ("praise", True): 3}

_MATTERS = """
    SELECT theme_id AS matter, theme_id, name, aspect, opinion FROM main.themes
    UNION ALL SELECT -1 - aspect_id, NULL, aspect, aspect, 'complaint' FROM _internal.aspects"""
_NAMES = "SELECT item_id, name FROM _internal.items WHERE item_id IN (SELECT unnest($items::VARCHAR[]))"
_LATEST = """
    SELECT shift, shift::VARCHAR AS part, matter, row, review_id, stars
    FROM (
        FROM $behind WHERE rises AND day >= since
        QUALIFY row_number() OVER (PARTITION BY shift ORDER BY day DESC, review_id) <= $latest_reviews
    ) JOIN (SELECT review_id, stars FROM _internal.reviews) USING (review_id)"""
_EXTENT = """
    SELECT count(DISTINCT item_id) FILTER (step IS NOT NULL), max(day),
           (SELECT count(*) FROM $reviews WHERE date IS NULL AND is_read)
    FROM $history"""


class Alert(NamedTuple):
    item_id: str
    item_name: str
    theme_id: int | None  # None for the complaints about an aspect
    name: str  # the theme's, or the aspect's
    aspect: str | None
    opinion: str
    kind: str  # new, rising or falling
    worse: bool
    since: date
    until: date
    version: str | None
    share_before: float
    share_lately: float
    raised_before: int
    raised_lately: int
    reviews_before: int
    reviews_lately: int
    quote: str | None
    review_id: int | None


class Alerts(Rows):
    """A row for each alert. `items` counts those with reviews enough to test, and `latest` is the last day."""

    def __init__(self, found: Sequence[Alert], items: int, latest: date | None, notes: list[str]) -> None:
        super().__init__(Alert._fields, map(tuple, found), notes)
        self.items, self.latest = items, latest


def alerts(database: Database, selection: Selection) -> Alerts:
    with select_reviews(database, selection) as reviews, shifts_in(database, reviews) as findings:
        described = alerts_of(database, findings)
        ((items, latest, undated),) = database.rows(_EXTENT, reviews=reviews, history=findings.history)
    if selection.group:  # a value may be spelled like an item's id
        described = [alert._replace(item_name=alert.item_id) for alert in described]
    notes = selection_notes(database, selection)
    if awaits_themes(database):
        notes.append(f"Only aspects were checked. {NO_THEMES_YET}")
    if undated:
        notes.append(f"Left out for want of a date: {undated:,} of the reviews.")
    return Alerts(described, items, latest, notes)


def alerts_of(database: Database, findings: Findings) -> list[Alert]:
    if not (found := findings.shifts):
        return []
    with database.staged(
        sql.load("insights/alerts_reviews"),
        raised=findings.raised,
        items=[shift.item_id for shift in found],
        matters=[shift.matter for shift in found],
        days=[shift.since for shift in found],
        rises=[shift.split.rises for shift in found],
    ) as behind:
        repeated = _told_by_themes(database, behind, found)
        versions = first_versions(database, findings.history, behind, found)
        quoted = _quotes(database, behind, found)
    matters = {record.pop("matter"): record for record in database.rows(_MATTERS).dicts()}
    names = dict(database.rows(_NAMES, items=list({shift.item_id for shift in found})).tuples)
    ordered = sorted(
        (
            precedence(shift.split, matters[shift.matter]["opinion"]),
            shift.item_id,
            matters[shift.matter]["name"],
            place,
        )
        for place, shift in enumerate(found)
        if place not in repeated
    )
    return [
        Alert(
            item_name=names.get(item_id, item_id),  # a group's value has no other name
            item_id=item_id,
            since=found[place].since,
            until=found[place].until,
            version=versions.get(place),
            **matters[found[place].matter],
            **figures_of(found[place].split, matters[found[place].matter]["opinion"]),
            **quoted.get(place, {"quote": None, "review_id": None}),
        )
        for _, item_id, _, place in ordered
    ]


def _quotes(database: Database, behind: Table, found: list[Shift]) -> dict[int, dict[str, Any]]:
    """By its place, a recent sentence for each shift that rises."""
    rising = {place: shift for place, shift in enumerate(found) if shift.split.rises}
    # To count each as one review reads all of its latest ones, however many other alerts there are.
    themes = {(str(place), shift.matter): 1 for place, shift in rising.items() if shift.aspect_id is None}
    with database.staged(_LATEST, behind=behind, latest_reviews=QUOTED_REVIEWS) as latest:
        quoted = [(int(key[0]), *quote[:2]) for key, quote in theme_quotes(database, latest, themes, themes).items()]
        if len(themes) < len(rising):
            quoted += database.rows(
                sql.load("insights/alerts_quotes"),
                latest=latest,
                candidates=CANDIDATES,
                longest=quotes.LONGEST,
                garbled=quotes.GARBLED,
                **quotes.LENGTH_PENALTY,
                **quotes.MENTION_PENALTIES,
            ).tuples
    return {place: {"quote": quote, "review_id": review_id} for place, quote, review_id in quoted}


def _told_by_themes(database: Database, behind: Table, found: list[Shift]) -> set[int]:
    """The places of the aspects' shifts that only repeat those of their themes."""
    repeated = set()
    for place, recent, reviews in database.rows(sql.load("insights/alerts_overlaps"), behind=behind):
        whole = found[place].split
        part = whole._replace(recent_raising=recent, raising=reviews)
        if (part.lately - part.before) / (whole.lately - whole.before) >= EXPLAINED:
            repeated.add(place)
    return repeated


def precedence(split: Split, opinion: str) -> tuple[int, float]:
    """Of one kind, the greatest difference in shares times the log of their ratio: 1% to 14% outweighs 30% to 45%."""
    before, lately = (
        (split.earlier_raising + 0.5) / (split.earlier + 1),
        (split.recent_raising + 0.5) / (split.recent + 1),
    )
    return ORDER[opinion, split.rises], -(split.lately - split.before) * log(lately / before)


def figures_of(split: Split, opinion: str) -> dict[str, Any]:
    """What kind of change it is, with its shares and the counts behind them."""
    is_new = split.earlier_raising <= NEW_REVIEWS and split.lately >= NEW_RATIO * split.before
    return {
        "kind": "new" if is_new else "rising" if split.rises else "falling",
        "worse": split.rises == (opinion == "complaint"),
        "share_before": round(split.before, 6),
        "share_lately": round(split.lately, 6),
        "raised_before": split.earlier_raising,
        "raised_lately": split.recent_raising,
        "reviews_before": split.earlier,
        "reviews_lately": split.recent,
    }
