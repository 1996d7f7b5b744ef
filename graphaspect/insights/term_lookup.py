"""A term of the word graph, from the way that people write it."""

import re

from graphaspect.errors import GraphAspectError
from graphaspect.runtime.language_names import language_name
from graphaspect.store import languages
from graphaspect.store.database import Database
from graphaspect.store.selection import Selection

# For suggestions, set by judgement: the least Jaro-Winkler similarity, and what a word gains for the log of its count.
LEAST_SIMILARITY, COMMON_WORD_BONUS = 0.85, 0.01


def find_term(database: Database, wanted: str, language: str | None) -> int:
    """The term_id of a seed as it is written, else of the stems of any spelling seen, else of the term itself.

    Where several languages have it and none is named, the one is taken in which it is commonest.
    """
    word = " ".join(wanted.replace("İ", "i").lower().replace("’", "'").split()).lstrip("=")
    # A stop word's stem can be a term by way of another word, as "does" shares "doe".
    query = """
        WITH spelled AS (SELECT DISTINCT language, word, stem, is_stop FROM _internal.words WHERE word IN $parts),
        stemmed AS (
            SELECT language, string_agg(coalesce(stem, word), ' ' ORDER BY place) AS term
            FROM (SELECT DISTINCT language FROM spelled)
            CROSS JOIN (SELECT unnest($parts) AS word, unnest(range(len($parts))) AS place)
            LEFT JOIN spelled USING (language, word) GROUP BY language
        )
        SELECT term_id FROM _internal.terms JOIN (
            SELECT language, term, 1 AS choice FROM _internal.seeds WHERE lower(ltrim(seed, '=')) = $word
            UNION ALL SELECT language, term, 2 FROM stemmed
            UNION ALL SELECT language, term, 3 FROM _internal.terms WHERE term = $word
        ) USING (language, term) LEFT JOIN _internal.term_sentences USING (term_id)
        WHERE language = coalesce($language, language)
          AND (choice = 1 OR language NOT IN (SELECT language FROM spelled WHERE word = $word AND is_stop))
        QUALIFY row_number() OVER (PARTITION BY language ORDER BY choice, term) = 1
        ORDER BY sentences DESC NULLS LAST, language"""
    found = database.value(query, word=word, parts=re.split("[ -]+", word), language=language)
    if found is not None:
        return int(found)
    if database.value("SELECT bool_or(is_stop) FROM _internal.words WHERE word = $word", word=word):
        raise GraphAspectError(f"'{word}' is a stop word, which the graph leaves out. Try a word that says more.")
    near = database.rows(
        """
        SELECT word FROM (
            SELECT word, stem, sum(count) AS count FROM words
            WHERE language = coalesce($language, language) GROUP BY ALL
        )
        WHERE jaro_winkler_similarity(strip_accents(word), strip_accents($word)) >= $least
          AND stem IN (SELECT term FROM _internal.terms)
        ORDER BY jaro_winkler_similarity(strip_accents(word), strip_accents($word)) + $bonus * ln(count) DESC, word
        LIMIT 5""",
        word=word,
        language=language,
        least=LEAST_SIMILARITY,
        bonus=COMMON_WORD_BONUS,
    )
    way_out = f"Did you mean {', '.join(row.word for row in near)}?" if near else "Give one word, or a seed phrase."
    if unread := languages.mix(database, Selection(unread=True, language=language)):
        way_out += f" The graph has no words of the unread reviews, in {', '.join(map(language_name, unread))}."
    raise GraphAspectError(f"'{wanted}' is not in the word graph. {way_out}")
