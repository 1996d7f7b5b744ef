"""The command alerts."""

from typing import Unpack

from graphaspect.api.base import Commands
from graphaspect.api.selecting import Selecting, selection_of
from graphaspect.insights.alerts import Alerts, alerts


class AlertCommands(Commands):
    def alerts(self, *, group: str | None = None, **selection: Unpack[Selecting]) -> Alerts:
        """A row for each theme or aspect that is new, rising or falling at an item, most important first."""
        with self._reading() as database:
            database.limit()
            return alerts(database, selection_of(database, selection, group))
