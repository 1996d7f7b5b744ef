"""The topics and the held-out errors, where the store has them."""

from typing import Any

from graphaspect.store import model_queries, models
from graphaspect.store.database import Database

TOPIC_WORDS = 8
FEWEST_HELD_OUT = 20  # reviews, to judge the default estimator by when nobody has trained a ranker


def topics(database: Database) -> list[dict[str, Any]]:
    return model_queries.topics(database, None, TOPIC_WORDS).dicts() if models.listed(database, models.TOPICS) else []


def errors(database: Database) -> list[dict[str, Any]]:
    """How many held-out ratings each model missed by each number of stars, by aspect."""
    _, held_out = model_queries.rated_reviews(database)
    worth_drawing = models.listed(database, models.RANKER) or held_out >= FEWEST_HELD_OUT
    return model_queries.evaluate(database, "error").dicts() if worth_drawing else []
