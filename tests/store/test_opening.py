"""Which files open as a store, how old ones are migrated, and what `sql` may do."""

import gzip
import multiprocessing
import os
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

import duckdb
import pytest
from store_support import contents, outcome, review

import graphaspect
from graphaspect.errors import GraphAspectError
from graphaspect.store import migrations

KEPT_STORES = Path(__file__).parent / "formats"
STEPS = migrations.migrations()


def folder():
    return {file.name: file.read_bytes() for file in Path().iterdir()}


def make_text(path):
    path.write_text("item,text\nInn,Great!\n")


def make_sqlite(path):
    with closing(sqlite3.connect(path)) as other:
        other.execute("CREATE TABLE reviews (text)")


def make_duckdb(path):
    """With its last change still in its log, which opening it to write would fold in."""
    with duckdb.connect(path) as other:
        other.sql("PRAGMA disable_checkpoint_on_shutdown; CREATE TABLE reviews AS SELECT 'Great!' AS text")


@pytest.mark.parametrize(
    ("name", "make"), [("a.csv", make_text), ("a", make_text), ("a.db", make_sqlite), ("a.duckdb", make_duckdb)]
)
def test_a_file_that_is_no_store_is_refused_untouched(cli, example_file, name, make):
    make(Path(name))
    before = folder()
    for command in (["ingest", example_file], ["refit"], ["info"]):
        refused = cli(*command, "--store", name)
        assert refused.code == 1 and "is not a graphaspect store" in refused.err
    assert folder() == before


def test_a_newer_format_is_refused_untouched(hotels, cli, example_file):
    with duckdb.connect(hotels.path) as client:
        client.sql("UPDATE _internal.settings SET value = '999' WHERE name = 'format'")
    before = folder()
    for command in (["ingest", example_file], ["rank"]):
        refused = cli(*command)
        assert refused.code == 1 and "format 999" in refused.err and "Upgrade" in refused.err
    assert folder() == before


def test_a_store_that_was_cut_short_is_called_damaged(hotels, cli, example_file):
    os.truncate(hotels.path, 100_000)
    before = folder()
    assert "is damaged" in cli("ingest", example_file).err
    assert folder() == before


@pytest.mark.parametrize(
    ("path", "message"),
    [("missing/a.duckdb", "no folder"), (".", "not a graphaspect store"), ("a?.duckdb", "without '?'")],
)
def test_a_path_where_no_store_can_be_is_explained(cli, example_file, path, message):
    assert message in cli("ingest", example_file, "--store", path).err
    assert not folder()


def test_an_empty_file_becomes_a_store_and_keeps_its_permissions(store):
    store.path.touch(0o600)
    before = store.path.stat().st_mode
    assert store.ingest([review(1)], preset="hotels").added == 1
    assert store.path.stat().st_mode == before


@pytest.mark.skipif(not hasattr(os, "fork"), reason="File modes are those of POSIX.")
@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_read_only_store_answers_queries_and_explains_that_it_cannot_change(hotels):
    def use(store):
        expected = store.rank(), store.info()
        if os.getuid() == 0:  # whom no file mode stops
            os.setuid(65534)
        assert (store.rank(), store.info()) == expected
        with pytest.raises(GraphAspectError, match="No permission"):
            store.refit()

    with tempfile.TemporaryDirectory() as shelf:
        path = Path(shelf, "reviews.duckdb")
        path.write_bytes(hotels.path.read_bytes())
        path.chmod(0o444)
        path.parent.chmod(0o555)
        process = multiprocessing.get_context("fork").Process(target=use, args=(graphaspect.open(path),))
        process.start()
        process.join()
    assert process.exitcode == 0


@pytest.mark.parametrize(
    "query",
    [
        "DELETE FROM _internal.reviews",
        "SELECT 1; DROP VIEW reviews",
        "CREATE TABLE mine AS SELECT 1",
        "COPY reviews TO 'out.csv'",
        "COPY reviews TO '{store}'",
        "EXPLAIN ANALYZE COPY reviews TO '{store}.wal.recovery'",
        "EXPORT DATABASE 'out'",
        "ATTACH 'other.duckdb'",
        "FROM 'mine.csv'",
        "FROM read_blob('{store}')",
        "FROM glob('*')",
        "INSTALL './mine.duckdb_extension'",
        "LOAD './mine.duckdb_extension'",
        "SET enable_external_access = true",
        "RESET lock_configuration",
    ],
)
def test_sql_changes_nothing_and_touches_no_file(hotels, cli, query):
    make_text(Path("mine.csv"))
    before = folder()
    refused = cli("sql", query.format(store=hotels.path))
    assert refused.code == 1 and "can only read the store" in refused.err
    assert folder() == before


def test_sql_fetches_no_extension_by_itself(hotels):
    settings = "current_setting('autoinstall_known_extensions'), current_setting('autoload_known_extensions')"
    assert hotels.sql(f"SELECT {settings}").tuples == [(False, False)]


def test_a_store_is_migrated_when_it_is_first_opened(hotels, monkeypatch):
    before = contents(hotels)
    monkeypatch.setattr(
        migrations, "migrations", lambda: [*STEPS, "ALTER TABLE _internal.items ADD size INT DEFAULT 7"]
    )
    assert hotels.sql("SELECT DISTINCT size FROM _internal.items").tuples == [(7,)]
    assert hotels.info()["format"] == len(STEPS) + 1
    assert contents(hotels) == before


def test_a_query_answers_from_an_old_store_that_it_may_not_migrate(hotels, monkeypatch):
    before, ranking = hotels.path.read_bytes(), hotels.rank()
    monkeypatch.setattr(migrations, "migrations", lambda: [*STEPS, "CREATE TABLE _internal.sizes AS SELECT 7"])
    monkeypatch.setattr(os, "access", lambda path, mode: False)
    assert (hotels.sql("FROM _internal.sizes").tuples, hotels.rank()) == ([(7,)], ranking)
    with pytest.raises(GraphAspectError, match="can only read"):
        hotels.sql("DELETE FROM _internal.sizes")
    assert folder() == {"reviews.duckdb": before}


def test_a_failing_migration_takes_back_those_before_it(hotels, monkeypatch):
    before = hotels.path.read_bytes()
    monkeypatch.setattr(migrations, "migrations", lambda: [*STEPS, "DELETE FROM _internal.reviews", "FROM nowhere"])
    with pytest.raises(GraphAspectError, match=f"left in format {len(STEPS)}"):
        hotels.info()
    assert hotels.path.read_bytes() == before


def test_a_store_of_the_current_format_is_kept():
    assert (KEPT_STORES / f"format-{len(STEPS)}.duckdb.gz").exists(), "Run tests/store/formats/make_store.py."


@pytest.mark.parametrize("name", sorted(file.name for file in KEPT_STORES.glob("format-*.duckdb.gz")))
def test_a_kept_store_of_each_format_opens_and_lives_on(store, example_file, name):
    store.path.write_bytes(gzip.decompress((KEPT_STORES / name).read_bytes()))
    info = store.info()
    assert (info["format"], info["reviews"], len(store.rank())) == (len(STEPS), 148, 9)
    for (view,) in store.sql("SELECT view_name FROM duckdb_views WHERE schema_name = 'main'"):
        first_format = {"labels": 7, "themes": 9, "sentence_themes": 9}.get(view, 1)
        is_later = int(name.removeprefix("format-").partition(".")[0]) < first_format
        may_be_empty = is_later or view in ("segments", "carried_seeds", "carried_valences")
        assert store.sql(f"FROM {view} LIMIT 1") or may_be_empty, view
    # The hashes that it keeps still mean the same.
    assert outcome(store.ingest([example_file, KEPT_STORES / "rated.csv"])) == {"unchanged": 148, "held_out": 1}
    store.ingest([review(2, item="Lodge")])  # which refits a store that was analysed otherwise
    assert not store.ingest([review(1, item="Lodge")]).refitted
    assert store.sql("FROM review_aspects JOIN reviews USING (review_id) WHERE item_id = 'Lodge'")
    store.refit()
