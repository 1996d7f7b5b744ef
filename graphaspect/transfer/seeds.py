"""Carries aspects' seeds over to a language: to the words that mean as they do, in clauses that are about them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np

from graphaspect.runtime.arrays import Columns, Doubles, Floats, Mask, Places
from graphaspect.text import STOP
from graphaspect.text.seeds import Seeds
from graphaspect.transfer.anchors import anchors, centred, meanings
from graphaspect.transfer.encoder import Encoder, unit
from graphaspect.transfer.sample import EmbeddedSample

# The log-odds that a sentence is about an aspect, from its most telling word. They were fitted on 29 model-labelled
# collections in nine languages, on which the other numbers here were chosen too.
WEIGHTS = {
    "nearest": 2.8,  # the word's cosine with the aspect's nearest seed
    "lead": 2.6,  # how much nearer that is than any other aspect's seed, plain word or bystander, if at all
    "lead_if_rare": 3.2,  # the same, of either sign, over the word's uses
    "bystander": -4.3,  # how much nearer a bystander is
    "topic": 8.6,  # how far the word's clauses lean to the aspect's centre
    "rival_topic": -3.3,  # and to another's
    "margin": 9.1,  # how much nearer they are to the aspect's seeds than to any other words
    "stop_word": -1.8,
    "log_uses": -0.17,
    "rarity": -1.2,
    "intercept": -3.7,
}
LEAST_SCORE = -1.35
LEAST_NEAREST, SURE_NEAREST = 0.3, 0.7  # between these, a word must lead in some of its clauses
LEADING_SHARE = 0.5
NAME_WEIGHT = 0.5  # in an aspect's centre, beside the mean of its seeds
UNSEEN_CLAUSES = 20  # a pseudo-count: the mean of a few clauses is their aspect, not the reviewed thing
NEIGHBOURS = 3  # a clause is measured against so many words of a list
STEM_SHARE = 0.8  # of a stem's uses, which must be of one aspect for its seed to match by stem


def carry_seeds(
    sample: EmbeddedSample,
    seeds: Mapping[str, Sequence[str]],
    bystanders: Sequence[str],
    ignored: Sequence[str],
    written: Sequence[str],
    encoder: Encoder,
) -> dict[str, dict[str, str]]:
    """For each aspect, its seeds in the sample's language, each with the one of `seeds` that is nearest to it.

    None means more as an `ignored` phrase does, or has the stems of one that the user has `written` in this language.
    """
    if not len(sample.clause_vectors) or not len(sample.phrase_vectors):
        return {}
    sources = {aspect: sorted({seed.lstrip("=") for seed in listed}) for aspect, listed in seeds.items()}
    clues, phrases = gather_clues(sample, sources, bystanders, encoder), centred(sample.phrase_vectors, encoder)
    scores = sum(weight * clues[name] for name, weight in WEIGHTS.items())
    to_ignored = phrases @ meanings([phrase.lstrip("=") for phrase in ignored], encoder).T
    is_near = clues["nearest"] > to_ignored.max(axis=1, initial=LEAST_NEAREST, keepdims=True)
    scores = np.where(is_near, scores, -np.inf)
    aspects = np.where(scores.max(axis=1) > LEAST_SCORE, scores.argmax(axis=1), -1)
    is_sure = clues["nearest"][np.arange(len(aspects)), aspects] >= SURE_NEAREST
    aspects[~is_sure & ~_leads(sample, scores, aspects)] = -1
    forms, carried = _seed_forms(sample, aspects, written), {}
    for aspect, (name, listed) in enumerate(sources.items()):
        own = [place for place in forms if aspects[place] == aspect]
        nearest = (phrases[own] @ meanings(listed, encoder).T).argmax(axis=1)
        carried[name] = {forms[place]: listed[source] for place, source in zip(own, nearest, strict=True)}
    return carried


def _leads(sample: EmbeddedSample, scores: Doubles, aspects: Places) -> Mask:
    """Whether each phrase is its aspect's best in enough of its clauses. One that isn't merely stands beside a seed."""
    (clauses, phrases), own = sample.holders.nonzero(), scores.max(axis=1)
    best = np.full((len(sample.clause_vectors), scores.shape[1] + 1), -np.inf)
    np.maximum.at(best, (clauses, aspects[phrases]), own[phrases])
    led = np.bincount(phrases, own[phrases] >= best[clauses, aspects[phrases]], len(own))
    return led >= LEADING_SHARE * np.bincount(phrases, minlength=len(own))


def _seed_forms(sample: EmbeddedSample, aspects: Places, written: Sequence[str]) -> dict[int, str]:
    """The phrases that are needed as seeds: one for a stem whose forms mostly agree, and `=word` for any other."""
    vocabulary, bare = sample.vocabulary, [seed.lstrip("=") for seed in written]
    stems = Seeds({"": vocabulary.phrases + bare}, [], sample.text.language).term_of
    taken, uses, of_aspect = {stems[seed] for seed in bare}, Counter[str](), Counter[tuple[str, int]]()
    for phrase, aspect, count in zip(vocabulary.phrases, aspects.tolist(), vocabulary.counts.tolist(), strict=True):
        uses[stems[phrase]] += count
        of_aspect[stems[phrase], aspect] += count
    # A pair is needed only where neither of its words says as much.
    is_needed = ~vocabulary.is_pair | (aspects[vocabulary.parts] != aspects[:, None]).all(axis=1)
    forms, stemmed = {}, set()
    for place in np.flatnonzero((aspects >= 0) & is_needed).tolist():
        phrase = vocabulary.phrases[place]
        if (stem := stems[phrase]) in taken or (stem, aspects[place]) in stemmed:
            continue
        if is_usual := of_aspect[stem, aspects[place]] > STEM_SHARE * uses[stem]:
            stemmed.add((stem, aspects[place]))
        forms[place] = phrase if is_usual else f"={phrase}"
    return forms


def gather_clues(
    sample: EmbeddedSample, sources: Mapping[str, list[str]], bystanders: Sequence[str], encoder: Encoder
) -> Columns:
    """Each clue of WEIGHTS, by phrase and aspect."""
    phrases, clauses = centred(sample.phrase_vectors, encoder), centred(sample.clause_vectors, encoder)
    names = [name.replace("_", " ") for name in sources]
    seeds = [meanings(sorted({name, *listed}), encoder) for name, listed in zip(names, sources.values(), strict=True)]
    taken = {*names, *(seed for listed in sources.values() for seed in listed)}
    plain, aside = (meanings(sorted({*listed} - taken), encoder) for listed in (anchors("plain_words"), bystanders))
    neither = np.concatenate([plain, aside])
    centres = unit(np.array([own.mean(axis=0) for own in seeds])) + NAME_WEIGHT * meanings(names, encoder)
    subject = unit(clauses.mean(axis=0))  # what all the reviews are about says nothing for one aspect
    overlaps = centres @ subject * np.float32(len(clauses) / (len(clauses) + UNSEEN_CLAUSES))
    centres = unit(centres - overlaps[:, None] * subject)

    nearest = np.column_stack([(phrases @ own.T).max(axis=1) for own in seeds])
    lead = nearest - np.maximum(_rivals(nearest), (phrases @ neither.T).max(axis=1, keepdims=True))
    closeness = np.column_stack([_closeness(clauses, own) for own in seeds])
    margins = closeness - np.maximum(_rivals(closeness), _closeness(clauses, neither)[:, None])
    holders = sample.holders.T
    uses = holders.sum(axis=1)[:, None] + 1
    topic = holders @ (clauses @ centres.T) / uses
    return {
        "nearest": nearest,
        "lead": np.maximum(lead, 0),
        "lead_if_rare": lead / uses,
        "bystander": np.maximum((phrases @ aside.T).max(axis=1, initial=0, keepdims=True) - nearest, 0),
        "topic": topic,
        "rival_topic": _rivals(topic),
        "margin": holders @ margins / uses,
        "stop_word": (sample.vocabulary.flags & STOP > 0)[:, None],
        "log_uses": np.log(uses),
        "rarity": 1 / uses,
        "intercept": np.ones((1, 1)),
    }


def _closeness(vectors: Floats, others: Floats) -> Floats:
    """Each vector's mean cosine with its nearest few of the others."""
    cosines, few = vectors @ others.T, min(NEIGHBOURS, len(others))
    cosines.partition(-few, axis=1)
    return cosines[:, -few:].mean(axis=1)


def _rivals(values: Floats | Doubles) -> Floats | Doubles:
    """For each row and column, the largest value in the row's other columns, or 0 if there are none."""
    if values.shape[1] == 1:
        return np.zeros_like(values)
    second, first = np.sort(values, axis=1)[:, -2:].T
    return np.where(values >= first[:, None], second[:, None], first[:, None])
