"""What some reviews raise: the themes' sentences in them, and sums of reviews and lost stars for each theme."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import NamedTuple

from graphaspect import sql
from graphaspect.insights.costs import LEAST_SEVERITY, faults_of, withheld_by
from graphaspect.rows import Rows
from graphaspect.store.database import Database
from graphaspect.store.selection import Selection, Table

# The recent periods are an item's latest third, ninth and twenty-seventh of reviews; set by judgement.
EARLIER_SHARES = [2 / 3, 8 / 9, 26 / 27]
Key = tuple[str, int]  # a part and a theme_id

_RAISED = """
    SELECT review_id, position, theme_id, aspect_id, opinion, start, stop
    FROM _internal.theme_sentences JOIN _internal.themes USING (theme_id) SEMI JOIN $texts USING (review_id)
    WHERE $opinion IS NULL OR opinion = $opinion"""
_LOSING = "FROM $withheld SEMI JOIN (FROM $raised WHERE opinion = -1) USING (review_id) WHERE withheld > 0"
_RATED = "SELECT CASE WHEN $apart THEN item_id ELSE '' END, count(*) FROM $withheld GROUP BY ALL"
_FIELD = """
    WITH texts AS MATERIALIZED (SELECT review_id FROM _internal.reviews WHERE size > 0 AND $selection)
    SELECT theme_id, count(DISTINCT review_id) FROM _internal.theme_sentences SEMI JOIN texts USING (review_id)
    WHERE theme_id IN (SELECT theme_id FROM _internal.themes WHERE $opinion IS NULL OR opinion = $opinion)
    GROUP BY theme_id
    UNION ALL SELECT NULL, count(*) FROM texts"""
_COMMONEST = """
    SELECT item_id, aspect, opinion, name, reviews FROM selected_themes($selection.arguments)
    QUALIFY row_number() OVER (PARTITION BY item_id, aspect, opinion ORDER BY reviews DESC, name, theme_id) <= $most
    ORDER BY reviews DESC, name"""


@dataclass(frozen=True)
class Raised:
    """A part is an item, or a group's value, where those are counted apart. Otherwise all are one part, ''."""

    reviews: Table  # as in `Selected`
    apart: bool
    texts: Table  # those with text: row, review_id, part, day, stars, recency
    sentences: Table  # their rows of `_internal.theme_sentences`, with the theme's aspect_id and opinion


class Sums(NamedTuple):
    reviews: int
    mean_stars: float | None
    lost: float  # stars
    squares: float  # of each review's lost stars
    recent: list[int]  # the dated reviews, and those of each more recent period


class Tally(NamedTuple):
    themes: dict[Key, Sums]
    texts: dict[str, Sums]  # all of a part's reviews with text
    rated: dict[str, int]  # its reviews with stars or an estimate, over which a cost is averaged


@contextmanager
def raised_in(database: Database, reviews: Table, *, apart: bool, opinion: int | None = None) -> Iterator[Raised]:
    with (
        database.staged(
            sql.load("insights/theme_texts"), reviews=reviews, apart=apart, earlier_shares=EARLIER_SHARES
        ) as texts,
        database.staged(_RAISED, texts=texts, opinion=opinion) as sentences,
    ):
        yield Raised(reviews, apart, texts, sentences)


@contextmanager
def losses_in(database: Database, raised: Raised, withheld: Table) -> Iterator[Table]:
    """Each review and theme that it raises: review_id, theme_id, lost. The report adds these up under its filters."""
    with (
        database.staged(_LOSING, raised=raised.sentences, withheld=withheld) as losing,
        faults_of(database, losing) as faults,
        database.staged(
            sql.load("insights/theme_losses"),
            raised=raised.sentences,
            faults=faults,
            losing=losing,
            least_severity=LEAST_SEVERITY,
        ) as losses,
    ):
        yield losses


def tally(database: Database, raised: Raised) -> Tally:
    with withheld_by(database, raised.reviews) as withheld, losses_in(database, raised, withheld) as losses:
        found = Tally({}, {}, dict(database.rows(_RATED, withheld=withheld, apart=raised.apart).tuples))
        rows = database.rows(sql.load("insights/theme_sums"), texts=raised.texts, losses=losses)
    for part, theme_id, *sums in rows.tuples:
        if theme_id is None:
            found.texts[part] = Sums(*sums)
        else:
            found.themes[part, theme_id] = Sums(*sums)
    return found


def field_counts(database: Database, field: Selection, opinion: int | None) -> dict[int | None, int]:
    """How many of a wider selection's reviews raise each theme of this opinion, and under None how many have text."""
    return dict(database.rows(_FIELD, selection=field, opinion=opinion).tuples)


def commonest_themes(database: Database, selection: Selection, most: int) -> Rows:
    """Each item's `most` commonest themes of each aspect and opinion: item_id, aspect, opinion, name, reviews."""
    return database.rows(_COMMONEST, selection=selection, most=most)
