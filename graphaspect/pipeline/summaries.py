"""What the writing commands report."""

from dataclasses import dataclass
from operator import attrgetter

from graphaspect.rows import Rows

FEWEST_LABELS_MEASURED = 50  # set by judgement: with fewer, F1 is mostly chance


@dataclass(frozen=True)
class FileSummary:
    """Every row is counted once: `rows` is the sum of the five outcomes and of `skipped`."""

    name: str
    source: str
    item: str | None  # what all its reviews belong to, if it has no item column
    mapping: dict[str, str]
    segments: dict[str, str]  # each key of `reviews.extra`, and its column
    scale: tuple[float, float] | None
    aspect_scale: tuple[float, float] | None
    rows: int
    added: int
    updated: int
    unchanged: int
    repeated: int  # the same review stands elsewhere in this file
    held_out: int  # removed earlier
    skipped: dict[str, int]
    notes: list[str]
    preview: Rows


@dataclass(frozen=True)
class IngestSummary:
    files: list[FileSummary]
    refitted: bool
    notes: list[str]
    complaints: Rows  # the costliest, as `themes` gives them but with no quotes
    complaints_are_new: bool  # they are those of the new reviews alone
    languages: dict[str, int]  # how many of the store's reviews each has, the commonest first

    @property
    def added(self) -> int:
        return sum(file.added for file in self.files)

    @property
    def updated(self) -> int:
        return sum(file.updated for file in self.files)

    @property
    def unchanged(self) -> int:
        return sum(file.unchanged for file in self.files)

    @property
    def held_out(self) -> int:
        return sum(file.held_out for file in self.files)

    def _repr_html_(self) -> str:
        columns = ("name", "rows", "added", "updated", "unchanged", "repeated", "held_out", "skipped", "mapping")
        notes = [*(f"{file.name}: {note}" for file in self.files for note in file.notes), *self.notes]
        return Rows(columns, map(attrgetter(*columns), self.files), notes)._repr_html_()


@dataclass(frozen=True)
class Accuracy:
    """Measured on the labelled texts, which are seldom a random sample of the store's."""

    untaught: float
    taught: float  # cross-validated


class Removed(int):
    """The number of reviews that were erased. `labels` counts the labels that went with them."""

    labels: int = 0


@dataclass(frozen=True)
class LabelSummary:
    """A label is all the rows of one sentence or text."""

    added: int
    updated: int
    unchanged: int
    withdrawn: int
    total: int  # that the store has now
    sentences: int  # in the store
    changed_aspects: int  # sentences
    changed_opinions: int  # sentences that kept their aspects
    accuracy: Accuracy | None  # F1 of the aspects; None if there are too few labels to tell
    opinion_accuracy: Accuracy | None  # the share of the labels' opinions that we give too
    notes: list[str]

    def _repr_html_(self) -> str:
        figures = {name: value for name, value in vars(self).items() if name != "notes"}
        return Rows(list(figures), [tuple(figures.values())], self.notes)._repr_html_()
