"""The store's aspects, seeds and rating names."""

from collections.abc import Callable, Iterable

from graphaspect.rows import Rows
from graphaspect.store.database import Database


def names(database: Database) -> list[str]:
    return [row.aspect for row in database.rows("SELECT aspect FROM _internal.aspects ORDER BY number")]


def replace(database: Database, aspects: list[str], seeds: Iterable[tuple[str, str, str, bool]]) -> None:
    """Each seed comes as (aspect, seed, term, borrowed)."""
    database.run("DELETE FROM _internal.aspects; DELETE FROM _internal.seeds; DELETE FROM _internal.rating_names")
    database.run("INSERT INTO _internal.aspects SELECT unnest(range(len($names))), unnest($names)", names=aspects)
    columns = dict(zip("abcd", map(list, zip(*seeds, strict=True)), strict=True))
    database.run("INSERT INTO _internal.seeds SELECT unnest($a), unnest($b), unnest($c), unnest($d)", **columns)


def match_rating_names(database: Database, where: str, rated_as: Callable[[str], str | None]) -> None:
    for (name,) in database.rows(f"""
        SELECT unnest(aspect_ratings).aspect FROM _internal.reviews WHERE {where}
        EXCEPT SELECT name FROM _internal.rating_names ORDER BY ALL"""):
        database.run("INSERT INTO _internal.rating_names VALUES ($name, $aspect)", name=name, aspect=rated_as(name))


def unmatched_rating_names(database: Database) -> list[str]:
    return [
        name for (name,) in database.rows("SELECT name FROM _internal.rating_names WHERE aspect IS NULL ORDER BY 1")
    ]


def seed_matches(database: Database) -> Rows:
    """In how many sentences each seed is found."""
    return database.rows("""
        SELECT aspect, seed, borrowed, coalesce(sum(matches), 0)::BIGINT AS matches
        FROM _internal.seeds LEFT JOIN _internal.terms USING (term) LEFT JOIN _internal.term_counts USING (term_id)
        GROUP BY ALL ORDER BY aspect, borrowed, matches DESC, seed""")


def unreached_reviews(database: Database, where: str) -> int:
    """Reviews with text in which no aspect was found."""
    return int(
        database.value(f"""
            SELECT count(*) FROM _internal.reviews
            WHERE ({where}) AND size > 0 AND review_id NOT IN (
                SELECT review_id FROM _internal.estimates
                WHERE weight > 0 AND review_id IN (SELECT review_id FROM _internal.reviews WHERE {where})
            )""")
    )
