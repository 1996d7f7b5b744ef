"""Times every command and its Python twin, the peers, the very first run, and ten times the size.

python benchmarks/speed.py DATA [--only PART...]
"""

import argparse
import compileall
import shutil
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import every_command
import numpy as np
from corpora import SEGMENT, Corpora
from timing import Cost, ingest_anew, process, run

import graphaspect
import graphaspect.cli

HERE = Path(__file__).parent
HOTELS = ("--preset", "hotels")


class Bench(Corpora):
    def __init__(self, data: Path, inputs: Path, scratch: Path, repeats: int) -> None:
        super().__init__(data, inputs)
        self.scratch, self.repeats = scratch, repeats
        self.store = scratch / "reviews.duckdb"

    def best(self, measure: Callable[[], Cost]) -> Cost:
        return min(measure() for _ in range(self.repeats))


def peers(bench: Bench) -> None:
    def beside(what: str, ours: Cost, peer: str, theirs: Cost) -> None:
        print(f"{what:34}{ours}   {peer:26}{theirs}   {theirs.seconds / ours.seconds:5.2f}x", flush=True)

    small, full = bench.hotels(5400), bench.hotels()
    ours = bench.best(lambda: ingest_anew(bench.store, small, *HOTELS))
    beside(
        "ingest 5,400", ours, "NLTK and networkx graph", process(sys.executable, HERE / "peers.py", "nltk_graph", small)
    )
    rated = ingest_anew(bench.store, bench.hotels(columns="*"), *HOTELS)
    ours = bench.best(lambda: ingest_anew(bench.store, full, *HOTELS))
    beside("ingest 149,081", ours, "TF-IDF and Ridge", process(sys.executable, HERE / "peers.py", "tfidf_ridge", full))
    beside("ingest 149,081 with aspect ratings", rated, "overall stars only", ours)
    imports = min(process(sys.executable, "-c", "import duckdb, typer, rich.table") for _ in range(7))
    for options in ([], ["--top", "20"], ["--format", "csv"]):
        ours = min(run(bench.store, "rank", "--prefer", "location=3,value=1", *options) for _ in range(7))
        beside(" ".join(["rank", *options]), ours, "its three imports", imports)


def commands(bench: Bench) -> None:
    every_command.print_table(bench, bench.scratch)


def first_run(bench: Bench) -> None:
    example, cache = HERE.parent / "examples" / "hotels.csv", bench.scratch / "numba"
    shutil.rmtree(cache, ignore_errors=True)
    for label in ("while numba compiles", "afterwards"):
        print(f"The example, {label:22}{ingest_anew(bench.store, example, NUMBA_CACHE_DIR=str(cache))}", flush=True)


def topic_steps(bench: Bench) -> None:
    """Where the time of `topics fit --topics 11` goes."""
    ingest_anew(bench.store, bench.hotels(), *HOTELS)
    began: dict[str, float] = {}
    store = graphaspect.open(
        bench.store, progress=lambda label, *_: began.setdefault(label.split()[0], time.perf_counter())
    )
    store.topics_fit(topics=11)
    reading, sweeping, writing = np.diff([began["Reading"], began["Sweep"], began["Storing"], time.perf_counter()])
    print(
        f"topics fit: reading and parsing {reading:.1f} s, sweeps {sweeping:.1f} s, writing {writing:.1f} s", flush=True
    )


def scale(bench: Bench) -> None:
    """Ten times the size at its hardest: items are scattered, and each review has a word that no other has."""
    _against_hotels(bench, bench.tenfold_hard())


def scale_in_order(bench: Bench) -> None:
    """Ten times the size, with each item's reviews together and no order numbers."""
    _against_hotels(bench, bench.tenfold())


def _against_hotels(bench: Bench, tenfold: Path) -> None:
    small, large = _at_size(bench, bench.hotels()), _at_size(bench, tenfold)
    print("| Command | 149,081 reviews | 1,490,810 | Ratio | Memory |\n|---|---|---|---|---|")
    for label, cost in large.items():
        before, seconds = small[label].seconds, cost.seconds
        print(f"| {label} | {before:.2f} s | {seconds:.2f} s | {seconds / before:.1f}× | {cost.megabytes:,.0f} MB |")


def _at_size(bench: Bench, file: Path) -> dict[str, Cost]:
    costs, store = {"`ingest`": ingest_anew(bench.store, file, *HOTELS)}, graphaspect.open(bench.store)
    sizes = "count(*), (SELECT count(*) FROM words), (SELECT count(*) FROM _internal.links)"
    counts = "{:,} reviews, {:,} spellings, {:,} links".format(*store.sql(f"SELECT {sizes} FROM reviews")[0])
    print(f"{counts}: {bench.store.stat().st_size / 1e6:,.0f} MB, ingest {costs['`ingest`']}", flush=True)
    largest = store.sql("SELECT item_id FROM reviews GROUP BY 1 ORDER BY count(*) DESC, 1 LIMIT 1")[0][0]
    for label, command in {
        "`rank`": ("rank", "--prefer", "location=3,value=1"),
        "`show`": ("show", largest),
        "`themes`": ("themes",),
        "`alerts`": ("alerts",),
        "`reviews --item`": ("reviews", "--item", largest),
        "`reviews --aspect`": ("reviews", "--aspect", "room", "--opinion", "complaint"),
        "`reviews --search`": ("reviews", "--search", "café"),
    }.items():
        costs[label] = min(run(bench.store, *command) for _ in range(bench.repeats))
    costs["`ingest` of 100 more"] = min(run(bench.store, "ingest", bench.more(bench.hotels(), n)) for n in range(2))
    costs["`topics fit --sweeps 10`"] = run(bench.store, "topics", "fit", "--sweeps", 10)
    return costs


def queries(bench: Bench) -> None:
    """Against `rank`, in turns."""
    ingest_anew(bench.store, bench.rated_hotels(), *HOTELS)
    largest = max(graphaspect.open(bench.store).rank(), key=lambda row: row.reviews).item_id
    item, group, csv = ("--item", largest), ("--group", SEGMENT), ("--format", "csv")
    timed = [
        ("rank",),
        *(("themes", *selection, *format) for selection in ((), item, group) for format in ((), csv)),
        *(("alerts", *selection) for selection in ((), item, group)),
        ("reviews", "--aspect", "room", "--opinion", "complaint"),
        ("reviews", "--search", "café"),
        ("show", largest),
    ]
    rounds = [[run(bench.store, *command) for command in timed] for _ in range(max(5, bench.repeats))]
    costs = [min(own) for own in zip(*rounds, strict=True)]
    for command, cost in zip(timed, costs, strict=True):
        print(f"{' '.join(command):50}{cost}   {cost.seconds / costs[0].seconds:4.2f}x   CPU {cost.cpu_seconds:.2f} s")


PARTS = {part.__name__: part for part in (first_run, peers, commands, queries, topic_steps, scale, scale_in_order)}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds hotels, social_apps and insurers_fr.parquet")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=[*PARTS])
    parser.add_argument("--repeats", type=int, default=2, help="runs of a short command, of which the fastest counts")
    parser.add_argument("--folder", type=Path, help="where to keep the inputs from one run to the next")
    arguments = parser.parse_args()
    for package in (graphaspect, graphaspect.cli):  # as pip does; an editable install may have no bytecode
        compileall.compile_dir(Path(package.__file__).parent, quiet=1)
    with tempfile.TemporaryDirectory() as scratch:
        setup = Bench(arguments.data, arguments.folder or Path(scratch), Path(scratch), arguments.repeats)
        ingest_anew(setup.store, setup.hotels(200, "*"))  # these two fill numba's cache
        run(setup.store, "topics", "fit", "--sweeps", 10)
        for name in arguments.only:
            PARTS[name](setup)
