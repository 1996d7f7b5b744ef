"""Ratings in their many spellings, and the scale that they are on."""

import math
import re
from collections import Counter
from collections.abc import Mapping
from functools import lru_cache

from graphaspect.errors import GraphAspectError, UsageError
from graphaspect.readers.options import Scale
from graphaspect.readers.table import Workspace, counted, shown
from graphaspect.readers.vocabulary import data, fold

NUMBER = r"\d+(?:[.,]\d+)?"
# A number with a few words around it, and perhaps the top of its scale: "4,5", "4/5", "Rated 4.0 out of 5 stars".
SPELLED = re.compile(
    rf"([^\d]{{0,20}}?)(?<![a-z\d])(-?{NUMBER})(?:\s*(?:/|[^\W\d]+(?: of)?)\s*({NUMBER}))?([^\d]{{0,30}})"
)
STATED_SCALE = re.compile(r"(?i)(?<!\d)(?:([01]) ?(?:-|–|.to.|.bis.) ?|out.of.|\(/ ?)(5|10|100)(?!\d)")
THUMBS = (0.0, 1.0)
STRAY_SHARE = 0.02  # this share of ratings may lie above a scale, as slips of the finger


@lru_cache(4096)
def parse(cell: str) -> tuple[float, float | None] | None:
    """The rating in a cell, and the top of its scale if the cell says."""
    try:
        return (number, None) if math.isfinite(number := float(cell)) else None
    except ValueError:
        if len(cell) > 60:
            return None
    cell = fold(cell.replace("½", ".5")).strip()
    if drawn := re.fullmatch(r"([★⭐*]+)(\.5)?☆*", cell.replace("\ufe0f", "").replace(" ", "")):
        return len(drawn[1]) + float(drawn[2] or 0), None
    if match := SPELLED.fullmatch(cell):
        top = float(match[3].replace(",", ".")) if match[3] else 100.0 if "%" in match[4] else None
        return None if cell[0] == "#" else (float(match[2].replace(",", ".")), top)
    word = re.sub(r"[ _-]?stars?$|\.$", "", cell)
    return (float(data("values")["numbers"].index(word)), None) if word in data("values")["numbers"] else None


def thumb(cell: str) -> float | None:
    word = cell.strip().lower()
    return 1.0 if word in data("values")["yes"] else 0.0 if word in data("values")["no"] else None


def rating(cell: str) -> float | None:
    return parsed[0] if (parsed := parse(cell)) else None


def parse_scale(text: str | None, option: str) -> Scale | None:
    if text is None:
        return None
    match = re.fullmatch(rf"\s*(?:(-?{NUMBER})\s*(?:-|–|\.\.|to)\s*)?({NUMBER})\s*", str(text))
    low, high = (float(end.replace(",", ".")) for end in match.groups("1")) if match else (0.0, 0.0)
    if low >= high:
        raise UsageError(f"{option} takes the lowest and highest rating, such as 1-10, not {shown(str(text))}.")
    return low, high


def within(scale: Scale, value: str) -> str:
    """SQL for whether a value is a rating. Half a star is one, though the scale starts at 1."""
    low, high = scale
    return f"{value} {'> 0' if low == 1 else f'>= {low}'} AND {value} <= {high}"


def stars(scale: Scale, value: str) -> str:
    low, high = scale
    return f"CASE WHEN {value} < {low} THEN 1 ELSE 1 + 4 * ({value} - {low}) / {high - low} END"


def settle_scale(
    cells: Mapping[str, Mapping[str, int]],
    option: str,
    given: Scale | None,
    earlier: Scale | None,
    usual_top: float,
    space: Workspace,
) -> Scale | None:
    """The one scale of these columns, from how often each spelling occurs in each."""
    values, tops, unread = Counter[float](), set[float](), Counter[str]()
    for counts in cells.values():
        for cell, count in counts.items():
            if parsed := parse(cell):
                values[parsed[0]] += count
                tops.update([parsed[1]] if parsed[1] else [])
            else:
                unread[cell] += count
    columns = ", ".join(list(cells)[:3]) + ("..." if len(cells) > 3 else "")
    if unread and not values and all(thumb(cell) is not None for cell in unread):
        return THUMBS
    if unread:
        space.notes.append(f"{counted(unread.total(), 'cell')} of {columns}, such as {shown(min(unread))}: not rated.")
    if len(tops) > 1:
        raise GraphAspectError(
            f"{space.name} has ratings out of {min(tops):g} and out of {max(tops):g} in {columns}. "
            "Put each scale in a file of its own."
        )
    if not given and not any(value > 0 for value in values):
        return earlier
    stated = (1.0, tops.pop()) if tops else _stated_scale(list(cells))
    own = stated or _fitting_scale(values, usual_top)
    scale = given or stated or earlier or own
    above = Counter({value: count for value, count in values.items() if value > scale[1]})
    misfit = above.total() > values.total() / 4 or (not given and above.total() > 0 and own[1] > scale[1])
    if misfit:
        known = "the scale of this source's earlier files" if scale is earlier else "the scale"
        raise GraphAspectError(
            f"{space.name} has ratings up to {max(above):g} in {columns}, but {known} is {scale[0]:g}-{scale[1]:g}. "
            f"Pass the right one, such as {option} 1-{max(own[1], max(above)):g}, "
            "and --source NAME if the file comes from somewhere else."
        )
    if above:
        space.notes.append(
            f"{counted(above.total(), 'rating')} above {scale[1]:g} in {columns}, such as {max(above):g}: not rated. "
            f"If the scale is wider, pass {option}."
        )
    return scale


def _stated_scale(columns: list[str]) -> Scale | None:
    found = {(float(match[1] or 1), float(match[2])) for name in columns if (match := STATED_SCALE.search(name))}
    if len(columns) == 1 and "nps" in re.split(r"[\W_]", columns[0].lower()):
        found.add((0.0, 10.0))
    return found.pop() if len(found) == 1 else None


def _fitting_scale(values: Counter[float], usual_top: float) -> Scale:
    if len(values) > 1 and values.total() >= 8:  # too many to fall in these patterns by chance
        if max(values) <= 1:
            return -1.0 if min(values) < 0 else 0.0, 1.0
        if values.keys() <= {10, 20, 30, 40, 50}:  # TripAdvisor's bubbles
            return 10.0, 50.0
    rated = sum(count for value, count in values.items() if value > 0) or 1

    def share(low: float, high: float) -> float:
        return sum(count for value, count in values.items() if low < value <= high) / rated

    if share(10, math.inf) > 0.5:
        return 1.0, 20.0 if max(values) <= 20 and values.total() >= 8 else 100.0
    return 1.0, max(usual_top, 10.0 if share(5, 10) > STRAY_SHARE else 5.0)
