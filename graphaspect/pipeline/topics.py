"""Fits a topic model on the stored reviews, and folds new reviews into it."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from graphaspect.lda.chains import Chain
from graphaspect.lda.documents import documents_of, seed_topics, sentence_rows
from graphaspect.lda.fold_in import fold_in
from graphaspect.lda.layout import Documents
from graphaspect.lda.sampler import Sampler
from graphaspect.lda.settings import Settings
from graphaspect.lda.word_topics import SeedTopics
from graphaspect.mentions.analyser import Analyser
from graphaspect.pipeline.job import Job, carried_of
from graphaspect.runtime.arrays import Columns, Doubles, Floats
from graphaspect.store import model_registry, reviews, topic_tables
from graphaspect.store.model_registry import Model
from graphaspect.store.reviews import Shards
from graphaspect.store.selection import Selection

READ = Selection(read=True)


def fit(job: Job, model: Model) -> bool:
    """Replace the model of this name. False if there was no word to fit it on."""
    return job.workers.retrying(partial(_fit, job, model))


def _fit(job: Job, model: Model) -> bool:
    database, workers = job.database, job.workers
    seeded = job.aspects.names if model.settings["seeded"] else []
    if seeded:  # the aspects may have changed since its last fit
        model = replace(model, settings=model.settings | {"topics": len(seeded) + model.settings["free"]})
    settings = _settings(model)
    analyser = workers.start(0, Analyser, job.aspects, carried_of(database))  # there, as loading NLTK takes a second
    seeds, read = workers.fetch(workers.start(0, _seeds, model, analyser)), workers.start(0, _reader, analyser)
    sampler = Sampler(job.counting("Reading text", Shards(database, READ)), settings, seeds, workers, read)
    model_registry.replace(database, model, reviews.count(database, READ) if sampler.tokens else 0)
    if not sampler.tokens:
        return False
    for done, likelihood in enumerate(sampler.sweeps(), 1):
        job.progress(f"Sweep {done} of {settings.sweeps}, log-likelihood {likelihood:.3f}", done, settings.sweeps)
    job.progress("Storing topics", 0, 1)
    topic_tables.save_words(database, model, sampler.keys, sampler.word_topics, seeded)
    counts = sampler.of_each_chain(Chain.sentence_counts)
    del sampler  # its tokens take more memory than anything else
    topic_tables.add_sentences(database, model, READ, (sentence_rows(*workers.fetch(held)) for held in counts))
    return True


def extend(job: Job, model: Model, new: Selection) -> None:
    database, analyser, new = job.database, job.analyser(), replace(new, read=True)
    shards = job.over("Finding topics", documents, Shards(database, new), analyser)
    with_counts = ((shard, topic_tables.word_counts(database, model, shard.keys)) for shard in shards)
    shared = topic_tables.totals(database, model), _settings(model), _seeds(model, analyser)
    topic_tables.add_sentences(database, model, new, job.workers.map(fold_in_shard, with_counts, *shared))


def documents(shard: Columns, analyser: Analyser) -> Documents:
    text = analyser.parse_shard(shard)
    return documents_of(shard["review_id"], text, analyser.seeds[text.language])


def fold_in_shard(shard: tuple[Documents, Floats], totals: Doubles, settings: Settings, seeds: SeedTopics) -> Columns:
    new, counts = shard
    return sentence_rows(new.review_ids, new.review_starts, fold_in(new, counts, totals, settings, seeds))


def _reader(analyser: Analyser) -> Callable[[Columns], Documents]:
    return partial(documents, analyser=analyser)


def _settings(model: Model) -> Settings:
    return Settings(**{name: value for name, value in model.settings.items() if name not in ("seeded", "free")})


def _seeds(model: Model, analyser: Analyser) -> SeedTopics:
    seeded = analyser.seeds.values() if model.settings["seeded"] else ()
    return {key: topics for seeds in seeded for key, topics in seed_topics(seeds).items()}
