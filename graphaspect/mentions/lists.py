"""Lists of aspects in one sentence: those whose members share an opinion, and those where each has its own."""

import numpy as np

from graphaspect.mentions.polarity import Polarity
from graphaspect.runtime.arrays import Mask
from graphaspect.text.language import CONTRAST, COPULA, STOP
from graphaspect.text.parsing import Parsed

LONGEST_JOIN = 3  # tokens from one member to the next: "food and the service"


def list_joins(text: Parsed, polarity: Polarity, is_seed: Mask) -> Mask:
    """The tokens that lead from one member to the next in "the food, the service and the decor were superb".

    A comma alone makes no list: "great food, service slow".
    """
    members = np.flatnonzero(is_seed & (polarity.valences == 0))
    after = members[:-1] + 1
    pairs = np.flatnonzero((np.diff(members) <= LONGEST_JOIN) & (polarity.conjunctions[after] | polarity.pauses[after]))
    firsts, seconds = members[pairs], members[pairs + 1]
    # A row for each pair of neighbours, of the tokens after the first and up to the second.
    places = np.minimum(firsts[:, None] + np.arange(1, LONGEST_JOIN + 1), seconds[:, None])
    is_link = text.flags[text.tokens[places]] & (STOP | CONTRAST | COPULA) == STOP
    is_near = np.all(is_link | (places == seconds[:, None]), axis=1)
    is_near &= seconds < text.sentence_bounds[np.searchsorted(text.sentence_bounds, firsts, "right")]
    linked = np.zeros(len(members) + 1, np.bool_)  # each member, to the one before it
    linked[pairs + 1] = is_near
    joins = np.zeros(len(is_seed), np.bool_)
    joins[places[is_near & (polarity.conjunctions[firsts + 1] | linked[pairs] | linked[pairs + 2])]] = True
    return joins


def list_pauses(text: Parsed, polarity: Polarity, is_seed: Mask) -> Mask:
    """The pauses, and those that "awful wifi great breakfast" and "wifi awful breakfast great" leave out."""
    pauses, valences = polarity.pauses.copy(), polarity.valences
    between = np.flatnonzero(is_seed[:-2] & (valences[1:-1] != 0) & is_seed[2:] & ~pauses[1:-1] & ~pauses[2:]) + 1
    sentences = np.searchsorted(text.sentence_bounds, between, "right")
    starts, stops = text.sentence_bounds[sentences - 1], text.sentence_bounds[sentences]
    opinion_leads = (valences[between - 2] != 0) & (between - 2 >= starts)
    pauses[np.where(opinion_leads, between, between + 1)[(between > starts) & (between + 1 < stops)]] = True
    return pauses
