"""Scores reviews, and writes their mentions and their aspect stars."""

from dataclasses import fields

import numpy as np

from graphaspect.pipeline.job import Job
from graphaspect.pipeline.scoring import Scorer, score_shard
from graphaspect.rank.estimator import Estimator, Evidence, History, estimate, fit_estimator
from graphaspect.rank.ridge import FOLDS
from graphaspect.store import stars
from graphaspect.store.reviews import Shards
from graphaspect.types import Columns

WRITTEN_AT_ONCE = 200_000  # reviews


def estimate_reviews(job: Job, scorer: Scorer, where: str, model: Estimator | None = None) -> Estimator:
    """With no model, these are all the store's reviews, and one is fitted to them."""
    database, aspects, parts = job.database, scorer.analyser.aspects, []
    for scored in job.over("Scoring sentences", score_shard, Shards(database, where), scorer):
        database.insert("_internal.mentions", scored.mentions)
        parts.append(scored.reviews)
    job.progress("Estimating stars", 0, 1)
    ids = np.concatenate([part["review_id"] for part in parts])
    order = np.argsort(ids)
    read = {name: np.concatenate([part.pop(name) for part in parts])[order] for name in [*parts[0]]}
    evidence = evidence_of(read, stars.ratings(database, where, aspects))
    history = History(**stars.history(database, where, aspects)) if model else History.empty(aspects)
    model = model or fit_estimator(evidence)
    found = estimate(model, evidence, history)

    cells = {"weight": read["weight"], "given": evidence.given, "estimated": found.stars.astype(np.float64).round(3)}
    cells |= {name: getattr(found, name).round(4) for name in ("expected", "variance", "lean", "bias")}
    places = np.argsort(order)  # back in the order of the reviews' table, which keeps an item's rows together
    for start in range(0, len(ids), WRITTEN_AT_ONCE):
        some = places[start : start + WRITTEN_AT_ONCE]
        columns = {
            "review_id": np.repeat(read["review_id"][some], aspects),
            "aspect": np.tile(np.arange(aspects, dtype=np.uint8), len(some)),
            "informed": np.repeat(evidence.informed[some], aspects),
        }
        database.insert("_internal.estimates", columns | {name: cell[some].ravel() for name, cell in cells.items()})
    job.progress("Estimating stars", 1, 1)
    return model


def evidence_of(read: Columns, ratings: Columns) -> Evidence:
    """From `score_shard`'s columns and the store's ratings, in the same order."""
    overall, given = ratings["overall"], ratings["given"]
    return Evidence(
        overall=overall,
        given=given,
        folds=read["review_id"] % FOLDS,
        items=ratings["item"],
        authors=ratings["author"],
        informed=read["readable"] | np.isfinite(overall) | np.isfinite(given).any(axis=1),
        **{field.name: read[field.name] for field in fields(Evidence) if field.name in read},
    )
