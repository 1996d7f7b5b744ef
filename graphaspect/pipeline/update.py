"""Brings every table up to date with the reviews: by adding and subtracting, or by fitting everything anew."""

from dataclasses import replace
from datetime import UTC, datetime

from graphaspect.mentions.analyser import Analyser
from graphaspect.pipeline import label_upkeep, model_upkeep, transfer, word_graph
from graphaspect.pipeline.aspect_choice import borrow_seeds
from graphaspect.pipeline.estimates import estimate_reviews
from graphaspect.pipeline.job import Job
from graphaspect.pipeline.languages import settle_languages
from graphaspect.pipeline.new_themes import extend_themes
from graphaspect.pipeline.ngram_model import FEWEST_RATINGS, begin_ngrams, learn_ngrams
from graphaspect.pipeline.scores import Scorer
from graphaspect.pipeline.teaching import stored_teaching, teach_aspects, teach_opinions
from graphaspect.pipeline.themes import learn_themes
from graphaspect.stars.estimator import Estimator
from graphaspect.stars.ngrams import Ngrams
from graphaspect.store import aspect_tables, model_registry, reviews, star_tables, theme_tables, transfer_tables
from graphaspect.store.selection import ALL, Selection, Table

# Refitting after a fixed share of change keeps the total work linear in the number of reviews.
STALE_SHARE = 0.2
MOST_BRIEF_REVIEWS = 5_000  # they take about as long as copying a store of 150,000


def update(job: Job, retired: Table, *, erase: bool = False) -> bool:
    """Take in the reviews that have arrived, and take out the retired ones. True if that led to a refit.

    With `erase`, no label keeps a word that only the retired ones had.
    """
    database, settings, new = job.database, job.database.settings(), reviews.unanalysed(job.database)
    arrived, left = reviews.count(database, new), reviews.count(database, table=retired)
    if not arrived and not left:
        return False
    changed = settings.get("changed", 0) + arrived + left - reviews.count(database, replace(new, among=retired))
    is_stale = settings.get("needs_refit") or changed >= STALE_SHARE * settings.get("fitted_reviews", 0)
    if is_stale or arrived + left > MOST_BRIEF_REVIEWS:
        job.begin_long_work()
    settle_languages(job, new)
    reviews.mark_read(database, new, job.aspects.languages)
    lost_labels = left and label_upkeep.forget(job, retired, erase=erase)  # and what they taught must go too
    lost_names = left and theme_tables.forget(database, retired)
    if is_stale or lost_labels or lost_names or _has_more_to_learn_from(job):
        refit(job)
        return True

    analyser = job.analyser()
    if left:
        word_graph.subtract(job, analyser, retired)
        star_tables.forget(database, retired)
        model_registry.forget(database, retired)
        if job.analyser().seeds.keys() != analyser.seeds.keys():  # all that was carried over to a language has left
            refit(job)
            return True
    reviews.drop_empty_items(database)
    if arrived:
        _take_in(job, analyser, new)
    database.save_settings(analysed=reviews.latest_arrival(database), changed=changed)
    return False


def refit(job: Job, *, same_text: bool = False) -> None:
    """Derive every table from the stored reviews alone, as a single ingest of them would.

    `same_text` says that the reviews and aspects are those of the last fit, so the encoder would teach nothing new.
    """
    job.begin_long_work()
    settle_languages(job)
    borrow_seeds(job.database, job.aspects)
    if not same_text or transfer.has_more_to_carry(job):
        transfer.carry_over(job)
    database, total = job.database, reviews.count(job.database)
    reviews.drop_empty_items(database)
    aspect_tables.match_rating_names(database, ALL, job.aspects.rated_as)
    star_tables.clear(database)
    analyser, graphs = _count_anew(job)
    database.give_back_memory()
    begun = begin_ngrams(job, analyser)  # it keeps the workers busy while the links are written
    words = word_graph.weigh_anew(job, analyser, graphs)
    label_upkeep.follow_sentences(job)
    taught = teach_aspects(database, analyser, words)
    ngrams = learn_ngrams(job, analyser, words, taught, begun)
    database.save_arrays("ngrams", vars(ngrams))
    scorer = teach_opinions(database, Scorer(analyser, words, ngrams, taught))
    scorer = scorer.with_themes(learn_themes(job, scorer))
    if total:
        database.save_arrays("estimator", vars(estimate_reviews(job, scorer, ALL)))
    theme_tables.set_aspects(database)
    theme_tables.share_losses(database, ALL)
    star_tables.total_items(database)
    database.save_settings(
        analysed=reviews.latest_arrival(database),
        changed=0,
        needs_refit=False,
        fitted_reviews=total,
        fitted_ratings=reviews.count_rated(database),
        fitted_at=datetime.now(UTC).isoformat(timespec="seconds"),
    )
    model_upkeep.refit(job)


def _count_anew(job: Job) -> tuple[Analyser, dict[str, word_graph.Graph]]:
    """What the encoder taught may outlive a refit, and only the new graph shows which of its words have left."""
    analyser = job.analyser()
    reviews.mark_read(job.database, ALL, job.aspects.languages)
    graphs = word_graph.count_anew(job, analyser)
    return _count_anew(job) if transfer_tables.forget_absent(job.database) else (analyser, graphs)


def _take_in(job: Job, analyser: Analyser, new: Selection) -> None:
    """Analyse new reviews with the models as they were last fitted."""
    database = job.database
    aspect_tables.match_rating_names(database, new, job.aspects.rated_as)
    words, ngrams = word_graph.extend(job, analyser, new), Ngrams(**database.arrays("ngrams"))
    scorer = Scorer(analyser, words, ngrams, stored_teaching(database, analyser))
    themes, added = extend_themes(job, scorer, new)
    estimate_reviews(job, scorer.with_themes(themes), new, Estimator(**database.arrays("estimator")))
    if added:
        theme_tables.set_aspects(database, min(added))
    theme_tables.share_losses(database, new, added)
    star_tables.total_items(database, new)
    model_upkeep.extend(job, new)


def _has_more_to_learn_from(job: Job) -> bool:
    """The first few hundred ratings in a large store are a small change, but teach more than all the rest."""
    database = job.database
    fewest = max(FEWEST_RATINGS, reviews.count(database) // 100)
    counts = zip(reviews.count_rated(database), database.setting("fitted_ratings"), strict=True)
    return any(now - then >= max(then, fewest) for now, then in counts) or transfer.has_more_to_carry(job)
