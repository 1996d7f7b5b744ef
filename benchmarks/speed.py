"""Times every command and its Python twin, the peers, the very first run, and ten times the size.

python benchmarks/speed.py DATA [--only PART...]
"""

import argparse
import shutil
import string
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import duckdb
import numpy as np
from timing import Cost, ingest_anew, process, run

import graphaspect

HERE = Path(__file__).parent
OVERALL = "id, item, author, date, text, rating"
HOTELS = ("--preset", "hotels")
Twin = Callable[[graphaspect.Store], object]


class Bench:
    def __init__(self, data: Path, folder: Path, repeats: int) -> None:
        self.data, self.folder, self.repeats = data, folder, repeats
        self.store = folder / "reviews.duckdb"

    def file(self, name: str, query: str) -> Path:
        """`query` may read the views `hotels` and `restaurants`."""
        file = self.folder / f"{name}.parquet"
        if not file.exists():
            with duckdb.connect(config={"memory_limit": "4GB"}) as db:
                db.execute("SET enable_progress_bar = false")
                for corpus in ("hotels", "restaurants"):
                    db.read_parquet(str(self.data / f"{corpus}.parquet")).create_view(corpus)
                db.sql(query).write_parquet(str(file))
        return file

    def hotels(self, count: int = 149_081, columns: str = OVERALL) -> Path:
        return self.file(f"hotels-{count}-{len(columns)}", f"SELECT {columns} FROM hotels LIMIT {count}")

    def more(self, batch: int, corpus: str = "hotels") -> Path:
        """100 reviews that the store hasn't seen."""
        new = f"* REPLACE (id || '+{batch}' AS id, text || ' Visit {batch}.' AS text)"
        return self.file(f"more-{corpus}-{batch}", f"SELECT {new} FROM {corpus} ORDER BY md5(id) LIMIT 100")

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


def _commands(store: graphaspect.Store, folder: Path) -> dict[str, tuple[list[object], Twin]]:
    """In an order in which each finds what it needs."""
    first, second = (
        row.item_id for row in store.sql("SELECT item_id FROM reviews GROUP BY 1 ORDER BY count(*) DESC, 1 LIMIT 2")
    )
    review, text = store.sql("SELECT min(review_id) FROM reviews")[0][0], "Great service, but poor value."
    query = "FROM adjusted_ratings(MAP {'service': 3, 'value': 1}) ORDER BY score DESC LIMIT 5"
    graph, page = folder / "words.gexf", folder / "report.html"
    return {
        "rank": (["rank", "--prefer", "service=3,value=1"], lambda s: s.rank({"service": 3, "value": 1})),
        "sql": (["sql", query], lambda s: s.sql(query)),
        "info": (["info"], lambda s: s.info()),
        "show": (["show", first], lambda s: s.show(first)),
        "compare": (["compare", first, second], lambda s: s.compare(first, second)),
        "themes": (["themes"], lambda s: s.themes(top=20)),
        "reviews": (["reviews", "--search", "café"], lambda s: s.reviews(search="café", top=20)),
        "explain": (["explain", review], lambda s: s.explain(review)),
        "explain --text": (["explain", "--text", text], lambda s: s.explain(text=text)),
        "aspects show": (["aspects", "show"], lambda s: s.aspects_show()),
        "aspects suggest": (["aspects", "suggest"], lambda s: s.aspects_suggest()),
        "graph word": (["graph", "word", "quiet"], lambda s: s.graph_word("quiet")),
        "graph export": (["graph", "export", graph], lambda s: s.graph_export(graph)),
        "report": (["report", page], lambda s: s.report(page)),
        "refit": (["refit"], lambda s: s.refit()),
        "aspects set": (["aspects", "set", "--language", "en"], lambda s: s.aspects_set(language="en")),
        "topics fit": (["topics", "fit", "--topics", 11], lambda s: s.topics_fit(topics=11)),
        "topics show": (["topics", "show"], lambda s: s.topics_show()),
        "ranker train": (["ranker", "train"], lambda s: s.ranker_train()),
        "evaluate": (["evaluate"], lambda s: s.evaluate()),
    }


def commands(bench: Bench) -> None:
    """With aspect ratings, which the rankers need. Python's time is that of the call, in a process already warm."""

    def both(label: str, cost: Cost, twin: Twin) -> None:
        start = time.perf_counter()
        twin(store)
        print(f"  {label:18}{cost}   Python {time.perf_counter() - start:6.2f} s", flush=True)

    store = graphaspect.open(bench.store)
    corpora = [("restaurants", bench.file("restaurants", "FROM restaurants"))]
    corpora += [("hotels", bench.hotels(count, "*")) for count in (200, 5400, 149_081)]
    graphaspect.open(bench.folder / "warm.duckdb").ingest(bench.hotels(200, "*"))
    for corpus, file in corpora:
        print(file.stem.rsplit("-", 1)[0], flush=True)
        cost = ingest_anew(bench.store, file, "--preset", corpus)
        bench.store.unlink()
        both("ingest", cost, lambda s: s.ingest(file, preset=corpus))  # noqa: B023 - called at once
        for label, (arguments, twin) in _commands(store, bench.folder).items():
            both(label, run(bench.store, *arguments), twin)
        one, other = (row[0] for row in store.sql("SELECT review_id FROM reviews ORDER BY 1 LIMIT 2"))
        batches = bench.more(0, corpus), bench.more(1, corpus)
        both("ingest 100 more", run(bench.store, "ingest", batches[0]), lambda s: s.ingest(batches[1]))  # noqa: B023
        both("remove", run(bench.store, "remove", "--review", one), lambda s: s.remove(review=other))  # noqa: B023


def first_run(bench: Bench) -> None:
    example, cache = HERE.parent / "examples" / "hotels.csv", bench.folder / "numba"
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
    """Ten copies of the hotels. Each copy respells some long words, so that vocabulary and links keep growing."""
    letters = string.ascii_lowercase * 2
    copies = [f"SELECT {OVERALL} FROM hotels"] + [
        rf"""SELECT id || '/{n}', item || '/{n}', author || '/{n}', date,
                    regexp_replace(text, '(?i)\b([{letters[3 * n : 3 * n + 9]}])([a-z]{{6,}})',
                                   '\1{letters[n]}q\2', 'g'), rating
             FROM hotels"""
        for n in range(1, 10)
    ]
    store = graphaspect.open(bench.store)
    for file in (bench.hotels(), bench.file("tenfold", " UNION ALL ".join(copies))):
        cost = ingest_anew(bench.store, file, *HOTELS)
        sizes = "(SELECT count(*) FROM words), (SELECT count(*) FROM _internal.links)"
        print(
            "{:,} reviews, {:,} spellings, {:,} links".format(*store.sql(f"SELECT count(*), {sizes} FROM reviews")[0])
        )
        print(f"  {'ingest':22}{cost}", flush=True)
        for command in (["rank", "--prefer", "location=3,value=1"], ["show", store.rank(top=1)[0].item_id]):
            print(f"  {command[0]:22}{bench.best(lambda: run(bench.store, *command))}", flush=True)  # noqa: B023
        print(f"  {'ingest 100 more':22}{min(run(bench.store, 'ingest', bench.more(n)) for n in range(3))}", flush=True)
        print(f"  {'topics fit --sweeps 10':22}{run(bench.store, 'topics', 'fit', '--sweeps', 10)}", flush=True)


def queries(bench: Bench) -> None:
    """Against `rank`, in turns. The hotels have no segment, so each review draws one of five values."""
    kinds = "['business', 'couple', 'family', 'solo', 'friends'][1 + (hash(id) % 5)::INTEGER] AS traveller_type"
    ingest_anew(bench.store, bench.hotels(columns=f"*, {kinds}"), *HOTELS)
    largest = max(graphaspect.open(bench.store).rank(), key=lambda row: row.reviews).item_id
    item, group, csv = ("--item", largest), ("--group", "traveller_type"), ("--format", "csv")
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


PARTS = {part.__name__: part for part in (first_run, peers, commands, queries, topic_steps, scale)}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds hotels.parquet and restaurants.parquet")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=[*PARTS])
    parser.add_argument("--repeats", type=int, default=2, help="runs of a short command, of which the fastest counts")
    parser.add_argument("--folder", type=Path, help="where to keep the inputs from one run to the next")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        setup = Bench(arguments.data, arguments.folder or Path(scratch), arguments.repeats)
        ingest_anew(setup.store, setup.hotels(200, "*"))  # fills numba's cache
        for name in arguments.only:
            PARTS[name](setup)
