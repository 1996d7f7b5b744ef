"""What the user should know of a store's aspects: where they came from, and which seeds never occur."""

from graphaspect.aspects import Aspects, load_preset
from graphaspect.aspects.catalogue import NO_PRESET
from graphaspect.store import aspect_tables, reviews
from graphaspect.store.database import Database

FEWEST_TO_TELL = 30  # reviews with text; with 20, two of 17 real collections got another preset than with all
SEEDS_NAMED = 20
CHOOSE_ANEW = "`aspects set --auto`"


def choice_notes(aspects: Aspects, texts: int, *, is_default: bool) -> list[str]:
    """`is_default` if there was no evidence for any aspects."""
    listed = ", ".join(aspects.names)
    if texts < FEWEST_TO_TELL:
        guess = "a default" if is_default or aspects.origin == NO_PRESET.origin else f"a guess, {aspects.origin}"
        return [
            f"Too few reviews have text ({texts}) to tell what they are about, so the aspects are {guess}: "
            f"{listed}. With more of them, {CHOOSE_ANEW} chooses anew."
        ]
    if is_default:
        return [f"No preset fits these reviews and too little was discovered, so the aspects are a default: {listed}."]
    preset = NO_PRESET if aspects.origin == NO_PRESET.origin else load_preset(aspects.preset_name or "")
    parts = {
        f"Chose {preset.origin}": [name for name in aspects.names if name in preset.seeds],
        "Added": [name for name in aspects.names if name not in preset.seeds and name not in aspects.discovered],
        "Discovered": aspects.discovered,
        "Left out": [name for name in preset.names if not aspects.rated_as(name)],
    }
    opening = [] if preset.seeds else ["No preset fits these reviews."]
    told = [f"{label}: {', '.join(names)}." for label, names in parts.items() if names]
    return [" ".join([*opening, *told, "`aspects set` changes them."])]


def seed_notes(database: Database, aspects: Aspects) -> list[str]:
    read = reviews.languages_read(database)
    matches = [row for row in aspect_tables.seed_matches(database) if row.language in read]
    if not matches:
        return []
    notes = []
    if lent := ", ".join(sorted(aspects.borrowed)):
        notes.append(f"Added the library's seeds for {lent}; `borrow = false` turns that off.")
    if unseen := [name for name in aspects.names if not any(row.matches for row in matches if row.aspect == name)]:
        notes.append(f"Aspects that never occur, since none of their seeds was found: {', '.join(unseen)}.")
    # A preset has seeds for a whole domain, on purpose.
    if not aspects.is_preset and (absent := sorted({row.seed for row in matches if not (row.matches or row.borrowed)})):
        more = f" and {len(absent) - SEEDS_NAMED:,} more, which `aspects show` lists" * (len(absent) > SEEDS_NAMED)
        notes.append(f"Seeds that never occur: {', '.join(absent[:SEEDS_NAMED])}{more}.")
    return notes
