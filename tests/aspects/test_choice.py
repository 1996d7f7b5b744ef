"""A new store gets the aspects that its reviews have, and keeps them."""

import random
import tomllib
from pathlib import Path

import pytest
from store_support import about

import graphaspect
from graphaspect.aspects import load_preset, preset_names
from graphaspect.aspects.domains import domains_of
from graphaspect.text import parse

REVIEWS = tomllib.loads((Path(__file__).parent / "domain_reviews.toml").read_text("utf-8"))
KITES = {
    "spool": ["The spool is jammed.", "A smooth spool and winder.", "The winder is stiff, like the spool crank."],
    "tail": ["The tail is lovely.", "A torn tail ribbon.", "The ribbon is bright, and the tail streamer is long."],
    "spars": ["The spars are weak.", "A bent spar and strut.", "The strut is loose in the spar socket."],
    "bridle": ["The bridle is tangled.", "A neat bridle knot.", "The knot is tight on the bridle loop."],
}


def rows(texts, **fields):
    return [{"id": f"{place}-{text[:9]}", "item": "A", "text": text, **fields} for place, text in enumerate(texts)]


def mixed(sentences, count, seed=0):
    """Reviews of three of these sentences each."""
    rng = random.Random(seed)
    return [" ".join(rng.sample(sentences, 3)) for _ in range(count)]


def kites(count=300):
    return mixed([sentence for sentences in KITES.values() for sentence in sentences], count)


def origins(store):
    return dict(store.sql("SELECT aspect, origin FROM aspects").tuples)


@pytest.mark.parametrize("domain", REVIEWS)
def test_a_preset_is_shown_by_its_own_domain_and_by_no_stranger(domain):
    shown = [each.preset.preset_name for each in domains_of(parse(REVIEWS[domain])) if each.is_shown]
    assert shown[:1] == ([domain] if domain in preset_names() else [])


def test_a_new_store_takes_its_domains_preset_and_says_so(store):
    summary = store.ingest(rows(mixed(REVIEWS["games"], 60)))
    assert summary.notes[0].startswith("Chose preset games: ")
    assert store.info()["aspects_from"] == "preset games"
    assert origins(store)["gameplay"] == "preset" and 5 <= len(origins(store)) <= 14


def test_an_aspect_that_hardly_occurs_is_left_out_unless_it_is_rated(store):
    said = ["This laptop is fast.", "The laptop screen is dim.", "Its battery is weak.", "A fair price for a desktop."]
    said += ["The keys are mushy.", "The wifi drops."]
    summary = store.ingest(rows(mixed(said, 200), rating_setup=4))
    assert {*origins(store)} == {"performance", "display", "battery", "value", "keyboard", "connectivity", "setup"}
    assert "printing" in summary.notes[0].partition("Left out")[2]


def test_an_aspect_from_elsewhere_in_the_library_is_added(store):
    parking = ["Parking is hard to find.", "The car park was full.", "We paid for valet.", "No parking space left."]
    summary = store.ingest(rows(mixed(REVIEWS["restaurants"] + parking, 200)))
    assert {*origins(store)} >= {"food", "service", "parking"} and "Added: parking" in summary.notes[0]
    assert about(store)["The car park was full."] == ["parking"]


def test_the_reviewed_thing_is_no_seed(store):
    said = ["I bought this keyboard for my desktop.", "This keyboard is a gift.", "The keys are mushy.", "Fair price."]
    said += ["The keycaps broke.", "The bluetooth drops on my laptop.", "The battery is weak.", "Easy to install."]
    store.ingest(rows(mixed(said, 100)))
    assert (about(store)["This keyboard is a gift."], about(store)["The keys are mushy."]) == ([], ["keyboard"])


def test_every_rating_column_gets_an_aspect(store):
    texts = [*REVIEWS["restaurants"], "The car park was full.", "The zabuton was soft."]
    summary = store.ingest(rows(texts, rating_staff=2, rating_parking=3, rating_zabuton=5))
    assert {*origins(store)} == {*load_preset("restaurants").names, "parking", "zabuton"}
    assert store.sql("SELECT DISTINCT aspect FROM item_aspects WHERE ratings > 0 ORDER BY 1").tuples == [
        ("parking",),
        ("service",),
        ("zabuton",),
    ]
    assert about(store)["The car park was full."] == ["parking"]
    assert not any("match no aspect" in note for note in summary.notes)


def test_a_rating_names_the_aspect_that_it_means(store):
    store.ingest(rows([*REVIEWS["restaurants"], *["The waiter was rude."] * 9], rating_waiter=2))
    assert {*origins(store)} == {"ambience", "food", "value", "waiter"}


def test_ten_reviews_are_too_few_to_tell_and_more_bring_advice(store):
    first = store.ingest(rows(REVIEWS["games"][:10]))
    assert "Too few reviews" in first.notes[0] and "a guess, preset games" in first.notes[0]
    assert store.info()["aspects"] == load_preset("games").names
    assert "aspects set --auto" in store.ingest(rows(mixed(REVIEWS["games"], 60))).notes[0]


def test_where_no_preset_fits_that_is_said_and_aspects_are_discovered(store):
    summary = store.ingest(rows(kites()))
    assert summary.notes[0].startswith("No preset fits")
    assert origins(store)["spool"] == origins(store)["bridle"] == "discovered"


def test_another_language_is_not_taken_for_a_domain(store):
    texts = ["Die Kamera ist gut, aber der Akku hält nicht lange.", "Das Hotel war sauber und das Personal nett."] * 20
    assert "Chose" not in " ".join(store.ingest(rows(texts)).notes)
    assert not store.sql("FROM sentence_aspects JOIN aspects USING (aspect) WHERE origin = 'preset'")


def test_terse_english_is_not_taken_for_another_language(store):
    pros = ["Good salary", "Friendly colleagues", "Flexible hours", "Poor management", "Slow promotions", "Nice office"]
    assert store.ingest(rows(mixed([f"{text}." for text in pros], 60))).notes[0].startswith("Chose preset employers")


def test_preset_none_switches_the_library_off(cli, store):
    store.ingest(rows(mixed([*REVIEWS["games"], *KITES["spool"], *KITES["bridle"]], 300)), preset="none")
    assert {*origins(store).values()} == {"discovered"}
    with pytest.raises(graphaspect.GraphAspectError, match="few hundred reviews"):
        graphaspect.open("few.duckdb").ingest(rows(kites(5)), preset="none")
    assert not Path("few.duckdb").exists()


def test_reviews_that_fit_badly_change_nothing_but_point_to_auto(cli, store):
    hotels, games = rows(mixed(REVIEWS["hotels"], 50)), rows(mixed(REVIEWS["games"], 400))
    store.ingest(hotels)
    before = origins(store)
    assert not any("badly" in note for note in store.ingest(rows(mixed(REVIEWS["hotels"], 40, 1), item="B")).notes)
    assert "preset games. `aspects set --auto`" in store.ingest(games).notes[0]
    store.refit()
    assert origins(store) == before

    done = cli("aspects", "set", "--auto")
    assert done.code == 0 and "Chose preset games" in done.err
    fresh = graphaspect.open("fresh.duckdb")
    fresh.ingest(hotels + rows(mixed(REVIEWS["hotels"], 40, 1), item="B") + games)
    assert store.sql("FROM seeds ORDER BY ALL") == fresh.sql("FROM seeds ORDER BY ALL")
    assert cli("aspects", "set", "--auto", "--preset", "games").code == 2


def test_a_users_own_aspects_are_watched_too(store):
    store.ingest(rows(kites(50)), aspects={"spool": ["spool", "winder"], "tail": ["tail"], "bridle": ["bridle"]})
    assert "fit this store's aspects badly" in store.ingest(rows(mixed(REVIEWS["games"], 50))).notes[0]


def test_the_preset_that_was_chosen_may_be_named_later(store):
    store.ingest(rows(mixed(REVIEWS["games"], 60)))
    assert store.ingest(rows(REVIEWS["games"]), preset="games").added == len(REVIEWS["games"])


def test_the_order_of_reviews_changes_no_choice():
    reviews, seeds = rows(kites(150) + mixed(REVIEWS["toys"], 100)), []
    for step in (1, -1):
        store = graphaspect.open(f"{step}.duckdb")
        store.ingest(reviews[::step])
        seeds.append(store.sql("FROM seeds ORDER BY ALL"))
    assert seeds[0] == seeds[1]


@pytest.mark.parametrize("changed", [False, True])
def test_removal_erases_a_discovered_word(store, changed):
    plain = [sentence for name in ("tail", "spars", "bridle") for sentence in KITES[name]]
    odd = [sentence.replace("spool", "zorbling") for sentence in KITES["spool"]]
    store.ingest(rows(mixed(plain, 200)) + rows(mixed(plain + odd, 200, 1), author="kim"), preset="none")
    assert "zorbling" in origins(store)
    store.label([{"text": plain[0], "aspect": "zorbling"}, {"text": plain[1], "aspect": "none"}])
    if changed:
        store.aspects_set(preset="toys")
    store.remove(author="kim")
    assert b"zorbl" not in store.path.read_bytes() and origins(store)
