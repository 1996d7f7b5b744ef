"""Times `graphaspect ingest` of the same hotel reviews as Parquet, CSV and JSON Lines, each as a whole process."""

import argparse
import tempfile
from pathlib import Path

import duckdb
from timing import ingest_anew

FORMATS = {"parquet": "parquet", "csv": "csv", "jsonl": "json"}
TARGET = 1.25  # times Parquet's time


def write(reviews: duckdb.DuckDBPyRelation, file: Path) -> Path:
    reviews.query("reviews", f"COPY reviews TO '{file}' (FORMAT {FORMATS[file.suffix[1:]]})")
    return file


def ingest(file: Path) -> float:
    return ingest_anew(file.with_name("reviews.duckdb"), file, "--preset", "hotels").seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds hotels.parquet")
    parser.add_argument("--repeats", type=int, default=3, help="runs of each format, of which the fastest counts")
    arguments = parser.parse_args()
    # Overall stars only: that is the quickest ingest, so reading has its largest share of the time.
    reviews = duckdb.read_parquet(str(arguments.data / "hotels.parquet")).select("id, item, author, date, text, rating")
    with tempfile.TemporaryDirectory() as folder:
        ingest(write(reviews.limit(2000), Path(folder, "warm.parquet")))  # fills numba's cache
        files = [write(reviews, Path(folder, f"hotels.{suffix}")) for suffix in FORMATS]
        rounds = [[ingest(file) for file in files] for _ in range(arguments.repeats)]
        best = [min(times) for times in zip(*rounds, strict=True)]
        print(f"{'format':10}{'MB':>6}{'seconds':>10}{'ratio':>8}  (target {TARGET})")
        for file, seconds in zip(files, best, strict=True):
            print(f"{file.suffix[1:]:10}{file.stat().st_size / 1e6:6.0f}{seconds:10.1f}{seconds / best[0]:8.2f}")


if __name__ == "__main__":
    main()
