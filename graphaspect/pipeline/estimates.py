"""Scores reviews, and writes their mentions and their aspect stars."""

from collections.abc import Iterator

import numpy as np

from graphaspect.pipeline.job import Job
from graphaspect.pipeline.scores import Scorer, score_shard
from graphaspect.runtime.arrays import Columns, Places
from graphaspect.stars.estimator import Estimates, Estimator, History, estimate, fit_estimator
from graphaspect.stars.evidence import Evidence, TextEvidence, gather_evidence
from graphaspect.store import star_tables, theme_tables
from graphaspect.store.reviews import Shards
from graphaspect.store.selection import Selection

WRITTEN_AT_ONCE = 100_000  # reviews


def estimate_reviews(job: Job, scorer: Scorer, selection: Selection, model: Estimator | None = None) -> Estimator:
    """Write the selected reviews' mentions and estimates. With no model, they are the whole store, and fit one."""
    database, aspects = job.database, scorer.analyser.aspects
    ratings = star_tables.ratings(database, selection)
    text, arrival_order = gather_evidence(_write_mentions(job, scorer, selection), ratings["review_id"])
    job.progress("Estimating stars", 0, 1)
    database.give_back_memory()
    evidence = Evidence(text, ratings["overall"], ratings["given"], ratings["item"], ratings["author"])
    history = History(**star_tables.history(database, selection)) if model else History.empty(aspects)
    model = model or fit_estimator(evidence, job.workers.map)
    found = estimate(model, evidence, history)
    for start in range(0, len(arrival_order), WRITTEN_AT_ONCE):
        some = arrival_order[start : start + WRITTEN_AT_ONCE]
        star_tables.add_estimates(database, _estimate_rows(evidence, found, some))
    job.progress("Estimating stars", 1, 1)
    return model


def _write_mentions(job: Job, scorer: Scorer, selection: Selection) -> Iterator[TextEvidence]:
    """Score each shard, write its mentions and themes, and yield its evidence."""
    for scored in job.over("Scoring sentences", score_shard, Shards(job.database, selection), scorer):
        star_tables.add_mentions(job.database, scored.mentions)
        theme_tables.add_sentences(job.database, scored.theme_sentences)
        yield scored.evidence


def _estimate_rows(evidence: Evidence, found: Estimates, reviews: Places) -> Columns:
    aspects = evidence.given.shape[1]
    columns = {
        "review_id": np.repeat(evidence.text.review_ids[reviews], aspects),
        "aspect": np.tile(np.arange(aspects, dtype=np.uint8), len(reviews)),
        "informed": np.repeat(evidence.informed[reviews], aspects),
        "weight": evidence.text.weights[reviews],
        "praises": evidence.text.praises[reviews],
        "faults": evidence.text.faults[reviews],
        "mention_stars": evidence.text.mention_stars[reviews].round(3),
        "given": evidence.given[reviews],
        "estimated": found.stars[reviews].astype(np.float64).round(3),
        "whole": found.whole[reviews].astype(np.int8),
        **{name: getattr(found, name)[reviews].round(4) for name in ("expected", "variance", "lean", "bias")},
    }
    return {name: values.ravel() for name, values in columns.items()}
