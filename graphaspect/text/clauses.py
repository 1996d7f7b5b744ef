"""Where clauses begin, also those that run on with no comma: "the staff were lovely the room was filthy"."""

import numpy as np

from graphaspect.runtime.arrays import Bytes, Ints
from graphaspect.runtime.kernel import kernel, subroutine
from graphaspect.text.language import CONTRAST, COPULA, OPENER, STOP, SUBORDINATOR
from graphaspect.text.scanner import AFTER_BREAK, AFTER_PAUSE


@subroutine
def starts_clause(mark: int, flag: int) -> bool:
    """Whether a token, by its marks and its word's flags, follows punctuation or is a word such as "but"."""
    return mark & (AFTER_PAUSE | AFTER_BREAK) | flag & CONTRAST != 0


@kernel()
def mark_run_ons(tokens: Ints, flags: Bytes, bounds: Ints, marks: Bytes) -> None:
    """Mark a pause before the subject of a clause's second verb of being, unless one clause lies within the other."""
    for sentence in range(len(bounds) - 1):
        copulas = 0
        for at in range(max(bounds[sentence], 0), bounds[sentence + 1]):
            copulas += flags[np.uint32(tokens[at])] & COPULA != 0
        if copulas < 2:
            continue
        copula = opener = -1
        for at in range(max(bounds[sentence], 0), bounds[sentence + 1]):
            flag = flags[np.uint32(tokens[at])]
            if flag & SUBORDINATOR or starts_clause(marks[at], flag):
                copula = opener = -1
            elif flag & OPENER and copula >= 0 and at > copula + 1 and (opener < 0 or not flags[tokens[at - 1]] & STOP):
                opener = at
            if flag & COPULA:
                if copula >= 0 and at - copula > 2:
                    marks[opener if opener >= 0 else at - 1] |= AFTER_PAUSE
                copula, opener = at, -1
