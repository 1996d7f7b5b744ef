"""The clues that a word of another language stands for an aspect: what it means, and what its clauses mean."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from graphaspect.runtime.arrays import Columns, Doubles, Floats
from graphaspect.text import STOP
from graphaspect.transfer.anchors import anchors, centred, meanings
from graphaspect.transfer.encoder import Encoder, unit
from graphaspect.transfer.ridge import ridge
from graphaspect.transfer.sample import EmbeddedSample

# The log-odds that a sentence is about an aspect, from its most telling word. They were fitted on 29 model-labelled
# collections in nine languages, on which the other numbers here were chosen too. A margin is how much nearer a clause
# is to the aspect's seeds than to any other aspect's, or to plain words and bystanders.
WEIGHTS = {
    "nearest": 1.6,  # the word's cosine with the aspect's nearest seed
    "nearest_own": 1.3,  # and with the nearest of its name and the seeds that the user wrote
    "lead": 1.7,  # how much nearer the nearest seed is than any other known word, if at all
    "lead_if_rare": 4.1,  # the same, of either sign, over the word's uses
    "bystander": -2.6,  # how much nearer a bystander is
    "stop_word": -1.6,
    "log_uses": -0.15,
    "topic": 4.1,  # how far the word's clauses lean to the aspect's centre
    "margin": 5.1,  # theirs, by the one nearest word
    "broad_margin": -7.7,  # by the nearest dozen, which a long list wins with any vague clause
    "distinct_margin": 6.3,  # by the nearest few, once what all the clauses share is taken away
    "class_score": 5.6,  # theirs, by a linear classifier of the known words
    "rival_class_score": -2.4,  # and that of the best other class
    "coverage": 5.9,  # how much nearer the average clause is to some seed than to any word of no aspect
    "intercept": -4.3,
}
NAME_WEIGHT = 0.5  # in an aspect's centre, beside the mean of its seeds
FEW_NEIGHBOURS, MANY_NEIGHBOURS = 3, 12
CLASS_PENALTY = 5  # L2
UNSEEN_CLAUSES = 20  # a pseudo-count: the mean of a few clauses says little of the rest


@dataclass(frozen=True)
class Known:
    """The words whose aspect is known. The first two have a list for each aspect."""

    seeds: list[list[str]]
    own: list[list[str]]  # its name, and then the seeds that the user wrote
    bystanders: list[str]  # the domain's words that are of no aspect


def gather_clues(sample: EmbeddedSample, known: Known, encoder: Encoder) -> Columns:
    """Each clue of WEIGHTS, by phrase and aspect."""
    phrases, clauses = centred(sample.phrase_vectors, encoder), centred(sample.clause_vectors, encoder)
    lists = [sorted({*seeds, *own}) for seeds, own in zip(known.seeds, known.own, strict=True)]
    taken = {seed for listed in lists for seed in listed}
    # Each aspect is a class, and the words of none are the last.
    classes = [
        meanings(words, encoder) for words in (*lists, sorted({*anchors("plain_words"), *known.bystanders} - taken))
    ]
    holders, trust = sample.holders.T, len(clauses) / (len(clauses) + UNSEEN_CLAUSES)
    uses = holders.sum(axis=1)[:, None] + 1

    nearest = _closeness(phrases, classes, 1)
    nearest, lead = nearest[:, :-1], _margins(nearest)
    aside = (phrases @ meanings(known.bystanders, encoder).T).max(axis=1, initial=0, keepdims=True)
    usual = trust * sample.clause_vectors.mean(axis=0) + (1 - trust) * encoder.embed(anchors("remarks")).mean(axis=0)
    centres = _centres(classes[:-1], meanings([own[0] for own in known.own], encoder), clauses, trust)
    closest, scores = _closeness(clauses, classes, 1), _class_scores(clauses, classes)
    of_clauses = {
        "topic": clauses @ centres.T,
        "margin": _margins(closest),
        "broad_margin": _margins(_closeness(clauses, classes, MANY_NEIGHBOURS)),
        "distinct_margin": _margins(_closeness(unit(sample.clause_vectors - usual), classes, FEW_NEIGHBOURS)),
        "class_score": scores[:, :-1],
        "rival_class_score": _rivals(scores),
    }
    return {name: holders @ values / uses for name, values in of_clauses.items()} | {
        "nearest": nearest,
        "nearest_own": _closeness(phrases, [meanings(own, encoder) for own in known.own], 1),
        "lead": np.maximum(lead, 0),
        "lead_if_rare": lead / uses,
        "bystander": np.maximum(aside - nearest, 0),
        "stop_word": (sample.vocabulary.flags & STOP > 0)[:, None],
        "log_uses": np.log(uses),
        "coverage": np.full((1, 1), trust * (closest[:, :-1].max(axis=1) - closest[:, -1]).mean()),
        "intercept": np.ones((1, 1)),
    }


def _centres(seeds: Sequence[Floats], names: Floats, clauses: Floats, trust: float) -> Floats:
    """Each aspect's direction, less that of all the clauses: what every review is about says nothing for one aspect."""
    centres = unit(np.array([own.mean(axis=0) for own in seeds])) + NAME_WEIGHT * names
    subject = unit(clauses.mean(axis=0))
    return unit(centres - np.float32(trust) * (centres @ subject)[:, None] * subject)


def _class_scores(vectors: Floats, classes: Sequence[Floats]) -> Doubles:
    sizes = np.array([len(words) for words in classes])
    labels, weights = np.eye(len(sizes)).repeat(sizes, axis=0), (sizes**-0.5).repeat(sizes)
    slopes, intercepts = ridge(np.concatenate(classes), labels, weights / weights.mean(), CLASS_PENALTY)
    return vectors @ slopes + intercepts


def _closeness(vectors: Floats, classes: Sequence[Floats], neighbours: int) -> Doubles:
    """[vector, class]: the mean cosine with the class's nearest words."""
    closeness = np.empty((len(vectors), len(classes)))
    for place, words in enumerate(classes):
        cosines, few = vectors @ words.T, min(neighbours, len(words))
        cosines.partition(-few, axis=1)
        closeness[:, place] = cosines[:, -few:].mean(axis=1)
    return closeness


def _margins(by_class: Doubles) -> Doubles:
    return by_class[:, :-1] - _rivals(by_class)


def _rivals(by_class: Doubles) -> Doubles:
    """For each row and aspect, the largest value of the other classes."""
    second, first = np.sort(by_class, axis=1)[:, -2:].T
    return np.where(by_class[:, :-1] >= first[:, None], second[:, None], first[:, None])
