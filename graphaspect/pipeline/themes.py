"""Learns a store's themes from a sample of its reviews in each language."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

from graphaspect.pipeline.job import Job
from graphaspect.pipeline.local_themes import local_themes, searched_reviews, themes_of_bursts
from graphaspect.pipeline.scores import Scorer, read_shard_clauses
from graphaspect.runtime.arrays import Columns, Ints
from graphaspect.store import reviews, theme_tables
from graphaspect.store.database import Database
from graphaspect.themes.clauses import COMPLAINT, PRAISE
from graphaspect.themes.cues import Cues, CueTable
from graphaspect.themes.finding import Themes, find_themes
from graphaspect.themes.succession import NO_THEME, Former, succeed

SAMPLE_BYTES = {COMPLAINT: 14_000_000, PRAISE: 2_000_000}  # set so that learning takes about a second
Task = tuple[Callable[..., Any], Columns, tuple[Any, ...]]  # a function of a shard, the scorer and these arguments


def learn_themes(job: Job, scorer: Scorer) -> CueTable:
    """Replace the themes, leaving their sentences to be scored. One that is found again keeps its id."""
    database, cues = job.database, Cues.empty()
    job.progress("Finding themes", 0, 1)
    former = Former(stored_cues(database), theme_tables.names(database))
    is_large = {language: size > SAMPLE_BYTES[COMPLAINT] for language, size in reviews.languages_read(database).items()}
    results = job.workers.map(run_task, _tasks(database, is_large, former), scorer)
    theme_tables.clear(database)
    for has_bursts in is_large.values():
        complaints = _add(database, COMPLAINT, *next(results))
        if has_bursts:
            complaints += _add(database, COMPLAINT, *local_themes(job, scorer, next(results), complaints, former))
        cues += complaints + _add(database, PRAISE, *next(results))
    database.save_arrays("themes", vars(cues))
    job.progress("Finding themes", 1, 1)
    return CueTable(cues)


def _tasks(database: Database, is_large: dict[str, bool], former: Former) -> Iterator[Task]:
    """The longest come first, so that they run side by side."""
    for language, has_bursts in is_large.items():
        for opinion, size in SAMPLE_BYTES.items():
            yield themes_of_sample, theme_tables.sample(database, language, size, opinion), (opinion, former)
            if has_bursts and opinion == COMPLAINT:
                yield themes_of_bursts, searched_reviews(database, language), ()


def run_task(task: Task, scorer: Scorer) -> Any:
    function, shard, arguments = task
    return function(shard, scorer, *arguments)


def themes_of_sample(sample: Columns, scorer: Scorer, opinion: int, former: Former) -> tuple[Themes, Ints]:
    """A sample's themes of one opinion, and the id of the former theme that each continues."""
    clauses = read_shard_clauses(sample, scorer)
    return succeed(find_themes(clauses, opinion, sample["weight"]), former, clauses)


def _add(database: Database, opinion: int, themes: Themes, former_ids: Ints) -> Cues:
    is_new, ids = former_ids == NO_THEME, former_ids.copy()  # a cluster's arrays may be read-only
    ids[is_new] = theme_tables.new_ids(database, int(is_new.sum()))
    theme_tables.add(database, ids, themes.names, opinion)
    return themes.cues_under(ids)


def stored_cues(database: Database) -> Cues:
    return replace(Cues.empty(), **database.arrays("themes"))
