"""The store's aspects, seeds and rating names.

Tables know an aspect by its id, which lasts. Arrays know it by its position among the sorted names, which doesn't.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

from graphaspect.rows import Rows
from graphaspect.store.database import Database
from graphaspect.store.selection import Selection

if TYPE_CHECKING:
    from graphaspect.runtime.arrays import Columns, Ints

NO_ASPECT = -1  # the id of the position after the last
TERSE_BYTES = 40  # by judgement: a shorter review is mostly a bare verdict


def names(database: Database) -> list[str]:
    return [row.aspect for row in database.rows("SELECT aspect FROM _internal.aspects ORDER BY aspect")]


def ids(database: Database) -> list[int]:
    """The aspects' ids, by position."""
    return [row.aspect_id for row in database.rows("SELECT aspect_id FROM _internal.aspects ORDER BY aspect")]


def with_ids(database: Database, rows: Columns) -> Columns:
    """These rows with `aspect_id` in place of `aspect`, a position."""
    import numpy as np

    aspect_ids = np.array([*ids(database), NO_ASPECT], np.int32)[rows["aspect"]]
    return {name: values for name, values in rows.items() if name != "aspect"} | {"aspect_id": aspect_ids}


def positions_of(database: Database, aspect_ids: Ints) -> Ints:
    import numpy as np

    known = np.array([*ids(database), NO_ASPECT])
    order = np.argsort(known).astype(np.int32)
    return order[np.searchsorted(known[order], aspect_ids)]


def replace(database: Database, origins: dict[str, str], seeds: Iterable[tuple[str, str, str, bool, str]]) -> None:
    """An aspect that stays keeps its id. Each seed comes as (aspect, seed, term, borrowed, language)."""
    aspects, kept, first_id = list(origins), names(database), database.setting("next_aspect_id")
    new = [aspect for aspect in aspects if aspect not in kept]
    query = """
        DELETE FROM _internal.aspects WHERE aspect NOT IN $aspects;
        INSERT INTO _internal.aspects (aspect_id, aspect)
        SELECT $first_id + unnest(range(len($new::VARCHAR[]))), unnest($new::VARCHAR[]);
        UPDATE _internal.aspects SET origin = $origins[list_position($aspects, aspect)];
        DELETE FROM _internal.rating_names;
        DELETE FROM _internal.seeds WHERE source IS NULL OR aspect NOT IN $aspects;
        INSERT INTO _internal.seeds (aspect, seed, term, borrowed, language)
        SELECT unnest($aspect), unnest($seed), unnest($term), unnest($borrowed), unnest($language)"""
    fields = "aspect", "seed", "term", "borrowed", "language"
    columns = dict(zip(fields, map(list, zip(*seeds, strict=True)), strict=True))
    database.run(query, aspects=aspects, origins=[*origins.values()], new=new, first_id=first_id, **columns)
    database.save_settings(next_aspect_id=first_id + len(new))


def rating_names(database: Database) -> list[str]:
    """The names under which reviews rate aspects, the commonest first."""
    query = """
        SELECT name FROM (SELECT unnest(_internal.unpacked(rated_aspects)) AS name FROM _internal.reviews)
        GROUP BY name ORDER BY count(*) DESC, name"""
    return [name for (name,) in database.rows(query)]


def match_rating_names(database: Database, selection: Selection, rated_as: Callable[[str], str | None]) -> None:
    query = """
        SELECT unnest(_internal.unpacked(rated_aspects)) FROM _internal.reviews WHERE $selection
        EXCEPT SELECT name FROM _internal.rating_names ORDER BY ALL"""
    for (name,) in database.rows(query, selection=selection):
        database.run("INSERT INTO _internal.rating_names VALUES ($name, $aspect)", name=name, aspect=rated_as(name))


def unmatched_rating_names(database: Database) -> list[str]:
    return [
        name for (name,) in database.rows("SELECT name FROM _internal.rating_names WHERE aspect IS NULL ORDER BY 1")
    ]


def seed_matches(database: Database) -> Rows:
    """In how many sentences each seed is found."""
    return database.rows("""
        SELECT aspect, seed, borrowed, language, source, coalesce(sum(matches), 0)::BIGINT AS matches
        FROM _internal.seeds LEFT JOIN _internal.terms USING (language, term)
        LEFT JOIN _internal.term_counts USING (term_id)
        GROUP BY ALL ORDER BY aspect, borrowed, matches DESC, seed, language""")


def count_unreached(database: Database, selection: Selection) -> tuple[int, int]:
    """The reviews that were read and in which no aspect was found, and how many of them are terse."""
    query = """
        SELECT count(*), count(*) FILTER (size <= $terse) FROM _internal.reviews
        WHERE $selection AND is_read AND review_id NOT IN (
            SELECT review_id FROM _internal.estimates
            WHERE weight > 0 AND review_id IN (SELECT review_id FROM _internal.reviews WHERE $selection)
        )"""
    ((count, terse),) = database.rows(query, selection=selection, terse=TERSE_BYTES)
    return count, terse


def coverage(database: Database, selection: Selection) -> tuple[int, float]:
    """How many of the selected reviews are long enough to name an aspect, and the share of their sentences that do."""
    query = """
        WITH long AS (SELECT review_id FROM _internal.reviews WHERE $selection AND is_read AND size > $terse),
        -- A sentence's weights add up to 1.
        covered AS (SELECT round(coalesce(sum(weight), 0)) FROM _internal.mentions SEMI JOIN long USING (review_id))
        SELECT (SELECT count(*) FROM long), (FROM covered)
               / greatest((SELECT count(*) FROM _internal.sentences SEMI JOIN long USING (review_id)), 1)"""
    ((count, share),) = database.rows(query, selection=selection, terse=TERSE_BYTES)
    return count, share


def absent_words(database: Database, words: set[str]) -> set[str]:
    """Those of these words that no review has, with or without an "'s"."""
    query = """
        SELECT unnest($words::VARCHAR[]) EXCEPT
        SELECT regexp_replace(word, '''s$', '') FROM _internal.words WHERE count > 0"""
    return {word for (word,) in database.rows(query, words=sorted(words))} if words else set()
