"""Users' labels into and out of the store, and what they changed."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from hashlib import blake2b

import numpy as np

from graphaspect.rows import Rows
from graphaspect.runtime.arrays import Columns, Ints, Keys
from graphaspect.store.database import Database
from graphaspect.store.selection import Selection, Table

Place = tuple[int, int]  # a sentence's review_id and position
ROUNDING = 10_000  # a spreadsheet keeps 15 of a review_id's 19 digits
_MENTIONS = "SELECT review_id, position, aspect_id, opinion FROM _internal.mentions"


@dataclass(frozen=True)
class Label:
    """All that one sentence or short review is about."""

    place: Place | None  # None if it holds wherever its text stands
    text: str
    opinions: dict[str, int | None]  # by aspect: 1, -1, 0, or None for the model's
    choices: list[str]  # the `digest` of each aspect that the store had when it was given


def digest(aspect: str) -> str:
    """A discovered aspect's name is a reviewer's word, which must not outlast that review."""
    return blake2b(aspect.encode(), digest_size=6).hexdigest()


def load(database: Database) -> list[Label]:
    """In an order that follows from their content."""
    query = """
        SELECT review_id, position, text, choices, list((aspect, opinion) ORDER BY aspect) FROM _internal.labels
        GROUP BY ALL ORDER BY review_id NULLS FIRST, position, text"""
    return [
        Label(
            None if review_id is None else (review_id, position),
            text,
            {aspect: opinion for aspect, opinion in opinions if aspect is not None},
            choices.split("\x1f"),
        )
        for review_id, position, text, choices, opinions in database.rows(query).tuples
    ]


def count(database: Database) -> int:
    return int(database.value("SELECT count(DISTINCT (review_id, position, text)) FROM _internal.labels"))


def replace(database: Database, labels: Iterable[Label]) -> None:
    database.run("DELETE FROM _internal.labels")
    rows = [
        [None if value is None else str(value) for value in (*(label.place or (None, None)), label.text, *given)]
        + ["\x1f".join(label.choices)]
        for label in labels
        for given in label.opinions.items() or [(None, None)]
    ]
    columns = ("review_id", "position", "text", "aspect", "opinion", "choices")
    database.insert("_internal.labels", dict(zip(columns, np.array(rows, object).reshape(-1, 6).T, strict=True)))


def rename_aspect(database: Database, old: str, new: str | None) -> None:
    """With no new name, the labels say no more of it."""
    renamed = []
    for label in load(database):
        opinions = {name: opinion for own, opinion in label.opinions.items() if (name := new if own == old else own)}
        choices = [choice for choice in label.choices if choice != digest(old)]
        choices += [digest(new)] if new and len(choices) < len(label.choices) else []
        renamed.append(Label(label.place, label.text, opinions, choices))
    replace(database, renamed)


@contextmanager
def reviews_among(database: Database, review_ids: Iterable[int]) -> Iterator[Selection]:
    with database.lent({"review_id": np.array(sorted(set(review_ids)), np.int64)}) as wanted:
        yield Selection(among=wanted)


def sentences_of(database: Database, selection: Selection) -> dict[int, list[str]]:
    """Each selected review's sentences, by position."""
    query = """
        SELECT review_id, coalesce(texts, []) FROM (SELECT review_id FROM _internal.reviews WHERE $selection)
        LEFT JOIN (
            SELECT review_id, list(text ORDER BY position) AS texts FROM sentences WHERE $selection GROUP BY ALL
        ) USING (review_id)"""
    return dict(database.rows(query, selection=selection).tuples)


def languages_of(database: Database, selection: Selection) -> dict[int, str]:
    query = "SELECT review_id, language FROM _internal.reviews WHERE $selection"
    return dict(database.rows(query, selection=selection).tuples)


def review_ids_in(database: Database, table: Table) -> set[int]:
    return set(database.columns("SELECT review_id FROM $table", table=table)["review_id"].tolist())


def rounded_ids(database: Database, unknown: Sequence[int]) -> set[int]:
    """Those of these unknown ids that a stored review_id may have been rounded to."""
    if not unknown:
        return set()
    stored = database.columns("SELECT review_id FROM _internal.reviews ORDER BY 1")["review_id"]
    ids = np.array(unknown, np.int64)
    is_near = np.searchsorted(stored, ids - ROUNDING) < np.searchsorted(stored - ROUNDING, ids)
    return set(ids[is_near & ((ids % 100 == 0) | (ids.astype(np.float64).astype(np.int64) == ids))].tolist())


def mentions_now(database: Database) -> AbstractContextManager[Table]:
    """Each sentence's aspects and opinions, for `count_changes` to compare with."""
    return database.staged(_MENTIONS)


def count_changes(database: Database, before: Table) -> tuple[int, int]:
    """How many sentences have other aspects than before, and how many more have only another opinion."""
    query = f"""
        SELECT count(*) FILTER (other_aspects), count(*) FILTER (NOT other_aspects) FROM (
            SELECT bool_or(old.opinion IS NULL OR new.opinion IS NULL) AS other_aspects
            FROM $before AS old FULL JOIN ({_MENTIONS}) AS new USING (review_id, position, aspect_id)
            WHERE old.opinion IS DISTINCT FROM new.opinion GROUP BY review_id, position
        )"""
    aspects, opinions = database.rows(query, before=before)[0]
    return aspects, opinions


def sampled_documents(database: Database, most_bytes: int, selection: Selection) -> Columns:
    """The `review_id` and `document` of so many bytes of reviews. Ids are hashes, so the lowest are a fair sample."""
    query = """
        SELECT review_id, concat_ws(chr(10), title, text) AS document FROM _internal.reviews SEMI JOIN (
            SELECT review_id FROM _internal.reviews WHERE is_read AND $selection
            QUALIFY sum(size) OVER (ORDER BY review_id) - size < $most_bytes
        ) USING (review_id) ORDER BY review_id"""
    return database.columns(query, most_bytes=most_bytes, selection=selection)


def guesses(database: Database, review_ids: Keys, positions: Ints) -> Rows:
    """These sentences, in their order, with each aspect and opinion that the store gives them, or else NULL."""
    query = """
        SELECT review_id, position, text, aspect, opinion
        FROM $wanted JOIN (FROM sentences WHERE $selection) USING (review_id, position)
        LEFT JOIN (FROM sentence_aspects WHERE $selection) USING (review_id, position) ORDER BY turn, aspect"""
    with database.lent({"review_id": review_ids, "position": positions, "turn": np.arange(len(positions))}) as wanted:
        return database.rows(query, wanted=wanted, selection=Selection(among=wanted))
