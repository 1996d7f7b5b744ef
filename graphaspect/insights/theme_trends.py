"""Themes over time: their shares by period, and the shifts that `alerts` would name."""

from collections.abc import Set
from contextlib import AbstractContextManager

from graphaspect.insights.shares import Split
from graphaspect.insights.shifts import shifts_in
from graphaspect.insights.theme_sums import Key
from graphaspect.insights.trends import calendar_periods
from graphaspect.store.database import Database
from graphaspect.store.selection import Selection, Table

_PARTS = """
    SELECT row, review_id, part AS item_id, date, stars, is_read
    FROM _internal.parts($selection.arguments, pooled := $pooled)"""
_THEMES = "SELECT theme_id FROM _internal.themes WHERE $opinion IS NULL OR opinion = $opinion"
_SHARES = """
    SELECT theme_id, name, aspect, opinion, $unit::VARCHAR AS unit, period, reviews, texts, share
    FROM theme_trends(unit := $unit, $selection.arguments, pooled := true) ORDER BY theme_id, period"""


def theme_shifts(
    database: Database,
    selection: Selection,
    *,
    pooled: bool,
    opinion: int | None = None,
    each_part: bool = False,
    among: Set[int] | None = None,
) -> dict[Key, Split]:
    """The reviews before and since each shift. `pooled` reviews are tested as those of one item are.

    With `each_part`, false alarms are bounded for each part, not for all. `among` names the only themes wanted.
    """
    themes = {theme_id for (theme_id,) in database.rows(_THEMES, opinion=opinion).tuples}
    if not (themes := themes if among is None else themes & among):
        return {}
    with (
        database.staged(_PARTS, selection=selection, pooled=pooled) as reviews,
        shifts_in(database, reviews, each_item=each_part, matters=themes) as findings,
    ):
        return {(shift.item_id, shift.matter): shift.split for shift in findings.shifts}


def shares_over_time(database: Database, selection: Selection) -> AbstractContextManager[Table]:
    """Each theme's share of all the selected reviews, by the unit of time that suits them."""
    with (
        database.staged(_PARTS, selection=selection, pooled=True) as reviews,
        calendar_periods(database, reviews) as periods,
    ):
        unit = database.value("SELECT min(unit) FROM $periods", periods=periods)
    return database.staged(_SHARES, selection=selection, unit=unit or "year")
