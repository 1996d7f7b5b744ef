"""A store that is kept current: the time and the stars of a small ingest, and the file's size after many."""

import argparse
import shutil
import subprocess
import tempfile
from pathlib import Path

import duckdb
from timing import run

import graphaspect

NEW, SMALL, BATCHES = 100, 5000, 200
PARTS = ("time", "stars", "size")


class Corpus:
    """The hotel reviews in a fixed random order, and the stores made of them."""

    def __init__(self, data: Path, folder: Path) -> None:
        self.folder, self._tables = folder, duckdb.connect()
        self._tables.execute(
            "CREATE TABLE hotels AS FROM read_parquet(?) ORDER BY md5(id)", [str(data / "hotels.parquet")]
        )
        self.total = self._tables.table("hotels").shape[0]

    def file(self, first: int, count: int) -> Path:
        file = self.folder / "export.parquet"
        self._tables.table("hotels").limit(count, first).write_parquet(str(file))
        return file

    def store(self, size: int) -> Path:
        """A fresh copy of a store with a topic model and a ranker, and without the first reviews, which are new."""
        store = self.folder / f"{size}.duckdb"
        if not store.exists():
            building = self.folder / "building.duckdb"
            run(building, "ingest", self.file(NEW, size), "--preset", "hotels")
            run(building, "topics", "fit", "--sweeps", "10")
            run(building, "ranker", "train")
            building.rename(store)
        copy = Path(shutil.copy(store, self.folder / "copy.duckdb"))
        subprocess.run(["sync", copy], check=True)  # or the ingest would wait for the copy to reach the disk
        return copy


def times(corpus: Corpus, repeats: int) -> None:
    sizes = SMALL, corpus.total - NEW
    rounds = [
        [run(corpus.store(size), "ingest", corpus.file(0, NEW)).seconds for size in sizes] for _ in range(repeats)
    ]
    small, large = (min(seconds) for seconds in zip(*rounds, strict=True))
    print(f"Adding {NEW} reviews: {small:.2f} s to {sizes[0]:,}, {large:.2f} s to {sizes[1]:,} (target 4 s)")
    print(f"  ratio {large / small:.2f} (target 1.5)")


def stars(corpus: Corpus) -> None:
    query = f"""
        SELECT estimated_stars, weight FROM review_aspects
        WHERE review_id IN (SELECT review_id FROM _internal.reviews ORDER BY arrival DESC LIMIT {NEW})
        ORDER BY review_id, aspect"""
    for size in (SMALL, corpus.total - NEW):
        store = graphaspect.open(corpus.store(size))
        run(store.path, "ingest", corpus.file(0, NEW))
        added = store.sql(query)
        run(store.path, "refit")
        gaps = [abs(a.estimated_stars - b.estimated_stars) for a, b in zip(added, store.sql(query), strict=True)]
        print(f"Their stars in {size:,} differ from a refit's by {sum(gaps) / len(gaps):.3f} on average (target 0.1)")


def size(corpus: Corpus, batch: int) -> None:
    """In this process: it isn't timed."""
    with tempfile.TemporaryDirectory(dir=corpus.folder) as folder:
        grown, once = (graphaspect.open(Path(folder, name)) for name in ("grown.duckdb", "once.duckdb"))
        refits = sum(grown.ingest(corpus.file(batch * n, batch), preset="hotels").refitted for n in range(BATCHES))
        once.ingest(corpus.file(0, batch * BATCHES), preset="hotels")
        large, small = (store.path.stat().st_size / 1e6 for store in (grown, once))
    print(f"{BATCHES} batches of {batch}, with {refits} refits: {large:.1f} MB, against {small:.1f} MB at once")
    print(f"  ratio {large / small:.2f} (target 2)")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds hotels.parquet")
    parser.add_argument("--only", choices=PARTS, help="measure just this")
    parser.add_argument("--repeats", type=int, default=5, help="timed runs for each store, of which the fastest counts")
    parser.add_argument("--batch", type=int, default=25, help=f"reviews in each of the {BATCHES} batches")
    parser.add_argument("--stores", type=Path, help="a folder in which to keep the stores from one run to the next")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = arguments.stores or Path(scratch)
        folder.mkdir(exist_ok=True)
        corpus = Corpus(arguments.data, folder)
        if arguments.only in (None, "time"):
            times(corpus, arguments.repeats)
        if arguments.only in (None, "stars"):
            stars(corpus)
        if arguments.only in (None, "size"):
            size(corpus, arguments.batch)


if __name__ == "__main__":
    main()
