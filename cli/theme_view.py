"""Themes for the terminal: a line of figures for each, or their shares by a segment's values."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import groupby
from typing import Any

from rich.console import Group, RenderableType
from rich.padding import Padding
from rich.text import Text

from graphaspect import Rows
from graphaspect.api import FirstRows, natural_order
from graphaspect.cli.output import console, new_table
from graphaspect.cli.view_parts import counted, one_line, percent

Theme = Mapping[str, Any]
MARKS = {"more": "▲", "rising": "▲", "less": "▼", "falling": "▼", None: " "}
NARROWEST_NAME, COMFORTABLE_NAME, WIDEST_VALUE = 16, 28, 12
MOST_NAMED = 3  # of the marked values that a theme's line has no room for


def theme_view(rows: FirstRows) -> Group:
    if not rows:
        return Group()
    themes = rows.dicts()
    found = f"{counted(rows.total, 'theme')} of {themes[0]['opinion']}"
    order = "commonest" if themes[0]["cost"] is None else "costliest"
    heading = Text(f"{found} in {counted(themes[0]['texts'], 'review')} with text", "bold")
    if rows.total > len(rows):
        heading.append(f"; the {len(rows):,} {order}", "not bold")
    return Group(heading, theme_table(themes))


def complaints_view(rows: Rows, *, are_new: bool) -> Group:
    """What an ingest ends with."""
    whose = f" in the {counted(rows[0].texts, 'new review')} with text" if are_new else ""
    heading = Text.assemble((f"Top complaints{whose}", "bold"), "; `themes` lists all, with quotes.")
    return Group(Text(), heading, theme_table(rows.dicts()))


def theme_table(themes: Sequence[Theme]) -> Group:
    """A table, with each quote across the whole width under its theme's figures."""
    id_width = max(2, *(len(str(theme["theme_id"])) for theme in themes))
    names = [_name(theme) for theme in themes]
    for columns in _layouts(themes):
        widths = {heading: max(len(heading), *map(len, cells)) for heading, cells in columns.items()}
        room = console().width - id_width - 1 - sum(width + 2 for width in widths.values())
        if room >= NARROWEST_NAME:
            break
    name_width = max(5, min(room, max(name.cell_len for name in names)))

    def line(theme_id: str, name: Text, cells: Sequence[Text]) -> Iterator[RenderableType]:
        first, *rest = name.wrap(console(), name_width, overflow="fold")
        first.truncate(name_width, pad=True)
        padded = (
            Text(" " * (width + 2 - len(cell))) + cell for width, cell in zip(widths.values(), cells, strict=True)
        )
        figures = Text.assemble((theme_id.rjust(id_width), "dim"), " ", first, *padded)
        figures.rstrip()
        yield figures
        yield from (Text(" " * (id_width + 1)) + more for more in rest)

    lines = [*line("id", Text("theme", "bold"), [Text(heading, "bold") for heading in columns])]
    for theme, name, *cells in zip(themes, names, *columns.values(), strict=True):
        lines += line(str(theme["theme_id"]), name, cells)
        if theme.get("quote"):
            lines.append(Padding(one_line(f"“{theme['quote']}”", "dim"), (0, 0, 0, id_width + 3), expand=False))
    return Group(*lines, Text(_legend(themes, columns), "dim"))


def _name(theme: Theme) -> Text:
    aspect = one_line(f"({theme['aspect']})", "dim") if theme["aspect"] else Text()
    return Text(" ").join(part for part in (one_line(theme["name"], "bold"), aspect) if part)


def _layouts(themes: Sequence[Theme]) -> Iterator[dict[str, list[Text]]]:
    """The columns that have something to say, and then fewer and fewer of them."""
    columns = {
        "reviews": [Text(f"{theme['reviews']:,}") for theme in themes],
        "share": [_share(theme) for theme in themes],
        "others": [Text(_fine(theme["others_share"]), "dim") for theme in themes],
        "stars lost": [_cost(theme) for theme in themes],
        "trend": [_trend(theme) for theme in themes],
    }
    for spared in (None, "others", "trend", "share"):
        columns = {heading: cells for heading, cells in columns.items() if any(cells) and heading != spared}
        yield columns


def _fine(share: float | None) -> str:
    """Themes are rarer than aspects, so their shares keep a decimal for longer."""
    if share is None:
        return ""
    return "<0.1%" if 0 < share < 0.0005 else f"{share:.1%}" if 0 < share < 0.0995 else percent(share)


def _share(theme: Theme) -> Text:
    mark = MARKS[theme["versus_others"]].strip()
    return Text(mark + _fine(theme["share"]), _colour(theme, theme["versus_others"]))


def _cost(theme: Theme) -> Text:
    if theme["cost"] is None:
        return Text()
    cost, low, high = (f"{theme[figure]:.3f}" for figure in ("cost", "cost_low", "cost_high"))
    return Text.assemble(cost, " ", (f"{low.removeprefix('0')}–{high.removeprefix('0')}", "dim"))


def _trend(theme: Theme) -> Text:
    if theme["trend"] is None:
        return Text()
    move = f"{_fine(theme['share_before'])}→{_fine(theme['share_lately'])}"
    return Text(MARKS[theme["trend"]] + move, _colour(theme, theme["trend"]))


def _colour(theme: Theme, direction: str | None) -> str:
    if direction is None:
        return ""
    return "red" if (direction in ("more", "rising")) == (theme["opinion"] == "complaint") else "green"


def _legend(themes: Sequence[Theme], columns: Collection[str]) -> str:
    parts = []
    if themes[0]["cost"] is not None:
        parts.append("stars lost: its part of the mean rating's gap to 5, with a 90% interval.")
    if themes[0]["others_share"] is not None and "share" in columns:
        parts.append("▲▼ beside a share: above or below that at the other items, beyond chance.")
    if "trend" in columns:
        parts.append("trend: its share before and lately, where that changed beyond chance.")
    elif any(theme.get("date") for theme in themes) and not any(theme["trend"] for theme in themes):
        parts.append("None has risen or fallen beyond chance.")
    return " ".join([*parts, "`reviews --theme ID` lists a theme's reviews."])


def grouped_theme_view(rows: FirstRows) -> Group:
    """The shares in the values that have the most reviews. Marked ones with no room are named below."""
    if not rows:
        return Group()
    themes = [{row["item_id"]: row for row in own} for _, own in groupby(rows.dicts(), lambda row: row["theme_id"])]
    texts = {row.item_id: row.texts for row in rows}
    shown = _values_shown(texts)
    table = new_table()
    table.add_column("id", justify="right", style="dim", no_wrap=True)
    table.add_column("theme", overflow="fold")
    for value in shown:
        table.add_column(
            one_line(value), justify="right", overflow="fold", max_width=WIDEST_VALUE, min_width=_width(value)
        )
    table.add_row("", Text("reviews with text", "dim"), *(Text(f"{texts[value]:,}", "dim") for value in shown))
    elsewhere = []
    for by_value in themes:
        theme = next(iter(by_value.values()))
        cells = (_share(by_value[value]) if value in by_value else Text("·", "dim") for value in shown)
        table.add_row(str(theme["theme_id"]), one_line(theme["name"]), *cells)
        marked = [row for value, row in by_value.items() if row["versus_others"] and value not in shown]
        if marked:
            named = [Text.assemble(one_line(row["item_id"]), " ", _share(row)) for row in marked[:MOST_NAMED]]
            named += [Text(f"{len(marked) - MOST_NAMED} more")] if len(marked) > MOST_NAMED else []
            elsewhere.append(Text.assemble(one_line(theme["name"]), ": ", Text(", ").join(named)))
    legend = "Shares of each value's reviews. ▲▼: more or less than in the other values, beyond chance."
    if rows.total > len(themes):
        legend += f" These are the first {len(themes):,} of {rows.total:,} themes."
    if len(texts) > len(shown):
        legend += f" No room for {counted(len(texts) - len(shown), 'smaller value')}; --format csv has all."
    return Group(table, *elsewhere, Text(legend, "dim"))


def _values_shown(texts: Mapping[str, int]) -> list[str]:
    room, shown = console().width - COMFORTABLE_NAME - 5, list[str]()
    for value in sorted(texts, key=lambda value: -texts[value]):
        room -= _width(value) + 1
        if room < 0 and shown:
            break
        shown.append(value)
    return sorted(shown, key=natural_order)


def _width(value: str) -> int:
    return min(WIDEST_VALUE, max(6, one_line(value).cell_len))
