"""What a store holds, and how old its models are."""

from typing import Any

from graphaspect.insights import segments
from graphaspect.store import aspect_tables, languages, model_registry
from graphaspect.store.database import Database


def describe(database: Database) -> dict[str, Any]:
    settings = database.settings()
    (counts,) = database.rows("""
        SELECT count(*) AS reviews, count(*) FILTER (size > 0) AS with_text,
               count(*) FILTER (size > 0 AND NOT is_read) AS unread, count(stars) AS with_stars,
               count(rated_aspects) AS with_aspect_ratings, (SELECT count(*) FROM _internal.items) AS items,
               (SELECT count(*) FROM _internal.sentences) AS sentences, (SELECT count(*) FROM _internal.stems) AS stems,
               min(date)::DATE AS first_date, max(date)::DATE AS last_date,
               coalesce(list_sort(list(DISTINCT source)), []) AS sources
        FROM _internal.reviews""").dicts()
    return {
        "format": settings["format"],
        **counts,
        "segments": segments.keys(database),
        "aspects": aspect_tables.names(database),
        "aspects_from": settings["aspects"]["origin"],
        "language": languages.main_language(database),
        "languages": languages.mix(database),
        "method": settings["aspects"]["method"],
        "fitted_at": settings["fitted_at"],
        "fitted_on_reviews": settings["fitted_reviews"],
        "changed_since_fit": settings["changed"],
        **model_registry.ages(database),
    }
