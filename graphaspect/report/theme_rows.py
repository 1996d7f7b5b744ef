"""Themes with their figures, as the rows [theme_id, reviews, cost, others' share, versus others, trend, quote]."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from typing import Any

from graphaspect import sql
from graphaspect.insights.theme_figures import Figures, theme_figures
from graphaspect.insights.theme_quotes import theme_quotes
from graphaspect.insights.theme_sums import Cost, Key, Reach, Tally, reach_in, tally
from graphaspect.insights.theme_trends import theme_shifts
from graphaspect.report.details import Quote
from graphaspect.store.database import Database
from graphaspect.store.selection import Selection

# Set by judgement, for the room that they take. Among many items, each keeps only its leading themes.
FEW_ITEMS = 50
LEADING = {"costliest": 8, "commonest": 2}
QUOTED, QUOTED_AMONG_MANY = {"complaint": 3, "praise": 3}, {"complaint": 2, "praise": 0}

_THEMES = """
    SELECT theme_id AS id, name, aspect, opinion FROM main.themes
    JOIN (SELECT theme_id, count(*) AS sentences FROM _internal.theme_sentences GROUP BY theme_id) USING (theme_id)
    ORDER BY sentences DESC, theme_id"""
_PARTS = "FROM _internal.parts($selection.arguments, pooled := $pooled)"


def themes_of_store(database: Database) -> list[dict[str, Any]]:
    """The commonest first: id, name, aspect, opinion."""
    return database.rows(_THEMES).dicts()


def of_items(database: Database, selection: Selection, items: int) -> dict[str, list[list[Any]]]:
    """Each item's rows. They have no trend, since the item's alerts tell that."""
    are_few = items <= FEW_ITEMS
    sums = tally(database, selection, pooled=False) if are_few else _leading(database, selection)
    figures = theme_figures(database, sums, {}, _field(database, selection))
    return _rows(database, selection, figures, QUOTED if are_few else QUOTED_AMONG_MANY, pooled=False)


def of_all(database: Database, selection: Selection) -> list[list[Any]]:
    sums, shifts = tally(database, selection, pooled=True), theme_shifts(database, selection, pooled=True)
    figures = theme_figures(database, sums, shifts, _field(database, selection) if selection.items else {})
    return _rows(database, selection, figures, QUOTED, pooled=True)[""]


def _field(database: Database, selection: Selection) -> dict[int, Reach]:
    reach = reach_in(database, selection.of_subjects(None), pooled=True, opinion=None)
    return {theme_id: own for (_, theme_id), own in reach.items()}


def _leading(database: Database, selection: Selection) -> Tally:
    rows = database.rows(sql.load("report/leading_themes"), selection=selection, **LEADING).tuples
    reach = {row[:2]: Reach(*row[2:6]) for row in rows}
    costs = {row[:2]: Cost(*row[6:]) for row in rows if row[6]}
    return Tally(reach, costs, {part: own.texts for (part, _), own in reach.items()})


def _rows(
    database: Database, selection: Selection, figures: Mapping[Key, Figures], quoted: Mapping[str, int], *, pooled: bool
) -> dict[str, list[list[Any]]]:
    """By part, the costliest first and then the commonest. So many of each opinion are `quoted`."""
    ordered = sorted(figures, key=lambda key: (-(figures[key].cost or 0), -figures[key].reviews))
    taken, wanted = Counter[tuple[str, str]](), {}
    for key in ordered:
        side = key[0], figures[key].opinion
        taken[side] += 1
        if taken[side] <= quoted[side[1]]:
            wanted[key] = figures[key].reviews
    with database.staged(_PARTS, selection=selection, pooled=pooled) as reviews:
        quotes = theme_quotes(database, reviews, wanted, wanted)
    rows = defaultdict(list)
    for key in ordered:
        own, quote = figures[key], Quote.of(quotes[key]._asdict()) if key in quotes else None
        rows[key[0]].append(
            [own.theme_id, own.reviews, own.cost, own.others_share, own.versus_others, own.trend, quote]
        )
    return rows
