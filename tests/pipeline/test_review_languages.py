"""Each review's language: where it comes from, when it changes, and how it is asked for."""

import gzip
import random
import tomllib
from pathlib import Path

import duckdb
import pytest
from store_support import ingested, write_csv

import graphaspect
from graphaspect.readers import cleaning

TESTS = Path(__file__).parents[1]
SHORT = tomllib.loads((TESTS / "support" / "short_reviews.toml").read_text("utf-8"))


@pytest.fixture(autouse=True)
def without_encoder(monkeypatch):
    monkeypatch.setattr("graphaspect.pipeline.transfer.is_installed", lambda: False)


def written(code, item="Inn", **fields):
    return [{"item": item, "text": text, "rating": 4} | fields for text in SHORT[code].splitlines()]


def one(text, item="Inn", **fields):
    return [{"item": item, "text": text, "rating": 3} | fields]


def with_ids(rows):
    return [{"id": f"r{number}"} | row for number, row in enumerate(rows)]


def languages(store, text):
    rows = store.sql("SELECT text, language FROM reviews ORDER BY source_id[2:]::INTEGER")
    return [row.language for row in rows if row.text == text]


def test_each_review_with_text_has_its_language_and_the_mix_is_told(cli, store):
    rows = written("en") + written("fr", "Dock") + written("fr", "Mill") + one(None)
    told = cli("ingest", write_csv("export.csv", with_ids(rows)), "--preset", "hotels", "--store", store.path).err
    assert "Languages in the store: French (fr) 24, English (en) 12" in told
    assert (store.info()["language"], store.info()["languages"]) == ("fr", {"fr": 24, "en": 12})
    assert "French (fr) 24, English (en) 12" in cli("info", "--store", store.path).out
    assert store.sql("SELECT text FROM reviews WHERE language IS NULL").tuples == [(None,)]


def test_an_english_store_says_nothing_of_a_mix(cli, example_file):
    assert "Languages" not in cli("ingest", example_file).err
    assert "languages" not in cli("info").out


def test_a_doubtful_text_follows_its_author_then_its_country_then_its_item(store):
    rows = written("en", country="UK") + written("en", "Dock", country="UK") + written("de", "Hof", country="AT")
    rows += one(SHORT["fr"].splitlines()[-1], author="Zoé") + one(SHORT["fr"].splitlines()[-2], "Dock", author="Zoé")
    rows += one("10/10", "New") + one("10/10", "Hof") + one("10/10", country="at") + one("10/10", "Hof", author="Zoé")
    store.ingest(with_ids(rows), preset="hotels")
    assert languages(store, "10/10") == ["en", "de", "de", "fr"]


def test_the_order_of_arrival_changes_no_language_after_a_refit(store, tmp_path):
    rows = with_ids([row for code in ("en", "da", "no", "es") for row in written(code, code) + one("Super", code)])
    store.ingest(rows, preset="hotels")
    random.Random(0).shuffle(rows)
    other = graphaspect.open(tmp_path / "other.duckdb")
    other.ingest(rows[:5], preset="hotels")
    other.ingest(rows[5:])
    other.refit()
    query = "SELECT source_id, language FROM reviews ORDER BY ALL"
    assert other.sql(query).tuples == store.sql(query).tuples


def test_a_stored_review_changes_its_language_only_at_a_refit(store, example_file):
    store.ingest(example_file)
    store.ingest(with_ids(one("10/10", "Hof")))
    assert not store.ingest(written("de", "Hof")).refitted
    language = "SELECT language FROM reviews WHERE text = '10/10'"
    assert store.sql(language).tuples == [("en",)]
    store.refit()
    assert store.sql(language).tuples == [("de",)]


def test_the_exports_column_settles_a_doubt_but_yields_to_the_text(store):
    rows = written("en", Language="hi") + written("en", "Dock", Language="hi") + one("10/10", Language="hi")
    rows += one("10/10", Language="pt_BR") + one("10/10", Language="Deutsch") + one("10/10", Language="auto")
    galician = "O cuarto estaba limpo, pero a rúa é moi ruidosa pola noite e non puidemos durmir."
    rows += one(galician, Language="gl") + one(SHORT["fr"].splitlines()[-1], Language="en-US")
    store.ingest(with_ids(rows), preset="hotels")
    assert languages(store, "10/10") == ["en", "pt", "de", "en"]
    assert store.info()["languages"] == {"en": 26, "de": 1, "fr": 1, "gl": 1, "pt": 1}
    assert len(store.reviews(where="locale=pt_br")) == 1


@pytest.mark.parametrize(
    ("given", "code", "texts"),
    [
        ("Malay", "ms", SHORT["id"].splitlines()),
        ("af", "af", ["Die kamer was skoon, maar die straat is baie raserig in die nag.", "Baie goed"]),
        ("sw", "sw", ["Chakula kilikuwa kitamu sana na wahudumu walikuwa wakarimu.", "Nzuri sana"]),
        ("nb-NO", "no", ["Kom for sent", "Super service", "Ikke varmt"]),
    ],
)
def test_the_given_language_wins_where_the_detector_cannot_tell(store, given, code, texts):
    store.ingest([{"text": text, "rating": 4} for text in texts], language=given, preset="hotels")
    assert store.info()["languages"] == {code: len(texts)}


def test_an_unknown_language_is_refused(cli, example_file):
    refused = cli("ingest", example_file, "--language", "elvish")
    assert refused.code == 2 and "There is no language 'elvish'" in refused.err


def test_language_selects_and_groups_by_the_text_though_a_column_is_kept(store):
    store.ingest(
        with_ids(written("en", language="xx") + written("fr", "Mill", language="xx")), keep="language", preset="hotels"
    )
    assert [row.language for row in store.reviews(where="Language=French")] == ["fr"] * 12
    assert {row.item_id: row.reviews for row in store.rank(group="language")} == {"en": 12, "fr": 12}
    query = "SELECT DISTINCT item_id FROM selected_reviews(group_by := 'language', segment := MAP {'language': 'FR'})"
    assert store.sql(query).tuples == [("fr",)]
    with pytest.raises(graphaspect.GraphAspectError, match="Its values are: en, fr"):
        store.rank(where="language=xx")
    store.export("tables", format="parquet")
    exported = duckdb.sql("SELECT DISTINCT language, extra_language FROM 'tables/reviews.parquet' ORDER BY 1")
    assert exported.fetchall() == [("en", "xx"), ("fr", "xx")]


def test_an_older_store_keeps_its_language_until_a_refit(store):
    store.path.write_bytes(gzip.decompress((TESTS / "store" / "formats" / "format-1.duckdb.gz").read_bytes()))
    assert store.info()["languages"] == {"en": store.info()["with_text"]}
    with duckdb.connect(store.path) as client:
        query = "UPDATE _internal.reviews SET short_text = ? WHERE review_id = (SELECT min(review_id) FROM sentences)"
        client.execute(query, [SHORT["fr"].splitlines()[-1]])
    store.refit()
    assert store.info()["languages"]["fr"] == 1


def translated(original, translation="en", marker="(Translated by Google)", count=3):
    pairs = zip(SHORT[translation].splitlines()[-count:], SHORT[original].splitlines()[-count:], strict=True)
    return [row for ours, theirs in pairs for row in one(f"{marker} {ours}\n\n(Original)\n{theirs}", author=theirs[:9])]


@pytest.mark.parametrize(
    ("rows", "given", "mix"),
    [
        (translated("de"), None, {"en": 3}),
        (translated("de"), "de", {"de": 3}),
        (translated("de") + translated("it"), "de", {"de": 3, "it": 3}),
        (translated("de") + written("de")[:9], None, {"de": 12}),
        (translated("de", "fr", "(Traduit par Google)") + written("fr")[:9], None, {"fr": 12}),
        (translated("de", "fr", "(Traduit par Google)") + written("en"), None, {"en": 12, "de": 3}),
    ],
)
def test_googles_version_in_the_stores_language_is_kept_or_else_the_original(store, rows, given, mix):
    assert ingested(store, rows, language=given, preset="hotels") == {"added": len(rows)}
    assert store.info()["languages"] == mix
    assert ingested(store, rows) == {"unchanged": len(rows)}


def test_a_translated_review_stays_the_same_review_when_the_stores_language_changes(store):
    rows, ids = translated("de", count=4), "SELECT review_id FROM reviews ORDER BY ALL"
    ingested(store, rows, preset="hotels")
    store.remove(author=rows[0]["author"])
    before = store.sql(ids).tuples
    store.aspects_set(language="de")
    assert ingested(store, rows) == {"updated": 3, "held_out": 1}
    assert (store.sql(ids).tuples, store.info()["languages"]) == (before, {"de": 3})


def test_a_review_that_format_1_stored_with_its_markers_stays_the_same_review(store, monkeypatch):
    rows = translated("de", "fr", "(Traduit par Google)") + translated("it") + written("en")
    with monkeypatch.context() as earlier:
        earlier.setattr("graphaspect.readers.cleaning.text", lambda cell, *_: cleaning.unmended(cell))
        ingested(store, rows, preset="hotels")
    with duckdb.connect(store.path) as client:
        client.execute("INSERT INTO _internal.settings VALUES ('had_format_1', 'true')")
    assert ingested(store, rows) == {"updated": 3, "unchanged": 15}
    assert not store.sql("FROM reviews WHERE contains(text, 'Google')")
