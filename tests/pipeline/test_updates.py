"""However reviews arrive, the store ends up as a single ingest of them would leave it."""

import random
from pathlib import Path

import duckdb
import pytest
from store_support import assert_alike, contents, outcome, review, write_csv

import graphaspect
from graphaspect.pipeline import update

COUNTS = ("items", "reviews", "aspect_ratings", "sentences", "words", "cooccurrence")
SEEDS = """
[aspects]
room = ["room", "bed", "air conditioning"]
service = ["staff", "front desk"]
location = ["location", "walk", "station"]
"""


class Site:
    """A review site whose reviews are written, edited and taken down at random."""

    def __init__(self, seed, examples):
        self.random, self.examples, self.live, self.written = random.Random(seed), examples, {}, 0

    def write(self, count):
        for number in range(self.written, self.written + count):
            fields = self._words() | {"item": self.random.choice("ABCDE"), "author": f"guest{number % 23}"}
            # A third have no id, so that only their content tells them apart.
            self.live[number] = review(number, **fields, id=f"r{number}" if number % 3 else "")
        self.written += count
        return [self.live[number] for number in range(self.written - count, self.written)]

    def edit(self, count):
        chosen = self.random.sample([number for number in self.live if number % 3], count)
        self.live |= {number: self.live[number] | self._words() for number in chosen}
        return [self.live[number] for number in chosen]

    def take_down(self, author):
        self.live = {number: row for number, row in self.live.items() if row["author"] != author}

    def _words(self):
        example, odd = self.random.choice(self.examples), "".join(self.random.choices("bcdfgklmz", k=7))
        text = f"{example['text']} The front desk said {odd}." if self.random.random() > 0.1 else ""
        return {
            "title": self.random.choice(["", example["title"]]),
            "text": text,
            "rating": example["rating"],
            "rating_room": self.random.choice(["", 1, 3, 4, 5]),
        }


@pytest.mark.parametrize(("seed", "method", "stale_share"), [(1, "tuned", 99), (2, "tuned", 0.2), (3, "paper", 99)])
def test_any_history_gives_the_counts_of_one_ingest_and_after_a_refit_its_stars(
    store, example_reviews, monkeypatch, seed, method, stale_share
):
    monkeypatch.setattr(update, "STALE_SHARE", stale_share)
    Path("aspects.toml").write_text(f'method = "{method}"\n{SEEDS}')
    site, removed = Site(seed, example_reviews), set()
    exported = site.write(50)
    store.ingest(write_csv("export.csv", exported), aspects="aspects.toml")
    for step in range(4):
        repeats = site.random.sample(exported, 10)  # earlier versions and removed reviews among them
        fresh = site.edit(site.random.randint(1, 4)) + site.write(site.random.randint(0, 12))
        store.ingest([write_csv("export.csv", site.random.sample(fresh, len(fresh))), write_csv("old.csv", repeats)])
        exported += fresh
        if step % 2 == 0:
            author = site.random.choice([row["author"] for row in site.live.values() if row["author"] not in removed])
            store.remove(author=author)
            removed.add(author)
        for author in removed:
            site.take_down(author)

    once = graphaspect.open("once.duckdb")
    once.ingest(write_csv("export.csv", list(site.live.values())), aspects="aspects.toml")
    expected = contents(once)
    assert contents(store, COUNTS) == {table: expected[table] for table in COUNTS}
    for query in (
        "SELECT review_id, aspect FROM review_aspects",
        "SELECT item_id, aspect, ratings FROM item_aspects",
    ):
        assert store.sql(f"{query} ORDER BY ALL") == once.sql(f"{query} ORDER BY ALL")
    kept, summed = (
        store.sql(
            f"SELECT item_id, aspect, stars, low, mentions FROM _internal.item_stars({since}) ORDER BY ALL"
        ).tuples
        for since in ("NULL", "'2000-01-01'")
    )
    assert_alike({"totals": kept}, {"totals": summed}, 1e-5)
    store.refit()
    assert_alike(contents(store), expected)


def test_the_same_file_twice_leaves_every_byte_as_it_was(hotels, example_file, cli):
    before = hotels.path.read_bytes()
    assert "0 added, 0 updated, 125 unchanged" in cli("ingest", example_file).err
    assert hotels.path.read_bytes() == before


def test_a_dry_run_counts_and_stores_nothing(hotels):
    before = hotels.path.read_bytes()
    assert outcome(hotels.ingest([review(1)], dry_run=True)) == {"added": 1}
    assert hotels.path.read_bytes() == before
    graphaspect.open("new.duckdb").ingest([review(1)], dry_run=True)
    assert [file.name for file in Path().iterdir()] == ["reviews.duckdb"]


def test_a_new_word_gets_its_weight_through_the_cascade(hotels):
    summary = hotels.ingest([review(number, text=f"The bed had a zabuton, number {number}.") for number in range(6)])
    assert not summary.refitted
    assert hotels.sql("SELECT arg_max(aspect, weight) FROM word_aspects WHERE word = 'zabuton'")[0][0] == "room"


def test_new_reviews_get_topics_and_predictions_without_a_refit(store):
    store.ingest([review(number, rating_room=1 + number % 5) for number in range(40)], preset="hotels")
    store.topics_fit(topics=2, sweeps=2)
    store.ranker_train()
    assert not store.ingest([review(40, item="Lodge", rating_room=2)]).refitted
    for table in ("review_aspects", "sentence_aspects", "sentence_topics", "predicted_ratings"):
        assert store.sql(f"FROM {table} JOIN reviews USING (review_id) WHERE item_id = 'Lodge'"), table
    assert {row.item_id for row in store.rank()} == {"Inn", "Lodge"}


def test_models_refit_once_a_fifth_of_the_store_has_changed(hotels):
    def age():
        info = hotels.info()
        return info["fitted_on_reviews"], info["changed_since_fit"]

    assert not hotels.ingest([review(number) for number in range(23)]).refitted
    assert not hotels.ingest([review(0, text="Edited.")]).refitted
    assert age() == (125, 24)
    hotels.remove(author="guest1")
    assert age() == (147, 0)


def test_compaction_keeps_a_users_own_tables_and_the_files_permissions(hotels):
    with duckdb.connect(hotels.path) as client:
        client.sql("CREATE TABLE notes AS SELECT 'mine' AS note; CREATE VIEW good AS FROM reviews WHERE stars = 5")
    hotels.path.chmod(0o600)
    before, comments = hotels.path.stat(), hotels.sql("SELECT view_name, comment FROM duckdb_views ORDER BY ALL")
    hotels.refit()
    after = hotels.path.stat()
    assert (after.st_mode, after.st_ino != before.st_ino) == (before.st_mode, True)
    assert hotels.sql("FROM notes").tuples == [("mine",)]
    assert hotels.sql("SELECT view_name, comment FROM duckdb_views ORDER BY ALL") == comments
    assert hotels.sql("SELECT free_blocks FROM pragma_database_size()")[0][0] == 0


def test_the_first_aspect_ratings_are_learned_from_at_once(hotels):
    def rated(first, count):
        rows = range(first, first + count)
        return [{"id": f"x{n}", "item": "Inn", "text": f"Room {n}.", "rating": 4, "rating_room": 2} for n in rows]

    assert [hotels.ingest(rated(*batch)).refitted for batch in ((0, 6), (6, 6), (12, 6))] == [False, True, False]


def test_a_failure_to_load_the_analysis_ahead_changes_no_table(hotels, example_file, monkeypatch):
    monkeypatch.setattr("graphaspect.pipeline.warm_up._load", lambda: 1 / 0)
    unwarmed = graphaspect.open("unwarmed.duckdb")
    unwarmed.ingest(example_file, preset="hotels")
    assert contents(unwarmed) == contents(hotels)
