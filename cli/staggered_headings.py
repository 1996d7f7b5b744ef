"""Headings that are wider than their columns, on lines above them, each with a stroke down to its own."""

from collections.abc import Sequence
from typing import NamedTuple

from rich.cells import cell_len
from rich.segment import Segment
from rich.style import Style

CORNER, STROKE, DIM = "┐", "│", Style(dim=True)


class Heading(NamedTuple):
    text: str
    style: Style
    at: int  # the cell of the line, from 0, over which its stroke stands

    @property
    def start(self) -> int:
        return self.at - cell_len(self.text)


def staggered(headings: Sequence[Heading]) -> list[list[Segment]]:
    """The lines, top first. The headings come left to right, and each stands above the strokes that it would hide."""
    levels: list[list[Heading]] = []
    for heading in headings:
        crossed = [height for height, level in enumerate(levels) if level[-1].at + 1 >= heading.start]
        height = max(crossed, default=-1) + 1
        if height == len(levels):
            levels.append([])
        levels[height].append(heading)
    return [
        _line(levels[height], [heading.at for level in levels[height + 1 :] for heading in level])
        for height in reversed(range(len(levels)))
    ]


def _line(headings: Sequence[Heading], strokes: Sequence[int]) -> list[Segment]:
    """This line's headings, and between them the strokes from above."""

    def gap(start: int, stop: int) -> Segment:
        return Segment("".join(STROKE if cell in strokes else " " for cell in range(start, stop)), DIM)

    line, used = [], 0
    for heading in headings:
        line += [gap(used, heading.start), Segment(heading.text, heading.style), Segment(CORNER, DIM)]
        used = heading.at + 1
    return [*line, gap(used, max(strokes, default=0) + 1), Segment("\n")]
