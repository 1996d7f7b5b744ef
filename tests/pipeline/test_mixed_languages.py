"""Several languages in one store, with no encoder: each is read with its own seeds, or counted as unread."""

import random
import tomllib

import duckdb
import pytest
from cafe_reviews import ASPECT_FILE, SEEDS, SENTENCES, TRUTH, cafe_reviews
from store_support import PUBLIC, about

import graphaspect
from graphaspect.errors import GraphAspectError
from graphaspect.store import transfer_tables
from graphaspect.text.keys import key_of

MIXED = [*cafe_reviews("en", 60), *cafe_reviews("fr", 50), *cafe_reviews("es", 40)]
ENGLISH_ONLY = {"aspects": SEEDS["en"], "borrow": False}


def table(store, name, where="true"):
    return sorted(store.sql(f"FROM {name} WHERE {where}").tuples, key=repr)


def languages_in(store, name):
    return {row.language for row in store.sql(f"SELECT DISTINCT language FROM {name} JOIN reviews USING (review_id)")}


def test_each_language_is_read_with_the_seeds_that_the_file_gives_it(store):
    assert not any("not read" in note for note in store.ingest(MIXED, aspects=ASPECT_FILE).notes)
    assert about(store) == {sentence: [aspect] for sentence, aspect in TRUTH.items()}
    (food, *_) = store.aspects_show()
    assert {(row["language"], row["seed"]) for row in food.languages if row["matches"]} == {
        (language, seed) for language in ("fr", "es") for seed in SEEDS[language]["food"]
    }
    assert tomllib.loads(store.aspects_suggest().toml)["languages"]["fr"]["value"] == ["prix"]


def test_a_language_is_weighed_in_a_mixed_store_as_it_is_alone(store):
    store.ingest(MIXED, aspects=ASPECT_FILE)
    alone = graphaspect.open("alone.duckdb")
    alone.ingest(cafe_reviews("fr", 50), aspects=ASPECT_FILE)
    for name in ("words", "cooccurrence", "word_aspects"):
        assert table(store, name, "language = 'fr'") == table(alone, name) != []


def test_reviews_with_no_seeds_are_counted_and_never_guessed_at(store, cli):
    (note,) = [note for note in store.ingest(MIXED, aspects=ENGLISH_ONLY).notes if "not read" in note]
    assert "90 of 150" in note and "French 50, Spanish 40" in note and "graphaspect[multilingual]" in note
    assert languages_in(store, "sentence_aspects") == languages_in(store, "sentence_themes") | {"en"} == {"en"}
    assert languages_in(store, "sentences") == {"en", "fr", "es"}
    assert store.info()["unread"] == 90
    assert sum(row.reviews for row in store.rank()) == 150
    assert "90 of 150" in cli("themes").err and "30 of 50" in cli("show", "Café 1").err
    assert {row.texts for row in store.themes()} <= {60}
    for arguments in (["fr0"], ["--text", SENTENCES["fr"]["food"][0][0]]):
        assert all(words in cli("explain", *arguments).err for words in ("not read", "French"))
    assert "unread reviews, in French, Spanish" in " ".join(cli("graph", "word", "prix").err.split())


def test_an_item_with_only_unread_reviews_is_not_said_to_have_no_text(store, cli):
    store.ingest([{"item": "Bistro", "text": row["text"]} for row in cafe_reviews("fr", 5)], aspects=ENGLISH_ONLY)
    assert "no review has text that was read" in cli("show", "Bistro").out


def test_no_seed_or_opinion_word_matches_in_another_language(store):
    aspects = {"aspects": {"comfort": ["pain", "ache"], "food": ["bread"]}, "languages": {"fr": {"food": ["pain"]}}}
    english, french = "The chairs gave me a pain in my back.", "Nous avons pris du pain avec notre café ce matin."
    store.ingest([{"text": english}, {"text": french}], aspects=aspects | {"borrow": False})
    assert about(store) == {english: ["comfort"], french: ["food"]}
    assert {row.aspect: row.opinion for row in store.sql("FROM sentence_aspects")}["food"] is None
    weights = {code: store.graph_word("pain", language=code)[0].aspect for code in ("en", "fr")}
    assert weights == {"en": "comfort", "fr": "food"}


@pytest.mark.parametrize("option", [None, "fr"])
def test_seeds_that_name_no_language_are_taken_for_what_they_are(store, option):
    store.ingest(cafe_reviews("fr", 30), aspects=SEEDS["fr"], language=option)
    assert all(aspects == [TRUTH[sentence]] for sentence, aspects in about(store).items())
    english = graphaspect.open("english.duckdb")
    assert "30 of 30" in english.ingest(cafe_reviews("fr", 30), aspects=SEEDS["en"], language=option).notes[-1]
    assert not english.sql("FROM sentence_aspects")


def test_a_language_that_the_detector_lacks_is_not_taken_for_english_in_silence(store):
    text = "Chakula kilikuwa kitamu sana na wahudumu walikuwa wakarimu, lakini tulisubiri kwa muda mrefu mno mezani {}."
    notes = store.ingest([{"text": text.format(number)} for number in range(12)]).notes
    assert any("--language CODE" in note for note in notes)
    assert not any("--language CODE" in note for note in store.aspects_set(auto=True, language="Swahili"))


def test_a_files_languages_may_be_written_as_people_do(store):
    store.ingest(MIXED, aspects=ASPECT_FILE | {"languages": {"French": SEEDS["fr"], "es-MX": SEEDS["es"]}})
    assert store.info()["unread"] == 0


def test_all_languages_cannot_be_read_without_the_extra(hotels, cli):
    outcome = cli("refit", "--all-languages")
    assert outcome.code == 1 and "graphaspect[multilingual]" in outcome.err


def test_the_way_to_the_encoder_is_to_switch_it_on_or_else_to_install_it(store, monkeypatch):
    assert "unset GRAPHASPECT_MODEL" in store.ingest(MIXED[:90], aspects=ENGLISH_ONLY).notes[-1]
    monkeypatch.delenv("GRAPHASPECT_MODEL")
    monkeypatch.setattr("graphaspect.transfer.model_files.LIBRARIES", ["no_such_library"])
    assert "pip install" in store.ingest(MIXED[90:]).notes[-1]


def test_a_language_with_neither_lexicon_nor_ratings_is_said_to_lack_opinions(store):
    rows = [{"text": row["text"]} if row["id"].startswith(("fr", "en")) else row for row in MIXED]
    (note,) = [note for note in store.ingest(rows, aspects=ASPECT_FILE).notes if "will be missed" in note]
    assert "French" in note and "Spanish" not in note and "English" not in note


def test_a_text_is_explained_by_the_keys_of_the_first_release(store):
    store.ingest(cafe_reviews("fr", 30), aspects=SEEDS["fr"], language="fr")
    with duckdb.connect(store.path) as client:
        for (term,) in client.sql("SELECT term FROM _internal.terms").fetchall():
            client.execute("UPDATE _internal.terms SET key = ? WHERE term = ?", [key_of(term), term])
        client.sql("UPDATE _internal.settings SET value = 'true' WHERE name = 'needs_refit'")
    for aspect, ((sentence, *_), _) in SENTENCES["fr"].items():
        explanation = store.explain(text=sentence)
        assert [row.aspect for row in explanation] == [aspect] and "refit" in explanation.notes[0]


@pytest.mark.parametrize("others", [0, 30], ids=["subtracted", "refitted"])
def test_a_removal_without_the_encoder_erases_what_that_took_from_those_reviews(store, others):
    secret = {"id": "secret", "item": "Café 1", "text": "Le potage de ce café est vraiment abracadabrantesque."}
    store.ingest([secret, *MIXED[:110]], aspects=ENGLISH_ONLY)
    with duckdb.connect(store.path) as client:
        client.sql("""
            INSERT INTO _internal.seeds (aspect, seed, term, borrowed, language, source)
            VALUES ('food', 'potage', 'potag', true, 'fr', 'soup'), ('value', 'prix', 'prix', true, 'fr', 'price');
            INSERT INTO _internal.valences VALUES ('fr', 'abracadabrantesque', -2)""")
    store.refit()
    assert len(store.sql("FROM carried_seeds")) == 2 and store.sql("FROM carried_valences")
    ids = store.sql(f"SELECT review_id FROM reviews ORDER BY source_id <> 'secret', review_id LIMIT {1 + others}")
    store.remove(review=[row.review_id for row in ids])
    assert not [word for word in (b"potag", b"abracadabr") if word in store.path.read_bytes()]
    assert store.sql("SELECT seed FROM carried_seeds").tuples == [("prix",)] and store.info()["unread"] == 0


def test_a_word_of_the_graph_and_its_language_may_be_typed_as_people_do(store):
    texts = ["Le prix de la soupe est bien trop élevé pour nous.", "Bu lokantanın çorbası gerçekten çok iyi, beğendim."]
    aspects = {"aspects": {"food": ["soup"]}, "languages": {"fr": {"food": ["soupe"]}, "tr": {"food": ["çorba"]}}}
    store.ingest([{"text": text} for text in texts], aspects=aspects)
    assert store.graph_word("soupe", language="French").tuples == store.graph_word("soupe", language="FR").tuples
    assert store.graph_word("İYİ").tuples == store.graph_word("iyi").tuples
    with pytest.raises(GraphAspectError, match="Did you mean élevé"):
        store.graph_word("eleve")
    with pytest.raises(GraphAspectError, match="no language 'xx'"):
        store.graph_word("soupe", language="xx")


def test_seeds_given_later_read_what_was_unread(store):
    store.ingest(MIXED, aspects=ENGLISH_ONLY)
    store.aspects_set(ASPECT_FILE)
    assert store.info()["unread"] == 0 and languages_in(store, "sentence_aspects") == {"en", "fr", "es"}


@pytest.mark.parametrize("seed", range(2))
def test_batches_and_removals_keep_every_count_and_a_refit_equals_one_ingest(store, seed):
    aspects = ASPECT_FILE | {"languages": {"fr": SEEDS["fr"]}}
    rows = random.Random(seed).sample(MIXED, len(MIXED))
    store.ingest(rows[:130], aspects=aspects, threads=1)
    assert not store.ingest(rows[130:]).refitted
    ids = dict(store.sql("SELECT source_id, review_id FROM reviews").tuples)
    store.remove(review=[ids[row["id"]] for row in rows[:4]])
    whole = graphaspect.open("whole.duckdb")
    whole.ingest(rows[:3:-1], aspects=aspects)
    for name in ("words", "cooccurrence", "sentences"):
        assert table(store, name) == table(whole, name)
    store.refit()
    for name in PUBLIC:
        assert table(store, name) == table(whole, name), name


def test_labels_are_asked_for_and_teach_in_each_language(store):
    music = {"en": "The music was playing all evening.", "fr": "La musique jouait pendant toute la soirée."}
    store.ingest([*MIXED, *({"id": code, "text": text} for code, text in music.items())], aspects=ASPECT_FILE)
    asked = store.label_next(9)
    languages = dict(store.sql("SELECT review_id, language FROM reviews").tuples)
    assert len(asked) == 9 and {languages[row.review_id] for row in asked} == {"en", "fr", "es"}
    store.label(
        [*asked.dicts(), *({"text": text, "aspect": "service", "opinion": "praise"} for text in music.values())]
    )
    assert [about(store)[text] for text in music.values()] == [["service"], ["service"]]


def test_a_label_in_an_unread_language_is_said_to_change_nothing(store):
    store.ingest(MIXED[:110], aspects=ENGLISH_ONLY)
    texts = "The music was playing all evening.", "La musique jouait pendant toute la soirée."
    (note,) = store.label([{"text": text, "aspect": "service"} for text in texts]).notes
    assert "isn't read (French 1)" in note


def test_topics_and_rankers_span_the_languages_that_are_read(store):
    store.ingest(MIXED, aspects=ASPECT_FILE | {"languages": {"fr": SEEDS["fr"]}})
    store.topics_fit(seeded=True, sweeps=10)
    store.ranker_train(ngrams=True)
    assert languages_in(store, "sentence_topics") == languages_in(store, "predicted_ratings") == {"en", "fr"}
    errors = store.sql("""
        SELECT language, avg(abs(predicted.stars - given.stars)) AS error
        FROM predicted_ratings AS predicted JOIN aspect_ratings AS given USING (review_id, aspect)
        JOIN reviews USING (review_id) GROUP BY 1""")
    assert max(row.error for row in errors) < 0.5


@pytest.mark.parametrize(
    ("languages", "cause"),
    [({"fr": {"decor": ["salle"]}}, r"\[languages.fr\] has 'decor'"), (["fr"], "heading"), ({"qq": {}}, "qq")],
)
def test_a_wrong_table_of_languages_names_its_cause(store, languages, cause):
    with pytest.raises(graphaspect.GraphAspectError, match=cause):
        store.ingest(MIXED, aspects=ASPECT_FILE | {"languages": languages})


def test_a_language_whose_carried_seeds_leave_with_a_review_is_unread_again(store, monkeypatch):
    def carry_over(job):
        transfer_tables.add_seeds(job.database, "es", [("food", "=tortilla", "=tortilla", "bread")])

    texts = ["La tortilla de este sitio es la mejor de la ciudad.", "Volveremos la semana que viene con los niños."]
    spanish = [{"item": str(number), "text": text} for number, text in enumerate(texts)]
    with monkeypatch.context() as patch:
        patch.setattr("graphaspect.pipeline.transfer.carry_over", carry_over)
        store.ingest(
            [*({"item": "Café", "text": row["text"], "id": row["id"]} for row in MIXED[:60]), *spanish],
            aspects=ENGLISH_ONLY,
        )
    assert store.info()["unread"] == 0
    store.remove(item="0")
    assert store.info()["unread"] == 1
    assert store.remove(item="1") == 1
