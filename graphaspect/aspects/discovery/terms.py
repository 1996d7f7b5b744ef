"""The terms among which aspects are discovered: a text's common stems and noun phrases, and where each occurs."""

from dataclasses import dataclass

import numpy as np

from graphaspect.aspects.discovery.word_classes import Neighbours, are_words
from graphaspect.aspects.discovery.words import Words
from graphaspect.runtime.arrays import Doubles, Ints, Mask, Places
from graphaspect.text import CONTRAST, STOP, Parsed
from graphaspect.text.rules import rules_of

# Chosen on model-labelled validation sentences.
MOST_TERMS = 1000
FEWEST_REVIEWS = 4  # that use a term
PHRASE_SHARE = 0.5  # two terms are a phrase if the rarer one stands so in this share of its uses
FEWEST_PHRASES = 6
LONGEST_PHRASE = 3  # tokens
# Set on French reviews, read as a language with no stop list.
SHORT_WORD, COMMON_WORD_LENGTH, COMMON_WORD_SHARE = 3, 4, 0.001  # letters, letters, and a share of all tokens


class Tokens(Neighbours):
    """What each token of a text is to discovery."""

    def __init__(self, text: Parsed, opinions: Words) -> None:
        super().__init__(text)
        words = self.words
        self.sentences = np.cumsum(self.opens_sentence, dtype=np.int32) - 1
        self.is_content = (are_words(text) & (text.flags & STOP == 0))[text.tokens] & ~self.among(words.articles)
        if "stop_words" not in rules_of(text.language):
            self.is_content &= ~_seem_stop_words(text)[text.tokens]
        self.is_verdict = np.bincount(self.stems, self.among(words.verdicts))[self.stems] > 0  # with "amazingly"
        self.is_opinion = self.among(opinions) | self.is_verdict | self.qualities()
        self.is_never = self.among(words.never) | self.is_verdict
        turns = self.among(words.conjunctions) | self.flagged(CONTRAST)
        self.clauses = np.cumsum(~self.joined | turns, dtype=np.int32)

    @property
    def is_pointed_at(self) -> Mask:
        """The token has a word such as "this"."""
        words = self.words
        points = self.among(words.demonstratives) | self.among(words.opening_demonstratives) & ~self.joined
        return self.after(points) | self.before(self.among(words.late_demonstratives))


def _seem_stop_words(text: Parsed) -> Mask:
    """Where no list names them, function words are those that are short for how common they are."""
    lengths, shares = np.fromiter(map(len, text.spellings), np.int32), np.bincount(text.tokens) / len(text.tokens)
    return (lengths <= SHORT_WORD) | (lengths <= COMMON_WORD_LENGTH) & (shares >= COMMON_WORD_SHARE)


@dataclass(frozen=True)
class Uses:
    """Each use of a term, in the order of the text. Terms are numbered by content, the commonest first."""

    terms: Places
    firsts: Places  # token
    lasts: Places

    @property
    def term_count(self) -> int:
        return int(self.terms.max(initial=-1)) + 1

    def count(self, marked: Mask) -> Doubles:
        """How many of each term's uses are marked."""
        return np.bincount(self.terms[marked], minlength=self.term_count).astype(np.float64)

    def share(self, marked: Mask) -> Doubles:
        return self.count(marked) / np.bincount(self.terms)

    def where(self, kept: Mask) -> "Uses":
        return Uses(self.terms[kept], self.firsts[kept], self.lasts[kept])


def common_terms(tokens: Tokens) -> Uses:
    """The uses of the commonest terms. A phrase takes the place of its words."""
    text, places = tokens.text, np.flatnonzero(tokens.is_content)
    # "Reason" is never an aspect, but "reasonable" may be a seed: they are two terms, although they share a stem.
    uses = Uses(2 * tokens.stems[places] + tokens.is_never[places], places, places)
    for _ in range(LONGEST_PHRASE - 1):
        uses = _with_phrases(uses, tokens)
    reviews = _distinct(uses, text.sentence_reviews[tokens.sentences[uses.firsts]])
    common = np.argsort(-reviews, kind="stable")[: min(MOST_TERMS, np.count_nonzero(reviews >= FEWEST_REVIEWS))]
    numbers = np.full(uses.term_count, -1)
    numbers[common] = np.arange(len(common))
    return Uses(numbers[uses.terms], uses.firsts, uses.lasts).where(numbers[uses.terms] >= 0)


def _distinct(uses: Uses, owners: Ints) -> Places:
    """How many different owners, such as reviews, use each term."""
    pairs = np.sort(owners.astype(np.int64) * uses.term_count + uses.terms)
    return np.bincount(pairs[np.diff(pairs, prepend=-1) > 0] % max(uses.term_count, 1), minlength=uses.term_count)


def _with_phrases(uses: Uses, tokens: Tokens) -> Uses:
    """The uses, with those that mostly stand side by side, or around a word such as "of", joined into one."""
    words, size = tokens.words, uses.term_count
    ends, gaps = uses.lasts[:-1], uses.firsts[1:] - uses.lasts[:-1] - 1
    linked = (gaps == 1) & tokens.before(tokens.among(words.linkers))[ends]
    fits = (
        ((gaps == 0) | linked) & tokens.joined[uses.firsts[1:]] & (uses.lasts[1:] - uses.firsts[:-1] < LONGEST_PHRASE)
    )
    is_verdict, is_never = tokens.is_verdict[uses.firsts], tokens.is_never[uses.firsts]
    fits &= ~is_verdict[:-1] & ~is_verdict[1:] & ~(linked & is_never[:-1]) & (uses.terms[:-1] != uses.terms[1:])
    lefts = np.flatnonzero(fits)
    left, right = uses.terms[lefts], uses.terms[lefts + 1]
    # A linker is part of the phrase: the pair's number says which.
    between = np.where(linked[lefts], tokens.stems[ends[lefts] + 1] + 1, 0)
    _, pairs, counts = np.unique((between * size + left) * size + right, return_inverse=True, return_counts=True)
    totals = np.bincount(uses.terms)
    shares = counts[pairs] / np.minimum(totals[left], totals[right])
    strengths = np.zeros(len(uses.terms) + 1)
    strengths[lefts + 1] = counts[pairs] * ((counts[pairs] >= FEWEST_PHRASES) & (shares >= PHRASE_SHARE))
    # Of two pairs that overlap, the commoner is taken.
    taken = (strengths[lefts + 1] > strengths[lefts]) & (strengths[lefts + 1] >= strengths[lefts + 2])
    terms, lasts, kept = uses.terms.copy(), uses.lasts.copy(), np.ones(len(uses.terms), bool)
    terms[lefts[taken]], lasts[lefts[taken]] = size + pairs[taken], uses.lasts[lefts[taken] + 1]
    kept[lefts[taken] + 1] = False
    return Uses(terms, uses.firsts, lasts).where(kept)
