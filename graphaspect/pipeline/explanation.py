"""Reads a text with a store's fitted models, as if it were a new review with no stars, and stores nothing."""

from graphaspect.errors import GraphAspectError
from graphaspect.insights.explanations import Explanation, aspect_rows
from graphaspect.pipeline.languages import languages_of
from graphaspect.pipeline.scores import score_shard, shard_of
from graphaspect.pipeline.teaching import stored_scorer
from graphaspect.pipeline.word_graph import has_former_keys
from graphaspect.runtime.arrays import Columns
from graphaspect.stars.estimator import Estimator, History, estimate
from graphaspect.stars.evidence import Evidence
from graphaspect.store import languages
from graphaspect.store.database import Database


def explain_text(database: Database, text: str) -> Explanation:
    if not (fitted := database.arrays("estimator")):
        raise GraphAspectError("The store has no reviews to have learned from. Run `graphaspect ingest FILE` first.")
    scorer = stored_scorer(database)
    analyser, (language,) = scorer.analyser, languages_of([text], languages.mix(database))
    is_read = language in analyser.seeds
    scored = score_shard(shard_of([text], language if is_read else ""), scorer)

    evidence = Evidence.unrated(scored.evidence)
    stars = estimate(Estimator.stored(fitted), evidence, History.empty(analyser.aspects)).stars[0].tolist()
    estimates = [
        (weight, round(estimated, 3) if evidence.informed[0] else None, False)
        for weight, estimated in zip(evidence.text.weights[0].tolist(), stars, strict=True)
    ]
    parsed = analyser.parse([text], language if is_read else None)
    sentences = {"position": parsed.sentence_positions, "start": parsed.sentence_starts, "stop": parsed.sentence_stops}
    aspects, unread_language = aspect_rows(database, estimates), None if is_read else language
    explanation = Explanation(text, _records(sentences), _records(scored.mentions), aspects, None, unread_language)
    if has_former_keys(database):
        explanation.notes.append(
            "An earlier release made this store, so opinions in new text are missed until `graphaspect refit`."
        )
    return explanation


def _records(columns: Columns) -> list[dict[str, float]]:
    rows = zip(*(values.tolist() for values in columns.values()), strict=True)
    return [dict(zip(columns, row, strict=True)) for row in rows]
