"""With the extra, one set of aspects and opinions spans a store's languages."""

import os
import shutil
import subprocess
import sys

import numpy as np
import pytest
from foreign_sentences import LABELLED, SEEDS, sentence_reviews
from store_support import PUBLIC, write_csv

import graphaspect
from graphaspect.aspects.catalogue import NO_PRESET, load_preset
from graphaspect.aspects.definitions import checked
from graphaspect.text import parse
from graphaspect.transfer.bystanders import bystanders
from graphaspect.transfer.carrying import MOST_WORK, carry, choose_aspects, shares_of_work, with_lent_seeds

LANGUAGES = ("es", "ru", "tr", "zh")
MIXED = [review for language in LANGUAGES for review in sentence_reviews(language, "restaurants")]
TAUGHT = ("carried_seeds", "carried_valences")
LIBRARIES = {"ctranslate2", "huggingface_hub", "safetensors", "tokenizers"}


@pytest.fixture(scope="module")
def mixed_file(tmp_path_factory, with_encoder):
    path = tmp_path_factory.mktemp("mixed") / "reviews.duckdb"
    graphaspect.open(path).ingest(MIXED, preset="restaurants")
    return path


@pytest.fixture
def mixed(mixed_file, tmp_path):
    return graphaspect.open(shutil.copy(mixed_file, tmp_path))


def tables(store, names):
    return {name: sorted(store.sql(f"FROM {name}").tuples, key=repr) for name in names}


def run(*arguments, **environment):
    """The command line in a new process, which then prints the modules that it imported."""
    script = "import atexit, sys; atexit.register(lambda: print(*sys.modules)); from graphaspect.cli import run; run()"
    command = [sys.executable, "-c", script, *map(str, arguments)]
    return subprocess.run(command, env=os.environ | environment, capture_output=True, text=True)


def carried(aspects, language, domain, encoder):
    texts = list(LABELLED[language][domain])
    return carry(aspects, NO_PRESET, parse(texts, language), texts, encoder)


def seeds_of(taught):
    return {seed.lstrip("="): aspect for aspect, seeds in taught.seeds.items() for seed in seeds}


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_presets_aspects_and_opinions_are_found_in_each_language(mixed, language):
    labelled = LABELLED[language]["restaurants"]
    gold = {(text, label[:-1]): label[-1] for text, labels in labelled.items() for label in labels.split()}
    rows = mixed.sql("SELECT text, aspect, a.stars FROM sentence_aspects a JOIN reviews USING (review_id)").tuples
    found = {(text, aspect): stars for text, aspect, stars in rows if text in labelled}
    assert 2 * len(found.keys() & gold) / (len(found) + len(gold)) > 0.75
    agree = [(found[key] > 3) == (gold[key] == "+") for key in found.keys() & gold if gold[key] != "="]
    assert sum(agree) / len(agree) > 0.8


def test_what_was_taught_can_be_read_and_works_without_the_model(mixed, monkeypatch):
    seeds = mixed.sql("SELECT ltrim(seed, '='), aspect, source FROM carried_seeds WHERE language = 'es'").tuples
    assert ("comida", "food", "food") in seeds
    valences = dict(mixed.sql("SELECT phrase, valence FROM carried_valences WHERE language = 'ru'").tuples)
    assert valences["ужасное"] < -1 and valences["отличная"] > 1 > abs(valences.get("ресторане", 0))
    monkeypatch.setenv("GRAPHASPECT_MODEL", "none")
    before = tables(mixed, TAUGHT)
    mixed.ingest([{"id": "new", "item": "A", "text": "La comida de este sitio es excelente, de verdad."}])
    mixed.refit()
    query = "SELECT aspect, opinion FROM sentence_aspects JOIN reviews USING (review_id) WHERE source_id = 'new'"
    assert ("food", "praise") in mixed.sql(query).tuples
    assert tables(mixed, TAUGHT) == before


def test_without_the_model_what_it_taught_stays_as_long_as_the_aspects_do(mixed, monkeypatch):
    monkeypatch.setenv("GRAPHASPECT_MODEL", "none")
    before = tables(mixed, TAUGHT)
    mixed.aspects_set(language="es")
    assert tables(mixed, TAUGHT) == before
    assert "unset GRAPHASPECT_MODEL" in mixed.aspects_set(preset="hotels")[-1]
    assert tables(mixed, TAUGHT) == {name: [] for name in TAUGHT}


def test_neither_threads_nor_the_order_of_arrival_change_what_is_taught(mixed):
    other = graphaspect.open("other.duckdb")
    other.ingest(MIXED[::-1], preset="restaurants", threads=1)
    assert tables(other, TAUGHT) == tables(mixed, TAUGHT)


def test_labels_need_the_encoder_only_once_the_reviews_have_changed(mixed):
    steps, taught = set(), tables(mixed, TAUGHT)
    store = graphaspect.open(mixed.path, progress=lambda label, *_: steps.add(label))
    store.label([{"text": "La sopa llegó fría.", "aspect": "food"}])
    assert "Scoring sentences" in steps and "Learning languages" not in steps
    assert tables(store, TAUGHT) == taught
    store.ingest([{"item": MIXED[0].get("item"), "text": "El camarero fue muy amable con nosotros toda la noche."}])
    store.label([{"text": "La sopa llegó fría.", "aspect": "service"}])
    assert "Learning languages" in steps


def test_a_batch_in_a_new_language_is_read(mixed):
    text = "Kelner był bardzo miły, a obsługa szybka i uprzejma."
    mixed.ingest([{"id": "new", "item": "A", "text": text}])
    query = "SELECT aspect, opinion FROM sentence_aspects JOIN reviews USING (review_id) WHERE language = 'pl'"
    assert ("service", "praise") in mixed.sql(query).tuples


def test_a_stray_review_loads_no_encoder_until_that_is_asked_for(hotels, cli, with_encoder):
    text = "La habitación estaba muy sucia y el personal fue grosero con nosotros."
    assert "refit --all-languages" in hotels.ingest([{"item": "Hostal", "text": text}]).notes[-1]
    assert cli("refit", "--all-languages").code == 0
    query = "SELECT aspect, opinion FROM sentence_aspects JOIN reviews USING (review_id) WHERE language = 'es'"
    assert ("cleanliness", "complaint") in hotels.sql(query).tuples


def test_a_language_that_the_model_does_not_know_stays_unread(store):
    reviews = [{"text": "உணவு மிகவும் சுவையாக இருந்தது, சேவையும் நன்றாக இருந்தது."}, {"text": "The soup was very good."}]
    assert "[languages.ta]" in store.ingest(reviews, preset="restaurants").notes[-1]
    assert tables(store, TAUGHT) == {name: [] for name in TAUGHT}


def test_with_no_network_and_no_model_the_error_says_what_to_do_and_the_store_is_unchanged(hotels, tmp_path):
    before, file = tables(hotels, PUBLIC), write_csv("es.csv", sentence_reviews("es", "restaurants"))
    done = run("ingest", file, HF_HUB_OFFLINE="1", HF_HUB_CACHE=str(tmp_path / "empty"))
    assert done.returncode == 1 and "Traceback" not in done.stderr
    assert "480 MB" in " ".join(done.stderr.split()) and "GRAPHASPECT_MODEL" in done.stderr
    assert tables(hotels, PUBLIC) == before


def test_an_english_ingest_and_a_query_import_nothing_of_the_extra(mixed, example_file):
    for arguments in (["ingest", example_file, "--store", "english.duckdb"], ["aspects", "show"]):
        done = run(*arguments)
        assert done.returncode == 0, done.stderr
        assert {*done.stdout.splitlines()[-1].split()}.isdisjoint({"graphaspect.transfer", *LIBRARIES})


def test_reviews_with_no_options_get_their_domains_preset(store, encoder):
    notes = store.ingest([row | {"rating_朝食": 4} for row in sentence_reviews("ja", "hotels")]).notes
    assert any(note.startswith("Chose preset hotels") for note in notes)
    assert store.sql("SELECT DISTINCT aspect FROM aspect_ratings").tuples == [("food",)]
    for language in LANGUAGES:
        texts = list(LABELLED[language]["restaurants"])
        assert choose_aspects(parse(texts, language), texts, [], encoder).preset_name == "restaurants"
    texts = ["Mañana lloverá en el norte.", "El volcán sigue dormido.", "Los pingüinos viven en el hielo."]
    assert not choose_aspects(parse(texts, "es"), texts, [], encoder).seeds


def test_what_the_carried_preset_misses_is_discovered_and_goes_with_its_reviews(store, monkeypatch, with_encoder):
    asked = []

    def discover(text, review_ids, item_names, known, most):
        asked.append(known)
        return {"zorzal": ["zorzal", "zurriago"]}

    monkeypatch.setattr("graphaspect.pipeline.aspect_choice.discover", discover)
    own = [
        {"id": word, "item": word, "text": f"El {word} de este sitio es muy bueno."} for word in ("zorzal", "zurriago")
    ]
    store.ingest([*sentence_reviews("es", "restaurants"), *own])
    assert asked[0].language == "es" and "comida" in {seed.lstrip("=") for seed in asked[0].seeds["food"]}
    assert len(store.sql("FROM sentence_aspects WHERE aspect = 'zorzal'")) >= 2
    store.remove(item="zorzal")
    origins = dict(store.sql("SELECT aspect, origin FROM aspects").tuples)
    assert (origins["zurriago"], origins["food"]) == ("discovered", "preset")
    assert b"zorzal" not in store.path.read_bytes()


def test_a_users_few_seeds_borrow_and_are_carried(encoder):
    aspects, texts = checked({"aspects": SEEDS["phones"]}, "phones"), list(LABELLED["zh"]["phones"])
    aspects, _ = with_lent_seeds(aspects, parse(texts, "zh"), texts, encoder)
    assert len(aspects.borrowed["battery"]) > 10
    expected = {"电池": "battery", "屏幕": "screen", "照片": "camera", "价格": "price"}
    assert expected.items() <= seeds_of(carried(aspects, "zh", "phones", encoder)).items()


def test_the_reviewed_thing_and_aspects_that_nobody_asked_for_are_bystanders():
    aspects = checked({"aspects": {"lens": load_preset("cameras").seeds["lens"]}}, "")
    aside = bystanders(aspects, load_preset("cameras"))
    assert {"battery", "camera", "dslr"} <= {*aside} and {"lens", "lenses", "zoom"}.isdisjoint(aside)
    assert bystanders(aspects, NO_PRESET) == []


def test_seeds_of_any_language_are_carried_and_english_keeps_its_lexicon(encoder):
    aspects = checked({"language": "de", "aspects": {"akku": ["akku", "laden"], "preis": ["preis", "teuer"]}}, "de")
    assert seeds_of(carried(aspects, "pl", "phones", encoder))["bateria"] == "akku"
    texts = ["The battery died.", "A fair price.", "It came on Monday.", "Charging the battery is slow."]
    english = carry(aspects, NO_PRESET, parse(texts), texts, encoder)
    assert seeds_of(english)["battery"] == "akku" and not english.valences


def test_a_word_whose_reviews_stars_contradict_it_has_no_valence(encoder):
    texts = ["Gracias por todo.", "Una comida excelente.", "Un servicio horrible."] * 30
    aspects, text = load_preset("restaurants"), parse(texts, "es")
    for stars_of_thanks, is_praise in ((np.nan, True), (5, True), (1, False)):
        stars = np.array([stars_of_thanks, 5, 1] * 30, np.float32)
        valences = carry(aspects, NO_PRESET, text, texts, encoder, stars=stars).valences
        assert (valences.get("gracias", 0) > 0) == is_praise and valences["excelente"] > 0 > valences["horrible"]


def test_what_the_user_wrote_wins(encoder):
    document = {"aspects": {"food": ["food", "wine"], "service": ["waiter"], "value": ["price"]}}
    assert {"vino", "comida"} <= seeds_of(carried(checked(document, ""), "es", "restaurants", encoder)).keys()
    document |= {"ignore": ["red wine"], "languages": {"es": {"value": ["comidas"]}}}
    document["aspects"]["food"].remove("wine")
    assert {"vino", "comida"}.isdisjoint(seeds_of(carried(checked(document, ""), "es", "restaurants", encoder)))
    assert "value" not in carried(checked(document | {"borrow": False}, ""), "es", "restaurants", encoder).seeds


@pytest.mark.parametrize("texts", [[], [""], ["!!!"], ["123 456"], ["🙂"], ["bien"], ["x" * 5000]])
def test_text_with_next_to_nothing_in_it_is_no_trouble(encoder, texts):
    text = parse(texts, "fr")
    for aspects in (load_preset("restaurants"), checked({"aspects": ["food"]}, "")):
        assert set(seeds_of(carry(aspects, NO_PRESET, text, texts, encoder))) <= set(text.spellings)
    assert not choose_aspects(text, texts, [], encoder).seeds


def test_many_languages_share_a_bounded_amount_of_work():
    assert shares_of_work({"fr": 900, "es": 900, "it": 900}) == pytest.approx({"fr": 1, "es": 1, "it": 1})
    shares = shares_of_work({str(place): 2**place for place in range(30)})
    assert sum(shares.values()) == pytest.approx(MOST_WORK) and min(shares.values()) >= 0.05
