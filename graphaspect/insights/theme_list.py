"""The themes of a selection, as `themes` lists them."""

from collections.abc import Container
from functools import partial
from typing import Any

from graphaspect.insights.segments import natural_order
from graphaspect.insights.selection_notes import selection_notes
from graphaspect.insights.theme_figures import Figures, by_importance, theme_figures
from graphaspect.insights.theme_lookup import COMPLAINT, PRAISE, has_themes, why_no_themes
from graphaspect.insights.theme_quotes import Quote, theme_quotes
from graphaspect.insights.theme_sums import Key, Reach, Tally, reach_in, tally
from graphaspect.insights.theme_trends import theme_shifts
from graphaspect.rows import FirstRows
from graphaspect.store.database import Database
from graphaspect.store.opening import alongside
from graphaspect.store.selection import Selection

_PARTS = "FROM _internal.parts($selection.arguments, pooled := $pooled)"


def theme_list(
    database: Database,
    selection: Selection,
    *,
    aspect: str | None = None,
    praise: bool = False,
    top: int | None = None,
    quoted: bool = True,
) -> FirstRows:
    """A row for each of the `top` themes. Under a group there is one for each value too, which is its `item_id`."""
    grouped, opinion = selection.group is not None, PRAISE if praise else COMPLAINT
    with alongside(database, partial(theme_shifts, selection=selection, pooled=not grouped, opinion=opinion)) as shifts:
        sums = tally(database, selection, pooled=not grouped, opinion=opinion)
        field = _field(database, selection, sums, opinion)
        ids = [theme.theme_id for theme in by_importance(database, sums) if aspect in (None, theme.aspect)]
        places = {theme_id: place for place, theme_id in enumerate(ids[:top])}
        quotes = _quotes(database, selection, sums, places) if quoted else {}
    figures = theme_figures(database, sums, shifts.result(), field, with_absent=grouped)
    orders = {part: natural_order(part) for part in sums.texts}
    keys = sorted((key for key in figures if key[1] in places), key=lambda key: (places[key[1]], orders[key[0]]))
    rows = [(key[0], *figures[key], *quotes.get(key, Quote())) for key in keys]
    columns, first = ["item_id", *Figures._fields, *Quote._fields], 0 if grouped else 1
    notes = selection_notes(database, selection)
    if not rows and (sums.texts or not notes):
        notes.append(_why_none(database, aspect, praise))
    return FirstRows(columns[first:], (row[first:] for row in rows), len(ids), notes)


def item_themes(database: Database, selection: Selection) -> list[dict[str, Any]]:
    """Every theme of each selected item, with its item_id and figures: the costliest first, then the commonest."""
    shifts = theme_shifts(database, selection, pooled=False, each_part=True)
    sums = tally(database, selection, pooled=False)
    figures = theme_figures(database, sums, shifts, _field(database, selection, sums))
    ordered = sorted(figures.items(), key=lambda entry: (-(entry[1].cost or 0), -entry[1].reviews))
    return [{"item_id": item_id, **own._asdict()} for (item_id, _), own in ordered]


def _quotes(database: Database, selection: Selection, sums: Tally, themes: Container[int]) -> dict[Key, Quote]:
    sizes = {key: reach.reviews for key, reach in sums.reach.items()}
    with database.staged(_PARTS, selection=selection, pooled=selection.group is None) as reviews:
        return theme_quotes(database, reviews, sizes, (key for key in sizes if key[1] in themes))


def _field(database: Database, selection: Selection, sums: Tally, opinion: int | None = None) -> dict[int, Reach]:
    """Each theme's reach among a part and its rivals: a group's other values, or else the other items."""
    if selection.group is None and selection.items is None:
        return {}
    if selection.subjects is None:
        return sums.together()
    reach = reach_in(database, selection.of_subjects(None), pooled=True, opinion=opinion)
    return {theme_id: own for (_, theme_id), own in reach.items()}


def _why_none(database: Database, aspect: str | None, praise: bool) -> str:
    if not has_themes(database):
        return why_no_themes(database)
    opinion, about = "praise" if praise else "complaint", f" about {aspect}" if aspect else ""
    return f"These reviews have no theme of {opinion}{about}. `reviews --opinion {opinion}` lists single ones."
