"""Merges a file's rows into the stored reviews."""

from collections import Counter
from contextlib import ExitStack
from dataclasses import asdict, dataclass

import numpy as np

from graphaspect import sql
from graphaspect.runtime.arrays import Columns
from graphaspect.store import reviews
from graphaspect.store.database import Database
from graphaspect.store.identity.pairs import DISTINCTIVE_SIZE
from graphaspect.store.identity.placement import UNPLACED, Placement, place
from graphaspect.store.selection import Selection, Table


class UnclearItem(Exception):
    """A file with no item column brings new reviews, and nothing tells whose. Its arguments are the likely items."""


@dataclass(frozen=True)
class Batch:
    """A Parquet file of standard review rows, and what is known of it as a whole."""

    file: str
    source: str
    has_items: bool
    item: str | None  # for rows that name none
    default_item: str  # for a file with neither, unless it is a known item's
    rival_items: list[str]  # which make that a guess
    fields: list[str]  # that the file has a column for
    kept: list[str]  # keys of `extra` whose blank cells erase a stored value
    telling: list[str]  # keys of `extra` that tell rows apart
    anonymous: list[str]
    ids: str | None  # "stable" or "reused", if the user says so
    ids_count_rows: bool
    reread: bool  # the user has corrected the source's columns or dates, so the file overrides what is stored
    scale_given: bool
    aspect_scale_given: bool
    restore: bool


@dataclass(frozen=True)
class Merged:
    outcomes: Counter[str]  # added, updated, unchanged, outdated, repeated, held_out
    item: str | None  # that all rows belong to, if there is one
    moves: list[tuple[str, str]]  # from which items to which
    reused_ids: bool
    new_ratings: int
    other_scale: int  # ratings that the store has with other stars than the file's scale gives


def merge(database: Database, batch: Batch, retired: Table) -> Merged:
    """Store what is new in the batch. The reviews that it replaces go to `retired`."""
    given = asdict(batch) | {"distinctive": DISTINCTIVE_SIZE, "unplaced": UNPLACED}
    given["last_arrival"] = reviews.latest_arrival(database)
    with ExitStack() as tables:

        def stage(name: str, **arguments: Table) -> Table:
            return tables.enter_context(database.staged(_step(name), **given, **arguments))

        items = stage("items")
        fingerprints, item_ids = stage("fingerprints", items=items), stage("item_ids", items=items)
        database.run(_step("repeats"), fingerprints=fingerprints)
        new, old = (database.columns(_step(side), **given, fingerprints=fingerprints) for side in ("rows", "sightings"))
        names = dict(database.rows("FROM $item_ids", item_ids=item_ids).tuples)
        default = next(key for key, name in names.items() if name == batch.default_item)
        placed = place(new, old, batch.ids, default, batch.has_items)
        _rename(database, placed.renames, names, retired)

        decided = _decisions(new, old, placed, default, batch)
        known = {"fingerprints": fingerprints, "item_ids": item_ids}
        if database.setting("had_format_1"):
            formers = dict(sorted(placed.links))
            former_items = np.array([formers.get(item, default) for item in new["item"].tolist()])
            with database.lent(decided | {"former_item": former_items}) as rows:
                found = database.columns(_step("format_1"), **known, decided=rows, reused=placed.reused_ids)
            decided["known_id"][np.searchsorted(new["row"], found["row"])] = found["review_id"]
        with database.lent(decided) as rows:
            outcomes = stage("outcomes", **known, decided=rows)
        counts, guesses, item, new_ratings, other_scale = database.rows(_step("summary"), outcomes=outcomes)[0]
        if guesses:
            raise UnclearItem(*sorted(names[key] for _, key in placed.links if key in names) or batch.rival_items)

        arrivals = stage("arrivals", outcomes=outcomes, fingerprints=fingerprints)
        if "updated" in counts:
            reviews.retire(database, Selection(among=arrivals), retired)
            database.run(_step("segments"), outcomes=outcomes)
        database.run(_step("merge"), **given, arrivals=arrivals, outcomes=outcomes, fingerprints=fingerprints)
    database.give_back_memory()  # the analysis needs the memory that those tables took
    moves = sorted((names[former], names[to]) for to, former in placed.links if to in names and former in names)
    moves = moves if batch.has_items or len(moves) == 1 else []
    return Merged(Counter(counts), item, moves, placed.reused_ids, new_ratings, other_scale)


def _step(name: str) -> str:
    return sql.load(f"store/identity/{name}")


def _rename(database: Database, renames: dict[int, int], names: dict[int, str], retired: Table) -> None:
    if renames:
        keys = {"former": np.array([*renames]), "item": np.array([*renames.values()])}
        old_ids, new_ids = (np.array([names[key] for key in side.tolist()], object) for side in keys.values())
        with database.lent(keys | {"old_id": old_ids, "new_id": new_ids}) as table:
            database.run(_step("rename"), renames=table, retired=retired)


def _decisions(new: Columns, old: Columns, placed: Placement, default_item: int, batch: Batch) -> Columns:
    partner = {name: np.append(old[name], 0)[placed.partners] for name in ("review_id", "id", "rating")}
    # With no ids on either side, a file is taken for another site's if its ratings are mostly others.
    same_ratings = 2 * np.sum(partner["rating"] == new["rating"]) > np.sum(placed.partners >= 0)
    return {
        "row": new["row"],
        "item": np.where(placed.items == UNPLACED, default_item, placed.items),
        "known_id": partner["review_id"],
        "same_site": (partner["id"] == new["id"]) & ((new["id"] != 0) | same_ratings),
        "is_guess": (placed.items == UNPLACED) & (len(placed.links) > 1 or bool(batch.rival_items)),
    }
