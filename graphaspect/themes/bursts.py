"""Finds the sentences whose words crowd in one item's reviews, or in one period's."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from graphaspect.runtime.arrays import Bytes, Doubles, Ints, Mask, Places
from graphaspect.runtime.gather import gather, places_where
from graphaspect.runtime.kernel import kernel
from graphaspect.text import STOP, Parsed
from graphaspect.text.keys import KeyIndex
from graphaspect.text.scanner import CAPITAL
from graphaspect.themes.terms import NAME_SHARE
from graphaspect.themes.words import Kind, term_keys, word_kinds

# All set on model-written complaints planted in a large store of real reviews.
GAP = 3  # tokens from one term of a pair to the next
FEWEST_REVIEWS = 4  # of a group, that have a term or a pair
LEAST_SHARE = 0.1  # of its uses, that are theirs
LEAST_SURPRISE = 12.0  # the Poisson log likelihood ratio of their number
MOST_USES = 400  # in all; a commoner matter is found among all reviews


class Sentences(NamedTuple):
    reviews: Ints
    starts: Ints  # characters
    stops: Ints


class _Uses(NamedTuple):
    terms: Ints
    sentences: Ints
    follows: Mask  # it comes soon after the one before


def burst_sentences(texts: Iterable[Parsed], groupings: list[Ints], most: int) -> Sentences:
    """The `most` sentences with the most surprising terms or pairs, in order.

    The texts are consecutive stretches of the reviews, and a grouping has each review's group.
    """
    table, wordings, sentences = _wordings(texts)
    surprises, lengths = np.zeros(len(table.reviews)), table.stops - table.starts
    bounds = np.flatnonzero(np.diff(wordings, prepend=np.int32(-1), append=np.int32(-1)))
    reviews = gather(table.reviews, sentences)
    for groups in groupings:
        shares = np.bincount(groups[table.reviews], lengths) / max(lengths.sum(), 1)
        own = gather(groups.astype(np.int32), reviews)
        _raise_surprises(bounds, sentences, reviews, own, shares, np.zeros(len(shares), np.int32), surprises)
    found = np.flatnonzero(surprises >= LEAST_SURPRISE)
    found = np.sort(found[np.argsort(-surprises[found], kind="stable")[:most]])
    return Sentences(*(column[found] for column in table))


def _wordings(texts: Iterable[Parsed]) -> tuple[Sentences, Ints, Ints]:
    """All sentences; and a number and a sentence for each use of a term, or of two in a row, in order of both.

    Names are left out, and so is what is too rare or too common. Each stretch is kept apart, to save memory.
    """
    table, stretches, is_plain = _terms(texts)
    pairs, parts = KeyIndex(np.zeros(0, np.int64)), []
    while stretches:
        numbers, sentences, follows = stretches.pop()
        plain = gather(is_plain, numbers)
        firsts = np.flatnonzero(follows[1:] & plain[1:] & plain[:-1])
        own = pairs.add(numbers[firsts].astype(np.int64) << 32 | numbers[firsts + 1]) + np.int32(len(is_plain))
        parts += [(numbers, sentences), (own, sentences[firsts])]
    uses = np.zeros(len(is_plain) + len(pairs.keys), np.intp)
    del pairs
    for numbers, _ in parts:
        np.add.at(uses, numbers, 1)
    is_kept, codes = (uses >= FEWEST_REVIEWS) & (uses <= MOST_USES), []
    is_kept[: len(is_plain)] &= is_plain
    while parts:
        numbers, sentences = parts.pop()
        kept = places_where(is_kept, numbers)
        codes.append(numbers[kept].astype(np.int64) << 32 | sentences[kept])
    ordered = np.concatenate(codes)
    ordered.sort()  # far quicker than an argsort
    return table, (ordered >> 32).astype(np.int32), ordered.astype(np.int32)


def _terms(texts: Iterable[Parsed]) -> tuple[Sentences, list[_Uses], Mask]:
    """All sentences, each stretch's uses of terms, and whether each term is no name."""
    terms, tables, stretches, counts = KeyIndex(np.zeros(0, np.int64)), [], [], []
    past_reviews = past_sentences = 0
    for text in texts:
        is_term = (text.flags & STOP == 0) & (word_kinds(text, text.language) & Kind.FILLER.value == 0)
        of_words, size = terms.add(term_keys(text, text.language)), len(text.tokens)
        uses = _Uses(np.empty(size, np.int32), np.empty(size, np.int32), np.empty(size, np.bool_))
        of_spellings = np.zeros((2, len(of_words)), np.int32)
        tokens = text.tokens, text.marks, text.sentence_bounds
        found = _list_uses(*tokens, is_term, of_words, past_sentences, *uses, of_spellings)
        stretches.append(_Uses._make(column[:found].copy() for column in uses))
        counts.append(np.vstack([of_words, of_spellings]))
        tables.append((text.sentence_reviews + past_reviews, text.sentence_starts, text.sentence_stops))
        past_reviews += len(text.review_bounds) - 1
        past_sentences += len(text.sentence_starts)
    numbers, totals, capitals = np.hstack(counts)
    is_plain = np.bincount(numbers, capitals) < NAME_SHARE * np.bincount(numbers, totals)
    return Sentences(*map(np.concatenate, zip(*tables, strict=True))), stretches, is_plain


@kernel()
def _list_uses(
    tokens: Ints,
    marks: Bytes,
    bounds: Ints,
    is_term: Mask,
    of_words: Ints,
    past_sentences: int,
    numbers: Ints,
    sentences: Ints,
    follows: Mask,
    counts: Ints,
) -> int:
    """Fill in `_Uses`, and return how many there are. `counts` gets each distinct token's, and those with a capital."""
    found = np.uintp(0)
    for sentence in range(len(bounds) - 1):
        gap = GAP + 1
        for at in range(np.uintp(bounds[sentence]), np.uintp(bounds[sentence + 1])):
            word = np.uint32(tokens[at])
            numbers[found], sentences[found], follows[found] = of_words[word], past_sentences + sentence, gap <= GAP
            counts[0, word] += is_term[word]
            counts[1, word] += is_term[word] & (marks[at] & CAPITAL > 0)
            found += np.uintp(is_term[word])
            gap = 1 if is_term[word] else gap + 1
    return int(found)


@kernel()
def _raise_surprises(
    bounds: Places, sentences: Ints, reviews: Ints, groups: Ints, shares: Doubles, counts: Ints, surprises: Doubles
) -> None:
    """Give each sentence the surprise of its most crowded wording. Uses are in order of wording, then of sentence."""
    for wording in range(len(bounds) - 1):
        first, stop = bounds[wording], bounds[wording + 1]
        least, review = max(LEAST_SHARE * (stop - first), FEWEST_REVIEWS), -1
        for use in range(first, stop):
            counts[groups[use]] += reviews[use] != review
            review = reviews[use]
        for use in range(first, stop):
            count, expected = counts[groups[use]], (stop - first) * shares[groups[use]]
            if count >= least and count >= expected:
                surprise = count * np.log(count / expected) - count + expected
                surprises[sentences[use]] = max(surprises[sentences[use]], surprise)
        for use in range(first, stop):
            counts[groups[use]] = 0
