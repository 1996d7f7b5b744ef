"""What labels teach about other sentences: a logistic model for each aspect, starting from the detector's answer."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from scipy.sparse import block_diag, csr_array

from graphaspect.graph.links import sentence_terms
from graphaspect.graph.word_weights import WordWeights
from graphaspect.mentions.analyser import Analyser
from graphaspect.mentions.detection import SentenceAspects
from graphaspect.runtime.arrays import Doubles, Floats, Keys, Mask
from graphaspect.text import Parsed
from graphaspect.text.keys import KeyIndex

# The log-odds that a sentence is about an aspect, before any label. They were fitted on model-labelled validation
# sentences from seven domains, on which the other numbers here were chosen too, with and without added label noise.
PRIOR = {
    "always": -4.5,
    "seeded": 4.6,
    "only borrowed seeds": -1.0,
    "found without a seed": 0.4,
    "several seeds": 1.7,
    "seeded beside another aspect": 0.2,
    "only another aspect is seeded": -0.4,
    "graph evidence, seeded": 3.3,
    "graph evidence, unseeded": 9.1,
    "length, seeded": -1.2,
    "length, unseeded": 0.4,
}
THRESHOLD = -0.9  # in log-odds; F1 is best well below even odds
MARGIN = 0.5  # by which the prior is held on the detector's side of the threshold, so that only labels change an answer
USUAL_LENGTH, LENGTH_POWER = 8, 0.4  # a word counts for less in a sentence of more terms than this


@dataclass(frozen=True)
class Clues:
    """What is known of some sentences before any label."""

    shared: Floats  # [sentence, aspect, feature of PRIOR]
    prior: Doubles  # [sentence, aspect], in log-odds
    terms: csr_array  # [sentence, term]
    keys: Keys  # of the terms
    seeds: Mask  # [term, aspect]
    graph_weights: Doubles  # [term, aspect]; 0 for a seed

    def of_sentences(self, rows: Mask) -> Clues:
        return Clues(self.shared[rows], self.prior[rows], self.terms[rows], self.keys, self.seeds, self.graph_weights)

    @classmethod
    def joined(cls, languages: list[Clues]) -> Clues:
        """Several languages' sentences in a row. They share no term."""
        arrays = {name: [vars(clues)[name] for clues in languages] for name in vars(languages[0])}
        terms = csr_array(block_diag(arrays.pop("terms")))
        return cls(terms=terms, **{name: np.concatenate(parts) for name, parts in arrays.items()})


@dataclass(frozen=True)
class Lessons:
    """What labels add to the prior log-odds."""

    keys: Keys
    term_weights: Floats  # [key, aspect]
    calibration: Doubles  # [aspect, feature of PRIOR]

    @classmethod
    def empty(cls, aspects: int) -> Lessons:
        return cls(np.zeros(0, np.int64), np.zeros((0, aspects), np.float32), np.zeros((aspects, len(PRIOR))))

    def weights_of(self, keys: Keys) -> Floats:
        return np.pad(self.term_weights, ((0, 1), (0, 0)))[KeyIndex(self.keys).find(keys)]

    def log_odds(self, clues: Clues) -> Doubles:
        calibrated = np.einsum("saf,af->sa", clues.shared, self.calibration)
        return clues.prior + calibrated + clues.terms @ self.weights_of(clues.keys)


def gather_clues(text: Parsed, about: SentenceAspects, analyser: Analyser, words: WordWeights) -> Clues:
    terms = sentence_terms(about.terms, text.sentence_bounds, len(about.term_keys)).astype(np.float64)
    terms.sum_duplicates()
    terms.data[:] = 1
    listed = analyser.seeds[text.language]
    seeds, found = listed.membership(about.term_keys), about.weights > 0
    graph_weights = words.weights[words.index.find(about.term_keys)] * ~seeds.any(axis=1, keepdims=True)
    is_borrowed = np.isin(about.term_keys, listed.keys[listed.places(analyser.borrowed[text.language])])
    sizes, matches = np.diff(terms.indptr)[:, None] + 1, terms @ seeds.astype(np.float64)
    seeded, evidence = matches > 0, np.sqrt(terms @ graph_weights**2 / np.sqrt(sizes))
    has_rival, length = seeded.sum(axis=1, keepdims=True) > seeded, np.log(sizes / USUAL_LENGTH)
    features = {
        "always": np.ones_like(found),
        "seeded": seeded,
        "only borrowed seeds": seeded & (terms @ (seeds & ~is_borrowed[:, None]) == 0),
        "found without a seed": found & ~seeded,
        "several seeds": matches > 1,
        "seeded beside another aspect": has_rival & seeded,
        "only another aspect is seeded": has_rival & ~seeded,
        "graph evidence, seeded": evidence * seeded,
        "graph evidence, unseeded": evidence * ~seeded,
        "length, seeded": length * seeded,
        "length, unseeded": length * ~seeded,
    }
    shared = np.stack([features[name] for name in PRIOR], axis=-1, dtype=np.float32)
    prior = np.einsum("saf,f->sa", shared, np.array([*PRIOR.values()]))
    prior = np.where(found, np.maximum(prior, THRESHOLD + MARGIN), np.minimum(prior, THRESHOLD - MARGIN))
    terms.data *= np.repeat((sizes.ravel() / USUAL_LENGTH) ** -LENGTH_POWER, np.diff(terms.indptr))
    return Clues(shared, prior, terms, about.term_keys, seeds, graph_weights)
