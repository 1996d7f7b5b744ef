"""The command explain: a text coloured by aspect, and a table of its parts."""

from collections.abc import Mapping
from itertools import cycle
from typing import Annotated

import typer
from rich.console import Group, RenderableType
from rich.text import Text

import graphaspect
from graphaspect.api import Explanation
from graphaspect.cli.options import DEFAULT_STORE, Format, FormatOption, StoreOption
from graphaspect.cli.output import new_table, plain, print_rows
from graphaspect.cli.view_parts import LONGEST_ASPECT, one_line, spaced

commands = typer.Typer()
# Neither red nor green, which stand for faults and praise elsewhere; all can be read on light and on dark.
COLOURS = ("dodger_blue1", "dark_orange", "medium_orchid", "dark_cyan", "gold3", "hot_pink2", "slate_blue1", "tan")
VERDICTS = {"praise": Text("praise", "green"), "complaint": Text("complaint", "red"), None: Text("none", "dim")}


@commands.command()
def explain(
    review_id: Annotated[
        str | None,
        typer.Argument(metavar="[REVIEW_ID]", help="A stored review's id, or the one that its file gave it."),
    ] = None,
    text: Annotated[str | None, typer.Option("--text", metavar="TEXT", help="Any text; it is not stored.")] = None,
    format: FormatOption = Format.table,
    store: StoreOption = DEFAULT_STORE,
) -> None:
    """Colour a review or any text by aspect, with each part's opinion, its stars and the words behind them."""
    explanation = graphaspect.open(store).explain(review_id, text=text)
    print_rows(explanation, format, lambda _: _view(explanation))


def _view(explanation: Explanation) -> Group:
    aspects = sorted(explanation.aspects, key=lambda row: -row.weight)
    colours = dict(zip((row.aspect for row in aspects), cycle(COLOURS), strict=False))
    text = _coloured(explanation, colours) if explanation.document else Text("This review has no text.", "dim")
    unmentioned = [
        f"{row.aspect} (rated {row.stars:.1f})" if row.given else row.aspect for row in aspects if not row.weight
    ]
    notes = (
        [one_line(f"Not mentioned: {', '.join(unmentioned)}.", "dim")] if unmentioned and not explanation.notes else []
    )
    if any(row.weight for row in aspects):
        return spaced(_heading(explanation), text, Group(_parts(explanation, colours), *notes))
    return spaced(_heading(explanation), text, Group(*notes))


def _heading(explanation: Explanation) -> Text | None:
    if not (review := explanation.review):
        return None
    unit = "star" if review["stars"] == 1 else "stars"
    facts = [f"{review['stars']:.3g} {unit}"] if review["stars"] is not None else []
    facts += [review["date"].date().isoformat()] if review["date"] else []
    facts += [f"by {review['author']}"] if review["author"] else []
    return Text.assemble(one_line(review["name"], "bold"), ": ", one_line(", ".join(facts) or "no stars"))


def _coloured(explanation: Explanation, colours: Mapping[str, str]) -> Text:
    text, parts = plain(explanation.document), [part for part in explanation if part.aspect]
    for part in sorted(parts, key=lambda part: part.start - part.stop):  # a part within another is painted over it
        text.stylize(colours[part.aspect], part.start, part.stop)
    for part in parts:
        text.stylize(f"underline {colours[part.aspect]}", part.cue_start, part.cue_stop)
        text.stylize("bold", part.opinion_start, part.opinion_stop)
    return text


def _parts(explanation: Explanation, colours: Mapping[str, str]) -> RenderableType:
    """The table of parts, which says all that the colours do, for a pipe and for those who can't see them."""
    table = new_table()
    table.add_column("aspect", no_wrap=True, max_width=LONGEST_ASPECT)
    table.add_column("stars", justify="right", no_wrap=True)
    table.add_column("opinion", no_wrap=True)
    table.add_column("words", overflow="fold", max_width=24)
    table.add_column("part", overflow="fold")
    for whole in sorted(explanation.aspects, key=lambda row: -row.weight):
        if whole.weight:
            source = "the reviewer's own rating" if whole.given else "estimated from the whole review"
            table.add_row(
                one_line(whole.aspect, f"bold {colours[whole.aspect]}"),
                Text("?" if whole.stars is None else f"{whole.stars:.1f}", "bold"),
                "",
                Text(f"weight {whole.weight:.0%}", "dim"),
                Text("no opinion could be read" if whole.stars is None else source, "dim"),
            )
        for part in explanation:
            if part.aspect == whole.aspect:
                words = one_line(part.cue, "underline") if part.cue not in (part.opinion or "") else None
                reasons = Text(": ").join(filter(None, [words, one_line(part.opinion or "", "bold")]))
                table.add_row(
                    "", f"{part.stars:.1f}", VERDICTS[part.verdict], reasons, one_line(part.text.lstrip(",;: "))
                )
    return table
