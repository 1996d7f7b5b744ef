"""Carries aspects' seeds over to a language: to the words that mean as they do, in clauses that are about them."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from itertools import chain

import numpy as np

from graphaspect.aspects.definitions import Aspects
from graphaspect.runtime.arrays import Columns, Doubles, Floats, Mask, Places
from graphaspect.text import STOP
from graphaspect.text.seeds import Seeds
from graphaspect.transfer.anchors import centred, meanings
from graphaspect.transfer.bystanders import bystanders
from graphaspect.transfer.encoder import Encoder
from graphaspect.transfer.sample import EmbeddedSample, Vocabulary
from graphaspect.transfer.seed_clues import WEIGHTS, Known, gather_clues

# All chosen on the collections on which the clues' weights were fitted.
LEAST_SCORE = -1.15
LEAST_NEAREST, SURE_NEAREST = 0.3, 0.7  # cosines with a seed; between these, a word must lead in enough of its clauses
LITERAL, LITERAL_BONUS = 0.9, 2  # users expect a plain translation of an aspect's name or own seed to count
LEADING_SHARE = 0.5
STEM_SHARE = 0.8  # of a stem's uses, which must be of one aspect for its seed to match by stem


def carry_seeds(
    sample: EmbeddedSample, aspects: Aspects, domain: Aspects, encoder: Encoder
) -> dict[str, dict[str, str]]:
    """For each aspect, its seeds in the sample's language, each with the given seed that is nearest to it.

    `domain` is the reviews' preset, or NO_PRESET. What the user wrote in this language, or ignores in any, wins.
    """
    if not len(sample.clause_vectors) or not len(sample.phrase_vectors):
        return {}
    language, known = sample.text.language, known_words(aspects, domain)
    clues, phrases = gather_clues(sample, known, encoder), centred(sample.phrase_vectors, encoder)
    ignored = [] if aspects.is_preset else _bare(aspects.ignore)  # a preset's are English turns of phrase
    scores = _scores(sample.vocabulary, clues, phrases @ meanings(ignored, encoder).T)
    chosen = np.where(scores.max(axis=1) > LEAST_SCORE, scores.argmax(axis=1), -1)
    is_sure = clues["nearest"][np.arange(len(chosen)), chosen] >= SURE_NEAREST
    chosen[~is_sure & ~_leads(sample, scores, chosen)] = -1

    written = _bare(chain(*aspects.seeds_in(language).values(), aspects.ignored_in(language)))
    forms, carried = _seed_forms(sample, chosen, written), {}
    for aspect, (name, sources) in enumerate(zip(aspects.names, known.seeds, strict=True)):
        own = [place for place in forms if chosen[place] == aspect]
        nearest = (phrases[own] @ meanings(sources, encoder).T).argmax(axis=1)
        carried[name] = {forms[place]: sources[source] for place, source in zip(own, nearest, strict=True)}
    return carried


def known_words(aspects: Aspects, domain: Aspects) -> Known:
    def in_all_languages(given: Aspects, name: str) -> list[str]:
        return _bare(seed for language in given.languages for seed in given.seeds_in(language)[name])

    names, unlent = aspects.names, replace(aspects, borrowed={})
    own = [[name.replace("_", " "), *([] if aspects.is_preset else in_all_languages(unlent, name))] for name in names]
    seeds = [in_all_languages(aspects, name) or listed for name, listed in zip(names, own, strict=True)]
    return Known(seeds, own, bystanders(aspects, domain))


def _bare(seeds: Iterable[str]) -> list[str]:
    return sorted({seed.lstrip("=") for seed in seeds})


def _scores(vocabulary: Vocabulary, clues: Columns, to_ignored: Floats) -> Doubles:
    """Each phrase's log-odds for each aspect, or minus infinity where it can be no seed."""
    floors = to_ignored.max(axis=1, initial=LEAST_NEAREST, keepdims=True)
    is_literal = (clues["nearest_own"] > np.maximum(floors, LITERAL)) & (clues["lead"] > 0) & ~clues["stop_word"]
    scores = sum(WEIGHTS[name] * clues[name] for name in WEIGHTS) + LITERAL_BONUS * is_literal
    opens_with_stop = vocabulary.is_pair & (vocabulary.flags[vocabulary.parts[:, 0]] & STOP > 0)
    return np.where((clues["nearest"] > floors) & ~opens_with_stop[:, None], scores, -np.inf)


def _leads(sample: EmbeddedSample, scores: Doubles, aspects: Places) -> Mask:
    """Whether each phrase is its aspect's best in enough of its clauses. One that isn't merely stands beside a seed."""
    (clauses, phrases), own = sample.holders.nonzero(), scores.max(axis=1)
    best = np.full((len(sample.clause_vectors), scores.shape[1] + 1), -np.inf)
    np.maximum.at(best, (clauses, aspects[phrases]), own[phrases])
    led = np.bincount(phrases, own[phrases] >= best[clauses, aspects[phrases]], len(own))
    return led >= LEADING_SHARE * np.bincount(phrases, minlength=len(own))


def _seed_forms(sample: EmbeddedSample, aspects: Places, written: list[str]) -> dict[int, str]:
    """The phrases that are needed as seeds: one for a stem whose forms mostly agree, and `=word` for any other."""
    vocabulary = sample.vocabulary
    stems = Seeds({"": vocabulary.phrases + written}, [], sample.text.language).term_of
    taken, uses, of_aspect = {stems[seed] for seed in written}, Counter[str](), Counter[tuple[str, int]]()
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
