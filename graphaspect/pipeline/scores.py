"""The steps that turn a shard's text into mentions, and into what the estimator needs to know of each review."""

from copy import copy
from dataclasses import dataclass

import numpy as np

from graphaspect.graph.word_weights import WordWeights
from graphaspect.mentions.analyser import Analyser
from graphaspect.mentions.detection import Mentions, find_mentions
from graphaspect.mentions.opinions import Opinions, judge_mentions, pros_and_cons, token_opinions
from graphaspect.mentions.overruling import Verdicts
from graphaspect.mentions.polarity import Polarity, read_polarity
from graphaspect.mentions.spans import Spans, find_spans
from graphaspect.mentions.taught import Taught, detect_taught_aspects, taught_opinions
from graphaspect.pipeline.labelled_clauses import overrule_clauses
from graphaspect.runtime.arrays import Columns, Floats, Keys
from graphaspect.stars.evidence import TextEvidence, text_evidence
from graphaspect.stars.ngrams import Ngrams, NgramSums, NgramTable, token_keys
from graphaspect.text import Parsed
from graphaspect.themes.clauses import Clauses, read_clauses
from graphaspect.themes.cues import Cues, CueTable, one_for_each_sentence


class Scorer:
    """The fitted models that read text. It travels to the workers."""

    def __init__(self, analyser: Analyser, words: WordWeights, model: Ngrams, taught: Taught | None) -> None:
        self.analyser, self.words, self.ngrams = analyser, words, NgramTable(model, analyser.aspects)
        self.taught, self.themes = taught, CueTable(Cues.empty())

    def taught_by(self, taught: Taught) -> "Scorer":
        other = copy(self)
        other.taught = taught
        return other

    def with_themes(self, themes: CueTable) -> "Scorer":
        other = copy(self)
        other.themes = themes
        return other


@dataclass(frozen=True)
class Scored:
    mentions: Columns  # rows of the table
    evidence: TextEvidence
    theme_sentences: Columns  # rows of the table


@dataclass(frozen=True)
class Reading:
    """A shard's mentions, with the model's own opinions."""

    text: Parsed
    polarity: Polarity
    ngrams: NgramSums
    mentions: Mentions
    opinions: Opinions
    given: Verdicts  # by labels, for each mention; empty if the store has none


def shard_of(texts: list[str], language: str) -> Columns:
    """Texts as a shard of reviews with no item and no stars, numbered from 0."""
    beyond = np.array([len(text) for text in texts], np.int32)
    return {
        "review_id": np.arange(len(texts), dtype=np.int64),
        "document": np.array(texts, object),
        "item_name": np.full(len(texts), "", object),
        "language": np.full(len(texts), language, object),
        "stars": np.full(len(texts), np.nan, np.float32),
        "pros_start": beyond,
        "cons_start": beyond,
    }


def read_shard(shard: Columns, scorer: Scorer) -> Reading:
    ids, (text, polarity, sides) = shard["review_id"], _read_words(shard, scorer)
    mentions, given = _find_mentions(text, ids, polarity, scorer)
    found = scorer.ngrams.look_up(token_keys(text, polarity))
    ngrams, learned = found.by_review(ids, text, mentions), found.overall()
    del found  # two arrays as long as the text
    opinions = judge_mentions(mentions, polarity, learned, sides, shard["stars"])
    return Reading(text, polarity, ngrams, mentions, opinions, given)


def _find_mentions(text: Parsed, ids: Keys, polarity: Polarity, scorer: Scorer) -> tuple[Mentions, Verdicts]:
    about, verdicts = detect_taught_aspects(text, ids, scorer.analyser, scorer.words, scorer.taught)
    mentions = find_mentions(text, about, polarity)
    return mentions, np.zeros(0, np.int8) if verdicts is None else verdicts[mentions.sentences, mentions.aspects]


def _read_words(shard: Columns, scorer: Scorer) -> tuple[Parsed, Polarity, Floats]:
    """What needs no aspects: the text, its tokens' polarity, and its sentences' `pros_and_cons`."""
    text = scorer.analyser.parse_shard(shard)
    polarity = read_polarity(text, shard["item_name"], scorer.analyser.lexicon_of(text.language))
    return text, polarity, pros_and_cons(text, shard["pros_start"], shard["cons_start"])


def score_shard(shard: Columns, scorer: Scorer) -> Scored:
    ids, read = shard["review_id"], read_shard(shard, scorer)
    (mentions, evidence), clauses = _conclude(ids, read, scorer.taught), _clauses_of(read, shard, scorer)
    del read  # themes need no attention, which is larger than the text
    return Scored(mentions, evidence, theme_rows(ids, clauses, scorer.themes))


def _conclude(ids: Keys, read: Reading, taught: Taught | None) -> tuple[Columns, TextEvidence]:
    """The mentions' rows and the reviews' evidence, after labels have had their say."""
    text, mentions, polarity, opinions = read.text, read.mentions, read.polarity, read.opinions
    if taught:
        opinions = taught_opinions(text, mentions, polarity, opinions, taught, read.given)
    rows = _mention_rows(ids, text, mentions, opinions, find_spans(text, mentions, polarity, opinions))
    return rows, text_evidence(ids, text, mentions, polarity, opinions, read.ngrams)


def read_shard_clauses(shard: Columns, scorer: Scorer) -> Clauses:
    """The clauses that `score_shard` would read, at a fraction of its cost unless there are labels."""
    if scorer.taught:
        return _clauses_of(read_shard(shard, scorer), shard, scorer)
    text, polarity, sides = _read_words(shard, scorer)
    values = token_opinions(polarity, scorer.ngrams.look_up(token_keys(text, polarity)).overall())
    return read_clauses(text, polarity, values, sides, shard["stars"], text.language)


def _clauses_of(read: Reading, shard: Columns, scorer: Scorer) -> Clauses:
    values, sides = read.opinions.token_values, read.opinions.sides
    clauses = read_clauses(read.text, read.polarity, values, sides, shard["stars"], read.text.language)
    return overrule_clauses(clauses, read.mentions, read.opinions.verdicts, read.given) if scorer.taught else clauses


def theme_rows(ids: Keys, clauses: Clauses, themes: CueTable) -> Columns:
    matches = one_for_each_sentence(themes.match(clauses), clauses)
    own = clauses.of_tokens[matches.firsts]
    return {
        "review_id": ids[clauses.reviews[own]],
        "position": clauses.text.sentence_positions[clauses.sentences[own]],
        "theme_id": matches.themes,
        "start": clauses.text.starts[matches.firsts],
        "stop": clauses.text.stops[matches.lasts],
    }


def _mention_rows(ids: Keys, text: Parsed, mentions: Mentions, opinions: Opinions, spans: Spans) -> Columns:
    return {
        "review_id": ids[mentions.reviews],
        "position": text.sentence_positions[mentions.sentences],
        "aspect": mentions.aspects.astype(np.uint8),
        "weight": mentions.weights,
        "stars": opinions.stars.astype(np.float64).round(2),
        "opinion": opinions.verdicts,
        **vars(spans),
    }
