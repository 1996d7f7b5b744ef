"""The commands rank, sql and info."""

from enum import StrEnum
from typing import Annotated

import typer

import graphaspect
from graphaspect.api import Selecting, UsageError
from graphaspect.cli.options import DEFAULT_STORE, Format, FormatOption, StoreOption
from graphaspect.cli.output import cell, console, new_table, plain, print_rows
from graphaspect.cli.ranking_table import ranking_table
from graphaspect.cli.selecting import GroupOption, selecting
from graphaspect.cli.view_parts import language_mix

commands = typer.Typer()


class Order(StrEnum):
    score = "score"
    adjusted = "adjusted"
    mean = "mean"
    named = "name"


@commands.command()
@selecting
def rank(
    prefer: Annotated[
        list[str] | None,
        typer.Option(metavar="ASPECT=N,...", help="Your priorities, such as room=3,value=1. By default all alike."),
    ] = None,
    by: Annotated[Order, typer.Option(case_sensitive=False, help="What to sort by.")] = Order.score,
    *,
    selection: Selecting,
    group: GroupOption = None,
    min_reviews: Annotated[int, typer.Option(min=0, metavar="N", help="Leave out items with fewer reviews.")] = 1,
    top: Annotated[int | None, typer.Option(min=1, metavar="N", help="Only the first N items.")] = None,
    format: FormatOption = Format.table,
    store: StoreOption = DEFAULT_STORE,
) -> None:
    """Rank items by your priorities, with each aspect's stars."""
    wanted = priorities(prefer) if prefer else None
    rows = graphaspect.open(store).rank(wanted, by=by.value, min_reviews=min_reviews, top=top, group=group, **selection)
    print_rows(rows, format, lambda rows: ranking_table(rows, wanted or (), heading=group or "item"))


@commands.command()
def sql(
    query: Annotated[str, typer.Argument(help="DuckDB SQL over the public tables.")],
    format: FormatOption = Format.table,
    store: StoreOption = DEFAULT_STORE,
) -> None:
    """Run a read-only query."""
    print_rows(graphaspect.open(store).sql(query), format)


@commands.command()
def info(format: FormatOption = Format.table, store: StoreOption = DEFAULT_STORE) -> None:
    """Show what the store holds, and how old its models are."""
    facts = graphaspect.open(store).info()
    if format is not Format.table:
        print_rows(graphaspect.Rows(list(facts), [tuple(facts.values())]), format)
        return
    table = new_table()
    table.show_header = False
    table.add_column(style="bold", no_wrap=True)
    table.add_column(overflow="fold")
    if mix := language_mix(facts["languages"]):
        facts["languages"] = mix
    else:
        del facts["languages"]
    for name, value in facts.items():
        table.add_row(name.replace("_", " ") + " ", plain(f"{value:,}") if isinstance(value, int) else cell(value))
    console().print(table)


def priorities(options: list[str]) -> dict[str, str]:
    """The priorities by aspect; one named alone counts 1. The store checks them, so that it can list its aspects."""
    found = {}
    for part in filter(str.strip, ",".join(options).replace(";", ",").split(",")):
        aspect, _, priority = part.rpartition("=") if "=" in part else (part, "", "1")
        if aspect.strip().lower() in found:
            raise UsageError(f"--prefer names '{aspect.strip()}' twice.")
        found[aspect.strip().lower()] = priority
    return found
