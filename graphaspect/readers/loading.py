"""Writes the mapped columns as standard review rows, in one streaming pass."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache
from typing import Any

from graphaspect.errors import GraphAspectError
from graphaspect.readers import cleaning, dates, ratings
from graphaspect.readers.aspect_columns import NAMED_IN
from graphaspect.readers.options import Scale
from graphaspect.readers.scales import THUMBS
from graphaspect.readers.segment_columns import VERSION, segment_value
from graphaspect.readers.table import MAX_CHARACTERS, Table, Workspace, counted, literal, shown
from graphaspect.readers.translations import SIGN, Pick
from graphaspect.readers.vocabulary import spelled

SIDES = ("pros", "cons")
TEXTS = ("title", "text", *SIDES)
PARQUET = "FORMAT parquet, COMPRESSION uncompressed, ROW_GROUP_SIZE 4096, USE_TMP_FILE false"


@dataclass(frozen=True)
class Plan:
    mapping: Mapping[str, str]
    keep: Sequence[str]
    segments: Mapping[str, str]  # key to column
    scale: Scale | None
    aspect_scale: Scale | None
    date_order: str | None
    # How the store may have read the text before. `former_text` lets it know its reviews when that has changed.
    former_mapping: Mapping[str, str]
    unmended: bool
    pick: Pick  # of a translation and its original; `other_text` has the version that it leaves


def load(table: Table, plan: Plan, space: Workspace) -> tuple[str, int, int, bool]:
    """A Parquet file, its rows, how many are `empty` of words and ratings, and whether any has an item."""
    unread, order = Counter[str](), plan.date_order or "dmy"

    def text(cell: str) -> str | None:
        return cleaning.text(cell, plan.pick)

    def other_text(cell: str) -> str | None:
        return cleaning.text(cell, lambda both: both.original if plan.pick(both) != both.original else both.translation)

    former = cleaning.unmended if plan.unmended else text

    repeating = lru_cache(4096)  # for columns that have few values, or runs of one
    moment_of = repeating(lambda cell: dates.parse(cell, order))

    def date(cell: str) -> datetime | None:
        moment = moment_of(cell)
        if moment is None and cleaning.text(cell):
            unread[cell if len(unread) < 10 else min(unread)] += 1
        return moment

    # Python's string methods clean text several times faster than DuckDB's `trim` and regular expressions.
    functions: dict[str, tuple[Callable[[str], Any], Any]] = {
        "clean_label": (cleaning.label, "VARCHAR"),
        "clean_segment": (repeating(lambda cell: segment_value(cell, is_version=False)), "VARCHAR"),
        "clean_version": (repeating(lambda cell: segment_value(cell, is_version=True)), "VARCHAR"),
        "clean_title": (lambda cell: cleaning.title(cell, plan.pick), "VARCHAR"),
        "clean_text": (text, "VARCHAR"),
        "clean_other_text": (other_text, "VARCHAR"),
        "clean_former_text": (former, "VARCHAR"),
        "clean_former_side": (lambda cell: cleaning.side(cell, former), "VARCHAR"),
        "clean_side": (lambda cell: cleaning.side(cell, text), "VARCHAR"),
        "clean_aspect": (repeating(lambda cell: " ".join(spelled(cell)) or None), "VARCHAR"),
        "clean_rating": (ratings.rating, "DOUBLE"),
        "clean_thumb": (ratings.thumb, "DOUBLE"),
        "clean_date": (date, "TIMESTAMP"),
        "clean_edited": (moment_of, "TIMESTAMP"),
    }
    query, file = _query(table, plan), str(space.new_file())
    connection: Any = space.scratch  # whose annotations admit no strings for options
    for name, (function, returns) in functions.items():
        if name in query:
            connection.create_function(name, function, ["VARCHAR"], returns, null_handling="special", side_effects=True)
    connection.execute("SET threads = 1")  # more would only wait for the GIL
    [(rows,)] = connection.execute(f"COPY ({query}) TO {literal(file)} ({PARQUET})").fetchall()
    facts = "count(*) FILTER (empty), count(coalesce(item_id, item_name)) > 0, min(row) FILTER (too_long)"
    [(empty, has_items, long)] = connection.execute(f"SELECT {facts} FROM read_parquet(?)", [file]).fetchall()
    if long:
        raise GraphAspectError(
            f"{space.name}, review {long}: the text is over the limit of {MAX_CHARACTERS:,} characters. "
            "Shorten or remove it."
        )
    if zones := {
        zone for cell in table.sample.get(plan.mapping.get("date", ""), ()) if (zone := dates.unknown_zone(cell))
    }:
        space.notes.append(
            f"The time zone {shown(min(zones))} is unknown or ambiguous, so only those times' days are kept."
        )
    if unread:
        cells = counted(unread.total(), "cell")
        space.notes.append(f"{cells} of {plan.mapping['date']}, such as {shown(min(unread))}: no date.")
    return file, rows, empty, has_items


def _query(table: Table, plan: Plan) -> str:
    mapping = plan.mapping
    aspects = {field: column for field, column in mapping.items() if field.startswith("rating_") and plan.aspect_scale}
    naming = {field: named[1] for field in aspects if (named := NAMED_IN.fullmatch(field))}
    former, now = (_worded(fields) for fields in (plan.former_mapping or mapping, mapping))
    columns = list(
        dict.fromkeys([*mapping.values(), *naming.values(), *plan.keep, *plan.segments.values(), *former.values()])
    )

    def clean(kind: str, column: str | None, returns: str = "VARCHAR") -> str:
        if column is None:
            return f"NULL::{returns}"
        cell = f"c{columns.index(column)}"
        return f"CASE WHEN {cell} IS NOT NULL THEN clean_{kind}({cell}) END"

    def joined(cells: list[str]) -> str:
        return (
            cells[0] if len(cells) == 1 else f"list_aggregate([{', '.join(cells)}]::VARCHAR[], 'string_agg', chr(10))"
        )

    def number(column: str | None, scale: Scale | None) -> str:
        if column is None or scale is None:
            return "NULL::DOUBLE"
        spelled_out = clean("thumb" if scale == THUMBS else "rating", column)
        return f"coalesce(try_cast(c{columns.index(column)} AS DOUBLE), {spelled_out})"

    scale, aspect_scale = plan.scale or (1, 5), plan.aspect_scale or (1, 5)
    texts = [clean("text", column) for field, column in now.items() if field not in SIDES]
    formerly = [clean("former_side" if field in SIDES else "former_text", column) for field, column in former.items()]
    others = [clean("side" if field in SIDES else "other_text", column) for field, column in now.items()]
    may_have_versions = " OR ".join(f"contains(c{columns.index(column)}, '{SIGN}')" for column in now.values())
    pairs = [
        f"{{aspect: {clean('aspect', naming[field]) if field in naming else literal(field[7:].replace('_', ' '))}, "
        f"rating: {number(column, aspect_scale)}}}"
        for field, column in aspects.items()
    ]
    kept = {column: clean("label", column) for column in plan.keep}
    kept |= {key: clean("version" if key == VERSION else "segment", column) for key, column in plan.segments.items()}
    entries = ", ".join(f"{literal(key)}: {cell}" for key, cell in kept.items())
    too_long = " OR ".join(f"strlen({text}) > {MAX_CHARACTERS} AND length({text}) > {MAX_CHARACTERS}" for text in TEXTS)
    return f"""
        WITH numbered AS (SELECT row_number() OVER () AS row, * FROM ({table.select(columns)})),
        cleaned AS (
            SELECT row,
                {clean("label", mapping.get("id"))} AS source_id,
                {clean("label", mapping.get("item"))} AS item_id,
                {clean("label", mapping.get("item_name"))} AS item_name,
                {clean("label", mapping.get("author"))} AS author,
                {clean("date", mapping.get("date"), "TIMESTAMP")} AS date,
                {clean("edited", mapping.get("edited"), "TIMESTAMP")} AS edited,
                {clean("title", mapping.get("title"))} AS title,
                {joined(texts)} AS text,
                {joined(formerly if plan.unmended or former != now else [])} AS former_text,
                CASE WHEN {may_have_versions or "false"} THEN {joined(others)} END AS other_text,
                {clean("side", mapping.get("pros"))} AS pros,
                {clean("side", mapping.get("cons"))} AS cons,
                {number(mapping.get("rating"), plan.scale)} AS given,
                [{", ".join(pairs)}]::STRUCT(aspect VARCHAR, rating DOUBLE)[] AS pairs,
                {f"MAP {{{entries}}}" if kept else "NULL"}::MAP(VARCHAR, VARCHAR) AS extra
            FROM numbered
        )
        SELECT * EXCLUDE (given, pairs),
            CASE WHEN {_within(scale, "given")} THEN given END AS rating,
            ({_stars(scale, "rating")})::DOUBLE AS stars,
            [
                {{aspect: p.aspect, rating: p.rating, stars: ({_stars(aspect_scale, "p.rating")})::DOUBLE}}
                FOR p IN pairs IF p.aspect IS NOT NULL AND {_within(aspect_scale, "p.rating")}
            ] AS aspect_ratings,
            coalesce({", ".join(TEXTS)}) IS NULL AND rating IS NULL AND aspect_ratings = [] AS empty,
            {too_long} AS too_long
        FROM cleaned"""


def _worded(mapping: Mapping[str, str]) -> dict[str, str]:
    """The fields that make up the stored text, in its order."""
    texts = sorted((field for field in mapping if field.partition("_")[0] == "text"), key=lambda f: (len(f), f))
    return {field: mapping[field] for field in (*texts, *SIDES) if field in mapping}


def _within(scale: Scale, value: str) -> str:
    """SQL for whether a value is a rating. Half a star is one, though the scale starts at 1."""
    low, high = scale
    return f"{value} {'> 0' if low == 1 else f'>= {low}'} AND {value} <= {high}"


def _stars(scale: Scale, value: str) -> str:
    low, high = scale
    return f"CASE WHEN {value} < {low} THEN 1 ELSE 1 + 4 * ({value} - {low}) / {high - low} END"
