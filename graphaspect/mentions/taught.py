"""Aspects and opinions in a store that has labels: their lessons move every sentence, and they overrule their own."""

from dataclasses import dataclass, replace

import numpy as np

from graphaspect.graph.word_weights import WordWeights
from graphaspect.mentions.analyser import Analyser
from graphaspect.mentions.detection import Mentions, SentenceAspects, detect_aspects
from graphaspect.mentions.opinion_teaching import OpinionLessons, gather_opinion_clues
from graphaspect.mentions.opinions import Opinions
from graphaspect.mentions.overruling import (
    OPEN,
    Labels,
    Verdicts,
    find_labelled,
    overrule_aspects,
    overrule_opinions,
    reweighed,
)
from graphaspect.mentions.polarity import Polarity
from graphaspect.mentions.teaching import THRESHOLD, Lessons, gather_clues
from graphaspect.runtime.arrays import Keys
from graphaspect.text import Parsed

# Set by judgement: a word that labels have taught is a better cue than one from the graph, and a worse than a seed.
CUE_PER_LOG_ODDS, STRONGEST_CUE = 0.5, 2


@dataclass(frozen=True)
class Taught:
    labels: Labels
    lessons: Lessons
    opinion_lessons: OpinionLessons


def detect_taught_aspects(
    text: Parsed, review_ids: Keys, analyser: Analyser, words: WordWeights, taught: Taught | None
) -> tuple[SentenceAspects, Verdicts | None]:
    """What sentences are about, and the verdicts that labels give them, by sentence and aspect."""
    about = detect_aspects(text, analyser, words)
    if taught is None:
        return about, None
    log_odds = taught.lessons.log_odds(gather_clues(text, about, analyser, words))
    labelled = find_labelled(taught.labels, text, review_ids)
    found, verdicts = overrule_aspects(taught.labels, labelled, log_odds > THRESHOLD, log_odds)
    cues = np.minimum(CUE_PER_LOG_ODDS * taught.lessons.weights_of(about.term_keys), STRONGEST_CUE)
    cue_weights = np.maximum(about.cue_weights, cues)
    return replace(about, weights=reweighed(about.weights, found), cue_weights=cue_weights), verdicts


def taught_opinions(
    text: Parsed, mentions: Mentions, polarity: Polarity, opinions: Opinions, taught: Taught, given: Verdicts
) -> Opinions:
    """`given` has the verdict of each mention's label, or OPEN."""
    learned = taught.opinion_lessons.verdicts(gather_opinion_clues(text, mentions, polarity, opinions))
    return overrule_opinions(opinions, mentions, np.where(given == OPEN, learned, given))
