"""The ranking as a table that fits the terminal."""

from collections.abc import Collection

from rich.cells import cell_len
from rich.console import Group
from rich.text import Text

from graphaspect import Rows
from graphaspect.cli.output import MOST_TABLE_ROWS, console, new_table, plain
from graphaspect.rows import Row
from graphaspect.store.ranking import COLUMNS, aspect_column

NARROWEST_NAME, NARROWEST_ASPECT = 14, 4


def ranking_table(rows: Rows, preferred: Collection[str] = (), total: int | None = None) -> Group:
    """Aspects that don't fit are left out, the preferred ones last of all. `total` is the number before any cut."""
    shown = list(rows[:MOST_TABLE_ROWS])
    fixed = {
        "#": [Text(str(row.place)) for row in shown],
        "±": [Text(f"{row.moved:+}" if row.moved else "", "dim") for row in shown],
        "n": [Text(str(row.reviews)) for row in shown],
        "mean": [_number(row.mean_stars) for row in shown],
        "adj": [_number(row.adjusted_stars) for row in shown],
        "score": [_number(row.score, "bold") for row in shown],
    }
    fixed = {heading: cells for heading, cells in fixed.items() if any(cells)}
    names = [plain(" ".join(row.name.split())) for row in shown]
    widths = {heading: max(len(heading), *map(len, cells)) for heading, cells in fixed.items()}
    room = console().width - sum(width + 1 for width in widths.values())
    longest = max((name.cell_len for name in names), default=4)

    wanted = {aspect_column(aspect.strip().lower()) for aspect in preferred}
    aspects = sorted(rows.columns[len(COLUMNS) :], key=lambda aspect: aspect not in wanted)
    fitting = aspects[: max(0, (room - min(longest, NARROWEST_NAME)) // (NARROWEST_ASPECT + 1))]
    letters = max(NARROWEST_ASPECT, (room - min(longest, 30)) // max(len(fitting), 1) - 1)
    headings = [plain(aspect[:letters], "underline" if aspect in wanted else "") for aspect in fitting]

    table = new_table()
    name_width = max(4, room - sum(max(cell_len(heading.plain), NARROWEST_ASPECT) + 1 for heading in headings))
    columns = list(fixed.items())
    lead = sum(heading in ("#", "±") for heading in fixed)
    for heading, _ in columns[:lead]:
        table.add_column(heading, justify="right", no_wrap=True)
    table.add_column("item", no_wrap=True, max_width=name_width)
    for label in [*(heading for heading, _ in columns[lead:]), *headings]:
        table.add_column(label, justify="right", no_wrap=True)
    for place, row in enumerate(shown):
        numbers = [cells[place] for _, cells in columns]
        table.add_row(*numbers[:lead], names[place], *numbers[lead:], *(_stars(row, aspect) for aspect in fitting))

    notes = (
        ["n: reviews"] + ["adj: adjusted stars"] * ("adj" in fixed) + ["±: places gained on the mean"] * ("±" in fixed)
    )
    notes += ["?: hardly mentioned"] * any(row.thin_aspects for row in shown)
    lines = [". ".join(notes) + "."] if shown else ["No item has enough reviews for these options."]
    if left_out := aspects[len(fitting) :]:
        lines.append(f"No room for {', '.join(left_out)}: widen the terminal, or use --format csv.")
    if (total := total or len(rows)) > len(shown):
        lines.append(f"The first {len(shown):,} of {total:,} items; `rank --format csv` prints all.")
    return Group(*[table] * bool(shown), *(plain(line, "dim") for line in lines))


def _number(value: float | None, style: str = "") -> Text:
    return Text("" if value is None else f"{value:.2f}", style)


def _stars(row: Row, column: str) -> Text:
    stars = row[column]
    if column in map(aspect_column, row.thin_aspects):
        return Text(f"?{stars:.1f}", "dim")
    return Text(f"{stars:.1f}", "green" if stars >= 4.25 else "red" if stars < 3.25 else "")
