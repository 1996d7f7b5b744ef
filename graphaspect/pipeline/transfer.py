"""Carries a store's seeds and the lexicon over to its other languages, with the extra `multilingual`."""

from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

from graphaspect.aspects.catalogue import NO_PRESET, load_preset, preset_names
from graphaspect.aspects.definitions import Aspects
from graphaspect.errors import GraphAspectError
from graphaspect.mentions.analyser import Carried
from graphaspect.pipeline.job import Job, aspects_of
from graphaspect.pipeline.samples import Sample, sample_of
from graphaspect.runtime.workers import Workers
from graphaspect.store import languages, transfer_tables
from graphaspect.store.database import Database
from graphaspect.text.seeds import Seeds

if TYPE_CHECKING:
    from graphaspect.transfer.encoder import Encoder

# Of a store's reviews. Every English export has a few strays, which are not worth the model's download and minute.
LEAST_FOREIGN_SHARE = 0.03
INSTALL = "`pip install 'graphaspect[multilingual]'`"
_encoders: "WeakKeyDictionary[Workers, Encoder]" = WeakKeyDictionary()


def is_installed() -> bool:
    from graphaspect.transfer.model_files import is_available

    return is_available()


def way_to_get() -> str:
    """What to do when the encoder isn't there."""
    from graphaspect.transfer.model_files import FOLDER_VARIABLE, is_switched_off

    unset = f"unset {FOLDER_VARIABLE}, which switches off the extra graphaspect[multilingual]"
    return unset if is_switched_off() else f"run {INSTALL}"


def knows(language: str) -> bool:
    """Whether the model was trained on it. In any other, it would only guess."""
    from graphaspect.transfer.model_files import LANGUAGES

    return language in LANGUAGES


def languages_to_carry(job: Job) -> dict[str, int]:
    """The reviews of each language that lacks seeds or a lexicon, if the encoder is there and they are no strays."""
    lacking = _lacking(job.database)
    if not lacking or are_strays(job.database) or not is_installed():
        return {}
    return {language: count for language, count in lacking.items() if knows(language)}


def _lacking(database: Database) -> dict[str, int]:
    has_english = "en" in aspects_of(database).languages
    return {code: count for code, count in languages.mix(database).items() if code != "en" or not has_english}


def are_strays(database: Database) -> bool:
    """Whether other languages' reviews are too few to load the encoder for, and the user hasn't asked for that."""
    are_few = sum(_lacking(database).values()) < LEAST_FOREIGN_SHARE * sum(languages.mix(database).values())
    return are_few and not database.setting("all_languages")


def read_all_languages(database: Database) -> None:
    if not is_installed():
        raise GraphAspectError(f"--all-languages needs the encoder. First {way_to_get()}.")
    database.save_settings(all_languages=True)


def preset_aspects(job: Job, sample: Sample, rating_names: list[str]) -> Aspects:
    """The built-in aspects for a sample that isn't English: none without the encoder, or if no preset fits."""
    if not is_installed() or not knows(sample.text.language) or not len(sample.text.tokens):
        return NO_PRESET
    from graphaspect.transfer.carrying import choose_aspects

    return choose_aspects(sample.text, sample.documents, rating_names, _encoder(job))


def carried_aspects(job: Job, preset: Aspects, sample: Sample) -> Aspects:
    """What `preset_aspects` gave, with the seeds that it will have in the sample's language."""
    from graphaspect.transfer.carrying import carry

    carried = carry(preset, _domain_of(preset), sample.text, sample.documents, _encoder(job))
    return Aspects({name: [*carried.seeds.get(name, ())] for name in preset.names}, language=sample.text.language)


def carry_over(job: Job) -> None:
    """A refit calls it. Without the encoder, what it taught earlier stays."""
    if not (counts := languages_to_carry(job)):
        return
    from graphaspect.transfer.carrying import carry, shares_of_work, with_lent_seeds

    database, aspects, encoder = job.database, job.aspects, _encoder(job)
    domain = _domain_of(aspects)
    if aspects.may_borrow:
        largest = sample_of(database, next(filter(knows, languages.mix(database))))
        aspects, domain = with_lent_seeds(aspects, largest.text, largest.documents, encoder)
    transfer_tables.clear(database)
    for language, share in shares_of_work(counts).items():
        sample = sample_of(database, language)
        carried = carry(aspects, domain, sample.text, sample.documents, encoder, share, sample.stars)
        _save(database, language, carried)
    database.save_settings(carried_from=counts)


def has_more_to_carry(job: Job) -> bool:
    """Whether a language is new to the encoder, or has twice the reviews that it was taught from."""
    then = job.database.setting("carried_from", {})
    return any(count >= 2 * then.get(language, 0) for language, count in languages_to_carry(job).items())


def _encoder(job: Job) -> "Encoder":
    """One for each job, since it remembers the vectors that it has made."""
    from graphaspect.transfer.encoder import Encoder

    if job.workers not in _encoders:
        _encoders[job.workers] = Encoder(job.workers.count, job.progress)
    return _encoders[job.workers]


def _domain_of(aspects: Aspects) -> Aspects:
    return load_preset(aspects.preset_name) if aspects.preset_name in preset_names() else NO_PRESET


def _save(database: Database, language: str, carried: Carried) -> None:
    term_of = Seeds({aspect: [*seeds] for aspect, seeds in carried.seeds.items()}, [], language).term_of
    rows = [(name, seed, term_of[seed], seeds[seed]) for name, seeds in carried.seeds.items() for seed in seeds]
    transfer_tables.add_seeds(database, language, rows)
    transfer_tables.add_valences(database, language, carried.valences)
