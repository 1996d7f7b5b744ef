"""Parsed text and seeds as the sampler takes them, and its sentences' topics as rows."""

import numpy as np
from numpy.typing import NDArray

from graphaspect.lda.layout import Documents
from graphaspect.lda.word_topics import SeedTopics
from graphaspect.runtime.arrays import Columns, Keys
from graphaspect.text import Parsed
from graphaspect.text.seeds import Seeds


def documents_of(review_ids: Keys, text: Parsed, seeds: Seeds) -> Documents:
    """The reviews as the word graph's terms: stems that are no stop words, with a seed phrase as one word."""
    terms = seeds.terms_in(text)
    tokens = terms.uncovered()
    kept = np.flatnonzero(tokens >= 0)
    starts = np.searchsorted(kept, text.sentence_bounds)
    return Documents(review_ids, text.review_bounds, starts, tokens[kept], terms.keys)


def seed_topics(seeds: Seeds) -> SeedTopics:
    """Each seed's topics, where an aspect's topic has the aspect's number."""
    by_key = zip(seeds.keys.tolist(), seeds.aspects, strict=True)
    return {key: np.flatnonzero(aspects).tolist() for key, aspects in by_key if aspects.any()}


def sentence_rows(review_ids: Keys, review_starts: NDArray[np.integer], tokens: NDArray[np.integer]) -> Columns:
    """A row for each sentence that has a word, from `tokens`, the [sentence, topic] counts."""
    sentences = np.flatnonzero(tokens.any(axis=1))
    owners = np.searchsorted(review_starts, sentences, "right") - 1
    return {"review_id": review_ids[owners], "position": sentences - review_starts[owners], "tokens": tokens[sentences]}
