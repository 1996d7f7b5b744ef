"""Takes reviews out for good."""

from graphaspect.pipeline import label_upkeep, update
from graphaspect.pipeline.aspect_change import forget_discovered
from graphaspect.pipeline.job import Job
from graphaspect.pipeline.summaries import Removed
from graphaspect.store import label_tables, reviews
from graphaspect.store.identity.bans import ban


def remove(job: Job, review_ids: list[str], items: list[str], authors: list[str]) -> Removed:
    former, labels = label_upkeep.former_aspects_in_text(job), label_tables.count(job.database)
    with reviews.retirements(job.database) as retired:
        removed = Removed(ban(job.database, review_ids, items, authors, retired))
        update.update(job, retired, erase=True)
        forget_discovered(job)
    for aspect in former - label_upkeep.former_aspects_in_text(job):
        label_tables.rename_aspect(job.database, aspect, None)
    removed.labels = labels - label_tables.count(job.database)
    return removed
