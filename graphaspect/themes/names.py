"""Names each theme by its most typical phrase: one that many reviews use, and that says what is wrong or right."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from graphaspect.runtime.arrays import Doubles, Mask, Places
from graphaspect.runtime.gather import runs
from graphaspect.text.keys import KeyIndex
from graphaspect.themes.clauses import Clauses
from graphaspect.themes.cues import Matches
from graphaspect.themes.phrases import Phrases, count_reviews, find_edges, phrases_around, reviews_at, written
from graphaspect.themes.roles import NO_CUE, find_roles
from graphaspect.themes.terms import JUDGING_VALENCE, Terms
from graphaspect.themes.words import Kind, fault_kinds

MOST_CLAUSES = 200  # of a theme, that are read
LONGEST_PHRASE, LONGEST_PART = 6, 3  # tokens
# The rest were set by reading the themes of real reviews.
CHANCE_USERS, LONE_USER = 1.3, 0.05  # taken off the reviews that use a phrase, and what is left of a single one
USERS_POWER = 0.75  # a phrase's score is this power of those reviews, times these factors:
SAYS_WHAT, GIVES_VERDICT, DESCRIBES = 8.0, 4.0, 2.5  # "walls are thin", "terrible walls", "old walls"
NAMES_THING, SEVERAL_WORDS, LONE_WORD = 2.0, 7.0, 0.4  # the last, unless it is a thing
EACH_FILLER, CUT_SHORT, FRAGMENT, OFF_CENTRE = 0.35, 0.25, 0.15, 0.3
CENTRAL_SHARE = 0.5  # of the uses of the theme's commonest term: a phrase with no such term is off its centre
MINOR_SHARE, NARROWS = 0.2, 0.35  # and a rarer term than this narrows it, as "food" does "expensive"
CLEAR_OPINION, FAINT = 1.5, 0.4  # a phrase with less of an opinion than this hardly says what is wrong
DENIAL_SHARE, RARE_DENIAL = 0.04, 0.4  # "no room service" claims much, so more reviews have to say it
DISSENTING_SHARE, DISSENT = 0.7, 0.03  # of its uses where the stars say otherwise: it may be a joke or a cocktail
TOPIC_SHARE, JUDGEMENT_SHARE = 0.13, 0.03  # of a theme's reviews, that must have a part for it to be added
FEWEST_USERS = 3  # and their number
SAID_ELSEWHERE, FEWEST_BORROWERS = 0.7, 6  # a part that is a cue by itself counts for less, and needs more users
OWN_SHARE = 0.12  # of a theme's reviews: if fewer have such a part, it is only borrowed
TYPICAL_SHARE = 0.2  # of a theme's passages
SUBJECT_SHARE = 0.7  # of a topic's uses that open a clause, if it is not known for a noun
# A judgement is the theme's if this share of its reviews make it. So many always do: in a phrase, and as a part.
BACKING_SHARE, FEWEST_BACKERS, PHRASE_BACKERS, PART_BACKERS = 0.12, 2, 3, 5


class Word(NamedTuple):
    key: int  # its term's
    spelling: str
    weight: float  # from here on, as in `Roles`
    is_specific: bool
    is_subject: bool
    is_fault: bool
    is_typical: bool  # many of the theme's passages have it in a cue
    fault_kind: int = 0  # of those that `words.toml` lists


class Name(NamedTuple):
    words: str
    terms: tuple[Word, ...]
    judges: bool  # it says what is wrong or right, as enough of its reviews do
    is_general: bool  # it does so by a verdict at most
    is_lone: bool = False  # a single review has its wording
    is_fragment: bool = False  # "speak to the manager"
    lender: int = NO_CUE  # the theme by whose cue it judges


_Cued = defaultdict[int, set[int]]  # by a term's key, the passages where a theme's cues have it


class _Part(NamedTuple):
    tokens: Places
    users: int
    passages: frozenset[int]  # those with its wording


class Namer:
    def __init__(self, clauses: Clauses, terms: Terms, matches: Matches, opinion: int) -> None:
        self._clauses, self._opinion, self._matches = clauses, opinion, _some_of_each(matches, clauses)
        self._roles, self._edges = find_roles(clauses, terms, matches, opinion), find_edges(clauses)
        ends = np.append(self._matches.firsts, self._matches.lasts)
        self._ends = Matches(np.tile(self._matches.themes, 2), ends, ends)
        self._reviews = count_reviews(self._ends.themes.astype(np.intp), reviews_at(clauses, ends))

    def names(self) -> list[Name]:
        """A phrase gets the part that it lacks: "sun loungers: hard to find", "front desk: unhelpful"."""
        phrases, roles, names = self._phrases(self._matches, LONGEST_PHRASE), self._roles, []
        uses, most_uses = self._term_uses(phrases)
        scores = self._scores(phrases, uses / most_uses[phrases.themes, None])
        is_opinion = self._clauses.values[phrases.tokens] * self._opinion >= JUDGING_VALENCE  # "like" seldom is
        judges = np.any(roles.judges[phrases.tokens] | phrases.is_verdict & is_opinion, axis=1)
        backers = np.maximum(phrases.users, (uses * roles.judges[phrases.tokens]).max(axis=1))
        needed = np.maximum(BACKING_SHARE * self._reviews, FEWEST_BACKERS)
        is_stated = judges & ~phrases.is_fragment & (backers >= np.minimum(needed, PHRASE_BACKERS)[phrases.themes])
        needed = np.minimum(needed, PART_BACKERS)
        stated = phrases.best(scores * (is_stated & self._agrees(phrases) & (phrases.users >= needed[phrases.themes])))
        topics, judgements = self._topics(), self._judgements()
        for theme, best in phrases.best(scores).items():
            row = best if is_stated[best] else stated.get(theme, best)
            cued = self._cued_passages(theme)
            subject, own, judgement = self._part(phrases, best), self._part(phrases, row), judgements.get(theme)
            if judgement and not judges[best] and self._go_together(subject, judgement, cued):
                is_backed = judgement.users >= needed[theme]
                rivals = own.users * (GIVES_VERDICT / SAYS_WHAT if phrases.is_verdict[row].any() else 1)
                if row == best or (is_backed and judgement.users > rivals):
                    name = self._name([subject, judgement], is_backed, cued)
                    is_own = judgement.users >= OWN_SHARE * self._reviews[theme]
                    names.append(name if is_own else name._replace(lender=int(roles.cue_of[judgement.tokens].max())))
                    continue
            parts, topic = [own], topics.get(theme)
            own_uses = uses[row][roles.is_specific[phrases.tokens[row]]].max(initial=0)
            if topic and topic.users > own_uses and self._go_together(topic, own, cued):
                parts.insert(0, topic)
            names.append(self._name(parts, is_stated[row], cued)._replace(is_fragment=phrases.is_fragment[row]))
        return names

    def _phrases(self, matches: Matches, longest: int) -> Phrases:
        return phrases_around(matches, self._clauses, self._edges, longest)

    def _part(self, phrases: Phrases, row: int) -> _Part:
        passages = self._clauses.passages[self._clauses.of_tokens[phrases.firsts_of_wording(row)]]
        return _Part(phrases.own_tokens(row), phrases.users[row], frozenset(passages.tolist()))

    def _name(self, parts: list[_Part], judges: bool, cued: _Cued) -> Name:
        clauses, roles, tokens = self._clauses, self._roles, np.concatenate([part.tokens for part in parts])
        least, faults, terms = TYPICAL_SHARE * len(set().union(*cued.values())), fault_kinds(clauses.language), []
        for token in tokens[roles.weights[tokens] > 0]:
            word = clauses.text.tokens[token]
            key, spelling = int(clauses.keys[word]), clauses.text.spellings[word]
            kinds = roles.is_specific[token], roles.is_subject[token], roles.is_fault[token]
            terms.append(Word(key, spelling, roles.weights[token], *kinds, len(cued[key]) >= least, faults.get(key, 0)))
        words = ": ".join(written(clauses, part.tokens) for part in parts)
        is_verdict = (clauses.kinds[clauses.text.tokens[tokens]] & Kind.VERDICT.value).any()
        is_general = is_verdict or not (roles.judges[tokens] | roles.is_quality[tokens]).any()
        return Name(words, tuple(terms), judges, is_general, is_lone=min(part.users for part in parts) < FEWEST_BACKERS)

    def _cued_passages(self, theme: int) -> _Cued:
        clauses, cued = self._clauses, defaultdict(set)
        own = slice(*np.searchsorted(self._matches.themes, [theme, theme + 1]))
        ends = np.append(self._matches.firsts[own], self._matches.lasts[own])
        keys, passages = clauses.keys[clauses.text.tokens[ends]], clauses.passages[clauses.of_tokens[ends]]
        for key, passage in zip(keys.tolist(), passages.tolist(), strict=True):
            cued[key].add(passage)
        return cued

    def _go_together(self, subject: _Part, said: _Part, cued: _Cued) -> bool:
        """Whether someone says the one of the other, and it is no repeat: "work load: heavy workload"."""
        clauses, both = self._clauses, (subject.tokens, said.tokens)
        keys, said_keys = (set(clauses.keys[clauses.text.tokens[tokens]]) for tokens in both)
        words, said_words = (written(clauses, tokens) for tokens in both)
        is_repeat = keys & said_keys or words.replace(" ", "") in said_words
        return not is_repeat and any(said.passages & cued[key] for key in keys)

    def _topics(self) -> dict[int, _Part]:
        """The thing that many of a theme's cues name, if there is one. It is a noun, or mostly opens its clause."""
        clauses, roles = self._clauses, self._roles
        phrases = self._phrases(self._ends, LONGEST_PART)
        firsts, lasts = phrases.tokens[:, 0], phrases.tokens[:, -1]
        starts = firsts - (clauses.kinds[clauses.text.tokens[firsts - 1]] & Kind.ARTICLE.value > 0)
        opens = phrases.mean_of_wording(clauses.of_tokens[starts - 1] != clauses.of_tokens[starts])
        fits = (clauses.is_term & ~roles.judges & ~roles.is_quality)[phrases.tokens].all(axis=1)
        fits &= roles.is_thing[lasts] | roles.is_specific[phrases.tokens].any(axis=1) & (opens > SUBJECT_SHARE)
        scores = phrases.users * (1 + opens) * phrases.mean_of_wording(np.where(phrases.is_cut, CUT_SHORT, 1))
        return self._best_parts(phrases, scores * fits, TOPIC_SHARE)

    def _judgements(self) -> dict[int, _Part]:
        """What a theme's clauses most often say is wrong or right, if they agree; best, what no other theme says."""
        clauses, roles = self._clauses, self._roles
        judging = np.flatnonzero(roles.judges | roles.is_quality)
        own, wanted = (clauses.of_tokens[tokens] for tokens in (judging, self._matches.firsts))
        starts, stops = (np.searchsorted(own, wanted, side) for side in ("left", "right"))
        rows = np.repeat(np.arange(len(wanted)), stops - starts)
        tokens = judging[runs(starts, stops - starts)]
        near = np.abs(tokens - self._matches.firsts[rows]) <= LONGEST_PHRASE + 2
        phrases = self._phrases(Matches(self._matches.themes[rows], tokens, tokens).where(near), LONGEST_PART)
        is_bare = roles.is_quality[phrases.tokens].any(axis=1) & (phrases.is_content.sum(axis=1) < 2)
        fits = clauses.is_term[phrases.tokens].any(axis=1) & ~is_bare & self._agrees(phrases)
        merits = np.where(phrases.is_cut, CUT_SHORT, 1) * EACH_FILLER ** self._fillers(phrases)
        is_borrowed = (roles.cue_of[phrases.tokens] != NO_CUE).any(axis=1)
        merits *= np.where(is_borrowed, SAID_ELSEWHERE * (phrases.users >= FEWEST_BORROWERS), 1)
        return self._best_parts(phrases, phrases.users * phrases.mean_of_wording(merits) * fits, JUDGEMENT_SHARE)

    def _best_parts(self, phrases: Phrases, scores: Doubles, least_share: float) -> dict[int, _Part]:
        is_common = phrases.users >= np.maximum(least_share * self._reviews[phrases.themes], FEWEST_USERS)
        return {theme: self._part(phrases, row) for theme, row in phrases.best(scores * is_common).items()}

    def _scores(self, phrases: Phrases, shares: Doubles) -> Doubles:
        """`shares` sets each token's uses in its theme against those of the theme's commonest term."""
        merits = self._merits_as_opinions(phrases) * self._merits_as_wholes(phrases)
        merits *= np.where(shares.max(axis=1) >= CENTRAL_SHARE, 1, OFF_CENTRE)
        merits *= np.where((self._roles.is_specific[phrases.tokens] & (shares < MINOR_SHARE)).any(axis=1), NARROWS, 1)
        return np.maximum(phrases.users - CHANCE_USERS, LONE_USER) ** USERS_POWER * phrases.mean_of_wording(merits)

    def _merits_as_opinions(self, phrases: Phrases) -> Doubles:
        clauses, roles = self._clauses, self._roles
        judges, describes = (marks[phrases.tokens].any(axis=1) for marks in (roles.judges, roles.is_quality))
        merits = np.select(
            [phrases.is_verdict.any(axis=1), judges, describes], [GIVES_VERDICT, SAYS_WHAT, DESCRIBES], 1
        )
        merits = np.where(self._agrees(phrases), merits, 1)
        opinions = (clauses.values[phrases.tokens] * phrases.inside).sum(axis=1) * self._opinion
        merits *= np.where(judges & (opinions > 0) & (opinions < CLEAR_OPINION), FAINT, 1)
        is_rare = phrases.users < DENIAL_SHARE * self._reviews[phrases.themes] + 2
        merits *= np.where(phrases.is_negated & is_rare, RARE_DENIAL, 1)
        dissents = clauses.backdrops[clauses.of_tokens[phrases.tokens[:, 0]]] * self._opinion < 0
        return merits * np.where(phrases.mean_of_wording(dissents) >= DISSENTING_SHARE, DISSENT, 1)

    def _merits_as_wholes(self, phrases: Phrases) -> Doubles:
        has_thing = self._roles.is_thing[phrases.tokens].any(axis=1)
        words = (phrases.inside & self._clauses.is_term[phrases.tokens]).sum(axis=1) + phrases.is_negated
        merits = np.where(has_thing, NAMES_THING, 1) * np.select([words > 1, has_thing], [SEVERAL_WORDS, 1], LONE_WORD)
        merits *= np.select([phrases.is_fragment, phrases.is_cut], [FRAGMENT, CUT_SHORT], 1)
        return merits * EACH_FILLER ** self._fillers(phrases)

    def _agrees(self, phrases: Phrases) -> Mask:
        clauses = self._clauses
        denies_fault = phrases.is_negated & (
            clauses.kinds[clauses.text.tokens[phrases.tokens[:, -1]]] & Kind.FAULT.value > 0
        )
        return ((clauses.values[phrases.tokens] * phrases.inside).sum(axis=1) * self._opinion > 0) & ~denies_fault

    def _fillers(self, phrases: Phrases) -> Places:
        return (phrases.is_content & ~self._clauses.is_term[phrases.tokens] & ~phrases.is_verdict).sum(axis=1)

    def _term_uses(self, phrases: Phrases) -> tuple[Places, Places]:
        """In how many reviews a theme's cues match each token of each phrase, and each theme's commonest term."""
        clauses, ends = self._clauses, self._ends
        matched = KeyIndex(clauses.keys[clauses.text.tokens[ends.firsts]] + ends.themes)
        uses = np.append(count_reviews(matched.indices.astype(np.intp), reviews_at(clauses, ends.firsts)), 0)
        most = np.zeros(len(self._reviews), np.intp)
        np.maximum.at(most, ends.themes, uses[matched.indices])
        own = clauses.keys[clauses.text.tokens[phrases.tokens]] + phrases.themes[:, None]
        return uses[matched.find(own.ravel("F"))].reshape(own.shape, order="F"), most


def _some_of_each(matches: Matches, clauses: Clauses) -> Matches:
    """The matches in up to MOST_CLAUSES of each theme's, evenly spread, by theme."""
    matches = matches.where(np.lexsort((matches.firsts, matches.themes)))
    themes, own = matches.themes, clauses.of_tokens[matches.firsts]
    is_first = (np.diff(own, prepend=-1) != 0) | (np.diff(themes, prepend=-1) != 0)
    ranks, counts = np.cumsum(is_first), np.bincount(themes, is_first)[themes]
    ranks -= ranks[np.searchsorted(themes, themes)]
    return matches.where(ranks * MOST_CLAUSES % counts < MOST_CLAUSES)
