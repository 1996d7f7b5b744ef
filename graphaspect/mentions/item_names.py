"""Finds an item's name in its own reviews, where "Best Paradise Hotel" is no opinion."""

from collections.abc import Iterable

import numpy as np

from graphaspect.runtime.arrays import Bytes, Ints, Keys, Mask
from graphaspect.runtime.kernel import kernel
from graphaspect.text.parsing import Parsed, parse
from graphaspect.text.scanner import CAPITAL

LONGEST_NAME = 12  # words, set by judgement: longer "names" are product descriptions


def in_item_name(text: Parsed, item_names: Iterable[str], language: str) -> Mask:
    """Whether each token is part of the name of the item that its document reviews."""
    listed = list(item_names)
    numbers = {name: number for number, name in enumerate(dict.fromkeys(listed))}
    items = np.fromiter(map(numbers.__getitem__, listed), np.int32, len(listed))
    names = parse([*numbers], language)
    named = np.zeros(len(text.tokens), np.bool_)
    name_keys = names.spelling_keys[names.tokens]
    _find_names(
        text.tokens, text.spelling_keys, text.marks, text.token_bounds, items, name_keys, names.token_bounds, named
    )
    return named


@kernel()
def _find_names(
    tokens: Ints, keys: Keys, marks: Bytes, bounds: Ints, items: Ints, names: Keys, name_bounds: Ints, named: Mask
) -> None:
    """Mark a whole name, and two or more of its words in a row if two are capitalised. One word needs its capital."""
    for review in range(len(items)):
        first, end = name_bounds[items[review]], bounds[review + 1]
        last = min(name_bounds[items[review] + 1], first + LONGEST_NAME)
        own = 0  # one of 64 bits for each of the name's words, which rules out most others
        for word in range(first, last):
            own |= 1 << (names[word] & 63)
        for start in range(np.uint32(bounds[review]), end):
            key, following = keys[np.uint32(tokens[start])], keys[np.uint32(tokens[np.uint32(min(start + 1, end - 1))])]
            if not own >> (key & 63) & (own >> (following & 63) | (last - first == 1)) & 1:
                continue
            for word in range(first, last):
                run = capitals = 0
                while word + run < last and start + run < end and keys[tokens[start + run]] == names[word + run]:
                    capitals += marks[start + run] & CAPITAL
                    run += 1
                if capitals >= 2 or (run == last - first and run + capitals >= 2):
                    for token in range(start, start + run):
                        named[token] = True
