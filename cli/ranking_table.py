"""The ranking as a table that fits the terminal. It is laid out here: rich's Table takes a second for 1,600 items."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate, groupby
from operator import itemgetter
from typing import Any

from rich.cells import cell_len, set_cell_size
from rich.columns import Columns
from rich.console import Group
from rich.segment import Segment, Segments
from rich.style import Style
from rich.text import Text

from graphaspect import Rows
from graphaspect.api import RANKING_COLUMNS, aspect_column
from graphaspect.cli.output import console, plain, printable
from graphaspect.cli.staggered_headings import STROKE, Heading, staggered
from graphaspect.cli.view_parts import LONGEST_ASPECT, counted, one_line

NARROWEST_NAME, COMFORTABLE_NAME = 14, 24
STAGGERED_WIDTHS = (6, 5, 0)  # that are tried for an aspect whose heading is wider; 0 leaves room for its cells alone
BOLD, DIM, PREFERRED = Style(bold=True), Style(dim=True), Style(bold=True, underline=True)
GOOD, POOR = Style(color="green"), Style(color="red")
LEGEND = {"±": "places above its mean's", "n": "reviews", "adj": "adjusted stars", "?": "hardly mentioned"}

Cell = tuple[str, Style | None]


@dataclass(frozen=True)
class Column:
    """Its cells stand to the right, and its width counts the space before them."""

    heading: str
    cells: list[str]
    styles: list[Style | None] | None = None
    heading_style: Style = BOLD
    limit: int | None = None  # to its width; a heading that needs more stands above

    @cached_property
    def longest_cell(self) -> int:
        return max(map(len, self.cells))

    @property
    def width(self) -> int:
        heading = 1 + cell_len(self.heading)
        return max(1 + self.longest_cell, heading if self.limit is None else min(heading, self.limit))

    @property
    def is_staggered(self) -> bool:
        return cell_len(self.heading) >= self.width

    def padded(self) -> list[Cell]:
        width, styles = self.width, self.styles or [None] * len(self.cells)
        heading, style = (STROKE + " ", DIM) if self.is_staggered else (self.heading, self.heading_style)
        cells = [cell.rjust(width) for cell in self.cells]
        return [(" " * (width - cell_len(heading)) + heading, style), *zip(cells, styles, strict=True)]


def ranking_table(
    rows: Rows, preferred: Collection[str] = (), total: int | None = None, heading: str = "item"
) -> Group:
    """The preferred aspects come first, and those that don't fit go on below. `total` counts the items before a cut."""
    if not rows:
        return Group() if rows.notes else Group(plain("No item has enough reviews for these options."))
    values = dict(zip(rows.columns, zip(*rows.tuples, strict=True), strict=True))
    places, figures = _fixed_columns(values)
    signs = {column.heading for column in places + figures} | ({"?"} if any(values["thin_aspects"]) else set())
    names = [printable(" ".join(name.split())) for name in (heading, *values["name"])]
    wanted = {aspect_column(aspect.strip().lower()) for aspect in preferred}
    aspects = sorted(rows.columns[len(RANKING_COLUMNS) :], key=lambda aspect: aspect not in wanted)
    waiting, longest = [_aspect(values, aspect, aspect in wanted) for aspect in aspects], max(map(cell_len, names))

    lines: list[list[Segment]] = []
    while waiting:
        room = console().width - _width(places + figures)
        stars = _fitting(waiting, room, longest)
        if not stars and not figures:  # however narrow the terminal is
            stars = [replace(waiting[0], limit=0)]
        name_width = min(longest, max(4, room - _width(stars)))
        lines += [[Segment("\n")]] if lines else []
        lines += _block(places, [_fitted(name, name_width) for name in names], figures + stars)
        waiting, places, figures = waiting[len(stars) :], places[:1], []

    notes = ["  ".join(f"{sign} {meaning}" for sign, meaning in LEGEND.items() if sign in signs)]
    if total and total > len(rows):
        notes.append(f"The first {len(rows):,} of {total:,} items; `rank` prints all.")
    return Group(Segments(segment for line in lines for segment in line), *(plain(note, "dim") for note in notes))


def lone_item(rows: Rows) -> Group:
    """The ranking of a store's only item, which has no place or score to tell: each aspect beside its stars."""
    item, values = rows[0], dict(zip(rows.columns, zip(*rows.tuples, strict=True), strict=True))
    mean = "" if item.mean_stars is None else f", mean {item.mean_stars:.2f} stars"
    facts = f": {counted(item.reviews, 'review')}{mean}. Estimated stars by aspect:"
    aspects = [_aspect(values, aspect, is_preferred=False) for aspect in rows.columns[len(RANKING_COLUMNS) :]]
    stars = Columns([Text(f"{aspect.heading} {aspect.cells[0]}") for aspect in aspects], padding=(0, 3))
    notes = [plain(f"? {LEGEND['?']}", "dim")] if item.thin_aspects else []
    return Group(Text.assemble(one_line(item.name, "bold"), facts), stars, *notes)


def _width(columns: list[Column]) -> int:
    return sum(column.width for column in columns)


def _fitting(aspects: list[Column], room: int, longest_name: int) -> list[Column]:
    """As many of the aspects as share this room with the names, each as wide as it allows."""
    comfortable = room - min(longest_name, COMFORTABLE_NAME)
    narrowest = [replace(column, limit=0) for column in aspects]
    if _width(narrowest) > room - min(longest_name, NARROWEST_NAME):
        count = sum(edge <= comfortable for edge in accumulate(column.width for column in narrowest))
        aspects = aspects[: min(count, (len(aspects) + 1) // 2)]  # two even tables read better than a full one
    tried = [[replace(column, limit=limit) for column in aspects] for limit in (None, *STAGGERED_WIDTHS)]
    return next((columns for columns in tried if _width(columns) <= comfortable), tried[-1])


def _block(before: list[Column], names: list[str], after: list[Column]) -> list[list[Segment]]:
    """The lines of one table, whose first name is a heading."""
    headings, edge = [], _width(before) + cell_len(names[0])
    for column in after:
        edge += column.width
        if column.is_staggered:  # its stroke stands over the decimal point
            text = _fitted(column.heading, min(LONGEST_ASPECT, edge - 2)).rstrip()
            headings.append(Heading(text, column.heading_style, edge - 2))
    items: list[Cell] = [(" " + names[0], BOLD), *((" " + name, None) for name in names[1:])]
    columns = [*(column.padded() for column in before), items, *(column.padded() for column in after)]
    styled = console().is_terminal
    first, *lines = (_joined(cells, styled) for cells in zip(*columns, strict=True))
    return [*staggered(headings), first, [Segment("─" * edge + "\n")], *lines]


def _fixed_columns(values: dict[str, Any]) -> tuple[list[Column], list[Column]]:
    """The columns before the name and those after it, without any that is empty."""
    count = len(values["place"])
    places = [
        Column("#", list(map(str, values["place"]))),
        Column("±", [f"{moved:+}" if moved else "" for moved in values["moved"]], [DIM] * count),
    ]
    figures = [Column("n", list(map(str, values["reviews"])))] + [
        Column(heading, ["" if value is None else f"{value:.2f}" for value in values[name]], [style] * count)
        for heading, name, style in (
            ("mean", "mean_stars", None),
            ("adj", "adjusted_stars", None),
            ("score", "score", BOLD),
        )
    ]
    return [column for column in places if any(column.cells)], [column for column in figures if any(column.cells)]


def _aspect(values: dict[str, Any], aspect: str, is_preferred: bool) -> Column:
    cells: list[str] = []
    styles: list[Style | None] = []
    for stars, thin in zip(values[aspect], values["thin_aspects"], strict=True):
        is_thin = bool(thin) and aspect in map(aspect_column, thin)
        cells.append(f"?{stars:.1f}" if is_thin else f"{stars:.1f}")
        styles.append(DIM if is_thin else GOOD if stars >= 4.25 else POOR if stars < 3.25 else None)
    return Column(printable(" ".join(aspect.split())), cells, styles, PREFERRED if is_preferred else BOLD)


def _fitted(name: str, width: int) -> str:
    return set_cell_size(name, width) if cell_len(name) <= width else set_cell_size(name, width - 1) + "…"


def _joined(cells: tuple[Cell, ...], styled: bool) -> list[Segment]:
    """One line without its first space, in as few segments as its styles allow."""
    runs = groupby(cells, itemgetter(1)) if styled else [(None, iter(cells))]
    line = [Segment("".join([text for text, _ in run]), style) for style, run in runs]
    return [Segment(line[0].text[1:], line[0].style), *line[1:], Segment("\n")]
