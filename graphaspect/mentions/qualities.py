"""Words whose sign depends on what they are said of: "huge portions" and "a huge bill". Only English has any."""

from functools import cache

import numpy as np

from graphaspect.mentions.patterns import word_lists
from graphaspect.runtime.arrays import Bytes, Floats, Ints, Mask
from graphaspect.runtime.kernel import kernel
from graphaspect.text.keys import KeyIndex, key_of
from graphaspect.text.language import COPULA
from graphaspect.text.parsing import Parsed, parse

# Set by judgement, and checked on model-labelled sentences.
VALENCES = {"good": 1.5, "bad": -1.6}
NOUN_REACH, SUBJECT_REACH = (
    2,
    8,
)  # tokens from a quality to its thing: "long check-in line", "the wait at the door was long"


def rate_qualities(
    text: Parsed, language: str, extends: Mask, sentence_starts: Mask, is_fixed: Mask, valences: Floats
) -> None:
    """Set the valence of each quality that is said of a listed thing, unless it `is_fixed` by an idiom or a name."""
    if language == "en":
        things, qualities, table = _table()
        rows, columns = things.find(text.stem_keys), qualities.find(text.spelling_keys)
        _rate(text.tokens, text.flags, rows, columns, table, extends, sentence_starts, is_fixed, valences)


@cache
def _table() -> tuple[KeyIndex, KeyIndex, Floats]:
    """The things' stems, the qualities, and each pair's valence or 0. A last row of zeros is for all other words."""
    pairs = [
        (thing, quality, valence)
        for kind in word_lists("qualities.toml").values()
        for side, valence in VALENCES.items()
        for thing in kind["things"].split()
        for quality in kind.get(side, "").split()
    ]
    nouns = parse([thing for thing, _, _ in pairs])
    things = KeyIndex(nouns.stem_keys[nouns.tokens])
    qualities = KeyIndex(np.array([key_of(quality) for _, quality, _ in pairs], np.int64))
    table = np.zeros((len(things.keys) + 1, len(qualities.keys)), np.float32)
    table[things.indices, qualities.indices] = [valence for _, _, valence in pairs]
    return things, qualities, table


@kernel()
def _rate(
    tokens: Ints,
    flags: Bytes,
    rows: Ints,
    columns: Ints,
    table: Floats,
    extends: Mask,
    sentence_starts: Mask,
    is_fixed: Mask,
    valences: Floats,
) -> None:
    """A quality is said of the noun that follows it or, where none does, of the nearest fitting one before it."""
    for at in range(len(tokens)):
        column = columns[np.uint32(tokens[at])]
        if column < 0 or is_fixed[at]:
            continue
        valence, noun = np.float32(0), at + 1
        while valence == 0 and noun < min(at + 1 + NOUN_REACH, len(tokens)) and extends[noun]:
            valence, noun = table[rows[tokens[noun]], column], noun + 1
        if noun == at + 1 or flags[tokens[at - 1]] & COPULA:
            subject = at
            while valence == 0 and not sentence_starts[subject] and at - subject < SUBJECT_REACH:
                subject -= 1
                valence = table[rows[tokens[subject]], column]
        if valence != 0:
            valences[at] = valence
