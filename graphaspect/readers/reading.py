"""Reads one input: opens it, maps its columns, settles what its values mean, and loads them."""

from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from typing import Any

import duckdb

from graphaspect.errors import GraphAspectError, UsageError, is_full_disk
from graphaspect.readers import cleaning, dates, scales, sources
from graphaspect.readers.aspect_columns import NAMED_IN
from graphaspect.readers.columns import find_column, map_columns
from graphaspect.readers.formats import open_table
from graphaspect.readers.inputs import Input
from graphaspect.readers.loading import Plan, load
from graphaspect.readers.options import Memory, Reading, ReadOptions
from graphaspect.readers.segment_columns import segment_columns
from graphaspect.readers.table import Table, Workspace, shown
from graphaspect.readers.translations import Versions
from graphaspect.readers.vocabulary import counts_rows, data, key

# Nothing spills to disk, where it would be a copy of the export.
SETTINGS = "SET enable_progress_bar = false; SET temp_directory = ''; SET autoinstall_known_extensions = false"


def anonymous_names() -> list[str]:
    return data("values")["anonymous"]


@contextmanager
def read(input: Input, options: ReadOptions, known: Mapping[str, Memory]) -> Iterator[Reading]:
    """The input's reviews, in a file that lasts as long as the context. `known` has each source's last memory."""
    if options.date_order not in (None, "dmy", "mdy"):
        raise UsageError(f"--date-order takes dmy or mdy, not {shown(str(options.date_order))}.")
    with ExitStack() as files:
        with workspace(input, options.threads) as space:
            reading = _read(input, options, known, space)
            files.push(space.files.pop_all())
        yield reading


@contextmanager
def workspace(input: Input, threads: int | None = None) -> Iterator[Workspace]:
    """A place to read the input in. A failure to read it becomes a message."""
    with ExitStack() as files:
        try:
            with duckdb.connect(config={"threads": threads} if threads else {}) as scratch:
                scratch.execute(SETTINGS)
                yield Workspace(input.name, files, scratch)
        except (OSError, duckdb.InvalidInputException, duckdb.IOException, duckdb.NotImplementedException) as error:
            if is_full_disk(error):
                raise
            cause = getattr(error, "strerror", None) or repr(str(error).partition("\n")[0].split("Error: ")[-1][:200])
            raise GraphAspectError(f"Can't read {input.name}: {cause}. Export it again, as CSV or Parquet.") from error


def _read(input: Input, options: ReadOptions, known: Mapping[str, Memory], space: Workspace) -> Reading:
    table = open_table(input, space)
    if not any(table.sample.values()):
        raise GraphAspectError(f"{space.name} has no reviews in it. Export it again, with its rows.")
    header = sources.header_keys(table)
    found, layout, similar = sources.find_source(header, table.sparse, known)
    source = options.source or found
    earlier = known.get(source) or ({} if options.source else similar | {"borrowed": True})
    before = earlier.get("columns", {})
    choices = map_columns(table, options.columns, before, layout, space)
    if before.get("item") or before.get("item_name"):  # a column that stood beside the item's doesn't succeed it
        spare = set(earlier["header"]) - set(map(key, before.values())) if not options.columns else set()
        choices = {field: name for field, name in choices.items() if field[:4] != "item" or key(name) not in spare}
    mapping = {field: column for field, column in choices.items() if column}
    if "item" not in choices:  # where an item has only a name, that is its id
        mapping = {"item" if field == "item_name" else field: column for field, column in mapping.items()}
    kept = {key(name) for name in earlier.get("keep", ())} | {key(find_column(n, table, space)) for n in options.keep}
    keep = [column for column in table.sample if key(column) in kept]
    segments = segment_columns(table, mapping, keep, earlier.get("segments", {}), layout.get("segments", {}))
    # A column that is kept only later can't part rows which the store has as one review.
    telling = earlier["telling"] if "telling" in earlier else earlier.get("keep", keep)

    date_examples, counts = _survey(table, mapping, space)
    date_order = None
    if "date" in mapping:
        usual = earlier.get("date_order") or layout.get("date_order")
        where = f"In {space.name}, the column {shown(mapping['date'])}"
        date_order = dates.settle_order(date_examples, options.date_order, usual, where)
    overall = {mapping["rating"]: counts.pop(mapping["rating"])} if "rating" in mapping else {}
    scaling, aspect_scaling = (
        scales.settle_scale(cells, setting, getattr(options, setting), earlier, layout.get(setting, 0), space)
        for cells, setting in ((overall, "scale"), (counts, "aspect_scale"))
    )
    former = {field: column for field, column in before.items() if column in table.sample}
    texts = table.sample.get(mapping.get("text", ""), [])

    def pick(versions: Versions) -> str:
        return options.pick(versions, texts)

    scale, aspect_scale = scaling.scale, aspect_scaling.scale
    plan = Plan(mapping, keep, segments, scale, aspect_scale, date_order, former, options.unmended, pick)
    file, rows, empty, has_items = load(table, plan, space)
    doubt = scaling.doubt or aspect_scaling.doubt
    if scaling.scale and scaling.scale[1] > 5 and not options.scale:
        doubt = doubt or scales.change_of_scale(file, scaling.scale[1], space)

    learned = {
        "header": header,
        "sparse": table.sparse,
        "columns": {field: column for field, column in before.items() if field[:5] != "text_"}
        | {field: column for field, column in choices.items() if not NAMED_IN.fullmatch(field)},
        "keep": sorted({*earlier.get("keep", ()), *keep}),
        "segments": earlier.get("segments", {}) | segments,
        "telling": telling,
        "date_order": date_order,
        "scale_given": options.scale,
    }
    for setting, settled in (("scale", scaling), ("aspect_scale", aspect_scaling)):
        if settled.scale and not doubt:
            learned |= {setting: list(settled.scale), f"{setting}_low_share": settled.low_share}
    return Reading(
        file=file,
        source=source,
        mapping=mapping,
        segments=segments | {column: column for column in keep},
        kept=keep,
        telling=[column for column in keep if key(column) in map(key, telling)],
        scale=plan.scale,
        aspect_scale=plan.aspect_scale,
        scale_doubt=doubt,
        has_items=has_items,
        ids_count_rows=counts_rows(mapping.get("id", "id")),
        rows=rows + sum(table.skipped.values()),
        skipped=table.skipped | ({"no text or rating": empty} if empty else {}),
        notes=space.notes,
        memory=known.get(source, {}) | {name: value for name, value in learned.items() if value is not None},
    )


def _survey(table: Table, mapping: Mapping[str, str], space: Workspace) -> tuple[Any, dict[str, Counter[str]]]:
    """What only whole columns tell, in one scan: examples of the dates' order, and the count of each rating."""
    rated = [column for field, column in mapping.items() if field.startswith("rating")]
    dated = dates.evidence(f"c{len(rated)}") if "date" in mapping else "NULL"
    columns = [*rated, mapping["date"]] if "date" in mapping else rated
    if not columns:
        return None, {}
    facts = ", ".join([dated, *(f"histogram(c{place})" for place in range(len(rated)))])
    examples, *histograms = space.scratch.execute(f"SELECT {facts} FROM ({table.select(columns)})").fetchall()[0]
    return examples, {
        column: Counter({cell: count for cell, count in (histogram or {}).items() if cleaning.text(cell)})
        for column, histogram in zip(rated, histograms, strict=True)
    }
