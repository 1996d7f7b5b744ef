"""One word's place in the word graph: its weights, its strongest links and its path to a seed."""

from typing import Any

from graphaspect.graph.network import path_to_seed
from graphaspect.rows import Rows
from graphaspect.store.database import Database

COLUMNS = ("kind", "word", "aspect", "weight", "sentences", "count", "strength")
LINKS_FOLLOWED = 10  # of each word, on the way to a seed; set by judgement

Link = dict[str, Any]


def neighbourhood(database: Database, term: int, top: int) -> Rows:
    """The term's `weight` rows, its `top` `neighbour` rows, and the `path` rows to a seed of its leading aspect."""
    weights = _weights(database, term)
    seeds = _seeds_of(database, weights[0].aspect if weights else None)
    links = _strongest_links(database, [term], top + LINKS_FOLLOWED, seeds)
    path = path_to_seed(term, links, set(seeds), lambda terms: _strongest_links(database, terms, LINKS_FOLLOWED, seeds))
    described = _describe(database, [term, *(link["other"] for link in links + path)])
    about = {term_id: values for term_id, *values in described}

    word, _, _, sentences = about[term]
    rows = [("weight", word, *weight, sentences, None, None) for weight in weights or [(None, None)]]
    rows += [(*row, None, None, None) for row in _carried(database, term)]
    by_spelling: dict[str, Link] = {}  # a stem and an exact seed may be written alike
    for link in links:
        by_spelling.setdefault(about[link["other"]][0], link)
    strongest = [link for spelling, link in by_spelling.items() if spelling != word][:top]
    rows += [("neighbour", *about[link["other"]], link["count"], link["strength"]) for link in strongest]
    if path or term in seeds:
        rows.append(("path", *about[term], None, None))
        rows += [("path", *about[link["other"]], link["count"], link["strength"]) for link in path]
    return Rows(COLUMNS, rows)


def _weights(database: Database, term_id: int) -> Rows:
    """The term's weight on each aspect, the heaviest first."""
    return database.rows(
        """
        SELECT aspect, round(weight, 6) AS weight
        FROM _internal.term_weights JOIN _internal.aspects USING (aspect_id)
        WHERE term_id = $term_id ORDER BY 2 DESC, 1""",
        term_id=term_id,
    )


def _carried(database: Database, term_id: int) -> Rows:
    """What the encoder taught of the term: the seeds that it came from, and the valence of each of its spellings."""
    query = """
        WITH own AS (SELECT language, term FROM _internal.terms WHERE term_id = $term_id)
        SELECT DISTINCT 'source' AS kind, ltrim(source, '=') AS word, aspect, NULL AS weight
        FROM _internal.seeds JOIN own USING (language, term) WHERE source IS NOT NULL
        UNION SELECT 'valence', phrase, NULL, round(valence, 2)
        FROM _internal.valences JOIN (
            SELECT language, word AS phrase FROM _internal.words JOIN own USING (language)
            WHERE term IN (stem, '=' || word)
        ) USING (language, phrase)
        ORDER BY ALL"""
    return database.rows(query, term_id=term_id)


def _seeds_of(database: Database, aspect: str | None) -> list[int]:
    """The terms that are seeds of this aspect, or with None of any."""
    query = """
        SELECT DISTINCT term_id FROM _internal.seeds JOIN _internal.terms USING (language, term)
        WHERE aspect = coalesce($aspect, aspect)"""
    return [row.term_id for row in database.rows(query, aspect=aspect)]


def _strongest_links(database: Database, terms: list[int], most: int, seeds: list[int]) -> list[Link]:
    """Each term's strongest links, and its strongest to a seed."""
    return database.rows(
        """
        WITH touching AS (
            SELECT first_id AS one, second_id AS other, count FROM _internal.links WHERE first_id IN $terms
            UNION ALL
            SELECT second_id, first_id, count FROM _internal.links WHERE second_id IN $terms
        ), sizes AS (
            SELECT term_id, term, sentences FROM _internal.term_sentences JOIN _internal.terms USING (term_id)
        ), measured AS (
            SELECT one, other, b.term, sum(count)::BIGINT AS together, other IN (SELECT unnest($seeds)) AS is_seed,
                   _internal.link_strength(together, a.sentences, b.sentences) AS strength
            FROM touching JOIN sizes AS a ON a.term_id = one JOIN sizes AS b ON b.term_id = other
            WHERE NOT list_contains(string_split(ltrim(a.term, '='), ' '), b.term)  -- a phrase's own words
            GROUP BY one, other, b.term, a.sentences, b.sentences
        )
        SELECT one, other, together AS count, strength,
               row_number() OVER (PARTITION BY one ORDER BY strength DESC, term) AS place
        FROM measured
        QUALIFY place <= $most
             OR is_seed AND row_number() OVER (PARTITION BY one, is_seed ORDER BY strength DESC, term) = 1
        ORDER BY place, strength DESC, term""",
        terms=terms,
        most=most,
        seeds=seeds,
    ).dicts()


def _describe(database: Database, terms: list[int]) -> Rows:
    """How each term is written, its leading aspect with its weight, and how many sentences hold it."""
    return database.rows(
        """
        SELECT term_id, word, aspect, round(weight, 6), coalesce(sentences, 0) AS sentences
        FROM _internal.term_words
        LEFT JOIN (FROM _internal.leading_aspects WHERE term_id IN $terms) USING (term_id)
        LEFT JOIN _internal.term_sentences USING (term_id)
        WHERE term_id IN $terms""",
        terms=terms,
    )
