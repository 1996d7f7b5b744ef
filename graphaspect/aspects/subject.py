"""The words for what is reviewed. A keyboard is an aspect of a laptop, but not of a keyboard."""

import numpy as np

from graphaspect.aspects.discovery.terms import Tokens
from graphaspect.aspects.occurrences import Occurrences
from graphaspect.runtime.arrays import Doubles
from graphaspect.text import Parsed

# Set by reading what 17 collections of reviews give. A lesser subject is one of several, as tea is among groceries.
SUBJECT_SHARE, LESSER_SUBJECT_SHARE, FEWEST_POINTED = 0.5, 0.15, 5


def pointed_at(text: Parsed) -> Doubles:
    """For each token, how often its word follows "this" or "these", as a share of the word that does so most."""
    tokens = Tokens(text, frozenset())
    counts = np.bincount(tokens.stems[tokens.is_pointed_at & tokens.is_content], minlength=len(text.stem_keys))
    return (counts * (counts >= FEWEST_POINTED) / counts.max(initial=1))[tokens.stems]


def subject_seeds(found: Occurrences, pointed: Doubles) -> set[str]:
    """The one-word seeds that name what is reviewed."""
    matched = np.unique(found.matches[(pointed >= SUBJECT_SHARE) & (found.matches >= 0)])
    terms = {found.seeds.terms[term] for term in matched}
    return {seed for seed, term in found.seeds.term_of.items() if term in terms and " " not in term}
