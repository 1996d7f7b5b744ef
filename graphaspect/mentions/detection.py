"""Aspect detection: what each sentence is about, and the mentions that this makes."""

from dataclasses import dataclass

import numpy as np

from graphaspect.graph.links import sentence_terms
from graphaspect.graph.sentences import paper_sentences, tuned_sentences
from graphaspect.graph.word_weights import WordWeights
from graphaspect.mentions.analyser import Analyser
from graphaspect.mentions.attention import Attention, attend
from graphaspect.mentions.lists import list_joins, list_pauses
from graphaspect.mentions.polarity import Polarity
from graphaspect.runtime.arrays import Doubles, Floats, Ints, Keys, Mask
from graphaspect.text import Parsed
from graphaspect.text.phrases import NO_MATCH, last_tokens

SEED_CUE_FACTOR = 4  # set by judgement, so that a seed is the cue wherever there is one


@dataclass(frozen=True)
class SentenceAspects:
    """What sentences are about, and the words that say so. Other `weights` put in here give other mentions."""

    weights: Doubles  # [sentence, aspect]; a row sums to 1, or to 0 for a sentence about nothing
    terms: Ints  # each token's row of `cue_weights`, or -1
    cue_weights: Floats  # [term, aspect]
    seed_matches: Ints  # each token's seed entry, as `Phrases.match` gives it
    term_keys: Keys  # for each row of `cue_weights`


@dataclass(frozen=True)
class Mentions:
    """A mention is one aspect of one sentence. They are in order of sentence, then aspect."""

    reviews: Ints
    sentences: Ints
    aspects: Ints
    weights: Doubles  # how much of its sentence is about its aspect
    attention: Attention
    cue_ends: Ints  # the last token of its cue, which may be a phrase
    is_seed: Mask  # for each token: it is a seed, or part of one


def detect_aspects(text: Parsed, analyser: Analyser, words: WordWeights) -> SentenceAspects:
    seeds = analyser.seeds[text.language]
    terms = seeds.terms_in(text)
    weights, token_terms = words.weights[words.index.find(terms.keys)], terms.uncovered()
    is_seed = np.any(seeds.membership(terms.keys), axis=1)
    if analyser.as_published:
        about = paper_sentences(sentence_terms(token_terms, text.sentence_bounds, len(terms.keys)), weights)
    else:
        about = tuned_sentences(token_terms, text.sentence_bounds, weights, is_seed, seeds.aspects.sum(axis=0))
    cue_weights = (weights * np.where(is_seed, SEED_CUE_FACTOR, 1)[:, None]).astype(np.float32)
    return SentenceAspects(about, token_terms, cue_weights, terms.matches, terms.keys)


def find_mentions(text: Parsed, about: SentenceAspects, polarity: Polarity) -> Mentions:
    """A mention for each aspect on which a sentence has weight."""
    cells, is_seed = np.flatnonzero(about.weights != 0), about.seed_matches != NO_MATCH
    sentences, aspects = np.divmod(cells.astype(np.int32), about.weights.shape[1])
    pauses = list_pauses(text, polarity, about.seed_matches >= 0)
    joins = list_joins(text, polarity, is_seed)
    attention = attend(
        sentences, aspects, text.sentence_bounds, about.terms, about.cue_weights, pauses, polarity.turns, joins
    )
    return Mentions(
        reviews=text.sentence_reviews[sentences],
        sentences=sentences,
        aspects=aspects,
        weights=about.weights.take(cells),
        attention=attention,
        cue_ends=last_tokens(about.seed_matches, attention.cues),
        is_seed=is_seed,
    )
