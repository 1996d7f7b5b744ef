"""Documents as sentences of tokens, with a table of what each distinct token is."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from graphaspect.runtime.arrays import Bytes, Floats, Ints, Keys, Places
from graphaspect.text.clauses import mark_run_ons
from graphaspect.text.language import NEGATION_SHIFT, NO_NUMBER, Language, language_of
from graphaspect.text.scanner import Scan, scan


@dataclass(frozen=True)
class Parsed(Scan):
    """A scan, plus a column for each fact about its distinct tokens: look one up as `stem_keys[tokens]`."""

    spelling_keys: Keys
    stem_keys: Keys
    flags: Bytes  # those of `language`
    negation_flags: Bytes  # likewise
    numbers: Floats  # NaN for a token that is no small number
    _language: Language
    _places: Ints

    @property
    def language(self) -> str:
        return self._language.code

    @cached_property
    def spellings(self) -> list[str]:
        """The distinct tokens, in lower case."""
        return self._language.forms[0].take(self._places).tolist()

    @cached_property
    def stems(self) -> list[str]:
        return self._language.forms[1].take(self._places).tolist()

    def spellings_and_stems(self) -> NDArray[np.object_]:
        """As two rows."""
        return self._language.forms.take(self._places, axis=1)

    def written(self, tokens: Places) -> str:
        """Some tokens of one sentence as a phrase in lower case, with no space where their language writes none."""
        language, words = self._language, [self.spellings[word] for word in self.tokens[tokens].tolist()]
        touches = (self.stops[tokens[:-1]] == self.starts[tokens[1:]]) & bool(language.segmenter)
        gaps = ["" if touches[at] else "'" if word in language.elided else " " for at, word in enumerate(words[:-1])]
        return "".join(word + gap for word, gap in zip(words, [*gaps, ""], strict=True))


def parse(documents: Sequence[str], language: str = "en", *, punkt: bool = False) -> Parsed:
    rules = language_of(language)
    scanned, distinct = scan(documents, punkt=punkt, elision=bool(rules.elided), segmenter=rules.segmenter)
    places, (spelling_keys, stem_keys, flags, tenths) = rules.describe(distinct)
    facts = {"spelling_keys": spelling_keys, "stem_keys": stem_keys, "flags": flags.astype(np.uint8)}
    facts["negation_flags"] = (flags >> NEGATION_SHIFT).astype(np.uint8)
    facts["numbers"] = np.where(tenths == NO_NUMBER, np.nan, tenths / 10).astype(np.float32)
    if rules.has_openers:
        mark_run_ons(scanned.tokens, facts["flags"], scanned.sentence_bounds, scanned.marks)
    return Parsed(**vars(scanned), **facts, _language=rules, _places=places)
