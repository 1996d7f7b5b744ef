"""The steps of `label --next`: a labels file of the sentences that would teach most, filled in with our guesses."""

from collections.abc import Container
from dataclasses import replace

import numpy as np

from graphaspect.aspects.kinship import kinship_for
from graphaspect.errors import GraphAspectError
from graphaspect.mentions.analyser import Analyser
from graphaspect.mentions.detection import detect_aspects
from graphaspect.mentions.next_labels import choose_sentences
from graphaspect.mentions.overruling import find_labelled
from graphaspect.mentions.passages import sentence_keys
from graphaspect.mentions.teaching import Lessons, gather_clues
from graphaspect.pipeline.job import analyser_of, aspects_of
from graphaspect.pipeline.teaching import labels_by_language, require_reviews, stored_teaching
from graphaspect.pipeline.word_graph import stored_word_weights
from graphaspect.readers.labels import AS_ASPECT, RESERVED
from graphaspect.rows import Rows
from graphaspect.runtime.arrays import Ints, Keys
from graphaspect.store import aspect_tables, label_tables, languages
from graphaspect.store.database import Database
from graphaspect.store.selection import Selection

SAMPLE_BYTES = 5_000_000  # some 50,000 sentences, which show every term that is common enough to matter
LONGEST_SHOWN = 60  # tokens; a longer sentence takes long to judge, and doesn't say which of its words mattered


def next_labels(database: Database, count: int, selection: Selection) -> Rows:
    require_reviews(database)
    if database.setting("needs_refit"):
        raise GraphAspectError("The store was written by an earlier version. Run `graphaspect refit` first.")
    analyser, review_ids, positions = analyser_of(database), np.zeros(0, np.int64), np.zeros(0, np.int32)
    mix = languages.mix(database, replace(selection, read=True))
    reviews_left = sum(mix.values())
    for language in reversed(mix):  # each has its share of the sentences, and the commonest what is left
        share = (count - len(positions)) * mix[language] // reviews_left
        reviews_left -= mix[language]
        if share:
            chosen = _next_in(database, analyser, share, replace(selection, language=language))
            review_ids, positions = np.append(chosen[0], review_ids), np.append(chosen[1], positions)
    rows, names = label_tables.guesses(database, review_ids, positions), aspect_tables.names(database)
    written = [(*place, _as_cell(aspect, names), opinion) for *place, aspect, opinion in rows.tuples]
    return Rows(rows.columns, written)


def _as_cell(aspect: str | None, names: Container[str]) -> str:
    """An aspect, or that there is none, in words that `label` can't take for anything else."""
    if aspect is None:
        return RESERVED["none"].in_full if "none" in names else "none"
    return AS_ASPECT + aspect if aspect in RESERVED else aspect


def _next_in(database: Database, analyser: Analyser, count: int, selection: Selection) -> tuple[Keys, Ints]:
    """The review_ids and positions of so many sentences in the selection's one language."""
    aspects, language = aspects_of(database), selection.language or analyser.language
    words, taught = stored_word_weights(database, analyser), stored_teaching(database, analyser)
    sampled = label_tables.sampled_documents(database, SAMPLE_BYTES, selection)
    labelled = [label.text for label in labels_by_language(database, analyser).get(language, [])]
    text = analyser.parse([*sampled["document"].tolist(), *labelled], language)
    review_ids = np.append(sampled["review_id"], -1 - np.arange(len(labelled)))
    clues = gather_clues(text, detect_aspects(text, analyser, words), analyser, words)
    log_odds = (taught.lessons if taught else Lessons.empty(analyser.aspects)).log_odds(clues)

    keys, is_label = sentence_keys(text), text.sentence_reviews >= len(sampled["review_id"])
    is_open = np.zeros(len(keys), np.bool_)
    is_open[np.unique(keys, return_index=True)[1]] = True  # each wording once
    is_open &= ~np.isin(keys, keys[is_label])
    for some in find_labelled(taught.labels, text, review_ids) if taught else ():
        is_open[some.sentences] = False
    is_short = np.diff(text.sentence_bounds) <= LONGEST_SHOWN
    chosen = choose_sentences(clues, log_odds, is_label, is_open & is_short, count, kinship_for(aspects))
    chosen = np.append(chosen, np.flatnonzero(is_open & ~is_short))[:count]
    return review_ids[text.sentence_reviews[chosen]], text.sentence_positions[chosen]
