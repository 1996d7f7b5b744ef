"""The command alerts."""

from enum import StrEnum
from typing import Annotated

import typer
from rich.console import Group, RenderableType
from rich.text import Text

import graphaspect
from graphaspect.api import Alerts, Row, Selecting
from graphaspect.cli.options import DEFAULT_STORE, Format, FormatOption, StoreOption
from graphaspect.cli.output import plain, print_rows
from graphaspect.cli.selecting import GroupOption, selecting
from graphaspect.cli.view_parts import counted, labelled, one_line, percent, spaced

ALERT_STATUS = 3  # 1 and 2 are for errors
MOST_SHOWN = 20

commands = typer.Typer()


class Severity(StrEnum):
    worse = "worse"
    any = "any"


@commands.command()
@selecting
def alerts(
    *,
    selection: Selecting,
    group: GroupOption = None,
    fail_on: Annotated[
        Severity | None,
        typer.Option(case_sensitive=False, help=f"Exit with {ALERT_STATUS} on a change for the worse, or on any."),
    ] = None,
    format: FormatOption = Format.table,
    store: StoreOption = DEFAULT_STORE,
) -> None:
    """List the complaints and praise that are new, rising or falling beyond chance, most important first."""
    found = graphaspect.open(store).alerts(group=group, **selection)
    print_rows(found, format, lambda _: alerts_view(found, grouped=group is not None))
    if fail_on and any(row.worse or fail_on is Severity.any for row in found):
        raise typer.Exit(ALERT_STATUS)


def alerts_view(found: Alerts, *, grouped: bool = False) -> RenderableType:
    subject, option = ("value", "--where") if grouped else ("item", "--item")
    if not found.items:
        return Text(f"Unknown: no {subject} has enough recent reviews with a date and text.")
    scope = f"{counted(found.items, subject)}, with reviews up to {found.latest}"
    if not found:
        return Text(f"Quiet: nothing is new, rising or falling beyond chance.\nChecked {scope}.")
    shown = found[:MOST_SHOWN]
    blocks = [
        Group(Text(heading, "bold"), labelled(_entry(row, with_item=grouped or found.items > 1) for row in rows))
        for heading, worse in (("Worse", True), ("Better", False))
        if (rows := [row for row in shown if row.worse == worse])
    ]
    ending = f"{counted(len(found), 'alert')} in {scope}."
    if len(found) > len(shown):
        ending += f"\nThese are the first {len(shown)}: narrow them with {option}, or use --format csv."
    return spaced(*blocks, Text(ending, "dim"))


def _entry(row: Row, *, with_item: bool) -> tuple[Text, RenderableType]:
    if row.theme_id is None:
        subject = one_line(f"complaints about {row.name}", "bold")
    else:
        subject = one_line(row.name, "bold")
        subject.append(f" ({row.opinion}, theme {row.theme_id})", "not bold dim")
    start = f"version {row.version} ({row.since})" if row.version else row.since
    before = f"{'down' if row.kind == 'falling' else 'up'} from {percent(row.share_before)}"
    lines = [
        Text.assemble(one_line(row.item_name), ": ", subject) if with_item else subject,
        one_line(
            f"since {start}: {percent(row.share_lately)} of reviews ({row.raised_lately:,} of {row.reviews_lately:,}), "
            + (before if row.raised_before else f"none of {row.reviews_before:,} before")
        ),
    ]
    if row.quote:
        lines.append(plain(f"“{row.quote}”", "dim"))
    return Text(row.kind, "red" if row.worse else "green"), Group(*lines)
