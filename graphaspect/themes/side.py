"""One side of a sample, its complaints or its praise: the terms that it has, and which of them could be cues."""

from dataclasses import replace

import numpy as np
from scipy.sparse import csr_array

from graphaspect.graph.similarity import presence
from graphaspect.runtime.arrays import Doubles, Mask, Places
from graphaspect.runtime.gather import gather, places_where
from graphaspect.text.keys import KeyIndex
from graphaspect.themes.candidates import Candidates
from graphaspect.themes.clauses import COMPLAINT, PRAISE, Clauses
from graphaspect.themes.cues import Cues, CueTable
from graphaspect.themes.terms import Terms
from graphaspect.themes.words import Kind, listed_terms

# All set on model-written complaints planted in real reviews, and by reading the themes of real reviews.
FEWEST_USES = 4  # of a cue, on this side
LEAST_LIFT = 2.5  # how many times as often as by chance a pair's terms must meet
LEAST_NEUTRAL_LIFT = 5.0  # the same, if neither says what is wrong or right
LEAST_SURPRISE = 7.0  # and the log likelihood ratio of that
SINGLE_SURPRISE = 2.0  # what each use of a single term counts for, beside that
MOST_CUES = {COMPLAINT: 2000, PRAISE: 1000}
# The most uses that a noun has, as a share of all terms' uses: to be a cue, and to lead a theme. FEW_USES always do.
NARROW_SHARE, RARE_SHARE, FEW_USES = 0.003, 0.0005, 40
ANY_WORD_USES = 18  # a word as rare as this needn't be known for a noun
# A lean is the share of a cue's uses that are on this side.
LEAST_LEAN = 0.2  # of a single term
CLEAR_LEAN, DECISIVE_LEAN = 0.4, 0.8  # to lead a theme; and for a bare noun to do so
LEAN_PSEUDO_COUNT = 0.5  # uses on the other side, in a review of the kind that the sample has fewest of


class Side:
    def __init__(self, clauses: Clauses, terms: Terms, opinion: int, weights: Doubles) -> None:
        """`weights` says how many of the store's reviews each of the sample's stands for."""
        self._clauses, self._terms, self._opinion, self._weights = clauses, terms, opinion, weights
        size, is_sided = len(terms.keys), gather(clauses.opinions == opinion, clauses.of_tokens[terms.places])
        self._uses = np.bincount(terms.numbers[is_sided], minlength=size)
        self._all_uses = np.bincount(terms.numbers, minlength=size)
        is_sided &= self._uses[terms.numbers] >= FEWEST_USES
        self._places, self._numbers = terms.places[is_sided], terms.numbers[is_sided]
        self._judges = terms.judge(opinion)
        # [passage, term]: 1 where it stands in a clause of this side.
        shape = int(clauses.passages.max(initial=0)) + 1, size
        self.contents = presence(clauses.passages[clauses.of_tokens[self._places]], self._numbers, shape)

    def candidates(self) -> Candidates:
        terms = self._terms
        is_narrow = self._is_under(NARROW_SHARE) & terms.is_noun | (self._all_uses <= ANY_WORD_USES)
        can_stand = terms.is_specific & (self._judges | is_narrow)
        singles = np.flatnonzero(can_stand & (self._uses >= np.maximum(FEWEST_USES, LEAST_LEAN * self._all_uses)))
        firsts, seconds, surprise = self._collocations()
        best = np.argsort(-np.append(surprise, SINGLE_SURPRISE * self._uses[singles]), kind="stable")[
            : MOST_CUES[self._opinion]
        ]
        return self.measure(np.append(firsts, singles)[best], np.append(seconds, singles)[best])

    def measure(self, firsts: Places, seconds: Places) -> Candidates:
        """These distinct pairs of terms as candidates."""
        clauses, terms, count = self._clauses, self._terms, len(firsts)
        everywhere = replace(clauses, opinions=np.full_like(clauses.opinions, self._opinion))
        matches = CueTable(self.cues(firsts, seconds, np.arange(count))).match(everywhere)
        own = clauses.of_tokens[matches.firsts]
        is_sided, counted = clauses.opinions[own] == self._opinion, self._weights[clauses.reviews[own]]
        sided, uses = (np.bincount(matches.themes, values, count) for values in (counted * is_sided, counted))
        leans, is_single = sided / (uses + LEAN_PSEUDO_COUNT * self._weights.max(initial=1)), firsts == seconds
        is_bare_noun = is_single & ~self._judges[firsts]
        # A lone word such as "gross" or "ignored" doesn't say what is wrong. "Noisy" and "mould" do.
        is_plain = np.where(
            is_bare_noun,
            (self._is_under(RARE_SHARE) & terms.is_noun)[firsts],
            (terms.is_noun | terms.is_listed)[firsts],
        )
        can_lead = (leans >= np.where(is_bare_noun, DECISIVE_LEAN, CLEAR_LEAN)) & (is_plain | ~is_single)
        passages = presence(matches.themes[is_sided], clauses.passages[own[is_sided]], (count, self.contents.shape[0]))
        return Candidates(
            firsts, seconds, is_bare_noun | (leans < CLEAR_LEAN), can_lead, sided >= DECISIVE_LEAN * uses, passages
        )

    def cues(self, firsts: Places, seconds: Places, themes: Places) -> Cues:
        keys = self._terms.keys
        return Cues(keys[firsts], keys[seconds], np.full(len(themes), self._opinion, np.int32), themes.astype(np.int32))

    def wordings(self) -> csr_array:
        """[passage, two words in a row]: 1 where it has them. Stop words count, as in "not close", but no article."""
        clauses, tokens = self._clauses, self._clauses.text.tokens
        is_taken = gather(clauses.opinions == self._opinion, clauses.of_tokens)
        is_taken &= gather(clauses.kinds & Kind.ARTICLE.value == 0, tokens)
        places = np.flatnonzero(is_taken[:-1] & is_taken[1:] & (clauses.of_tokens[1:] == clauses.of_tokens[:-1]))
        pairs = KeyIndex(tokens[places].astype(np.int64) << 32 | tokens[places + 1]).indices
        kept = places_where(np.bincount(pairs) >= FEWEST_USES, pairs)
        shape = self.contents.shape[0], int(pairs.max(initial=0)) + 1
        return presence(clauses.passages[clauses.of_tokens[places[kept]]], pairs[kept], shape)

    def _collocations(self) -> tuple[Places, Places, Doubles]:
        """The pairs of terms that meet far more often than by chance, and the Poisson log likelihood ratio of each."""
        terms, size = self._terms, len(self._terms.keys)
        left, right = (self._numbers[ends] for ends in self._clauses.pairs(self._places))
        shares = self._uses / max(self._uses.sum(), 1)
        codes, counts = np.unique(np.minimum(left, right) * size + np.maximum(left, right), return_counts=True)
        (firsts, seconds), counts = np.divmod(codes[counts >= FEWEST_USES], size), counts[counts >= FEWEST_USES]
        expected = 2 * len(left) * shares[firsts] * shares[seconds]
        surprise = counts * np.log(counts / expected) - counts + expected
        says_what = (self._judges | terms.is_quality)[[firsts, seconds]].any(axis=0)
        kept = (
            (counts >= np.where(says_what, LEAST_LIFT, LEAST_NEUTRAL_LIFT) * expected)
            & (surprise >= LEAST_SURPRISE)
            & (firsts != seconds)
        )
        idioms = listed_terms(self._clauses.language, "idioms", 2)
        kept &= ~np.isin(terms.keys[firsts] + terms.keys[seconds], idioms.sum(axis=1))
        kept &= terms.is_specific[firsts] | terms.is_specific[seconds]
        return firsts[kept], seconds[kept], surprise[kept]

    def _is_under(self, share: float) -> Mask:
        return self._all_uses <= max(share * len(self._terms.places), FEW_USES)
