"""Items side by side, with the differences that their reviews support."""

from math import ceil, hypot

from graphaspect.errors import GraphAspectError
from graphaspect.insights import segments
from graphaspect.insights.profiles import Record, profiles
from graphaspect.insights.releases import release_changes
from graphaspect.insights.selected import select
from graphaspect.insights.selection_notes import why_empty
from graphaspect.store.database import Database
from graphaspect.store.selection import Selection

# All set by judgement.
FEW_VALUES = 6  # of a segment, which are all compared
VALUES_PICKED = 3  # where there are more; so many fit abreast in 80 columns
ENOUGH_REVIEWS = 30  # for a version to be picked: with fewer, hardly any change could be told from chance
INTERIM_SHARE = 0.1  # of the latest version's reviews: an earlier one with fewer would hide what has changed since


def values_to_compare(database: Database, selection: Selection, key: str) -> tuple[tuple[str, ...], list[str]]:
    """All of a segment's values if they are few, else the latest versions or the commonest values, and a note if so."""
    counts = segments.values(database, key, selection)
    if not counts:
        raise GraphAspectError(why_empty(database, selection))
    if len(counts) == 1:
        raise GraphAspectError(
            f"The only {key} of these reviews is '{min(counts)}', so there is none to compare it with."
        )
    if len(counts) <= FEW_VALUES:
        return tuple(counts), []
    picked, which = sorted(counts, key=lambda value: -counts[value])[:VALUES_PICKED], "with the most reviews"
    if segments.are_versions(key, counts):
        numbered = [value for value in counts if any(map(str.isdigit, value))] or list(counts)
        largest = sorted((counts[value] for value in numbered), reverse=True)[:2]
        latest = [counts[value] for value in numbered if counts[value] >= min(ENOUGH_REVIEWS, *largest)][-1]
        fewest = min(max(ENOUGH_REVIEWS, ceil(INTERIM_SHARE * latest)), *largest)
        picked = [value for value in numbered if counts[value] >= fewest][-VALUES_PICKED:]
        which = f"that are latest among those with {fewest} reviews or more" if fewest > 1 else "that are latest"
    note = f"Of {len(counts):,} values of {key}, these are the {len(picked)} {which}. Name others to compare them."
    return tuple(value for value in counts if value in picked), [note]


def comparison(database: Database, selection: Selection) -> list[Record]:
    """The items' profiles. `above` and `below` list the items that each differs from on its aspect, at 90%.

    A group of versions also gets the changes that each one brought.
    """
    records = profiles(database, selection)
    if selection.group and segments.are_versions(selection.group, selection.subjects or ()):
        with select(database, selection) as selected:
            for record, changes in zip(records, release_changes(database, selected, records), strict=True):
                record |= changes
    for record in records:
        rivals = [other for other in records if other["aspect"] == record["aspect"]]
        record["above"] = [other["item_id"] for other in rivals if _is_above(record, other)]
        record["below"] = [other["item_id"] for other in rivals if _is_above(other, record)]
    return records


def _is_above(one: Record, other: Record) -> bool:
    """Whether `one` is clearly higher. Estimates follow the overall stars, so the aspect's own figures have a veto."""
    if one["thin"] or other["thin"] or (one["behind"] and one["weakness"] > other["weakness"]):
        return False
    return bool(one["stars"] - other["stars"] > hypot(one["own_margin"], other["own_margin"]))
