"""The release with which a shift began, where reviews carry a version."""

from collections import defaultdict
from collections.abc import Sequence

from graphaspect import sql
from graphaspect.insights import segments
from graphaspect.insights.shares import Split
from graphaspect.insights.shifts import Shift
from graphaspect.rows import Row
from graphaspect.store.database import Database
from graphaspect.store.selection import Table

KEY = "version"
# Both are log-likelihood ratios, set by judgement. Parting the reviews at a version must give at least this...
LEAST_EVIDENCE = 5.0
SLACK = 1.0  # and at most this much less than parting them at the shift's first day

_VERSIONS = """
    SELECT review_id, _internal.extra_value(extra_names, extra_values, $key) AS version FROM _internal.reviews
    WHERE extra_names ILIKE '%' || $key || '%' AND regexp_matches(version, '[0-9]')"""


def first_versions(database: Database, history: Table, behind: Table, found: Sequence[Shift]) -> dict[int, str]:
    """By a shift's place, the version that parts the reviews as well as its first day does. An outage has none."""
    with database.staged(_VERSIONS, key=KEY) as versions:
        if not database.value("SELECT count(*) FROM $versions", versions=versions):
            return {}
        query = sql.load("insights/alerts_versions")
        counts = database.rows(query, history=history, behind=behind, versions=versions)
    by_shift = defaultdict(list)
    for row in counts:
        by_shift[row.shift].append(row)
    firsts = {place: _first_version(rows, found[place].split.rises) for place, rows in by_shift.items()}
    return {place: version for place, version in firsts.items() if version}


def _first_version(counts: list[Row], rises: bool) -> str | None:
    raising, reviews = sum(row.raising for row in counts), sum(row.reviews for row in counts)
    recent = [row for row in counts if row.is_recent]
    by_day = Split(sum(row.raising for row in recent), sum(row.reviews for row in recent), raising, reviews)
    splits, split = {}, Split(0, 0, raising, reviews)
    for row in sorted(counts, key=lambda row: segments.natural_order(row.version), reverse=True):
        split = Split(split.recent_raising + row.raising, split.recent + row.reviews, raising, reviews)
        splits[row.version] = split
    evidence = {version: split.log_likelihood_ratio() for version, split in splits.items() if split.rises == rises}
    best = max(evidence, key=evidence.__getitem__, default=None)
    if best and evidence[best] >= max(LEAST_EVIDENCE, by_day.log_likelihood_ratio() - SLACK):
        return str(best)
    return None
