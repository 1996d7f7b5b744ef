"""Themes, as a store's tables show them."""

import random
import shutil
from datetime import date
from pathlib import Path

import duckdb
import pytest
from camp_reviews import camp_review, idle_reviews, members, planted, theme_of
from store_support import contents

import graphaspect
from graphaspect.pipeline import themes
from graphaspect.store import reviews

TABLES = ["themes", "sentence_themes"]
REVIEWS = [*idle_reviews(600), *planted("showers"), *planted("power")]


@pytest.fixture(scope="module")
def camp_file(tmp_path_factory):
    store = graphaspect.open(tmp_path_factory.mktemp("camp") / "reviews.duckdb")
    store.ingest(REVIEWS, preset="hotels")
    return store.path


@pytest.fixture
def camp(camp_file, tmp_path):
    return graphaspect.open(shutil.copy(camp_file, tmp_path))


def names(store):
    return dict(store.sql("SELECT theme_id, name FROM themes").tuples)


def saying(line, count, stars=1):
    chance = random.Random(line)
    return [camp_review(f"said-{line}-{number}", stars, chance, line) for number in range(count)]


def test_a_matter_in_many_wordings_is_one_theme_and_its_praise_is_another(camp):
    found = {theme_of(camp, matter, opinion) for matter in ("showers", "power") for opinion in ("complaint", "praise")}
    assert len(found) == 4


def test_verdicts_and_idle_talk_are_no_themes(camp):
    assert set(members(camp)) == {theme_of(camp, "showers"), theme_of(camp, "power")}
    assert not {"bad", "hate", "terrible", "good", "love", "great"} & set(" ".join(names(camp).values()).split())


def test_a_theme_is_named_by_what_is_wrong_and_has_its_aspect_and_its_words(store):
    lines = ["The pillows were lumpy.", "Lumpy pillows!", "We had lumpy pillows.", "Such lumpy pillows, sadly."]
    store.ingest([*idle_reviews(300), *(review for line in lines for review in saying(line, 4))], preset="hotels")
    assert store.sql("SELECT name, aspect FROM themes WHERE opinion = 'complaint'").tuples == [
        ("lumpy pillows", "room")
    ]
    marked = store.sql("""
        SELECT DISTINCT lower(text[start + 1:stop]) FROM _internal.theme_sentences JOIN reviews USING (review_id)
        JOIN themes USING (theme_id) WHERE opinion = 'complaint' ORDER BY 1""")
    assert marked.tuples == [("lumpy pillows",), ("pillows were lumpy",)]


def test_synonyms_are_one_theme_even_where_they_share_no_neighbour(store):
    rows = [*idle_reviews(300), *saying("The lift was slow.", 8), *saying("Slow elevator.", 8)]
    store.ingest(rows, preset="hotels")
    assert [len(ids) for ids in members(store).values()] == [16]


def test_an_accusation_is_a_theme_only_beside_a_specific_thing(store):
    lines = ["Fraud company.", "A big scam!", "They cheat.", "Scam raffle."]
    store.ingest([*idle_reviews(300), *(review for line in lines for review in saying(line, 10))], preset="hotels")
    assert [(names(store)[theme], len(ids)) for theme, ids in members(store).items()] == [("scam raffle", 10)]


def complaints_among(store, counts):
    """The names of the themes that these lines make among idle talk, each said so many times."""
    rows = [review for line, count in counts.items() for review in saying(line, count)]
    store.ingest([*idle_reviews(300), *rows], preset="hotels")
    return sorted(names(store)[theme] for theme in members(store))


@pytest.mark.parametrize(
    "line", ["So many bugs.", "Missing features.", "It was hard to find.", "I had to see the warden.", "The raffle."]
)
def test_a_fault_in_general_a_fragment_or_a_lone_noun_is_no_theme(store, line):
    assert complaints_among(store, {line: 12, "The kettle leaked.": 12}) == ["kettle leaked"]


def test_a_fragment_gives_way_to_a_phrase_that_says_what_is_wrong(store):
    counts = {"We had to hire a canoe.": 30, "Couldn't hire a canoe.": 5}
    assert complaints_among(store, counts) == ["couldn't hire a canoe"]


def test_a_name_is_not_taken_from_happy_reviews(store):
    drinks = saying("Try the dirty otter.", 12, stars=5)
    store.ingest([*idle_reviews(300), *drinks, *saying("Dirty sinks.", 5), *saying("So dirty.", 9)], preset="hotels")
    assert [names(store)[theme] for theme in members(store)] == ["dirty sinks"]


def test_a_name_has_the_commonest_negation_however_it_is_spelled(store):
    counts = {"Didn't lock the shed.": 7, "Can't lock the shed.": 6, "Cannot lock the shed.": 5}
    assert complaints_among(store, counts) == ["can't lock the shed"]


def test_themes_depend_on_content_alone(camp, monkeypatch):
    monkeypatch.setattr(reviews, "SHARD_BYTES", 9000)
    other = graphaspect.open("other.duckdb")
    other.ingest(random.Random(0).sample(REVIEWS, len(REVIEWS)), preset="hotels", threads=3)
    assert contents(other, TABLES) == contents(camp, TABLES)


def test_a_theme_learned_on_a_sample_is_found_in_every_review(store, monkeypatch):
    monkeypatch.setattr(themes, "SAMPLE_BYTES", dict.fromkeys(themes.SAMPLE_BYTES, 60_000))
    store.ingest([*idle_reviews(1500), *saying("The kettle leaked.", 60)], preset="hotels")
    assert [len(ids) for ids in members(store).values()] == [60]


@pytest.mark.parametrize("crowd", [{"item": "Far Camp"}, {"date": date(2031, 5, 1)}])
def test_a_matter_of_one_item_or_period_is_found_where_the_sample_misses_it(store, monkeypatch, crowd):
    monkeypatch.setattr(themes, "SAMPLE_BYTES", dict.fromkeys(themes.SAMPLE_BYTES, 3_000))
    leaks = [review | crowd for review in saying("The kettle leaked.", 16)]
    scenery = [review | crowd for review in saying("We saw the otter sanctuary.", 16)]
    store.ingest([*idle_reviews(3000), *leaks, *scenery], preset="hotels")
    before = names(store)
    assert {before[theme]: ids for theme, ids in members(store).items()} == {
        "kettle leaked": {review["id"] for review in leaks}
    }
    store.refit()
    assert names(store) == before


@pytest.mark.parametrize("stars", [5, 1])
def test_a_large_store_may_have_nothing_that_crowds(store, monkeypatch, stars):
    monkeypatch.setattr(themes, "SAMPLE_BYTES", dict.fromkeys(themes.SAMPLE_BYTES, 3_000))
    store.ingest(saying("", 100, stars), preset="hotels")
    assert members(store) == {}


def test_a_name_is_kept_for_as_long_as_it_describes_its_theme(store):
    assert complaints_among(store, {"The kettle leaked.": 12, "The urn leaked.": 6}) == ["kettle leaked"]
    (theme,) = members(store)
    store.ingest(saying("Our urn leaked.", 10))
    store.refit()
    assert (names(store)[theme], len(members(store)[theme])) == ("kettle leaked", 28)
    store.ingest(saying("That urn leaked.", 30))
    store.refit()
    assert names(store)[theme] == "urn leaked"


def test_a_kept_name_goes_with_the_last_review_that_has_it(store):
    secret = saying("The quokka pen leaked.", 6)
    store.ingest([*idle_reviews(300), *secret, *saying("It leaked.", 11)], preset="hotels")
    (theme,) = members(store)
    assert "pen" in names(store)[theme]
    store.remove(author=[review["author"] for review in secret])
    assert "pen" not in names(store)[theme]


def test_ids_outlive_refits_other_aspects_and_labels(camp):
    before = names(camp), members(camp), members(camp, "praise")
    camp.refit()
    camp.aspects_set(preset="restaurants")
    camp.label([{"text": "The soup was cold.", "aspect": "food", "opinion": "complaint"}])
    assert (names(camp), members(camp), members(camp, "praise")) == before
    showers = theme_of(camp, "showers")
    assert camp.ingest([*idle_reviews(200, seed=1), *saying("The kettle leaked.", 50)]).refitted
    assert theme_of(camp, "showers") == showers


def test_an_id_is_never_used_again(camp):
    used, power = set(names(camp)), theme_of(camp, "power")
    camp.remove(author=[review["author"] for review in planted("power")])
    assert power not in names(camp)
    camp.ingest(planted("wasps"))
    camp.refit()
    assert theme_of(camp, "wasps") not in used


def test_a_new_matter_in_a_small_batch_is_found_without_a_refit_and_keeps_its_id(camp):
    before = members(camp)
    assert not camp.ingest([*planted("wasps", day=310), *idle_reviews(20, seed=2)]).refitted
    wasps = theme_of(camp, "wasps")
    assert members(camp) == before | {wasps: members(camp)[wasps]}
    camp.refit()
    assert theme_of(camp, "wasps") == wasps


def test_a_matter_that_trickles_in_is_found_and_in_earlier_reviews_too(store):
    leaks = saying("The kettle leaked.", 14)
    store.ingest([*REVIEWS, *leaks[:2]], preset="hotels")
    for start in range(2, 14, 3):
        assert not store.ingest(leaks[start : start + 3]).refitted
    assert {review["id"] for review in leaks} in members(store).values()


def test_more_of_a_known_matter_joins_its_theme(camp):
    before, showers = names(camp), theme_of(camp, "showers")
    camp.ingest(saying("The wash house ran cold by seven.", 12))
    assert names(camp) == before and len(members(camp)[showers]) == 32


def test_removal_takes_a_reviews_words_out_of_names(store):
    secret = saying("The quokka enclosure stank.", 8)
    store.ingest([*REVIEWS, *secret], preset="hotels")
    assert any("quokka" in name for name in names(store).values())
    store.remove(author=secret[0]["author"])
    assert store.info()["changed_since_fit"] == 1
    assert {review["id"] for review in secret[1:]} in members(store).values()
    store.remove(author=[review["author"] for review in secret[1:]])
    assert not [file for file in Path().rglob("*") if file.is_file() and b"quokka" in file.read_bytes().lower()]


def test_a_language_with_no_lexicon_gets_themes_from_its_stars(store):
    chance, places = random.Random(0), ["lago", "bosco", "fiume", "prato", "ponte", "borgo", "monte", "porto", "mulino"]
    lines = [(1, "La doccia perde acqua.")] * 15 + [(5, "La piscina ha uno scivolo.")] * 15
    rows = [
        {"id": number, "item": "Campo", "rating": stars, "text": f"Siamo stati al {chance.choice(places)}. {line}"}
        for number, (stars, line) in enumerate(lines + [(1, ""), (4, ""), (5, ""), (5, ""), (5, "")] * 60)
    ]
    store.ingest(rows, language="it")
    found = store.sql("SELECT opinion, name FROM themes").tuples
    assert {opinion for opinion, name in found if "doccia" in name} == {"complaint"}
    assert {opinion for opinion, name in found if "piscina" in name} == {"praise"}


@pytest.mark.parametrize("texts", [[""], ["!!!"], ["Bad."], ["The room was dirty.", "Dirty room.", "🙂"]])
def test_a_tiny_store_has_no_themes(store, texts):
    store.ingest([{"item": "Inn", "text": text, "rating": 1} for text in texts], preset="hotels")
    assert contents(store, TABLES) == {table: [] for table in TABLES}


def test_a_store_from_before_themes_gets_them_at_its_next_ingest(camp):
    with duckdb.connect(camp.path) as client:
        client.sql("DELETE FROM _internal.themes; DELETE FROM _internal.theme_sentences")
        client.sql("DELETE FROM _internal.arrays WHERE model = 'themes'")
        client.sql("UPDATE _internal.settings SET value = 'true' WHERE name = 'needs_refit'")
    assert camp.ingest(idle_reviews(1, seed=3)).refitted
    assert theme_of(camp, "showers")


def test_a_noun_with_many_senses_is_no_theme_for_one_reviews_fault(store):
    store.ingest(Path(__file__).parents[2] / "examples" / "app.csv")
    assert store.sql("SELECT count(*) FROM reviews WHERE text ILIKE '%cracked screen%'")[0] == (1,)
    assert "reminders are late" in names(store).values()
    assert not any("screen" in name for name in names(store).values())
