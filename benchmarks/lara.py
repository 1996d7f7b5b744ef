"""RWAC's own comparison: how many reviews' weights lie within KL 0.5 of those from LARA's bootstrapping.

python benchmarks/lara.py DATA
"""

import argparse
import tempfile
from pathlib import Path

import duckdb
import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

import graphaspect
from graphaspect.aspects import load_aspects
from graphaspect.graph.cascade import normalised
from graphaspect.graph.links import holders, sentence_terms
from graphaspect.mentions.analyser import Analyser

ROUNDS, WORDS_A_ROUND, REVIEWS = 10, 5, 5400


def label(sentences: csr_array, seeds: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """A sentence belongs to the aspects with the most seed hits in it."""
    hits = sentences @ seeds.astype(int)
    return (hits == hits.max(axis=1, keepdims=True)) & (hits > 0)


def bootstrap(sentences: csr_array, seeds: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """Each round, every aspect gains the five words that depend on it most, by chi-squared."""
    seeds, held, total = seeds.copy(), (holders(sentences) > 0).astype(float), sentences.shape[0]
    for _ in range(ROUNDS):
        labels = label(sentences, seeds)
        both, with_word, with_aspect = held.T @ labels, held.sum(axis=0)[:, None], labels.sum(axis=0)
        excess = np.maximum(total * both - with_word * with_aspect, 0)
        chi = excess**2 / (with_word * (total - with_word) * with_aspect * (total - with_aspect) + 1)
        for aspect in range(seeds.shape[1]):
            free = chi[:, aspect] * ~seeds.any(axis=1) * (chi.argmax(axis=1) == aspect)
            best = np.argsort(-free)[:WORDS_A_ROUND]
            seeds[best[free[best] > 0], aspect] = True
    return label(sentences, seeds)


def compare(data: Path, folder: Path) -> None:
    hotels = duckdb.read_parquet(str(data / "hotels.parquet"))
    # The paper took about 5,400 reviews of nine hotels; these are the most reviewed ones.
    rows = (
        hotels.select("id, item, text, count(*) OVER (PARTITION BY item) AS n").order("n DESC, item, id").limit(REVIEWS)
    )
    reviews = [{"id": id_, "item": item, "text": text} for id_, item, text, _ in rows.fetchall()]
    published = load_aspects(None, data / "aspects" / "hotels_rwac.toml")
    assert published
    for method in ("paper", "tuned"):
        store = graphaspect.open(folder / f"{method}.duckdb")
        settings = {"method": method, "borrow": False, "aspects": published.seeds}
        store.ingest(reviews, aspects=settings)
        found = store.sql("""
            SELECT concat_ws(chr(10), title, text) AS document, list(weight ORDER BY aspect) AS weights
            FROM review_aspects JOIN reviews USING (review_id) GROUP BY review_id, document ORDER BY review_id""")
        analyser = Analyser(load_aspects(None, settings | {"method": "paper"}) or published)
        text = analyser.parse([row.document for row in found])
        terms = analyser.seeds["en"].terms_in(text)
        sentences = sentence_terms(terms.uncovered(), text.sentence_bounds, len(terms.keys))
        theirs = np.zeros((len(found), analyser.aspects))
        labels = bootstrap(sentences, analyser.seeds["en"].membership(terms.keys))
        np.add.at(theirs, text.sentence_reviews, normalised(labels.astype(float)))
        theirs, ours = normalised(theirs), 0.95 * np.array([row.weights for row in found]) + 0.05 / analyser.aspects
        divergences = (theirs * np.log(np.maximum(theirs, 1e-12) / ours)).sum(axis=1)[theirs.any(axis=1)]
        print(f'method = "{method}": {np.mean(divergences < 0.5):.1%} of {len(divergences):,} reviews')


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    with tempfile.TemporaryDirectory() as scratch:
        compare(parser.parse_args().data, Path(scratch))
