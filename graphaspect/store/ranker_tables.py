"""What rankers train on, and what they predict."""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
from numpy.typing import NDArray

from graphaspect.runtime.arrays import Columns
from graphaspect.store import aspect_tables, reviews
from graphaspect.store.database import Database
from graphaspect.store.selection import Selection

MOST_TRAINING_BYTES = 200_000_000  # bounds the memory that features take


@contextmanager
def training_sample(database: Database) -> Iterator[Selection]:
    """Reviews that rate aspects and are not held out."""
    with (
        database.staged("SELECT review_id FROM _internal.whole_ratings WHERE NOT held_out") as rated,
        reviews.sample(database, MOST_TRAINING_BYTES, Selection(among=rated, read=True)) as sample,
    ):
        yield sample


def whole_ratings(database: Database, selection: Selection) -> Columns:
    """`review_id` as `Shards` has them, the positions of the rated `aspects`, and `stars` by both (0: not rated)."""
    query = """
        SELECT turn, review_id, aspect_id, stars FROM _internal.whole_ratings JOIN (
            SELECT review_id, row_number() OVER (ORDER BY language, arrival) AS turn
            FROM _internal.reviews WHERE $selection
        ) USING (review_id)"""
    given = database.columns(query, selection=selection)
    _, firsts, rows = np.unique(given["turn"], return_index=True, return_inverse=True)
    aspects, columns = np.unique(aspect_tables.positions_of(database, given["aspect_id"]), return_inverse=True)
    stars = np.zeros((len(firsts), len(aspects)), np.int8)
    stars[rows, columns] = given["stars"]
    return {"review_id": given["review_id"][firsts], "aspects": aspects, "stars": stars}


def add_predictions(database: Database, name: str, aspects: NDArray[np.integer], predicted: Columns) -> None:
    """`predicted` has review_id, active_features and stars ([review, aspect])."""
    columns = {column: np.repeat(predicted[column], len(aspects)) for column in ("review_id", "active_features")}
    columns |= {"aspect": np.tile(aspects, len(predicted["stars"])), "stars": predicted["stars"].ravel()}
    with database.lent(aspect_tables.with_ids(database, columns)) as rows:
        query = "INSERT INTO _internal.predictions BY NAME SELECT $name AS model, * FROM $rows"
        database.run(query, name=name, rows=rows)
