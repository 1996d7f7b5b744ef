"""The tables of an export: the public views, narrowed to the selection, and the insights, worked out on it."""

import json
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager
from functools import cached_property
from typing import Any

from graphaspect.errors import UsageError
from graphaspect.insights import segments
from graphaspect.insights.alerts import alerts
from graphaspect.insights.assessments import weakest_aspects
from graphaspect.insights.selected import Selected
from graphaspect.insights.standings import standings
from graphaspect.insights.theme_list import item_themes, theme_list
from graphaspect.insights.theme_trends import shares_over_time
from graphaspect.insights.trends import staged_trends
from graphaspect.store.database import Database, identifier
from graphaspect.store.selection import ALL, Table

# The types are fixed, so that a table with no rows, or a column with no values, still fits a dashboard.
_THEME_FIGURES = """theme_id INTEGER, name VARCHAR, aspect VARCHAR, opinion VARCHAR, reviews BIGINT, texts BIGINT,
    share DOUBLE, mean_stars DOUBLE, cost DOUBLE, cost_low DOUBLE, cost_high DOUBLE, trend VARCHAR, share_before DOUBLE,
    share_lately DOUBLE, others_share DOUBLE, versus_others VARCHAR"""
INSIGHTS = {
    "themes": f"{_THEME_FIGURES}, quote VARCHAR, review_id BIGINT",
    "item_themes": f"item_id VARCHAR, {_THEME_FIGURES}",
    "alerts": """item_id VARCHAR, item_name VARCHAR, theme_id INTEGER, name VARCHAR, aspect VARCHAR, opinion VARCHAR,
        kind VARCHAR, worse BOOLEAN, since DATE, until DATE, version VARCHAR, share_before DOUBLE, share_lately DOUBLE,
        raised_before BIGINT, raised_lately BIGINT, reviews_before BIGINT, reviews_lately BIGINT, quote VARCHAR,
        review_id BIGINT""",
    "item_aspects": """item_id VARCHAR, aspect VARCHAR, stars DOUBLE, low DOUBLE, high DOUBLE, mentions BIGINT,
        ratings BIGINT, thin BOOLEAN, praised BIGINT, faulted BIGINT, mention_stars DOUBLE, faulted_share DOUBLE,
        others_faulted_share DOUBLE, place BIGINT, weakest BOOLEAN""",
    "costs": "item_id VARCHAR, aspect VARCHAR, cost DOUBLE, faulting BIGINT, reviews BIGINT",
    "trends": """item_id VARCHAR, aspect VARCHAR, unit VARCHAR, period DATE, reviews BIGINT, mentions BIGINT,
        ratings BIGINT, stars DOUBLE, low DOUBLE, high DOUBLE, praised BIGINT, faulted BIGINT, faulted_share DOUBLE,
        mention_stars DOUBLE, rated_stars DOUBLE""",
}
THEME_TRENDS = "theme_trends"  # its macro fixes the types
# These hold the words and values of every review, whatever the selection, and are too long for people to read.
VOCABULARY = ("words", "cooccurrence", "word_aspects", "topic_words", "segments")
OF_MODELS = ("models", "sentence_topics", "topic_words", "predicted_ratings", "ranking_errors")
RECORDS_AT_A_TIME = 10_000
_FIRST_VIEWS = ("items", "reviews")

_VIEWS = """
    SELECT table_name, list(column_name) FROM duckdb_columns()
    WHERE database_name = current_database() AND schema_name = 'main' AND NOT internal
    GROUP BY ALL ORDER BY table_name"""
_ITEM_ASPECTS = """
    SELECT standings.*, coalesce(ratings, 0) AS ratings, weakest.aspect IS NOT NULL AS weakest
    FROM $standings AS standings LEFT JOIN (
        SELECT item_id, aspect, sum(ratings) AS ratings
        FROM $totals JOIN (SELECT review_id, item_id FROM $reviews) USING (review_id)
        JOIN _internal.aspects USING (aspect_id) WHERE ratings > 0 GROUP BY ALL
    ) USING (item_id, aspect)
    LEFT JOIN (SELECT unnest($items::VARCHAR[]) AS item_id, unnest($aspects::VARCHAR[]) AS aspect) AS weakest
    USING (item_id, aspect)
    ORDER BY standings.rowid"""


def chosen_tables(database: Database, asked: Sequence[str], *, with_vocabulary: bool) -> list[str]:
    known = list(dict.fromkeys([*INSIGHTS, THEME_TRENDS, *_FIRST_VIEWS, *_views(database)]))
    if not asked:
        has_models = database.value("SELECT count(*) FROM main.models")
        left_out = [*(() if with_vocabulary else VOCABULARY), *(() if has_models else OF_MODELS)]
        return [name for name in known if name not in left_out]
    names = list(dict.fromkeys(name.strip().lower() for given in asked for name in given.split(",")))
    if unknown := [name for name in names if name not in known]:
        raise UsageError(f"There is no table '{unknown[0]}'. The tables are: {', '.join(sorted(known))}.")
    return names


class Tables:
    def __init__(self, database: Database, selected: Selected, shared: ExitStack) -> None:
        """`shared` keeps what several tables are made from."""
        self.database, self.selected, self._shared = database, selected, shared

    def staged(self, name: str) -> AbstractContextManager[Table]:
        """The table's rows, in the order in which they are written."""
        if name == "trends":
            return self._trends()
        if name == "costs":
            return self._cast(name, "FROM $standings", standings=self._standings)
        if name == "item_aspects":
            return self._item_aspects()
        if name in INSIGHTS:
            return self._typed(name, self._records(name))
        if name == THEME_TRENDS:
            return shares_over_time(self.database, self.selected.selection)
        if name == "reviews":
            return self._reviews()
        key = next((key for key in ("review_id", "item_id") if key in _views(self.database)[name]), None)
        narrowed = f"SEMI JOIN $reviews USING ({key})" if key and self.selected.selection != ALL else ""
        query = f"FROM main.{identifier(name)} {narrowed} ORDER BY ALL"
        return self.database.staged(query, reviews=self.selected.reviews)

    def _records(self, name: str) -> list[dict[str, Any]]:
        if name == "alerts":
            return alerts(self.database, self.selected.selection).dicts()
        if name == "themes":
            lists = (theme_list(self.database, self.selected.selection, praise=praise) for praise in (False, True))
            return [record for rows in lists for record in rows.dicts()]
        return sorted(item_themes(self.database, self.selected.selection), key=lambda record: record["item_id"])

    @cached_property
    def _standings(self) -> Table:
        return self._shared.enter_context(standings(self.database, self.selected))

    def _item_aspects(self) -> AbstractContextManager[Table]:
        weakest = weakest_aspects(self.database, self._standings)
        tables = {"standings": self._standings, "totals": self.selected.totals, "reviews": self.selected.reviews}
        return self._cast("item_aspects", _ITEM_ASPECTS, items=list(weakest), aspects=[*weakest.values()], **tables)

    @contextmanager
    def _trends(self) -> Iterator[Table]:
        with (
            staged_trends(self.database, self.selected) as trends,
            self._cast("trends", "FROM $trends", trends=trends) as table,
        ):
            yield table

    def _cast(self, name: str, query: str, **arguments: Any) -> AbstractContextManager[Table]:
        """The insight's columns of a query's rows."""
        columns = ", ".join(f"{column}::{kind} AS {column}" for column, kind in _types(name).items())
        return self.database.staged(f"SELECT {columns} FROM ({query})", **arguments)

    @contextmanager
    def _typed(self, name: str, records: list[dict[str, Any]]) -> Iterator[Table]:
        """By way of JSON, which DuckDB takes far faster than Python's lists."""
        types = _types(name)
        query, structure = "SELECT unnest(from_json_strict($rows, $types), recursive := true)", json.dumps([types])
        with self.database.staged(query, rows="[]", types=structure) as table:
            for start in range(0, len(records), RECORDS_AT_A_TIME):
                rows = [{key: record[key] for key in types} for record in records[start : start + RECORDS_AT_A_TIME]]
                text = json.dumps(rows, default=str)
                self.database.run(f"INSERT INTO $table {query}", table=table, rows=text, types=structure)
            yield table

    @contextmanager
    def _reviews(self) -> Iterator[Table]:
        """Each segment also gets a column of its own, since few tools can look into `extra`."""
        keys = {f"key_{number}": key for number, key in enumerate(segments.keys(self.database))}
        columns = "".join(f", _internal.extra_value(extra_names, extra_values, ${name}) AS {name}" for name in keys)
        query = f"""
            FROM main.reviews
            JOIN (SELECT review_id {columns} FROM _internal.reviews WHERE $selection) USING (review_id)
            ORDER BY item_id, date, review_id"""
        taken = {*_views(self.database)["reviews"], *keys}
        with self.database.staged(query, selection=self.selected.selection, **keys) as table:
            for name, heading in keys.items():
                while heading.lower() in taken:
                    heading = f"extra_{heading}"
                taken.add(heading.lower())
                self.database.run(f"ALTER TABLE {table.name} RENAME {name} TO {identifier(heading)}")
            yield table


def _types(insight: str) -> dict[str, str]:
    return dict(column.split() for column in INSIGHTS[insight].split(","))


def _views(database: Database) -> dict[str, list[str]]:
    return dict(database.rows(_VIEWS).tuples)
