"""Finds listed words and phrases among tokens. The longest match wins, and covers its words."""

import itertools
from collections.abc import Iterable, Sequence
from functools import cache

import numpy as np

from graphaspect.runtime.arrays import Bytes, Codes, Ints, Keys, Places
from graphaspect.runtime.gather import gather
from graphaspect.runtime.kernel import kernel
from graphaspect.text.keys import KeyIndex, chain, key_of, slot_of
from graphaspect.text.parsing import Parsed
from graphaspect.text.scanner import AFTER_BREAK, AFTER_PAUSE

NO_MATCH, COVERED = -1, -2
_BY_SPELLING = 0x5BD1E995  # keeps a spelling's key apart from that of the same letters as a stem
_FILTER_BITS = 18  # few of the lexicon's pairs of words then share a slot, and the filter still fits in the cache
_TO_SLOT, _TO_BIT = 32 - _FILTER_BITS, 29  # shifts that leave a code's highest bits: for a slot, and for one of 8 bits
_ANY_WORD = 0xFF


class Phrases:
    """A list of phrases to look for. Each entry is a sequence of keys: of spellings where `exact`, else of stems."""

    def __init__(self, entries: list[list[int]], exact: list[bool]) -> None:
        sizes = np.fromiter(map(len, entries), np.intp, len(entries))
        words, firsts = np.fromiter(itertools.chain.from_iterable(entries), np.int64), np.cumsum(sizes) - sizes
        words[firsts] ^= _BY_SPELLING * np.array(exact, np.int64)
        prefixes = words.copy()
        _chain_entries(firsts, sizes, prefixes)
        self._prefixes = KeyIndex(prefixes)
        # Both have a value for each prefix, and a last one for no prefix.
        self._entries = np.full(len(self._prefixes.keys) + 1, NO_MATCH, np.int32)
        self._entries[self._prefixes.indices[firsts + sizes - 1]] = np.arange(len(entries))
        self._opening_codes = np.zeros(len(self._entries), np.uint32)  # 0 for a word that opens no longer entry
        heads, is_pair = firsts[sizes > 1], sizes[sizes > 1] == 2
        self._opening_codes[self._prefixes.indices[heads]] = _codes(words[heads])
        self._forms = sorted(
            {int(not exact[entry]) for entry in np.flatnonzero(sizes > 1).tolist()}
        )  # 0: spelling, 1: stem
        # By a hash of the first two words of an entry: a bit for its third. This rules out most places at little cost.
        self._thirds = np.zeros(1 << _FILTER_BITS, np.uint8)
        bits = np.where(is_pair, _ANY_WORD, 1 << (_codes(words[heads + 2 - is_pair]) >> _TO_BIT)).astype(np.uint8)
        np.bitwise_or.at(self._thirds, _codes(words[heads]) * _codes(words[heads + 1]) >> _TO_SLOT, bits)

    @classmethod
    def of_spellings(cls, entries: Iterable[Sequence[str]]) -> "Phrases":
        """Phrases that match these lower-case words exactly."""
        known = cache(key_of)
        keys = [[*map(known, entry)] for entry in entries]
        return cls(keys, [True] * len(keys))

    def match(self, text: Parsed) -> Ints:
        """For each token: the entry that starts at it, COVERED inside a longer one, or NO_MATCH."""
        keys = np.stack([text.spelling_keys, text.stem_keys])
        firsts = np.stack([self._prefixes.find(keys[0] ^ _BY_SPELLING), self._prefixes.find(keys[1])])
        by_spelling, by_stem = self._entries[firsts]
        matches = gather(np.where(by_spelling >= 0, by_spelling, by_stem), text.tokens)
        if self._forms:
            found = [self._starts(text.tokens, firsts[form], keys[form]) for form in self._forms]
            starts, table = np.sort(np.concatenate(found), kind="stable"), self._prefixes
            sentences = text.tokens, text.marks, text.sentence_bounds
            _match_phrases(*sentences, starts, keys, firsts, table.slots, table.keys, self._entries, matches)
        return matches

    def _starts(self, tokens: Ints, prefixes: Ints, keys: Keys) -> Ints:
        """The tokens at which an entry of several words may start, from the distinct tokens' prefixes and keys."""
        starts = np.empty(len(tokens) + 1, np.int32)
        return starts[: _list_starts(tokens, self._opening_codes[prefixes], _codes(keys), self._thirds, starts)]


def _codes(keys: Keys) -> Codes:
    """Odd numbers, so that the high bits of the product of two are a hash of both."""
    return keys.astype(np.uint32) | np.uint32(1)


def last_tokens(matches: Ints, starts: Ints) -> Ints:
    """The last token of each match that starts at one of these tokens."""
    ends, growing = starts.copy(), np.arange(len(starts))
    while len(growing):
        growing = growing[ends[growing] + 1 < len(matches)]
        growing = growing[matches[ends[growing] + 1] == COVERED]
        ends[growing] += 1
    return ends


@kernel()
def _chain_entries(firsts: Places, sizes: Places, keys: Keys) -> None:
    """Turn each word's key into that of its entry up to it."""
    for entry in range(len(firsts)):
        for at in range(firsts[entry] + 1, firsts[entry] + sizes[entry]):
            keys[at] = chain(keys[at - 1], keys[at])


@kernel()
def _list_starts(tokens: Ints, opening_codes: Codes, codes: Codes, thirds: Bytes, starts: Ints) -> int:
    """Returns how many there are. Branches would cost more than to write every token down."""
    count = opening = wanted = 0
    for at in range(len(tokens)):
        word = np.uint32(tokens[at])
        starts[np.uint64(count)] = at - 2
        count += wanted >> (codes[word] >> _TO_BIT) & 1
        wanted, opening = thirds[(opening * codes[word] & 0xFFFFFFFF) >> _TO_SLOT], opening_codes[word]
    if len(tokens) > 1:  # the last pair has no third word
        starts[count] = len(tokens) - 2
        count += 1
    return count


@kernel()
def _match_phrases(
    tokens: Ints,
    marks: Bytes,
    bounds: Ints,
    starts: Ints,
    keys: Keys,
    firsts: Ints,
    slots: Ints,
    prefixes: Keys,
    entries: Ints,
    matches: Ints,
) -> None:
    sentence = covered = 0
    for candidate in range(len(starts)):
        start = max(starts[candidate], 0)
        if start < covered:
            continue
        covered = start + 1
        for form in range(2):
            prefix, stop = firsts[form, tokens[start]], start + 1
            while prefix >= 0 and stop < len(tokens) and not marks[stop] & (AFTER_PAUSE | AFTER_BREAK):
                prefix = slots[slot_of(chain(prefixes[prefix], keys[form, tokens[stop]]), slots, prefixes)]
                stop += 1
                if entries[prefix] >= 0 and stop > covered:
                    while bounds[sentence] <= start:
                        sentence += 1
                    if stop <= bounds[sentence]:
                        matches[start], covered = entries[prefix], stop
        for inside in range(start + 1, covered):
            matches[inside] = COVERED
