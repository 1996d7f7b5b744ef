"""Reads one input with plain column names into the table `incoming`."""

import json
import tempfile
from collections.abc import Mapping
from typing import Any

from duckdb import DuckDBPyConnection

from graphaspect.errors import GraphAspectError
from graphaspect.readers.inputs import Input
from graphaspect.readers.options import Reading, ReadOptions


def read(connection: DuckDBPyConnection, input: Input, options: ReadOptions, known: Mapping[str, Any]) -> Reading:
    with tempfile.NamedTemporaryFile("w", suffix=".jsonl") as file:
        if hasattr(input.data, "columns"):
            connection.register("given", input.data)
            table = "given"
        elif input.path is None:
            file.writelines(json.dumps(row, default=str) + "\n" for row in input.data)
            file.flush()
            table = f"'{file.name}'"
        else:
            table = f"'{input.path}'"
        names = [row[0] for row in connection.execute(f"DESCRIBE FROM {table}").fetchall()]
        mapping = {name: name for name in names} | dict(options.columns)
        if "text" not in mapping:
            raise GraphAspectError(f"{input.name} has no column of review text. Pass --column text=NAME.")

        def cell(field: str, kind: str = "VARCHAR") -> str:
            name = f'"{mapping[field]}"' if mapping.get(field) else "NULL"
            return f"try_cast(nullif(trim({name}::VARCHAR), '') AS {kind})"

        aspects = ", ".join(
            f"{{aspect: '{name[7:]}', rating: {cell(name, 'DOUBLE')}, stars: {cell(name, 'DOUBLE')}}}"
            for name in mapping
            if name.startswith("rating_")
        )
        connection.execute(f"""
            CREATE OR REPLACE TEMP TABLE incoming AS
            SELECT row_number() OVER () AS row, {cell("id")} AS source_id, {cell("item")} AS item_id,
                {cell("item_name")} AS item_name, {cell("author")} AS author, {cell("date", "TIMESTAMP")} AS date,
                NULL::TIMESTAMP AS edited, {cell("title")} AS title, {cell("text")} AS text, {cell("pros")} AS pros,
                {cell("cons")} AS cons, {cell("rating", "DOUBLE")} AS rating, {cell("rating", "DOUBLE")} AS stars,
                list_filter([{aspects}]::STRUCT(aspect VARCHAR, rating DOUBLE, stars DOUBLE)[],
                    lambda given: given.rating >= 1) AS aspect_ratings,
                NULL::MAP(VARCHAR, VARCHAR) AS extra
            FROM {table}""")
    rows = connection.execute("SELECT count(*) FROM incoming").fetchall()[0][0]
    source = options.source or "plain"
    scale = (1.0, 5.0)
    return Reading(
        input.name,
        input.default_item,
        source,
        mapping,
        scale,
        scale,
        "item" in mapping,
        "id" in mapping,
        rows,
        {},
        [],
        {},
    )
