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
from graphaspect.themes.additions import Limits, raised_recently, uncovered, without_common_cues
from graphaspect.themes.clauses import COMPLAINT, PRAISE
from graphaspect.themes.cues import Cues, CueTable
from graphaspect.themes.finding import FEWEST_REVIEWS, Themes, find_themes
from graphaspect.themes.words import cue_rows

# Of the reviews since the last fit. More than a small batch is read, so that a matter is found as it trickles in.
LEAST_BYTES, MOST_BYTES = 150_000, 4_000_000
LIMITS = Limits(most_in_store=2, fewest_reviews=FEWEST_REVIEWS)  # set by judgement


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
            cues = themes.cues
            counts = theme_tables.count_sentences(job.database, *cue_rows(cues.first_keys, cues.second_keys, language))
            yield opinion, without_common_cues(cues, counts, read_shard_clauses(sample, scorer), opinion, LIMITS)[0]


def newcomers_of_sample(sample: Columns, scorer: Scorer, known: Cues) -> dict[int, Themes]:
    clauses, weights = read_shard_clauses(sample, scorer), np.ones(len(sample["review_id"]))
    found = {side: uncovered(find_themes(clauses, side, weights), known, clauses) for side in (COMPLAINT, PRAISE)}
    return {side: raised_recently(themes, clauses, sample["is_recent"]) for side, themes in found.items()}


def theme_shard(shard: Columns, scorer: Scorer) -> Columns:
    return theme_rows(shard["review_id"], read_shard_clauses(shard, scorer), scorer.themes)


def _find_in_earlier_reviews(job: Job, scorer: Scorer, language: str, cues: Cues, new: Selection) -> None:
    """Without this, a matter that was always there would seem to have just begun."""
    database, earlier = job.database, Selection(arrived_until=new.arrived_after, read=True, language=language)
    with theme_tables.holding(database, earlier, *cue_rows(cues.first_keys, cues.second_keys, language)) as likely:
        for rows in job.over(
            "Finding themes", theme_shard, Shards(database, likely), scorer.with_themes(CueTable(cues))
        ):
            theme_tables.add_sentences(database, rows)
