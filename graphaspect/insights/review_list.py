"""The reviews behind a count, with the places in them that match."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from graphaspect import sql
from graphaspect.errors import UsageError
from graphaspect.insights.search import folded, pattern_of, plain_pattern_of
from graphaspect.insights.selection_notes import selection_notes
from graphaspect.insights.theme_lookup import find_aspect, find_opinion, find_theme
from graphaspect.rows import FirstRows
from graphaspect.store.database import Database
from graphaspect.store.selection import Selection

LONGEST_SEARCH = 500  # characters; far longer patterns exceed what DuckDB compiles
Span = tuple[int, int]  # in a review's title, a line end and its text

# Finding the rows' places first lets DuckDB skip most of the text.
_LISTED = """
    SELECT review_id, source_id, item_id, name, author, date, stars, language, title, text
    FROM _internal.reviews JOIN _internal.items USING (item_id)
    WHERE reviews.rowid IN (SELECT row FROM $found ORDER BY date DESC NULLS LAST, review_id LIMIT $top)
    ORDER BY date DESC NULLS LAST, review_id"""
_SPANS = """
    SELECT review_id, start, stop FROM $matches
    WHERE review_id IN (SELECT review_id FROM $found ORDER BY date DESC NULLS LAST, review_id LIMIT $top)"""


@dataclass(frozen=True)
class Wanted:
    """What a review must have: all that is set."""

    aspect_id: int | None
    opinion: int | None
    theme_id: int | None
    search: str | None

    @classmethod
    def named(
        cls, database: Database, aspect: str | None, opinion: str | None, theme: str | None, search: str | None
    ) -> Wanted:
        if search is not None and not 0 < len(folded(search)) <= LONGEST_SEARCH:
            raise UsageError(f"--search needs some text, of up to {LONGEST_SEARCH} characters.")
        aspect_id = None if aspect is None else find_aspect(database, aspect).aspect_id
        sign = find_opinion(opinion)
        if theme is None:
            return cls(aspect_id, sign, None, search)
        found = find_theme(database, theme, aspect_id, sign)
        # To repeat what the theme is, as its row in `themes` does, leaves out none of its reviews.
        if aspect_id in (None, found.aspect_id) and sign in (None, found.opinion):
            return cls(None, None, found.theme_id, search)
        return cls(aspect_id, sign, found.theme_id, search)


def review_list(database: Database, selection: Selection, wanted: Wanted, top: int | None) -> FirstRows:
    """The `top` newest of the selected reviews that have what is wanted, each with its `marks`."""
    by_mention = wanted.aspect_id is not None or wanted.opinion is not None
    pattern = wanted.search and pattern_of(wanted.search)
    with (
        database.staged(
            sql.load("insights/matches"),
            theme_id=wanted.theme_id,
            by_mention=by_mention,
            aspect_id=wanted.aspect_id,
            opinion=wanted.opinion,
        ) as matches,
        database.staged(
            sql.load("insights/matching_reviews"),
            selection=selection,
            matches=matches,
            by_theme=wanted.theme_id is not None,
            by_mention=by_mention,
            pattern=pattern,
            plain_pattern=wanted.search and plain_pattern_of(wanted.search),
        ) as found,
    ):
        total = database.value("SELECT count(*) FROM $found", found=found)
        listed = database.rows(_LISTED, found=found, top=top)
        spans: dict[int, list[Span]] = defaultdict(list)
        for review_id, start, stop in database.rows(_SPANS, matches=matches, found=found, top=top).tuples:
            spans[review_id].append((start, stop))
    search = re.compile(pattern) if pattern else None
    marked = [(*row, [*_marks(row[-2], row[-1], spans[row[0]], search)]) for row in listed.tuples]
    return FirstRows([*listed.columns, "marks"], marked, total, selection_notes(database, selection))


def _marks(
    title: str | None, text: str | None, spans: Sequence[Span], search: re.Pattern[str] | None
) -> Iterator[dict[str, Any]]:
    """The spans and the search's matches, as places in the title or the text, like those of the view `sentences`."""
    for in_title, written, shift in ((True, title, 0), (False, text, 0 if title is None else len(title) + 1)):
        if written:
            own = [(max(start - shift, 0), min(stop - shift, len(written))) for start, stop in spans]
            own += [found.span() for found in search.finditer(written)] if search else []
            for start, stop in _merged(own):
                yield {"in_title": in_title, "start": start, "stop": stop, "words": written[start:stop]}


def _merged(spans: Iterable[Span]) -> list[Span]:
    """The spans in order, without the empty ones, and with those that overlap as one."""
    merged: list[Span] = []
    for start, stop in sorted(span for span in spans if span[0] < span[1]):
        if merged and start < merged[-1][1]:
            merged[-1] = (merged[-1][0], max(stop, merged[-1][1]))
        else:
            merged.append((start, stop))
    return merged
