"""Finds listed words and phrases among tokens. The longest match wins, and covers its words."""

from collections.abc import Iterable, Sequence

import numpy as np

from graphaspect.runtime.arrays import Bytes, Ints, Keys, Mask
from graphaspect.runtime.kernel import kernel
from graphaspect.text.keys import KeyIndex, chain, key_of, slot_of
from graphaspect.text.parsing import Parsed
from graphaspect.text.scanner import AFTER_BREAK, AFTER_PAUSE

NO_MATCH, COVERED = -1, -2
_BY_SPELLING = 0x5BD1E995  # keeps a spelling's key apart from that of the same letters as a stem
_CODES = 256  # a word's code as the first or the second word of a phrase is one byte


class Phrases:
    """A list of phrases to look for. Each entry is a sequence of keys: of spellings where `exact`, else of stems."""

    def __init__(self, entries: list[list[int]], exact: list[bool]) -> None:
        prefixes, wholes, heads, seconds = list[int](), list[int](), list[int](), list[int]()
        for entry, by_spelling in zip(entries, exact, strict=True):
            key = entry[0] ^ _BY_SPELLING if by_spelling else entry[0]
            if len(entry) > 1:
                heads.append(len(prefixes))
                seconds.append(entry[1])
            prefixes.append(key)
            for following in entry[1:]:
                key = chain(key, following)
                prefixes.append(key)
            wholes.append(len(prefixes) - 1)
        self._prefixes = KeyIndex(np.array(prefixes, np.int64))
        # Both have a value for each prefix, and a last one for no prefix.
        self._entries = np.full(len(self._prefixes.keys) + 1, NO_MATCH, np.int32)
        self._entries[self._prefixes.indices[wholes]] = np.arange(len(entries))
        openers = self._prefixes.indices[heads]
        self._first_codes = np.zeros(len(self._entries), np.uint8)  # 0 for a word that opens no longer entry
        self._first_codes[openers] = 1 + openers % (_CODES - 1)
        # By the codes of two words: an entry may open with them. This rules out nearly all other pairs.
        self._may_open = np.zeros((_CODES, _CODES), np.bool_)
        self._may_open[self._first_codes[openers], np.array(seconds, np.int64).astype(np.uint8)] = True

    @classmethod
    def of_spellings(cls, entries: Iterable[Sequence[str]]) -> "Phrases":
        """Phrases that match these lower-case words exactly."""
        keys = [[key_of(word) for word in entry] for entry in entries]
        return cls(keys, [True] * len(keys))

    def match(self, text: Parsed) -> Ints:
        """For each token: the entry that starts at it, COVERED inside a longer one, or NO_MATCH."""
        keys = np.stack([text.spelling_keys, text.stem_keys])
        firsts = np.stack([self._prefixes.find(keys[0] ^ _BY_SPELLING), self._prefixes.find(keys[1])])
        by_spelling, by_stem = self._entries[firsts]
        words, table = np.where(by_spelling >= 0, by_spelling, by_stem), self._prefixes
        matches, starts = np.empty_like(text.tokens), np.empty_like(text.tokens)
        codes = np.column_stack([*self._first_codes[firsts], *keys.astype(np.uint8)])
        count = _match_words(text.tokens, words, codes.ravel(), self._may_open.ravel(), matches, starts)
        sentences = text.tokens, text.marks, text.sentence_bounds
        _match_phrases(*sentences, starts[:count], keys, firsts, table.slots, table.keys, self._entries, matches)
        return matches


def last_tokens(matches: Ints, starts: Ints) -> Ints:
    """The last token of each match that starts at one of these tokens."""
    ends, growing = starts.copy(), np.arange(len(starts))
    while len(growing):
        growing = growing[ends[growing] + 1 < len(matches)]
        growing = growing[matches[ends[growing] + 1] == COVERED]
        ends[growing] += 1
    return ends


@kernel()
def _match_words(tokens: Ints, entries: Ints, codes: Bytes, may_open: Mask, matches: Ints, starts: Ints) -> int:
    """Match single words, and list the tokens at which a longer entry may start. Branches would cost more than this.

    A word has four `codes`: as a first word by spelling and by stem, then likewise as a second.
    """
    count = by_spelling = by_stem = 0
    for at in range(len(tokens)):
        word = np.uint32(tokens[at])
        matches[at], starts[np.uint64(count)] = entries[word], at - 1
        own = 4 * word
        count += may_open[by_spelling * _CODES + codes[own + 2]] | may_open[by_stem * _CODES + codes[own + 3]]
        by_spelling, by_stem = codes[own], codes[own + 1]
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
