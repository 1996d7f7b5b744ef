"""Terms and pairs of terms that could be cues, and the groups that they are put in."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array, vstack

from graphaspect.graph.similarity import presence
from graphaspect.runtime.arrays import Doubles, Mask, Places


@dataclass(frozen=True)
class Candidates:
    firsts: Places  # term
    seconds: Places  # the same again, for a single term
    is_ambiguous: Mask  # a bare noun, or a pair that often lacks the opinion: it needs the support of other cues
    can_lead: Mask  # it is enough to make a theme
    is_decisive: Mask  # it nearly always has the opinion
    passages: csr_array  # [cue, passage]: 1 where it stands in a clause of the opinion

    @property
    def sizes(self) -> Places:
        return np.diff(self.passages.indptr).astype(np.intp)

    def where(self, rows: Places) -> "Candidates":
        return Candidates(**{name: values[rows] for name, values in vars(self).items()})

    def __add__(self, other: "Candidates") -> "Candidates":
        columns = ("firsts", "seconds", "is_ambiguous", "can_lead", "is_decisive")
        joined = {name: np.append(getattr(self, name), getattr(other, name)) for name in columns}
        return Candidates(**joined, passages=vstack([self.passages, other.passages], "csr"))

    def passages_of(self, groups: Places) -> csr_array:
        """[group, passage]: 1 where any of the group's cues stands."""
        held = members(groups) @ self.passages
        held.data[:] = 1  # `sign` would sort it
        return held

    def theme_sizes(self, groups: Places) -> Places:
        """How many passages each group has, or 0 if none of its cues can lead a theme."""
        return np.diff(self.passages_of(groups).indptr) * (np.bincount(groups, self.can_lead) > 0)

    def decided_shares(self, groups: Places) -> Doubles:
        """The share of each group's passages that hold a decisive cue."""
        decided = members(groups).multiply(self.is_decisive).tocsr() @ self.passages
        return np.diff(decided.indptr) / np.maximum(np.diff(self.passages_of(groups).indptr), 1)


def members(groups: Places) -> csr_array:
    """[group, cue]: 1 for its own."""
    return presence(groups, np.arange(len(groups)), (groups.max() + 1, len(groups)))
