"""What the user should know of reviews in a language that the store can't tell, or can't read."""

from collections import Counter
from dataclasses import replace

from graphaspect.pipeline import transfer
from graphaspect.pipeline.languages import languages_of
from graphaspect.runtime.language_names import language_name
from graphaspect.store import languages, reviews
from graphaspect.store.database import Database
from graphaspect.store.selection import ALL, Selection

LANGUAGES_NAMED = 5
# By judgement: a text of this size in a language that the detector knows hardly ever leaves it in doubt.
TELLING_BYTES, FEWEST_DOUBTFUL = 100, 10
FEWEST_RATED = 20  # by judgement: fewer rated reviews teach next to no opinion word


def language_notes(database: Database, selection: Selection = ALL) -> list[str]:
    kinds = _unknown_notes, _opinionless_notes, _unread_notes
    return [note for notes_of in kinds for note in notes_of(database, selection)]


def label_language_notes(database: Database, texts: list[str]) -> list[str]:
    """Tells of labelled texts that are in the language of unread reviews."""
    if not (unread := languages.mix(database, Selection(unread=True))):
        return []
    found = Counter(code for code in languages_of(texts, languages.mix(database)) if code in unread)
    if not found:
        return []
    return [
        f"Labels in a language that isn't read ({_listed(found)}) change none of its reviews. "
        f"{_way_to_read(database, list(found))}"
    ]


def _unknown_notes(database: Database, selection: Selection) -> list[str]:
    doubtful, total = languages.count_doubtful(database, selection, TELLING_BYTES)
    if languages.given_language(database) or doubtful < max(FEWEST_DOUBTFUL, total / 2):
        return []
    taken_for = language_name(languages.main_language(database))
    return [
        f"The language of {doubtful:,} of {total:,} longer reviews couldn't be told, so they were taken for "
        f"{taken_for}. If that is wrong, run `aspects set --auto --language CODE`."
    ]


def _opinionless_notes(database: Database, selection: Selection) -> list[str]:
    read = languages.mix(database, replace(selection, read=True))
    unrated = languages.without_opinions(database, FEWEST_RATED)
    if not (lacking := {code: count for code, count in read.items() if code in unrated}):
        return []
    note = (
        f"Praise and complaints will be missed in some reviews ({_listed(lacking)}): their language has no lexicon "
        "here, and too few ratings to learn one from."
    )
    if any(map(transfer.knows, lacking)) and not transfer.is_installed():
        note += f" For a lexicon, {transfer.way_to_get()}, and then run {_refit_command(database)}."
    return [note]


def _listed(counts: dict[str, int]) -> str:
    listed = [f"{language_name(language)} {count:,}" for language, count in counts.items()]
    listed[LANGUAGES_NAMED:] = ["and others"] * (len(listed) > LANGUAGES_NAMED)
    return ", ".join(listed)


def _unread_notes(database: Database, selection: Selection) -> list[str]:
    if not (unread := languages.mix(database, replace(selection, unread=True))):
        return []
    total = reviews.count(database, replace(selection, with_text=True))
    return [
        f"{sum(unread.values()):,} of {total:,} reviews were not read, as their language has no seeds here "
        f"({_listed(unread)}). Their stars still count. {_way_to_read(database, list(unread))}"
    ]


def _way_to_read(database: Database, unread: list[str]) -> str:
    if not any(map(transfer.knows, unread)):
        return f"To read them, give seeds under a heading such as [languages.{unread[0]}] in an aspect file."
    refit = _refit_command(database)
    if not transfer.is_installed():
        return f"To read them, {transfer.way_to_get()}, and then run {refit}."
    if transfer.are_strays(database):
        return f"They are too few to load the multilingual encoder unasked: {refit} does."
    return "The multilingual encoder found too little in them."


def _refit_command(database: Database) -> str:
    return "`graphaspect refit --all-languages`" if transfer.are_strays(database) else "`graphaspect refit`"
