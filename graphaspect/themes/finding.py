"""Finds the themes of a sample of reviews."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.sparse import csr_array

from graphaspect.graph.similarity import presence
from graphaspect.runtime.arrays import Doubles, Ints, Mask
from graphaspect.themes.clauses import COMPLAINT, PRAISE, Clauses
from graphaspect.themes.cues import Cues, CueTable, Matches
from graphaspect.themes.grouping import group_cues
from graphaspect.themes.names import Namer
from graphaspect.themes.paraphrases import join_paraphrases, likeness_of
from graphaspect.themes.repeats import MOST_READ, echoes, hosts_of
from graphaspect.themes.side import Side
from graphaspect.themes.standing import are_foreign, is_matter, main_terms
from graphaspect.themes.terms import find_terms

# All set by judgement.
FEWEST_REVIEWS = 6
MOST_THEMES = {COMPLAINT: 300, PRAISE: 100}


@dataclass(frozen=True)
class Themes:
    """Themes of one opinion, numbered from 0, the commonest first."""

    names: list[str]
    cues: Cues

    def where(self, kept: Mask) -> "Themes":
        cues = self.cues.where(kept[self.cues.themes])
        numbers = np.cumsum(kept, dtype=np.int32) - 1
        return Themes([self.names[row] for row in np.flatnonzero(kept)], replace(cues, themes=numbers[cues.themes]))

    def cues_under(self, ids: Ints) -> Cues:
        return replace(self.cues, themes=ids[self.cues.themes])


def find_themes(clauses: Clauses, opinion: int, weights: Doubles) -> Themes:
    """`weights` says how many of the store's reviews each of the sample's stands for."""
    terms = find_terms(clauses)
    side = Side(clauses, terms, opinion, weights)
    candidates = side.candidates()
    if not candidates.can_lead.any():
        return Themes([], Cues.empty())
    candidates, groups = group_cues(side, candidates)
    groups = join_paraphrases(candidates, groups, side.contents, terms, clauses.language)
    sizes = candidates.theme_sizes(groups)
    order, count = np.argsort(-sizes, kind="stable"), min(MOST_THEMES[opinion], int((sizes >= FEWEST_REVIEWS).sum()))
    ranks, largest = np.argsort(order), order[:count]
    if not count:
        return Themes([], Cues.empty())
    cues = side.cues(candidates.firsts, candidates.seconds, ranks[groups])
    cues = cues.where((cues.themes < count) & (candidates.sizes > 0))
    matches = CueTable(cues).match(clauses)
    names = Namer(clauses, terms, matches, opinion).names()
    is_common = np.diff(reviews_of(clauses, matches, count).indptr) >= FEWEST_REVIEWS
    main = main_terms(clauses, matches, opinion)
    kept = is_common & ~are_foreign(clauses, matches)
    for theme, decided_share in enumerate(candidates.decided_shares(groups)[largest]):
        kept[theme] &= is_matter(names[theme], decided_share, main[theme], clauses.polarity.has_lexicon)
    likeness = likeness_of(candidates, groups, largest[:MOST_READ], side.contents, terms)
    kept &= ~echoes(names, likeness)
    hosts = hosts_of(names, main, sizes[largest], likeness * kept[:MOST_READ])
    return _one_for_each_name(Themes([names[host].words for host in hosts], cues).where(kept))


def _one_for_each_name(themes: Themes) -> Themes:
    numbers: dict[str, int] = {}
    joined = np.array([numbers.setdefault(name, len(numbers)) for name in themes.names], np.int32)
    return Themes([*numbers], themes.cues_under(joined))


def reviews_of(clauses: Clauses, matches: Matches, themes: int) -> csr_array:
    """[theme, review]: 1 where the review raises the theme."""
    shape = themes, len(clauses.text.review_bounds) - 1
    return presence(matches.themes, clauses.reviews[clauses.of_tokens[matches.firsts]], shape)
