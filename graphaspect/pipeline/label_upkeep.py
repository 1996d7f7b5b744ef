"""Keeps labels in step with the reviews: they follow their sentences, and go when those do."""

from collections.abc import Container
from dataclasses import replace

import numpy as np

from graphaspect.mentions.analyser import Analyser
from graphaspect.mentions.passages import document_keys, sentence_keys, shared_wording
from graphaspect.pipeline.job import Job
from graphaspect.pipeline.teaching import parse_labels
from graphaspect.runtime.arrays import Columns, Doubles, Keys, Mask
from graphaspect.store import aspect_tables, label_tables
from graphaspect.store.label_tables import Label
from graphaspect.store.reviews import Shards
from graphaspect.store.selection import Table

QUOTED_SHARE = 0.5  # a label with more of its word pairs in a review may be a cut or retyped copy; set by judgement


def forget(job: Job, retired: Table, *, erase: bool) -> bool:
    """Drop the labels of sentences that were edited or removed. True if there were any."""
    if not (before := label_tables.count(job.database)):
        return False
    follow_sentences(job, label_tables.review_ids_in(job.database, retired))
    _forget_quotes(job, retired, erase=erase)
    return label_tables.count(job.database) < before


def former_aspects_in_text(job: Job) -> set[str]:
    """The aspects that only labels still name, and whose words reviews have: they may have been discovered there."""
    labelled = {aspect for label in label_tables.load(job.database) for aspect in label.opinions}
    former = {aspect for aspect in labelled if aspect not in job.aspects.names}
    return {aspect for aspect in former if not aspect_tables.absent_words(job.database, {*aspect.split()})}


def follow_sentences(job: Job, retired: Container[int] = ()) -> None:
    """Move each label of a place to where its sentence now stands, or drop it if that was edited or removed."""
    labels = label_tables.load(job.database)
    if not (placed := [(label, label.place) for label in labels if label.place]):
        return
    analyser, matching = job.analyser(), dict[tuple[int, int], list[int]]()
    with label_tables.reviews_among(job.database, (review_id for _, (review_id, _) in placed)) as selection:
        for shard in Shards(job.database, selection):
            text = analyser.parse(shard["document"].tolist(), shard["language"][0])
            keys = np.split(sentence_keys(text), text.review_bounds[1:-1])
            sentences = dict(zip(shard["review_id"].tolist(), keys, strict=True))
            own = [(label, place) for label, place in placed if place[0] in sentences]
            label_keys = document_keys(parse_labels([label for label, _ in own], analyser, text.language))
            for (_, place), key in zip(own, label_keys, strict=True):
                matching[place] = np.flatnonzero(sentences[place[0]] == key).tolist()
    followed, unplaced = dict[tuple[int, int], Label](), list[Label]()
    for label, (review_id, position) in placed:
        matches = matching.get((review_id, position), [])
        if free := [match for match in matches if (review_id, match) not in followed]:
            place = review_id, min(free, key=lambda match: abs(match - position))
            followed[place] = replace(label, place=place)
        elif review_id not in retired:  # another language or method cuts sentences elsewhere; it still teaches
            unplaced.append(label)
    kept = [*followed.values(), *unplaced]
    if kept != [label for label, _ in placed]:
        label_tables.replace(job.database, [label for label in labels if not label.place] + kept)


def _forget_quotes(job: Job, retired: Table, *, erase: bool) -> None:
    """Drop the labels by text that quote a retired review better than any that is left.

    To `erase` the reviews, also drop those with a word that no other review has.
    """
    labels = label_tables.load(job.database)
    if not (by_text := [label for label in labels if not label.place]):
        return
    analyser = job.analyser()
    text = parse_labels(by_text, analyser)
    texts, spellings = np.array([label.text for label in by_text], object), text.spelling_keys
    quoted, orphans = np.zeros(len(by_text)), np.zeros(len(spellings), np.bool_)
    for shard in Shards(job.database, table=retired):
        shares, held = _traces(shard, analyser, texts.tolist(), spellings)
        quoted, orphans = np.maximum(quoted, shares), orphans | (held & erase)
    going = quoted > QUOTED_SHARE
    for shard in Shards(job.database):
        if not (going.any() or orphans.any()):
            return
        shares, held = _traces(shard, analyser, texts[going].tolist(), spellings)
        going[going], orphans = shares < quoted[going], orphans & ~held
    going[np.repeat(np.arange(len(by_text)), np.diff(text.token_bounds))[orphans[text.tokens]]] = True
    staying = [label for label, goes in zip(by_text, going, strict=True) if not goes]
    label_tables.replace(job.database, staying + [label for label in labels if label.place])


def _traces(shard: Columns, analyser: Analyser, texts: list[str], spellings: Keys) -> tuple[Doubles, Mask]:
    """How much of each text the closest review has, and whether any has each spelling."""
    text = analyser.parse(shard["document"].tolist())
    shares = shared_wording(analyser.parse(texts), text) if texts else np.zeros(0)
    return shares, np.isin(spellings, text.spelling_keys)
