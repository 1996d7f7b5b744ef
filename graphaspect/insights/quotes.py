"""The sentences that best show an aspect's praise and complaints: those with the lowest sum of penalties.

The numbers were set by judgement, from reading quotes of hotels, apps and employers; none was fitted.
"""

from contextlib import AbstractContextManager

from graphaspect import sql
from graphaspect.insights.opinions import Opinions
from graphaspect.rows import Rows
from graphaspect.store.database import Database
from graphaspect.store.selection import Table

SHORTEST, LONGEST = 15, 220  # characters of a quote
SPARE_CANDIDATES = 12  # on each side's shortlist, since the text rules some out

# A mention has a doubt if one word is both its cue and its opinion, if its review's stars take the other side, and...
DOUBTS = {
    "reviews_to_repeat": 20,  # if no other review uses its phrase, though the item has so many
    "own_weight": 0.7,  # if less of its sentence than this is about its aspect
    "sure_stars": 1.2,  # if it is nearer to 3 stars than this
    "sure_valence": 1.3,  # if its opinion is a weaker word than this, such as "wait" or "fee"
    "plain_length": 100,  # if its part of the sentence has more characters than this
}
# With more doubts, a mention is misread too often to be quoted. Complaints are misread more often than praise.
MOST_DOUBTS = {"most_praise_doubts": 2, "most_complaint_doubts": 1}
LENGTH_PENALTY = {
    "odd_length": 0.5,  # for a mention's part and for its sentence, times the log of their characters' ratio to...
    "best_length": 60,
}
# What is known of a mention before its sentence is read.
MENTION_PENALTIES = {
    "common_phrase": 2.0,  # a bonus, in full for the side's commonest phrase
    "common_cue": 0.4,  # likewise, for what is spoken of most: the bed, the login
    "named_aspect": 0.7,  # a bonus where the cue is the aspect's own name
    "corroboration": 0.7,  # a bonus, times the log of its review's different cues on this side, up to...
    "most_seconded": 3,
    "doubt": 1.0,  # for each
    "other_aspects": 2.0,  # times the sentence's weight on other aspects
    "mildness": 1.5,  # for each star by which it is nearer to 3 than...
    "clear_stars": 1.4,
    "disagreement": 0.7,  # for each star by which its review is less far to the same side of 3 than...
    "clear_review_stars": 1.0,
    "headline": 0.3,  # a review's first sentence is often a title, and so a fragment
}
# What the text tells of its sentence.
TEXT_PENALTIES = {
    "dependent_opening": 0.5,  # it begins with no capital, or leans on the sentence before: "But", "They"
    "open_ending": 0.4,  # it ends in neither a full stop nor an exclamation mark
    "repetition": 1.0,  # for each better sentence on its side with the same opinion word, or from the same review
}
GARBLED = "|".join(
    [
        r"[\x{FFFD}\x{80}-\x{9F}\p{Co}]",  # characters that were lost, or that no font has
        r"[ÂÃÐÑ][\x{A0}-\x{BF}€‚ƒ„…†‡ˆ‰Š‹ŒŽ˜™š›œžŸ]|â[€‚]|ðŸ|ï¿½",  # UTF-8 read as Windows-1252, beyond repair
        r"</?[a-zA-Z][^<>]*>|&#?\w+;|\[/\w+\]|\*\*\pL|\\[nrtux]|https?://",  # markup, escapes and links
    ]
)

# A phrase is a cue with its opinion, such as "rude staff".
_PHRASE_COUNTS = """
    SELECT side_id, phrase_key, count(DISTINCT review_id) AS reviews FROM $excerpts WHERE is_phrase GROUP BY ALL"""
# Finding the rows' places first lets DuckDB skip most of the other columns.
_SPANS = """
    SELECT shortlist.*, start, stop FROM $shortlist AS shortlist JOIN (
        FROM _internal.sentences
        WHERE rowid IN (SELECT rowid FROM _internal.sentences SEMI JOIN $shortlist USING (review_id))
    ) USING (review_id, position)
    WHERE stop - start BETWEEN $shortest AND $longest"""
_WITH_SENTENCES = """
    SELECT spans.*, substr(concat_ws(chr(10), title, text), start + 1, stop - start) AS sentence
    FROM _internal.reviews AS reviews JOIN $spans AS spans ON spans.row = reviews.rowid"""


def quotes(database: Database, opinions: Opinions, excerpts: Table, most: int) -> Rows:
    """Up to `most` quotes for each side: item_id, aspect, since, side, place, quote, stars, review_id, date."""
    with (
        database.staged(_PHRASE_COUNTS, excerpts=excerpts) as phrase_counts,
        _shortlist(database, opinions, excerpts, phrase_counts, most + SPARE_CANDIDATES) as shortlist,
        database.staged(_SPANS, shortlist=shortlist, shortest=SHORTEST, longest=LONGEST) as spans,
        with_sentences(database, spans) as candidates,
        readable(database, candidates) as fit,
        best_sentences(database, opinions.sides, fit, most) as best,
    ):
        return database.rows(
            sql.load("insights/quotes"),
            best_sentences=best,
            opinions=opinions.mentions,
            sides=opinions.sides,
            reviews=opinions.reviews,
        )


def with_sentences(database: Database, spans: Table) -> AbstractContextManager[Table]:
    """Rows that have a review's `row`, a `start` and a `stop`, with the `sentence` that stands there."""
    return database.staged(_WITH_SENTENCES, spans=spans)


def readable(database: Database, candidates: Table) -> AbstractContextManager[Table]:
    """Those whose `sentence` has three words or more, and isn't garbled."""
    return database.staged(sql.load("insights/readable"), candidates=candidates, garbled=GARBLED)


def best_sentences(database: Database, sides: Table, candidates: Table, most: int) -> AbstractContextManager[Table]:
    """Each side's `most` best candidates, on one line each: side_id, review_id, stars, sentence, turn."""
    query = sql.load("insights/best_sentences")
    return database.staged(query, sides=sides, candidates=candidates, most=most, **LENGTH_PENALTY, **TEXT_PENALTIES)


def _shortlist(
    database: Database, opinions: Opinions, excerpts: Table, phrase_counts: Table, candidates: int
) -> AbstractContextManager[Table]:
    return database.staged(
        sql.load("insights/shortlist"),
        sides=opinions.sides,
        excerpts=excerpts,
        phrase_counts=phrase_counts,
        candidates=candidates,
        **LENGTH_PENALTY,
        **DOUBTS,
        **MOST_DOUBTS,
        **MENTION_PENALTIES,
    )
