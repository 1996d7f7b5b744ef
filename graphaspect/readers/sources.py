"""Names the source of a file."""

import hashlib
from collections.abc import Mapping
from typing import Any

from graphaspect.readers.table import Table
from graphaspect.readers.vocabulary import data, key


def header_keys(table: Table) -> list[str]:
    return sorted(set(map(key, table.named or table.sample)))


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
