"""The languages of the stored reviews."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from graphaspect.rows import Rows
from graphaspect.runtime.arrays import Columns, Keys
from graphaspect.store.database import Database
from graphaspect.store.selection import ALL, Selection

DEFAULT_LANGUAGE = "en"
BATCH_ARRIVALS = 25_000  # bounds the memory for their openings
_SEGMENT = "lower(_internal.extra_value(extra_names, extra_values, '{}'))"
# The circles of a review's neighbours, the widest first. `--keep language` keeps the export's column under that name.
CIRCLES = {
    "item": "item_id",
    "country": _SEGMENT.format("country"),
    "stated": f"coalesce({_SEGMENT.format('locale')}, {_SEGMENT.format('language')})",
    "author": "author",
}
# The title comes last: sites fill it in, in their own language.
_OPENING = "concat_ws(' ', left(text, $characters), left(title, $characters)) AS opening"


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


def without_opinions(database: Database, fewest_rated: int) -> set[str]:
    """The languages with no lexicon, their own or carried over, and fewer rated reviews than this."""
    query = """
        SELECT language FROM _internal.reviews
        WHERE language <> 'en' AND language NOT IN (SELECT language FROM _internal.valences)
        GROUP BY language HAVING count(*) FILTER (stars IS NOT NULL OR rated_aspects IS NOT NULL) < $fewest"""
    return {language for (language,) in database.rows(query, fewest=fewest_rated).tuples}


def undetected(database: Database, selection: Selection, characters: int) -> Iterator[Columns]:
    """The `review_id` and `opening` of the texts that the detector hasn't seen, a batch at a time."""
    unseen = "FROM _internal.reviews WHERE size > 0 AND sure_language IS NULL AND $selection"
    batches = f"SELECT min(arrival), max(arrival) {unseen} GROUP BY arrival // {BATCH_ARRIVALS}"
    for first, last in database.rows(batches, selection=selection).tuples:
        batch = replace(selection, arrived_after=first - 1, arrived_until=last)
        yield database.columns(f"SELECT review_id, {_OPENING} {unseen}", selection=batch, characters=characters)


def doubtful(database: Database, selection: Selection, characters: int) -> Rows:
    """The `review_id`, `opening` and circles of the texts that leave a doubt."""
    query = f"""
        SELECT review_id, {_OPENING}, {", ".join(CIRCLES.values())}
        FROM _internal.reviews WHERE sure_language = '' AND $selection"""
    return database.rows(query, selection=selection, characters=characters)


def count_doubtful(database: Database, selection: Selection, least_bytes: int) -> tuple[int, int]:
    """Of the texts of at least this size: how many leave a doubt, and how many there are."""
    query = """
        SELECT count(*) FILTER (sure_language = ''), count(*) FROM _internal.reviews
        WHERE size >= $least_bytes AND $selection"""
    doubtful, total = database.rows(query, selection=selection, least_bytes=least_bytes)[0]
    return doubtful, total


def sure_counts(database: Database, circle: str | None = None, selection: Selection = ALL) -> dict[Any, dict[str, int]]:
    """The sure reviews of each language, in each such circle that has a selected doubtful one; or else under None."""
    key = CIRCLES[circle] if circle else "NULL"
    wanted = f"SELECT {key} FROM _internal.reviews WHERE sure_language = '' AND $selection"
    query = f"""
        SELECT {key} AS circle, sure_language, count(*) FROM _internal.reviews
        WHERE sure_language <> '' AND {f"circle IN ({wanted})" if circle else "true"} GROUP BY ALL"""
    counts: dict[Any, dict[str, int]] = {}
    for value, language, count in database.rows(query, selection=selection).tuples:
        counts.setdefault(value, {})[language] = count
    return counts


def save_sure(database: Database, review_ids: Keys, sure: Sequence[str]) -> None:
    """'' stands for a doubt."""
    _save(database, "sure_language", review_ids, sure)


def save_languages(database: Database, review_ids: Sequence[int], languages: Sequence[str]) -> None:
    _save(database, "language", review_ids, languages)


def adopt_sure(database: Database, selection: Selection, meant: Callable[[str, str | None], str]) -> None:
    """Give each sure review the language that is `meant(its sure language, what its export states)`."""
    sure = f"""
        SELECT DISTINCT sure_language, {CIRCLES["stated"]} FROM _internal.reviews
        WHERE sure_language <> '' AND $selection"""
    pairs = database.rows(sure, selection=selection).tuples
    query = f"""
        UPDATE _internal.reviews SET language = meant
        FROM (SELECT unnest($found) AS found, unnest($stated::VARCHAR[]) AS stated, unnest($meant) AS meant)
        WHERE sure_language = found AND {CIRCLES["stated"]} IS NOT DISTINCT FROM stated AND $selection
          AND language IS DISTINCT FROM meant"""
    if pairs:
        found, stated = map(list, zip(*pairs, strict=True))
        database.run(query, selection=selection, found=found, stated=stated, meant=[meant(*pair) for pair in pairs])


def _save(database: Database, column: str, review_ids: Keys | Sequence[int], codes: Sequence[str]) -> None:
    import numpy as np

    # Numbers reach DuckDB far faster than Python's strings.
    numbers = {code: number for number, code in enumerate(dict.fromkeys(codes), 1)}
    query = f"""
        UPDATE _internal.reviews SET {column} = $codes[number] FROM $saved AS saved
        WHERE reviews.review_id = saved.review_id AND {column} IS DISTINCT FROM $codes[number]"""
    if numbers:
        saved = {"review_id": np.asarray(review_ids, np.int64), "number": np.array([*map(numbers.get, codes)])}
        with database.lent(saved) as table:
            database.run(query, saved=table, codes=[*numbers])
