"""Threads, shards and clusters change how the work is spread, and nothing else."""

import os
import signal
import socket
import sys
import weakref

import dask
import numpy as np
import pytest
from camp_reviews import idle_reviews, planted, theme_of
from distributed import Client, LocalCluster

import graphaspect
from graphaspect.errors import GraphAspectError
from graphaspect.runtime import cluster as cluster_module
from graphaspect.runtime.kernel import kernel
from graphaspect.store import connection, reviews


@pytest.fixture(autouse=True)
def small_shards(monkeypatch):
    monkeypatch.setattr(reviews, "SHARD_BYTES", 5000)
    monkeypatch.setattr("graphaspect.lda.sampler.TOKEN_SECONDS", 1)  # so that a tiny fit takes every seat
    monkeypatch.setattr(cluster_module, "POLL_SECONDS", 0.2)


@pytest.fixture
def rated(example_reviews):
    return [review | {"rating_room": 1 + len(review["text"]) % 5} for review in example_reviews]


@pytest.fixture(scope="module")
def cluster():
    with LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address="127.0.0.1:0") as started:
        yield started


def tables(name, rows, progress=None, **options):
    store = graphaspect.open(f"{name}.duckdb", progress=progress)
    store.ingest(rows[:110], preset="hotels", **options)
    store.topics_fit(topics=3, sweeps=6, **options)
    store.ingest(rows, **options)
    return {
        table: store.sql(f"FROM {table} ORDER BY ALL") for (table,) in store.sql("SHOW TABLES") if table != "models"
    }


def test_the_tables_are_the_same_at_any_thread_count_and_shard_size(rated, monkeypatch):
    alone = tables("alone", rated, threads=1)
    assert alone["sentence_topics"] and tables("several", rated, threads=3) == alone
    monkeypatch.setattr(reviews, "SHARD_BYTES", 10**9)
    whole = tables("whole", rated, threads=2)
    # The cascade adds up a word's neighbours in the order in which they were met.
    weights = [{row[:3]: row.weight for row in found.pop("word_aspects")} for found in (whole, alone)]
    assert weights[0] == pytest.approx(weights[1], rel=1e-12)
    assert whole == alone


def test_a_cluster_finds_themes_at_a_fit_and_in_a_later_batch(store, cluster):
    store.ingest([*idle_reviews(400), *planted("power")], preset="hotels", scheduler=cluster.scheduler_address)
    assert not store.ingest(planted("wasps"), scheduler=cluster.scheduler_address).refitted
    assert theme_of(store, "power") != theme_of(store, "wasps")


def test_a_cluster_gives_the_tables_of_a_local_run_even_if_a_worker_is_killed(rated, cluster):
    killed = []

    def kill_one(label, done, total):
        if label == "Scoring sentences" and done == 2 and not killed:
            killed.append(next(iter(cluster.workers.values())).pid)
            os.kill(killed[0], signal.SIGKILL)

    local = tables("local", rated)
    assert tables("cluster", rated, scheduler=cluster.scheduler_address) == local
    assert tables("killed", rated, kill_one, scheduler=cluster.scheduler_address) == local
    assert killed and "call" in str(cluster.scheduler.task_prefixes)


def kill_a_worker(cluster):
    """Its nanny starts another, under a new address."""
    cluster.wait_for_workers(2)
    os.kill(next(iter(cluster.workers.values())).pid, signal.SIGKILL)


def topic_tables(store):
    return [store.sql(f"FROM {table} ORDER BY ALL") for table in ("topic_words", "sentence_topics")]


@pytest.mark.parametrize("moment", ["Reading text", "Sweep 3 ", "Storing topics"])
def test_a_fit_that_loses_a_worker_starts_again_and_gives_the_same_model(hotels, cluster, moment):
    hotels.topics_fit(topics=3, sweeps=8)
    local, times_there = topic_tables(hotels), []

    def kill_once(label, done, total):
        if label.startswith(moment) and done in (0, 3):
            times_there.append(label)
            if len(times_there) == 1:
                kill_a_worker(cluster)

    cluster.wait_for_workers(2)
    graphaspect.open(hotels.path, progress=kill_once).topics_fit(
        topics=3, sweeps=8, scheduler=cluster.scheduler_address
    )
    assert len(times_there) > 1 and topic_tables(hotels) == local


def test_a_fit_that_keeps_losing_workers_is_explained_and_leaves_the_store_unchanged(hotels, cluster, monkeypatch):
    def kill_each_time(label, done, total):
        if label.startswith("Sweep 3 "):
            kill_a_worker(cluster)

    monkeypatch.setattr(cluster_module, "RETRIES", 0)
    cluster.wait_for_workers(2)
    before, store = hotels.path.read_bytes(), graphaspect.open(hotels.path, progress=kill_each_time)
    with pytest.raises(GraphAspectError, match=r"failed .*, and the store is unchanged"):
        store.topics_fit(topics=3, sweeps=8, scheduler=cluster.scheduler_address)
    assert hotels.path.read_bytes() == before


def test_a_worker_that_pauses_for_lack_of_memory_is_named(cli, hotels, monkeypatch):
    monkeypatch.setattr(cluster_module, "WORKER_SECONDS", 0.5)
    limits = {"pause": 0.001, "spill": False, "target": False, "terminate": False}
    with (
        dask.config.set({f"distributed.worker.memory.{name}": limit for name, limit in limits.items()}),
        LocalCluster(
            1, processes=False, protocol="tcp", host="127.0.0.1", dashboard_address="127.0.0.1:0", memory_limit="1GB"
        ) as full,
    ):
        done = cli("topics", "fit", "--scheduler", full.scheduler_address)
    assert done.code == 1 and "has paused for lack of memory" in done.err


@pytest.mark.parametrize(
    ("machine", "package", "version", "named"),
    [
        ("scheduler", "python", "3.9.1.final.0", "The scheduler has Python 3.9, and this process has Python 3.1"),
        ("worker", "python", "3.9.1.final.0", " has Python 3.9, and"),
        ("scheduler", "dask", "2024.1.0", "The scheduler has Dask 2024.1.0, and this process has Dask 20"),
        ("worker", "distributed", "2024.1.0", " has Dask's distributed 2024.1.0"),
    ],
)
def test_another_version_of_python_or_dask_is_named(
    cli, hotels, cluster, monkeypatch, machine, package, version, named
):
    def reported(client, real=Client.get_versions):
        found = real(client)
        report = found["scheduler"] if machine == "scheduler" else next(iter(found["workers"].values()))
        report["packages"][package] = version
        return found

    monkeypatch.setattr(Client, "get_versions", reported)
    done = cli("topics", "fit", "--scheduler", cluster.scheduler_address)
    assert done.code == 1 and f"Version mismatch. The {machine}" in done.err and named in " ".join(done.err.split())


def test_a_scheduler_too_old_to_connect_to_is_named(cli, hotels, cluster, monkeypatch):
    def refuse(*arguments, **options):
        raise TypeError("Scheduler.identity() got an unexpected keyword argument 'n_workers'")

    report = {"packages": {"python": sys.version.split()[0], "dask": "2024.1.0", "distributed": "2024.1.0"}}
    monkeypatch.setattr("distributed.Client", refuse)
    monkeypatch.setitem(cluster.scheduler.handlers, "versions", lambda: report)
    done = cli("topics", "fit", "--scheduler", cluster.scheduler_address)
    assert done.code == 1 and "The scheduler has Dask 2024.1.0" in done.err


def test_an_unreachable_scheduler_is_explained_and_leaves_the_store_unchanged(cli, hotels, monkeypatch):
    monkeypatch.setattr("graphaspect.runtime.cluster.CONNECT_SECONDS", 0.5)
    before = hotels.path.read_bytes()
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        done = cli("refit", "--scheduler", f"tcp://127.0.0.1:{unheard.getsockname()[1]}")
    assert done.code == 1 and "Can't reach a Dask scheduler" in done.err
    assert hotels.path.read_bytes() == before


def test_a_scheduler_without_workers_is_explained(cli, hotels, monkeypatch):
    monkeypatch.setattr("graphaspect.runtime.cluster.WORKER_SECONDS", 0.5)
    with LocalCluster(n_workers=0, host="127.0.0.1", dashboard_address="127.0.0.1:0") as idle:
        done = cli("refit", "--scheduler", idle.scheduler_address)
    assert done.code == 1 and "has no workers" in done.err


def test_kernels_run_where_no_cache_can_be_written():
    source = {}
    exec("def double(x): return 2 * x", source)  # numba finds no place to cache a function without a file, either
    assert kernel()(source["double"])(21) == 42


def test_inserted_arrays_are_freed_before_the_transaction_ends(hotels):
    with connection.writing(hotels.path, commit=False) as database:
        keys = np.arange(3)
        alive = weakref.ref(keys)
        database.insert("_internal.removed", {"key": keys})
        del keys
        assert alive() is None
