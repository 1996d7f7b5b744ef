"""The commands themes and reviews."""

from typing import Annotated

import typer

import graphaspect
from graphaspect.api import Selecting
from graphaspect.cli.options import DEFAULT_STORE, Format, FormatOption, StoreOption
from graphaspect.cli.output import print_rows
from graphaspect.cli.review_view import review_view
from graphaspect.cli.selecting import GroupOption, selecting
from graphaspect.cli.theme_view import grouped_theme_view, theme_view

commands = typer.Typer()
ROWS_SHOWN = 20
TopOption = Annotated[
    int | None,
    typer.Option(min=1, metavar="N", help=f"Only the first N; by default {ROWS_SHOWN}, and all in CSV and JSON."),
]


@commands.command()
@selecting
def themes(
    *,
    aspect: Annotated[str | None, typer.Option(metavar="NAME", help="Only the themes of this aspect.")] = None,
    praise: Annotated[bool, typer.Option("--praise", help="List praise, commonest first.")] = False,
    selection: Selecting,
    group: GroupOption = None,
    top: TopOption = None,
    format: FormatOption = Format.table,
    store: StoreOption = DEFAULT_STORE,
) -> None:
    """List specific complaints, costliest first, with their reach, trend and a quote."""
    quotes = group is None or format is not Format.table  # the table of shares shows none
    rows = graphaspect.open(store).themes(
        aspect=aspect, praise=praise, group=group, top=_top(top, format), quotes=quotes, **selection
    )
    print_rows(rows, format, theme_view if group is None else grouped_theme_view)


@commands.command()
@selecting
def reviews(
    *,
    aspect: Annotated[str | None, typer.Option(metavar="NAME", help="Only reviews that mention this aspect.")] = None,
    opinion: Annotated[
        str | None, typer.Option(metavar="complaint|praise", help="Only those with this opinion of it, or of any.")
    ] = None,
    theme: Annotated[str | None, typer.Option(metavar="ID|NAME", help="Only those with this theme.")] = None,
    search: Annotated[
        str | None, typer.Option(metavar="TEXT", help="Only those with this text, whatever its case and accents.")
    ] = None,
    selection: Selecting,
    top: TopOption = None,
    format: FormatOption = Format.table,
    store: StoreOption = DEFAULT_STORE,
) -> None:
    """List the reviews behind any count, newest first, with the matching words marked."""
    rows = graphaspect.open(store).reviews(
        aspect=aspect, opinion=opinion, theme=theme, search=search, top=_top(top, format), **selection
    )
    print_rows(rows, format, review_view)


def _top(top: int | None, format: Format) -> int | None:
    return ROWS_SHOWN if top is None and format is Format.table else top
