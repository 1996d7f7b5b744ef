"""The languages of the stored reviews."""

from graphaspect.runtime.arrays import Columns
from graphaspect.store.database import Database
from graphaspect.store.selection import ALL, Selection

DEFAULT_LANGUAGE = "en"


def mix(database: Database, selection: Selection = ALL) -> dict[str, int]:
    """How many reviews each language has, the commonest first."""
    query = """
        SELECT language, count(*) FROM _internal.reviews WHERE language IS NOT NULL AND $selection
        GROUP BY language ORDER BY count(*) DESC, language"""
    return dict(database.rows(query, selection=selection).tuples)


def given_language(database: Database) -> str | None:
    """The language that the user gave the store, with `--language` or in an aspect file."""
    return database.setting("given_language")


def main_language(database: Database) -> str:
    """The store's language: the given one, or else the commonest."""
    return given_language(database) or next(iter(mix(database)), DEFAULT_LANGUAGE)


def undetected(database: Database, selection: Selection, characters: int) -> Columns:
    """The review_id and the `opening` of each text that the detector hasn't seen."""
    query = """
        SELECT review_id, left(concat_ws(' ', left(text, $characters), title), $characters) AS opening
        FROM _internal.reviews WHERE size > 0 AND sure_language IS NULL AND $selection"""
    return database.columns(query, selection=selection, characters=characters)


def save_detected(database: Database, detected: Columns) -> None:
    """Columns: review_id and sure_language."""
    query = """
        UPDATE _internal.reviews SET sure_language = detected.sure_language
        FROM $detected AS detected WHERE reviews.review_id = detected.review_id"""
    if len(detected["review_id"]):
        with database.lent(detected) as table:
            database.run(query, detected=table)


def settle(database: Database, selection: Selection) -> None:
    """Give each review its sure language, or else the store's."""
    commonest = (
        "SELECT sure_language FROM _internal.reviews WHERE sure_language <> '' GROUP BY 1 ORDER BY count(*) DESC, 1"
    )
    query = """
        UPDATE _internal.reviews SET language = coalesce(nullif(sure_language, ''), $usual)
        WHERE size > 0 AND $selection AND language IS DISTINCT FROM coalesce(nullif(sure_language, ''), $usual)"""
    usual = given_language(database) or database.value(commonest) or DEFAULT_LANGUAGE
    database.run(query, selection=selection, usual=usual)
