"""What the way a term is used says of it: whether it names a thing that people judge, or can be no aspect."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from graphaspect.aspects.discovery.terms import Tokens, Uses
from graphaspect.runtime.arrays import Doubles, Mask, Places
from graphaspect.text import parse
from graphaspect.text.phrases import NO_MATCH, Phrases
from graphaspect.text.scanner import CAPITAL, SHOUTED

# Chosen on model-labelled validation sentences.
JUDGED_WEIGHT = 2  # of a judged use, beside 1 for any use as a noun
NOUN_POWER = 0.7  # salience is a geometric mean of those uses, with this weight, and of all uses
QUALITY_WEIGHT = 0.5  # of each use of a word that isn't a noun itself but has one, as "clean" has "cleanliness"
# Set by reading the terms of a dozen corpora.
NOUN_SHARE = 0.14  # of a noun's uses are plainly a noun's
CLEAR_NOUN_SHARE = 0.25  # the same for an opinion word, such as "noise", and for one spelling among a stem's
TELLING_SHARE = 0.1  # if fewer of all uses are, the language's lists tell too little, and any term may be a noun
PSEUDO_USES = 2  # added to a term's uses in those shares
POINTED_SHARE, POINTED_SENTENCES = 0.035, 0.004  # "this hotel": its share of the term's uses, and of all sentences
MUCH_POINTED_SHARE, FEWEST_POINTED = 0.1, 6  # for a rarer term
NAME_CAPITALS = 0.33  # how much oftener than other words a proper name has a capital inside a sentence
ONE_ITEM_SHARE, SMALL_ITEM_SHARE = (
    0.9,
    0.4,
)  # an item has that much of a term's uses, with at most this much of the text
WHOLE_NAME_SHARE = 0.3  # of a term's uses stand in an item's whole name, as "direct" does in "Direct Assurance"
CLASH_SHARE = 0.25  # a seed is written "=word" if barred words of the same stem have this share of its uses
OPINION_WEIGHT = 0.5  # of the uses of a word such as "overpriced" count as judged, since it is a judgement itself
SHORTEST_ROOT = 5  # letters that an adjective shares with its noun


@dataclass(frozen=True)
class Evidence:
    """A value for each term."""

    seeds: list[str]  # how it is written as a seed
    names: list[str]  # what an aspect is called if this term leads it
    salience: Doubles  # how often it is a thing that is judged; 0 for what can lead no aspect
    judged: Doubles  # uses with an opinion beside them
    is_barred: Mask  # it is no seed either


def weigh_terms(tokens: Tokens, uses: Uses, item_names: list[str], language: str) -> Evidence:
    as_noun, as_judged = _noun_uses(tokens, uses)
    totals, nouns, judged = np.bincount(uses.terms), uses.count(as_noun), uses.count(as_judged)
    is_opinion = uses.share(tokens.is_opinion[uses.lasts]) > 0.5
    # "Flimsy near the seam" makes no noun of "near": judged uses only add to those that are plainly a noun's.
    shares = (nouns + np.minimum(judged, nouns) / 2) / (totals + PSEUDO_USES)
    is_noun = shares >= np.where(is_opinion, CLEAR_NOUN_SHARE, NOUN_SHARE)
    is_barred = uses.share(tokens.is_never[uses.firsts] & tokens.is_never[uses.lasts]) > 0.5
    is_barred |= _is_reviewed_thing(tokens, uses, is_opinion) | _is_name(tokens, uses, item_names, language)
    is_barred |= ~is_noun & (uses.share(_are_adverbs(tokens)[uses.lasts]) > 0.5)

    forms, once = _Forms(tokens, uses), np.ones(len(uses.terms))
    spellings, noun_forms = forms.commonest(once), forms.commonest(np.where(as_noun, 1, 1e-3))
    names = [forms.spelled(form) for form in noun_forms]
    has_noun = forms.count(once * as_noun)[noun_forms] >= CLEAR_NOUN_SHARE * (
        forms.count(once)[noun_forms] + 2 * PSEUDO_USES
    )
    has_noun &= noun_forms != spellings
    qualities = _quality_nouns(tokens)
    for term in np.flatnonzero(is_opinion & ~is_noun).tolist():
        root = names[term][: max(SHORTEST_ROOT, len(names[term]) - 2)]
        if len(root) >= SHORTEST_ROOT and (noun := next((noun for noun in qualities if noun.startswith(root)), None)):
            names[term], has_noun[term] = noun, True
    weighed = (nouns + JUDGED_WEIGHT * judged) ** NOUN_POWER * totals ** (1 - NOUN_POWER)
    salience = np.where(is_noun, weighed, QUALITY_WEIGHT * totals * has_noun) * ~is_barred
    salience[uses.share(tokens.among(tokens.words.weak)[uses.firsts] & (uses.firsts == uses.lasts)) > 0.5] = 0

    clashes = np.bincount(tokens.stems, tokens.is_never)[tokens.stems[uses.firsts]] * (uses.firsts == uses.lasts)
    is_exact = uses.share(clashes > CLASH_SHARE * totals[uses.terms]) > 0.5
    seeds = [("=" if exact else "") + forms.spelled(form) for form, exact in zip(spellings, is_exact, strict=True)]
    judged = np.maximum(judged, OPINION_WEIGHT * totals * is_opinion)
    return Evidence(seeds, names, salience, judged, is_barred)


class _Forms:
    """The ways in which terms are spelled, numbered by content."""

    def __init__(self, tokens: Tokens, uses: Uses) -> None:
        self._text, self._uses = tokens.text, uses
        first, last = (self._text.spelling_keys[self._text.tokens[ends]] for ends in (uses.firsts, uses.lasts))
        keys = first + 31 * last + uses.terms
        _, self._examples, self._of_uses = np.unique(keys, return_index=True, return_inverse=True)

    def count(self, weights: Doubles) -> Doubles:
        return np.bincount(self._of_uses, weights).astype(np.float64)

    def commonest(self, weights: Doubles) -> Places:
        """Each term's form whose uses weigh most."""
        terms = self._uses.terms[self._examples]
        order = np.lexsort((self.count(weights).round(6), terms))
        return order[np.cumsum(np.bincount(terms)) - 1]

    def spelled(self, form: int) -> str:
        use = self._examples[form]
        return self._text.written(np.arange(self._uses.firsts[use], self._uses.lasts[use] + 1)).removesuffix("'s")


def _noun_uses(tokens: Tokens, uses: Uses) -> tuple[Mask, Mask]:
    """The uses that are plainly a noun's ("the long cable"), and the judged ones ("flimsy cable", "cable is")."""
    words = tokens.words
    opened = tokens.after(tokens.among(words.articles | words.demonstratives))
    closed = np.ones(len(uses.terms), bool)
    if words.nouns_come_last:
        opened |= tokens.after(opened & tokens.is_content)
        closed = ~tokens.before(tokens.is_content)[uses.lasts]
    describes = ~tokens.among(words.intensifiers)  # "super rapide" makes no noun
    opened |= tokens.after(tokens.is_verdict & describes)
    is_subject = tokens.subjects(tokens.is_opinion)[uses.lasts]
    is_marked = tokens.marked_nouns(tokens.is_opinion)[uses.lasts]
    is_described = tokens.after(tokens.is_opinion & tokens.is_content & describes)[uses.firsts] & closed
    as_noun = opened[uses.firsts] & closed | is_marked
    if tokens.text.language != "en" and as_noun.mean() < TELLING_SHARE:
        as_noun |= ~tokens.is_opinion[uses.lasts]
    return as_noun, is_subject | is_described


def _are_adverbs(tokens: Tokens) -> Mask:
    endings = tuple(tokens.words.adverb_endings)
    return np.array([word.endswith(endings) for word in tokens.text.spellings], bool)[tokens.text.tokens]


def _is_reviewed_thing(tokens: Tokens, uses: Uses, is_opinion: Mask) -> Mask:
    """People say "this hotel", but "the room". A phrase with that noun, such as "budget hotel", is the same thing."""
    pointed = tokens.is_pointed_at[uses.firsts]
    counts, shares = uses.count(pointed), uses.share(pointed)
    is_common = counts >= POINTED_SENTENCES * len(tokens.text.sentence_starts)
    found = (
        (counts >= FEWEST_POINTED) & (shares >= np.where(is_common, POINTED_SHARE, MUCH_POINTED_SHARE)) & ~is_opinion
    )
    nouns = tokens.stems[uses.lasts if tokens.words.nouns_come_last else uses.firsts]
    return found | (uses.share(np.isin(nouns, nouns[found[uses.terms] & (uses.firsts == uses.lasts)])) > 0.5)


def _is_name(tokens: Tokens, uses: Uses, item_names: list[str], language: str) -> Mask:
    """Proper names, an item's whole name, and the words of one small item alone."""
    text, distinct = tokens.text, sorted(set(item_names))
    inside = ~tokens.opens_sentence[uses.firsts]
    has_capital = text.marks[uses.firsts] & (CAPITAL | SHOUTED) == CAPITAL
    capitals = uses.count(inside & has_capital) / (uses.count(inside) + 1)
    capitals = (capitals - np.median(capitals)) * (not tokens.words.capitalises_nouns)

    names, keys = parse(distinct, language), text.spelling_keys[text.tokens[uses.firsts]]
    name_keys, bounds = names.spelling_keys[names.tokens], names.token_bounds
    is_item = uses.share(np.isin(keys, name_keys[bounds[:-1][np.diff(bounds) == 1]])) > 0.5
    wholes = [name_keys[start:stop].tolist() for start, stop in pairwise(bounds) if stop - start > 1]
    is_item |= uses.share(Phrases(wholes, [True] * len(wholes)).match(text)[uses.firsts] != NO_MATCH) > WHOLE_NAME_SHARE
    is_in_name = uses.share(np.isin(keys, name_keys)) > 0.5

    numbers = {name: number for number, name in enumerate(distinct)}
    items = np.array([numbers[name] for name in item_names])[text.sentence_reviews[tokens.sentences[uses.firsts]]]
    small = np.bincount(items)[items] <= SMALL_ITEM_SHARE * len(items)
    pairs, counts = np.unique(items[small] * uses.term_count + uses.terms[small], return_counts=True)
    in_one = np.zeros(uses.term_count)
    np.maximum.at(in_one, pairs % uses.term_count, counts)
    is_local = in_one / (np.bincount(uses.terms) + 1) >= ONE_ITEM_SHARE
    return is_item | is_local | (capitals > np.where(is_in_name, NAME_CAPITALS / 2, NAME_CAPITALS))


def _quality_nouns(tokens: Tokens) -> list[str]:
    """The text's nouns such as "durability", the commonest first."""
    endings, counts = tuple(tokens.words.quality_endings), np.bincount(tokens.text.tokens).tolist()
    found = [
        (-count, word) for word, count in zip(tokens.text.spellings, counts, strict=True) if word.endswith(endings)
    ]
    return [word for _, word in sorted(found)]
