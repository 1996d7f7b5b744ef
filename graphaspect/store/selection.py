"""Typed arguments of queries: which reviews are meant, and which table."""

from dataclasses import dataclass, fields, replace
from datetime import datetime
from typing import Any


@dataclass(frozen=True)
class Table:
    """A table that a query takes as an argument: `FROM $name`. `Database.staged` and `Database.lent` make them."""

    name: str


@dataclass(frozen=True)
class Selection:
    """Which reviews are meant: those that meet every field that is set.

    A query takes it as `WHERE $name`, or hands it to a macro: `adjusted_ratings(..., $name.arguments)`.
    """

    items: tuple[str, ...] | None = None
    since: datetime | None = None
    until: datetime | None = None  # the last moment that counts
    stars: tuple[int, int] | None = None  # the least and the most, of a review's stars rounded to whole ones
    where: tuple[tuple[str, tuple[str, ...]], ...] = ()  # segments, each with its allowed values; '' is no value
    group: str | None = None  # the segment whose values stand where items do; reviews with no value are left out
    with_text: bool = False
    read: bool = False  # with text in a language that the store can read
    unread: bool = False
    language: str | None = None
    with_date: bool = False
    with_ratings: bool = False  # overall or of an aspect
    arrived_after: int | None = None
    arrived_until: int | None = None
    among: Table | None = None  # of `review_id`

    @property
    def subjects(self) -> tuple[str, ...] | None:
        """The items that it names or, under a group, that segment's values."""
        return dict(self.where).get(self.group) if self.group else self.items

    def of_subjects(self, subjects: tuple[str, ...] | None) -> "Selection":
        """The same for other items, or under a group for other values. None stands for all of them."""
        if not self.group:
            return replace(self, items=subjects)
        others = tuple(condition for condition in self.where if condition[0] != self.group)
        return replace(self, where=(*others, (self.group, subjects)) if subjects else others)

    def condition(self, name: str) -> tuple[str, dict[str, Any]]:
        """SQL over the columns of `_internal.reviews`, and its parameters, whose names begin with `name`."""
        values, parameters = self._written(name)
        return (
            f"({' AND '.join(['true', *(_TERMS[field].format(value) for field, value in values.items())])})",
            parameters,
        )

    def arguments(self, name: str) -> tuple[str, dict[str, Any]]:
        """The same as the named arguments of a macro, which knows what users can set, and perhaps arrival."""
        values, parameters = self._written(name)
        return ", ".join(
            f"{_ARGUMENTS[field]} := {value}" for field, value in ({"since": "NULL"} | values).items()
        ), parameters

    def _written(self, name: str) -> tuple[dict[str, str], dict[str, Any]]:
        """SQL for the value of each field that is set, and its parameters."""
        values, parameters = {}, dict[str, Any]()
        for field in fields(self):
            value, parameter = getattr(self, field.name), f"{name}_{field.name}"
            if isinstance(value, Table):
                values[field.name] = value.name
            elif field.name == "where":
                if value:
                    values["where"] = f"MAP(${parameter}_keys::VARCHAR[], ${parameter}::VARCHAR[][])"
                    parameters[f"{parameter}_keys"] = [key for key, _ in value]
                    parameters[parameter] = [list(allowed) for _, allowed in value]
            elif value is not None and value is not False:
                values[field.name] = f"${parameter}::VARCHAR[]" if isinstance(value, tuple) else f"${parameter}"
                parameters[parameter] = list(value) if isinstance(value, tuple) else value
        return values, parameters


_ARGUMENTS = {
    "items": "item",
    "since": "since",
    "until": "until",
    "stars": "star_range",
    "where": "segment",
    "group": "group_by",
    "arrived_after": "arrived_after",
}
_TERMS = {
    "items": "list_contains({}, item_id)",
    "since": "date >= {}::TIMESTAMP",
    "until": "date <= {}::TIMESTAMP",
    "stars": "_internal.has_stars(stars, {})",
    "where": "_internal.in_segments(extra_names, extra_values, language, {})",
    "group": "_internal.segment_value(extra_names, extra_values, language, {}) IS NOT NULL",
    "with_text": "size > 0",
    "read": "is_read",
    "unread": "NOT is_read",
    "language": "language = {}",
    "with_date": "date IS NOT NULL",
    "with_ratings": "(stars IS NOT NULL OR rated_aspects IS NOT NULL)",
    "arrived_after": "arrival > {}",
    "arrived_until": "arrival <= {}",
    "among": "review_id IN (SELECT review_id FROM {})",
}
ALL = Selection()
REVIEWS = Table("_internal.reviews")
