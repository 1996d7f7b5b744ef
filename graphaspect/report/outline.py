"""The part of a report's data that stays plain JSON: what it is about, its names, and what it leaves out."""

from collections.abc import Sequence, Set
from typing import Any

from graphaspect.insights.opinions import MOST_REVIEWS_QUOTED
from graphaspect.insights.theme_lookup import awaits_themes
from graphaspect.report import contacts, model_charts, names, theme_rows
from graphaspect.report.items import Item
from graphaspect.report.rules import rules
from graphaspect.report.segment_filters import SegmentFilter
from graphaspect.store.database import Database
from graphaspect.store.selection import ALL, Selection

Outline = dict[str, Any]

_UNSELECTED = (
    "Reviews that were not selected for this report, except from topics and errors. With no filter, an item is "
    "still set against any items that were not selected."
)
_SUMMARY = """
    SELECT count(*) AS reviews, count(stars) AS withStars, count(date) AS withDates, count(DISTINCT item_id) AS items,
           min(date)::DATE::VARCHAR AS first, max(date)::DATE::VARCHAR AS last
    FROM _internal.reviews WHERE $selection"""


def outline(
    database: Database,
    selection: Selection,
    title: str | None,
    aspects: list[str],
    priorities: dict[str, float],
    items: list[Item],
    themes: list[dict[str, Any]],
    segments: Sequence[SegmentFilter],
) -> Outline:
    summary = database.rows(_SUMMARY, selection=selection).dicts()[0]
    numbers = {aspect: number for number, aspect in enumerate([*aspects, None])}
    return {
        "title": (title or "").strip() or _title(database, items),
        "summary": summary
        | {
            "selection": _in_words(selection),
            "awaitsThemes": awaits_themes(database),
            "isSelection": selection != ALL,
            "largestItem": max(item.standing["reviews"] for item in items),
        },
        "aspects": aspects,
        "priorities": [sum(n for asked, n in priorities.items() if asked.strip().lower() == name) for name in aspects],
        "items": [item.shown for item in items],
        "themes": [theme | {"aspect": numbers[theme["aspect"]]} for theme in themes],
        "segments": [segment.shown() for segment in segments],
        "rules": rules(database),
        "topics": model_charts.topics(database),
        "errors": model_charts.errors(database),
    }


def completed(front: Outline, held: int, detailed: int, unused_keys: list[str], private_words: Set[str]) -> Outline:
    """The outline once it is known which reviews the page holds."""
    return front | {
        "summary": front["summary"] | {"held": held},
        "themes": [theme | {"name": contacts.without(private_words, theme["name"])} for theme in front["themes"]],
        "topics": [
            topic | {"words": [contacts.without(private_words, word) for word in topic["words"]]}
            for topic in front["topics"]
        ],
        "leftOut": _left_out(front, held, detailed, unused_keys),
    }


def _title(database: Database, items: list[Item]) -> str:
    if len(items) > 1:
        return names.TITLE
    from_column = database.value("SELECT from_column FROM _internal.items WHERE item_id = $id", id=items[0].item_id)
    return names.title_of(items[0].shown["name"], from_column)


def _in_words(selection: Selection) -> str:
    """The selection apart from its items, for a reader who has never seen its options."""
    parts = [
        f"{key} {' or '.join(name or 'not given' for name in names.value_names(key, values))}"
        for key, values in selection.where
    ]
    if selection.stars:
        parts.append(f"{' to '.join(map(str, dict.fromkeys(selection.stars)))} stars")
    if selection.since:
        parts.append(f"from {selection.since.date()}")
    if selection.until:
        parts.append(f"up to {selection.until.date()}")
    return ", ".join(parts)


def _left_out(front: Outline, held: int, detailed: int, unused_keys: list[str]) -> list[str]:
    summary, rows = front["summary"], len(front["items"])
    reviews, total, dated, quoted = summary["reviews"], summary["items"], summary["withDates"], MOST_REVIEWS_QUOTED
    reason = "To keep the file small, only the best placed and the most reviewed have"
    notes = [
        (rows < total, f"{total - rows:,} of the {total:,} items. {reason} a row."),
        (detailed < rows, f"The changes and quotes of {total - detailed:,} of the {total:,} items. {reason} them."),
        (held < reviews, f"The text of {reviews - held:,} of the {reviews:,} reviews, which did not fit."),
        (summary["awaitsThemes"], "Themes, which are found when reviews are next added, or by a refit."),
        (detailed > theme_rows.FEW_ITEMS, "An item's lesser themes, unless a filter is set."),
        (summary["isSelection"], _UNSELECTED),
        (True, "Authors. E-mail addresses and phone numbers are masked, like this: •••••."),
        (
            unused_keys,
            f"Filters for what is different in nearly every review, or names authors: {', '.join(unused_keys)}.",
        ),
        (summary["largestItem"] > quoted, f"From an aspect's quotes, all but an item's latest {quoted:,} reviews."),
        (0 < dated < reviews, f"From trends, the reviews with no date: {reviews - dated:,}."),
        (not dated, "Trends, as no review has a date."),
        (not front["topics"], "Topics, as no topic model has been fitted."),
        (not front["errors"], "The error plot, which needs more reviews that rate the aspects themselves."),
    ]
    return [note for applies, note in notes if applies]
