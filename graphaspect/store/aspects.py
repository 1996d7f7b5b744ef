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
        SELECT name FROM _internal.ratings WHERE {where}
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


def coverage(database: Database) -> Rows:
    """How many sentences and reviews are about each aspect, and what share of all sentences."""
    return database.rows("""
        SELECT aspects.aspect, count(review_id) AS sentences, count(DISTINCT review_id) AS reviews,
               count(review_id) / greatest((SELECT count(*) FROM _internal.sentences), 1) AS share
        FROM _internal.aspects AS aspects LEFT JOIN _internal.mentions AS mentions ON mentions.aspect = number
        GROUP BY ALL ORDER BY 1""")


def covered_share(database: Database) -> float:
    return float(
        database.value("""
            SELECT count(*) / greatest((SELECT count(*) FROM _internal.sentences), 1)
            FROM (SELECT DISTINCT review_id, position FROM _internal.mentions)""")
    )


def unseeded_words(database: Database, fewest_sentences: int) -> Rows:
    """Stems that are no seeds, the commonest first, each with its leading aspect and its weight on that."""
    return database.rows(
        """
        SELECT term_id, word, sentences, aspects.aspect, coalesce(weight, 0) AS weight
        FROM _internal.stems
        JOIN _internal.term_words USING (term_id)
        JOIN (SELECT term_id, sum(matches)::BIGINT AS sentences FROM _internal.term_counts GROUP BY ALL) USING (term_id)
        LEFT JOIN (
            SELECT term_id, first(aspect ORDER BY weight DESC, aspect) AS number, max(weight) AS weight
            FROM _internal.term_weights WHERE aspect < (SELECT count(*) FROM _internal.aspects) GROUP BY ALL
        ) USING (term_id)
        LEFT JOIN _internal.aspects AS aspects USING (number)
        WHERE sentences >= $fewest AND stem NOT IN (SELECT term FROM _internal.seeds)
          AND '=' || word NOT IN (SELECT term FROM _internal.seeds)
        ORDER BY sentences DESC, word""",
        fewest=fewest_sentences,
    )


def links_among(database: Database, term_ids: list[int]) -> Rows:
    return database.rows(
        """
        SELECT first_id, second_id, sum(count)::BIGINT AS count FROM _internal.links
        WHERE first_id IN (SELECT unnest($ids::INTEGER[])) AND second_id IN (SELECT unnest($ids::INTEGER[]))
        GROUP BY ALL""",
        ids=term_ids,
    )
