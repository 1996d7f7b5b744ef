"""What rankers train on, and what they predict."""

import numpy as np
from numpy.typing import NDArray

from graphaspect.store.database import Database
from graphaspect.store.reviews import ROW_BYTES
from graphaspect.types import Columns

MOST_TRAINING_BYTES = 200_000_000  # bounds the memory that features take
TRAINING = "review_id IN (FROM training)"


def choose_training(database: Database) -> Columns:
    """Fill the table that TRAINING refers to. Returns its `review_id` in order of arrival, the numbers of the rated
    `aspects`, and `stars` by both, 0 where not rated."""
    database.run(f"""
        CREATE OR REPLACE TEMP TABLE training AS
        SELECT review_id FROM _internal.reviews
        WHERE review_id IN (SELECT review_id FROM _internal.whole_ratings WHERE NOT held_out)
        QUALIFY sum(size + {ROW_BYTES}) OVER (ORDER BY review_id) <= {MOST_TRAINING_BYTES}""")
    given = database.columns(f"""
        SELECT arrival, review_id, aspect, ratings.stars
        FROM _internal.whole_ratings AS ratings JOIN _internal.reviews USING (review_id) WHERE {TRAINING}""")
    _, firsts, rows = np.unique(given["arrival"], return_index=True, return_inverse=True)
    aspects, columns = np.unique(given["aspect"], return_inverse=True)
    stars = np.zeros((len(firsts), len(aspects)), np.int8)
    stars[rows, columns] = given["stars"]
    return {"review_id": given["review_id"][firsts], "aspects": aspects, "stars": stars}


def add_predictions(database: Database, name: str, aspects: NDArray[np.integer], predicted: Columns) -> None:
    """`predicted` has review_id, active_features and stars ([review, aspect])."""
    columns = {column: np.repeat(predicted[column], len(aspects)) for column in ("review_id", "active_features")}
    columns |= {"aspect": np.tile(aspects, len(predicted["stars"])), "stars": predicted["stars"].ravel()}
    with database.lent("predicted", columns):
        database.run("INSERT INTO _internal.predictions BY NAME SELECT $name AS model, * FROM predicted", name=name)
