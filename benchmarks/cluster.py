"""The writer's share of the CPU time of an ingest and of a topic fit, with a Dask cluster.

The share is the writer's CPU time with the cluster, over its CPU time for the same command alone. It is the part that
no number of workers takes away. Unless `--scheduler` is given, two workers are started on this machine.
"""

import argparse
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from time import process_time
from unittest.mock import patch

import duckdb
from distributed import Client, LocalCluster
from timing import Cost, ingest_anew, run

import graphaspect

TABLES = {"ingest": ("review_aspects",), "fit": ("_internal.topic_words", "_internal.sentence_topics")}


@contextmanager
def cluster_at(address: str | None) -> Iterator[Client]:
    if address:
        with Client(address) as client:
            yield client
    else:
        # Dask puts its workers' allocator settings in our environment, where they would slow the commands that we time.
        with patch.dict(os.environ):
            own = LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address="127.0.0.1:0")
        with own, Client(own) as client:
            yield client


def cpu_seconds(client: Client) -> tuple[float, float]:
    """Of the scheduler and of all workers, so far."""
    return client.run_on_scheduler(process_time), sum(client.run(process_time).values())


def checksums(store: Path, tables: tuple[str, ...]) -> list[object]:
    return [graphaspect.open(store).sql(f"SELECT count(*), bit_xor(hash(t)) FROM {table} t")[0] for table in tables]


def measure(command: str, store: Path, file: Path, sweeps: int, *options: str) -> Cost:
    if command == "ingest":
        return ingest_anew(store, file, "--preset", "hotels", *options)
    if graphaspect.open(store).sql("FROM models"):  # each fit starts from the same store
        graphaspect.open(store).topics_drop("topics11")
    return run(store, "topics", "fit", "--sweeps", sweeps, *options)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds hotels.parquet")
    parser.add_argument("--reviews", type=int, nargs="+", default=[5400, 149_081])
    parser.add_argument("--only", nargs="+", choices=TABLES, default=[*TABLES])
    parser.add_argument("--sweeps", type=int, default=250)
    parser.add_argument("--scheduler", help="the address of a cluster that is running")
    arguments = parser.parse_args()
    hotels = duckdb.read_parquet(str(arguments.data / "hotels.parquet")).select("id, item, author, date, text, rating")

    with tempfile.TemporaryDirectory() as folder, cluster_at(arguments.scheduler) as client:
        store, file = Path(folder, "reviews.duckdb"), Path(folder, "hotels.parquet")
        remote = "--scheduler", client.scheduler.address
        hotels.limit(2000).write_parquet(str(file))
        for options in (), remote:  # fills numba's cache, and has the workers import the package
            for command in TABLES:
                measure(command, store, file, 5, *options)

        print(f"{'':16}{'CPU seconds':<46}{'Seconds':<16}Writer's MB")
        print(f"{'':16}  alone writer  share scheduler workers        alone cluster   alone cluster  same tables")
        for count in arguments.reviews:
            hotels.limit(count).write_parquet(str(file))
            if "ingest" not in arguments.only:
                measure("ingest", store, file, arguments.sweeps)
            for command in sorted(arguments.only, key=[*TABLES].index):
                alone = measure(command, store, file, arguments.sweeps)
                expected, before = checksums(store, TABLES[command]), cpu_seconds(client)
                helped = measure(command, store, file, arguments.sweeps, *remote)
                scheduler, workers = (now - then for now, then in zip(cpu_seconds(client), before, strict=True))
                print(
                    f"{count:7,} {command:8}{alone.cpu_seconds:7.1f}{helped.cpu_seconds:7.1f}"
                    f"{helped.cpu_seconds / alone.cpu_seconds:7.0%}{scheduler:10.1f}{workers:8.1f}"
                    f"{alone.seconds:13.1f}{helped.seconds:8.1f}{alone.megabytes:8,.0f}{helped.megabytes:8,.0f}"
                    f"  {checksums(store, TABLES[command]) == expected}",
                    flush=True,
                )


if __name__ == "__main__":
    main()
