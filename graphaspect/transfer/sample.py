"""What the encoder sees of one language: its commonest words and pairs of words, and a bounded number of clauses."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from graphaspect.runtime.arrays import Bytes, Floats, Ints, Keys, Mask, Places
from graphaspect.text import Parsed
from graphaspect.text.language import CONTRAST, NEGATION, STOP
from graphaspect.text.scanner import AFTER_BREAK, AFTER_PAUSE
from graphaspect.transfer.encoder import Encoder

# All set by judgement. The first three come to about 25 seconds of one core.
MOST_WORDS, MOST_PAIRS, MOST_CLAUSE_TOKENS = 8_000, 3_000, 90_000
SHORTEST_CLAUSE, LONGEST_CLAUSE = 2, 24  # tokens: a shorter one joins its neighbour, and a longer one is cut
LONGEST_WORD = 40  # characters
FEWEST_PAIR_USES = 3


@dataclass(frozen=True)
class Vocabulary:
    """A text's commonest words, and after them its commonest pairs of words."""

    phrases: list[str]
    parts: Places  # [phrase, 2]: a pair's words; a word is both of its own
    counts: Keys
    flags: Bytes  # a word's, as `Parsed` has them; a pair has none
    token_words: Ints  # each token's word, or -1
    token_pairs: Ints  # the pair that starts at each token, or -1

    @property
    def is_pair(self) -> Mask:
        return self.parts[:, 0] != np.arange(len(self.parts))


@dataclass(frozen=True)
class EmbeddedSample:
    text: Parsed
    vocabulary: Vocabulary
    phrase_vectors: Floats
    clause_bounds: Places  # of the text's first clauses, in tokens
    clause_vectors: Floats

    @cached_property
    def holders(self) -> csr_array:
        """[clause, phrase]: 1 where the clause holds the phrase."""
        return (self.by_clause(self.vocabulary.token_words) + self.by_clause(self.vocabulary.token_pairs)).sign()

    def by_clause(self, token_phrases: Ints, values: Floats | None = None) -> csr_array:
        """[clause, phrase]: the sums of the tokens' values, or their counts. `token_phrases` has -1 for none."""
        clauses = np.repeat(np.arange(len(self.clause_vectors)), np.diff(self.clause_bounds))
        kept = np.flatnonzero(token_phrases[: len(clauses)] >= 0)
        data = np.ones(len(kept)) if values is None else values[kept].astype(np.float64)
        return csr_array(
            (data, (clauses[kept], token_phrases[kept])), (len(self.clause_vectors), len(self.phrase_vectors))
        )


def embed_sample(text: Parsed, documents: Sequence[str], encoder: Encoder, share: float = 1) -> EmbeddedSample:
    """`text` is the parsed `documents`. `share` is how much of the encoder's work this language may take."""
    vocabulary = vocabulary_of(text, round(share * MOST_WORDS), round(share * MOST_PAIRS))
    bounds, vectors = embed_clauses(text, documents, encoder, share)
    return EmbeddedSample(text, vocabulary, encoder.embed(vocabulary.phrases), bounds, vectors)


def embed_clauses(text: Parsed, documents: Sequence[str], encoder: Encoder, share: float) -> tuple[Places, Floats]:
    """`clause_bounds` and `clause_vectors`, as `EmbeddedSample` has them."""
    bounds = _clause_bounds(text, round(share * MOST_CLAUSE_TOKENS))
    reviews = np.searchsorted(text.token_bounds, bounds[:-1], "right") - 1
    spans = zip(reviews, text.starts[bounds[:-1]], text.stops[bounds[1:] - 1], strict=True)
    clauses = (documents[review][start:stop] for review, start, stop in spans)
    # The model has seen little that was shouted.
    return bounds, encoder.embed([clause.lower() if clause.isupper() else clause for clause in clauses])


def vocabulary_of(text: Parsed, most_words: int, most_pairs: int = 0) -> Vocabulary:
    spellings, distinct, numbers = np.unique(np.array(text.spellings, object), return_index=True, return_inverse=True)
    is_word = np.array([len(word) <= LONGEST_WORD and not any(map(str.isdigit, word)) for word in spellings], bool)
    words, counts, token_words = _commonest(np.where(is_word[numbers], numbers, -1)[text.tokens], most_words, 1)
    flags, phrases = text.flags[distinct[words]], spellings[words].tolist()

    token_flags, following = text.flags[text.tokens], np.roll(token_words, -1)
    continues = ~_starts_clause(text) & (token_flags & STOP == 0)
    continues[text.sentence_bounds[:-1]] = False
    may_open = token_flags & (NEGATION | CONTRAST) == 0  # a stop word may: "trop cher"
    is_pair = np.roll(continues, -1) & (token_words >= 0) & (following >= 0) & may_open
    codes = np.where(is_pair, token_words.astype(np.int64) * len(words) + following, -1)
    pairs, pair_counts, token_pairs = _commonest(codes, most_pairs, FEWEST_PAIR_USES)
    parts = np.column_stack(np.divmod(pairs, max(len(words), 1)))
    return Vocabulary(
        phrases=phrases + [f"{phrases[first]} {phrases[second]}" for first, second in parts.tolist()],
        parts=np.concatenate([np.arange(len(words)).repeat(2).reshape(-1, 2), parts]),
        counts=np.append(counts, pair_counts),
        flags=np.pad(flags, (0, len(pairs))),
        token_words=token_words,
        token_pairs=np.where(token_pairs < 0, -1, token_pairs + len(words)).astype(np.int32),
    )


def _commonest(codes: Keys, most: int, fewest_uses: int) -> tuple[Keys, Keys, Ints]:
    """The commonest codes that aren't -1, their counts, and each code's place among them or -1."""
    values, firsts, places, counts = np.unique(codes, return_index=True, return_inverse=True, return_counts=True)
    order = np.lexsort((firsts, -counts))  # among equals the text's order is a fair draw, and the alphabet's is not
    kept = order[((values >= 0) & (counts >= fewest_uses))[order]][:most]
    ranks = np.full(len(values), -1, np.int32)
    ranks[kept] = np.arange(len(kept))
    return values[kept], counts[kept], ranks[places]


def _starts_clause(text: Parsed) -> Mask:
    return (text.marks & (AFTER_PAUSE | AFTER_BREAK) > 0) | (text.flags[text.tokens] & CONTRAST > 0)


def _clause_bounds(text: Parsed, most_tokens: int) -> Places:
    may_start, bounds = _starts_clause(text).tolist(), [0]
    for end in text.sentence_bounds[1:].tolist():
        if bounds[-1] >= most_tokens:
            break
        for at in range(bounds[-1], end - SHORTEST_CLAUSE + 1):
            if at - bounds[-1] >= (SHORTEST_CLAUSE if may_start[at] else LONGEST_CLAUSE):
                bounds.append(at)
        bounds.append(end)
    return np.unique(bounds)
