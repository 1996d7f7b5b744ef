"""The ranking paper's table of losses, through the public API: draws of 20,000 training and 2,000 test hotel reviews.

Every fifth row of the file was the development parcel on which the rankers' settings were chosen, and is never drawn.
"""

import argparse
import tempfile
from collections import defaultdict
from pathlib import Path

import duckdb
import numpy as np

import graphaspect

SEEDS = {
    "value": ["price", "money", "value", "rate"],
    "room": ["room", "bathroom", "bed", "beds"],
    "location": ["location", "located", "area", "nearby"],
    "service": ["staff", "service", "friendly", "helpful"],
}
PAPER = {"seeded": 0.831, "free": 0.785, "ngrams": 0.734}  # loss as a share of always-5
TRAINING, TEST = 20_000, 2_000
DRAWN = 23_500  # the store decides which reviews are held out, so draw more and remove those to spare


def fill(store: graphaspect.Store, data: Path, draw: int) -> None:
    ratings = [f"rating_{aspect}" for aspect in SEEDS]
    file = store.path.with_suffix(".parquet")
    # The id differs from draw to draw, and with it the held-out share.
    duckdb.sql(
        f"""SELECT 'r' || md5($draw || ' ' || id) AS id, item, text, rating, {", ".join(ratings)}
        FROM read_parquet($file, file_row_number = true)
        WHERE file_row_number % 5 > 0 AND {" + ".join(ratings)} IS NOT NULL ORDER BY 1 LIMIT {DRAWN}""",
        params={"file": str(data / "hotels.parquet"), "draw": str(draw)},
    ).write_parquet(str(file))
    store.ingest(file, aspects={"aspects": SEEDS, "borrow": False})
    spare = store.sql(f"""
        SELECT review_id, review_id IN (SELECT review_id FROM ranking_errors) AS held_out FROM reviews
        QUALIFY row_number() OVER (PARTITION BY held_out ORDER BY source_id) > if(held_out, {TEST}, {TRAINING})""")
    store.remove(review=[row.review_id for row in spare])
    assert store.info()["reviews"] == TRAINING + TEST


def losses(data: Path, draw: int) -> dict[str, list[float]]:
    """By model, the loss on each aspect."""
    with tempfile.TemporaryDirectory() as folder:
        store = graphaspect.open(Path(folder, "reviews.duckdb"))
        fill(store, data, draw)
        store.topics_fit(seeded=True, name="seeded", random_seed=draw)
        store.topics_fit(topics=11, name="free", random_seed=draw)
        for decoder in ("good-grief", "prank"):
            store.ranker_train(ngrams=True, decoder=decoder)
            for topic_model in ("seeded", "free"):
                store.ranker_train(topic_model=topic_model, decoder=decoder, lexicon=data / "hu_liu_lexicon.txt")
        store.ranker_train(topic_model="free", name="free, built-in lexicon")
        always_five = store.sql("""
            SELECT 'always-5' AS model, aspect, avg(5 - stars) AS loss FROM aspect_ratings
            WHERE review_id IN (SELECT review_id FROM ranking_errors) GROUP BY aspect""")
        found = {(row.model, row.aspect): row.loss for row in [*always_five, *store.evaluate()]}
    return {model: [found[model, aspect] for aspect in SEEDS] for model, _ in found}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds hotels.parquet and hu_liu_lexicon.txt")
    parser.add_argument("--draws", type=int, default=10)
    arguments = parser.parse_args()
    by_model = defaultdict(list)
    for draw in range(arguments.draws):
        for model, found in losses(arguments.data, draw).items():
            by_model[model].append(found)
    means = {model: np.mean(draws, axis=1) for model, draws in by_model.items()}

    print(f"{'model':24}" + "".join(f"{name:>10}" for name in (*SEEDS, "mean", "share", "its s.d.", "paper")))
    for model, draws in by_model.items():
        share, spread = means[model].mean() / means["always-5"].mean(), np.std(means[model] / means["always-5"])
        figures = [*np.mean(draws, axis=0), means[model].mean(), share, spread, *[PAPER.get(model)] * (model in PAPER)]
        print(f"{model:24}" + "".join(f"{figure:10.3f}" for figure in figures))
    for model in PAPER:
        gain = means[f"{model}-prank"] - means[model]
        print(
            f"{model}: Good Grief beats PRank in {(gain > 0).sum()} of {len(gain)} draws, mean gain {gain.mean():+.4f}"
        )


if __name__ == "__main__":
    main()
