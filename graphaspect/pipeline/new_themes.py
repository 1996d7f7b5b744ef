"""Finds the themes that later reviews bring, between refits."""

from collections.abc import Iterator

import numpy as np

from graphaspect.pipeline.job import Job
from graphaspect.pipeline.scores import Scorer, read_shard_clauses, theme_rows
from graphaspect.pipeline.themes import stored_cues
from graphaspect.runtime.arrays import Columns
from graphaspect.store import reviews, theme_tables
from graphaspect.store.reviews import Shards
from graphaspect.store.selection import Selection
from graphaspect.themes.clauses import COMPLAINT, PRAISE
from graphaspect.themes.cues import Cues, CueTable
from graphaspect.themes.finding import Themes, find_themes
from graphaspect.themes.succession import newcomers, without_common_cues
from graphaspect.themes.words import with_synonyms

# Of the reviews since the last fit. More than a small batch is read, so that a matter is found as it trickles in.
LEAST_BYTES, MOST_BYTES = 150_000, 4_000_000


def extend_themes(job: Job, scorer: Scorer, new: Selection) -> tuple[CueTable, list[int]]:
    """Add the new matters, and find them in the earlier reviews. Returns all themes' cues, and the added ids."""
    database, known, added = job.database, stored_cues(job.database), Cues.empty()
    for language in reviews.languages_read(database, new):
        cues = Cues.empty()
        for opinion, themes in _new_themes(job, scorer, language, new, known):
            ids = theme_tables.new_ids(database, len(themes.names))
            theme_tables.add(database, ids, themes.names, opinion)
            cues += themes.cues_under(ids)
        if len(cues.themes):
            added += cues
            database.save_arrays("themes", vars(known + added))
            _find_in_earlier_reviews(job, scorer, language, cues, new)
    return CueTable(known + added), np.unique(added.themes).tolist()


def _new_themes(job: Job, scorer: Scorer, language: str, new: Selection, known: Cues) -> Iterator[tuple[int, Themes]]:
    sample = theme_tables.recent_sample(job.database, language, new, LEAST_BYTES, MOST_BYTES)
    (found,) = job.workers.map(newcomers_of_sample, [sample], scorer, known)
    for opinion, themes in found.items():
        if themes.names:
            counts = theme_tables.count_sentences(job.database, *_as_rows(themes.cues, language))
            yield opinion, without_common_cues(themes.cues, counts, read_shard_clauses(sample, scorer), opinion)


def newcomers_of_sample(sample: Columns, scorer: Scorer, known: Cues) -> dict[int, Themes]:
    clauses, weights = read_shard_clauses(sample, scorer), np.ones(len(sample["review_id"]))
    return {
        opinion: newcomers(find_themes(clauses, opinion, weights), known, clauses, sample["is_recent"])
        for opinion in (COMPLAINT, PRAISE)
    }


def theme_shard(shard: Columns, scorer: Scorer) -> Columns:
    return theme_rows(shard["review_id"], read_shard_clauses(shard, scorer), scorer.themes)


def _find_in_earlier_reviews(job: Job, scorer: Scorer, language: str, cues: Cues, new: Selection) -> None:
    """Without this, a matter that was always there would seem to have just begun."""
    database, earlier = job.database, Selection(arrived_until=new.arrived_after, read=True, language=language)
    with theme_tables.holding(database, earlier, *_as_rows(cues, language)) as likely:
        for rows in job.over(
            "Finding themes", theme_shard, Shards(database, likely), scorer.with_themes(CueTable(cues))
        ):
            theme_tables.add_sentences(database, rows)


def _as_rows(cues: Cues, language: str) -> tuple[Columns, Columns]:
    """The cues, and the stems of their terms."""
    stems = with_synonyms(np.append(cues.first_keys, cues.second_keys), language)
    return {"first_key": cues.first_keys, "second_key": cues.second_keys}, stems
