"""Reviews to sentences, words and links, and from the links to word weights."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from graphaspect.graph.cascade import Weights, anchored, cascade, contested, paper_divisors
from graphaspect.graph.links import LinkSum, count_links, holders, sentence_terms
from graphaspect.pipeline.analyser import Analyser, WordWeights
from graphaspect.pipeline.job import Job
from graphaspect.pipeline.tally import Tally
from graphaspect.store import graph
from graphaspect.store.database import Database
from graphaspect.store.reviews import Shards
from graphaspect.text import STOP
from graphaspect.text.keys import KeyIndex
from graphaspect.types import Columns

WRITTEN_AT_ONCE = 4_000_000  # links


@dataclass(frozen=True)
class Counts:
    sentences: Columns
    words: Columns
    terms: Columns
    links: csr_array


def count_shard(shard: Columns, analyser: Analyser) -> Counts:
    text = analyser.parse(shard["document"].tolist())
    terms = analyser.seeds.terms_in(text)
    # A seed phrase is a node beside its words, which leaves the links between stems as they would be without it.
    held = holders(sentence_terms(terms.with_phrases(), 2 * text.sentence_bounds, len(terms.keys)))
    matched = holders(sentence_terms(terms.uncovered(), text.sentence_bounds, len(terms.keys)))
    return Counts(
        {
            "review_id": shard["review_id"][text.sentence_reviews],
            "position": text.sentence_positions,
            "start": text.sentence_starts,
            "stop": text.sentence_stops,
        },
        {
            "key": text.spelling_keys,
            "word": np.array(text.spellings, object),
            "stem": np.array(text.stems, object),
            "is_stop": text.flags & STOP > 0,
            "count": np.bincount(text.tokens),
        },
        {
            "key": terms.keys,
            "term": analyser.seeds.names_of(terms, text),
            "sentences": np.diff(held.indptr),
            "matches": np.diff(matched.indptr),
        },
        count_links(held),
    )


def count(job: Job, analyser: Analyser, shards: Shards, *, sign: int = 1, afresh: bool = False) -> csr_array:
    """Add the shards' counts to the store's, or with a negative sign take them out. Returns their links."""
    database, total = job.database, LinkSum()
    words, terms = Tally(("word", "stem", "is_stop"), ("count",)), Tally(("term",), ("sentences", "matches"))
    if afresh:
        graph.clear(database)
    for counts in job.over("Linking words", count_shard, shards, analyser):
        words.add(counts.words)
        total.add(counts.links, terms.add(counts.terms))
        if sign > 0:
            database.insert("_internal.sentences", counts.sentences)
    ids = graph.add_counts(database, words.columns(sign), terms.columns(sign) | {"key": terms.index.keys})
    links = total.total(len(ids))
    for start in range(0, links.nnz, WRITTEN_AT_ONCE):
        some = slice(start, start + WRITTEN_AT_ONCE)
        firsts = np.repeat(ids, np.diff(links.indptr.clip(some.start, some.stop)))
        columns = {"first_id": firsts, "second_id": ids[links.indices[some]], "count": sign * links.data[some]}
        database.insert("_internal.links", columns)
    if sign < 0:
        graph.settle_subtraction(database)
    return links


def weigh_words(job: Job, analyser: Analyser, links: csr_array) -> WordWeights:
    """From links counted afresh, whose rows are the store's term ids."""
    job.progress("Weighing words", 0, 1)
    keys, least = graph.keys(job.database), analyser.min_links
    seeds = analyser.seeds.membership(keys)
    start = anchored(seeds) if analyser.as_published else contested(links, seeds, keys, least, job.workers.map)
    weights = cascade(links, start, _divisors(analyser), least)
    graph.add_weights(job.database, np.arange(len(keys), dtype=np.int32), weights)
    return WordWeights.of(keys, weights)


def weigh_new_words(database: Database, analyser: Analyser) -> WordWeights:
    """Carry the cascade on to the words just counted that have no weight. Returns the weights of all just counted."""
    pairs, terms, known = graph.surroundings(database)
    ids = terms["term_id"]
    first, second, rows = (
        np.searchsorted(ids, found) for found in (pairs["first_id"], pairs["second_id"], known["term_id"])
    )
    start = _dense(rows, known, len(ids), analyser)
    weights = cascade(
        csr_array((pairs["count"], (first, second)), (len(ids), len(ids))),
        start,
        _divisors(analyser),
        analyser.min_links,
    )
    new = terms["counted"] & ~start.any(axis=1)
    graph.add_weights(database, ids[new], weights[new])
    return WordWeights.of(terms["key"], weights)


def stored_word_weights(database: Database, analyser: Analyser) -> WordWeights:
    known = graph.weights(database)
    index = KeyIndex(known["key"])
    return WordWeights.of(index.keys, _dense(index.indices, known, len(index.keys), analyser))


def _dense(rows: NDArray[np.integer], known: Columns, size: int, analyser: Analyser) -> Weights:
    weights = np.zeros((size, analyser.aspects + 1))
    weights[rows, known["aspect"]] = known["weight"]
    return weights


def _divisors(analyser: Analyser) -> Weights:
    return paper_divisors(analyser.seeds.aspects) if analyser.as_published else np.ones(analyser.aspects + 1)
