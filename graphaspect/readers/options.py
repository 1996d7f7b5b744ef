"""What the caller asks of a reading, and what the reading reports."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from graphaspect.readers.translations import Versions

Scale = tuple[float, float]
Memory = dict[str, Any]  # what the next file of a source is told: its header, columns, scales and date order


@dataclass(frozen=True)
class ReadOptions:
    columns: Mapping[str, str | Sequence[str]] = field(default_factory=dict)  # an empty name unmaps the field
    keep: Sequence[str] = ()
    source: str | None = None
    scale: str | None = None
    aspect_scale: str | None = None
    date_order: str | None = None
    threads: int | None = None
    unmended: bool = False  # the store has reviews from format 1, which kept texts unmended
    # Chooses between a translation and its original, given the first cells of the text too.
    pick: Callable[[Versions, Sequence[str]], str] = lambda versions, _: versions.translation


@dataclass(frozen=True)
class Reading:
    file: str  # Parquet, with the columns that `loading` gives
    source: str
    mapping: dict[str, str]
    segments: dict[str, str]  # each key of `extra`, and its column
    kept: list[str]  # those keys that the user asked for
    telling: list[str]  # and of those, the ones that tell rows apart which are otherwise one review
    scale: Scale | None
    aspect_scale: Scale | None
    scale_doubt: str | None  # what to ask, unless the store has all these ratings already
    has_items: bool
    ids_count_rows: bool  # by their column's name, such as "index"
    rows: int
    skipped: dict[str, int]  # reason to count; with the rows of `file` they add up to `rows`
    notes: list[str]
    memory: Memory
