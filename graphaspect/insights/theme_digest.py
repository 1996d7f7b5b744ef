"""The few complaints that an ingest ends with."""

from graphaspect.insights.theme_figures import Figures, by_importance, theme_figures
from graphaspect.insights.theme_lookup import COMPLAINT, has_themes
from graphaspect.insights.theme_sums import tally
from graphaspect.insights.theme_trends import theme_shifts
from graphaspect.rows import Rows
from graphaspect.store import reviews
from graphaspect.store.database import Database
from graphaspect.store.selection import ALL, Selection

MOST_COMPLAINTS = 5
SMALL_STORE = 20_000  # reviews, up to which the whole store's complaints take no time to speak of


def top_complaints(database: Database, new: Selection | None) -> tuple[Rows, bool]:
    """The costliest complaints, and whether they are of the `new` reviews alone. None stands for a dry run.

    A store's own list hardly moves with a small addition, so then the new reviews say more, and are quicker to read.
    """
    if new is None or not has_themes(database):
        return Rows(Figures._fields, []), False
    added, stored = reviews.count(database, new), reviews.count(database)
    if 2 * added < stored:
        found = _costliest(database, new)
        if found or stored > SMALL_STORE:
            return found, True
    return _costliest(database, ALL), False


def _costliest(database: Database, selection: Selection) -> Rows:
    sums = tally(database, selection, pooled=True, opinion=COMPLAINT)
    shown = {theme.theme_id for theme in by_importance(database, sums)[:MOST_COMPLAINTS]}
    # A few new reviews have no history of their own.
    shifts = theme_shifts(database, selection, pooled=True, among=shown) if selection == ALL else {}
    figures = theme_figures(database, sums, shifts, {})
    return Rows(Figures._fields, [*map(tuple, figures.values())][:MOST_COMPLAINTS])
