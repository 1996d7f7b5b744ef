"""Seeds as things to look for in parsed text, and the terms of the word graph that they give."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from graphaspect.runtime.arrays import Ints, Keys, Mask, Places
from graphaspect.runtime.gather import gather
from graphaspect.text.keys import KeyIndex
from graphaspect.text.language import STOP, term_key
from graphaspect.text.loose_phrases import seed_phrases
from graphaspect.text.parsing import Parsed, parse
from graphaspect.text.phrases import NO_MATCH


@dataclass(frozen=True)
class Terms:
    """A shard's nodes of the word graph: the stems that are no stop words, and the seeds, by key."""

    keys: Keys
    origins: Places  # where each term's name is, among the text's stems followed by the seeds' terms
    matches: Ints  # each token's seed entry, as `Phrases.match` gives it
    tokens: Ints
    of_words: Ints  # each distinct token's stem, or -1 for a stop word
    of_entries: Ints  # each entry's seed or -1, and then a -1 for each of the two negative kinds of match

    def of_tokens(self) -> Ints:
        """Each token's stem, or -1 for a stop word."""
        return gather(self.of_words, self.tokens)

    def of_matches(self) -> Ints:
        """Each token's seed, or -1."""
        return gather(self.of_entries, self.matches)

    def uncovered(self) -> Ints:
        """Each token's term, where a seed phrase takes the place of its words."""
        terms, matched = self.of_tokens(), np.flatnonzero(self.matches != NO_MATCH)
        terms[matched] = self.of_entries[self.matches[matched]]
        return terms


class Seeds:
    """The aspects' distinct seeds. One written `=word` matches that spelling only; others match by stem."""

    def __init__(self, seeds: Mapping[str, Sequence[str]], ignore: Sequence[str], language: str) -> None:
        written = [*dict.fromkeys(seed for listed in (*seeds.values(), ignore) for seed in listed)]
        text = parse(written, language)
        bounds = text.token_bounds.tolist()
        self.term_of: dict[str, str] = {}
        entries: dict[str, list[int]] = {}
        spelled: dict[tuple[str, ...], str] = {}
        # Lists by token, since a slice of one costs a fraction of an array's.
        spellings, stems = ([*map(forms.__getitem__, text.tokens.tolist())] for forms in (text.spellings, text.stems))
        spelling_keys, stem_keys = text.spelling_keys[text.tokens].tolist(), text.stem_keys[text.tokens].tolist()
        for seed, start, stop in zip(written, bounds[:-1], bounds[1:], strict=True):
            mark, forms, keys = ("=", spellings, spelling_keys) if seed.startswith("=") else ("", stems, stem_keys)
            self.term_of[seed] = term = mark + " ".join(forms[start:stop])
            if start < stop:
                entries[term] = keys[start:stop]
                spelled[tuple(spellings[start:stop])] = term
        self.terms = sorted(entries)
        self.keys = np.array([term_key(term, language) for term in self.terms], np.int64)
        self._index = KeyIndex(self.keys)
        self.place_of = {term: place for place, term in enumerate(self.terms)}
        self.phrases = seed_phrases(
            [entries[term] for term in self.terms],
            [term[0] == "=" for term in self.terms],
            {words: self.place_of[term] for words, term in spelled.items()},
            language,
        )
        self.aspects: Mask = np.zeros((len(self.terms), len(seeds)), bool)
        for aspect, listed in enumerate(seeds.values()):
            self.aspects[self.places(listed), aspect] = True

    def places(self, seeds: Sequence[str]) -> list[int]:
        """Where these seeds are in `terms`. One with no word in it is nowhere."""
        return [self.place_of[term] for seed in seeds if (term := self.term_of[seed]) in self.place_of]

    def terms_in(self, text: Parsed) -> Terms:
        used = np.any(self.aspects, axis=1)
        # A seed is never a stop word.
        kept = (text.flags & STOP == 0) | np.append(used, False)[self._index.find(text.stem_keys)]
        candidates, chosen = np.concatenate([text.stem_keys, self.keys]), np.flatnonzero(np.append(kept, used))
        keys, firsts, indices = np.unique(candidates[chosen], return_index=True, return_inverse=True)
        of_words, of_entries = np.full(len(kept), -1, np.int32), np.full(len(used), -1, np.int32)
        of_words[kept], of_entries[used] = np.split(indices, [np.count_nonzero(kept)])
        of_entries = np.pad(of_entries, (0, 2), constant_values=-1)
        return Terms(keys, chosen[firsts], self.phrases.match(text), text.tokens, of_words, of_entries)

    def membership(self, keys: Keys) -> Mask:
        """For each term and aspect, whether the one is a seed of the other."""
        return np.pad(self.aspects, ((0, 1), (0, 0)))[self._index.find(keys)]
