"""A bounded sample of one language's reviews, parsed."""

from dataclasses import dataclass, replace

import numpy as np

from graphaspect.runtime.arrays import Floats, Keys
from graphaspect.store import reviews
from graphaspect.store.database import Database
from graphaspect.store.selection import ALL, Selection
from graphaspect.text import Parsed, parse

SAMPLE_BYTES = 1_200_000  # a thousand long reviews or four thousand short ones, which are read in under a second


@dataclass(frozen=True)
class Sample:
    text: Parsed
    documents: list[str]
    review_ids: Keys
    item_names: list[str]  # for each review
    stars: Floats  # its own, or NaN


def sample_of(database: Database, language: str, selection: Selection = ALL) -> Sample:
    """Of the selected reviews in this language, whether or not they have been read. They are in order of their ids."""
    with reviews.sample(database, SAMPLE_BYTES, replace(selection, language=language), rated_first=False) as sample:
        shards = list(reviews.Shards(database, sample))
    names = ("review_id", "document", "item_name", "stars")
    rows = sorted(row for shard in shards for row in zip(*(shard[name] for name in names), strict=True))
    ids, documents, items, stars = ([row[column] for row in rows] for column in range(len(names)))
    return Sample(parse(documents, language), documents, np.array(ids, np.int64), items, np.array(stars, np.float32))
