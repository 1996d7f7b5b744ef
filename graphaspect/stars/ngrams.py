"""What words and word pairs say about overall stars, and about how an aspect's stars differ from them."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from graphaspect.mentions.detection import Mentions
from graphaspect.mentions.polarity import Polarity
from graphaspect.runtime.arrays import Bytes, Floats, Ints, Keys, Mask, Places
from graphaspect.runtime.constants import FOLDS
from graphaspect.runtime.gather import gather
from graphaspect.runtime.kernel import kernel
from graphaspect.stars.pooling import Pooling, near_cues, whole_reviews
from graphaspect.stars.ridge import folds_of
from graphaspect.text import STOP, Parsed
from graphaspect.text.clauses import starts_clause
from graphaspect.text.keys import KeyIndex, chain

NO_FEATURE = 0

# The targets of `Ngrams.weights`. From FIRST_GAP on, each rated aspect has two: whole review, and near its cues.
OVERALL, FIVE_STARS, FIRST_GAP = range(3)


@dataclass(frozen=True)
class Ngrams:
    """The fitted weights. Stores hold them under these names."""

    keys: Keys
    aspects: Keys  # those that had ratings to learn from
    weights: NDArray[np.float16]  # [feature, fold, target]


@dataclass(frozen=True)
class TokenKeys:
    """Each token has two n-grams, or NO_FEATURE: its stem with whether it is negated, and the pair that it ends."""

    words: Keys  # for each distinct token its stem, then the same when negated, and last NO_FEATURE
    of_tokens: Ints  # each token's place among `words`
    pairs: Keys  # for each token


@dataclass(frozen=True)
class NgramSums:
    """What the n-grams say of each review, out of fold."""

    overall: Floats  # its stars, less their mean
    five_stars: Floats  # its score for five stars
    gaps: Floats  # [review, aspect]: the aspect's stars, less the overall stars


class NgramTable:
    """Fitted n-grams, made ready to be looked up. It travels to the workers."""

    def __init__(self, model: Ngrams, aspects: int) -> None:
        self._index, self.rated, self.aspects = KeyIndex(model.keys), model.aspects.tolist(), aspects
        # [target, fold, feature], with a first feature of zeros for the unknown ones.
        self.weights = np.zeros((model.weights.shape[2], FOLDS, len(model.keys) + 1), np.float32)
        self.weights[:, :, 1:] = model.weights.T
        self.mean_overall = self.weights[OVERALL].mean(axis=0)

    def look_up(self, keys: TokenKeys) -> "NgramValues":
        pairs = self._index.find(keys.pairs)
        pairs += 1
        return NgramValues(self, gather(self._index.find(keys.words) + 1, keys.of_tokens), pairs)


@dataclass(frozen=True)
class NgramValues:
    """What the n-grams say of a shard."""

    table: NgramTable
    words: Ints  # each token's two features in the table
    pairs: Ints

    def overall(self) -> Floats:
        """Each token's effect on overall stars, averaged over the folds, so that a word is the same in any review."""
        values = gather(self.table.mean_overall, self.words)
        values += gather(self.table.mean_overall, self.pairs)
        return values

    def by_review(self, review_ids: Keys, text: Parsed, mentions: Mentions) -> NgramSums:
        wholes, folds = whole_reviews(text.token_bounds), folds_of(review_ids)
        gaps = np.zeros((len(folds), self.table.aspects), np.float32)
        for place, aspect in enumerate(self.table.rated):
            target, near = FIRST_GAP + 2 * place, near_cues(mentions, aspect, len(folds))
            gaps[:, aspect] = self.pooled(wholes, target, folds) + self.pooled(near, target + 1, folds)
        return NgramSums(self.pooled(wholes, OVERALL, folds), self.pooled(wholes, FIVE_STARS, folds), gaps)

    def pooled(self, pooling: Pooling, target: int, folds: Keys) -> Floats:
        """Each review's sum of its tokens' weights for one target, as fitted without its fold."""
        sums, order = np.empty(len(folds), np.float32), np.argsort(folds.astype(np.uint8), kind="stable")
        runs = pooling.bounds, pooling.starts, pooling.sizes, pooling.offsets, pooling.shares
        _pool(order, folds, *runs, self.words, self.pairs, self.table.weights[target], sums)
        return sums * pooling.scales


def token_keys(text: Parsed, polarity: Polarity) -> TokenKeys:
    words = np.concatenate([text.stem_keys, text.stem_keys, [NO_FEATURE]])
    of_tokens, pairs = np.empty(len(text.tokens), np.int32), np.empty(len(text.tokens), np.int64)
    _token_keys(text.tokens, text.marks, text.flags, polarity.in_name, polarity.negated, words, of_tokens, pairs)
    pairs[text.sentence_bounds[:-1]] = NO_FEATURE
    return TokenKeys(words, of_tokens, pairs)


@kernel()
def _token_keys(
    tokens: Ints, marks: Bytes, flags: Bytes, in_name: Mask, negated: Bytes, words: Keys, of_tokens: Ints, pairs: Keys
) -> None:
    """Pairs run on across sentences here. Products stand in for branches, which would often be mispredicted."""
    for word in range(len(flags)):
        if not flags[word] & STOP:
            words[len(flags) + word] = chain(words[word], 1)
    previous = NO_FEATURE
    for at in range(len(tokens)):
        token = np.uint32(tokens[at])
        key, is_pair = words[token], (previous != NO_FEATURE) & ~starts_clause(marks[at], flags[token])
        of_tokens[at], pairs[at] = token + len(flags) * (negated[at] > 0), chain(previous, key) * is_pair
        if in_name[at]:
            of_tokens[at], pairs[at], key = len(words) - 1, NO_FEATURE, NO_FEATURE
        previous = key


@kernel()
def _pool(
    order: Places,
    folds: Keys,
    bounds: Ints,
    starts: Ints,
    sizes: Ints,
    offsets: Ints,
    shares: Floats,
    words: Ints,
    pairs: Ints,
    weights: Floats,
    sums: Floats,
) -> None:
    """The reviews are taken in `order` of their folds, since one fold's weights fit in the processor's cache."""
    for review in order:
        fold, total = np.uint32(folds[review]), np.float32(0)
        for run in range(bounds[review], bounds[review + 1]):
            start, offset = np.uint32(starts[run]), np.uint32(offsets[run])
            for at in range(sizes[run]):
                word, pair = np.uint32(words[start + at]), np.uint32(pairs[start + at])
                total += shares[offset + at] * (weights[fold, word] + weights[fold, pair])
        sums[review] = total
