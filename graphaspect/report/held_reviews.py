"""The reviews that a page holds, as columns: all of them where they fit, and else a fair sample."""

from __future__ import annotations

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from graphaspect import sql
from graphaspect.insights.excerpts import excerpts_of
from graphaspect.insights.opinions import MOST_REVIEWS_QUOTED, opinions_in
from graphaspect.insights.selected import Selected, select, select_reviews
from graphaspect.report import contacts
from graphaspect.report.packing import pack
from graphaspect.report.segment_filters import SegmentFilter
from graphaspect.report.word_code import CodedTexts, commonest_first
from graphaspect.runtime.arrays import Columns, Mask
from graphaspect.store.database import Database
from graphaspect.store.selection import Selection, Table

# All set by judgement.
MOST_ESTIMATES = 1_500_000  # reviews x aspects, which a browser adds up within the 100 ms that a filter may take
PILOT = 1500  # reviews, whose size tells how many more may fit
PILOT_EXCESS = 1.25  # few reviews compress less well than many, by up to this factor
LONGEST_WORD = 24  # characters of an opinion in the word graph; more is a clause
SPARE = 0.995  # of the room, at which a sample aims

_HELD = """
    SELECT *, (row_number() OVER (ORDER BY date DESC NULLS LAST, review_id) - 1)::INTEGER AS place
    FROM $order WHERE turn < $count"""
# A day counts from 1 in the year 1, and 0 stands for no day, no stars or no title.
_REVIEWS = """
    SELECT review_id, turn, item, coalesce(held.date::DATE - DATE '0001-01-01' + 1, 0) AS day,
           coalesce(held.stars, 0)::DOUBLE AS stars, coalesce(length(title) + 1, 0) AS textStart, is_read AS isRead,
           concat_ws(chr(10), title, text) AS document
    FROM $held AS held JOIN (SELECT rowid AS row, title, text FROM _internal.reviews) USING (row) ORDER BY place"""
_SEGMENT = """
    SELECT coalesce(list_position($values::VARCHAR[], value), 0) AS value
    FROM $held
    LEFT JOIN (SELECT review_id, item_id AS value FROM selected_reviews($grouped.arguments)) USING (review_id)
    ORDER BY place"""
# Opinions are read only in an item's latest reviews, so the held ones pose as items that are small enough.
_IN_BATCHES = "SELECT * REPLACE ((place // $most)::VARCHAR AS item_id) FROM $held"


class Catalogue(NamedTuple):
    """What the columns point at by number."""

    items: list[str]
    themes: list[int]
    segments: Sequence[SegmentFilter]


@dataclass(frozen=True)
class HeldReviews:
    """Newest first. A row of `estimates`, `mentions` or `themes` has its review's `place` in that order."""

    reviews: Columns
    estimates: Columns
    mentions: Columns
    themes: Columns
    texts: CodedTexts
    phrase_words: list[str]
    private_words: set[str]  # those that occur in contact details, and nowhere else
    count: int  # only the reviews whose turn is before this are held

    @property
    def kept(self) -> Mask:
        return np.asarray(self.reviews["turn"] < self.count)

    def places(self) -> dict[int, int]:
        """Each held review's number in the page, by review_id."""
        return {review_id: place for place, review_id in enumerate(self.reviews["review_id"][self.kept].tolist())}

    def packed(self) -> str:
        kept = self.kept
        parts: dict[str, Any] = {f"texts.{name}": part for name, part in self.texts.parts(kept).items()}
        parts |= {f"reviews.{n}": column[kept] for n, column in self.reviews.items() if n not in ("review_id", "turn")}
        for table, columns in {"estimates": self.estimates, "mentions": self.mentions, "themes": self.themes}.items():
            rows = kept[columns["place"]]
            parts |= {f"{table}.{name}": column[rows] for name, column in columns.items() if name != "place"}
            parts[f"{table}.counts"] = np.bincount(columns["place"], minlength=len(kept))[kept]
        for name in ("mentions.subject", "mentions.word"):
            parts[f"{name}s"], parts[name] = commonest_first(self.phrase_words, parts[name])
        return pack(parts)


def fitting(
    database: Database, selection: Selection, catalogue: Catalogue, aspects: int, room: int
) -> tuple[HeldReviews, str]:
    """As many of the selected reviews as fit in so many bytes, and their pack."""
    with (
        select_reviews(database, selection) as reviews,
        database.staged(sql.load("report/sample_order"), reviews=reviews, items=catalogue.items) as order,
    ):
        most = min(database.value("SELECT count(*) FROM $order", order=order), MOST_ESTIMATES // aspects)
        count = min(most, PILOT)
        while True:
            held = _first(database, selection, order, count, catalogue)
            packed = held.packed()
            if count == most or len(packed) > SPARE * room:
                break
            count = min(most, int(PILOT_EXCESS * count * room / len(packed)) + 1)
    while len(packed) > room and held.count:
        held = replace(held, count=max(0, int(SPARE * held.count * room / len(packed))))
        packed = held.packed()
    return held, packed


def _first(database: Database, selection: Selection, order: Table, count: int, catalogue: Catalogue) -> HeldReviews:
    with database.staged(_HELD, order=order, count=count) as held, ThreadPoolExecutor(1) as thread:
        reviews = database.columns(_REVIEWS, held=held)
        masking = thread.submit(_masked, reviews.pop("document").tolist())  # Python's work, beside DuckDB's
        for number, segment in enumerate(catalogue.segments):
            grouped = replace(selection, group=segment.key)
            column = database.columns(_SEGMENT, held=held, grouped=grouped, values=segment.values)["value"]
            reviews[f"segment{number}"] = column
        estimates = database.columns(sql.load("report/held_estimates"), held=held)
        themes = database.columns(sql.load("report/held_themes"), held=held, themes=catalogue.themes)
        with select(database, Selection(among=held)) as selected:
            mentions = _mentions(database, held, selected)
    texts, altered, private = masking.result()
    _drop_masked_phrases(mentions, altered)
    return HeldReviews(reviews, estimates, mentions, themes, texts, _number_phrase_words(mentions), private, count)


def _masked(written: list[str]) -> tuple[CodedTexts, dict[int, str], set[str]]:
    """The masked texts; in lower case, by place, those that masking altered; and the words that it hid everywhere."""
    documents = [contacts.masked(document) for document in written]
    altered = [place for place, document in enumerate(documents) if document != written[place]]
    hidden = {word for place in altered for word in contacts.hidden_words(written[place], documents[place])}
    texts = CodedTexts.of(documents)
    private = hidden - {piece.strip().lower() for piece in texts.vocabulary}
    return texts, {place: documents[place].lower() for place in altered}, private


def _mentions(database: Database, held: Table, selected: Selected) -> Columns:
    with (
        database.staged(_IN_BATCHES, held=held, most=MOST_REVIEWS_QUOTED) as batches,
        opinions_in(database, replace(selected, reviews=batches), ()) as opinions,
        excerpts_of(database, opinions) as excerpts,
    ):
        tables = {"held": held, "mentions": selected.mentions, "excerpts": excerpts, "sides": opinions.sides}
        return database.columns(sql.load("report/held_mentions"), longest_word=LONGEST_WORD, **tables)


def _drop_masked_phrases(mentions: Columns, documents: dict[int, str]) -> None:
    """A phrase whose words are no longer in its review was part of an address."""
    for row in np.flatnonzero(np.isin(mentions["place"], list(documents))):
        document = documents[mentions["place"][row]]
        if mentions["subject"][row].rstrip("s") not in document or mentions["word"][row] not in document:
            mentions["subject"][row] = mentions["word"][row] = ""


def _number_phrase_words(mentions: Columns) -> list[str]:
    numbers: dict[str, int] = {}
    for name in ("subject", "word"):
        mentions[name] = np.fromiter((numbers.setdefault(word, len(numbers)) for word in mentions[name]), np.int32)
    return list(numbers)
