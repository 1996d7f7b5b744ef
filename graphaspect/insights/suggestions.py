"""Further seeds for a store's aspects, and new aspects from the words that none covers."""

from dataclasses import dataclass

from graphaspect.aspects import Aspects
from graphaspect.aspects.discovery.words import discovery_words
from graphaspect.aspects.toml_text import to_toml
from graphaspect.insights.aspect_coverage import best_words, unseeded_words
from graphaspect.mentions.valences import opinion_words
from graphaspect.rows import Row, Rows
from graphaspect.store import reviews
from graphaspect.store.database import Database

MOST_NEW_ASPECTS, MOST_UNCOVERED_WORDS = 5, 500
SEED_WEIGHT = 0.5  # a word that is more about one aspect than about everything else would make a seed
# By judgement: a word is worth suggesting if it is in three sentences, and in one of this many.
FEWEST_SENTENCES, ONE_SENTENCE_IN = 3, 5000


@dataclass(frozen=True)
class Suggestions:
    rows: Rows  # aspect, is_new, seeds
    toml: str  # the store's aspect file with all of them added

    def _repr_html_(self) -> str:
        return self.rows._repr_html_()


def suggest(database: Database, current: Aspects) -> Suggestions:
    total = reviews.count_sentences(database)
    barred = opinion_words(current.language) | discovery_words(current.language).never
    common = unseeded_words(database, max(FEWEST_SENTENCES, total // ONE_SENTENCE_IN))
    words = [row for row in common if row.language == current.language and row.word not in barred and len(row.word) > 2]
    further = {aspect: best_words(words, aspect, SEED_WEIGHT) for aspect in current.names}
    groups = _communities(database, [row for row in words if row.weight < SEED_WEIGHT][:MOST_UNCOVERED_WORDS], total)
    further |= {(f"other {group[0]}" if group[0] in further else group[0]): group for group in groups}
    rows = [(aspect, aspect not in current.seeds, seeds) for aspect, seeds in further.items() if seeds]
    return Suggestions(Rows(["aspect", "is_new", "seeds"], rows), to_toml(current, further))


def _communities(database: Database, words: list[Row], total: int) -> list[list[str]]:
    from graphaspect.graph.communities import find_communities

    named = {row.term_id: row.word for row in words}
    query = """
        SELECT first_id, second_id, sum(count)::BIGINT FROM _internal.links
        WHERE first_id IN (SELECT unnest($ids::INTEGER[])) AND second_id IN (SELECT unnest($ids::INTEGER[]))
        GROUP BY ALL"""
    links = [(named[first], named[second], count) for first, second, count in database.rows(query, ids=[*named])]
    return find_communities({row.word: row.sentences for row in words}, links, total)[:MOST_NEW_ASPECTS]
