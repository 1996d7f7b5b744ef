"""Names the source of a file, and decides what its ids mean."""

import hashlib
import re
from collections.abc import Mapping
from typing import Any

from graphaspect.readers.table import Table
from graphaspect.readers.vocabulary import data, key, ranks

ROW_NUMBER_RANK = 2  # of the names for `id` that only count rows
ROUNDED = re.compile(r"\d(?:[.,]\d+)?[eE]\+\d+")


def header_keys(table: Table) -> list[str]:
    return sorted({key(column) for column in table.sample if not re.fullmatch(r"column\d+", column)})


def find_source(table: Table, known: Mapping[str, Mapping[str, Any]]) -> tuple[str, dict[str, Any]]:
    """The name and layout of a known export, or else a name made from the header."""
    keys = header_keys(table)
    present = set(keys)
    for name, layout in data("layouts").items():
        if any(present.issuperset(map(key, signs)) for signs in layout["signs"]):
            return name, layout
    name = "table-" + hashlib.sha256(" ".join(keys).encode()).hexdigest()[:6]
    if table.sparse and name not in known:
        # Records leave out what they don't have, so a batch may lack a few of its source's keys or bring a few more.
        for other, memory in sorted(known.items()):
            fewer, more = sorted([present, set(memory.get("header", ()))], key=len)
            if memory.get("sparse") and other.startswith("table-") and fewer <= more and len(fewer) >= 0.7 * len(more):
                return other, {}
    return name, {}


def id_evidence(cell: str) -> str:
    """SQL for how many ids there are, how many are whole numbers, and how many distinct ones span which range."""
    number = f"try_cast({cell} AS BIGINT)"
    return f"[count(nullif(trim({cell}), '')), count({number}), count(DISTINCT {number}), min({number}), max({number})]"


def are_row_numbers(column: str, evidence: list[Any], were_row_numbers: bool) -> bool:
    ids, numbers, distinct, lowest, highest = evidence
    if numbers < ids or not ids:
        return False
    # A few gaps are allowed, as where someone has deleted rows from a numbered sheet.
    counts_from_one = lowest in (0, 1) and distinct >= 0.8 * (highest - lowest + 1)
    return counts_from_one or were_row_numbers or ranks(column).get("id") == ROW_NUMBER_RANK


def id_fault(table: Table, mapping: Mapping[str, str]) -> str | None:
    """Why the ids would make different reviews pass for one, if they would."""
    ids = table.sample[mapping["id"]]
    if any(map(ROUNDED.fullmatch, ids)):
        return "were rounded by a spreadsheet"
    items = table.sample.get(mapping.get("item", ""), [""] * len(ids))
    texts = table.sample[mapping.get("text") or mapping.get("pros") or mapping["cons"]]
    reviews = {row for row in zip(ids, items, texts, strict=True) if row[0]}
    return "repeat on different reviews" if len({row[:2] for row in reviews}) * 2 < len(reviews) else None
