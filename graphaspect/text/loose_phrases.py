"""Seeds that match however a text was cut into words, or, in Vietnamese, without their accents."""

import re
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from graphaspect.runtime.arrays import Ints, Mask
from graphaspect.runtime.kernel import kernel
from graphaspect.text.characters import code_points
from graphaspect.text.keys import key_of
from graphaspect.text.parsing import Parsed
from graphaspect.text.phrases import COVERED, Phrases, last_tokens
from graphaspect.text.rules import rules_of
from graphaspect.text.stems import without_accents

Spelled = Mapping[tuple[str, ...], int]  # the words of seeds, and the entry that each is

# A shorter seed is part of too many other words: 床 of 起床, パン of パンツ, ยา of ยาก.
_LONG_ENOUGH = re.compile("(?=.*[^\x00-\u024f])(?:.{4}|.*[\u3400-\u9fff가-힣].*[\u3400-\u9fff가-힣])")


def seed_phrases(entries: list[list[int]], exact: list[bool], spelled: Spelled, language: str) -> Phrases:
    """`Phrases(entries, exact)`, and whatever else the language needs for seeds that aren't exact."""
    rules, spelled = rules_of(language), {words: entry for words, entry in spelled.items() if not exact[entry]}
    if "segmenter" in rules:
        return _InsideWords(entries, exact, spelled)
    return _WithoutAccents(entries, exact, spelled) if rules.get("bare_seeds") else Phrases(entries, exact)


class _InsideWords(Phrases):
    """Also finds a seed's characters inside a word or across several, and marks the words that hold them."""

    def __init__(self, entries: list[list[int]], exact: list[bool], spelled: Spelled) -> None:
        super().__init__(entries, exact)
        long = {seed: entry for words, entry in sorted(spelled.items()) if _LONG_ENOUGH.match(seed := "".join(words))}
        self._characters, self._owners = Phrases.of_spellings(long), np.array([*long.values()], np.int32)

    def match(self, text: Parsed) -> Ints:
        matches, sizes = super().match(text), np.fromiter(map(len, text.spellings), np.int32, len(text.spellings))
        codes = code_points("".join(text.spellings))
        alphabet, letters = np.unique(codes, return_inverse=True)
        keys = np.array([key_of(chr(code)) for code in alphabet.tolist()], np.int64)

        # The same text with a token for each character.
        owners = np.repeat(np.arange(len(text.tokens), dtype=np.int32), sizes[text.tokens])
        firsts = np.append(0, np.cumsum(sizes[text.tokens])).astype(np.int32)
        within = np.arange(len(owners)) - firsts[owners]
        characters = replace(
            text,
            tokens=letters[(np.cumsum(sizes) - sizes)[text.tokens[owners]] + within].astype(np.int32),
            marks=text.marks[owners] * (within == 0),
            sentence_bounds=firsts[text.sentence_bounds],
            spelling_keys=keys,
            stem_keys=keys,
        )
        found = self._characters.match(characters)
        starts = np.flatnonzero(found >= 0).astype(np.int32)
        _add_matches(matches, owners[starts], owners[last_tokens(found, starts)], self._owners[found[starts]])
        return matches


class _WithoutAccents(Phrases):
    """One bare syllable is many words, so it matches only in a review that has no accents at all."""

    def __init__(self, entries: list[list[int]], exact: list[bool], spelled: Spelled) -> None:
        super().__init__(entries, exact)
        bare = {tuple(map(without_accents, words)): entry for words, entry in sorted(spelled.items())}
        self._bare, self._owners = Phrases.of_spellings(bare), np.array([*bare.values()], np.int32)

    def match(self, text: Parsed) -> Ints:
        keys = np.array([key_of(without_accents(word)) for word in text.spellings], np.int64)
        matches, found = super().match(text), self._bare.match(replace(text, spelling_keys=keys))
        starts = np.flatnonzero(found >= 0).astype(np.int32)
        lasts = last_tokens(found, starts)
        kept = (lasts > starts) | _in_unmarked_review(text, (keys != text.spelling_keys)[text.tokens])[starts]
        _add_matches(matches, starts[kept], lasts[kept], self._owners[found[starts[kept]]])
        return matches


def _in_unmarked_review(text: Parsed, marked: Mask) -> Mask:
    counts = np.diff(np.append(0, np.cumsum(marked))[text.token_bounds])
    return np.repeat(counts == 0, np.diff(text.token_bounds))


@kernel()
def _add_matches(matches: Ints, firsts: Ints, lasts: Ints, entries: Ints) -> None:
    """Add each span that cuts no match, and is longer than any within it."""
    for span in range(len(firsts)):
        first, last = firsts[span], lasts[span]
        if matches[first] == COVERED or (last + 1 < len(matches) and matches[last + 1] == COVERED):
            continue
        if matches[first] < 0 or (matches[first + 1 : last + 1] != COVERED).any():
            matches[first] = entries[span]
            matches[first + 1 : last + 1] = COVERED
