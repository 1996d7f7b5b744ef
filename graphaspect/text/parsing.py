"""Documents as sentences of tokens, with a table of what each distinct token is."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from graphaspect.text.keys import Keys
from graphaspect.text.language import RECORD, language_of
from graphaspect.text.scanner import Bytes, Scan, scan


@dataclass(frozen=True)
class Parsed(Scan):
    """A scan, plus columns parallel to `spellings`: look a token up as `stem_keys[tokens]`."""

    stems: list[str]
    spelling_keys: Keys
    stem_keys: Keys
    flags: Bytes  # STOP, NEGATION and CONTRAST


def parse(documents: Sequence[str], language: str = "en", *, punkt: bool = False) -> Parsed:
    rules = language_of(language)
    scanned = scan(documents, punkt=punkt, elision=rules.elision)
    words = rules.describe(scanned.spellings)
    records = np.frombuffer(b"".join([word.record for word in words]), RECORD)
    return Parsed(
        **vars(scanned) | {"spellings": [word.spelling for word in words]},
        stems=[word.stem for word in words],
        spelling_keys=records["spelling_key"].copy(),
        stem_keys=records["stem_key"].copy(),
        flags=records["flags"].astype(np.uint8),
    )
