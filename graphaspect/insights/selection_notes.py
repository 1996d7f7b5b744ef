"""What to tell people of their selection: why it is empty, or what its group or its languages leave out."""

from collections.abc import Iterator
from dataclasses import replace

from graphaspect.insights import segments
from graphaspect.store import reviews
from graphaspect.store.database import Database
from graphaspect.store.selection import ALL, Selection

UNREAD_SHARE_TOLD = 0.05  # by judgement: fewer change no figure much, and the ingest has told of them


def selection_notes(database: Database, selection: Selection) -> list[str]:
    notes = unread_notes(database, selection)
    if selection == ALL:
        return notes
    query = "SELECT count(*), count(DISTINCT item_id) FROM _internal.reviews WHERE $selection"
    ((selected, items),), key = database.rows(query, selection=selection), selection.group
    if not selected:
        return [why_empty(database, selection)]
    if key and (without := reviews.count(database, replace(selection, group=None)) - selected):
        have, are = ("review has", "is") if without == 1 else ("reviews have", "are")
        notes.append(f"{without:,} {have} no {key}, and {are} left out. --where {key}= selects those with none.")
    if key and items > 1 and not selection.items and segments.are_versions(key, ()):
        notes.append(f"Each {key} pools the reviews of up to {items:,} items. --item picks one.")
    return notes


def unread_notes(database: Database, selection: Selection) -> list[str]:
    query = "SELECT count(*), count(*) FILTER (size > 0 AND NOT is_read) FROM _internal.reviews WHERE $selection"
    selected, unread = database.rows(query, selection=selection)[0]
    if not unread or unread < UNREAD_SHARE_TOLD * selected:
        return []
    return [f"{unread:,} of {selected:,} reviews are in a language that isn't read, and count as having no text."]


def why_empty(database: Database, selection: Selection) -> str:
    """Names the first part of the selection that leaves no review, and says what the reviews before it are like."""
    kept = Selection(items=selection.items)
    whose = " of " + " or ".join(f"'{item}'" for item in selection.items) if selection.items else ""
    before: list[str] = []
    for option, field, narrower in _narrowings(selection):
        if not reviews.count(database, narrower):
            beside = f" together with {' and '.join(before)}" if before and field != "group" else ""
            return f"{option}{beside} leaves no review{whose}: {_reason(database, kept, narrower, field)}."
        if field != "group":
            before.append(option)
        kept = narrower
    return f"There is no review{whose}."


def _narrowings(selection: Selection) -> Iterator[tuple[str, str, Selection]]:
    """Each option as it is typed, its field, and the selection as far as that option."""
    kept = Selection(items=selection.items)
    for key, values in selection.where:
        kept = replace(kept, where=(*kept.where, (key, values)))
        yield " ".join(f"--where {key}={value}" for value in values), "where", kept
    if selection.group:
        yield f"--group {selection.group}", "group", (kept := replace(kept, group=selection.group))
    if selection.stars:
        stars = "-".join(map(str, dict.fromkeys(selection.stars)))
        yield f"--stars {stars}", "stars", (kept := replace(kept, stars=selection.stars))
    if selection.since:
        yield f"--since {selection.since.date()}", "since", (kept := replace(kept, since=selection.since))
    if selection.until:
        yield f"--until {selection.until.date()}", "until", replace(kept, until=selection.until)


def _reason(database: Database, kept: Selection, empty: Selection, field: str) -> str:
    query = """
        SELECT min(date)::DATE AS earliest, max(date)::DATE AS latest, list_sort(list(DISTINCT round(stars)::INTEGER)
               FILTER (stars IS NOT NULL)) AS stars
        FROM _internal.reviews WHERE $kept"""
    (found,) = database.rows(query, kept=kept)
    if field == "stars":
        return f"they have {', '.join(map(str, found.stars))} stars" if found.stars else "none of them has stars"
    if field == "group":
        return f"none of them has any {empty.group}"
    if field == "where":
        return f"none of them has that {empty.where[-1][0]}"
    if not found.latest:
        return "none of them has a date"
    return f"the latest is from {found.latest}" if field == "since" else f"the earliest is from {found.earliest}"
