"""What the caller asks of a reading, and what the reading reports."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

Scale = tuple[float, float]


@dataclass(frozen=True)
class ReadOptions:
    columns: Mapping[str, str] = field(default_factory=dict)  # field to column; an empty name unmaps the field
    keep: Sequence[str] = ()
    source: str | None = None
    scale: str | None = None
    aspect_scale: str | None = None
    date_order: str | None = None


@dataclass(frozen=True)
class Reading:
    name: str
    default_item: str
    source: str
    mapping: dict[str, str]
    scale: Scale | None
    aspect_scale: Scale | None
    has_items: bool
    ids_identify: bool
    rows: int
    skipped: dict[str, int]  # reason to count; with the rows of `incoming` they add up to `rows`
    notes: list[str]
    memory: dict[str, Any]  # what the next file of this source should be told
