"""Carries the lexicon over to a language: its words start at what they mean, and learn from the clauses they are in."""

from __future__ import annotations

import numpy as np
from scipy.sparse import csr_array

from graphaspect.mentions.lexicon import Lexicon
from graphaspect.mentions.negations import NEGATED_COMPLAINT, NEGATED_PRAISE
from graphaspect.mentions.polarity import Polarity, read_polarity
from graphaspect.mentions.valences import review_valences, valences_of
from graphaspect.runtime.arrays import Doubles, Floats, Ints
from graphaspect.text.keys import key_of
from graphaspect.text.language import CONTRAST, NEGATION, STOP
from graphaspect.text.phrases import NO_MATCH
from graphaspect.transfer.anchors import anchors
from graphaspect.transfer.encoder import Encoder
from graphaspect.transfer.ridge import ridge
from graphaspect.transfer.sample import EmbeddedSample

# All chosen on model-labelled sentences in nine languages.
WORDS_A_SIDE = 1_000  # of the English lexicon, for the probe; its phrases made that worse
CLAUSE_WEIGHT, CLAUSE_VALENCE, PROBE_PENALTY = 3, 2, 4  # of the English clauses, and the probe's L2 penalty
WORD_SCALE, CLAUSE_SCALE = 1.8, 2.0  # the probe is timid in other languages
WORD_SPARSITY = 1.0  # an L1 penalty on each word
USE_SPARSITY, USE_POWER = 0.7, 0.7  # and on a power of its uses, which keeps a common word from a slight lean
LEAST_VALENCE, MOST_VALENCE = 0.3, 3
LEAST_STOP_VALENCE = 2.2  # a stop word must plainly be an opinion
IDIOM_VALENCE = 1.8  # a pair needs this much, and this far from both of its words
# Stars this far to the other side silence a word. Chosen on French reviews of insurers, for held-out stars.
LEAST_CONTRADICTION, UNSEEN_USES = 0.15, 20
ROUNDS, STEPS = 2, 60  # the scope of a negation depends on the lexicon, so each round reads the clauses anew


def carry_valences(sample: EmbeddedSample, encoder: Encoder, stars: Floats | None = None) -> dict[str, float]:
    """The valences of the sample's words and pairs that have one. `stars` has each review's own, or NaN."""
    if not len(sample.clause_vectors) or not len(sample.phrase_vectors):
        return {}
    vocabulary, (slope, intercept) = sample.vocabulary, _probe(encoder)
    priors = WORD_SCALE * (sample.phrase_vectors @ slope + intercept)
    targets = CLAUSE_SCALE * (sample.clause_vectors @ slope + intercept)
    is_plain = (vocabulary.flags & STOP > 0) & (np.abs(priors) < LEAST_STOP_VALENCE)
    may_judge = (vocabulary.flags & (NEGATION | CONTRAST) == 0) & ~is_plain
    surprises = np.abs(priors[:, None] - priors[vocabulary.parts]).min(axis=1)
    may_judge &= ~vocabulary.is_pair | (np.minimum(np.abs(priors), surprises) > IDIOM_VALENCE)

    valences = _shrunk(priors, WORD_SPARSITY) * may_judge
    for _ in range(ROUNDS):
        phrases, polarity = _as_read(sample, valences)
        factors = np.where(valences[phrases] < 0, NEGATED_COMPLAINT, NEGATED_PRAISE)
        uses = sample.by_clause(phrases, np.where(polarity.negated > 0, factors, 1))
        sums = np.add.reduceat(polarity.valences[: sample.clause_bounds[-1]], sample.clause_bounds[:-1])
        valences = _lasso(uses * may_judge, targets - sums + uses @ valences, priors * may_judge, valences)
        valences = np.where(np.abs(valences) < LEAST_VALENCE, 0, valences.clip(-MOST_VALENCE, MOST_VALENCE))
    if stars is not None and not np.isnan(stars).all():
        valences[np.sign(valences) * _leans(sample, valences, stars) < -LEAST_CONTRADICTION] = 0
    return {vocabulary.phrases[place]: round(float(valences[place]), 1) for place in np.flatnonzero(valences)}


def _probe(encoder: Encoder) -> tuple[Doubles, Doubles]:
    """A ridge regression from vectors to valences, fitted on English words and clauses."""
    listed = review_valences()
    words = sorted((word for word in listed if " " not in word), key=key_of)
    known = {word: valences_of("en").get(word, 0) for word in anchors("plain_words")}
    for side in (1, -1):
        known |= {word: listed[word] for word in [word for word in words if side * listed[word] > 0][:WORDS_A_SIDE]}
    sides = {"praise": CLAUSE_VALENCE, "complaints": -CLAUSE_VALENCE, "remarks": 0}
    clauses = {clause: valence for name, valence in sides.items() for clause in anchors(name)}
    vectors, valences = encoder.embed([*known, *clauses]), np.array([*known.values(), *clauses.values()])
    weights = np.repeat([1.0, CLAUSE_WEIGHT], [len(known), len(clauses)])
    return ridge(vectors, valences, weights, PROBE_PENALTY)


def _as_read(sample: EmbeddedSample, valences: Doubles) -> tuple[Ints, Polarity]:
    """With this lexicon: each token's phrase, or -1 inside a pair, and the tokens' polarity."""
    text, vocabulary, listed = sample.text, sample.vocabulary, np.flatnonzero(valences)
    lexicon = Lexicon({vocabulary.phrases[place]: valences[place] for place in listed})
    polarity = read_polarity(text, [""] * (len(text.review_bounds) - 1), lexicon)
    matched = np.pad(listed, (0, 2), constant_values=-1)[polarity.matches]  # the negative kinds index the padding
    return np.where(polarity.matches == NO_MATCH, vocabulary.token_words, matched), polarity


def _leans(sample: EmbeddedSample, valences: Doubles, stars: Floats) -> Doubles:
    """For each phrase, its reviews' stars less the average token's, where it isn't negated; shrunk towards 0."""
    (phrases, polarity), token_stars = _as_read(sample, valences), stars.repeat(np.diff(sample.text.token_bounds))
    kept = (phrases >= 0) & (polarity.negated == 0) & ~np.isnan(token_stars)
    gaps = token_stars[kept] - np.nanmean(token_stars)
    sums, counts = (np.bincount(phrases[kept], weights, len(valences)) for weights in (gaps, None))
    return sums / (counts + UNSEEN_USES)


def _lasso(uses: csr_array, targets: Doubles, priors: Doubles, start: Doubles) -> Doubles:
    """Sparse valences that stay near the priors and add up to the clauses' targets, by proximal gradient steps."""
    uses = csr_array(uses)
    sizes = abs(uses)
    rates = 1 / (sizes.T @ sizes.sum(axis=1) + 1)  # small enough for every word to move at once
    penalties = WORD_SPARSITY + USE_SPARSITY * sizes.sum(axis=0) ** USE_POWER
    valences = ahead = start
    for step in range(STEPS):
        gradient = uses.T @ (uses @ ahead - targets) + ahead - priors
        valences, before = _shrunk(ahead - rates * gradient, rates * penalties), valences
        ahead = valences + step / (step + 3) * (valences - before)
    return valences


def _shrunk(values: Doubles, by: float | Doubles) -> Doubles:
    return np.sign(values) * np.maximum(np.abs(values) - by, 0)
