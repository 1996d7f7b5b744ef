"""Finds the sentences whose words crowd in one item's reviews, or in one period's."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from graphaspect.runtime.arrays import Doubles, Ints, Places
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


def burst_sentences(texts: Iterable[Parsed], groupings: list[Ints], most: int) -> Sentences:
    """The `most` sentences with the most surprising terms or pairs, in order.

    The texts are consecutive stretches of the reviews, and a grouping has each review's group.
    """
    table, wordings, sentences = _wordings(texts)
    uses, surprises = np.bincount(wordings), np.zeros(len(table.reviews))
    kept = np.flatnonzero(((uses >= FEWEST_REVIEWS) & (uses <= MOST_USES)).take(wordings))
    ordered = np.sort(wordings[kept].astype(np.int64) << 32 | sentences[kept])  # far quicker than an argsort
    bounds = np.append(np.flatnonzero(np.diff(ordered >> 32, prepend=-1)), len(ordered))
    sentences, lengths = (ordered & 0xFFFFFFFF).astype(np.int32), table.stops - table.starts
    reviews = table.reviews[sentences].astype(np.int32, copy=False)
    for groups in groupings:
        shares = np.bincount(groups[table.reviews], lengths) / max(lengths.sum(), 1)
        own = groups.astype(np.int32)[reviews]
        _raise_surprises(bounds, sentences, reviews, own, shares, np.zeros(len(shares), np.int32), surprises)
    found = np.flatnonzero(surprises >= LEAST_SURPRISE)
    found = np.sort(found[np.argsort(-surprises[found], kind="stable")[:most]])
    return Sentences(*(column[found] for column in table))


def _wordings(texts: Iterable[Parsed]) -> tuple[Sentences, Ints, Ints]:
    """All sentences, a number for each use of a term or of two in a row, and its sentence. Names are left out."""
    terms, parts, past_reviews, past_sentences = KeyIndex(np.zeros(0, np.int64)), [], 0, 0
    for text in texts:
        is_term = (text.flags & STOP == 0) & (word_kinds(text, text.language) & Kind.FILLER.value == 0)
        places, count = np.flatnonzero(is_term.take(text.tokens)), len(text.sentence_starts)
        own = np.repeat(np.arange(count, dtype=np.int32) + past_sentences, np.diff(text.sentence_bounds))[places]
        follows = (np.diff(places, prepend=0) <= GAP) & (np.diff(own, prepend=-1) == 0)
        uses = (
            terms.add(term_keys(text, text.language))[text.tokens[places]],
            own,
            follows,
            text.marks[places] & CAPITAL,
        )
        parts.append((*uses, text.sentence_reviews + past_reviews, text.sentence_starts, text.sentence_stops))
        past_reviews, past_sentences = past_reviews + len(text.review_bounds) - 1, past_sentences + count
    numbers, sentences, follows, capitals, *table = map(np.concatenate, zip(*parts, strict=True))
    is_plain = (np.bincount(numbers, capitals) < NAME_SHARE * np.bincount(numbers)).take(numbers)
    firsts = np.flatnonzero(follows[1:] & is_plain[1:] & is_plain[:-1])
    pairs = KeyIndex(numbers[firsts].astype(np.int64) << 32 | numbers[firsts + 1]).indices + len(terms.keys)
    return Sentences(*table), np.append(numbers[is_plain], pairs), np.append(sentences[is_plain], sentences[firsts])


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
