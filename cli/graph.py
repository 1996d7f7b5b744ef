"""The commands graph word and graph export."""

from pathlib import Path
from typing import Annotated

import typer
from rich.console import Group
from rich.text import Text

import graphaspect
from graphaspect import Rows
from graphaspect.api import Row
from graphaspect.cli.options import DEFAULT_STORE, Format, FormatOption, StoreOption
from graphaspect.cli.output import new_table, print_rows
from graphaspect.cli.view_parts import counted, labelled, one_line, spaced

commands, graph = typer.Typer(), typer.Typer(no_args_is_help=True, help="Look into the word graph, or export it.")
commands.add_typer(graph, name="graph")


@graph.command()
def word(
    word: Annotated[str, typer.Argument(metavar="WORD", help="A word from the reviews, or a seed phrase.")],
    top: Annotated[int, typer.Option(min=1, metavar="N", help="How many neighbours to list.")] = 10,
    language: Annotated[
        str | None, typer.Option(metavar="CODE", help="Where several languages have the word: which one is meant.")
    ] = None,
    format: FormatOption = Format.table,
    store: StoreOption = DEFAULT_STORE,
) -> None:
    """Show a word's weights, its strongest neighbours and its path to a seed."""
    print_rows(graphaspect.open(store).graph_word(word, top=top, language=language), format, _word_view)


@graph.command()
def export(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="Where to write: a .graphml or .gexf file.")],
    words: Annotated[int, typer.Option(min=1, metavar="N", help="How many words to keep.")] = 1000,
    links: Annotated[int, typer.Option(min=1, metavar="N", help="How many links each word keeps.")] = 5,
    format: FormatOption = Format.table,
    store: StoreOption = DEFAULT_STORE,
) -> None:
    """Write the most telling words and their strongest links, for Gephi and the like."""
    print_rows(graphaspect.open(store).graph_export(file, words=words, links=links), format, _export_view)


def _export_view(rows: Rows) -> Text:
    file, words, links = rows[0]
    return one_line(f"Wrote {counted(words, 'word')} and {counted(links, 'link')} to {file}.")


def _word_view(rows: Rows) -> Group:
    weights, neighbours, path = ([row for row in rows if row.kind == kind] for kind in ("weight", "neighbour", "path"))
    heading = Text.assemble(one_line(rows[0].word, "bold"), f": in {counted(rows[0].sentences, 'sentence')}")
    table = new_table()
    for name in ("neighbour", "together", "strength", "aspect", "weight"):
        table.add_column(name, justify="left" if name in ("neighbour", "aspect") else "right", overflow="fold")
    for row in neighbours:
        weight = "" if row.weight is None else f"{row.weight:.2f}"
        table.add_row(one_line(row.word), f"{row.count:,}", f"{row.strength:.3f}", one_line(row.aspect or ""), weight)
    note = Text("together: sentences with both words. strength: near 1 if they seldom part.", "dim")
    told = {
        "Weights": _weights(weights),
        "To a seed": _path(path),
        "Carried from": ", ".join(f"{row.word} ({row.aspect})" for row in rows if row.kind == "source"),
        "Opinion": ", ".join(f"{row.word} {row.weight:+.1f}" for row in rows if row.kind == "valence"),
    }
    facts = labelled([(label, one_line(fact)) for label, fact in told.items() if fact])
    return spaced(Group(heading, facts), Group(table, note) if neighbours else None)


def _weights(weights: list[Row]) -> str:
    if weights[0].aspect is None:
        return "none: too few of its links lead to an aspect"
    shares = [(row.aspect, row.weight) for row in weights] + [("no aspect", 1 - sum(row.weight for row in weights))]
    return ", ".join(f"{aspect} {weight:.2f}" for aspect, weight in shares if weight >= 0.005)


def _path(path: list[Row]) -> str:
    if not path:
        return "no path found"
    if len(path) == 1:
        return "it is a seed itself"
    return " → ".join(row.word for row in path) + f" (a seed of {path[0].aspect or path[-1].aspect})"
