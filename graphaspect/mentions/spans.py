"""Where each mention stands in its document: its part of the sentence, its cue and its strongest opinion."""

from dataclasses import dataclass

import numpy as np

from graphaspect.mentions.attention import Attention
from graphaspect.mentions.detection import Mentions
from graphaspect.mentions.opinions import Opinions
from graphaspect.mentions.polarity import Polarity
from graphaspect.runtime.arrays import Floats, Ints, Mask
from graphaspect.runtime.gather import gather
from graphaspect.runtime.kernel import kernel
from graphaspect.text.language import STOP
from graphaspect.text.negation import negations_of
from graphaspect.text.parsing import Parsed
from graphaspect.text.phrases import last_tokens

# Both set by judgement.
WEAKEST_HIGHLIGHT = 0.25  # a token that adds no more than this to a mention's score isn't shown as its opinion
UNLISTED_WEIGHT = 0.15  # of a word that the lexicon lacks: learned values also fall on bystanders, such as "told"


@dataclass(frozen=True)
class Spans:
    """Character offsets in the document, for each mention. The opinion's span is empty if it has none."""

    start: Ints
    stop: Ints
    cue_start: Ints
    cue_stop: Ints
    opinion_start: Ints
    opinion_stop: Ints


def find_spans(text: Parsed, mentions: Mentions, polarity: Polarity, opinions: Opinions) -> Spans:
    cues, unlisted = mentions.attention.cues, UNLISTED_WEIGHT if polarity.has_lexicon else 1
    # A stop word explains nothing.
    values = gather(np.where(text.flags & STOP > 0, 0, unlisted).astype(np.float32), text.tokens)
    values[polarity.voiced] = 1
    values *= opinions.token_values
    first, last, opinion = highlights(mentions.attention, values, np.sign(opinions.stars - 3))

    found = opinion >= 0
    opinion = np.where(found, opinion, cues)
    negation = negations_of(opinion, polarity.negated)
    opening, closing = np.minimum(opinion, negation), np.maximum(last_tokens(polarity.matches, opinion), negation)
    first, last = np.where(found, [np.minimum(first, opening), np.maximum(last, closing)], [first, last])
    bounds, sentences = text.sentence_bounds, mentions.sentences
    return Spans(
        start=np.where(first == bounds[sentences], text.sentence_starts[sentences], text.starts[first]),
        stop=np.where(last + 1 == bounds[sentences + 1], text.sentence_stops[sentences], text.stops[last]),
        cue_start=text.starts[cues],
        cue_stop=text.stops[mentions.cue_ends],
        opinion_start=text.starts[opening],
        opinion_stop=np.where(found, text.stops[closing], text.starts[opening]),
    )


def highlights(attention: Attention, values: Floats, signs: Floats) -> Ints:
    """Three rows of tokens: the first and the last of each mention's own, and its strongest opinion or -1."""
    found = np.empty((3, len(signs)), np.int32)
    _highlight(attention.starts, attention.offsets, attention.weights, attention.is_nearest, values, signs, found)
    return found


@kernel()
def _highlight(
    starts: Ints, offsets: Ints, attention: Floats, is_nearest: Mask, values: Floats, signs: Floats, found: Ints
) -> None:
    for mention in range(len(signs)):
        start, offset, sign = np.uint32(starts[mention]), np.uint32(offsets[mention]), signs[mention]
        size, strongest, opinion = offsets[mention + 1] - offsets[mention], np.float32(WEAKEST_HIGHLIGHT), -1
        for at in range(size):
            pull = attention[offset + at] * values[start + at] * sign
            opinion, strongest = at if pull > strongest else opinion, max(pull, strongest)
        first, last = 0, size - 1
        while first < last and not is_nearest[offset + first]:
            first += 1
        while last > first and not is_nearest[offset + last]:
            last -= 1
        found[0, mention], found[1, mention], found[2, mention] = (
            start + first,
            start + last,
            -1 if opinion < 0 else start + opinion,
        )
