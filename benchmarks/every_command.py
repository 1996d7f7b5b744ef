"""Times every command and its Python twin on stores of five kinds, as a Markdown table."""

import csv
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from corpora import SEGMENT, Corpora
from timing import Cost, ingest_anew, run

import graphaspect

SWEEPS = 25  # a tenth of the default, which `topic_steps` times
LONGEST_TWINNED = 3.0  # seconds. A slower command's twin is not run: it would save the same start-up as the others do.


class Step(NamedTuple):
    label: str
    arguments: list[object]
    twin: Callable[[], object]
    twin_needs: str | None = None  # the label of a step whose twin must have run


class Timing(NamedTuple):
    command: Cost
    twin_seconds: float | None

    def __str__(self) -> str:
        return f"{self.command.seconds:.2f}" + ("" if self.twin_seconds is None else f" / {self.twin_seconds:.2f}")


def print_table(corpora: Corpora, folder: Path) -> None:
    """Python's time is that of the call, in a process already warm. An empty cell is a command that doesn't apply."""
    kinds = {
        "200 reviews of one hotel": (corpora.one_hotel(), "hotels"),
        "30,345 of apps": (corpora.apps(), None),
        "10,000 French and English": (corpora.mixed(), None),
        "149,081 short, of 100,000 items": (corpora.many_items(), "hotels"),
        "149,081 long": (corpora.rated_hotels(), "hotels"),
    }
    warm = graphaspect.open(folder / "warm.duckdb")
    warm.ingest(corpora.one_hotel())
    for step in _steps(warm, corpora, corpora.one_hotel(), "hotels", folder):  # also fills numba's cache
        step.twin()
    columns = []
    for kind, (file, preset) in kinds.items():
        print(kind, file=sys.stderr, flush=True)
        columns.append(timings(corpora, file, preset, folder))
    print(f"| Command | {' | '.join(kinds)} | Most MB |\n{'|---' * (len(kinds) + 2)}|")
    for label in max(columns, key=len):
        cells = " | ".join(str(column.get(label, "")) for column in columns)
        print(f"| {label} | {cells} | {max(own[label].command.megabytes for own in columns if label in own):,.0f} |")


def timings(corpora: Corpora, file: Path, preset: str | None, folder: Path) -> dict[str, Timing]:
    store, twin_store = graphaspect.open(folder / "reviews.duckdb"), graphaspect.open(folder / "twin.duckdb")
    found: dict[str, Timing] = {}

    def note(label: str, cost: Cost, twin: Callable[[], object], twin_needs: str | None = None) -> None:
        twin_seconds = None
        if cost.seconds <= LONGEST_TWINNED and not (twin_needs and found[twin_needs].twin_seconds is None):
            start = time.perf_counter()
            twin()
            twin_seconds = time.perf_counter() - start
        found[label] = Timing(cost, twin_seconds)
        print(f"  {label:28}{found[label]}", file=sys.stderr, flush=True)

    twin_store.path.unlink(missing_ok=True)
    cost = ingest_anew(store.path, file, *(("--preset", preset) if preset else ()))
    note("`ingest`", cost, lambda: twin_store.ingest(file, preset=preset))
    for step in _steps(store, corpora, file, preset, folder):
        note(step.label, run(store.path, *step.arguments), step.twin, step.twin_needs)
    return found


def _steps(store: graphaspect.Store, corpora: Corpora, file: Path, preset: str | None, folder: Path) -> Iterator[Step]:
    yield from _queries(store)
    yield from _files(store, folder)
    yield from _changes(store, folder, preset, corpora.more(file, 0), corpora.more(file, 1))


def _queries(store: graphaspect.Store) -> Iterator[Step]:
    items = [row[0] for row in store.sql("SELECT item_id FROM reviews GROUP BY 1 ORDER BY count(*) DESC, 1 LIMIT 2")]
    ((review, aspect),) = store.sql("SELECT (SELECT min(review_id) FROM reviews), min(aspect) FROM aspects")
    query, text = f"FROM adjusted_ratings(MAP {{'{aspect}': 1}}) ORDER BY score DESC LIMIT 5", "Great, but poor value."
    yield Step("`rank`", ["rank"], store.rank)
    yield Step("`rank --top 20`", ["rank", "--top", 20], lambda: store.rank(top=20))
    yield Step("`sql`", ["sql", query], lambda: store.sql(query))
    yield Step("`info`", ["info"], store.info)
    yield Step("`show`", ["show", items[0]], lambda: store.show(items[0]))
    if len(items) > 1:
        yield Step("`compare`", ["compare", *items], lambda: store.compare(*items))
    yield Step("`compare --group`", ["compare", "--group", SEGMENT], lambda: store.compare(group=SEGMENT))
    yield Step("`themes`", ["themes"], lambda: store.themes(top=20))
    yield Step("`alerts`", ["alerts"], store.alerts)
    yield Step("`reviews --aspect`", ["reviews", "--aspect", aspect], lambda: store.reviews(aspect=aspect, top=20))
    yield Step("`reviews --search`", ["reviews", "--search", "café"], lambda: store.reviews(search="café", top=20))
    yield Step("`explain`", ["explain", review], lambda: store.explain(review))
    yield Step("`explain --text`", ["explain", "--text", text], lambda: store.explain(text=text))
    yield Step("`aspects show`", ["aspects", "show"], store.aspects_show)
    yield Step("`aspects suggest`", ["aspects", "suggest"], store.aspects_suggest)
    yield Step("`label --next 20`", ["label", "--next", 20], lambda: store.label_next(20))
    yield Step("`graph word`", ["graph", "word", "good"], lambda: store.graph_word("good"))


def _files(store: graphaspect.Store, folder: Path) -> Iterator[Step]:
    graph, page, tables = folder / "words.gexf", folder / "report.html", folder / "tables"
    yield Step("`graph export`", ["graph", "export", graph], lambda: store.graph_export(graph))
    yield Step("`report`", ["report", page], lambda: store.report(page))
    yield Step("`export`", ["export", tables, "--overwrite"], lambda: store.export(tables, overwrite=True))


def _changes(
    store: graphaspect.Store, folder: Path, preset: str | None, batch: Path, twin_batch: Path
) -> Iterator[Step]:
    """In an order in which each finds what it needs, and no refit has models to fit again."""
    choice = ["--preset", preset] if preset else ["--auto"]
    yield Step("`refit`", ["refit"], store.refit)
    yield Step("`aspects set`", ["aspects", "set", *choice], lambda: store.aspects_set(preset=preset, auto=not preset))
    labels, twin_labels = _labels(store, folder, 0), _labels(store, folder, 1)  # of the aspects as they now are
    yield Step("`label`", ["label", labels], lambda: store.label(twin_labels))
    yield Step(
        "`topics fit`",
        ["topics", "fit", "--topics", 11, "--sweeps", SWEEPS, "--name", "topics"],
        lambda: store.topics_fit(topics=11, sweeps=SWEEPS, name="twin topics"),
    )
    yield Step("`topics show`", ["topics", "show"], store.topics_show)
    if store.info()["with_aspect_ratings"]:
        yield Step("`ranker train`", ["ranker", "train", "--name", "ranker"], lambda: store.ranker_train(name="twin"))
        yield Step("`evaluate`", ["evaluate"], store.evaluate)
        yield Step("`ranker drop`", ["ranker", "drop", "ranker"], lambda: store.ranker_drop("twin"), "`ranker train`")
    yield Step("`topics drop`", ["topics", "drop", "topics"], lambda: store.topics_drop("twin topics"), "`topics fit`")
    one, other = (row[0] for row in store.sql("SELECT review_id FROM reviews ORDER BY 1 DESC LIMIT 2"))
    yield Step("`remove`", ["remove", "--review", one], lambda: store.remove(review=other))
    yield Step("`ingest` 100 more", ["ingest", batch], lambda: store.ingest(twin_batch))


def _labels(store: graphaspect.Store, folder: Path, batch: int) -> Path:
    """A file of 20 labels that agree with the model."""
    rows = store.sql(
        f"SELECT review_id, position, aspect FROM sentence_aspects ORDER BY ALL LIMIT 20 OFFSET {20 * batch}"
    )
    file = folder / f"labels-{batch}.csv"
    with file.open("w", encoding="utf-8", newline="") as written:
        csv.writer(written).writerows([rows.columns, *rows.tuples])
    return file
