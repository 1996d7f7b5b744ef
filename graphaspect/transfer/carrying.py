"""What a store asks of the encoder: aspects for reviews that aren't English, and each language's seeds and lexicon."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from graphaspect.aspects.borrowing import with_borrowed
from graphaspect.aspects.catalogue import NO_PRESET
from graphaspect.aspects.choice import built_in_aspects
from graphaspect.aspects.definitions import Aspects
from graphaspect.aspects.domains import Domain, shown_preset
from graphaspect.mentions.analyser import Carried
from graphaspect.text import Parsed
from graphaspect.transfer.domains import glossed_domains
from graphaspect.transfer.encoder import Encoder
from graphaspect.transfer.glosses import glossed
from graphaspect.transfer.sample import embed_clauses, embed_sample
from graphaspect.transfer.seeds import carry_seeds
from graphaspect.transfer.valences import carry_valences

# Both set by judgement, in full samples of one language.
MOST_WORK = 3  # for all of a store's languages together
DOMAIN_SHARE = 0.1  # a thousand clauses are plenty for their mean


def choose_aspects(text: Parsed, documents: Sequence[str], rating_names: list[str], encoder: Encoder) -> Aspects:
    """The aspects that an English translation would get from its preset, with English seeds, or NO_PRESET."""
    gloss, domains = _in_english(text, documents, encoder, rating_names)
    return built_in_aspects(gloss, domains, rating_names) if shown_preset(domains).seeds else NO_PRESET


def with_lent_seeds(aspects: Aspects, text: Parsed, documents: Sequence[str], encoder: Encoder) -> Aspects:
    """English aspects, with what they would borrow from the library for a translation of this text."""
    lent = with_borrowed(aspects, *_in_english(text, documents, encoder)).borrowed
    return replace(aspects, borrowed={name: lent.get(name, []) for name in aspects.names})


def shares_of_work(counts: Mapping[str, int]) -> dict[str, float]:
    """How much of a full sample each language gets: half by its number of reviews, and half alike."""
    total = sum(counts.values())
    return {language: min(MOST_WORK * (count / total + 1 / len(counts)) / 2, 1) for language, count in counts.items()}


def carry(aspects: Aspects, text: Parsed, documents: Sequence[str], encoder: Encoder, share: float = 1) -> Carried:
    """The seeds and valences for the text's language. English keeps its own lexicon."""
    sample, language = embed_sample(text, documents, encoder, share), text.language
    valences = {} if language == "en" else carry_valences(sample, encoder)
    own = aspects.seeds_in(language)
    takes_more = aspects.borrow and aspects.method == "tuned" and not aspects.discovered
    takers = [name for name in aspects.names if takes_more or not own[name]]
    if not takers:
        return Carried({}, valences)
    sources = {
        name: [seed for each in aspects.languages for seed in aspects.seeds_in(each)[name]] for name in aspects.names
    }
    ignored = [] if aspects.is_preset else aspects.ignore  # a preset's are English turns of phrase
    written = [seed for listed in (*own.values(), aspects.ignored_in(language)) for seed in listed]
    seeds = carry_seeds(sample, sources, ignored, written, encoder)
    return Carried({name: seeds[name] for name in takers if seeds.get(name)}, valences)


def _in_english(
    text: Parsed, documents: Sequence[str], encoder: Encoder, rating_names: Sequence[str] = ()
) -> tuple[Parsed, list[Domain]]:
    gloss, (_, clauses) = glossed(text, encoder), embed_clauses(text, documents, encoder, DOMAIN_SHARE)
    return gloss, glossed_domains(gloss, clauses, encoder, rating_names)
