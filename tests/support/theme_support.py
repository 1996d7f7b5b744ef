"""Stores whose themes a test sets itself, so that the right answers don't depend on what is found."""

from datetime import date, timedelta

import duckdb

import graphaspect
from graphaspect.store import theme_tables
from graphaspect.store.database import Database
from graphaspect.store.selection import ALL


def written(texts, rating=None, item="Inn", first=date(2024, 1, 1), **fields):
    """Reviews, one a day. Each has an id, so that equal texts stay apart."""
    return [
        {"id": f"{item} {first} {rating} {fields} {number} {text}", "item": item, "text": text, "rating": rating}
        | {"date": first + timedelta(number), **fields}
        for number, text in enumerate(texts)
    ]


def set_themes(store, *themes):
    """Replace the themes, numbered from 1. Each is (name, aspect, opinion, words), and has the sentences with those."""
    with duckdb.connect(store.path) as connection:
        connection.execute("DELETE FROM _internal.themes; DELETE FROM _internal.theme_sentences")
        for theme_id, (name, aspect, opinion, words) in enumerate(themes, 1):
            connection.execute(
                "INSERT INTO _internal.themes (theme_id, name, aspect_id, opinion) "
                "SELECT ?, ?, (SELECT aspect_id FROM _internal.aspects WHERE aspect = ?), ?",
                [theme_id, name, aspect, {"praise": 1, "complaint": -1}[opinion]],
            )
            connection.execute(
                """
                INSERT INTO _internal.theme_sentences (review_id, position, theme_id, start, stop)
                SELECT review_id, position, $id, own.start + place - 1, own.start + place - 1 + length($words)
                FROM (SELECT review_id, position, instr(text, $words) AS place FROM sentences)
                JOIN _internal.sentences AS own USING (review_id, position) WHERE place > 0""",
                {"id": theme_id, "words": words},
            )
        theme_tables.share_losses(Database(connection), ALL)


def themed_store(reviews, *themes, path=None, **options):
    store = graphaspect.open(path)
    store.ingest(reviews, preset="hotels", **options)
    set_themes(store, *themes)
    return store
