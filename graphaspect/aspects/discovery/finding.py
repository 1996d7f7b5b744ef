"""Discovers aspects: groups of alike terms, each around a noun that people often judge."""

from dataclasses import replace

import numpy as np

from graphaspect.aspects.definitions import Aspects, same_name
from graphaspect.aspects.discovery.evidence import Evidence, weigh_terms
from graphaspect.aspects.discovery.groups import Group, Grouping
from graphaspect.aspects.discovery.terms import Tokens, Uses, common_terms
from graphaspect.aspects.discovery.words import Words
from graphaspect.runtime.arrays import Keys, Mask
from graphaspect.text import Parsed
from graphaspect.text.phrases import NO_MATCH
from graphaspect.text.seeds import Seeds

# Set by reading what a dozen corpora give.
FEWEST_SAMPLED, FEWEST_TERMS = 30, 20  # reviews, and terms in common use, from which anything can be told
FEWEST_SENTENCES, SMALLEST_SHARE = 12, 0.005  # that an aspect has, and their share of all
FEWEST_SEEDS, LONE_SHARE = 3, 0.015  # with fewer seeds it needs this share
# Beside known aspects. Set by deleting each aspect of a dozen presets in turn.
FITTING_SHARE = 0.4  # of the sentences with a salient term have a known seed, where the known aspects fit the text
KNOWN_USES = 0.3  # a term is taken if a known seed is in this share of its uses
MOST_TAKEN = 0.35  # of a group's salience: with more, the rest is a fragment of a known aspect
NEW_SHARE = 0.025  # of all sentences have the new aspect in a clause with no known seed
JUDGED_SHARE, FEWEST_JUDGED = 0.014, 6  # of all sentences judge it
SEEN_WITHOUT_LEXICON = 0.4  # of the judgements, in another language; set by reading French reviews of insurers


def discover_aspects(
    text: Parsed, review_ids: Keys, item_names: list[str], known: Aspects, opinions: Words, most: int
) -> dict[str, list[str]]:
    """At most `most` aspects that are not among the `known`, with their seeds, the most talked about first."""
    if len(item_names) < FEWEST_SAMPLED or most < 1 or not len(text.tokens):
        return {}
    tokens = Tokens(text, opinions)
    uses = common_terms(tokens)
    if uses.term_count < FEWEST_TERMS:
        return {}
    evidence = weigh_terms(tokens, uses, item_names, known.language)
    is_seed = Seeds(known.all_seeds, known.all_ignored, known.language).phrases.match(text) != NO_MATCH
    groups = _new_groups(tokens, uses, evidence, is_seed, review_ids)
    found: dict[str, list[str]] = {}
    taken = [*known.names, *filter(None, [known.preset_name])]  # "app" is what is reviewed, where the preset is apps
    for group in groups:
        name, sentences = evidence.names[group[0]], _sentences(tokens, uses, group)
        least_share = SMALLEST_SHARE if len(group) >= FEWEST_SEEDS else LONE_SHARE
        is_common = sentences >= max(FEWEST_SENTENCES, least_share * len(text.sentence_starts))
        if is_common and len(found) < most and not any(same_name(name, other) for other in (*taken, *found)):
            given = {seed for seeds in found.values() for seed in seeds}  # a long phrase can be put together two ways
            found[name] = [seed for seed in dict.fromkeys(evidence.seeds[term] for term in group) if seed not in given]
    return found


def _new_groups(tokens: Tokens, uses: Uses, evidence: Evidence, is_seed: Mask, review_ids: Keys) -> list[Group]:
    """The groups that are no part of a known aspect. `is_seed` marks the tokens of those aspects' seeds."""
    telling = np.unique(tokens.sentences[uses.firsts[evidence.salience[uses.terms] > 0]])
    if not len(telling):
        return []
    known_fit = np.isin(telling, tokens.sentences[is_seed]).mean() >= FITTING_SHARE
    if not known_fit:
        from graphaspect.aspects.discovery.topics import topic_concentration  # most stores never load the sampler

        evidence = replace(evidence, salience=evidence.salience * topic_concentration(tokens, uses, review_ids))
    is_taken = uses.share(is_seed[uses.firsts] | is_seed[uses.lasts]) > KNOWN_USES
    grouping = Grouping(tokens, uses, evidence, is_taken)
    free = [
        [term for term in group if not is_taken[term]]
        for group in grouping.groups()
        if not is_taken[group[0]] and np.average(is_taken[group], weights=evidence.salience[group]) <= MOST_TAKEN
    ]
    return grouping.joined(free, _are_missed(free, tokens, uses, evidence, is_seed)) if known_fit else free


def _are_missed(groups: list[Group], tokens: Tokens, uses: Uses, evidence: Evidence, is_seed: Mask) -> list[bool]:
    """Whether people often speak of each group apart from the known aspects, and often judge it."""
    apart = uses.where((np.bincount(tokens.clauses, is_seed) == 0)[tokens.clauses[uses.firsts]])
    total, seen = len(tokens.text.sentence_starts), 1 if tokens.text.language == "en" else SEEN_WITHOUT_LEXICON
    return [
        _sentences(tokens, apart, group) >= max(FEWEST_SENTENCES, NEW_SHARE * total)
        and evidence.judged[group].sum() >= max(FEWEST_JUDGED, seen * JUDGED_SHARE * total)
        for group in groups
    ]


def _sentences(tokens: Tokens, uses: Uses, group: Group) -> int:
    """How many sentences hold a term of the group."""
    return len(np.unique(tokens.sentences[uses.firsts[np.isin(uses.terms, group)]]))
