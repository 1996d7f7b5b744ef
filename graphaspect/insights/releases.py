"""What each release changed: its reviews against those of the version before it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

from graphaspect.insights.alerts import figures_of, precedence
from graphaspect.insights.changes import Change, changes_in_stars, margin_of
from graphaspect.insights.segments import natural_order
from graphaspect.insights.selected import Selected
from graphaspect.insights.shares import Split
from graphaspect.insights.shifts import FALSE_ALARMS, FEWEST_REVIEWS, is_news
from graphaspect.insights.theme_sums import reach_in
from graphaspect.store.database import Database

Record = dict[str, Any]  # an item's, or here a version's, figures for one aspect

LEAST_SHARE_CHANGE = 0.02  # among thousands of reviews, less is real but no news; set by judgement

# Each version's reviews are its own second period, and the first of the next version.
_PERIODS = """
    SELECT review_id, later AS item_id, (item_id = later)::INTEGER AS period, stars
    FROM $reviews JOIN (SELECT unnest($earlier::VARCHAR[]) AS earlier, unnest($later::VARCHAR[]) AS later)
    ON item_id IN (earlier, later)"""


def release_changes(database: Database, selected: Selected, records: Sequence[Record]) -> list[Record]:
    """For each record: the `previous` of these versions, and the changes from it that are beyond chance."""
    versions = sorted({record["item_id"] for record in records}, key=natural_order)
    previous = {later: earlier for earlier, later in pairwise(versions)}
    pairs = {"earlier": versions[:-1], "later": versions[1:]}
    with database.staged(_PERIODS, reviews=selected.reviews, **pairs) as periods:
        found = [*_in_complaints(records, previous), *changes_in_stars(database, periods, selected.totals)]
    themes = _in_themes(database, selected, {record["item_id"]: record["texts"] for record in records}, previous)

    def of(version: str, aspect: str | None) -> list[Record]:
        own = [change._asdict() for change in found if (change.item_id, change.aspect) == (version, aspect)]
        return [
            {name: value for name, value in one.items() if name not in ("item_id", "aspect", "since")} for one in own
        ]

    return [
        {
            "previous": previous.get(record["item_id"]),
            "release_changes": of(record["item_id"], record["aspect"]),
            "mean_release_change": next(iter(of(record["item_id"], None)), None),
            "release_themes": themes.get(record["item_id"], []),
        }
        for record in records
    ]


def _in_themes(
    database: Database, selected: Selected, texts: dict[str, int], previous: dict[str, str]
) -> dict[str, list[Record]]:
    """Each release's themes that differ, in the order of alerts. False alarms are bounded for all of them together."""
    reach = reach_in(database, selected.selection, pooled=False, opinion=None)
    raising = Counter({key: own.reviews for key, own in reach.items()})
    themes = database.rows("SELECT theme_id, name, aspect, opinion FROM main.themes ORDER BY name, theme_id")
    found = {}
    for new, old in previous.items():
        if not (texts[new] and texts[old]):
            continue
        tested = []
        for theme in themes:
            lately, before = raising[new, theme.theme_id], raising[old, theme.theme_id]
            if lately + before >= FEWEST_REVIEWS:
                tested.append((theme, Split(lately, texts[new], lately + before, texts[new] + texts[old])))
        changed = [one for one in tested if is_news(one[1]) and one[1].p_value() < FALSE_ALARMS / 2 / len(tested)]
        changed.sort(key=lambda one: precedence(one[1], one[0].opinion))
        found[new] = [dict(theme) | figures_of(split, theme.opinion) for theme, split in changed]
    return found


def _in_complaints(records: Sequence[Record], previous: dict[str, str]) -> Iterator[Change]:
    """False alarms are bounded for all of a release's aspects together."""
    figures = {(record["item_id"], record["aspect"]): record for record in records}
    tests = len({aspect for _, aspect in figures})
    for (version, aspect), new in figures.items():
        old = figures.get((previous.get(version), aspect))
        if not (old and old["texts"] and new["texts"]):
            continue
        split = Split(new["faulted"], new["texts"], new["faulted"] + old["faulted"], new["texts"] + old["texts"])
        change = round(split.lately - split.before, 6)
        if abs(change) > LEAST_SHARE_CHANGE and split.p_value() < FALSE_ALARMS / 2 / tests:
            shares = old["faulted_share"], new["faulted_share"], change
            margin = margin_of(split.error(), step=0, tests=tests)
            yield Change(
                version, aspect, "faulted_share", new["first_date"], *shares, old["texts"], new["texts"], margin
            )
