"""The words of opinions, cut from the reviews in one pass over their text."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager

from graphaspect import sql
from graphaspect.insights.opinions import Opinions
from graphaspect.mentions.valences import valences_of
from graphaspect.store.database import Database
from graphaspect.store.selection import Table

PHRASE_REACH = 16  # characters, at most, between the cue and the opinion of a phrase; set by judgement


@contextmanager
def excerpts_of(database: Database, opinions: Opinions) -> Iterator[Table]:
    """The mentions with the text of their cue and their opinion."""
    with (
        _lexicon(database) as lexicon,
        database.staged(
            sql.load("insights/excerpts"),
            opinions=opinions.mentions,
            lexicon=lexicon,
            phrase_reach=PHRASE_REACH,
        ) as excerpts,
    ):
        yield excerpts


def _lexicon(database: Database) -> AbstractContextManager[Table]:
    """Each language's entries with their valences. The English ones travel as lines, which is faster than lists."""
    query = """
        SELECT 'en' AS language, unnest(string_split($entries, chr(10))) AS entry,
               TRY_CAST(unnest(string_split($valences, chr(10))) AS DOUBLE) AS valence
        UNION ALL FROM _internal.valences"""
    entries = {entry.replace("-", " "): valence for entry, valence in valences_of("en").items()}
    return database.staged(query, entries="\n".join(entries), valences="\n".join(map(str, entries.values())))
