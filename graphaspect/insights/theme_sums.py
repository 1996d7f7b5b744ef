"""How many reviews raise each theme, and the stars that they lose to it, from the store's macros."""

from collections import Counter
from typing import NamedTuple

from graphaspect.insights.theme_lookup import PRAISE
from graphaspect.store.database import Database
from graphaspect.store.selection import Selection

# A part and a theme_id. A part is an item or a group's value; where those are pooled, there is one part, ''.
Key = tuple[str, int]

_REACH = """
    SELECT part, theme_id, reviews, texts, share, mean_stars
    FROM _internal.theme_reach($selection.arguments, pooled := $pooled) WHERE $opinion IS NULL OR opinion = $opinion"""
_COSTS = """
    SELECT part, theme_id, lost, cost, cost_low, cost_high
    FROM _internal.stars_lost($selection.arguments, pooled := $pooled)"""
_TEXTS = """
    SELECT part, count(*) FROM _internal.parts($selection.arguments, pooled := $pooled) WHERE is_read GROUP BY part"""


class Reach(NamedTuple):
    reviews: int
    texts: int
    share: float
    mean_stars: float | None


class Cost(NamedTuple):
    lost: float = 0.0  # stars, by all the part's reviews together
    cost: float = 0.0
    low: float = 0.0
    high: float = 0.0


class Tally(NamedTuple):
    reach: dict[Key, Reach]
    costs: dict[Key, Cost]  # of the complaints that cost anything
    texts: dict[str, int]  # each part's reviews with text

    def together(self) -> dict[int, Reach]:
        """Each theme's reach in all the parts, without its mean stars."""
        raising, texts = Counter[int](), sum(self.texts.values())
        for (_, theme_id), reach in self.reach.items():
            raising[theme_id] += reach.reviews
        return {theme_id: Reach(count, texts, count / texts, None) for theme_id, count in raising.items()}


def tally(database: Database, selection: Selection, *, pooled: bool, opinion: int | None = None) -> Tally:
    texts = dict(database.rows(_TEXTS, selection=selection, pooled=pooled).tuples)
    costs = [] if opinion == PRAISE else database.rows(_COSTS, selection=selection, pooled=pooled).tuples
    return Tally(
        reach_in(database, selection, pooled=pooled, opinion=opinion),
        {(part, theme_id): Cost(*figures) for part, theme_id, *figures in costs},
        texts,
    )


def reach_in(database: Database, selection: Selection, *, pooled: bool, opinion: int | None) -> dict[Key, Reach]:
    rows = database.rows(_REACH, selection=selection, pooled=pooled, opinion=opinion)
    return {(part, theme_id): Reach(*figures) for part, theme_id, *figures in rows.tuples}
