"""Trains a ranker on the reviews that rate aspects, and predicts for all."""

from dataclasses import dataclass, replace

from graphaspect.mentions.analyser import Analyser
from graphaspect.pipeline.job import Job
from graphaspect.rank.features import Features, ngram_features, opinion_features, topic_shares
from graphaspect.rank.ranker import ALL_TOPICS, Ranker, fit_ranker
from graphaspect.runtime.arrays import Columns
from graphaspect.store import model_registry, ranker_tables
from graphaspect.store.languages import main_language
from graphaspect.store.model_registry import Model
from graphaspect.store.reviews import Shards
from graphaspect.store.selection import ALL, Selection
from graphaspect.store.topic_tables import ShardsWithTopics
from graphaspect.text.phrases import Phrases

FEWEST_NGRAM_REVIEWS = 3  # as in the ranking paper


@dataclass(frozen=True)
class Extractor:
    """What finds a ranker's features: opinion words, or with none n-grams. It travels to the workers."""

    analyser: Analyser
    lexicons: dict[str, Phrases]  # by language


def train(job: Job, model: Model) -> None:
    """Replace the ranker of this name. With no ratings to learn from, only its settings are kept."""
    database, topic_model = job.database, _topic_model(job, model)
    with ranker_tables.training_sample(database) as sample:
        training, shards = ranker_tables.whole_ratings(database, sample), _shards(job, topic_model, sample)
        features = list(job.over("Finding features", extract, shards, _extractor(job, model)))
    model_registry.replace(database, model, len(training["stars"]))
    if not features:
        return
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
    predict(job, model, ALL)


def predict(job: Job, model: Model, selection: Selection) -> None:
    arrays = job.database.arrays(model.arrays_name)
    shards = _shards(job, _topic_model(job, model), replace(selection, read=True))
    for predicted in job.over("Predicting ratings", predict_shard, shards, _extractor(job, model), Ranker.of(arrays)):
        ranker_tables.add_predictions(job.database, model.name, arrays["aspects"], predicted)


def extract(shard: Columns, extractor: Extractor) -> Features:
    text = extractor.analyser.parse_shard(shard)
    if not extractor.lexicons:
        return ngram_features(text)
    shares = topic_shares(text, shard["topic_review"], shard["topic_position"], shard["topic_tokens"])
    return opinion_features(text, extractor.lexicons[text.language], shares)


def predict_shard(shard: Columns, extractor: Extractor, ranker: Ranker) -> Columns:
    stars, active = ranker.predict(extract(shard, extractor))
    return {"review_id": shard["review_id"], "stars": stars, "active_features": active}


def _topic_model(job: Job, model: Model) -> Model | None:
    name = model.settings["topic_model"]
    return None if name is None else model_registry.named(job.database, model_registry.TOPICS, name)


def _shards(job: Job, topic_model: Model | None, selection: Selection) -> Shards:
    return ShardsWithTopics(job.database, selection, topic_model) if topic_model else Shards(job.database, selection)


def _extractor(job: Job, model: Model) -> Extractor:
    analyser, own = job.analyser(), model.settings["lexicon"]
    if model.settings["topic_model"] is None:
        return Extractor(analyser, {})
    lexicons = {language: analyser.lexicon_of(language).phrases for language in analyser.seeds}
    if own is not None:
        lexicons[main_language(job.database)] = Phrases.of_spellings(entry.split() for entry in own)
    return Extractor(analyser, lexicons)
