"""Labels overrule the model and teach it, last through changes to the store, and go with their reviews."""

import csv
import io
import random
import shutil
from pathlib import Path

import pytest
from label_support import labels_in, place_of, read_as, said
from store_support import PUBLIC, assert_alike, contents, review, write_csv

import graphaspect
from graphaspect.aspects import load_preset
from graphaspect.store import reviews

POOL = "The pool is lovely."
STAFF = "The staff were superb, from the doorman to the waiters."
BED = "The bed was the most comfortable I have slept in."
ASPECTS = {"room": ["room", "bed"], "service": ["staff", "waiter"], "food": ["breakfast", "dinner"]}
OWN = {"aspects": ASPECTS, "borrow": False}
GIZMOS = ["Our gizmo hummed all day.", "Nobody explained the gizmo.", "A gizmo stood by the wall."]


def added(store, *texts, first=900):
    rows = [{"id": f"x{first + n}", "item": "The Ropeworks", "text": text} for n, text in enumerate(texts)]
    return store.ingest(rows, source="extra")


def test_a_label_overrules_its_sentence_and_every_figure_that_follows(hotels):
    place = place_of(hotels, STAFF)
    figures = "SELECT faulted FROM item_aspects WHERE item_id = 'Regent Parade Hotel' AND aspect = 'value'"
    faulted, before = hotels.sql(figures)[0].faulted, contents(hotels)["sentence_aspects"]

    summary = hotels.label([place | {"aspect": "value", "opinion": "negative"}, place | {"aspect": "room"}])

    assert said(hotels, STAFF) == {"value": "complaint", "room": "praise"}  # a blank leaves the opinion to the model
    assert hotels.sql(figures)[0].faulted == faulted + 1
    (value,) = hotels.sql(f"FROM review_aspects WHERE review_id = {place['review_id']} AND aspect = 'value'")
    assert value.weight > 0
    assert [part.stars < 2 for part in hotels.explain(place["review_id"]) if part.aspect == "value"] == [True]
    assert hotels.sql("FROM labels ORDER BY aspect").tuples == [
        (*place.values(), STAFF, "room", None),
        (*place.values(), STAFF, "value", "complaint"),
    ]
    changed = {row[:2] for row in {row[:3] for row in before} ^ {r[:3] for r in contents(hotels)["sentence_aspects"]}}
    assert (summary.added, summary.total, summary.changed_aspects, summary.accuracy) == (1, 1, len(changed), None)
    assert len(changed) < 5


def test_a_label_is_changed_by_another_and_withdrawn_without_a_trace(hotels):
    before, place = contents(hotels), place_of(hotels, BED)
    assert hotels.label([place | {"aspect": "None"}]).added == 1
    assert said(hotels, BED) == {}
    assert hotels.label([place | {"aspect": "none"}]).unchanged == 1
    assert hotels.label([place | {"aspect": "Rooms", "opinion": "Neutral"}]).updated == 1
    assert (said(hotels, BED), labels_in(hotels)) == ({"room": None}, [(BED, "room", "neutral")])
    assert hotels.label([{"text": BED, "aspect": "value"}]).total == 1
    assert said(hotels, BED).keys() == {"value"}
    assert hotels.label(hotels.sql("SELECT review_id, position, text, 'withdraw' AS aspect FROM labels")).withdrawn == 1
    assert not labels_in(hotels)
    assert contents(hotels) == before


def test_a_text_holds_wherever_it_stands_and_a_place_only_there(hotels):
    hotels.label([{"text": "THE POOL is lovely!", "aspect": "value", "opinion": "praise"}])
    added(hotels, "We came by train. The pool is lovely!!", "The pool is lovely")
    assert said(hotels, POOL) == said(hotels, "The pool is lovely!!") == {"value": "praise"}
    assert read_as(hotels, "the pool is lovely") == {"value"}
    hotels.label([place_of(hotels, POOL) | {"aspect": "location", "opinion": "complaint"}])
    assert said(hotels, POOL) == {"location": "complaint"}
    assert said(hotels, "The pool is lovely") == {"value": "praise"}


def test_a_whole_reviews_aspects_go_to_the_sentences_that_have_them(hotels):
    sentences = ["The bed was soft.", "The staff were kind.", "We left on Monday."]
    added(hotels, "\n".join(sentences))
    rows = [{"aspect": "room", "opinion": "complaint"}, {"aspect": "value"}]
    hotels.label([{"text": " ".join(sentences)} | row for row in rows])
    found = [said(hotels, sentence) for sentence in sentences]
    assert found[0]["room"] == "complaint"
    assert sorted(aspect for aspects in found for aspect in aspects) == ["room", "value"]


def test_a_few_corrections_fix_similar_sentences_now_and_later(hotels):
    added(hotels, "That gizmo was horrible.")
    assert not said(hotels, "That gizmo was horrible.")
    summary = hotels.label([{"text": text, "aspect": "room"} for text in GIZMOS])
    assert said(hotels, "That gizmo was horrible.") == {"room": "complaint"}
    assert summary.changed_aspects < 5
    assert not added(hotels, "A wonderful gizmo.", first=901).refitted
    assert said(hotels, "A wonderful gizmo.") == {"room": "praise"}
    assert [(part.aspect, part.cue) for part in hotels.explain(text="We loved the gizmo.")] == [("room", "gizmo")]


def test_a_seed_that_labels_contradict_is_demoted(store, example_file):
    store.ingest(example_file, aspects={"aspects": ASPECTS | {"food": ["dinner", "apple"]}, "borrow": False})
    assert read_as(store, "My apple rang twice.") == {"food"}
    texts = ["I lost my apple watch.", "Bring an apple charger.", "Apple maps sent us astray.", "They take apple pay."]
    store.label([{"text": text, "aspect": "none"} for text in texts])
    assert not read_as(store, "My apple rang twice.")
    assert read_as(store, "Dinner was late.") == {"food"}


def test_the_published_method_is_overruled_and_not_taught(store, example_file):
    store.ingest(example_file, aspects=OWN | {"method": "paper"})
    before = set(contents(store)["sentence_aspects"])
    summary = store.label([{"text": BED, "aspect": "food", "opinion": "complaint"}])
    assert said(store, BED) == {"food": "complaint"}
    assert summary.changed_aspects == 1
    assert len({row[:4] for row in before} - {row[:4] for row in contents(store)["sentence_aspects"]}) == 1


def test_labels_outlast_their_aspect_and_say_nothing_of_a_later_one(store, example_file):
    store.ingest(example_file, aspects=OWN)
    store.label([{"text": BED, "aspect": "food"}, place_of(store, POOL) | {"aspect": "none"}])
    taught = contents(store, [*PUBLIC, "labels"])
    store.aspects_set({"aspects": {"room": ["room", "bed"], "leisure": ["pool"]}, "borrow": False})
    assert (said(store, BED), said(store, POOL)) == ({}, {"leisure": "praise"})
    store.aspects_set(OWN)
    assert_alike(contents(store, taught), taught)


def test_labels_in_any_order_threads_and_shards_give_what_a_refit_does(hotels, monkeypatch):
    chance, aspects = random.Random(3), [*hotels.info()["aspects"], "none"]
    sentences = chance.sample(hotels.sql("FROM sentences ORDER BY ALL").dicts(), 40)
    rows = [
        {column: row[column] for column in (["text"] if n % 2 else ["review_id", "position"])}
        | {"aspect": chance.choice(aspects), "opinion": chance.choice(["", "praise", "complaint", "neutral"])}
        for n, row in enumerate(sentences)
    ]
    other = graphaspect.open(shutil.copy(hotels.path, "other.duckdb"))
    hotels.label(rows, threads=1)
    expected = contents(hotels, [*PUBLIC, "labels"])
    for sentence, row in zip(sentences, rows, strict=True):
        found = {one[2]: one[5] for one in expected["sentence_aspects"] if list(one[:2]) == [*sentence.values()][:2]}
        assert found.keys() == {row["aspect"]} - {"none"}
        assert not (found and row["opinion"]) or (found[row["aspect"]] or "neutral") == row["opinion"]

    monkeypatch.setattr(reviews, "SHARD_BYTES", 5000)
    other.label(rows[:19:-1], threads=3)
    other.label(rows[:20], threads=3)
    taught = contents(other, expected)
    assert_alike(taught, expected, tolerance=1e-9)
    other.refit()
    assert contents(other, expected) == taught


def test_a_label_follows_its_sentence_through_an_edit_and_goes_when_that_is_rewritten(store):
    rows = [review(number) for number in range(40)]
    store.ingest(write_csv("export.csv", [*rows, review(40, text=f"{BED} {POOL}")]), preset="hotels")
    store.label([place_of(store, POOL) | {"aspect": "value"}, {"text": BED, "aspect": "food"}])
    for edited in (review(1, text="Another story."), review(40, text=f"We came back. {BED} {POOL}")):
        assert not store.ingest(write_csv("export.csv", [edited]), ids="stable").refitted
        assert (said(store, POOL).keys(), said(store, BED).keys()) == ({"value"}, {"food"})
    assert store.sql("SELECT max(position) FROM labels")[0][0] == 2
    store.ingest(write_csv("export.csv", [review(40, text="The pool is lovely and warm.")]), ids="stable")
    assert not labels_in(store)


def test_labels_and_what_they_taught_go_with_a_removed_review(hotels):
    secret = ["The quokka bit my zeugma.", "Another quokka slept in the wardrobe all night.", "It was a sad sight."]
    kept = [{"text": POOL, "aspect": "value"}, {"text": "Nobody wrote this line.", "aspect": "none"}]
    never_had_it = graphaspect.open(shutil.copy(hotels.path, "other.duckdb"))
    never_had_it.label(kept)
    added(hotels, " ".join([*secret, POOL]))
    place = place_of(hotels, secret[0])
    copies = [secret[2], " ".join(secret), "slept in the wardrobe all nihgt", "Quokka trouble again"]
    hotels.label([place | {"aspect": "room"}, *({"text": text, "aspect": "room"} for text in copies), *kept])
    assert read_as(hotels, "A quokka.") == {"room"}

    removed = hotels.remove(review=place["review_id"])

    assert (removed, removed.labels) == (1, 5)
    stored = b"".join(file.read_bytes().lower() for file in Path().glob("reviews.duckdb*"))
    assert not [trace for trace in (b"quokka", b"zeugma", b"sad sight", b"nihgt") if trace in stored]
    assert not read_as(hotels, "A quokka.")
    assert_alike(contents(hotels, [*PUBLIC, "labels"]), contents(never_had_it, [*PUBLIC, "labels"]))


def test_remove_says_how_many_labels_went(hotels, cli):
    place = place_of(hotels, BED)
    hotels.label([place | {"aspect": "room, value"}])
    assert "label" not in (done := cli("remove", "--author", "guest1")).out + done.err
    assert "1 label went with them" in (done := cli("remove", "--review", place["review_id"])).out + done.err


def test_an_aspect_with_a_reserved_name_is_never_taken_for_that_word(store):
    cash, nought, idle = "The cash machine ate my card.", "The balance showed zero.", "I came by bus."
    aspects = {"aspects": {"withdraw": ["cash"], "none": ["zero"]}, "borrow": False}
    store.ingest([{"text": text} for text in (cash, nought, idle)], aspects=aspects)
    for word, in_full in (("None", "no aspect"), ("withdraw", "withdraw label")):
        with pytest.raises(graphaspect.GraphAspectError, match=f"Write 'aspect {word.lower()}' .* or else '{in_full}'"):
            store.label([{"text": cash, "aspect": word}])
    asked = store.label_next(3)
    assert {row.text: row.aspect for row in asked} == {
        cash: "aspect withdraw",
        nought: "aspect none",
        idle: "no aspect",
    }
    assert store.label(asked).added == 3
    assert [read_as(store, text) for text in (cash, nought, idle)] == [{"withdraw"}, {"none"}, set()]
    assert store.label([row | {"aspect": "withdraw label"} for row in asked.dicts()]).withdrawn == 3


def test_removing_other_reviews_keeps_labels_and_needs_no_refit(hotels):
    hotels.label([place_of(hotels, BED) | {"aspect": "value"}, {"text": POOL, "aspect": "none"}])
    before = labels_in(hotels)
    hotels.remove(review=hotels.sql("SELECT review_id FROM reviews WHERE source_id = 'r001'")[0].review_id)
    assert (labels_in(hotels), hotels.info()["changed_since_fit"]) == (before, 1)


def test_accuracy_is_measured_on_labels_that_were_held_out(hotels, cli):
    """Sentences that share no word can teach nothing about each other, however well they are learned by heart."""
    aspects = hotels.info()["aspects"]
    alone = [{"text": f"Qx{n}a qx{n}b.", "aspect": aspects[n % len(aspects)]} for n in range(60)]
    accuracy = hotels.label(alone).accuracy
    assert accuracy.untaught == 0
    assert accuracy.taught < 0.3
    hotels.label([row | {"aspect": "withdraw"} for row in alone])

    alike = [{"text": f"Qx{n}a gizmo{n % 3}.", "aspect": aspects[n % 3]} for n in range(60)]
    told = " ".join(cli("label", write_csv("labels.csv", alike)).err.split())
    assert "Labels: 60 added" in told
    assert "0.00 without labels, 1.00 taught (cross-validated)" in told
    assert "only if the labels are a random sample" in told


def test_next_prints_a_labels_file_that_round_trips_and_is_not_asked_again(hotels, cli):
    printed = cli("label", "--next", 12).out
    rows = list(csv.DictReader(io.StringIO(printed)))
    assert list(rows[0]) == ["review_id", "position", "text", "aspect", "opinion"]
    guessed = {row["text"]: said(hotels, row["text"]) for row in rows}
    assert len(guessed) == 12
    assert printed == cli("label", "--next", 12).out

    Path("next.csv").write_text(printed, "utf-8")
    assert "12 added" in cli("label", "next.csv").err
    assert {text: said(hotels, text).keys() for text in guessed} == {text: was.keys() for text, was in guessed.items()}
    rest = {row.text for row in hotels.label_next(10_000)}
    assert not rest & guessed.keys()
    assert len(rest) > 0.9 * hotels.sql("SELECT count(DISTINCT text) FROM sentences")[0][0] - 12


def test_next_is_safe_in_a_spreadsheet_and_survives_one(store, cli):
    formula = '=HYPERLINK("x") in the room'
    store.ingest([{"text": formula}, {"text": "- rude staff"}], aspects=OWN)
    rows = list(csv.DictReader(io.StringIO(cli("label", "--next", 5).out)))
    assert sorted(row["text"][0] for row in rows if "HYPER" in row["text"]) == ["'"]
    assert not [row for row in rows if row["text"][0] in "=-"]
    rounded = [row | {"review_id": f"{int(row['review_id']):.5E}", "aspect": "food"} for row in rows]
    assert "had rounded the review_id" in store.label(write_csv("next.csv", rounded)).notes[0]
    assert said(store, formula).keys() == {"food"}
    assert formula in [text for text, *_ in labels_in(store)]
    assert "No sentence is left" in cli("label", "--next", 5).err


@pytest.mark.parametrize("arguments", [(), ("labels.csv", "--next", 3), ("--next", 0)])
def test_label_takes_a_file_or_a_number(hotels, cli, arguments):
    done = cli("label", *arguments)
    assert (done.code, "--next" in done.err) == (2, True)


def test_a_few_opinions_teach_what_a_word_means_here(hotels):
    added(hotels, "Our bed was so zorpy.", "Our bed was not zorpy.")
    texts = ["The room was zorpy.", "Zorpy staff at the desk.", "Breakfast was zorpy again."]
    rows = zip(texts, ["room", "service", "food"], strict=True)
    summary = hotels.label([{"text": text, "aspect": aspect, "opinion": "praise"} for text, aspect in rows])
    assert 1 <= summary.changed_opinions <= 2
    assert said(hotels, "Our bed was so zorpy.") == {"room": "praise"}
    assert said(hotels, "Our bed was not zorpy.") == {"room": "complaint"}
    assert [part.verdict for part in hotels.explain(text="A zorpy bed.")] == ["praise"]


def test_labels_give_opinions_to_a_language_with_no_lexicon_and_no_stars(store):
    words = {"prima": "praise", "heerlijk": "praise", "vies": "complaint", "kapot": "complaint"}
    texts = {f"Kamer {number} was {word}.": opinion for number in range(20) for word, opinion in words.items()}
    store.ingest([{"text": text} for text in texts], aspects={"kamer": ["kamer"]}, language="nl")
    summary = store.label([{"text": text, "aspect": "kamer", "opinion": texts[text]} for text in [*texts][:60]])
    assert summary.opinion_accuracy.untaught < 0.6 < 0.95 < summary.opinion_accuracy.taught
    assert all(said(store, text) == {"kamer": texts[text]} for text in [*texts][-4:])


@pytest.mark.parametrize("borrow", [True, False])
def test_labels_reach_words_that_are_akin_unless_borrowing_is_off(store, example_file, borrow):
    store.ingest(example_file, aspects={"aspects": ASPECTS | {"zeta": ["zeta"]}, "borrow": borrow})
    words = [seed for seed in load_preset("restaurants").seeds["ambience"] if seed.isalpha()]
    others = [{"text": f"The qx{number}.", "aspect": "none"} for number in range(20)]
    store.label([*others, *({"text": f"The {word}.", "aspect": "zeta"} for word in words[::2])])
    reached = sum("zeta" in read_as(store, f"The {word}.") for word in words[1:40:2])
    assert (reached > 10) if borrow else (reached == 0), reached


@pytest.mark.parametrize("row", [{"aspect": "none"}, {"aspect": "service", "opinion": "complaint"}, {"aspect": "food"}])
def test_one_label_against_the_grain_changes_little_else(hotels, row):
    summary = hotels.label([{"text": "Lovely staff."} | row])
    assert summary.changed_aspects + summary.changed_opinions <= 3


def test_labels_outlive_the_last_review_only_if_they_quote_none(store):
    store.ingest([{"text": BED, "item": "Inn"}, {"text": POOL, "item": "Inn"}], aspects=OWN)
    store.label([{"text": text, "aspect": "food", "opinion": "pos"} for text in (BED, "Soup arrived.", "It was")])
    store.label([{"text": "It was", "aspect": "withdraw"}])
    store.remove(item="Inn")
    assert labels_in(store) == [("Soup arrived.", "food", "praise")]
    with pytest.raises(graphaspect.GraphAspectError, match="no reviews to label"):
        store.label_next(1)
    store.ingest([{"text": "Soup arrived.", "item": "Lodge"}])
    assert said(store, "Soup arrived.") == {"food": "praise"}


def test_labels_of_nothing_but_stop_words_and_a_store_with_no_text_are_no_trouble(store):
    store.ingest([{"text": "It was.", "rating": 3, "item": "Inn"}, {"rating": 4, "item": "Inn"}], aspects=OWN)
    store.label([{"text": "It was.", "aspect": "room", "opinion": "complaint"}])
    assert said(store, "It was.") == {"room": "complaint"}
    store.remove(review=place_of(store, "It was.")["review_id"])
    assert not store.label_next(3)
    assert store.label([{"text": "So.", "aspect": "none"}]).total == 1


def test_confirming_the_models_opinions_changes_few_others(hotels):
    summary = hotels.label(hotels.label_next(200))
    assert summary.changed_aspects + summary.changed_opinions < 0.02 * summary.sentences
