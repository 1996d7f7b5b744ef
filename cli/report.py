"""The command report."""

from typing import Annotated

import typer

import graphaspect
from graphaspect.api import Selecting
from graphaspect.cli.options import DEFAULT_STORE, StoreOption
from graphaspect.cli.output import say
from graphaspect.cli.queries import priorities
from graphaspect.cli.selecting import selecting

commands = typer.Typer()


@commands.command()
@selecting
def report(
    file: Annotated[str, typer.Argument(metavar="FILE.html", help="The page to write.")],
    prefer: Annotated[
        list[str] | None,
        typer.Option(metavar="ASPECT=N,...", help="Where the sliders start, such as room=3,value=1."),
    ] = None,
    title: Annotated[str | None, typer.Option(metavar="TEXT", help="The page's heading.")] = None,
    *,
    selection: Selecting,
    store: StoreOption = DEFAULT_STORE,
) -> None:
    """Write one HTML page that works offline: a live ranking, what to fix, and the reviews behind each figure."""
    path = graphaspect.open(store).report(file, prefer=priorities(prefer) if prefer else None, title=title, **selection)
    say(f"Wrote {path} ({path.stat().st_size / 1e6:.1f} MB). Open it in a web browser.")
