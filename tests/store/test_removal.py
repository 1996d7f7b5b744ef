"""Removing reviews, items and authors, and holding them out afterwards."""

import errno
import os
import shutil
from pathlib import Path

import duckdb
import pytest
from store_support import contents, outcome, review, texts, write_csv

import graphaspect
from graphaspect.errors import GraphAspectError, UsageError
from graphaspect.store import drafts

SECRET = review(
    1,
    id="quux-17",
    item="Xanadu Lodge",
    author="Ms Wombat",
    title="Zeugma",
    text="The room smelled of quokkas. " * 6 + "Flibbertigibbet staff, and a dirty room.",
    trip="Ornithology",
    rating_room=1,
)
TRACES = ("quux", "xanadu", "wombat", "zeugma", "quokka", "flibbert", "ornitholog")


@pytest.fixture(scope="module")
def secret_store_file(tmp_path_factory):
    folder = tmp_path_factory.mktemp("secret")
    rows = [SECRET, *(review(number, trip="work", rating_room=1 + number % 4) for number in range(2, 40))]
    store = graphaspect.open(folder / "reviews.duckdb")
    store.ingest(write_csv(folder / "export.csv", rows), preset="hotels", keep="trip")
    store.topics_fit(topics=2, sweeps=2)
    store.ranker_train()
    return store.path


@pytest.fixture
def secret(secret_store_file, tmp_path):
    shutil.copy(secret_store_file.with_name("export.csv"), tmp_path)
    return graphaspect.open(shutil.copy(secret_store_file, tmp_path))


def tables_holding(store, words):
    """The public names are views, which can show only what these hold."""
    with duckdb.connect(store.path, read_only=True) as client:
        names = client.sql("SELECT schema_name || '.' || table_name FROM duckdb_tables()").fetchall()
        dumps = {name: str(client.sql(f"FROM {name}").fetchall()).lower() for (name,) in names}
    return {name for name, dump in dumps.items() if any(word in dump for word in words)}


@pytest.mark.parametrize("by", ["review", "item", "author"])
def test_a_removed_review_is_in_no_table_and_stays_out_until_restored(secret, cli, by):
    (review_id,) = secret.sql("SELECT review_id FROM reviews WHERE author = 'Ms Wombat'")[0]
    before = contents(secret, ["reviews", "items", "words", "cooccurrence"])
    assert {"_internal.words", "_internal.terms", "_internal.items"} <= tables_holding(secret, TRACES)

    removal = cli("remove", f"--{by}", {"review": review_id, "item": "Xanadu Lodge", "author": "Ms Wombat"}[by])
    assert "Removed 1 review." in removal.err
    assert secret.info()["changed_since_fit"] == 1  # by subtraction, and not by a refit
    assert not tables_holding(secret, TRACES)
    assert tables_holding(secret, [str(review_id)]) == {"_internal.identities", "_internal.sightings"}

    assert "38 unchanged, 1 held out" in cli("ingest", "export.csv").err
    assert not tables_holding(secret, TRACES)
    assert outcome(secret.ingest("export.csv", restore=True)) == {"added": 1, "unchanged": 38}
    assert contents(secret, before) == before
    assert outcome(secret.ingest("export.csv")) == {"unchanged": 39}


def traces_in_files(words=TRACES):
    files = [file for file in Path().rglob("*") if file.is_file() and file.suffix != ".csv"]
    return {word for file in files for word in words if word.encode() in file.read_bytes().lower()}


@pytest.mark.parametrize("by", [{"author": "Ms Wombat"}, {"item": "Xanadu Lodge"}])
def test_remove_erases_a_review_and_its_earlier_version_from_every_byte(secret, monkeypatch, by):
    monkeypatch.setattr(drafts, "WASTED_SHARE", 2)
    edited = SECRET | {"title": "Syzygy", "text": "A dirty room, with kumquats."}
    secret.ingest([edited], source=secret.info()["sources"][0])
    assert {"flibbert", "kumquat", "wombat"} <= traces_in_files([*TRACES, "kumquat"])
    for leftover in ("tmp/duckdb_temp_storage-0.tmp", "graphaspect-draft.tmp/duckdb_temp_1", "graphaspect-draft.wal"):
        file = Path(f"reviews.duckdb.{leftover}")
        file.parent.mkdir(exist_ok=True)
        file.write_text(SECRET["text"])
    secret.remove(**by)
    assert not traces_in_files([*TRACES, "syzygy", "kumquat"])


def test_remove_leaves_no_block_in_which_compressed_text_could_hide(store):
    """Compression would hide the words from a search of the bytes. But a file with no free block and no deleted row
    holds only what its tables do."""
    store.ingest([SECRET, *(review(number) for number in range(2, 3000))], preset="hotels")
    storage = "pragma_storage_info('_internal.reviews') WHERE column_name = 'short_text' AND segment_type = 'VARCHAR'"
    assert store.sql(f"SELECT DISTINCT compression FROM {storage}").tuples == [("FSST",)]
    store.remove(author="Ms Wombat")
    assert store.sql("SELECT free_blocks FROM pragma_database_size()").tuples == [(0,)]
    for table, stored_rows in store.sql("SELECT table_name, estimated_size FROM duckdb_tables()"):
        assert store.sql(f"SELECT count(*) FROM _internal.{table}").tuples == [(stored_rows,)], table
    assert not tables_holding(store, TRACES) and not traces_in_files()


def test_remove_erases_what_is_still_in_the_log(hotels):
    hotels.ingest([SECRET])
    with duckdb.connect(hotels.path) as client:
        client.sql("PRAGMA disable_checkpoint_on_shutdown")
        client.sql("UPDATE _internal.reviews SET source_id = 'quux-18' WHERE author = 'Ms Wombat'")
    assert b"quux-18" in Path("reviews.duckdb.wal").read_bytes()
    hotels.remove(author="Ms Wombat")
    assert not traces_in_files()


def fail(number):
    def failing(*arguments):
        raise OSError(number, os.strerror(number))

    return failing


@pytest.mark.parametrize(
    ("step", "number", "message"),
    [
        ("shutil.copyfile", errno.ENOSPC, "The disk is full"),
        ("graphaspect.store.drafts.write_compact", errno.ENOSPC, "The disk is full"),
        ("os.chown", errno.EPERM, "Only its owner"),
    ],
)
def test_if_the_file_cannot_be_rewritten_remove_changes_nothing_and_refit_says_so(
    secret, cli, monkeypatch, step, number, message
):
    secret.ingest([review(50)])
    before = secret.path.read_bytes()
    monkeypatch.setattr(step, fail(number), raising=False)
    removal = cli("remove", "--author", "Ms Wombat")
    assert removal.code == 1 and message in removal.err and "Removed" not in removal.err
    assert secret.path.read_bytes() == before and not list(Path().glob("reviews.duckdb?*"))
    refit = cli("refit")
    assert refit.code == 0 and "may linger" in refit.err
    assert secret.info()["changed_since_fit"] == 0


def test_refit_erases_the_text_from_before_an_edit(secret):
    secret.ingest([SECRET | {"title": "Fine", "text": "All is forgiven."}], source=secret.info()["sources"][0])
    assert secret.refit()
    assert not traces_in_files(["zeugma", "quokka", "flibbert"])


def test_an_edit_leaves_nothing_of_the_earlier_words(secret):
    secret.ingest([SECRET | {"title": "Fine", "text": "All is forgiven."}], source=secret.info()["sources"][0])
    assert not tables_holding(secret, ["zeugma", "quokka", "flibbert"])


def test_a_removed_review_stays_out_when_edited_or_from_another_source(secret):
    secret.remove(review=secret.sql("SELECT review_id FROM reviews WHERE author = 'Ms Wombat'")[0])
    assert outcome(secret.ingest(write_csv("edited.csv", [SECRET | {"text": "Edited."}]))) == {"held_out": 1}
    assert outcome(secret.ingest([SECRET | {"id": "z1"}], source="agency")) == {"held_out": 1}


def test_new_reviews_of_a_removed_item_or_author_are_held_out_too(secret):
    assert secret.remove(item="Xanadu Lodge", author=["guest2", "guest3"]) == 3
    rows = [review(50, item="Xanadu Lodge"), review(51, author="guest2"), review(52)]
    assert outcome(secret.ingest(rows)) == {"held_out": 2, "added": 1}


def test_removing_one_of_two_lookalikes_holds_out_one(hotels):
    great = {"item": "Inn", "text": "Great!"}
    hotels.ingest([great, great])
    hotels.remove(review=hotels.sql("SELECT min(review_id) FROM reviews WHERE item_id = 'Inn'")[0])
    assert outcome(hotels.ingest([great] * 3)) == {"held_out": 1, "unchanged": 1, "added": 1}


def test_a_removed_item_does_not_come_back_under_another_file_name(hotels):
    rows = [review(number, id=None, item=None) for number in range(4)]
    hotels.ingest(write_csv("inn.csv", rows[:3]))
    hotels.remove(item="inn")
    for name in ("inn.csv", "inn (1).csv"):
        assert outcome(hotels.ingest(write_csv(name, rows))) == {"held_out": 4}
    assert outcome(hotels.ingest("inn.csv", restore=True)) == {"added": 4}


def test_a_store_emptied_of_everything_answers_and_fills_again(secret, cli):
    before = texts(secret)
    assert secret.remove(item=["Inn", "Xanadu Lodge"]) == 39
    assert not any(contents(secret).values())
    assert not tables_holding(secret, [*TRACES, "guest2"])
    for command in (["info"], ["rank"], ["refit"], ["ingest", "export.csv"]):
        assert cli(*command).code == 0
    assert outcome(secret.ingest("export.csv", restore=True)) == {"added": 39}
    assert texts(secret) == before
    assert secret.sql("SELECT count(DISTINCT review_id) FROM predicted_ratings")[0][0] == 39


def test_a_name_that_matches_nothing_removes_nothing(secret):
    with pytest.raises(GraphAspectError, match="No review has the author 'Nobody'"):
        secret.remove(item="Inn", author="Nobody")
    with pytest.raises(UsageError):
        secret.remove(item=None)
    assert len(texts(secret)) == 39
