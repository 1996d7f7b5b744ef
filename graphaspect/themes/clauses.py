"""A text as clauses, each with a tone: what themes are found in, and looked for in."""

from dataclasses import dataclass

import numpy as np

from graphaspect.mentions.polarity import Polarity
from graphaspect.runtime.arrays import Floats, Ints, Keys, Mask, Places
from graphaspect.runtime.gather import gather
from graphaspect.runtime.kernel import kernel
from graphaspect.text import STOP, Parsed
from graphaspect.themes.words import Kind, term_keys, word_kinds

COMPLAINT, PRAISE = -1, 1
# Tones are on the lexicon's scale. All were set on model-written complaints planted in real reviews.
STAR_TONES = (-1.5, -1.2, -0.7, 0.6, 1.0)  # what a review's 1 to 5 stars add to each of its clauses
PASSAGE_SHARE = 0.4  # how much the rest of a passage counts, beside the clause's own words
MOST_FROM_PASSAGE = 1.0
LEAST_TONE = 0.3  # of a complaint or of praise
REACH = 4  # tokens from one word of a pair to the other


@dataclass(frozen=True)
class Clauses:
    """A passage is a sentence, or its part on one side of a "but". A clause ends at any pause, or at an "and"."""

    language: str
    text: Parsed
    polarity: Polarity
    keys: Keys  # for each distinct token: its term's
    kinds: Ints
    values: Floats  # from here on, for each token: its opinion, by the lexicon and by what stars have taught
    is_term: Mask  # it can be part of a cue
    of_tokens: Ints
    passages: Ints  # from here on, for each clause
    sentences: Ints
    reviews: Ints
    backdrops: Floats  # the tone of its review's stars, or of its side among pros and cons
    opinions: Ints  # COMPLAINT, PRAISE or 0, by its words, its review's stars and its side among pros and cons

    def pairs(self, places: Places) -> tuple[Places, Places]:
        """The pairs among these ascending tokens that stand close together in a clause, as indices into them."""
        spread = places + self.of_tokens[places].astype(np.int64) * REACH  # so that no pair spans two clauses
        firsts = [np.flatnonzero(np.diff(spread) <= REACH)]
        for step in range(2, REACH + 1):
            near = firsts[-1][firsts[-1] < len(places) - step]
            firsts.append(near[spread[near + step] - spread[near] <= REACH])
        return np.concatenate(firsts), np.concatenate([some + step for step, some in enumerate(firsts, 1)])


def read_clauses(
    text: Parsed, polarity: Polarity, values: Floats, sides: Floats, stars: Floats, language: str
) -> Clauses:
    """`values` are the tokens' opinions, `sides` the sentences' as pros or cons, and `stars` the reviews' or NaN."""
    keys, kinds = term_keys(text, language), word_kinds(text, language)
    is_term = gather((kinds & Kind.FILLER.value == 0) & (text.flags & STOP == 0), text.tokens) & ~polarity.in_name
    opens_sentence = np.zeros(len(is_term), np.bool_)
    opens_sentence[text.sentence_bounds[:-1]] = True
    opens = opens_sentence | polarity.turns | polarity.pauses | polarity.conjunctions
    firsts = np.flatnonzero(opens)
    sentences = np.cumsum(opens_sentence[firsts], dtype=np.int32) - 1
    passages = np.cumsum(opens_sentence[firsts] | polarity.turns[firsts], dtype=np.int32) - 1
    sentence_reviews = text.sentence_reviews

    of_tokens, own = np.empty(len(opens), np.int32), np.empty(len(firsts), np.float32)
    _sum_clauses(opens, values, of_tokens, own)
    rest = np.bincount(passages, own)[passages] - own
    worded = own + (PASSAGE_SHARE * rest).clip(-MOST_FROM_PASSAGE, MOST_FROM_PASSAGE)
    by_stars = np.nan_to_num(np.interp(stars, range(1, 6), STAR_TONES))
    backdrops = np.where(sides != 0, sides, by_stars[sentence_reviews]).take(sentences)
    tones = worded + backdrops
    opinions = (np.sign(tones) * (np.abs(tones) >= LEAST_TONE)).astype(np.int32)
    return Clauses(
        language,
        text,
        polarity,
        keys,
        kinds,
        values,
        is_term,
        of_tokens,
        passages,
        sentences,
        gather(sentence_reviews, sentences),
        backdrops,
        opinions,
    )


@kernel()
def _sum_clauses(opens: Mask, values: Floats, of_tokens: Ints, sums: Floats) -> None:
    """Number each token's clause and sum each clause's values, with no branch where a clause ends."""
    clause, total = -1, 0.0
    for at in range(len(opens)):
        clause += opens[at]
        total = total * (1 - opens[at]) + values[at]
        of_tokens[at], sums[np.uint64(clause)] = clause, total
