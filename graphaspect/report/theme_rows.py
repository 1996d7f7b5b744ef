"""Themes with their figures, as the rows [theme_id, reviews, cost, others' share, versus others, trend, quote]."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from typing import Any

from graphaspect.insights.selected import select_reviews
from graphaspect.insights.theme_figures import Figures, theme_figures
from graphaspect.insights.theme_quotes import theme_quotes
from graphaspect.insights.theme_sums import Key, Raised, Tally, field_counts, raised_in, tally
from graphaspect.report.details import Quote
from graphaspect.store.database import Database
from graphaspect.store.selection import Selection

# Set by judgement, for the room that they take. Among many items, each keeps only its leading themes.
FEW_ITEMS = 50
COSTLIEST, COMMONEST_OF_ASPECT = 10, 2
QUOTED, QUOTED_AMONG_MANY = 10, 3  # of the complaints, and among few items of the praise too

_THEMES = """
    SELECT theme_id AS id, name, aspect, opinion FROM main.themes
    JOIN (SELECT theme_id, count(*) AS sentences FROM _internal.theme_sentences GROUP BY theme_id) USING (theme_id)
    ORDER BY sentences DESC, theme_id"""


def themes_of_store(database: Database) -> list[dict[str, Any]]:
    """The commonest first: id, name, aspect, opinion."""
    return database.rows(_THEMES).dicts()


def theme_rows(database: Database, selection: Selection, *, apart: bool) -> dict[str, list[list[Any]]]:
    """Each item's rows if they are counted `apart`, and else those of all together, under ''. The costliest come first."""
    field = field_counts(database, selection.of_subjects(None), None) if apart or selection.items else {}
    with select_reviews(database, selection) as reviews, raised_in(database, reviews, apart=apart) as raised:
        sums = tally(database, raised)
        are_few = len(sums.texts) <= FEW_ITEMS
        figures = theme_figures(database, sums if are_few else _leading(database, sums), field)
        ordered = dict(sorted(figures.items(), key=lambda entry: (-(entry[1].cost or 0), -entry[1].reviews)))
        quotes = _quotes(database, raised, ordered, are_few)
    rows = defaultdict(list)
    for key, own in ordered.items():
        against_others = own.others_share, own.versus_others
        rows[key[0]].append([own.theme_id, own.reviews, own.cost, *against_others, own.trend, quotes.get(key)])
    return rows


def _leading(database: Database, sums: Tally) -> Tally:
    """Each item's costliest themes, and the commonest of each aspect and opinion."""
    sides = {theme["id"]: (theme["aspect"], theme["opinion"]) for theme in themes_of_store(database)}
    taken, kept = Counter[Any](), set()
    for part, theme_id in sorted(sums.themes, key=lambda key: (-sums.themes[key].lost, key[1])):
        taken[part] += 1
        if taken[part] <= COSTLIEST and sums.themes[part, theme_id].lost:
            kept.add((part, theme_id))
    for part, theme_id in sorted(sums.themes, key=lambda key: (-sums.themes[key].reviews, key[1])):
        taken[part, sides[theme_id]] += 1
        if taken[part, sides[theme_id]] <= COMMONEST_OF_ASPECT:
            kept.add((part, theme_id))
    return sums._replace(themes={key: sums.themes[key] for key in kept})


def _quotes(database: Database, raised: Raised, ordered: Mapping[Key, Figures], are_few: bool) -> dict[Key, Any]:
    most = {"complaint": QUOTED, "praise": QUOTED} if are_few else {"complaint": QUOTED_AMONG_MANY, "praise": 0}
    taken, wanted = Counter[tuple[str, str]](), {}
    for key, own in ordered.items():
        taken[key[0], own.opinion] += 1
        if taken[key[0], own.opinion] <= most[own.opinion]:
            wanted[key] = own
    return {key: Quote.of(quote._asdict()) for key, quote in theme_quotes(database, raised, wanted).items()}
