"""The scope of negation: which tokens a word such as "not" turns."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache

import numpy as np

from graphaspect.runtime.arrays import Bytes, Ints, Mask, Places
from graphaspect.runtime.gather import places_where
from graphaspect.runtime.kernel import kernel
from graphaspect.text.clauses import starts_clause
from graphaspect.text.language import COPULA, EARLY, LATE, NEGATION, PAIR_OPENER, PAIRED, STOP, SUFFIX
from graphaspect.text.parsing import Parsed
from graphaspect.text.phrases import NO_MATCH, Phrases
from graphaspect.text.rules import listed, rules_of
from graphaspect.text.stems import without_accents


@dataclass(frozen=True)
class ScopeRule:
    reach: int  # in tokens, stop words included; never past the end of the sentence
    within_clause: bool  # a comma, a semicolon or a word such as "but" also ends the scope


CLAUSE_RULE = ScopeRule(reach=6, within_clause=True)  # for opinions; set by judgement
PAPER_RULE = ScopeRule(reach=5, within_clause=False)  # for the rankers' features, as the ranking paper has it
# Set by judgement.
PAIR_REACH = 4  # tokens from "ne" to "plus"
LATE_WORDS = 2  # that a negation turns before it, stop words apart: "tavsiye etmem", "ich empfehle das Hotel nicht"
BACKWARD = 128  # added to the distance of a negation that follows the token which it turns


def negation_words(text: Parsed) -> Places:
    """The places of the words that negate, among the tokens."""
    places = places_where((text.flags & NEGATION > 0) | (text.negation_flags & PAIRED > 0), text.tokens)
    kinds = text.negation_flags[text.tokens[places]]
    is_idle = (kinds & SUFFIX > 0) & (text.starts[places] != text.stops[places - 1])
    is_idle |= kinds & PAIR_OPENER > 0
    is_idle[kinds & PAIRED > 0] = ~_has_opener(text, places[kinds & PAIRED > 0])
    if idle := _idle_negations(text.language):
        is_idle |= idle.match(text)[places] != NO_MATCH
    return places[~is_idle]


def negation_distances(
    text: Parsed,
    negations: Places,
    rule: ScopeRule,
    closing: Mask | None = None,
    bridged: Mask | None = None,
    opinions: Mask | None = None,
) -> Bytes:
    """For each token, how far off the nearest of `negations` whose scope holds it stands, or 0 outside every scope.

    A token that `closing` marks is the last of any scope that reaches it. One that `bridged` marks starts no clause.
    A negation that may turn either way looks back only if it reaches none of the `opinions`, and only as far as one.
    """
    distances, kinds = np.zeros(len(text.tokens), np.uint8), text.negation_flags[text.tokens[negations]]
    sentences = np.searchsorted(text.sentence_bounds, negations, "right")
    reach = np.where(kinds & (EARLY | LATE) == LATE, 0, rule.reach)
    ends = np.minimum(negations + reach + 1, text.sentence_bounds[sentences])
    closing, bridged, opinions = (
        np.zeros(len(text.tokens), np.bool_) if mask is None else mask for mask in (closing, bridged, opinions)
    )
    _mark_scopes(text.tokens, text.marks, text.flags, negations, ends, rule.within_clause, closing, bridged, distances)
    if (late := kinds & LATE > 0).any():
        starts = np.maximum(negations - rule.reach, text.sentence_bounds[sentences - 1])[late]
        ends_scope = text.negation_flags & (EARLY | LATE | PAIR_OPENER) > 0
        _mark_late_scopes(text.tokens, text.marks, text.flags, ends_scope, negations[late], starts, opinions, distances)
    return distances


def negations_of(places: Places, distances: Bytes) -> Places:
    """The negation that turns each of these tokens, or the token itself if none does."""
    steps = distances[places].astype(np.intp)
    return np.where(steps > BACKWARD, places + steps - BACKWARD, places - steps)


def late_negations(text: Parsed, distances: Bytes) -> tuple[Places, Places]:
    """The negations that turn a word before them, stop words apart; and those among them that turn none after."""
    turned = np.flatnonzero(distances > BACKWARD)
    negations = np.unique(negations_of(turned[text.flags[text.tokens[turned]] & STOP == 0], distances))
    return negations, negations[np.append(distances, 0)[negations + 1] != 1]


def _has_opener(text: Parsed, places: Places) -> Mask:
    """Whether a word such as "ne" goes with each token: "ne marche plus", "personne ne répond"."""
    sentences = np.searchsorted(text.sentence_bounds, places, "right")
    starts, stops = text.sentence_bounds[sentences - 1], text.sentence_bounds[sentences]
    near = (places[:, None] + [1, *range(-1, -PAIR_REACH - 1, -1)]).clip(starts[:, None], stops[:, None] - 1)
    opens = text.negation_flags[text.tokens[near]] & PAIR_OPENER > 0
    is_spent = np.cumsum((text.flags[text.tokens[near]] & NEGATION > 0) & ~opens, axis=1) > 0  # "n'est pas plus cher"
    return np.asarray((opens & ~is_spent).any(axis=1))


@cache
def _idle_negations(language: str) -> Phrases | None:
    entries = listed(rules_of(language), "idle_negations")
    entries += map(without_accents, entries.copy())
    return Phrases.of_spellings(entry.split("_") for entry in entries) if entries else None


@kernel()
def _mark_scopes(
    tokens: Ints,
    marks: Bytes,
    flags: Bytes,
    negations: Places,
    ends: Places,
    within_clause: bool,
    closing: Mask,
    bridged: Mask,
    distances: Bytes,
) -> None:
    for scope in range(len(negations)):
        for at in range(negations[scope] + 1, ends[scope]):
            if within_clause and starts_clause(marks[at], flags[tokens[at]]) and not bridged[at]:
                break
            distances[at] = at - negations[scope]
            if closing[at]:
                break


@kernel()
def _mark_late_scopes(
    tokens: Ints,
    marks: Bytes,
    flags: Bytes,
    ends_scope: Mask,
    negations: Places,
    starts: Places,
    opinions: Mask,
    distances: Bytes,
) -> None:
    for scope in range(len(negations)):
        negation, words = negations[scope], LATE_WORDS
        at = negation + 1
        while at < len(tokens) and distances[at] == at - negation:
            if opinions[at]:
                words = 0
            elif not flags[tokens[at]] & STOP:
                words = min(words, 1)  # only the verb of "ne répond pas au téléphone"
            at += 1
        at = negation - 1
        while words and at >= starts[scope] and not starts_clause(marks[at + 1], flags[tokens[at + 1]]):
            flag = flags[tokens[at]]
            if ends_scope[tokens[at]] or (flag & COPULA and words < LATE_WORDS):
                break
            if not distances[at]:
                distances[at] = BACKWARD + negation - at
            words = 0 if opinions[at] else words - (flag & STOP == 0)
            at -= 1
