"""Tells the groups of cues that are themes from those that are mere subjects, or words of another language."""

import numpy as np
from scipy.sparse import coo_array

from graphaspect.graph.similarity import presence
from graphaspect.runtime.arrays import Mask
from graphaspect.runtime.gather import places_where
from graphaspect.text import STOP
from graphaspect.text.keys import KeyIndex
from graphaspect.themes.clauses import Clauses
from graphaspect.themes.cues import Matches
from graphaspect.themes.names import Name
from graphaspect.themes.roles import NO_CUE

# All set by reading the themes of real reviews.
DECIDED_SHARE = 0.5  # of a subject's passages, that must hold a cue that nearly always has the opinion
OWNED_SHARE = 0.2  # of the uses of each of its main terms, that must be its own
MAIN_SHARE = 0.5  # of its passages, that have a main term
FOREIGN_STOP_SHARE = 0.4  # of the usual share of stop words


def main_terms(clauses: Clauses, matches: Matches, opinion: int) -> list[dict[int, float]]:
    """The keys of the terms that each theme mostly has, with its share of their uses in clauses of the opinion."""
    index, count = KeyIndex(clauses.keys), matches.themes.max() + 1
    tokens, passages = clauses.text.tokens, clauses.passages[clauses.of_tokens[matches.firsts]]
    sided = np.bincount(
        tokens[places_where(clauses.opinions == opinion, clauses.of_tokens)], minlength=len(index.indices)
    )
    totals = np.bincount(index.indices, sided)
    sizes = np.diff(presence(matches.themes, passages, (count, passages.max() + 1)).indptr)
    ends = presence(np.tile(matches.themes, 2), np.append(matches.firsts, matches.lasts), (count, len(tokens))).tocoo()
    uses = coo_array((ends.data, (ends.row, index.indices[tokens[ends.col]])))
    uses.sum_duplicates()
    found: list[dict[int, float]] = [{} for _ in sizes]
    is_main = uses.data >= MAIN_SHARE * sizes[uses.row]
    for theme, term, used in zip(uses.row[is_main], uses.col[is_main], uses.data[is_main], strict=True):
        found[theme][index.keys[term]] = used / totals[term]
    return found


def is_matter(name: Name, decided_share: float, main: dict[int, float], has_lexicon: bool) -> bool:
    """Whether a theme says what is wrong or right, or else is a subject that is news in itself.

    "Fire alarm" is, since people raise it mostly to complain. "Hotel management" is just some of the talk of managers,
    and a lone noun says too little where a lexicon could have told what is wrong with it.
    """
    if name.judges and name.lender == NO_CUE:
        return True
    # What a single review says is not the theme's: one "cracked screen" among all the talk of screens.
    specific = [word for word in name.terms if word.is_specific and (word.is_typical or not name.is_lone)]
    if name.is_fragment or (has_lexicon and (name.is_general or name.is_lone) and len(specific) < 2):
        return False
    return decided_share >= DECIDED_SHARE and min(main.values(), default=1) >= OWNED_SHARE


def are_foreign(clauses: Clauses, matches: Matches) -> Mask:
    """Reviews in another language share their words, whatever they are about. They lack the store's stop words."""
    text, reviews = clauses.text, clauses.reviews[clauses.of_tokens[matches.firsts]]
    stops = np.diff(np.searchsorted(places_where(text.flags & STOP > 0, text.tokens), text.token_bounds))
    shares = stops[reviews] / np.diff(text.token_bounds)[reviews]
    usual = stops.sum() / len(text.tokens)
    return np.bincount(matches.themes, shares) < FOREIGN_STOP_SHARE * usual * np.bincount(matches.themes)
