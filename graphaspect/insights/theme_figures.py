"""Each theme's reach, cost and trend in some reviews, and how its share differs from that in the others."""

from collections import defaultdict
from collections.abc import Mapping
from math import fsum
from typing import NamedTuple, TypeVar

from graphaspect.insights.shares import Split
from graphaspect.insights.theme_lookup import OPINIONS
from graphaspect.insights.theme_sums import Cost, Key, Reach, Tally
from graphaspect.insights.weaknesses import LEAST_RATIO
from graphaspect.rows import Row
from graphaspect.store.database import Database

Tested = TypeVar("Tested")
# Both set by judgement.
FALSE_MARKS = 0.1  # the chance of any false difference in a list
FEWEST_REVIEWS = 3  # that raise a theme, on the side where it is commoner


class Figures(NamedTuple):
    theme_id: int
    name: str
    aspect: str | None
    opinion: str
    reviews: int
    texts: int
    share: float
    mean_stars: float | None
    cost: float | None  # None for praise
    cost_low: float | None
    cost_high: float | None
    trend: str | None  # rising or falling
    share_before: float | None  # None without a trend
    share_lately: float | None
    others_share: float | None
    versus_others: str | None  # more or less


def theme_figures(
    database: Database,
    tally: Tally,
    shifts: Mapping[Key, Split],
    field: Mapping[int, Reach],
    *,
    with_absent: bool = False,
) -> dict[Key, Figures]:
    """The figures by part and theme, in the order of `by_importance`.

    `field` has each theme's reach among a part's own reviews and the others'. `with_absent` adds the themes that a part
    lacks beyond chance, and bounds false marks for all the parts together.
    """
    themes = _themes(database)
    theme_weights: dict[int, float] = {}
    for opinion in OPINIONS:
        # A theme that these reviews lack could have been marked too, so it counts as a test.
        tested = (one for one in themes if themes[one].opinion == opinion)
        theme_weights |= _weights({one: field[one].reviews if one in field else 0 for one in tested})
    part_weights = _weights(tally.texts)
    raising_parts = defaultdict(list)
    for part, theme_id in tally.reach:
        raising_parts[theme_id].append(part)
    found = {}
    for theme in by_importance(database, tally):
        theme_id, is_complaint = theme.theme_id, theme.opinion == "complaint"
        for part in tally.texts if with_absent else raising_parts[theme_id]:
            key = part, theme_id
            reach = tally.reach.get(key) or Reach(0, tally.texts[part], 0.0, None)
            level = FALSE_MARKS * theme_weights[theme_id] * (part_weights[part] if with_absent else 1)
            others_share, versus = _against_others(reach, field.get(theme_id), level)
            if reach.reviews or versus:
                cost = tally.costs.get(key, Cost())[1:] if is_complaint else (None, None, None)
                found[key] = Figures._make([*theme, *reach, *cost, *_trend(shifts.get(key)), others_share, versus])
    return found


def _weights(sizes: Mapping[Tested, int]) -> dict[Tested, float]:
    """Each test's share of the chance of a false mark: half is spread evenly, and half goes where the reviews are."""
    total = sum(sizes.values()) or 1
    return {tested: (1 / len(sizes) + size / total) / 2 for tested, size in sizes.items()}


def by_importance(database: Database, tally: Tally) -> list[Row]:
    """The themes that are raised, those that cost most in all first, and then the commonest."""
    lost = defaultdict[int, list[float]](list)
    for (_, theme_id), cost in tally.costs.items():
        lost[theme_id].append(cost.lost)
    reach = tally.together()
    themes = _themes(database)
    ids = sorted(reach, key=lambda one: (-fsum(lost[one]), -reach[one].reviews, themes[one].name, one))
    return [themes[theme_id] for theme_id in ids]


def _themes(database: Database) -> dict[int, Row]:
    return {row.theme_id: row for row in database.rows("SELECT theme_id, name, aspect, opinion FROM main.themes")}


def _trend(shift: Split | None) -> tuple[str | None, float | None, float | None]:
    if shift is None:
        return None, None, None
    return "rising" if shift.rises else "falling", round(shift.before, 6), round(shift.lately, 6)


def _against_others(own: Reach, field: Reach | None, level: float) -> tuple[float | None, str | None]:
    if field is None or field.texts <= own.texts:
        return None, None
    split = Split(own.reviews, own.texts, field.reviews, field.texts)
    return round(split.before, 6), None if not _differs(split, level) else "more" if split.rises else "less"


def _differs(split: Split, level: float) -> bool:
    """Whether the two shares differ by enough to matter, and by more than chance gives at this two-sided level."""
    lower, higher = sorted((split.before, split.lately))
    raising = split.recent_raising if split.rises else split.earlier_raising
    return raising >= FEWEST_REVIEWS and higher >= LEAST_RATIO * lower and split.p_value() < level / 2
