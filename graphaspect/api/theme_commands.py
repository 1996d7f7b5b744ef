"""The commands that say what exactly people write: themes and reviews."""

from typing import Unpack

from graphaspect.api.base import Commands, top_of, typed
from graphaspect.api.selecting import Selecting, selection_of
from graphaspect.insights.review_list import Wanted, review_list
from graphaspect.insights.theme_list import theme_list
from graphaspect.insights.theme_lookup import find_aspect
from graphaspect.rows import FirstRows


class ThemeCommands(Commands):
    def themes(
        self,
        *,
        aspect: str | None = None,
        praise: bool = False,
        group: str | None = None,
        top: int | None = None,
        quotes: bool = True,
        **selection: Unpack[Selecting],
    ) -> FirstRows:
        """Specific complaints, costliest first, or praise, commonest first: reach, stars lost, trend and a quote.

        Without `quotes` it is quicker, and quote, review_id and date are None.
        """
        top = top_of(top)
        with self._reading() as database:
            database.limit()
            name = None if aspect is None else find_aspect(database, typed(aspect)).name
            chosen = selection_of(database, selection, group)
            return theme_list(database, chosen, aspect=name, praise=praise, top=top, quoted=quotes)

    def reviews(
        self,
        *,
        aspect: str | None = None,
        opinion: str | None = None,
        theme: str | int | None = None,
        search: str | None = None,
        top: int | None = None,
        **selection: Unpack[Selecting],
    ) -> FirstRows:
        """The reviews that have all that is asked for, newest first. `marks` has the places that match."""
        top = top_of(top)
        given = (None if value is None else typed(value) for value in (aspect, opinion, theme, search))
        with self._reading() as database:
            database.limit()
            return review_list(database, selection_of(database, selection), Wanted.named(database, *given), top)
