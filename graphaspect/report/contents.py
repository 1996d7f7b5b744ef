"""What a report holds, cut to the room that a page has: its outline, the store's figures, and the reviews."""

import json
from collections.abc import Mapping, Set
from datetime import date
from functools import partial
from typing import Any

import numpy as np

from graphaspect.errors import GraphAspectError
from graphaspect.insights.alerts import Alert, alerts
from graphaspect.insights.selected import select
from graphaspect.insights.selection_notes import why_empty
from graphaspect.insights.wordings import wordings
from graphaspect.report import contacts, details, held_reviews, outline, page, theme_rows
from graphaspect.report.details import Details, Quote
from graphaspect.report.held_reviews import Catalogue
from graphaspect.report.items import Item, ranked_items
from graphaspect.report.packing import pack
from graphaspect.report.segment_filters import segment_filters
from graphaspect.store import aspect_tables, reviews
from graphaspect.store.database import Database
from graphaspect.store.opening import alongside
from graphaspect.store.selection import ALL, Selection

MOST_BYTES = 14_950_000
# The rest are set by judgement.
MOST_FIGURE_BYTES = 6_000_000
MOST_DETAILED_CELLS = 20_000  # items x aspects; more would never fit, so they aren't worked out
MANY_CELLS = 3000  # beyond which each side of an aspect has one quote
MOST_ALERTS = 100  # of all the items together
SLACK, FIGURE_SLACK = 3000, 0.05  # bytes, and a share of the figures, for what changes once the reviews are known


def gather(
    database: Database, priorities: dict[str, float] | None, title: str | None, selection: Selection
) -> page.Contents:
    _refuse_empty(database, selection)
    aspects = aspect_tables.names(database)
    priorities = dict.fromkeys(aspects, 1.0) if priorities is None else priorities
    items = ranked_items(database, priorities, selection, len(aspects))
    themes = theme_rows.themes_of_store(database)
    segments, unused_keys = segment_filters(database, selection)
    front = outline.outline(database, selection, title, aspects, priorities, items, themes, segments)

    wanted = [item.item_id for item in sorted(items, key=lambda item: item.prominence)]
    wanted = wanted[: MOST_DETAILED_CELLS // len(aspects)]
    most_quotes = 3 if len(wanted) == 1 else 2 if len(wanted) * len(aspects) <= MANY_CELLS else 1
    detailing = selection if len(wanted) == front["summary"]["items"] else selection.of_subjects(tuple(wanted))
    with (
        alongside(database, partial(theme_rows.of_items, selection=detailing, items=len(wanted))) as themed,
        alongside(database, partial(_together, selection=selection, items=items, aspects=aspects)) as pooled,
        select(database, detailing) as selected,
    ):
        found = details.of_items(database, selected, aspects, most_quotes)
    together = pooled.result()
    found = {one: found[one] | {"themes": themed.result().get(one, [])} for one in wanted}
    while len(figures := _figures(items, found, together)) > MOST_FIGURE_BYTES and found:
        found = {one: found[one] for one in wanted[: int(0.9 * len(found) * MOST_FIGURE_BYTES / len(figures))]}

    room = MOST_BYTES - len(page.render(page.Contents(front, figures, ""))) - SLACK - int(FIGURE_SLACK * len(figures))
    catalogue = Catalogue([item.item_id for item in items], [theme["id"] for theme in themes], segments)
    held, packed = held_reviews.fitting(database, selection, catalogue, len(aspects), room)
    places = held.places()
    if len(places) < front["summary"]["reviews"]:
        _quote_held_reviews(database, found, list(places), aspects, most_quotes)
    front = outline.completed(front, len(places), len(found), unused_keys, held.private_words)
    return page.Contents(front, _figures(items, found, together, places, held.private_words), packed)


def _refuse_empty(database: Database, selection: Selection) -> None:
    if reviews.count(database, selection):
        return
    if selection != ALL:
        raise GraphAspectError(why_empty(database, selection))
    raise GraphAspectError("This store has no reviews to report on. Run `graphaspect ingest FILE` first.")


def _together(database: Database, selection: Selection, items: list[Item], aspects: list[str]) -> dict[str, Any] | None:
    """What `themes` and `alerts` say of all the items, if there are several."""
    if len(items) == 1:
        return None
    item_numbers = {item.item_id: number for number, item in enumerate(items)}
    numbers = {aspect: number for number, aspect in enumerate([*aspects, None])}
    found = [Alert(*row) for row in alerts(database, selection).tuples if row[0] in item_numbers][:MOST_ALERTS]
    return {
        "themes": theme_rows.of_all(database, selection),
        "alerts": [details.alert_of(alert, numbers) | {"item": item_numbers[alert.item_id]} for alert in found],
    }


def _quote_held_reviews(database: Database, found: Details, held: list[int], aspects: list[str], most: int) -> None:
    """A quote from the sample opens its whole review, so it goes before one from the other reviews."""
    with (
        database.lent({"review_id": np.array(held, np.int64)}) as among,
        select(database, Selection(among=among)) as selected,
    ):
        details.add_quotes(found, wordings(database, selected, most_quotes=most), aspects)


def _figures(
    items: list[Item],
    found: Details,
    together: dict[str, Any] | None,
    places: Mapping[int, int] | None = None,
    private_words: Set[str] = frozenset(),
) -> str:
    """The pack of figures. Each item's details are a line of JSON, which the page parses only when it is opened."""

    def plain(value: Quote | date) -> Any:
        if isinstance(value, date):
            return value.isoformat()
        return [contacts.without(private_words, value.text), value.day, (places or {}).get(value.review_id)]

    written = partial(json.dumps, default=plain, ensure_ascii=False, allow_nan=False, separators=(",", ":"))
    return pack(
        {
            "standings": written({name: [item.standing[name] for item in items] for name in items[0].standing}),
            "details": "\n".join(written(found.get(item.item_id)) for item in items),
            "together": written(together),
        }
    )
