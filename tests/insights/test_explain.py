"""explain, for stored reviews and for any text."""

import pytest

import graphaspect
from graphaspect import GraphAspectError

TEXT = "🙂 The staff were wonderful, but the room was tiny. We left on Monday."


def test_a_stored_review_has_the_weights_and_stars_of_the_public_tables(hotels):
    for (review_id,) in hotels.sql("SELECT review_id FROM reviews ORDER BY 1 LIMIT 5"):
        explanation = hotels.explain(review_id)
        where = f"WHERE review_id = {review_id}"
        assert sorted((part.position, part.aspect, part.weight, part.stars) for part in explanation if part.aspect) == (
            hotels.sql(f"SELECT position, aspect, weight, stars FROM sentence_aspects {where} ORDER BY ALL").tuples
        )
        assert [row[:3] for row in explanation.aspects] == (
            hotels.sql(f"SELECT aspect, weight, stars FROM review_aspects {where} ORDER BY ALL").tuples
        )
        assert {part.position for part in explanation} == set(range(len(hotels.sql(f"FROM sentences {where}"))))


def test_each_part_of_a_text_has_its_aspect_its_stars_and_the_words_behind_them(hotels):
    service, room, rest = hotels.explain(text=TEXT)
    assert (service.aspect, service.cue, service.opinion) == ("service", "staff", "wonderful")
    assert (room.aspect, room.cue, room.opinion) == ("room", "room", "tiny")
    assert service.stars > 4 and room.stars < 2.5 and service.review_stars > room.review_stars
    assert (rest.aspect, rest.text) == (None, "We left on Monday.")
    assert TEXT[room.opinion_start : room.opinion_stop] == "tiny"


def test_a_text_is_read_as_it_is_when_stored(store, example_reviews):
    store.ingest([{"id": f"r{n}", "text": review["text"]} for n, review in enumerate(example_reviews)], preset="hotels")
    stored, typed = store.explain("r0"), store.explain(text=example_reviews[0]["text"])
    columns = ("position", "aspect", "weight", "stars", "text", "cue", "opinion")
    assert [[part[name] for name in columns] for part in typed] == [[part[name] for name in columns] for part in stored]


def test_explaining_a_text_leaves_the_store_as_it_was(hotels):
    before = hotels.path.read_bytes()
    hotels.explain(text=TEXT)
    assert hotels.path.read_bytes() == before


@pytest.mark.parametrize("text", ["!!!", "🙂", "zzzq", "\udcff"])
def test_a_text_about_nothing_is_said_to_mention_nothing(hotels, cli, text):
    outcome = cli("explain", "--text", text)
    assert outcome.code == 0 and "Not mentioned: cleanliness, facilities" in outcome.out


def test_colour_marks_aspects_and_the_table_says_the_same_without_it(hotels, cli, monkeypatch):
    piped = cli("explain", "--text", TEXT).out
    assert "\x1b" not in piped and "room: tiny" in piped and "staff: wonderful" in piped
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm-256color")
    assert "38;5;" in cli("explain", "--text", TEXT).out.splitlines()[0]
    monkeypatch.setenv("NO_COLOR", "1")
    assert "38;5;" not in cli("explain", "--text", TEXT).out


def test_a_reviewers_own_ratings_are_shown_as_theirs_even_with_no_text(store, cli):
    given = [{"id": "a", "text": "A lovely room.", "rating": 5, "room": 2}, {"id": "b", "rating": 3, "room": 4}]
    store.ingest(given, preset="hotels")
    assert [part.review_stars for part in store.explain("a")] == [2]
    assert "the reviewer's own rating" in cli("explain", "a").out
    assert "room (rated 4.0)" in " ".join(cli("explain", "b").out.split())
    assert cli("explain", "b", "--format", "json").rows == []


@pytest.mark.parametrize("wanted", ["12", "9" * 30, "1.5", "nonsense"])
def test_an_unknown_review_is_a_failure_that_says_where_ids_are(hotels, cli, wanted):
    outcome = cli("explain", wanted)
    assert outcome.code == 1 and "SELECT review_id" in outcome.err


def test_an_id_that_two_files_use_is_not_guessed_at(store):
    for source in ("one", "two"):
        store.ingest([{"id": "x1", "item": source, "text": f"Room {source} was nice."}], source=source)
    with pytest.raises(GraphAspectError, match="Several reviews"):
        store.explain("x1")


@pytest.mark.parametrize("arguments", [[], ["r001", "--text", "Nice"], ["--text", " "]])
def test_explain_takes_a_review_or_a_text(hotels, cli, arguments):
    assert cli("explain", *arguments).code == 2


def test_a_store_that_was_emptied_answers_without_a_traceback(hotels, cli):
    hotels.remove(item=[row.item_id for row in hotels.rank()])
    assert cli("show").err.startswith("The store holds no reviews")
    assert cli("explain", "--text", TEXT).code in (0, 1)
    assert graphaspect.open().graph_export("empty.gexf")[0].words == 0


def test_each_part_has_the_verdict_that_sentence_aspects_holds(hotels, cli):
    parts = [part for part in hotels.explain("r001") if part.aspect]
    stored = hotels.sql(
        f"SELECT position, aspect, opinion FROM sentence_aspects WHERE review_id = {parts[0].review_id}"
    )
    assert {(part.position, part.aspect, part.verdict) for part in parts} == set(stored.tuples)
    assert [part.verdict for part in hotels.explain(text=TEXT) if part.aspect][:2] == ["praise", "complaint"]
    assert "complaint" in cli("explain", "--text", TEXT).out
