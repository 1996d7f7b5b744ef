"""The topics and the held-out errors, where the store has them."""

from typing import Any

from graphaspect.store import model_queries, models
from graphaspect.store.database import Database

TOPIC_WORDS = 8


def topics(database: Database) -> list[dict[str, Any]]:
    return model_queries.topics(database, None, TOPIC_WORDS).dicts() if models.listed(database, models.TOPICS) else []


def errors(database: Database) -> list[dict[str, Any]]:
    """How many held-out ratings each model missed by each number of stars, by aspect."""
    return model_queries.evaluate(database, "error").dicts()
