"""How well a store's aspects cover its text, and the words that they leave."""

from typing import Any

from graphaspect.rows import Row, Rows
from graphaspect.store import aspect_tables, reviews
from graphaspect.store.database import Database

WORDS_AN_ASPECT = 10
# Both by judgement, from reading the lists that they give.
LEARNED_WEIGHT = 0.3  # on an aspect, from which a word is shown as learned
FREQUENCY_POWER = 0.1  # how much a word's frequency counts beside its weight

# A sentence's weights add up to 1, so their sum counts the sentences that mention any aspect.
_COUNTS = """
    SELECT aspect, coalesce(sentences, 0) AS sentences, coalesce(reviews, 0)::BIGINT AS reviews,
           coalesce(sentences, 0) / $total AS share,
           (SELECT round(coalesce(sum(weight), 0)) FROM _internal.mentions) / $total AS share_of_any, origin
    FROM _internal.aspects
    LEFT JOIN (SELECT aspect_id, count(*) AS sentences FROM _internal.mentions GROUP BY ALL) USING (aspect_id)
    LEFT JOIN (SELECT aspect_id, sum(mentions) AS reviews FROM _internal.item_totals GROUP BY ALL) USING (aspect_id)
    ORDER BY aspect"""


def coverage(database: Database) -> Rows:
    """For each aspect: its sentences, reviews and origin, each seed's matches, and the words that the graph added.

    `languages` has the seeds of each further language, with their matches and, if carried over, their source.
    """
    matches, words = list(aspect_tables.seed_matches(database)), list(unseeded_words(database, 2, LEARNED_WEIGHT))
    own_language = database.setting("aspects")["language"]
    counts = database.rows(_COUNTS, total=max(reviews.count_sentences(database), 1))

    def seeds(aspect: str, borrowed: bool) -> dict[str, int]:
        kind = aspect, borrowed, own_language
        return {row.seed: row.matches for row in matches if (row.aspect, row.borrowed, row.language) == kind}

    def further(aspect: str) -> list[dict[str, Any]]:
        return [
            {"language": row.language, "seed": row.seed, "matches": row.matches, "source": row.source}
            for row in sorted(matches, key=lambda row: row.language)
            if row.aspect == aspect and row.language != own_language
        ]

    return Rows(
        [*counts.columns, "seeds", "borrowed", "learned", "languages"],
        [
            (
                *row,
                seeds(row.aspect, False),
                seeds(row.aspect, True),
                best_words(words, row.aspect, LEARNED_WEIGHT),
                further(row.aspect),
            )
            for row in counts
        ],
    )


def best_words(words: list[Row], aspect: str, least_weight: float) -> list[str]:
    """The words that would most often be right as an aspect's seeds: by weight, and less so by frequency."""
    own = [row for row in words if row.aspect == aspect and row.weight >= least_weight]
    own.sort(key=lambda row: -row.weight * row.sentences**FREQUENCY_POWER)
    return [row.word for row in own[:WORDS_AN_ASPECT]]


def unseeded_words(database: Database, fewest_sentences: int, least_weight: float = 0) -> Rows:
    """Stems that are no seeds, the commonest first, each with its leading aspect and its weight on that."""
    return database.rows(
        """
        SELECT term_id, word, sentences, aspect, coalesce(weight, 0) AS weight, language
        FROM _internal.stems
        JOIN _internal.term_words USING (term_id, language)
        JOIN (SELECT term_id, sum(matches)::BIGINT AS sentences FROM _internal.term_counts GROUP BY ALL) USING (term_id)
        LEFT JOIN _internal.leading_aspects USING (term_id)
        WHERE sentences >= $fewest AND coalesce(weight, 0) >= $least_weight
          AND (language, stem) NOT IN (SELECT (language, term) FROM _internal.seeds)
          AND (language, '=' || word) NOT IN (SELECT (language, term) FROM _internal.seeds)
        ORDER BY sentences DESC, word, language""",
        fewest=fewest_sentences,
        least_weight=least_weight,
    )
