"""What the estimator knows of each review: what its text says, and how it was rated."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from graphaspect.graph.cascade import normalised
from graphaspect.mentions.detection import Mentions
from graphaspect.mentions.opinions import Opinions
from graphaspect.mentions.polarity import Polarity
from graphaspect.runtime.arrays import Columns, Doubles, Floats, Ints, Keys, Mask, Places
from graphaspect.stars.ngrams import NgramSums
from graphaspect.stars.ridge import folds_of
from graphaspect.text import Parsed

# Both set by judgement.
BALANCE_SHRINKAGE = 4  # a pseudo-count, in strength of opinion, that keeps one word from deciding a review's balance
TOKENS_PER_STRENGTH = 5  # a review with no aspect is readable if it has a unit of opinion for every so many tokens


@dataclass(frozen=True)
class TextEvidence:
    """What reviews' texts say: a row for each review and, where there are columns, one for each aspect."""

    review_ids: Keys
    weights: Doubles  # how much of it is about each aspect
    readable: Mask  # it has an opinion that we can read
    tokens: Ints
    balance: Doubles  # of praise and complaint by the lexicon, from -1 to 1
    ngram_stars: Floats  # the n-grams' overall stars, less their mean
    five_star_score: Floats  # how much the n-grams speak for five stars
    ngram_gaps: Floats  # the n-grams' aspect stars, less the overall stars
    mass: Floats  # of its mentions
    sentiment: Floats  # summed over its mentions, by mass
    in_pros: Mask  # its pros name the aspect, other than to fault it
    in_cons: Mask  # its cons do, other than to praise it
    has_sides: Mask  # it has pros or cons
    praises: Mask
    faults: Mask
    mention_stars: Floats  # the mean of its mentions that have an opinion; NaN if none has

    def sides(self, rows: Places, aspect: int | slice = slice(None)) -> Floats:
        """By review and aspect: 1 if only its pros name it, -1 if only its cons do, and otherwise 0."""
        return self.in_pros[:, aspect][rows].astype(np.float32) - self.in_cons[:, aspect][rows]


@dataclass(frozen=True)
class Evidence:
    """Reviews' texts and ratings, a row for each review. NaN stands for not rated."""

    text: TextEvidence
    overall: Doubles
    given: Doubles  # [review, aspect]
    items: Keys  # small numbers, the same for reviews of the same item
    authors: Keys  # likewise

    @classmethod
    def unrated(cls, text: TextEvidence) -> Evidence:
        """The evidence of texts alone, each with an item and an author of its own."""
        numbers = np.arange(len(text.review_ids), dtype=np.int64)
        return cls(text, np.full(len(numbers), np.nan), np.full(text.mass.shape, np.nan), numbers, numbers)

    @cached_property
    def folds(self) -> Keys:
        return folds_of(self.text.review_ids)

    @cached_property
    def informed(self) -> Mask:
        """Whether each review has stars, a rating or an opinion that we can read."""
        return self.text.readable | np.isfinite(self.overall) | np.isfinite(self.given).any(axis=1)


def text_evidence(
    review_ids: Keys, text: Parsed, mentions: Mentions, polarity: Polarity, opinions: Opinions, ngrams: NgramSums
) -> TextEvidence:
    """A shard's mentions, opinions and n-grams, summed by review."""
    reviews, aspects, sentence_reviews = len(review_ids), ngrams.gaps.shape[1], text.sentence_reviews
    cells, tokens = mentions.reviews * np.int64(aspects) + mentions.aspects, np.diff(text.token_bounds)

    def by_aspect(of_mentions: np.ndarray) -> np.ndarray:
        return np.bincount(cells, of_mentions, reviews * aspects).reshape(reviews, -1)

    def by_review(of_tokens: Floats, of_sentences: Floats) -> np.ndarray:
        sums = np.bincount(sentence_reviews, of_sentences, reviews).astype(np.float64)
        sums[tokens > 0] += np.add.reduceat(of_tokens, text.token_bounds[:-1][tokens > 0])
        return sums

    weights = normalised(by_aspect(mentions.weights))
    strength = by_review(opinions.token_strengths, np.abs(opinions.sides))
    verdicts, sides = opinions.verdicts, opinions.sides[mentions.sentences]
    voiced = by_aspect(verdicts != 0)
    return TextEvidence(
        review_ids=review_ids,
        weights=weights,
        # A stray English word in another language's text is no reading of it.
        readable=(strength > 0) & weights.any(axis=1) | (strength > tokens / TOKENS_PER_STRENGTH),
        tokens=tokens,
        balance=by_review(polarity.valences, opinions.sides) / (strength + BALANCE_SHRINKAGE),
        ngram_stars=ngrams.overall,
        five_star_score=ngrams.five_stars,
        ngram_gaps=ngrams.gaps,
        mass=by_aspect(opinions.mass).astype(np.float32),
        sentiment=by_aspect(opinions.mass * opinions.sentiment).astype(np.float32),
        in_pros=by_aspect((sides > 0) & (verdicts >= 0)) > 0,
        in_cons=by_aspect((sides < 0) & (verdicts <= 0)) > 0,
        has_sides=np.bincount(sentence_reviews, opinions.sides != 0, reviews) > 0,
        praises=by_aspect(verdicts > 0) > 0,
        faults=by_aspect(verdicts < 0) > 0,
        mention_stars=(by_aspect(opinions.stars * (verdicts != 0)) / np.where(voiced, voiced, np.nan)).astype(
            np.float32
        ),
    )


def gather_evidence(shards: Iterable[TextEvidence], review_ids: Keys) -> tuple[TextEvidence, Places]:
    """The shards' rows in the order of the sorted `review_ids`, and the places of those rows in order of arrival."""
    gathered: Columns = {}
    places, done = np.empty(len(review_ids), np.intp), 0
    for shard in shards:
        rows = np.searchsorted(review_ids, shard.review_ids)
        places[done : done + len(rows)] = rows
        done += len(rows)
        # Copied out at once: a shard's small arrays would pin the far larger memory that was freed around them.
        for name, values in vars(shard).items():
            if name not in gathered:
                gathered[name] = np.empty((len(review_ids), *values.shape[1:]), values.dtype)
            gathered[name][rows] = values
    return TextEvidence(**gathered), places
