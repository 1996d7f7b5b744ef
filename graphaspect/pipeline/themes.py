"""Learns a store's themes from a sample of its reviews in each language."""

from dataclasses import replace

from graphaspect.pipeline.job import Job
from graphaspect.pipeline.scores import Scorer, read_shard_clauses
from graphaspect.runtime.arrays import Columns, Ints
from graphaspect.store import reviews, theme_tables
from graphaspect.store.database import Database
from graphaspect.themes.clauses import COMPLAINT, PRAISE
from graphaspect.themes.cues import Cues, CueTable
from graphaspect.themes.finding import Themes, find_themes
from graphaspect.themes.succession import NO_THEME, predecessors

SAMPLE_BYTES = {COMPLAINT: 14_000_000, PRAISE: 2_000_000}  # set so that learning takes about a second


def learn_themes(job: Job, scorer: Scorer) -> CueTable:
    """Replace the themes, leaving their sentences to be scored. One that is found again keeps its id."""
    database, cues = job.database, Cues.empty()
    job.progress("Finding themes", 0, 1)
    kinds = [(language, opinion) for language in reviews.languages_read(database) for opinion in SAMPLE_BYTES]
    samples = ((theme_tables.sample(database, language, SAMPLE_BYTES[side], side), side) for language, side in kinds)
    learned = job.workers.map(themes_of_sample, samples, scorer, stored_cues(database))
    theme_tables.clear(database)
    for (_, opinion), (themes, ids) in zip(kinds, learned, strict=True):
        is_new = ids == NO_THEME
        ids = ids.copy()  # a cluster's arrays may be read-only
        ids[is_new] = theme_tables.new_ids(database, int(is_new.sum()))
        theme_tables.add(database, ids, themes.names, opinion)
        cues += themes.cues_under(ids)
    database.save_arrays("themes", vars(cues))
    job.progress("Finding themes", 1, 1)
    return CueTable(cues)


def themes_of_sample(task: tuple[Columns, int], scorer: Scorer, former: Cues) -> tuple[Themes, Ints]:
    """A sample's themes of one opinion, and the id of the former theme that each continues."""
    sample, opinion = task
    clauses = read_shard_clauses(sample, scorer)
    themes = find_themes(clauses, opinion, sample["weight"])
    return themes, predecessors(themes.cues, former, clauses)


def stored_cues(database: Database) -> Cues:
    return replace(Cues.empty(), **database.arrays("themes"))
