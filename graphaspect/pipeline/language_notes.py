"""What the user should know of reviews in a language that the store can't read."""

from dataclasses import replace

from graphaspect.pipeline import transfer
from graphaspect.runtime.language_codes import name_of
from graphaspect.store import languages, reviews
from graphaspect.store.database import Database
from graphaspect.store.selection import ALL, Selection

LANGUAGES_NAMED = 5


def unread_notes(database: Database, selection: Selection = ALL) -> list[str]:
    if not (unread := languages.mix(database, replace(selection, unread=True))):
        return []
    listed = [f"{name_of(language)} {count:,}" for language, count in unread.items()]
    listed[LANGUAGES_NAMED:] = ["and others"] * (len(listed) > LANGUAGES_NAMED)
    total = reviews.count(database, replace(selection, with_text=True))
    return [
        f"{sum(unread.values()):,} of {total:,} reviews were not read, as their language has no seeds here "
        f"({', '.join(listed)}). Their stars still count. {way_to_read(database)}"
    ]


def way_to_read(database: Database) -> str:
    if not transfer.is_installed():
        return "To read other languages, run `pip install 'graphaspect[multilingual]'` and then `graphaspect refit`."
    if database.setting("carried_from"):
        return "The multilingual encoder found too little in them."
    return (
        f"The multilingual encoder is used once other languages make up {transfer.LEAST_FOREIGN_SHARE:.0%} of a store."
    )
