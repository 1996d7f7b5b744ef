"""The commands aspects show, set and suggest."""

from pathlib import Path
from typing import Annotated, Any

import typer
from rich.console import Group
from rich.table import Table

import graphaspect
from graphaspect.api import UsageError
from graphaspect.cli.options import (
    DEFAULT_STORE,
    AspectsOption,
    Format,
    FormatOption,
    LanguageOption,
    PresetOption,
    SchedulerOption,
    StoreOption,
    ThreadsOption,
)
from graphaspect.cli.output import plain, print_rows, printable, progress_bar, say

commands, group = typer.Typer(), typer.Typer(no_args_is_help=True, help="Show, change or extend the aspects.")
commands.add_typer(group, name="aspects")
BUILT_IN_SHOWN = 16  # seeds; those that the user wrote are all shown


@group.command()
def show(format: FormatOption = Format.table, store: StoreOption = DEFAULT_STORE) -> None:
    """Show each aspect's share of the sentences, its seeds' matches and the words learned."""
    print_rows(graphaspect.open(store).aspects_show(), format, _blocks)


@group.command("set")
def set_aspects(
    file: Annotated[Path | None, typer.Argument(metavar="[FILE]", help="The same as --aspects FILE.")] = None,
    preset: PresetOption = None,
    aspects: AspectsOption = None,
    auto: Annotated[bool, typer.Option("--auto", help="Choose them anew, as a new store would.")] = False,
    language: LanguageOption = None,
    threads: ThreadsOption = None,
    scheduler: SchedulerOption = None,
    store: StoreOption = DEFAULT_STORE,
) -> None:
    """Change the aspects, and weigh the stored reviews anew."""
    if file and aspects:
        raise UsageError("Name the aspect file once.")
    with progress_bar() as progress:
        opened = graphaspect.open(store, progress=progress)
        notes = opened.aspects_set(
            file or aspects, preset=preset, auto=auto, language=language, threads=threads, scheduler=scheduler
        )
    for note in notes:
        say(note, "yellow")
    say("The aspects are now: " + ", ".join(opened.info()["aspects"]) + ".")


@group.command()
def suggest(format: FormatOption = Format.table, store: StoreOption = DEFAULT_STORE) -> None:
    """Print the aspect file with further seeds and missing aspects added, ready for `aspects set`."""
    found = graphaspect.open(store).aspects_suggest()
    if format is Format.table:
        print(printable(found.toml), end="")
    else:
        print_rows(found.rows, format)
    if not found.rows:
        say("There is too little text to suggest anything yet.")


def _blocks(rows: graphaspect.Rows) -> Group:
    parts: list[Table | Group] = []
    for row in rows:
        is_own = row.origin == "file"
        lines = {
            "seeds": _found(row.seeds, len(row.seeds) if is_own else BUILT_IN_SHOWN),
            "never found": [seed for seed, count in row.seeds.items() if is_own and not count],
            "borrowed": _found(row.borrowed, BUILT_IN_SHOWN),
            **_by_language(row.languages),
            "learned": row.learned,
        }
        table = Table.grid(padding=(0, 1))
        table.add_column(style="dim", width=11)
        table.add_column(overflow="fold")
        for label, words in lines.items():
            if words:
                table.add_row(label, plain(", ".join(words), "dim" if label == "never found" else ""))
        heading = plain(row.aspect, "bold") + plain(
            f" ({row.origin}): {row.share:.0%} of sentences, in {row.reviews:,} reviews", "not bold"
        )
        parts.append(Group(heading, table, ""))
    return Group(*parts, plain(f"{rows[0].share_of_any:.0%} of the sentences are about at least one aspect."))


def _by_language(seeds: list[dict[str, Any]]) -> dict[str, list[str]]:
    """The further languages' seeds. One that was carried over is followed by its source."""
    counts: dict[str, dict[str, int]] = {}
    for row in seeds:
        written = f"{row['seed']} ({row['source'].lstrip('=')})" if row["source"] else row["seed"]
        counts.setdefault(f"in {row['language']}", {})[written] = row["matches"]
    return {label: _found(found, BUILT_IN_SHOWN) for label, found in counts.items()}


def _found(seeds: dict[str, int], most: int) -> list[str]:
    found = [f"{seed} {count:,}" for seed, count in seeds.items() if count]
    return found if len(found) <= most else [*found[:most], f"and {len(found) - most} more"]
