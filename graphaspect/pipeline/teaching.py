"""The store's labels as arrays, and the lessons that are fitted to them."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from graphaspect.aspects.kinship import kinship_for
from graphaspect.errors import GraphAspectError
from graphaspect.graph.word_weights import WordWeights
from graphaspect.mentions.analyser import Analyser
from graphaspect.mentions.detection import detect_aspects
from graphaspect.mentions.opinion_teaching import OpinionClues, OpinionLessons, gather_opinion_clues
from graphaspect.mentions.overruling import OPEN, Labels
from graphaspect.mentions.passages import document_keys
from graphaspect.mentions.taught import Taught
from graphaspect.mentions.teaching import Clues, Lessons, gather_clues
from graphaspect.pipeline.job import analyser_of, aspects_of
from graphaspect.pipeline.languages import languages_of
from graphaspect.pipeline.scores import Scorer, read_shard, shard_of
from graphaspect.pipeline.word_graph import stored_word_weights
from graphaspect.runtime.arrays import Doubles, Keys
from graphaspect.stars.ngrams import Ngrams
from graphaspect.store import aspect_tables, graph_tables, label_tables, languages, reviews
from graphaspect.store.database import Database
from graphaspect.store.label_tables import Label
from graphaspect.store.selection import Selection
from graphaspect.text import Parsed

if TYPE_CHECKING:
    from graphaspect.mentions.lesson_fit import Examples
    from graphaspect.mentions.opinion_fit import OpinionExamples


def require_reviews(database: Database) -> None:
    if not reviews.count(database):
        raise GraphAspectError("The store has no reviews to label. Run `graphaspect ingest FILE` first.")


def teach_aspects(database: Database, analyser: Analyser, words: WordWeights) -> Taught | None:
    """Fit and store the lessons. The method as published learns nothing, and is only overruled."""
    if not label_tables.count(database):
        for model in ("lessons", "opinion lessons"):
            database.save_arrays(model, {})
        return None
    from graphaspect.mentions.lesson_fit import fit_lessons  # a store without labels is spared scipy's optimisers

    labels, examples = examples_of(database, analyser, words)
    lessons = Lessons.empty(analyser.aspects) if analyser.as_published else fit_lessons(examples)
    database.save_arrays("lessons", vars(lessons))
    return Taught(labels, lessons, OpinionLessons.empty())


def teach_opinions(database: Database, scorer: Scorer) -> Scorer:
    """Fit and store the lessons of opinions, which start from all that the scorer knows already."""
    if not scorer.taught:
        return scorer
    from graphaspect.mentions.opinion_fit import fit_opinion_lessons

    lessons = OpinionLessons.empty()
    if not scorer.analyser.as_published:
        lessons = fit_opinion_lessons(opinion_examples_of(database, scorer, scorer.taught))
    database.save_arrays("opinion lessons", vars(lessons))
    return scorer.taught_by(replace(scorer.taught, opinion_lessons=lessons))


def stored_scorer(database: Database) -> Scorer:
    analyser = analyser_of(database)
    words, ngrams = stored_word_weights(database, analyser), Ngrams(**database.arrays("ngrams"))
    return Scorer(analyser, words, ngrams, stored_teaching(database, analyser))


def stored_teaching(database: Database, analyser: Analyser) -> Taught | None:
    if not (labels := labels_by_language(database, analyser)):
        return None
    lessons = Lessons(**database.arrays("lessons")), OpinionLessons(**database.arrays("opinion lessons"))
    return Taught(_arrays(database, labels, _parsed(labels, analyser)), *lessons)


def labels_by_language(database: Database, analyser: Analyser) -> dict[str, list[Label]]:
    """The store's labels, each under its review's language or, if it has no place, the one that it seems to be in."""
    labels, found = label_tables.load(database), dict[str, list[Label]]()
    if not labels or len(analyser.seeds) == 1:
        return {analyser.language: labels} if labels else {}
    with label_tables.reviews_among(database, (label.place[0] for label in labels if label.place)) as labelled:
        of_reviews = label_tables.languages_of(database, labelled)
    seeming = languages_of([label.text for label in labels], languages.mix(database, Selection(read=True)))
    for label, language in zip(labels, seeming, strict=True):
        language = of_reviews.get(label.place[0], language) if label.place else language
        found.setdefault(language if language in analyser.seeds else analyser.language, []).append(label)
    return dict(sorted(found.items()))


def parse_labels(labels: list[Label], analyser: Analyser, language: str | None = None) -> Parsed:
    return analyser.parse([label.text for label in labels], language)


def _parsed(labels: dict[str, list[Label]], analyser: Analyser) -> list[Parsed]:
    return [parse_labels(some, analyser, language) for language, some in labels.items()]


def examples_of(database: Database, analyser: Analyser, words: WordWeights) -> tuple[Labels, Examples]:
    from graphaspect.mentions.lesson_fit import Examples

    stored = labels_by_language(database, analyser)
    texts = _parsed(stored, analyser)
    labels = _arrays(database, stored, texts)
    clues = Clues.joined([gather_clues(text, detect_aspects(text, analyser, words), analyser, words) for text in texts])
    sentences = np.concatenate([np.diff(text.review_bounds) for text in texts])
    owners = np.repeat(np.arange(len(sentences), dtype=np.int32), sentences)
    shares, kinship = _shares(database, clues.keys), kinship_for(aspects_of(database))
    return labels, Examples(clues, owners, labels.named, labels.judged, shares, kinship, labels.keys)


def opinion_examples_of(database: Database, scorer: Scorer, taught: Taught) -> OpinionExamples:
    from graphaspect.mentions.opinion_fit import OpinionExamples

    # Each label's place is now in its own text.
    ids = np.arange(len(taught.labels.keys))
    labels = replace(taught.labels, review_ids=ids, positions=np.minimum(taught.labels.positions, 0))
    scorer, readings, keys = scorer.taught_by(replace(taught, labels=labels)), [], []
    for language, some in labels_by_language(database, scorer.analyser).items():
        own, ids = np.split(ids, [len(some)])
        readings.append(read_shard(shard_of([label.text for label in some], language) | {"review_id": own}, scorer))
        keys.append(labels.keys[own[readings[-1].mentions.reviews]])
    clues = OpinionClues.joined(
        [gather_opinion_clues(read.text, read.mentions, read.polarity, read.opinions) for read in readings]
    )
    given = np.concatenate([read.given for read in readings])
    return OpinionExamples(clues, given, np.concatenate(keys), _shares(database, clues.keys)).of_mentions(given != OPEN)


def _shares(database: Database, keys: Keys) -> Doubles:
    return graph_tables.sentence_counts(database, keys) / max(reviews.count_sentences(database), 1)


def _arrays(database: Database, by_language: dict[str, list[Label]], texts: list[Parsed]) -> Labels:
    aspects, labels = aspect_tables.names(database), [label for some in by_language.values() for label in some]
    choices = list(map(label_tables.digest, aspects))
    review_ids, positions = np.array([label.place or (0, -1) for label in labels], np.int64).T
    given = [[label.opinions.get(aspect) for aspect in aspects] for label in labels]
    return Labels(
        keys=np.concatenate([*map(document_keys, texts)]),
        lengths=np.concatenate([np.diff(text.token_bounds) for text in texts]),
        review_ids=review_ids,
        positions=positions.astype(np.int32),
        named=np.array([[aspect in label.opinions for aspect in aspects] for label in labels]),
        judged=np.array([[choice in label.choices for choice in choices] for label in labels]),
        verdicts=np.array([[OPEN if verdict is None else verdict for verdict in row] for row in given], np.int8),
    )
