"""The commands ingest, refit and remove."""

from typing import Annotated

import typer
from rich.console import Group

import graphaspect
from graphaspect import GraphAspectError
from graphaspect.api import FileSummary, UsageError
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
from graphaspect.cli.output import console, print_rows, progress_bar, rows_table, say
from graphaspect.cli.ranking_table import lone_item, ranking_table
from graphaspect.cli.theme_view import complaints_view
from graphaspect.cli.view_parts import counted, language_mix

commands = typer.Typer()
ITEMS_SHOWN, LANGUAGES_SHOWN = 20, 5


@commands.command()
def ingest(
    files: Annotated[
        list[str], typer.Argument(metavar="FILE...", help="Files, folders or globs; - is standard input.")
    ],
    preset: PresetOption = None,
    aspects: AspectsOption = None,
    column: Annotated[
        list[str] | None, typer.Option(metavar="FIELD=NAME", help="Which column holds a field, such as text=Comment.")
    ] = None,
    keep: Annotated[list[str] | None, typer.Option(metavar="COLUMN", help="Also store this column.")] = None,
    item: Annotated[str | None, typer.Option(metavar="NAME", help="The item of a file with no item column.")] = None,
    source: Annotated[str | None, typer.Option(metavar="NAME", help="Where the files came from.")] = None,
    scale: Annotated[str | None, typer.Option(metavar="1-10", help="The scale of the overall rating.")] = None,
    aspect_scale: Annotated[str | None, typer.Option(metavar="1-5", help="The scale of aspect ratings.")] = None,
    date_order: Annotated[str | None, typer.Option(metavar="dmy|mdy", help="How to read 01/02/2025.")] = None,
    ids: Annotated[
        str | None, typer.Option(metavar="stable|reused", help="Whether a known id with another text is an edit.")
    ] = None,
    language: LanguageOption = None,
    restore: Annotated[bool, typer.Option("--restore", help="Let removed reviews back in.")] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Show what would be read, and store nothing.")] = False,
    threads: ThreadsOption = None,
    scheduler: SchedulerOption = None,
    format: FormatOption = Format.table,
    store: StoreOption = DEFAULT_STORE,
) -> None:
    """Add reviews and bring every table up to date."""
    with progress_bar() as progress:
        opened = graphaspect.open(store, progress=progress)
        summary = opened.ingest(
            files,
            preset=preset,
            aspects=aspects,
            columns=_columns(column or []),
            keep=keep or (),
            item=item,
            source=source,
            scale=scale,
            aspect_scale=aspect_scale,
            date_order=date_order,
            ids=ids,
            language=language,
            restore=restore,
            dry_run=dry_run,
            threads=threads,
            scheduler=scheduler,
        )
    for file in summary.files:
        _describe(file)
    if dry_run:
        previews = [file.preview for file in summary.files]
        rows = graphaspect.Rows(previews[0].columns, [row for preview in previews for row in preview.tuples])
        print_rows(rows, format, lambda rows: rows_table(_clipped(rows)))
        say("Dry run: nothing was stored.")
        return
    if mix := language_mix(summary.languages, LANGUAGES_SHOWN):
        say(f"Languages in the store: {mix}")
    for note in summary.notes + ["The store had changed enough to refit its models."] * summary.refitted:
        say(note, "yellow")
    try:
        ranking = opened.rank()
    except GraphAspectError as error:  # another writer may have been waiting for its turn
        say(f"The reviews are stored, but the items can't be shown. {error}", "yellow")
        return
    print_rows(ranking, format, _items_view)
    if format is Format.table and summary.complaints:
        console().print(complaints_view(summary.complaints, are_new=summary.complaints_are_new))


@commands.command()
def refit(
    all_languages: Annotated[
        bool, typer.Option("--all-languages", help="From now on, load the multilingual encoder even for a few strays.")
    ] = False,
    threads: ThreadsOption = None,
    scheduler: SchedulerOption = None,
    store: StoreOption = DEFAULT_STORE,
) -> None:
    """Fit every model again on all the stored reviews, and rewrite the file without what was deleted."""
    with progress_bar() as progress:
        opened = graphaspect.open(store, progress=progress)
        rewritten = opened.refit(all_languages=all_languages, threads=threads, scheduler=scheduler)
    say("Refitted every model.")
    if not rewritten:
        say("Text from before an edit may linger: only the file's owner can rewrite it, given room.", "yellow")


@commands.command()
def remove(
    review: Annotated[list[int] | None, typer.Option(metavar="REVIEW_ID", help="Remove this review.")] = None,
    item: Annotated[list[str] | None, typer.Option(metavar="ITEM_ID", help="Remove this item and its reviews.")] = None,
    author: Annotated[list[str] | None, typer.Option(metavar="NAME", help="Remove this author's reviews.")] = None,
    threads: ThreadsOption = None,
    store: StoreOption = DEFAULT_STORE,
) -> None:
    """Delete reviews, an item or an author, and keep later exports from bringing them back."""
    with progress_bar() as progress:
        opened = graphaspect.open(store, progress=progress)
        removed = opened.remove(review=review or (), item=item or (), author=author or (), threads=threads)
    say(f"Removed {counted(removed, 'review')}. Later exports leave them out, unless you pass --restore.")
    if removed.labels:
        say(f"{counted(removed.labels, 'label')} went with them, which --restore won't bring back.")


def _items_view(ranking: graphaspect.Rows) -> Group:
    return lone_item(ranking) if len(ranking) == 1 else ranking_table(ranking[:ITEMS_SHOWN], total=len(ranking))


def _columns(options: list[str]) -> dict[str, str | list[str]]:
    """The columns that --column names, by field. A field that is named several times has a list."""
    named: dict[str, list[str]] = {}
    for option in options:
        field, equals, name = option.partition("=")
        if not equals:
            raise UsageError(f"--column takes FIELD=NAME, such as text=Comment, not '{option}'.")
        named.setdefault(field.strip().lower(), []).append(name)
    return {field: names if len(names) > 1 else names[0] for field, names in named.items()}


def _describe(file: FileSummary) -> None:
    counts = {"added": file.added, "updated": file.updated, "unchanged": file.unchanged}
    rarer = {"repeated in the file": file.repeated, "held out as removed (--restore lets them in)": file.held_out}
    counts |= {what: count for what, count in rarer.items() if count}
    counts |= {f"skipped ({reason})": count for reason, count in file.skipped.items()}
    say(f"{file.name}: {file.rows:,} rows: " + ", ".join(f"{count:,} {what}" for what, count in counts.items()), "bold")
    facts = [f"source {file.source}"]
    if file.item is not None:
        facts.append(f"item {file.item}")
    for what, scale in (("ratings", file.scale), ("aspect ratings", file.aspect_scale)):
        facts += [f"{what} {scale[0]:g} to {scale[1]:g}"] if scale else []
    say("  columns: " + ", ".join(f"{field}={name}" for field, name in file.mapping.items()), "dim")
    if file.segments:
        named = (key if key == column else f"{key}={column}" for key, column in file.segments.items())
        say("  segments, for --where and --group: " + ", ".join(named), "dim")
    say("  " + "; ".join(facts), "dim")
    for note in file.notes:
        say("  " + note, "yellow")


def _clipped(rows: graphaspect.Rows) -> graphaspect.Rows:
    """The rows without the empty columns, and with only the beginning of long texts."""
    filled = [column for column in rows.columns if any(row[column] is not None for row in rows)]
    cells = ([row[column] for column in filled] for row in rows)
    return graphaspect.Rows(
        filled, [tuple(v[:59] + "…" if isinstance(v, str) and len(v) > 60 else v for v in row) for row in cells]
    )
