"""Reads one input: opens it, maps its columns, settles what its values mean, and loads them."""

import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import duckdb

from graphaspect.errors import GraphAspectError, UsageError
from graphaspect.readers import cleaning, dates, ratings, sources
from graphaspect.readers.aspects import NAMED_IN
from graphaspect.readers.columns import chosen_columns, find_column, map_columns
from graphaspect.readers.formats import open_table
from graphaspect.readers.inputs import Input
from graphaspect.readers.loading import Plan, load
from graphaspect.readers.options import Reading, ReadOptions, Scale
from graphaspect.readers.table import Table, Workspace, shown
from graphaspect.readers.vocabulary import key

Memory = Mapping[str, Any]


def read(
    connection: duckdb.DuckDBPyConnection, input: Input, options: ReadOptions, known: Mapping[str, Memory]
) -> Reading:
    """Leave the input's reviews in the temporary table `incoming`. `known` has each source's last `Reading.memory`."""
    if options.date_order not in (None, "dmy", "mdy"):
        raise UsageError(f"--date-order takes dmy or mdy, not {shown(str(options.date_order))}.")
    try:
        with tempfile.TemporaryDirectory(prefix="graphaspect-") as folder, connection.cursor() as scratch:
            return _read(connection, input, options, known, Workspace(input.name, Path(folder), scratch))
    except OSError as error:
        raise GraphAspectError(f"Can't read {input.name}: {error.strerror or error}.") from error
    except (duckdb.InvalidInputException, duckdb.IOException, duckdb.NotImplementedException) as error:
        cause = shown(str(error).partition("\n")[0].partition("Error: ")[2])
        raise GraphAspectError(f"Can't read {input.name}: {cause}. Export it again, as CSV or Parquet.") from error


def _read(
    connection: duckdb.DuckDBPyConnection,
    input: Input,
    options: ReadOptions,
    known: Mapping[str, Memory],
    space: Workspace,
) -> Reading:
    table = open_table(input, space)
    if not any(table.sample.values()):
        raise GraphAspectError(f"{space.name} has no reviews in it. Export it again, with its rows.")
    found, layout = sources.find_source(table, known)
    source = options.source or found
    earlier = known.get(source, {})
    chosen = chosen_columns(options.columns, table, space)
    choices = map_columns(table, chosen, earlier.get("columns", {}), layout, space)
    mapping = {field: column for field, column in choices.items() if column}
    if "item" not in choices and "item_name" in mapping:
        mapping = {"item" if field == "item_name" else field: column for field, column in mapping.items()}
    kept_before = set(map(key, earlier.get("keep", ())))
    keep = [find_column(name, table, space) for name in options.keep]
    keep += [column for column in table.sample if key(column) in kept_before]

    facts = _survey(table, mapping, space)
    scale, aspect_scale = (_scale(name, facts, mapping, options, earlier, layout, space) for name in ("", "aspect_"))
    order = None
    if "date" in mapping:
        usual = earlier.get("date_order") or layout.get("date_order")
        where = f"In {space.name}, the column {shown(mapping['date'])}"
        order = dates.settle_order(facts["date"], options.date_order, usual, where)
    row_numbers = earlier.get("row_numbers", False)
    identify = "id" in mapping and facts["id"][0] > 0
    if identify:
        row_numbers = sources.are_row_numbers(mapping["id"], facts["id"], row_numbers)
        if fault := None if row_numbers else sources.id_fault(table, mapping):
            space.notes.append(f"The ids in {mapping['id']} {fault}, so they are not used to tell reviews apart.")
        identify = not row_numbers and not fault

    plan = Plan(mapping, list(dict.fromkeys(keep)), scale, aspect_scale, order)
    rows, empty = load(connection, table, plan, space)
    [(has_items,)] = connection.execute("SELECT count(item_id) > 0 FROM incoming").fetchall()
    return Reading(
        name=input.name,
        default_item=input.default_item,
        source=source,
        mapping=mapping,
        scale=scale,
        aspect_scale=aspect_scale,
        has_items=has_items,
        ids_identify=identify,
        rows=rows + sum(table.skipped.values()),
        skipped=table.skipped | ({"no text or rating": empty} if empty else {}),
        notes=space.notes,
        memory={
            "header": sources.header_keys(table),
            "sparse": table.sparse,
            "columns": earlier.get("columns", {}) | {f: c for f, c in choices.items() if not NAMED_IN.fullmatch(f)},
            "keep": sorted({*earlier.get("keep", ()), *keep}),
            "scale": list(scale) if scale else earlier.get("scale"),
            "aspect_scale": list(aspect_scale) if aspect_scale else earlier.get("aspect_scale"),
            "date_order": order or earlier.get("date_order"),
            "row_numbers": row_numbers,
        },
    )


def _survey(table: Table, mapping: Mapping[str, str], space: Workspace) -> dict[str, Any]:
    """What only a whole column can tell: the spellings of its ratings, the order of its dates, the run of its ids."""
    fields = [field for field in mapping if field in ("id", "date") or field.startswith("rating")]
    if not fields:
        return {}
    measures = {"id": sources.id_evidence, "date": dates.evidence}
    facts = [measures.get(field, "histogram({})".format)(f"c{place}") for place, field in enumerate(fields)]
    query = f"SELECT {', '.join(facts)} FROM ({table.select([mapping[field] for field in fields])})"
    return dict(zip(fields, space.scratch.execute(query).fetchall()[0], strict=True))


def _scale(
    kind: str,
    facts: Mapping[str, Any],
    mapping: Mapping[str, str],
    options: ReadOptions,
    earlier: Memory,
    layout: Mapping[str, Any],
    space: Workspace,
) -> Scale | None:
    """The scale of the overall rating (`kind` is "") or of the aspects' ("aspect_")."""
    setting = f"{kind}scale"
    option = "--" + setting.replace("_", "-")
    given = ratings.parse_scale(getattr(options, setting), option)
    cells = {
        column: {cell: count for cell, count in (facts[field] or {}).items() if cleaning.text(cell)}
        for field, column in mapping.items()
        if (field.startswith("rating_") if kind else field == "rating")
    }
    before = earlier.get(setting)
    if not cells:
        return None
    usual_top = float(layout.get(setting, 5))
    return ratings.settle_scale(cells, option, given, before and (before[0], before[1]), usual_top, space)
