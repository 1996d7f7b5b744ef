"""Ratings that stand in a text: "4/5", "2 out of 10", "three stars" and "★★☆☆☆"."""

import numpy as np

from graphaspect.mentions.grammar import Role
from graphaspect.runtime.arrays import Bytes, Floats, Places
from graphaspect.runtime.gather import places_where
from graphaspect.text.keys import key_of
from graphaspect.text.parsing import Parsed
from graphaspect.text.scanner import AFTER_BREAK, AFTER_PAUSE, AFTER_SLASH

TOPS = (5, 10, 100)
MIDDLE_SHARE, VALENCE_PER_SHARE = 0.63, 9  # so that 5/5 is as strong as "excellent", and 3/5 or 6/10 is no opinion
_FULL_STARS, _EMPTY_STAR = [key_of("★"), key_of("⭐")], key_of("☆")
_AHEAD = 4  # the most tokens that a rating has


def written_ratings(text: Parsed, roles: Bytes) -> tuple[Places, Places, Floats]:
    """The first token of each rating, the token after its last, and its valence."""
    figures, drawn = _in_figures(text, roles), _drawn(text)
    starts, stops, shares = np.r_[figures[0], drawn[0]], np.r_[figures[1], drawn[1]], np.r_[figures[2], drawn[2]]
    return starts, stops, np.clip((shares - MIDDLE_SHARE) * VALENCE_PER_SHARE, -3, 3).astype(np.float32)


def _in_figures(text: Parsed, roles: Bytes) -> tuple[Places, Places, Floats]:
    starts = places_where(np.isfinite(text.numbers), text.tokens)
    starts = starts[starts + 1 < len(roles)]
    is_named = (roles[starts + 1] == Role.OUT_OF.value) | (roles[starts + 1] == Role.STARS.value)
    starts = starts[is_named | (text.marks[starts + 1] & AFTER_SLASH > 0)]  # which spares the rest most numbers
    ends = text.sentence_bounds[np.searchsorted(text.sentence_bounds, starts, "right")]
    # A column for the number and for each token after it, blank past the sentence's end.
    places = starts[:, None] + np.arange(_AHEAD)
    inside, places = places < ends[:, None], places.clip(max=len(text.tokens) - 1)
    numbers = np.where(inside, text.numbers[text.tokens[places]], np.nan)
    kinds, marks = roles[places] * inside, text.marks[places] * inside

    is_fraction = (marks[:, 1] & AFTER_SLASH > 0) & ((marks[:, 0] | marks[:, 2]) & AFTER_SLASH == 0)  # and no date
    is_out_of = kinds[:, 1] == Role.OUT_OF.value
    # "A four star hotel" is a class, and no verdict.
    ends_phrase = (
        ~inside[:, 2]
        | (marks[:, 2] & (AFTER_PAUSE | AFTER_BREAK) > 0)
        | (text.spelling_keys[text.tokens[places[:, 2]]] == key_of("for"))
    )
    is_stars = (kinds[:, 1] == Role.STARS.value) & ends_phrase
    lengths = np.select([is_fraction, is_out_of, is_stars], [2, 4, 2], 0)
    tops = np.select([is_fraction, is_out_of, is_stars], [numbers[:, 1], numbers[:, 3], 5], np.nan)
    found = np.flatnonzero(np.isin(tops, TOPS) & (numbers[:, 0] <= tops + 1))
    overlaps = starts[found[1:]] < (starts + lengths)[found[:-1]]  # the "5 stars" of "2/5 stars"
    found = np.setdiff1d(found, found[1:][overlaps])
    return starts[found], (starts + lengths)[found], numbers[found, 0] / tops[found]


def _drawn(text: Parsed) -> tuple[Places, Places, Floats]:
    """Runs of two to five stars. One alone is more often a bullet."""
    is_full = np.isin(text.spelling_keys, _FULL_STARS)
    places = places_where(is_full | (text.spelling_keys == _EMPTY_STAR), text.tokens)
    sentences = np.searchsorted(text.sentence_bounds, places, "right")
    firsts = np.flatnonzero(np.diff(places + sentences, prepend=-2) > 1)
    lengths = np.diff(firsts, append=len(places))
    full = np.bincount(np.repeat(np.arange(len(firsts)), lengths), is_full[text.tokens[places]], len(firsts))
    found = (lengths > 1) & (lengths <= 5) & (full > 0)
    return places[firsts][found], (places[firsts] + lengths)[found], (full[found] / 5).astype(np.float32)
