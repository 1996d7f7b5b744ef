"""Trains a ranker on the reviews that rate aspects, and predicts for all."""

from dataclasses import dataclass

import numpy as np

from graphaspect.pipeline.analyser import Analyser
from graphaspect.pipeline.job import Job
from graphaspect.pipeline.topics import WITH_TEXT
from graphaspect.rank.features import Features, ngram_features, opinion_features
from graphaspect.rank.ranker import ALL_TOPICS, Ranker, fit_ranker
from graphaspect.store import models, rankers
from graphaspect.store.models import Model
from graphaspect.store.reviews import Shards
from graphaspect.store.topics import ShardsWithTopics
from graphaspect.text.keys import key_of
from graphaspect.text.lexicon import lexicon_of
from graphaspect.text.phrases import Phrases
from graphaspect.types import Columns

FEWEST_NGRAM_REVIEWS = 3


@dataclass(frozen=True)
class Extractor:
    """It travels to the workers. With no lexicon, the features are n-grams."""

    analyser: Analyser
    lexicon: Phrases | None


def train(job: Job, model: Model) -> None:
    """Replace the ranker of this name. With no ratings to learn from, only its settings are kept."""
    database, topic_model = job.database, _topic_model(job, model)
    training = rankers.choose_training(database)
    models.replace(database, model, len(training["stars"]))
    if not len(training["stars"]):
        return
    shards = _shards(job, topic_model, rankers.TRAINING)
    features = list(job.over("Finding features", extract, shards, _extractor(job, model)))
    aspects = training["aspects"].tolist()
    job.progress("Training the ranker", 0, 1)
    ranker = fit_ranker(
        features,
        training["review_id"],
        training["stars"],
        aspects if topic_model and topic_model.settings["seeded"] else [ALL_TOPICS] * len(aspects),
        least=1 if topic_model else FEWEST_NGRAM_REVIEWS,
        joint=model.settings["decoder"] == "good-grief",
        workers=job.workers,
    )
    database.save_arrays(model.arrays_name, ranker.arrays() | {"aspects": training["aspects"]})
    predict(job, model, "true")


def predict(job: Job, model: Model, where: str) -> None:
    arrays = job.database.arrays(model.arrays_name)
    shards = _shards(job, _topic_model(job, model), f"{where} AND {WITH_TEXT}")
    for predicted in job.over("Predicting ratings", predict_shard, shards, _extractor(job, model), Ranker.of(arrays)):
        rankers.add_predictions(job.database, model.name, arrays["aspects"], predicted)


def extract(shard: Columns, extractor: Extractor) -> Features:
    text = extractor.analyser.parse(shard["document"].tolist())
    if extractor.lexicon is None:
        return ngram_features(text)
    tokens = shard["topic_tokens"]
    shares = np.zeros((len(text.sentence_starts), tokens.shape[1]))
    sentences = text.review_bounds[shard["topic_review"]] + shard["topic_position"]
    shares[sentences] = tokens / tokens.sum(axis=1, keepdims=True)
    return opinion_features(text, extractor.lexicon, shares)


def predict_shard(shard: Columns, extractor: Extractor, ranker: Ranker) -> Columns:
    stars, active = ranker.predict(extract(shard, extractor))
    return {"review_id": shard["review_id"], "stars": stars, "active_features": active}


def _topic_model(job: Job, model: Model) -> Model | None:
    name = model.settings["topic_model"]
    return None if name is None else models.named(job.database, models.TOPICS, name)


def _shards(job: Job, topic_model: Model | None, where: str) -> Shards:
    return ShardsWithTopics(job.database, where, topic_model) if topic_model else Shards(job.database, where)


def _extractor(job: Job, model: Model) -> Extractor:
    analyser, own = Analyser(job.aspects), model.settings["lexicon"]
    if model.settings["topic_model"] is None:
        return Extractor(analyser, None)
    if own is None:
        return Extractor(analyser, lexicon_of(analyser.language).phrases)
    return Extractor(analyser, Phrases([list(map(key_of, entry.split())) for entry in own], [True] * len(own)))
