"""Discovery on model-written reviews of kayaks, in which the aspects are planted."""

import random
import re
import tomllib
from pathlib import Path

import numpy as np
import pytest

from graphaspect.aspects import Aspects
from graphaspect.graph.similarity import mutual_information, presence, windowed_links, word_vectors
from graphaspect.pipeline.discovery import discover
from graphaspect.text import parse
from graphaspect.text.keys import key_of

# Each aspect's nouns, the first of which is its name, and what is said of them.
ENGLISH = {
    "hull": ("hull, keel, bow, stern", "scratched, rigid, dented, streamlined"),
    "seat": ("seat, backrest, cushion, footrest", "padded, adjustable, cramped, supportive"),
    "paddle": ("paddle, blade, shaft, grip", "feathered, bendy, balanced, slippery"),
    "delivery": ("delivery, courier, parcel, tracking", "prompt, delayed, punctual, misrouted"),
    "storage hatch": ("storage hatch, compartment, lid, gasket", "roomy, watertight, leaky, sealed"),
    "price": ("price, cost, discount, deposit", "steep, affordable, inflated, modest"),
}
ENGLISH_FORMS = [
    "The {noun} is {quality}.",
    "The {noun} was {quality} near the {other}.",
    "Such a {quality} {noun} with the {other}.",
    "After two months the {noun} is {quality}.",
    "The {noun} on this kayak is {quality}.",
]
ENGLISH_ASIDES = [
    "I love this kayak.",
    "This kayak is great.",
    "Five stars, and the stars are earned.",
    "The first night was a great night.",
    "The thing is a good thing.",
    "We took it to the Wendlemere, and the Wendlemere was great.",
    "The {item} is great.",
]
FRENCH = {
    "coque": ("coque, quille, proue, poupe", "rayée, rigide, cabossée, profilée"),
    "selle": ("selle, mousse, housse, sangle", "moelleuse, réglable, étroite, ferme"),
    "pagaie": ("pagaie, pale, tige, poignée", "légère, souple, équilibrée, glissante"),
    "livraison": ("livraison, poste, caisse, tournée", "ponctuelle, tardive, soignée, égarée"),
}
FRENCH_FORMS = [
    "La {noun} est {quality}.",
    "Une {noun} {quality} avec la {other}.",
    "Après un mois la {noun} est {quality}.",
]
FRENCH_ASIDES = [
    "Ce kayak est parfait.",
    "Je recommande ce kayak.",
    "La semaine est une bonne semaine.",
    "Cinq étoiles.",
]
ITEMS = ["otterline", "skerrow", "tarnwick"]
NO_ASPECTS = {"kayak", "months", "stars", "night", "thing", "love", "great", "good", "wendlemere", *ITEMS}


def reviews(count, seed=0, aspects=ENGLISH, forms=ENGLISH_FORMS, asides=ENGLISH_ASIDES):
    """Each review's item and sentences."""
    draw, written = random.Random(seed), []
    for _ in range(count):
        item, sentences = draw.choice(ITEMS), []
        for nouns, qualities in draw.sample(list(aspects.values()), 2):
            noun, other = draw.choices(nouns.split(", "), [6, 2, 1, 1], k=2)
            sentences.append(
                draw.choice(forms).format(noun=noun, other=other, quality=draw.choice(qualities.split(", ")))
            )
        sentences.insert(draw.randrange(3), draw.choice(asides).format(item=item))
        written.append((item, sentences))
    return written


def rows_of(written):
    return [(key_of(str(number)), item, " ".join(sentences)) for number, (item, sentences) in enumerate(written)]


def found_in(rows, known=None, language="en", most=14):
    ids, items, texts = ([row[column] for row in rows] for column in range(3))
    return discover(
        parse(texts, language), np.array(ids, np.int64), items, Aspects(known or {}, language=language), most
    )


def words_of(aspect, aspects=ENGLISH):
    return set(", ".join(aspects[aspect]).split(", "))


def assert_planted(found, aspects=ENGLISH):
    assert found.keys() == aspects.keys()
    for name, seeds in found.items():
        assert len(words_of(name, aspects) & set(seeds)) >= 6
        assert not any(words_of(other, aspects) & set(seeds) for other in aspects if other != name)


@pytest.mark.parametrize("seed", range(3))
def test_planted_aspects_are_found_under_their_names(seed):
    assert_planted(found_in(rows_of(reviews(300, seed))))


def test_single_sentences_are_enough():
    assert_planted(found_in(rows_of([(item, [one]) for item, sentences in reviews(300) for one in sentences])))


def test_times_verdicts_names_and_the_reviewed_thing_are_no_seeds():
    words = {word for seeds in found_in(rows_of(reviews(400))).values() for seed in seeds for word in seed.split()}
    assert words and not words & NO_ASPECTS


def test_what_a_preset_is_named_after_is_no_aspect_although_nobody_points_at_it(store, tmp_path):
    export = (Path(__file__).parents[2] / "examples" / "app.csv").read_text("utf-8")
    (tmp_path / "app.csv").write_text(re.sub("[Tt]his app", "the app", export), "utf-8")
    store.ingest(tmp_path / "app.csv")
    assert store.sql("SELECT DISTINCT origin FROM aspects").tuples == [("preset",)]


def test_the_most_talked_about_come_first():
    rows = rows_of(reviews(300) + reviews(150, 1, {name: ENGLISH[name] for name in ("seat", "price")}))
    assert found_in(rows, most=2).keys() == {"seat", "price"}
    assert found_in(rows, most=0) == {}


def test_an_adjective_is_named_by_its_noun():
    said = ["So reliable in choppy water.", "Very reliable, never tippy.", "It was reliable in waves."] * 40
    extra = [(ITEMS[number // 3 % 3], [sentence]) for number, sentence in enumerate([*said, "Reliability matters."])]
    assert "reliable" in found_in(rows_of(reviews(300) + extra))["reliability"]


def test_a_seed_is_exact_where_its_stem_is_also_a_barred_words():
    aspects = ENGLISH | {"price": (ENGLISH["price"][0], "steep, reasonable, inflated, modest")}
    rows = rows_of(reviews(400, 0, aspects, asides=[*ENGLISH_ASIDES, "That is the reason."]))
    assert "=reasonable" in found_in(rows)["price"]


@pytest.mark.parametrize("missing", ENGLISH)
def test_beside_known_aspects_only_the_missing_one_is_added(missing):
    known = {name: sorted(words_of(name)) for name in ENGLISH if name != missing}
    found = found_in(rows_of(reviews(300)), known)
    assert [*found] == [missing]
    assert not set(found[missing]) & {seed for seeds in known.values() for seed in seeds}


def test_beside_one_known_aspect_even_the_lesser_ones_are_added():
    lesser = {"rudder": ("rudder, cable, pedal, hinge", "jammed, corroded, precise, stiff"), "hull": ENGLISH["hull"]}
    found = found_in(rows_of(reviews(500) + reviews(20, 1, lesser)), {"price": sorted(words_of("price"))})
    assert found.keys() == ENGLISH.keys() - {"price"} | {"rudder"}


def test_the_unlisted_words_of_known_aspects_are_no_new_aspects():
    assert found_in(rows_of(reviews(300)), {f"my {name}": [name] for name in ENGLISH}) == {}


def test_french_needs_no_lexicon():
    found = found_in(rows_of(reviews(300, 0, FRENCH, FRENCH_FORMS, FRENCH_ASIDES)), language="fr")
    assert_planted(found, FRENCH)
    assert not {"kayak", "mois", "semaine", "étoiles"} & {seed for seeds in found.values() for seed in seeds}


def test_a_language_without_word_lists_still_groups_its_words():
    forms = ["{noun} {quality}, {other}.", "{other}, {noun}, {quality}."]
    found = found_in(rows_of(reviews(300, 0, FRENCH, forms, ["1."])), language="cs")
    assert set(list(found)[:4]) == FRENCH.keys()
    assert all(len(found[name]) >= 3 and set(found[name]) <= words_of(name, FRENCH) for name in FRENCH)


@pytest.mark.parametrize("known", [{}, {"hull": ["hull"]}])
def test_the_order_of_reviews_changes_nothing(known):
    rows = rows_of(reviews(200))
    found = found_in(rows, known)
    assert found and [*found_in(random.Random(1).sample(rows, len(rows)), known).items()] == [*found.items()]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("known", [{}, {"hull": ["hull"]}])
@pytest.mark.parametrize("text", ["", "5 / 5 !!!", "it is what it is", "Great kayak.", "很好的船"])
def test_text_with_nothing_in_it_gives_nothing(text, known):
    assert found_in(rows_of([("otterline", [text])] * 100), known) == {}


@pytest.mark.parametrize("count", [0, 10])
def test_a_few_reviews_give_nothing(count):
    assert found_in(rows_of(reviews(count))) == {}


def test_suggestions_leave_out_what_is_never_an_aspect(cli, store):
    rows = [{"item": item, "text": f"{text} {number}"} for number, (_, item, text) in enumerate(rows_of(reviews(300)))]
    store.ingest(rows, aspects={"hull": ["hull"]})
    suggested = {seed for seeds in tomllib.loads(cli("aspects", "suggest").out)["aspects"].values() for seed in seeds}
    assert "keel" in suggested and not suggested & {"months", "stars", "night", "thing"}


def test_links_match_a_plain_count():
    draw = np.random.default_rng(0)
    clauses, terms = np.sort(draw.integers(60, size=200)), draw.integers(8, size=200)
    sentences, owners = clauses // 2, np.arange(30) // 3
    links = windowed_links(presence(clauses, terms, (60, 8)), presence(sentences, terms, (30, 8)), owners)
    for first, second in np.ndindex(8, 8):
        in_clause = len(set(clauses[terms == first]) & set(clauses[terms == second]))
        pairs = [(one, other) for one in set(sentences[terms == first]) for other in set(sentences[terms == second])]
        in_a_row = sum(abs(one - other) == 1 and owners[one] == owners[other] for one, other in pairs)
        expected = in_clause + sum(one == other for one, other in pairs) + 0.3 * in_a_row
        assert links[first, second] == pytest.approx(expected * (first != second))


def test_terms_with_the_same_neighbours_are_alike_although_they_never_meet():
    links = np.zeros((8, 8))
    links[:2, 2:4] = links[4:6, 6:] = 20
    vectors = word_vectors(mutual_information(links + links.T))
    assert vectors[0] @ vectors[1] > 0.3 > 0 > vectors[0] @ vectors[4]


def test_a_store_with_the_library_off_gets_the_planted_aspects(store):
    rows = [{"item": item, "text": f"{text} {number}"} for number, (_, item, text) in enumerate(rows_of(reviews(300)))]
    store.ingest(rows, preset="none")
    assert dict(store.sql("SELECT aspect, origin FROM aspects").tuples) == dict.fromkeys(ENGLISH, "discovered")


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("seed", range(12))
def test_any_jumble_of_words_gives_distinct_seeds(seed):
    draw = random.Random(seed)
    language, words = draw.choice(["en", "fr", "de", "tr", "fi"]), " ".join(text for *_, text in rows_of(reviews(40)))
    written = [(draw.choice(ITEMS), draw.choices(words.split(), k=draw.randrange(30))) for _ in range(30 + 20 * seed)]
    found = found_in(rows_of(written), draw.choice([{}, {"seat": ["seat"]}]), language, most=5)
    seeds = [seed for listed in found.values() for seed in listed]
    assert len(found) <= 5 and all(found.values()) and len(set(seeds)) == len(seeds)


def test_a_language_with_no_stop_list_makes_no_aspect_of_its_short_words():
    found = found_in(rows_of(reviews(300, 0, FRENCH, FRENCH_FORMS, ["1."])), language="oc")
    assert FRENCH.keys() <= found.keys()
    assert not {"la", "est", "une", "avec"} & {
        word for seeds in found.values() for seed in seeds for word in seed.split()
    }
