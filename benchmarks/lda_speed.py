"""Millions of tokens a second of our windowed sampler and of tomotopy's, on the same tokens of 22,000 hotel reviews.

Our time holds all the work of a sweep: drawing phi, resampling, merging counts, the log-likelihood, and tallying the
last fifth as samples. tomotopy's plain LDA runs with its optimising of priors off, in the faster of its two parallel
schemes. Neither side's setting up is timed. One thread is timed by its CPU time, and more by the clock.
"""

import argparse
import time
import warnings
from contextlib import closing
from itertools import pairwise
from pathlib import Path

import duckdb
import numpy as np
import tomotopy

from graphaspect.aspects import load_preset
from graphaspect.lda.layout import Documents
from graphaspect.lda.sampler import Sampler
from graphaspect.lda.settings import Settings
from graphaspect.mentions.analyser import Analyser
from graphaspect.pipeline.topics import documents
from graphaspect.runtime.workers import Workers

REVIEWS = 22_000
Review = list[list[str]]


def read(data: Path) -> Documents:
    texts = duckdb.read_parquet(str(data / "hotels.parquet")).order("md5(text)").limit(REVIEWS).fetchnumpy()["text"]
    return documents(
        {"review_id": np.arange(len(texts)), "document": texts, "language": np.array(["en"])},
        Analyser(load_preset("hotels")),
    )


def as_words(shard: Documents) -> list[Review]:
    words = list(map(str, shard.tokens.tolist()))
    sentences = [words[start:stop] for start, stop in pairwise(shard.sentence_starts.tolist())]
    return [sentences[start:stop] for start, stop in pairwise(shard.review_starts.tolist())]


def clock(threads: int) -> float:
    return time.process_time() if threads == 1 else time.perf_counter()


def ours(shard: Documents, settings: Settings, threads: int) -> float:
    with closing(Workers(threads)) as workers:
        sampler = Sampler([shard], settings, {}, workers)
        start = clock(threads)
        list(sampler.sweeps())
        return clock(threads) - start


def plain_lda(reviews: list[Review], settings: Settings, threads: int) -> float:
    def in_scheme(scheme: int) -> float:
        model = tomotopy.LDAModel(k=settings.topics, alpha=settings.gamma, eta=settings.alpha, seed=0)
        for review in reviews:
            model.add_doc([word for sentence in review for word in sentence])
        return trained(model, settings.sweeps, threads, scheme)

    schemes = tomotopy.ParallelScheme
    return min(map(in_scheme, [schemes.PARTITION, schemes.COPY_MERGE] if threads > 1 else [schemes.NONE]))


def multi_grain_lda(reviews: list[Review], settings: Settings, threads: int) -> float:
    """One global topic, the fewest that it allows; the others are local, which is to say windowed."""
    model = tomotopy.MGLDAModel(k_g=1, k_l=settings.topics - 1, t=settings.window, seed=0)
    for review in reviews:
        model.add_doc([word for sentence in review if sentence for word in [*sentence, "."]], delimiter=".")
    return trained(model, settings.sweeps, threads, tomotopy.ParallelScheme.DEFAULT)


def trained(model: tomotopy.LDAModel, sweeps: int, threads: int, scheme: int) -> float:
    model.optim_interval = 0
    model.train(0, workers=threads, parallel=scheme)
    start = clock(threads)
    model.train(sweeps, workers=threads, parallel=scheme)
    return clock(threads) - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds hotels.parquet")
    parser.add_argument("--topics", type=int, nargs="+", default=[5, 11, 50])
    parser.add_argument("--threads", type=int, nargs="+", default=[1, 2])
    parser.add_argument("--sweeps", type=int, default=20)
    parser.add_argument("--repeats", type=int, default=3, help="rounds, of which each side's fastest counts")
    arguments = parser.parse_args()
    warnings.filterwarnings("ignore", "The training result may differ")  # tomotopy's, with more than one worker

    shard = read(arguments.data)
    reviews = as_words(shard)
    ours(shard, Settings(sweeps=2), 1)  # compiles
    print(f"{len(shard.tokens):,} tokens; tomotopy {tomotopy.__version__} ({tomotopy.isa})")
    print(f"{'topics':>6}{'threads':>9}{'ours':>8}{'LDA':>8}{'MG-LDA':>8}{'x LDA':>8}")
    for topics in arguments.topics:
        for threads in arguments.threads:
            run = Settings(topics, sweeps=arguments.sweeps), threads
            rounds = [
                (ours(shard, *run), plain_lda(reviews, *run), multi_grain_lda(reviews, *run))
                for _ in range(arguments.repeats)
            ]
            speeds = len(shard.tokens) * arguments.sweeps / np.min(rounds, axis=0) / 1e6
            print(f"{topics:6}{threads:9}" + "".join(f"{x:8.1f}" for x in (*speeds, speeds[0] / speeds[1])), flush=True)


if __name__ == "__main__":
    main()
