"""What each release changed, for the terminal."""

from collections.abc import Sequence

from rich.console import Group, RenderableType
from rich.text import Text

from graphaspect.api import Row
from graphaspect.cli.headlines import is_better, move, theme_move
from graphaspect.cli.view_parts import SIGNS, counted, labelled, one_line, quoted

THEMES_SHOWN = 8


def release_view(aspects: Sequence[Row]) -> Group:
    """One version against the one before. What has worsened comes first, with a complaint about it."""
    version = aspects[0]
    lines: list[RenderableType] = [one_line(f"From {version.previous} to {version.item_id}", "bold underline")]
    if version.mean_release_change:
        lines.append(move(version.mean_release_change))
    lines += map(theme_move, version.release_themes[:THEMES_SHOWN])
    if hidden := len(version.release_themes[THEMES_SHOWN:]):
        lines.append(Text(f"--format json has {counted(hidden, 'more theme')}.", "dim"))
    changed = [row for row in aspects if row.release_changes]
    for row in sorted(changed, key=lambda row: (all(map(is_better, row.release_changes)), -row.cost)):
        lines.append(Text.assemble(one_line(row.aspect), ": ", Text("; ").join(map(move, row.release_changes))))
        complaints = [quote for quote in row.quotes if quote["side"] == "fault"]
        if complaints and not all(map(is_better, row.release_changes)):
            lines.append(labelled([(Text(" -", SIGNS["fault"][1]), quoted(complaints[0]))]))
    return Group(*lines, *([] if lines[1:] else [Text("No change that the reviews support.")]))
