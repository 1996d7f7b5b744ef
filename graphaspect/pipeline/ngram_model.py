"""Fits the n-gram weights on a sample of the rated reviews."""

from contextlib import suppress

import numpy as np

from graphaspect.graph.word_weights import WordWeights
from graphaspect.mentions.analyser import Analyser
from graphaspect.mentions.detection import find_mentions
from graphaspect.mentions.polarity import read_polarity
from graphaspect.mentions.taught import Taught, detect_taught_aspects
from graphaspect.pipeline.job import Job
from graphaspect.runtime.arrays import Columns
from graphaspect.runtime.workers import Held, WorkLostError
from graphaspect.stars.ngram_fit import (
    FeatureRows,
    feature_rows,
    fill_overall,
    fit_gaps,
    fit_overall,
    gather_features,
    ngrams_of,
    no_ngrams,
)
from graphaspect.stars.ngrams import Ngrams, token_keys
from graphaspect.stars.pooling import near_cues, whole_reviews
from graphaspect.stars.ridge import PROBLEMS_AT_ONCE
from graphaspect.store import reviews, star_tables
from graphaspect.store.selection import Selection

SAMPLE_BYTES = 50_000_000  # some 35,000 long reviews; more text costs time and memory, and teaches little
FEWEST_RATINGS = 10  # for an aspect to get n-gram weights of its own; set by judgement


def begin_ngrams(job: Job, analyser: Analyser) -> Held[Ngrams] | None:
    """Start the fit before the words are weighed, unless aspects are rated: their mentions need the weights."""
    _, with_aspect_ratings = reviews.count_rated(job.database)
    if with_aspect_ratings < FEWEST_RATINGS:
        with suppress(WorkLostError):
            return _start(job, analyser, None, None)
    return None


def learn_ngrams(
    job: Job, analyser: Analyser, words: WordWeights, taught: Taught | None, begun: Held[Ngrams] | None
) -> Ngrams:
    if begun:
        with suppress(WorkLostError):
            return job.workers.fetch(begun)
    return job.workers.retrying(lambda: job.workers.fetch(_start(job, analyser, words, taught)))


def _start(job: Job, analyser: Analyser, words: WordWeights | None, taught: Taught | None) -> Held[Ngrams]:
    """Read the sample, and leave the rest to the workers. Its features are larger than its text, and stay with them."""
    workers = job.workers
    with reviews.sample(job.database, SAMPLE_BYTES, Selection(with_ratings=True, read=True)) as sampled:
        ratings = star_tables.ratings(job.database, sampled)
        if not len(ratings["overall"]):
            return workers.start(0, no_ngrams)
        rated = np.flatnonzero(np.isfinite(ratings["given"]).sum(axis=0) >= FEWEST_RATINGS)
        # Only an aspect's ratings need its mentions, and with them the word weights.
        shared = [workers.hold(0, value) for value in (analyser, words if len(rated) else None, taught, rated.tolist())]
        shards = enumerate(job.counting("Learning from stars", reviews.Shards(job.database, sampled)))
        features = [workers.start(seat, feature_shard, shard, *shared) for seat, shard in shards]
    sample = workers.start(0, gather_features, *features)
    fits = [workers.start(0, fit_overall, sample, ratings["overall"])]
    if len(rated):
        overall = workers.start(0, fill_overall, sample, ratings["overall"], fits[0])
        for seat, first in enumerate(range(0, len(rated), PROBLEMS_AT_ONCE)):
            given = ratings["given"][:, rated[first : first + PROBLEMS_AT_ONCE]]
            fits.append(workers.start(seat, fit_gaps, sample, overall, given, first))
    return workers.start(0, ngrams_of, sample, rated, *fits)


def feature_shard(
    shard: Columns, analyser: Analyser, words: WordWeights | None, taught: Taught | None, rated: list[int]
) -> FeatureRows:
    ids, text = shard["review_id"], analyser.parse_shard(shard)
    polarity = read_polarity(text, shard["item_name"], analyser.lexicon_of(text.language))
    poolings = [whole_reviews(text.token_bounds)]
    if words:
        about, _ = detect_taught_aspects(text, ids, analyser, words, taught)
        mentions = find_mentions(text, about, polarity)
        poolings += [near_cues(mentions, aspect, len(ids)) for aspect in rated]
    return feature_rows(ids, token_keys(text, polarity), [pooling.matrix(len(text.tokens)) for pooling in poolings])
