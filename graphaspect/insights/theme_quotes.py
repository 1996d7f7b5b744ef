"""A sentence that illustrates each theme: by how much of its name it says, and then by the rules of `quotes`."""

import datetime
import json
from bisect import bisect_right
from collections.abc import Collection, Iterable, Mapping
from typing import NamedTuple

from graphaspect import sql
from graphaspect.insights import quotes
from graphaspect.insights.theme_sums import Key
from graphaspect.store.database import Database
from graphaspect.store.selection import Table

# All set by judgement, from reading quotes of hotels, apps and employers.
SENTENCES_READ = 10_000  # about at most, for all themes together: a small theme has all of its own read
FEWEST_READ, MOST_READ = 8, 400  # for one theme
SAMPLED = 2  # reviews for each sentence that is read
FINALISTS = 3  # whose wording is weighed further
LONGEST = 320  # characters; a small theme's name may stand only in a sentence that runs on
SHORTLIST_PENALTIES = {
    "unclear": 0.7,  # for each star by which a sentence's opinion falls short of a clear one
    "rambling": 1.0,  # times the log of how many times as long as `best_length` a sentence is
    "scattered": 0.7,  # times the log of how many times as long as the name the matching words are
    "other_themes": 0.4,  # for each further theme of the sentence
    **{name: quotes.MENTION_PENALTIES[name] for name in ("clear_stars", "disagreement", "clear_review_stars")},
}
NAMING = {
    "name_bonus": 5.0,  # in full for a sentence with every word of the name
    "phrase_bonus": 3.0,  # and for one with each part of the name as it stands
    "subject_share": 0.65,  # of that, for the first of two parts, which says what the theme is about
    "word_start": 4,  # letters of a name's word that count, so that "crashes" matches "crashing"
}
HEDGE_PENALTY = 2.5
HEDGES = r"(?i)\b(if|unless|would|might|wish|maybe)\b|\?"  # what is supposed or asked may not have happened

_SIDES = """
    SELECT part, theme_id, one_in, name, opinion AS sign, row_number() OVER ()::INTEGER AS side_id,
           side_id AS item_id, NULL AS since, '' AS side, theme_id AS aspect
    FROM (SELECT unnest(
        from_json($sides, '[{"part": "TEXT", "theme_id": "INTEGER", "one_in": "BIGINT"}]'), recursive := true
    )) JOIN _internal.themes USING (theme_id)"""
_QUOTES = """
    SELECT sides.part, theme_id, sentence, review_id, date::DATE
    FROM $best JOIN $sides AS sides USING (side_id)
    JOIN (SELECT review_id, date FROM _internal.reviews) USING (review_id)"""


class Quote(NamedTuple):
    quote: str | None = None
    review_id: int | None = None
    date: datetime.date | None = None


def theme_quotes(
    database: Database, reviews: Table, sizes: Mapping[Key, int], wanted: Iterable[Key]
) -> dict[Key, Quote]:
    """A quote for each wanted theme of each part, unless none of its sentences is fit.

    `reviews` has row, review_id, part and stars. `sizes` counts the reviews of all the themes that could be wanted, so
    that a theme's quote doesn't depend on which are.
    """
    read = _sentences_a_theme(sizes.values())
    listed = [
        {"part": key[0], "theme_id": key[1], "one_in": sizes[key] // (SAMPLED * read) + 1}
        for key in wanted
        if key in sizes
    ]
    if not listed:
        return {}
    with (
        database.staged(_SIDES, sides=json.dumps(listed)) as sides,
        database.staged(
            sql.load("insights/theme_shortlist"),
            reviews=reviews,
            sides=sides,
            candidates=read,
            shortest=quotes.SHORTEST,
            longest=LONGEST,
            **quotes.LENGTH_PENALTY,
            **SHORTLIST_PENALTIES,
        ) as shortlist,
        quotes.with_sentences(database, shortlist) as candidates,
        quotes.readable(database, candidates) as fit,
        database.staged(
            sql.load("insights/theme_naming"),
            candidates=fit,
            sides=sides,
            finalists=FINALISTS,
            hedges=HEDGES,
            hedge_penalty=HEDGE_PENALTY,
            **NAMING,
        ) as finalists,
        quotes.best_sentences(database, sides, finalists, most=1) as best,
    ):
        rows = database.rows(_QUOTES, best=best, sides=sides)
    return {(part, theme_id): Quote(*quote) for part, theme_id, *quote in rows.tuples}


def _sentences_a_theme(sizes: Collection[int]) -> int:
    """The most that each may have read, for all to stay within `SENTENCES_READ`."""
    limits = range(FEWEST_READ, MOST_READ + 1)
    within = bisect_right(limits, SENTENCES_READ, key=lambda limit: sum(min(size, limit) for size in sizes))
    return limits[max(within - 1, 0)]
