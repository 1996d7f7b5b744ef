"""The report."""

from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import Any, Unpack

from graphaspect.api.base import Commands, priorities_of
from graphaspect.api.selecting import Selecting, selection_of
from graphaspect.runtime.files import write_whole


class ReportCommands(Commands):
    def report(
        self,
        file: str | PathLike[str],
        *,
        prefer: Mapping[str, Any] | None = None,
        title: str | None = None,
        **selection: Unpack[Selecting],
    ) -> Path:
        """Write one HTML page that works offline, and return its path. Its sliders start at `prefer`."""
        from graphaspect.report import contents, page, target

        path = target.checked(file, self.path)
        priorities = None if prefer is None else priorities_of(prefer)
        with self._reading() as database:
            gathered = contents.gather(database, priorities, title, selection_of(database, selection))
        write_whole(path, page.render(gathered))
        return path
