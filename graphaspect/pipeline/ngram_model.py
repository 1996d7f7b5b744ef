"""Fits the n-gram weights on a sample of the rated reviews."""

import numpy as np

from graphaspect.graph.word_weights import WordWeights
from graphaspect.mentions.analyser import Analyser
from graphaspect.mentions.detection import find_mentions
from graphaspect.mentions.polarity import read_polarity
from graphaspect.mentions.taught import Taught, detect_taught_aspects
from graphaspect.pipeline.job import Job
from graphaspect.runtime.arrays import Columns
from graphaspect.stars.ngram_fit import FeatureRows, feature_rows, fit_ngrams
from graphaspect.stars.ngrams import Ngrams, near_cues, ngram_keys, whole_reviews
from graphaspect.store import reviews, star_tables
from graphaspect.store.selection import Selection

SAMPLE_BYTES = 50_000_000  # some 35,000 long reviews; more text costs time and memory, and teaches little
FEWEST_RATINGS = 10  # for an aspect to get n-gram weights of its own; set by judgement


def learn_ngrams(job: Job, analyser: Analyser, words: WordWeights, taught: Taught | None) -> Ngrams:
    with reviews.sample(job.database, SAMPLE_BYTES, Selection(with_ratings=True, read=True)) as sample:
        ratings = star_tables.ratings(job.database, sample)
        rated = np.flatnonzero(np.isfinite(ratings["given"]).sum(axis=0) >= FEWEST_RATINGS)
        shards = reviews.Shards(job.database, sample)
        features = list(job.over("Learning from stars", feature_shard, shards, analyser, words, taught, rated.tolist()))
    return fit_ngrams(features, ratings["overall"], ratings["given"], rated, job.workers.map)


def feature_shard(
    shard: Columns, analyser: Analyser, words: WordWeights, taught: Taught | None, rated: list[int]
) -> FeatureRows:
    ids, text = shard["review_id"], analyser.parse_shard(shard)
    polarity = read_polarity(text, shard["item_name"], analyser.lexicon_of(text.language))
    poolings = [whole_reviews(text.token_bounds)]
    if rated:
        about, _ = detect_taught_aspects(text, ids, analyser, words, taught)
        mentions = find_mentions(text, about, polarity)
        poolings += [near_cues(mentions, aspect, len(ids)) for aspect in rated]
    return feature_rows(ids, ngram_keys(text, polarity), poolings)
