"""The opinion lexicon, made ready to be looked for among tokens."""

import re
from collections.abc import Mapping
from dataclasses import replace
from functools import cache

import numpy as np

from graphaspect.mentions.valences import valences_of
from graphaspect.runtime.arrays import Ints
from graphaspect.text.keys import key_of
from graphaspect.text.language import STRETCHED
from graphaspect.text.parsing import Parsed
from graphaspect.text.phrases import Phrases

_GAP, _STRETCH = re.compile("[ -]+"), re.compile(r"(.)\1{2,}")


class Lexicon:
    def __init__(self, valences: Mapping[str, float]) -> None:
        self.phrases = Phrases.of_spellings(map(_GAP.split, valences))
        self.valences = np.array([*valences.values()], np.float32)
        self._words = frozenset(valences)

    def match(self, text: Parsed) -> Ints:
        """The entries in a text, as `Phrases.match` gives them. A stretched word, "goood", counts as the plain one."""
        keys = text.spelling_keys.copy()
        for place in np.flatnonzero(text.flags & STRETCHED).tolist():
            forms = (_STRETCH.sub(plain, text.spellings[place]) for plain in (r"\1\1", r"\1"))
            keys[place] = next((key_of(form) for form in forms if form in self._words), keys[place])
        return self.phrases.match(replace(text, spelling_keys=keys))


@cache
def lexicon_of(language: str) -> Lexicon:
    return Lexicon(valences_of(language))
