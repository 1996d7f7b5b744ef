"""The phrases that stand around some words of each theme, and how many reviews use each."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from graphaspect.runtime.arrays import Doubles, Ints, Keys, Mask, Places
from graphaspect.runtime.gather import gather, places_where
from graphaspect.text import NEGATION, STOP
from graphaspect.text.keys import KeyIndex
from graphaspect.text.language import COPULA
from graphaspect.text.negation import late_negations
from graphaspect.themes.clauses import Clauses
from graphaspect.themes.cues import Matches
from graphaspect.themes.words import Kind

# Of the factors on a phrase's fluency, set by reading the names of real themes.
CLIPPED, CUT, EACH_STOP_WORD, PLAIN_POWER = 0.2, 0.6, 0.7, 0.35
LED_SHARE, LED = 0.4, 0.05  # of a fragment's uses, that follow a verb's lead or a number; and its factor


@dataclass(frozen=True)
class Phrases:
    """Stretches of clauses, a row for each. A short one repeats its last token."""

    themes: Ints
    tokens: Places  # [phrase, place]
    inside: Mask  # likewise: no repeat
    is_content: Mask  # likewise
    is_verdict: Mask  # likewise
    is_negated: Mask
    is_cut: Mask  # it begins or ends within a run of terms, as "black" does in "black bar", or drops its "not"
    is_fragment: Mask  # such words often follow what they need: "(had to) pay extra", "(1) hour to deliver"
    wordings: Places  # the same for phrases with the same terms, in any order: "thin walls", "walls were thin"
    users: Places  # reviews with its wording
    fluency: Doubles  # how often just its words are written, and as a whole; the fewer stop words, the more it is

    def best(self, scores: Doubles) -> dict[int, int]:
        """Each theme's commonest phrase of its best wording, if any scores above 0."""
        highest = np.zeros(self.themes.max(initial=0) + 1)
        np.maximum.at(highest, self.themes, scores)
        rows = np.flatnonzero((scores > 0) & (scores == highest[self.themes]))
        rows = rows[np.lexsort((-self.fluency[rows], self.themes[rows]))]
        rows = rows[np.diff(self.themes[rows], prepend=-1) > 0]
        return dict(zip(self.themes[rows].tolist(), rows.tolist(), strict=True))

    def mean_of_wording(self, values: "Doubles | Mask") -> Doubles:
        return _mean_by(self.wordings, values)

    def firsts_of_wording(self, row: int) -> Places:
        """Where each phrase with this one's wording begins."""
        order, bounds = self._by_wording
        return self.tokens[order[bounds[self.wordings[row]] : bounds[self.wordings[row] + 1]], 0]

    @cached_property
    def _by_wording(self) -> tuple[Places, Places]:
        return np.argsort(self.wordings), np.append(0, np.cumsum(np.bincount(self.wordings)))

    def own_tokens(self, row: int) -> Places:
        return self.tokens[row][self.inside[row]]


@dataclass(frozen=True)
class Edges:
    """Where a sample's phrases can begin and end. All but the last have a value for each token."""

    opens: Mask
    closes: Mask
    goes_on: Mask  # it continues a run of terms; there is one more, for the end
    plainness: Doubles  # for each distinct token: its share of its term's uses


def find_edges(clauses: Clauses) -> Edges:
    text, kinds = clauses.text, clauses.kinds
    is_content, is_negation = text.flags & STOP == 0, gather(text.flags & NEGATION > 0, text.tokens)
    opens = gather(is_content | (kinds & Kind.OPENER.value > 0), text.tokens) | is_negation
    closes = gather(is_content, text.tokens)
    closers = places_where(kinds & Kind.CLOSER.value > 0, text.tokens)
    closes[closers] = _is_particle(clauses, closers)
    helpers = np.flatnonzero(is_negation[1:])
    helpers = helpers[kinds[text.tokens[helpers]] & Kind.AUXILIARY.value > 0]
    opens[helpers], opens[helpers + 1] = True, False  # "does not close", never "not close"
    needs_lead, can_end = late_negations(text, clauses.polarity.negated)
    opens[needs_lead], closes[can_end] = False, True  # "ne tient pas ses promesses", "충전이 되지 않아요"
    uses, synonyms = np.bincount(text.tokens), numbered(clauses.keys)
    goes_on = np.append(clauses.polarity.extends & clauses.is_term, False)
    return Edges(opens, closes, goes_on, uses / np.bincount(synonyms, uses)[synonyms])


def phrases_around(matches: Matches, clauses: Clauses, edges: Edges, longest: int) -> Phrases:
    spans = _spans_around(matches, clauses, edges, longest)
    # A place's values lie together in memory, which makes sums over a phrase's few places many times quicker.
    places = spans.firsts + np.arange(longest)[:, None]
    tokens, inside = np.minimum(places, spans.lasts).T, (places <= spans.lasts).T
    text, words = clauses.text, clauses.text.tokens[tokens].astype(np.intp)
    flags, kinds = text.flags[words], clauses.kinds[words]
    is_content = inside & (flags & STOP == 0)
    is_verdict = inside & (kinds & Kind.VERDICT.value > 0)
    is_negated = (flags & NEGATION > 0).any(axis=1)
    is_cut = edges.goes_on[spans.lasts + 1] | (edges.goes_on[spans.firsts] & clauses.is_term[spans.firsts - 1])
    before, is_inner = (
        text.tokens[spans.firsts - 1],
        clauses.of_tokens[spans.firsts - 1] == clauses.of_tokens[spans.firsts],
    )
    follows_negation = is_inner & (text.flags[before] & NEGATION > 0)
    drops_negation = (follows_negation | (clauses.polarity.negated[spans.firsts] > 0)) & ~is_negated
    is_cut |= drops_negation

    salt, reviews = spans.themes.astype(np.int64) << 4, reviews_at(clauses, spans.firsts)
    terms = (clauses.keys[words] * (is_content & ~is_verdict)).sum(axis=1)
    # "Cancelled my order" is a complaint, and "cancel my order" none.
    has_opinion = ~is_negated & (clauses.polarity.valences[tokens] != 0).any(axis=1)
    wordings = numbered(terms + salt + is_negated + 2 * is_verdict.any(axis=1) + 4 * drops_negation + 8 * has_opinion)
    spellings = numbered((text.spelling_keys[words] * inside * np.arange(1, 2 * longest, 2)).sum(axis=1) + salt)
    users, spellers = (count_reviews(numbers, reviews)[numbers] for numbers in (wordings, spellings))
    is_led = (clauses.kinds[before] & Kind.VERB_LEAD.value > 0) | ~np.isnan(text.numbers[before])
    has_object = inside[:, 1] & (kinds[:, 1] & Kind.ARTICLE.value > 0) & ~is_negated  # so it begins with a verb
    is_fragment = has_object & ~has_opinion | (_mean_by(spellings, is_led & is_inner & ~is_negated) >= LED_SHARE)
    follows_opener = clauses.kinds[before] & Kind.OPENER.value > 0
    is_clipped = follows_opener | _is_particle(clauses, spans.lasts + 1)  # "many ads", "rip"
    is_clipped |= (flags[:, 0] & NEGATION > 0) & (kinds[:, 1] & Kind.VERB_LEAD.value > 0)  # "not to drink"
    faults = np.select([is_clipped, is_cut], [CLIPPED, CUT], 1)
    wholeness = _mean_by(spellings, faults) * np.select([is_fragment, has_object], [LED, CLIPPED], 1)
    is_clumsy = inside & (flags & (STOP | COPULA) == STOP)
    is_clumsy &= kinds & (Kind.ARTICLE | Kind.OPENER | Kind.CLOSER).value == 0
    plainness = edges.plainness[words].min(axis=1) ** PLAIN_POWER  # "rude", not "surly"
    plainness[is_negated] *= _negation_shares(clauses, tokens[is_negated], wordings[is_negated], reviews[is_negated])
    fluency = spellers * wholeness * plainness * (EACH_STOP_WORD ** np.arange(longest + 1))[is_clumsy.sum(axis=1)]
    return Phrases(
        spans.themes, tokens, inside, is_content, is_verdict, is_negated, is_cut, is_fragment, wordings, users, fluency
    )


def _mean_by(numbers: Places, values: "Doubles | Mask") -> Doubles:
    return (np.bincount(numbers, values) / np.bincount(numbers))[numbers]


def _negation_shares(clauses: Clauses, tokens: Places, wordings: Places, reviews: Keys) -> Doubles:
    """The share of each wording's reviews that negate it as this phrase does. "Can't" and "cannot" count as one."""
    words = clauses.text.tokens[tokens]
    negates = (clauses.text.flags[words] & NEGATION > 0) | (clauses.kinds[words] & Kind.AUXILIARY.value > 0)
    negates &= np.diff(tokens, prepend=-1) > 0
    is_unable = (clauses.kinds[words] & Kind.INABILITY.value > 0).any(axis=1)
    negations = numbered(np.where(is_unable, 0, (clauses.keys[words] * negates).sum(axis=1)) + wordings)
    return count_reviews(negations, reviews)[negations] / count_reviews(wordings, reviews)[wordings]


def _spans_around(matches: Matches, clauses: Clauses, edges: Edges, longest: int) -> Matches:
    """Every stretch of a clause that holds a match, and begins and ends as a name can."""
    steps = np.arange(longest)[:, None]

    def reach(ends: Places, step: int, allowed: Mask) -> tuple[Places, Mask]:
        tokens = (ends + step * steps).clip(0, len(allowed) - 1)
        return tokens, allowed[tokens] & (clauses.of_tokens[tokens] == clauses.of_tokens[ends])

    firsts, can_open = reach(matches.firsts, -1, edges.opens)
    lasts, can_close = reach(matches.lasts, 1, edges.closes)
    rows, before = np.divmod(np.flatnonzero(can_open.T), longest)
    starts = firsts[before, rows]
    fits = can_close.take(rows, axis=1) & (lasts.take(rows, axis=1) < starts + longest)
    kept, after = np.divmod(np.flatnonzero(fits.T), longest)
    return Matches(matches.themes[rows[kept]], starts[kept], lasts[after, rows[kept]])


def _is_particle(clauses: Clauses, tokens: Places) -> Mask:
    """Whether each token ends a verb, as in "can't log in", and leads to no noun, as in "safe in the room"."""
    own, following = (clauses.text.tokens.take(at, mode="clip") for at in (tokens, tokens + 1))
    goes_on = clauses.of_tokens.take(tokens, mode="clip") == clauses.of_tokens.take(tokens + 1, mode="clip")
    opens_noun = (clauses.text.flags[following] & STOP == 0) | (clauses.kinds[following] & Kind.ARTICLE.value > 0)
    return (clauses.kinds[own] & Kind.CLOSER.value > 0) & ~(goes_on & opens_noun)


def numbered(keys: Keys) -> Places:
    return KeyIndex(keys).indices.astype(np.intp)


def reviews_at(clauses: Clauses, tokens: Places) -> Keys:
    return clauses.reviews[clauses.of_tokens[tokens]].astype(np.int64)


def count_reviews(numbers: Places, reviews: Keys) -> Places:
    """How many different reviews have each number."""
    return np.bincount(KeyIndex(reviews << 32 | numbers).keys & 0xFFFFFFFF)


def written(clauses: Clauses, tokens: Places) -> str:
    return clauses.text.written(tokens)
