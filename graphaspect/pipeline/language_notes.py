"""What the user should know of reviews in a language that the store can't tell, or can't read."""

from dataclasses import replace

from graphaspect.pipeline import transfer
from graphaspect.runtime.language_names import language_name
from graphaspect.store import languages, reviews
from graphaspect.store.database import Database
from graphaspect.store.selection import ALL, Selection

LANGUAGES_NAMED = 5
# By judgement: a text of this size in a language that the detector knows hardly ever leaves it in doubt.
TELLING_BYTES, FEWEST_DOUBTFUL = 100, 10


def language_notes(database: Database, selection: Selection = ALL) -> list[str]:
    return _unknown_notes(database, selection) + _unread_notes(database, selection)


def _unknown_notes(database: Database, selection: Selection) -> list[str]:
    doubtful, total = languages.count_doubtful(database, selection, TELLING_BYTES)
    if languages.given_language(database) or doubtful < max(FEWEST_DOUBTFUL, total / 2):
        return []
    taken_for = language_name(languages.main_language(database))
    return [
        f"The language of {doubtful:,} of {total:,} longer reviews couldn't be told, so they were taken for "
        f"{taken_for}. If that is wrong, run `aspects set --auto --language CODE`."
    ]


def _unread_notes(database: Database, selection: Selection) -> list[str]:
    if not (unread := languages.mix(database, replace(selection, unread=True))):
        return []
    listed = [f"{language_name(language)} {count:,}" for language, count in unread.items()]
    listed[LANGUAGES_NAMED:] = ["and others"] * (len(listed) > LANGUAGES_NAMED)
    total = reviews.count(database, replace(selection, with_text=True))
    return [
        f"{sum(unread.values()):,} of {total:,} reviews were not read, as their language has no seeds here "
        f"({', '.join(listed)}). Their stars still count. {_way_to_read(database, list(unread))}"
    ]


def _way_to_read(database: Database, unread: list[str]) -> str:
    if not any(map(transfer.knows, unread)):
        return f"To read them, give seeds under a heading such as [languages.{unread[0]}] in an aspect file."
    are_strays = transfer.are_strays(database)
    refit = "`graphaspect refit --all-languages`" if are_strays else "`graphaspect refit`"
    if not transfer.is_installed():
        return f"To read them, run {transfer.INSTALL} and then {refit}."
    if are_strays:
        return f"They are too few to load the multilingual encoder unasked: {refit} does."
    return "The multilingual encoder found too little in them."
