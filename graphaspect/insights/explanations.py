"""A review taken apart: its sentences, what each part of them is about, and the words behind the stars."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Any

from graphaspect.errors import GraphAspectError
from graphaspect.rows import Rows
from graphaspect.runtime.language_names import language_name
from graphaspect.store import aspect_tables
from graphaspect.store.database import Database

SPANS = ("start", "stop", "cue_start", "cue_stop", "opinion_start", "opinion_stop")
COLUMNS = (
    "review_id",
    "position",
    "aspect",
    "weight",
    "stars",
    "review_stars",
    "text",
    "cue",
    "opinion",
    *SPANS,
    "verdict",
)
VERDICTS = {1: "praise", -1: "complaint", 0: None}  # as `sentence_aspects.opinion` has them
MOST_IDS_LISTED = 5


class Explanation(Rows):
    """A row for each aspect of each sentence, and one with no aspect for a sentence that is about none.

    Offsets count characters in `document`. `aspects` has the whole review's weight and stars for every aspect, and
    `review` its item's name, date, author and overall stars, if it is a stored one.
    """

    def __init__(
        self,
        document: str,
        sentences: Iterable[Mapping[str, Any]],
        mentions: Iterable[Mapping[str, Any]],
        aspects: Rows,
        review: dict[str, Any] | None = None,
        unread_language: str | None = None,
    ) -> None:
        self.document, self.aspects, self.review = document, aspects, review
        by_position = defaultdict(list)
        for mention in mentions:
            whole = aspects[mention["aspect"]]
            cue, opinion = (document[mention[f"{word}_start"] : mention[f"{word}_stop"]] for word in ("cue", "opinion"))
            named = {"aspect": whole.aspect, "review_stars": whole.stars, "cue": cue, "opinion": opinion or None}
            by_position[mention["position"]].append({**mention, **named, "verdict": VERDICTS[mention["opinion"]]})
        parts = [
            {**part, "text": document[part["start"] : part["stop"]], "review_id": review and review["review_id"]}
            for sentence in sentences
            for part in by_position.get(sentence["position"], [sentence])
        ]
        parts.sort(key=lambda part: (part["start"], part.get("aspect", "")))
        unread = unread_language and language_name(unread_language)
        notes = [f"It was not read: this store has no seeds in its language, {unread}."] if unread else []
        super().__init__(COLUMNS, [tuple(map(part.get, COLUMNS)) for part in parts], notes)


def of_review(database: Database, wanted: str) -> Explanation:
    """The explanation of a stored review, found by its review_id or else by the id that it had in its file."""
    review = _find(database, wanted)
    document, unread_language, review_id = review.pop("document"), review.pop("unread_language"), review["review_id"]
    sentences, mentions = (
        database.rows(f"FROM _internal.{table} WHERE review_id = $id", id=review_id).dicts()
        for table in ("sentences", "mentions")
    )
    positions = {aspect_id: position for position, aspect_id in enumerate(aspect_tables.ids(database))}
    mentions = [mention | {"aspect": positions[mention["aspect_id"]]} for mention in mentions]
    estimates = database.rows(
        """
        SELECT weight, CASE WHEN informed THEN coalesce(given, estimated) END, given IS NOT NULL
        FROM _internal.estimates JOIN _internal.aspects USING (aspect_id) WHERE review_id = $id ORDER BY aspect""",
        id=review_id,
    )
    return Explanation(document, sentences, mentions, aspect_rows(database, estimates), review, unread_language)


def aspect_rows(database: Database, estimates: Iterable[tuple[Any, ...]]) -> Rows:
    """A row for each aspect, from its weight, its stars, and whether the reviewer gave them."""
    named = zip(aspect_tables.names(database), estimates, strict=True)
    return Rows(("aspect", "weight", "stars", "given"), [(name, *estimate) for name, estimate in named])


def _find(database: Database, wanted: str) -> dict[str, Any]:
    # DuckDB would round "1.5" to a whole number.
    review_id = wanted if wanted.isdecimal() else None
    columns = """review_id, item_id, author, date, stars, concat_ws(chr(10), title, text) AS document,
        if(is_read, NULL, language) AS unread_language"""
    by_review_id = f"SELECT {columns} FROM _internal.reviews WHERE review_id = TRY_CAST($id AS BIGINT)"
    by_source_id = f"SELECT {columns} FROM _internal.reviews WHERE source_id = $id LIMIT {MOST_IDS_LISTED + 1}"
    found = database.rows(by_review_id, id=review_id).dicts() or database.rows(by_source_id, id=wanted).dicts()
    if not found:
        raise GraphAspectError(
            f"There is no review '{wanted}'. `show` prints the ids of its quotes, and so does: "
            'graphaspect sql "SELECT review_id, text FROM reviews". To explain a text of your own, pass --text.'
        )
    if len(found) > 1:
        listed = ", ".join(str(review["review_id"]) for review in found[:MOST_IDS_LISTED])
        if len(found) > MOST_IDS_LISTED:
            listed += ", …"
        raise GraphAspectError(f"Several reviews had the id '{wanted}' in their files. Give a review_id: {listed}.")
    name = database.value("SELECT name FROM _internal.items WHERE item_id = $id", id=found[0]["item_id"])
    return found[0] | {"name": name}
