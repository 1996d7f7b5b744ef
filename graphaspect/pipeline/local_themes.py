"""Finds the complaints of one item or one period, which are too few to stand out in a large store's sample."""

import numpy as np

from graphaspect.pipeline.job import Job
from graphaspect.pipeline.scores import Scorer, read_shard_clauses
from graphaspect.runtime.arrays import Columns, Ints, Keys
from graphaspect.store import theme_tables
from graphaspect.store.database import Database
from graphaspect.themes.additions import Limits, uncovered_cues, without_common_cues
from graphaspect.themes.bursts import burst_sentences
from graphaspect.themes.clauses import COMPLAINT
from graphaspect.themes.cues import Cues, sentences_of
from graphaspect.themes.finding import Themes, find_themes
from graphaspect.themes.succession import Former, succeed
from graphaspect.themes.words import cue_rows

SEARCHED_BYTES, MOST_SENTENCES = 64_000_000, 12_000  # set so that this takes as long as learning from the sample
STRETCH = 2000  # reviews that are parsed at once: all together would take twice as long
# Both set on model-written complaints planted in real reviews.
PERIODS, LIMITS = 256, Limits(most_in_store=4, fewest_reviews=12)


def searched_reviews(database: Database, language: str) -> Columns:
    return theme_tables.unhappy_reviews(database, language, SEARCHED_BYTES, PERIODS)


def themes_of_bursts(reviews: Columns, scorer: Scorer) -> tuple[Themes, Columns]:
    """The complaints of the sentences whose words crowd in an item or a period, and those sentences as a shard."""
    shard = _burst_shard(reviews, scorer)
    if not len(shard["review_id"]):
        return Themes([], Cues.empty()), shard
    clauses = read_shard_clauses(shard, scorer)
    themes = find_themes(clauses, COMPLAINT, np.ones(len(shard["review_id"])))
    return themes.where(np.diff(sentences_of(themes.cues, clauses).indptr) >= LIMITS.fewest_reviews), shard


def local_themes(
    job: Job, scorer: Scorer, bursts: tuple[Themes, Columns], known: Cues, former: Former
) -> tuple[Themes, Ints]:
    """Those of the bursts' themes that add to the known ones, and the id of the former theme that each continues."""
    found, shard = bursts
    if not found.names:
        return found, np.zeros(0, np.int32)
    rows = cue_rows(found.cues.first_keys, found.cues.second_keys, shard["language"][0])
    counts = theme_tables.count_sentences(job.database, *rows)
    (added,) = job.workers.map(added_themes, [(found, shard, counts, known, former)], scorer)
    return added


def added_themes(task: tuple[Themes, Columns, Keys, Cues, Former], scorer: Scorer) -> tuple[Themes, Ints]:
    """The work of `local_themes`, once the store's sentences with each found cue have been counted."""
    found, shard, counts, known, former = task
    clauses = read_shard_clauses(shard, scorer)
    is_new = uncovered_cues(found.cues, known, clauses)
    themes, names = without_common_cues(found.cues.where(is_new), counts[is_new], clauses, COMPLAINT, LIMITS)
    # No happy review was read, so nothing else tells a complaint from a landmark.
    themes = themes.where(np.array([not name.is_general for name in names], np.bool_))
    return succeed(themes, former.without(known.themes), clauses)


def _burst_shard(reviews: Columns, scorer: Scorer) -> Columns:
    """Each such sentence as a review of its own."""
    count = len(reviews["review_id"])
    stretches = (slice(start, start + STRETCH) for start in range(0, max(count, 1), STRETCH))
    texts = (scorer.analyser.parse_shard({name: values[own] for name, values in reviews.items()}) for own in stretches)
    spans = [(reviews["period"] + shift) // 2 for shift in (0, 1)]  # they overlap, so that none parts a short burst
    rows, starts, stops = burst_sentences(texts, [reviews["item"], *spans], MOST_SENTENCES)
    shard = {name: values[rows] for name, values in reviews.items()}
    documents = [document[start:stop] for document, start, stop in zip(shard["document"], starts, stops, strict=True)]
    sides = {name: shard[name] - starts for name in ("pros_start", "cons_start")}
    return shard | sides | {"document": np.array(documents, object)}
