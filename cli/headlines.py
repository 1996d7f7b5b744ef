"""An item's two findings in words: where it is weakest, and what has changed."""

from collections.abc import Mapping, Sequence
from typing import Any

from rich.console import Group, RenderableType
from rich.text import Text

from graphaspect.api import Row
from graphaspect.cli.view_parts import SIGNS, counted, labelled, one_line, percent, quoted

ALERTS_SHOWN = 3
CLOSE_COST = 0.8  # of the largest; set by judgement
OTHER_ITEMS = "at the other items"
FIGURE_NAMES = {"mean_stars": "overall stars", "mention_stars": "mention stars", "rated_stars": "its ratings"}


def weakest(aspects: Sequence[Row], others: str = OTHER_ITEMS) -> Text:
    """The weakest aspect and why, in one sentence."""
    row = next((row for row in aspects if row.weakest), None)
    if row is None and not aspects[0].texts:
        return Text("unknown: no review has text that was read.")
    if row is None and aspects[0].others_texts:
        return one_line(f"nothing stands out: no aspect is clearly worse than {others}.")
    if row is None:
        return Text("nothing: no review that withholds stars faults an aspect.")
    if not row.behind:
        reason = f"faulted in {row.faulted:,} of {counted(row.texts, 'review')} with text"
        reason = reason if row.faulted else f"rated poorly in {counted(row.faulting, 'review')}"
    else:
        reasons = {
            "faulted_share": f"faulted in {percent(row.faulted_share)} of reviews against "
            f"{percent(row.others_faulted_share)}",
            "mention_stars": f"{row.mention_stars:.1f} mention stars against {row.others_mention_stars or 0:.1f}",
        }
        reason = ", and ".join(reasons[figure] for figure in row.behind) + f" {others}"
    return Text.assemble(one_line(row.aspect, "bold red"), ": ", one_line(f"{reason}."))


def weakest_with_costs(aspects: Sequence[Row]) -> Text:
    """The weakest aspect, the others that are behind, and why the costliest may be another."""
    sentences, costliest = [weakest(aspects)], max(aspects, key=lambda row: row.cost)
    if first := next((row for row in aspects if row.weakest), None):
        most = ", the most of any aspect" if first.cost == costliest.cost > 0 else ""
        sentences.append(Text(f"It costs {first.cost:.2f} stars{most}."))
    if also := sorted((row for row in aspects if row.behind and not row.weakest), key=lambda row: -row.weakness):
        sentences.append(one_line(f"Less far behind: {', '.join(row.aspect for row in also)}."))
    if first and not first.behind:
        close = [row.aspect for row in aspects if not row.weakest and row.cost >= CLOSE_COST * first.cost]
        if close:
            sentences.append(one_line(f"Nearly as costly: {', '.join(close)}."))
    if costliest.cost > (first.cost if first else 0):
        shares = f"faulted in {percent(costliest.faulted_share)} against {percent(costliest.others_faulted_share)}"
        standing = "is less out of line" if costliest.behind else "doesn't stand out"
        cost = f"The largest cost, {costliest.cost:.2f} stars, is on {costliest.aspect}, which {standing} ({shares})."
        sentences.append(one_line(cost, "dim"))
    return Text(" ").join(sentences)


def has_changed(aspects: Sequence[Row]) -> bool:
    return any(row.change or row.faulted_change or row.mean_change or row.theme_alerts for row in aspects)


def lately(aspects: Sequence[Row], *, with_quotes: bool) -> RenderableType:
    """The first themes that `alerts` would name, and then the aspects that have changed."""
    item = aspects[0]
    if not has_changed(aspects):
        return Text("no change that the reviews support" if item.first_date else "unknown: no review has a date")
    lines: list[RenderableType] = [_alert(alert) for alert in item.theme_alerts[:ALERTS_SHOWN]]
    if hidden := len(item.theme_alerts) - len(lines):
        lines.append(Text(f"`alerts` has {counted(hidden, 'more theme')}.", "dim"))
    return Group(*lines, *_aspect_changes(aspects, with_quotes))


def _alert(alert: Mapping[str, Any]) -> Text:
    return theme_move(alert, f" since version {alert['version']}" if alert["version"] else f" since {alert['since']}")


def theme_move(alert: Mapping[str, Any], since: str = "") -> Text:
    verb = "praised" if alert["opinion"] == "praise" else "faulted"
    before = f"{'down' if alert['kind'] == 'falling' else 'up'} from {percent(alert['share_before'])}"
    move = f"{verb} in {percent(alert['share_lately'])}{since}, {'new' if alert['kind'] == 'new' else before}"
    return Text.assemble(one_line(f"“{alert['name']}”"), ": ", one_line(move, "red" if alert["worse"] else "green"))


def _aspect_changes(aspects: Sequence[Row], with_quotes: bool) -> list[RenderableType]:
    """A line for each aspect that has changed. Those that have worsened come first, with a recent complaint."""
    item, changed = aspects[0], [row for row in aspects if _changes(row)]
    if not (changed or item.mean_change):
        return []
    changed.sort(key=lambda row: (all(map(is_better, _changes(row))), -row.cost))
    since = (item.mean_change or _changes(changed[0])[0])["since"]
    lines: list[RenderableType] = [Text(f"Reviews since {since}, against those before:")]
    if item.mean_change:
        lines.append(move(item.mean_change))
    for row in changed:
        moves = (move(one) + ("" if one["since"] == since else f" (since {one['since']})") for one in _changes(row))
        lines.append(Text.assemble(one_line(row.aspect), ": ", Text("; ").join(moves)))
        if with_quotes and (quote := recent_complaint(row)):
            lines.append(labelled([(Text(" -", SIGNS["fault"][1]), quoted(quote))]))
    return lines


def recent_complaint(row: Row) -> Mapping[str, Any] | None:
    return next((change["quote"] for change in _changes(row) if not is_better(change)), None)


def _changes(row: Row) -> list[Mapping[str, Any]]:
    return [change for change in (row.faulted_change, row.change) if change]


def is_better(change: Mapping[str, Any]) -> bool:
    return bool(change["change"] < 0 if change["figure"] == "faulted_share" else change["change"] > 0)


def move(change: Mapping[str, Any]) -> Text:
    rose, colour = change["change"] > 0, "green" if is_better(change) else "red"
    before, now = change["before"], change["lately"]
    if change["figure"] == "faulted_share":
        return Text(f"faulted in {percent(now)}, {'up' if rose else 'down'} from {percent(before)}", colour)
    digits = 1 if abs(change["change"]) >= 0.2 else 2
    verb = "rose" if rose else "fell"
    return Text(f"{FIGURE_NAMES[change['figure']]} {verb} from {before:.{digits}f} to {now:.{digits}f}", colour)
