"""Which item each row belongs to, where a file names none or names it otherwise than the store."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from graphaspect.runtime.arrays import Columns, Keys, Places
from graphaspect.store.identity import pairs
from graphaspect.store.identity.matches import FEW, LASTING, match
from graphaspect.store.identity.pairs import agree, is_sure, key, take, weight

UNPLACED = 1  # the item of a row that names none
MOST_LONG_TEXTS = 10  # each that is shared lowers the share of overlap needed, down to twice what chance gives


@dataclass(frozen=True)
class Placement:
    items: Keys
    partners: Places
    links: set[tuple[int, int]]  # an item of the file, and another that the store has its reviews under
    renames: dict[int, int]  # former to new
    reused_ids: bool


def place(new: Columns, old: Columns, ids: str | None, default_item: int, has_item_column: bool) -> Placement:
    partners = np.full(len(new["row"]), -1)
    if not len(old["review_id"]):
        return Placement(new["item"], partners, set(), {}, reused_ids=False)
    partners, reused = match(new, old, ids, partners)
    rows, seen = _found_elsewhere(new, old, partners, default_item)
    partners[rows] = seen
    links, items = set(zip(new["item"][rows].tolist(), old["item"][seen].tolist(), strict=True)), new["item"].copy()
    if not links:
        return Placement(items, partners, links, {}, reused)
    # Linked items get one label on both sides, so that the rows that are left can be matched within it.
    labels = dict(sorted(links))
    labels |= {former: labels[item] for item, former in sorted(links)}
    relabelled = (side | {"item": np.array([labels.get(i, i) for i in side["item"].tolist()])} for side in (new, old))
    partners, reused = match(next(relabelled), next(relabelled), ids, partners)

    ours, theirs = (Counter(side) for side in zip(*links, strict=True))
    lone = {former: item for item, former in links if ours[item] == theirs[former] == 1}
    banned, stored = (set(old["item"][old[flag]].tolist()) for flag in ("item_is_banned", "item_is_stored"))
    for former, item in lone.items():
        if former in banned or (item == UNPLACED and former in stored):
            items[new["item"] == item] = former
    if not has_item_column and len(links) > 1:  # the column was left out, so the reviews stay where they are
        items = np.where(partners >= 0, old["item"][partners], items)
    in_use = set(new["item"].tolist())
    unknown = set(new["item"][~new["item_is_stored"]].tolist()) if has_item_column else set()
    renames = {former: item for former, item in lone.items() if item in unknown and former in stored - in_use}
    return Placement(items, partners, links, renames, reused)


def _found_elsewhere(new: Columns, old: Columns, partners: Places, default_item: int) -> tuple[Places, Places]:
    """Rows with no partner, and their sightings under another item, where those show the two items to be one."""
    telling = (old["source"] == 0) & ~new["is_first"].any()
    rows, seen = pairs.pair(new, old | {"id": old["id"] * telling}, partners, LASTING)
    ours, theirs = take(new, rows), take(old, seen)
    same_id, linked, own_rows = agree(ours, theirs, "id"), np.zeros(len(rows), bool), _groups(new["item"])
    known_ids = {item: old["id"][places] for item, places in _groups(old["item"]).items()} if len(rows) else {}
    for link in _groups(key(ours | {"other": theirs["item"]}, ["item", "other"])).values():
        shared, item, other = take(ours, link), ours["item"][link[0]], take(theirs, link[0])
        texts, long, places = np.count_nonzero(np.unique(shared["text"])), shared["long"].sum(), own_rows[item]
        is_long = weight(shared) >= pairs.DISTINCTIVE_SIZE
        is_whole, unplaced = len(link) == len(places), item == UNPLACED
        if is_whole and unplaced and other["item"] == default_item:  # the same file again
            linked[link] = True
        elif (shared["long"] & same_id[link]).any() or (texts > 1 and same_id[link].all()):
            ids = new["id"][places]
            linked[link] = 2 * same_id[link].sum() > np.isin(ids[ids != 0], known_ids[int(other["item"])]).sum()
        # Two short reviews are no evidence. Where the file names its item, nor is a long one: it may be a copy.
        elif texts >= FEW or (texts > 1 and (is_whole or is_long)) or (unplaced and is_long):
            own = take(new, places)
            meanwhile = (own["day"] == 0) | (own["day"] >= other["first_day"]) & (own["day"] <= other["last_day"])
            room = min(weight(take(own, meanwhile)), pairs.DISTINCTIVE_SIZE * int(other["item_size"]))
            is_split = 2 * len(link) > len(places) and not own["item_is_stored"][0]
            is_enough = weight(shared) * np.clip(long, 1, MOST_LONG_TEXTS) > pairs.OVERLAP_SHARE * room
            linked[link] = is_enough and (other["item"] not in own_rows or is_split)
    # Where an item column came or went, one side has all in one item, and the other's small ones need no more proof.
    proven = np.unique(np.stack([ours["item"], theirs["item"]])[:, linked], axis=1)
    plausible = same_id | ours["long"] | is_sure(ours, theirs) | (ours["item"] == UNPLACED)
    for side, items in zip((ours, theirs), proven, strict=True):
        several = np.delete(items, pairs.firsts(items))
        linked |= np.isin(side["item"], several) & plausible
    return rows[linked], seen[linked]


def _groups(keys: Keys) -> dict[int, Places]:
    order = np.argsort(keys, kind="stable")
    distinct, starts = np.unique(keys[order], return_index=True)
    return dict(zip(distinct.tolist(), np.split(order, starts[1:]), strict=False))
