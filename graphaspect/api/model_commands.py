"""Topic models and rankers: fit, show, evaluate and drop them."""

from dataclasses import asdict
from os import PathLike
from pathlib import Path

from graphaspect.api.base import Commands
from graphaspect.errors import GraphAspectError, UsageError
from graphaspect.insights.topics import topics as topics_of
from graphaspect.lda.settings import Settings
from graphaspect.rank import evaluation
from graphaspect.rows import Rows
from graphaspect.store import aspect_tables, model_registry
from graphaspect.store.database import Database
from graphaspect.store.languages import main_language
from graphaspect.store.model_registry import RANKER, TOPICS, Model

DECODERS = ("good-grief", "prank")
WORDS_SHOWN = 10
MOST_WORDS_SHOWN = 10_000
MOST_FREE_TOPICS = 200  # which leaves room for the most aspects that a store can have


class ModelCommands(Commands):
    def topics_fit(
        self,
        *,
        seeded: bool = False,
        topics: int | None = None,
        free: int | None = None,
        sweeps: int = Settings.sweeps,
        window: int = Settings.window,
        alpha: float = Settings.alpha,
        beta: float = Settings.beta,
        gamma: float = Settings.gamma,
        eta: float = Settings.eta,
        random_seed: int = Settings.random_seed,
        name: str | None = None,
        threads: int | None = None,
        scheduler: str | None = None,
    ) -> Rows:
        """Fit sliding-window LDA, and return its topics. It replaces a model of the same name, whose rankers are
        trained again."""
        if seeded and topics is not None:
            raise UsageError("--seeded makes one topic an aspect, so leave out --topics. --free N adds further ones.")
        if free is not None and not (seeded and isinstance(free, int) and 1 <= free <= MOST_FREE_TOPICS):
            raise UsageError(f"--free goes with --seeded, and takes a whole number from 1 to {MOST_FREE_TOPICS}.")
        count = Settings.topics if topics is None else topics
        settings = Settings(count, window, sweeps, alpha, beta, gamma, eta, random_seed)
        name = _checked_name(name, "seeded" if seeded else f"topics{settings.topics}")
        kept = asdict(settings) | {"seeded": bool(seeded), "free": (free or 1) if seeded else settings.topics}
        with self._writing(threads, scheduler) as job:
            from graphaspect.pipeline.rankers import train
            from graphaspect.pipeline.topics import fit

            if not fit(job, Model(TOPICS, name, kept)):
                raise GraphAspectError("No review in this store has words to find topics in. Ingest reviews with text.")
            for ranker in model_registry.rankers_on(job.database, name):
                train(job, ranker)
            return topics_of(job.database, name, WORDS_SHOWN)

    def topics_show(self, name: str | None = None, *, words: int = WORDS_SHOWN) -> Rows:
        """Each topic's share of the text, its nearest aspect and its likeliest words, for one model or for all."""
        if not isinstance(words, int) or not 1 <= words <= MOST_WORDS_SHOWN:
            raise UsageError(f"--words takes a whole number from 1 to {MOST_WORDS_SHOWN}; topic_words has them all.")
        with self._reading() as database:
            if name is not None:
                model_registry.named(database, TOPICS, name)
            elif not model_registry.listed(database, TOPICS):
                raise GraphAspectError("This store has no topic model. `graphaspect topics fit` makes one.")
            return topics_of(database, name, words)

    def topics_drop(self, name: str) -> None:
        """Delete a topic model that no ranker reads."""
        with self._writing(None) as job:
            model = model_registry.named(job.database, TOPICS, name)
            if readers := ", ".join(ranker.name for ranker in model_registry.rankers_on(job.database, name)):
                raise GraphAspectError(f"Rankers read '{name}': {readers}. Drop them first, with `ranker drop`.")
            model_registry.drop(job.database, model)

    def ranker_train(
        self,
        *,
        topic_model: str | None = None,
        ngrams: bool = False,
        decoder: str = DECODERS[0],
        lexicon: str | PathLike[str] | None = None,
        name: str | None = None,
        threads: int | None = None,
        scheduler: str | None = None,
    ) -> Rows:
        """Train on the reviews that rate aspects and predict for all. Returns one row that describes the ranker.

        With neither `topic_model` nor `ngrams`, it reads the latest topic model, or n-grams if there is none.
        """
        if ngrams and (topic_model is not None or lexicon is not None):
            raise UsageError("--ngrams uses no topics and no lexicon, so leave out --topic-model and --lexicon.")
        if decoder not in DECODERS:
            raise UsageError(f"--decoder takes {' or '.join(DECODERS)}, not '{decoder}'.")
        with self._writing(threads, scheduler) as job:
            database, language = job.database, main_language(job.database)
            if not _rated_reviews(database)[0]:
                raise GraphAspectError("The few reviews with aspect ratings are all held out for `evaluate`. Add more.")
            topic_model = None if ngrams else _chosen_topic_model(database, topic_model, lexicon is not None)
            if topic_model is not None and lexicon is None and not len(job.analyser().lexicon_of(language).valences):
                raise GraphAspectError("The built-in opinion words are English. Pass --lexicon FILE, or use --ngrams.")
            name = _checked_name(name, (topic_model or "ngrams") + "-prank" * (decoder == "prank"))

            from graphaspect.pipeline.rankers import train
            from graphaspect.rank.lexicon_file import read_word_list

            entries = None if lexicon is None else read_word_list(Path(lexicon), language)
            train(job, Model(RANKER, name, {"topic_model": topic_model, "decoder": decoder, "lexicon": entries}))
            trained = model_registry.named(database, RANKER, name)
            features = len(database.arrays(trained.arrays_name)["keys"])
            if not features:
                raise GraphAspectError(
                    "No word of the lexicon occurs in the rated reviews. Pass another --lexicon, or use --ngrams."
                    if topic_model
                    else "No word occurs in three of the rated reviews, which is too few to train on. Add more."
                )
        columns = ["model", "topic_model", "decoder", "reviews", "features"]
        return Rows(columns, [(name, topic_model, decoder, trained.reviews, features)])

    def ranker_drop(self, name: str) -> None:
        """Delete a ranker and its predictions."""
        with self._writing(None) as job:
            model_registry.drop(job.database, model_registry.named(job.database, RANKER, name))

    def evaluate(self, by: str = "aspect") -> Rows:
        """How every ranker, the default estimator and two baselines do on held-out reviews.

        `by` is "aspect" for the ranking loss, "error" for the distribution of errors, or "features" for the loss by
        number of active features.
        """
        if by not in evaluation.EVALUATIONS:
            raise UsageError(f"--by takes {', '.join(evaluation.EVALUATIONS)}, not '{by}'.")
        with self._reading() as database:
            if not _rated_reviews(database)[1]:
                raise GraphAspectError(
                    "One review in ten is held out for `evaluate`, and none of those has aspect ratings. Add more."
                )
            return evaluation.evaluate(database, by)


def _checked_name(name: str | None, default: str) -> str:
    name = default if name is None else str(name).strip()
    if not name or not name.isprintable() or name in evaluation.BASELINES:
        raise UsageError(f"--name takes printable text other than {', '.join(evaluation.BASELINES)}.")
    return name


def _chosen_topic_model(database: Database, name: str | None, needed: bool) -> str | None:
    if name is not None:
        return model_registry.named(database, TOPICS, name).name
    fitted = model_registry.listed(database, TOPICS)
    if needed and not fitted:
        raise GraphAspectError("--lexicon needs a topic model, and this store has none. Run `topics fit` first.")
    return fitted[-1].name if fitted else None


def _rated_reviews(database: Database) -> tuple[int, int]:
    """Those trained on and those held out. Refuses a store that has neither."""
    counts = evaluation.rated_reviews(database)
    if any(counts):
        return counts
    advice = "Ingest an export that has them, in columns such as rating_service."
    if unmatched := aspect_tables.unmatched_rating_names(database):
        advice = f"Ratings for {', '.join(unmatched)} match no aspect; [rating_names] in an aspect file can match them."
    raise GraphAspectError(
        f"No review with text has aspect ratings, which rankers learn from and are judged on. {advice} "
        "The table review_aspects already has estimated stars for every review and aspect."
    )
