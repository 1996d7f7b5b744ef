"""The words that change what opinion words say, by their role. Only English has any."""

from enum import IntEnum, auto
from functools import cache

import numpy as np

from graphaspect.mentions.patterns import phrases_of, word_lists
from graphaspect.runtime.arrays import Bytes
from graphaspect.runtime.gather import gather
from graphaspect.text.parsing import Parsed
from graphaspect.text.phrases import Phrases


class Role(IntEnum):
    """The keys of grammar.toml. Compare an array with a member's `value`, or numpy first widens it to 64 bits."""

    NONE = 0
    CONTINUED = auto()  # not a key: a phrase's tokens after its first
    NEGATOR = auto()
    NOBODY = auto()
    NEVER = auto()
    WRITER = auto()
    DEGREE = auto()
    EITHER = auto()
    AND = auto()
    PURPOSE = auto()
    SCOPE_END = auto()
    BUT = auto()
    WISH = auto()
    PROMISE = auto()
    SHELTER = auto()
    LIKEWISE = auto()
    EXCEPTION = auto()
    POSSIBILITY = auto()
    CONDITIONAL = auto()
    BETTER = auto()
    WORSE = auto()
    FEAR = auto()
    DENIAL = auto()
    TROUBLE = auto()
    RIVAL = auto()
    ELSEWHERE = auto()
    PAST = auto()
    STANDARD = auto()
    TOO = auto()
    HEDGE = auto()
    LITTLE = auto()
    INTENSIFIER = auto()
    PLACE = auto()
    ENOUGH = auto()
    WAITING = auto()
    TRAVEL = auto()
    MINUTES = auto()
    HOURS = auto()
    REQUEST = auto()
    REPEATEDLY = auto()
    PLAIN = auto()
    OUT_OF = auto()
    STARS = auto()


def find_roles(text: Parsed, language: str) -> Bytes:
    """Each token's role. A phrase's stands on its first token."""
    phrases, roles = _grammar_of(language)
    return gather(roles, phrases.match(text))


@cache
def _grammar_of(language: str) -> tuple[Phrases, Bytes]:
    listed = word_lists("grammar.toml") if language == "en" else {}
    entries = {phrase: Role[name.upper()] for name, patterns in listed.items() for phrase in phrases_of(patterns)}
    # COVERED and NO_MATCH, which are negative, index the last two.
    return Phrases.of_spellings(map(str.split, entries)), np.array(
        [*entries.values(), Role.CONTINUED, Role.NONE], np.uint8
    )
