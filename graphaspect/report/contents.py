"""What a report holds, as plain data for its scripts, cut to the room that a page has."""

from bisect import bisect_right
from collections.abc import Iterable, Mapping
from itertools import accumulate
from typing import Any

from graphaspect.errors import GraphAspectError
from graphaspect.report import details, models, page, words
from graphaspect.store import aspects, insights, ranking, report
from graphaspect.store.database import Database

MOST_BYTES = 14_500_000
RANKING_SHARE = 0.6  # of the room, at most; the rest is for trends and quotes
MOST_DETAILED_CELLS = 20_000  # items x aspects; more would never fit, so they aren't worked out


def gather(database: Database, priorities: dict[str, float] | None, title: str | None) -> dict[str, Any]:
    summary, names = report.summary(database), aspects.names(database)
    if not summary["reviews"]:
        raise GraphAspectError("This store has no reviews to report on. Run `graphaspect ingest FILE` first.")
    priorities = dict.fromkeys(names, 1.0) if priorities is None else priorities
    items = _items(database, priorities)
    data = {
        "title": (title or "").strip() or _title(items),
        "summary": summary,
        "aspects": names,
        "priorities": [sum(n for asked, n in priorities.items() if asked.strip().lower() == name) for name in names],
        "words": words.laid_out(database, names),
        "topics": models.topics(database),
        "errors": models.errors(database),
    }
    room = MOST_BYTES - len(page.render(data))
    kept, used = _fitting(_by_prominence(items), int(room * RANKING_SHARE))
    wanted = [item["id"] for item in kept[: MOST_DETAILED_CELLS // len(names)]]
    found = details.of_items(database, wanted, names, everything=len(wanted) == summary["items"])
    detailed, _ = _fitting(found, room - used)
    for item, detail in zip(kept, detailed, strict=False):
        item["detail"] = detail
    ids = {item["id"] for item in kept}
    left_out = _left_out(summary, kept, len(detailed), data)
    return data | {"items": [item for item in items if item["id"] in ids], "left_out": left_out}


def _items(database: Database, priorities: dict[str, float]) -> list[dict[str, Any]]:
    ranked = {row.item_id: row for row in ranking.rank(database, priorities, "score", None, 1, None)}
    return [
        {"id": row.item_id, "name": row.name, "place": row.place, "reviews": row.reviews, "mean": row.mean_stars} | own
        for own in report.item_stars(database).dicts()
        if (row := ranked.get(own.pop("item_id")))
    ]


def _title(items: list[dict[str, Any]]) -> str:
    return str(items[0]["name"]) if len(items) == 1 else f"What reviewers say about {len(items):,} items"


def _by_prominence(items: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """The best placed and the most reviewed by turns: these are the items that a reader opens."""
    most_reviewed = enumerate(sorted(items, key=lambda item: -item["reviews"]), 1)
    return [item for _, item in sorted(most_reviewed, key=lambda pair: min(pair[0], pair[1]["place"]))]


def _fitting(entries: Iterable[dict[str, Any]], room: int) -> tuple[list[dict[str, Any]], int]:
    """The first entries that fit in so many bytes, and the bytes that they take."""
    entries = list(entries)
    ends = [0, *accumulate(len(page.embedded(entry).encode()) + len(',"detail":') for entry in entries)]
    count = bisect_right(ends, room) - 1
    return entries[:count], ends[count]


def _left_out(
    summary: Mapping[str, Any], kept: list[dict[str, Any]], detailed: int, data: Mapping[str, Any]
) -> list[str]:
    total, undated = summary["items"], summary["reviews"] - summary["with_dates"]
    reason = "To keep the file small, only the best placed and the most reviewed have"
    quotes = details.quotes_a_side(min(len(kept), MOST_DETAILED_CELLS // len(data["aspects"])), len(data["aspects"]))
    notes = {
        f"{total - len(kept):,} of the {total:,} items. {reason} a row.": len(kept) < total,
        f"The trends and quotes of {total - detailed:,} of the {total:,} items. {reason} them.": detailed < len(kept),
        f"Whole reviews and their authors. Each aspect of an item has at most {quotes} of praise and {quotes} of "
        "fault quoted.": True,
        f"From quotes and phrases, all but an item's latest {insights.MOST_REVIEWS_HEARD:,} reviews.": any(
            item["reviews"] > insights.MOST_REVIEWS_HEARD for item in kept
        ),
        f"From trends, the reviews with no date: {undated:,} of {summary['reviews']:,}.": undated,
        f"From the word graph, all but the {len(data['words']['nodes']):,} most telling words and their strongest "
        "links.": data["words"]["nodes"],
        "Topics, as no topic model has been fitted.": not data["topics"],
        "The error plot, which needs held-out reviews that rate the aspects.": not data["errors"],
    }
    return [note for note, applies in notes.items() if applies]
