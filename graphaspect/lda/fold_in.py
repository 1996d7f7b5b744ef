"""Folds new text into a fitted model: the same sweeps, with phi held at its mean."""

import numpy as np
from numpy.typing import NDArray

from graphaspect.lda.chains import Chain
from graphaspect.lda.draws import salts
from graphaspect.lda.layout import Documents, lay_out
from graphaspect.lda.settings import Settings
from graphaspect.lda.word_topics import SeedTopics, as_phi, seed_factors

BURN_IN, MOST_SAMPLES = 30, 50  # sweeps, set by judgement


def fold_in(
    documents: Documents,
    word_topics: NDArray[np.floating],
    totals: NDArray[np.floating],
    settings: Settings,
    seeds: SeedTopics,
) -> NDArray[np.unsignedinteger]:
    """New text's tokens by sentence and topic. A review's result doesn't depend on those that come with it.

    `word_topics` has the model's counts for `documents.keys`, and `totals` each topic's count over all words, priors
    included. A word that the model hasn't seen takes its topic from the words around it.
    """
    mean = np.where(word_topics.any(axis=1, keepdims=True), (word_topics + settings.alpha) / totals, 1)
    phi = as_phi(mean, seed_factors(documents.keys, seeds, settings))
    chain = Chain(lay_out(documents, settings.window), settings)
    for sweep in range(BURN_IN + min(settings.samples, MOST_SAMPLES)):
        chain.advance(phi, salts(settings.random_seed, sweep).tokens, sweep >= BURN_IN)
    return chain.sentence_topics()
