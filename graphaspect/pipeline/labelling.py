"""The steps of `label`: store what a file says, fit everything anew, and tell what that changed."""

from graphaspect.mentions.lesson_fit import f1_of, held_out_log_odds
from graphaspect.mentions.opinion_fit import held_out_verdicts
from graphaspect.mentions.opinion_teaching import OpinionLessons
from graphaspect.mentions.passages import document_keys
from graphaspect.pipeline.job import Job
from graphaspect.pipeline.label_rows import Target, check_rows
from graphaspect.pipeline.language_notes import label_language_notes
from graphaspect.pipeline.scores import Scorer
from graphaspect.pipeline.summaries import FEWEST_LABELS_MEASURED, Accuracy, LabelSummary
from graphaspect.pipeline.teaching import examples_of, opinion_examples_of, parse_labels, require_reviews, stored_scorer
from graphaspect.pipeline.update import refit
from graphaspect.readers.labels import LabelRow
from graphaspect.store import label_tables, reviews
from graphaspect.store.database import Database
from graphaspect.store.label_tables import Label

STALE_NOTE = "The models were behind the store, so some of these changes may be the refit's own, and not the labels'."


def label(job: Job, rows: list[LabelRow]) -> LabelSummary:
    database = job.database
    require_reviews(database)
    analyser, stored = job.analyser(), label_tables.load(database)
    given = check_rows(database, analyser, rows)
    before, labels = dict[Target, Label](), dict[Target, Label | None]()
    for old, key in zip(stored, document_keys(parse_labels(stored, analyser)).tolist(), strict=True):
        before[old.place or key] = old
        if not (old.place and key in given.labels):  # a label by text replaces those of the places that have the text
            labels[old.place or key] = old
    after = {target: new for target, new in (labels | given.labels).items() if new}

    was_stale = database.setting("needs_refit") or database.setting("changed")
    label_tables.replace(database, after.values())
    with label_tables.mentions_now(database) as mentions:
        refit(job, same_text=not was_stale)
        other_aspects, other_opinions = label_tables.count_changes(database, mentions)
    outcomes = [(before.get(target), new) for target, new in given.labels.items() if new]
    scorer = stored_scorer(database) if len(after) >= FEWEST_LABELS_MEASURED else None
    notes = given.notes + label_language_notes(database, [new.text for _, new in outcomes])
    return LabelSummary(
        added=sum(not old for old, _ in outcomes),
        updated=sum(bool(old and old.opinions != new.opinions) for old, new in outcomes),
        unchanged=sum(bool(old and old.opinions == new.opinions) for old, new in outcomes),
        withdrawn=len(before.keys() - after.keys()),
        total=len(after),
        sentences=reviews.count_sentences(database),
        changed_aspects=other_aspects,
        changed_opinions=other_opinions,
        accuracy=_aspect_accuracy(database, scorer) if scorer else None,
        opinion_accuracy=_opinion_accuracy(database, scorer) if scorer else None,
        notes=notes + [STALE_NOTE] * bool(was_stale and other_aspects + other_opinions),
    )


def _aspect_accuracy(database: Database, scorer: Scorer) -> Accuracy:
    _, examples = examples_of(database, scorer.analyser, scorer.words)
    untaught = examples.clues.prior
    taught = untaught if scorer.analyser.as_published else held_out_log_odds(examples)
    return Accuracy(*(round(f1_of(examples, log_odds), 3) for log_odds in (untaught, taught)))


def _opinion_accuracy(database: Database, scorer: Scorer) -> Accuracy | None:
    examples = scorer.taught and opinion_examples_of(database, scorer, scorer.taught)
    if not examples or len(examples.given) < FEWEST_LABELS_MEASURED:
        return None
    untaught = OpinionLessons.empty().verdicts(examples.clues)
    taught = untaught if scorer.analyser.as_published else held_out_verdicts(examples)
    return Accuracy(*(round(float((verdicts == examples.given).mean()), 3) for verdicts in (untaught, taught)))
