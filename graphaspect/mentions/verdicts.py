"""Whether a mention is praise, a complaint, or neither."""

import numpy as np
from numpy.typing import NDArray

from graphaspect.mentions.attention import Focus
from graphaspect.mentions.detection import Mentions
from graphaspect.mentions.polarity import Polarity
from graphaspect.runtime.arrays import Doubles, Floats, Ints, Mask, Places
from graphaspect.runtime.kernel import kernel
from graphaspect.text.phrases import NO_MATCH

# Chosen for F1, leaning to precision, on model-labelled sentences from five kinds of review.
TARGET_FACTOR = 2.0  # of a word that is said of the cue: "rude staff", "the staff at the door were rude"
FOREIGN_SEED_SHARE = 0.2  # of a word that names another aspect: "the wine is expensive" faults the price
OTHER_NOUN_SHARE = 0.7  # of a word that describes some other thing: "the staff dealt with the rude guests"
CLOSE_FOCUS = 0.3  # how fast far words fade with the strength of those close to the cue
LEARNED_WEIGHT = 0.25  # beside a lexicon; less than in a review's sum, where errors average out
PLAIN_LENGTH, MOST_PLAINNESS = 14, 1.25  # a longer sentence is more often a story, and a shorter one a verdict
STAR_WEIGHT = 0.25  # of each of the review's own stars above or below the middle
PRAISE_BAR, COMPLAINT_BAR = 0.35, 1.0
LEAST_SUPPORT = 0.4  # an opinion needs words that say so
MIXED_SHARE = 0.5  # with this much on the other side, a mention is neither: "tasty but tiny portions"
REJOINDER_SHARE = 0.5  # towards that side, of a "but" clause with no aspect of its own: "small but cosy"


def verdicts_of(
    mentions: Mentions, polarity: Polarity, sums: Focus, sides: Floats, overall: Floats
) -> tuple[Floats, NDArray[np.int8]]:
    """Each mention's margin, which is positive for praise, and its verdict: 1, -1, or 0 for a mere or mixed mention.

    `sides` and the review's `overall` stars are by mention.
    """
    (good, bad, rejoinder), implied = _stated(mentions, polarity, sums.shared), sums.learned
    words = good - bad + LEARNED_WEIGHT * implied if polarity.has_lexicon else implied
    support = sides + (good - bad if polarity.has_lexicon else implied)
    margins = sides + words * np.minimum(np.sqrt(PLAIN_LENGTH / np.diff(mentions.attention.offsets)), MOST_PLAINNESS)
    margins += STAR_WEIGHT * np.nan_to_num(overall - 3) * (np.abs(support) > LEAST_SUPPORT)
    good, bad = good + np.maximum(sides, 0), bad - np.minimum(sides, 0)
    but_good, but_bad = REJOINDER_SHARE * np.maximum([rejoinder, -rejoinder], 0)
    praises = (margins > PRAISE_BAR) & (support > LEAST_SUPPORT) & (bad + but_bad <= MIXED_SHARE * good)
    faults = (margins < -COMPLAINT_BAR) & (support < -LEAST_SUPPORT) & (good + but_good <= MIXED_SHARE * bad)
    return margins.astype(np.float32), praises.astype(np.int8) - faults


def names_aspect(is_seed: Mask, polarity: Polarity) -> Mask:
    """With no lexicon, a seed such as "cher" may be the only opinion: in "c'est cher", or at the end of "prix cher"."""
    if polarity.has_lexicon:
        return is_seed
    ends_phrase = polarity.extends & ~np.roll(polarity.extends, -1)
    return is_seed & ~polarity.predicates & ~(ends_phrase & np.roll(is_seed, 1))


def _stated(mentions: Mentions, polarity: Polarity, shared: Floats) -> tuple[Doubles, Doubles, Doubles]:
    """How much the opinion words say for each mention, how much against it, and the sum of its own after a "but"."""
    attention, (good, bad, rejoinder) = mentions.attention, np.zeros((3, len(mentions.sentences)))
    is_plain = (polarity.matches == NO_MATCH) & (polarity.negated != 1)  # no opinion, nor the verb of "didn't come"
    _sum_opinions(
        attention.starts,
        attention.offsets,
        attention.weights,
        attention.is_nearest,
        attention.cues,
        shared,
        polarity.voiced,
        polarity.stated,
        mentions.is_seed,
        polarity.extends & (mentions.is_seed | is_plain),
        polarity.copulas,
        polarity.pauses,
        polarity.turns,
        good,
        bad,
        rejoinder,
    )
    return good, bad, rejoinder


@kernel()
def _sum_opinions(
    starts: Ints,
    offsets: Ints,
    attention: Floats,
    is_nearest: Mask,
    cues: Ints,
    shared: Floats,
    voiced: Places,
    values: Floats,
    is_seed: Mask,
    is_noun: Mask,
    copulas: Mask,
    pauses: Mask,
    turns: Mask,
    good: Doubles,
    bad: Doubles,
    rejoinder: Doubles,
) -> None:
    """`values` are those of the `voiced` tokens."""
    first = 0  # of those, in or after the sentence
    for mention in range(len(cues)):
        start, cue = starts[mention], cues[mention]
        shift, stop = offsets[mention] - start, start + offsets[mention + 1] - offsets[mention]
        while first < len(voiced) and voiced[first] < start:
            first += 1
        close_good = close_bad = far_good = far_bad = close_strength = 0.0
        has_verb = has_paused = False  # since the cue
        turned, seen = 0, cue
        for word in range(first, len(voiced)):
            at, valence = np.uint32(voiced[word]), values[word]
            if at >= stop:
                break
            for passed in range(np.uint32(seen + 1), at + 1):
                has_verb, has_paused = has_verb | copulas[passed], has_paused | pauses[passed]
                turned += turns[passed]
            seen, is_own = max(seen, at), is_nearest[shift + at]
            rejoinder[mention] += valence * ((turned == 1) & is_own)
            following = min(at + 1, stop - 1)
            has_noun = (following > at) & is_noun[following]
            share = np.float64(attention[shift + at])
            if not is_own:
                share *= shared[mention] * (FOREIGN_SEED_SHARE if is_seed[at] else 1)
            share *= OTHER_NOUN_SHARE if has_noun & ~is_seed[following] & (at != cue) else 1
            is_of_cue = is_own & ((has_verb & ~has_paused) | (has_noun & is_seed[following]))
            value = valence * (TARGET_FACTOR if is_of_cue else 1)
            close, far, praise = share * share, share - share * share, max(value, 0.0)
            close_strength += close * abs(valence)
            close_good, far_good = close_good + close * praise, far_good + far * praise
            close_bad, far_bad = close_bad + close * (praise - value), far_bad + far * (praise - value)
        # Where an opinion stands close to the cue, those farther off are of other things: "noisy, but a fine evening".
        fade = np.exp(-CLOSE_FOCUS * close_strength)
        good[mention], bad[mention] = close_good + fade * far_good, close_bad + fade * far_bad
