"""What a store asks of the encoder: aspects for reviews that aren't English, and each language's seeds and lexicon."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace

from graphaspect.aspects.borrowing import with_borrowed
from graphaspect.aspects.catalogue import NO_PRESET
from graphaspect.aspects.definitions import Aspects
from graphaspect.aspects.domains import Domain, shown_preset
from graphaspect.aspects.rated import with_rated
from graphaspect.mentions.analyser import Carried
from graphaspect.runtime.arrays import Floats
from graphaspect.text import Parsed
from graphaspect.transfer.bystanders import subjects
from graphaspect.transfer.domains import glossed_domains
from graphaspect.transfer.encoder import Encoder
from graphaspect.transfer.glosses import glossed
from graphaspect.transfer.rating_names import with_translated_ratings
from graphaspect.transfer.sample import embed_clauses, embed_sample
from graphaspect.transfer.seeds import carry_seeds
from graphaspect.transfer.valences import carry_valences

# Both set by judgement, in full samples of one language.
MOST_WORK = 3  # for all of a store's languages together
DOMAIN_SHARE = 0.1  # a thousand clauses are plenty for their mean


def choose_aspects(text: Parsed, documents: Sequence[str], rating_names: list[str], encoder: Encoder) -> Aspects:
    """The preset that the text shows, or NO_PRESET. It is taken whole: glosses are too rough to add or drop by."""
    gloss, domains = _in_english(text, documents, encoder, rating_names)
    if not (preset := shown_preset(domains)).seeds:
        return NO_PRESET
    return with_rated(with_translated_ratings(preset, rating_names, encoder), rating_names, gloss, domains)


def with_lent_seeds(
    aspects: Aspects, text: Parsed, documents: Sequence[str], encoder: Encoder
) -> tuple[Aspects, Aspects]:
    """A user's aspects with what they would borrow for a translation of this text, and the preset that it shows."""
    gloss, domains = _in_english(text, documents, encoder)
    preset, lent = shown_preset(domains), with_borrowed(aspects, gloss, domains).borrowed
    # In English, "this" gives the subject away. A gloss keeps its own language's word order.
    barred = {*subjects(preset)} - {seed for seeds in preset.seeds.values() for seed in seeds}
    lent = {name: [seed for seed in seeds if seed.lstrip("=") not in barred] for name, seeds in lent.items()}
    return replace(aspects, borrowed=lent), preset


def shares_of_work(counts: Mapping[str, int]) -> dict[str, float]:
    """How much of a full sample each language gets: half by its number of reviews, and half alike."""
    total = sum(counts.values())
    return {language: min(MOST_WORK * (count / total + 1 / len(counts)) / 2, 1) for language, count in counts.items()}


def carry(
    aspects: Aspects,
    domain: Aspects,
    text: Parsed,
    documents: Sequence[str],
    encoder: Encoder,
    share: float = 1,
    stars: Floats | None = None,
) -> Carried:
    """The seeds and valences for the text's language. `domain` is its preset, or NO_PRESET. English has a lexicon."""
    sample, language = embed_sample(text, documents, encoder, share), text.language
    valences = {} if language == "en" else carry_valences(sample, encoder, stars)
    own = aspects.seeds_in(language)
    takes_more = aspects.borrow and aspects.method == "tuned" and not aspects.discovered
    takers = [name for name in aspects.names if takes_more or not own[name]]
    seeds = carry_seeds(sample, aspects, domain, encoder) if takers else {}
    return Carried({name: seeds[name] for name in takers if seeds.get(name)}, valences)


def _in_english(
    text: Parsed, documents: Sequence[str], encoder: Encoder, rating_names: Sequence[str] = ()
) -> tuple[Parsed, list[Domain]]:
    gloss, (_, clauses) = glossed(text, encoder), embed_clauses(text, documents, encoder, DOMAIN_SHARE)
    return gloss, glossed_domains(gloss, clauses, encoder, rating_names)
