"""Documents as sentences of tokens, with a table of what each distinct token is."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from graphaspect.runtime.arrays import Bytes, Floats, Ints, Keys
from graphaspect.text.clauses import mark_run_ons
from graphaspect.text.language import NO_NUMBER, Language, language_of
from graphaspect.text.scanner import Scan, scan


@dataclass(frozen=True)
class Parsed(Scan):
    """A scan, plus a column for each fact about its distinct tokens: look one up as `stem_keys[tokens]`."""

    spelling_keys: Keys
    stem_keys: Keys
    flags: Bytes  # those of `language`
    numbers: Floats  # NaN for a token that is no small number
    _language: Language
    _places: Ints

    @property
    def language(self) -> str:
        return self._language.code

    @cached_property
    def spellings(self) -> list[str]:
        """The distinct tokens, in lower case."""
        return list(map(self._language.spellings.__getitem__, self._places.tolist()))

    @cached_property
    def stems(self) -> list[str]:
        return list(map(self._language.stems.__getitem__, self._places.tolist()))


def parse(documents: Sequence[str], language: str = "en", *, punkt: bool = False) -> Parsed:
    rules = language_of(language)
    scanned, distinct = scan(documents, punkt=punkt, elision=rules.elision)
    places, (spelling_keys, stem_keys, flags, tenths) = rules.describe(distinct)
    facts = {"spelling_keys": spelling_keys, "stem_keys": stem_keys, "flags": flags.astype(np.uint8)}
    facts["numbers"] = np.where(tenths == NO_NUMBER, np.nan, tenths / 10).astype(np.float32)
    mark_run_ons(scanned.tokens, facts["flags"], scanned.sentence_bounds, scanned.marks)
    return Parsed(**vars(scanned), **facts, _language=rules, _places=places)
