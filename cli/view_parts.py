"""The pieces that the views of items and reviews share."""

from collections.abc import Iterable, Mapping
from itertools import groupby
from typing import Any

from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from graphaspect.api import Row, language_name
from graphaspect.cli.output import plain

LONGEST_ASPECT = 20
FEWEST_REVIEWS = 3  # for a mean to be taken at face value
SIGNS = {"praise": ("+", "green"), "fault": ("-", "red")}


def by_item(rows: Iterable[Row]) -> list[list[Row]]:
    return [list(aspects) for _, aspects in groupby(rows, lambda row: row.item_id)]


def quoted(quote: Mapping[str, Any]) -> Text:
    source = ", ".join(str(fact) for fact in (quote["date"], quote["review_id"]) if fact is not None)
    return Text.assemble(plain(f"“{quote['quote']}”"), " ", (f"({source})", "dim"))


def interval(row: Row) -> Text:
    return Text(f"{row.low:.1f}–{row.high:.1f}", "dim")


def estimate_of(row: Row) -> Text:
    return Text(f"?{row.stars:.1f}", "dim") if row.thin else Text(f"{row.stars:.1f}")


def mean_of(stars: float | None, reviews: int, style: str = "") -> Text:
    """A mean of so many reviews' stars, marked if they are few."""
    if stars is None:
        return Text("·", "dim")
    return Text(f"{stars:.1f}", style) if reviews >= FEWEST_REVIEWS else Text(f"?{stars:.1f}", "dim")


def percent(share: float | None) -> str:
    if share is None:
        return "·"
    return f"{max(share, 0.001):.1%}" if 0 < share < 0.0095 else f"{share:.0%}"


def one_line(text: str, style: str = "") -> Text:
    return plain(" ".join(text.split()), style)


def counted(number: int, noun: str) -> str:
    return f"1 {noun}" if number == 1 else f"{number:,} {noun}s"


def language_mix(languages: Mapping[str, int], most: int | None = None) -> str | None:
    """Such as "French (fr) 347, English (en) 12". None where all is English."""
    if languages.keys() <= {"en"}:
        return None
    listed = [f"{language_name(code)} ({code}) {count:,}" for code, count in languages.items()]
    if most and len(listed) > most + 1:
        return f"{', '.join(listed[:most])} and {len(listed) - most} more"
    return ", ".join(listed)


def labelled(lines: Iterable[tuple[str | Text, RenderableType]]) -> Table:
    """Lines that wrap beside their labels."""
    grid = Table.grid(padding=(0, 1))
    grid.add_column(style="bold", no_wrap=True, max_width=LONGEST_ASPECT)
    grid.add_column(overflow="fold")
    for label, line in lines:
        grid.add_row(label, line)
    return grid


def spaced(*blocks: RenderableType | None) -> Group:
    """The blocks that are not None, with an empty line between them."""
    return Group(*[part for block in blocks if block is not None for part in (Text(), block)][1:])
