"""An open store: queries in, rows and arrays out."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from itertools import count
from typing import TYPE_CHECKING, Any

from graphaspect.rows import Rows
from graphaspect.runtime.arrays import Columns
from graphaspect.store.selection import Selection, Table

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection
    from numpy.typing import NDArray

FEWEST_ROWS_TO_FREE = 50_000  # a staged table with fewer holds too little memory to be worth a statement a column


def identifier(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


class Database:
    """Queries name their arguments as `$name`: a `Selection`, a `Table`, or a value, which never becomes SQL text."""

    def __init__(self, connection: DuckDBPyConnection) -> None:
        self.connection = connection
        self._numbers = count()

    def close(self) -> None:
        self.connection.close()

    def limit(self, threads: int | None = None) -> None:
        """DuckDB would take most of the machine's memory, mainly to keep blocks that it won't read again."""
        if threads:
            self.run("SET threads = $threads", threads=threads)
        megabytes = max(900, 250 * self.value("SELECT current_setting('threads')"))
        self.run(f"SET memory_limit = '{megabytes}MB'")

    def give_back_memory(self) -> None:
        """Setting its limit makes DuckDB return to the system what the process has freed, numpy's arrays too."""
        self.limit()

    def run(self, query: str, **arguments: Any) -> DuckDBPyConnection:
        """Run one or more statements, each with the `$arguments` that it names. The last one gives the result."""
        if not arguments:
            return self.connection.execute(query)
        values: dict[str, Any] = {}
        for name, argument in arguments.items():
            if isinstance(argument, Selection) and f"${name}.arguments" in query:
                query = query.replace(f"${name}.arguments", argument.arguments(name)[0])
            if isinstance(argument, Selection | Table):
                text, own = argument.condition(name) if isinstance(argument, Selection) else (argument.name, {})
                query = re.sub(rf"\${name}\b", text, query)
                values |= own
            else:
                values[name] = argument
        for statement in self.connection.extract_statements(query):
            self.connection.execute(statement, {name: values[name] for name in statement.named_parameters})
        return self.connection

    def rows(self, query: str, **arguments: Any) -> Rows:
        result = self.run(query, **arguments)
        return Rows([column[0] for column in result.description], result.fetchall())

    def value(self, query: str, **arguments: Any) -> Any:
        """The first value of the first row, or None."""
        rows = self.run(query, **arguments).fetchall()
        return rows[0][0] if rows else None

    def columns(self, query: str, **arguments: Any) -> Columns:
        """Coalesce NULLs in the query: they would come back as masked arrays."""
        return dict(self.run(query, **arguments).fetchnumpy())

    @contextmanager
    def staged(self, query: str, **arguments: Any) -> Iterator[Table]:
        """A query's result as a temporary table, for as long as the context lasts."""
        table = Table(f"staged_{next(self._numbers)}")
        rows = self.value(f"CREATE TEMP TABLE {table.name} AS\n{query}", **arguments)
        yield table
        if rows >= FEWEST_ROWS_TO_FREE:
            self._free(table)
        self.run(f"DROP TABLE {table.name}")  # after a failure, the transaction's end drops it

    def _free(self, table: Table) -> None:
        """A transaction holds on to a table that it made and dropped, but not to dropped columns."""
        for column in self.rows(f"FROM {table.name} LIMIT 0").columns[1:]:
            self.run(f"ALTER TABLE {table.name} DROP {identifier(column)}")

    @contextmanager
    def lent(self, columns: Mapping[str, NDArray[Any]]) -> Iterator[Table]:
        """Arrays as a table, for as long as the context lasts. Text comes as object arrays, and NaN reads as NULL."""
        import numpy as np

        table = Table(f"lent_{next(self._numbers)}")
        arrays = {column: np.ascontiguousarray(values) for column, values in columns.items()}
        self.connection.register(table.name, arrays)
        yield table
        self.connection.unregister(table.name)
        arrays.clear()  # the transaction holds on to the dropped view, and with it to this dict, until it ends

    def insert(self, table: str, columns: Mapping[str, NDArray[Any]]) -> None:
        if len(next(iter(columns.values()))):
            with self.lent(columns) as rows:
                self.run(f"INSERT INTO {table} BY NAME FROM $rows", rows=rows)

    def setting(self, name: str, default: Any = None) -> Any:
        return self.settings().get(name, default)

    def settings(self) -> dict[str, Any]:
        return {name: json.loads(value) for name, value in self.run("FROM _internal.settings").fetchall()}

    def save_settings(self, **settings: Any) -> None:
        query = """
            DELETE FROM _internal.settings WHERE list_contains($names::VARCHAR[], name);
            INSERT INTO _internal.settings SELECT unnest($names::VARCHAR[]), unnest($values::VARCHAR[])"""
        self.run(query, names=list(settings), values=[json.dumps(value) for value in settings.values()])

    def save_arrays(self, model: str, arrays: Mapping[str, NDArray[Any]]) -> None:
        """Replace a model's arrays of numbers."""
        self.run("DELETE FROM _internal.arrays WHERE model = $model", model=model)
        for name, array in arrays.items():
            self.run(
                "INSERT INTO _internal.arrays VALUES ($model, $name, $dtype, $shape, $data)",
                model=model,
                name=name,
                dtype=array.dtype.str,
                shape=array.shape,
                data=array.tobytes(),
            )

    def arrays(self, model: str) -> Columns:
        import numpy as np

        rows = self.rows("SELECT name, dtype, shape, data FROM _internal.arrays WHERE model = $model", model=model)
        return {name: np.frombuffer(data, dtype).reshape(shape).copy() for name, dtype, shape, data in rows}
