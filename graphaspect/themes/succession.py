"""Tells which newly found themes continue ones that a store already has, and which of those keep their names."""

from dataclasses import dataclass

import numpy as np

from graphaspect.runtime.arrays import Ints, Keys, Places
from graphaspect.runtime.gather import runs
from graphaspect.text import STOP, parse
from graphaspect.themes.clauses import Clauses
from graphaspect.themes.cues import Cues, sentences_of
from graphaspect.themes.finding import Themes
from graphaspect.themes.words import term_keys

NO_THEME = 0
# Dice's coefficients of two themes' sentences, set by judgement. The larger part of a divided theme has the least.
LEAST_OVERLAP, SAME_MATTER = 0.25, 0.5
KEPT_NAME_SHARE = 0.4  # of the sentences with the new name's terms, set likewise: with so many, the former name holds


@dataclass(frozen=True)
class Former:
    """A store's themes before a refit."""

    cues: Cues
    names: dict[int, str]

    def without(self, ids: Ints) -> "Former":
        return Former(self.cues.where(~np.isin(self.cues.themes, ids)), self.names)


def succeed(found: Themes, former: Former, clauses: Clauses) -> tuple[Themes, Ints]:
    """The themes under the names that they keep or get, and the former id of each, or NO_THEME. None continues twice.

    A theme continues one with whose sentences it overlaps. If that one's name no longer describes it, it has to overlap
    by much: otherwise it is another matter.
    """
    names, ids = [*found.names], np.full(len(found.names), NO_THEME, np.int32)
    same_side = former.cues.where(np.isin(former.cues.opinions, found.cues.opinions))
    if not len(same_side.themes):
        return found, ids
    new, old = sentences_of(found.cues, clauses), sentences_of(same_side, clauses)
    shared = (new @ old.T).tocoo()
    overlaps = 2 * shared.data / (np.diff(new.indptr)[shared.row] + np.diff(old.indptr)[shared.col])
    for pair in np.lexsort((shared.col, shared.row, -overlaps))[: np.count_nonzero(overlaps >= LEAST_OVERLAP)]:
        theme, former_id = shared.row[pair], int(shared.col[pair])
        if ids[theme] != NO_THEME or former_id in ids:
            continue
        name, sentences = former.names[former_id], new.indices[new.indptr[theme] : new.indptr[theme + 1]]
        if name not in names and _still_describes(name, names[theme], sentences, clauses):
            names[theme] = name
        if names[theme] == name or overlaps[pair] >= SAME_MATTER:
            ids[theme] = former_id
    return Themes(names, found.cues), ids


def _still_describes(name: str, new_name: str, sentences: Ints, clauses: Clauses) -> bool:
    starts, stops = clauses.text.sentence_bounds[sentences], clauses.text.sentence_bounds[sentences + 1]
    rows = np.repeat(np.arange(len(sentences)), stops - starts)
    words = clauses.text.tokens[runs(starts, stops - starts)]
    support, new_support = (
        _support(own, clauses.text.spelling_keys[words], clauses.keys[words], rows, clauses.language)
        for own in (name, new_name)
    )
    return support > 0 and support >= KEPT_NAME_SHARE * new_support


def _support(name: str, spellings: Keys, terms: Keys, sentences: Places, language: str) -> int:
    """How many sentences have all the terms of a name's rarer part. It is 0 unless someone still writes each part."""
    parts = parse(name.split(": "), language)
    keys, counts = term_keys(parts, language), []
    for words in np.split(parts.tokens, parts.token_bounds[1:-1]):
        begins = np.arange(len(spellings) - len(words) + 1)
        for step, spelling in enumerate(parts.spelling_keys[words]):
            begins = begins[spellings[begins + step] == spelling]
        holding = np.unique(sentences)
        for key in keys[words[parts.flags[words] & STOP == 0]]:
            holding = np.intersect1d(holding, sentences[terms == key])
        counts.append(len(holding) if len(begins) else 0)
    return min(counts)
