"""Reviews to sentences, words and links, and from the links to word weights. Each language has its own graph."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from graphaspect.graph.counts import Counts, CountSum, count_text, sentence_rows
from graphaspect.graph.word_weights import Weigher, WordWeights
from graphaspect.mentions.analyser import Analyser
from graphaspect.pipeline.job import Job, aspects_of
from graphaspect.runtime.arrays import Columns
from graphaspect.store import graph_tables, reviews
from graphaspect.store.database import Database
from graphaspect.store.reviews import Shards
from graphaspect.store.selection import ALL, Selection, Table
from graphaspect.text.keys import KeyIndex
from graphaspect.text.language import term_key
from graphaspect.text.scanner import scan
from graphaspect.text.seeds import Seeds


class Graph(NamedTuple):
    """The counts of some reviews in one language. The store has the terms, but not yet the links."""

    terms: Columns  # with their `term_id`
    links: csr_array  # numbered as `terms`


def count_anew(job: Job, analyser: Analyser) -> dict[str, Graph]:
    """Count all the stored reviews afresh. `weigh_anew` must follow."""
    database = job.database
    graph_tables.clear(database)
    _split_unread(job, ALL)
    return {
        language: _count(job, analyser, language, Shards(database, Selection(read=True, language=language)))
        for language in reviews.languages_read(database)
    }


def weigh_anew(job: Job, analyser: Analyser, graphs: dict[str, Graph]) -> WordWeights:
    """Store the graphs' links, and run the cascade. The graphs are used up."""
    found = []
    for language in [*graphs]:
        terms, links = graphs.pop(language)
        job.progress("Weighing words", 0, 1)
        graph_tables.add_links(job.database, terms["term_id"], links, 1)
        weights = _weigher(analyser, language).weigh_all(links, terms["key"], job.workers.map)
        graph_tables.add_weights(job.database, terms["term_id"], weights)
        found.append(WordWeights.of(terms["key"], weights))
    return WordWeights.joined(found, analyser.aspects)


def extend(job: Job, analyser: Analyser, new: Selection) -> WordWeights:
    """Count new reviews, and carry the cascade on to their unweighed words. Returns their words' weights."""
    database, found = job.database, []
    _split_unread(job, new)
    for language in reviews.languages_read(database, new):
        terms, links = _count(job, analyser, language, Shards(database, replace(new, read=True, language=language)))
        graph_tables.add_links(database, terms["term_id"], links, 1)
        counted = terms["term_id"][terms["sentences"] != 0]
        pairs, near, known = graph_tables.surroundings(database, counted)
        ids = near["term_id"]
        weights = _weigher(analyser, language).weigh_rest(ids, pairs, known)
        unweighed = np.isin(ids, counted) & ~np.isin(ids, known["term_id"])
        graph_tables.add_weights(database, ids[unweighed], weights[unweighed])
        found.append(WordWeights.of(near["key"], weights))
    return WordWeights.joined(found, analyser.aspects)


def subtract(job: Job, analyser: Analyser, retired: Table) -> None:
    for language in reviews.languages_read(job.database, table=retired):
        shards = Shards(job.database, Selection(read=True, language=language), retired)
        terms, links = _count(job, analyser, language, shards, sign=-1)
        graph_tables.add_links(job.database, terms["term_id"], links, -1)
    graph_tables.forget(job.database, retired)


def _count(job: Job, analyser: Analyser, language: str, shards: Shards, sign: int = 1) -> Graph:
    """Append the shards' sentences, and their counts of words and terms, to the store's."""
    database, total = job.database, CountSum()
    for counts in job.over("Linking words", count_shard, shards, analyser):
        total.add(counts)
        if sign > 0:
            graph_tables.add_sentences(database, counts.sentences)
    terms = total.terms(sign)
    ids = graph_tables.add_counts(database, language, total.words(sign), terms)
    return Graph({"key": terms["key"], "sentences": terms["sentences"], "term_id": ids}, total.links())


def count_shard(shard: Columns, analyser: Analyser) -> Counts:
    text = analyser.parse_shard(shard)
    return count_text(shard["review_id"], text, analyser.seeds[text.language])


def _split_unread(job: Job, selection: Selection) -> None:
    """Reviews that can't be read still have sentences."""
    for shard in Shards(job.database, replace(selection, unread=True, with_text=True)):
        text, _ = scan(shard["document"].tolist())
        graph_tables.add_sentences(job.database, sentence_rows(shard["review_id"], text))


def stored_word_weights(database: Database, analyser: Analyser) -> WordWeights:
    words = WordWeights.of_rows(graph_tables.weights(database), analyser.aspects)
    return _rekeyed(database, words, analyser.language) if has_former_keys(database) else words


def has_former_keys(database: Database) -> bool:
    """Release 0.1.0 had other stems and keys for every language but English. They stay until the store's next refit."""
    return bool(database.setting("needs_refit")) and aspects_of(database).language != "en"


def _rekeyed(database: Database, words: WordWeights, language: str) -> WordWeights:
    former = graph_tables.spellings(database).tuples
    term_of = Seeds({"": [written for written, _ in former]}, [], language).term_of
    keys = {term_key(term_of[written], language): key for written, key in former}
    rows = words.index.find(np.array([*keys.values()], np.int64))
    return WordWeights(KeyIndex(np.array([*keys], np.int64)), words.weights[np.append(rows, -1)])


def _weigher(analyser: Analyser, language: str) -> Weigher:
    return Weigher(analyser.seeds[language], analyser.min_links, analyser.as_published)
