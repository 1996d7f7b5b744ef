import gzip
import random
from pathlib import Path

import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.sparse import csr_array, random_array

import graphaspect
from graphaspect.mentions.lexicon import lexicon_of
from graphaspect.mentions.polarity import read_polarity
from graphaspect.stars import ngram_fit, ngrams, ordinal, ridge
from graphaspect.stars.pooling import Pooling
from graphaspect.text import parse
from graphaspect.text.keys import chain, key_of

ASPECTS = {"borrow": False, "aspects": {"room": ["room"], "service": ["staff"]}}
ENGLISH = {"room": ("The room was lovely.", "The room was awful."), "service": ("Kind staff.", "Rude staff.")}
GERMAN = {
    "room": ("Die Zimmer sind geräumig.", "Das Zimmer war winzig."),
    "service": ("Das Personal war herzlich.", "Das Personal war nicht herzlich."),
}


def corpus(count, sentences=ENGLISH, rated=0.0, seed=0):
    """Item a has good rooms and poor service, b the reverse, c a bit of both; their overall stars are alike."""
    rng, reviews = random.Random(seed), []
    for number in range(count):
        item = "abc"[number % 3]
        odds = {"a": (0.9, 0.1), "b": (0.1, 0.9), "c": (0.5, 0.5)}[item]
        good = {aspect: rng.random() < chance for aspect, chance in zip(sentences, odds, strict=True)}
        text = " ".join(sentences[aspect][not good[aspect]] for aspect in sentences)
        review = {"id": f"r{number}", "item": item, "text": text, "rating": 1 + 2 * sum(good.values())}
        if rng.random() < rated:
            review |= {f"rating_{aspect}": 5 if good[aspect] else 1 for aspect in sentences}
        reviews.append(review)
    return reviews


def item_stars(store):
    return {(row.item_id, row.aspect): row.stars for row in store.sql("FROM item_aspects")}


def sentence_stars(store):
    return {row.aspect: row.stars for row in store.sql("FROM sentence_aspects")}


@pytest.mark.parametrize(
    "text",
    [
        "The room was wonderful but the staff were rude.",
        "Rude staff, wonderful room.",
        "A great room and terrible service.",
        "The room wasn't bad, although the staff were not helpful.",
    ],
)
def test_one_sentence_can_praise_one_aspect_and_fault_another(store, text):
    store.ingest([{"text": text}], preset="hotels")
    stars = sentence_stars(store)
    assert stars["room"] > 3.3 and stars["service"] < 2.7


def test_a_list_shares_its_opinion_and_domain_phrases_count(store):
    store.ingest(
        [{"text": "The staff and the breakfast were superb. Thin walls. Ten minutes from the station."}],
        preset="hotels",
    )
    stars = sentence_stars(store)
    assert min(stars["service"], stars["food"]) > 3.7 and stars["room"] < 2.5 and stars["location"] > 3


def test_a_bare_word_among_the_cons_is_a_complaint(store):
    store.ingest([{"title": "Our stay", "pros": "Location", "cons": "Breakfast"}], preset="hotels")
    stars = sentence_stars(store)
    assert stars["location"] > 4 and stars["food"] < 2


@pytest.mark.parametrize("count", [21, 600])
@pytest.mark.parametrize("with_stars", [True, False])
def test_items_with_the_same_overall_stars_differ_by_aspect(store, count, with_stars):
    reviews = [review if with_stars else review | {"rating": None} for review in corpus(count)]
    store.ingest(reviews, aspects=ASPECTS)
    stars = item_stars(store)
    assert stars["a", "room"] > stars["a", "service"] + 0.4
    assert stars["b", "service"] > stars["b", "room"] + 0.4
    assert store.sql("SELECT bool_and(1 <= low AND low <= stars AND stars <= high AND high <= 5) FROM item_aspects")[0][
        0
    ]


def test_another_language_learns_its_words_from_the_stars(store):
    seeds = {"language": "de", "aspects": {"room": ["Zimmer"], "service": ["Personal"]}}
    store.ingest(corpus(600, GERMAN), aspects=seeds)
    stars = item_stars(store)
    assert stars["a", "room"] > stars["a", "service"] + 0.4
    assert stars["b", "service"] > stars["b", "room"] + 0.4


def test_text_that_nothing_reaches_is_reported_and_gets_no_confident_stars(store):
    summary = store.ingest([{"item": "a", "text": f"Das Zimmer {n} war winzig."} for n in range(50)], preset="hotels")
    assert any("50 of 50 reviews" in note for note in summary.notes)
    assert set(store.sql("SELECT low, high, thin FROM item_aspects")) == {(1, 5, True)}


def test_given_ratings_win_and_teach_the_estimates_of_other_reviews(store):
    reviews = corpus(600, rated=0.5)
    store.ingest(reviews, aspects=ASPECTS)
    found = {
        row.source_id: row
        for row in store.sql("FROM review_aspects JOIN reviews USING (review_id) WHERE aspect = 'room'")
    }
    for review in reviews:
        row = found[review["id"]]
        assert row.stars == review.get("rating_room", row.estimated_stars)
        assert row.whole_stars == round(row.estimated_stars) == (5 if "lovely" in review["text"] else 1)


def test_estimated_stars_are_the_mean_and_whole_stars_the_median(store):
    rated = [{"id": n, "text": "A room.", "rating": 4, "rating_room": 1 if n % 3 == 0 else 5} for n in range(600)]
    others = [{"id": "unrated"}, {"id": "half", "rating_room": 2.5}]
    store.ingest(rated + [{"text": "A room.", "rating": 4} | other for other in others], aspects=ASPECTS)
    found = {
        r.source_id: r for r in store.sql("FROM review_aspects JOIN reviews USING (review_id) WHERE aspect = 'room'")
    }
    assert found["unrated"].estimated_stars == pytest.approx(11 / 3, abs=0.15)
    assert (found["unrated"].whole_stars, found["half"].whole_stars) == (5, 3)
    errors = store.sql("SELECT DISTINCT error FROM ranking_errors WHERE model = 'default' AND error <> 2")
    assert {row.error for row in errors} == {0, 4}


def test_a_store_of_the_first_format_has_whole_stars_and_explains_a_text_before_any_refit():
    kept = Path(__file__).parents[1] / "store" / "formats" / "format-1.duckdb.gz"
    Path("old.duckdb").write_bytes(gzip.decompress(kept.read_bytes()))
    store = graphaspect.open("old.duckdb")
    assert store.sql("SELECT bool_and(whole_stars = round(stars)) FROM review_aspects")[0][0]
    stars = {row.aspect: row.stars for row in store.explain(text="A wonderful room. Rude staff.").aspects}
    assert stars["room"] > stars["service"] + 0.5


def sided(item, pros, cons, count, rating=3):
    return [{"item": item, "pros": f"{pros} {n}", "cons": cons, "rating": rating} for n in range(count)]


@pytest.mark.parametrize("rating", [2, 3, 4])
def test_the_side_that_keeps_naming_an_aspect_puts_it_above_or_below_the_overall_stars(store, rating):
    store.ingest(sided("a", "Room", "Staff", 100, rating), aspects=ASPECTS)
    stars = item_stars(store)
    assert stars["a", "room"] > rating + 0.2 and stars["a", "service"] < rating - 0.2


def test_items_differ_by_the_side_that_names_an_aspect(store):
    store.ingest(sided("a", "Room", "Staff", 50) + sided("b", "Staff", "Room", 50), aspects=ASPECTS)
    stars = item_stars(store)
    assert stars["a", "room"] > stars["b", "room"] + 2 and stars["b", "service"] > stars["a", "service"] + 2


def test_a_few_reviews_with_pros_and_cons_leave_the_others_alone():
    found = []
    for extra in ([], sided("d", "Room", "Staff", 5)):
        store = graphaspect.open(f"{len(extra)}.duckdb")
        store.ingest(corpus(600) + extra, aspects=ASPECTS)
        found.append({key: stars for key, stars in item_stars(store).items() if key[0] != "d"})
    assert found[0] == pytest.approx(found[1], abs=0.03)


def test_an_interval_doubts_an_aspects_level_until_any_item_rates_it(store):
    rated = [
        review | {"id": f"x{n}", "item": "d", "rating_service": None} for n, review in enumerate(corpus(300, rated=1))
    ]
    store.ingest(corpus(600) + rated, aspects=ASPECTS)
    query = "SELECT aspect, (high - low) / 2 / own_margin FROM _internal.item_stars(NULL) WHERE item_id = 'c'"
    widening = dict(store.sql(query).tuples)
    assert 1 <= widening["room"] < 1.05 and widening["service"] > 1.2


def test_an_item_whose_reviews_all_rate_an_aspect_gets_their_mean(store):
    store.ingest(
        [{"text": "Awful room.", "rating": 1, "rating_Rooms": stars} for stars in (5, 4, 5, 4)], aspects=ASPECTS
    )
    assert item_stars(store)["reviews", "room"] == 4.5


def test_an_estimate_does_not_see_its_own_reviews_rating():
    reviews, found = corpus(90, rated=1), []
    for stars in (1, 5):
        reviews[0] |= {"rating_room": stars}
        store = graphaspect.open(f"{stars}.duckdb")
        store.ingest(reviews, aspects=ASPECTS)
        query = "FROM review_aspects JOIN reviews USING (review_id) WHERE source_id = 'r0' AND aspect = 'room'"
        found.append(store.sql(query)[0].estimated_stars)
    assert found[0] == pytest.approx(found[1], abs=0.05)


def test_an_authors_habit_carries_over_to_their_unrated_review(store):
    habit = [
        {"item": f"i{n}", "author": author, "text": "A room.", "rating": 3, "rating_room": stars if n else None}
        for author, stars in (("harsh", 1), ("mild", 5))
        for n in range(12)
    ]
    store.ingest(habit, aspects=ASPECTS)
    query = """SELECT author, a.stars FROM review_aspects a JOIN reviews USING (review_id)
               WHERE item_id = 'i0' AND aspect = 'room'"""
    found = dict(store.sql(query).tuples)
    assert found["mild"] > found["harsh"] + 0.5


def test_intervals_narrow_as_reviews_and_ratings_come(store):
    groups = {"few": corpus(15)[2::3], "many": corpus(300)[2::3], "rated": corpus(300, rated=1)[2::3]}
    store.ingest([review | {"item": item} for item, reviews in groups.items() for review in reviews], aspects=ASPECTS)
    widths = dict(store.sql("SELECT item_id, high - low FROM item_aspects WHERE aspect = 'room'").tuples)
    assert widths["few"] > 2 * max(widths["many"], widths["rated"])


@pytest.mark.parametrize(
    "reviews",
    [
        [{"text": "½"}],
        [{"text": "the", "rating": 5}] * 3,
        [{"text": None, "rating": 4}, {"text": "½", "rating": 2, "rating_room": 1}],
        [{"text": f"Room {n}.", "rating_room": 1 + n % 5} for n in range(40)],
        [{"text": f"x{n}", "rating": 3, "rating_room": 1 + n % 5} for n in range(40)],
    ],
)
@pytest.mark.parametrize("method", ["tuned", "paper"])
def test_next_to_no_text_still_gives_whole_tables(store, reviews, method):
    store.ingest(reviews, aspects=ASPECTS | {"method": method})
    assert len(item_stars(store)) == 2 and all(1 <= stars <= 5 for stars in item_stars(store).values())
    assert len(store.sql("FROM review_aspects WHERE stars BETWEEN 1 AND 5")) == 2 * sum(
        bool(r["text"]) for r in reviews
    )


@pytest.mark.parametrize(("problems", "has_own_rows"), [(1, False), (2, False), (1, True), (2, True)])
def test_each_folds_ridge_weights_are_the_closed_form_on_the_other_folds(problems, has_own_rows):
    rng, folds = np.random.default_rng(0), np.arange(80) % ridge.FOLDS
    dense = random_array((240, 30), density=0.2, dtype=np.float32, rng=rng).toarray()
    dense[:80, 20:] = dense[80:, :20] = 0
    shared, *own = np.arange(240).reshape(3, 80)[: 1 + problems * has_own_rows, ::-1]
    targets = np.where(rng.random((problems, 80)) < 0.9, rng.normal(3, 1, (problems, 80)), np.nan)
    held_out = [ridge.held_out(wanted, folds) for wanted in targets]
    weights = ridge.fit_ridge(csr_array(dense), shared, own, held_out, 2.0, epochs=60)
    for problem, wanted in enumerate(targets):
        examples = dense[shared] + (dense[own[problem]] if own else 0)
        for fold in range(ridge.FOLDS):
            seen = (folds != fold) & np.isfinite(wanted)
            rows, centred = examples[seen], wanted[seen] - wanted[seen].mean()
            assert weights[:, problem, fold] == pytest.approx(
                np.linalg.solve(rows.T @ rows + 2 * np.eye(30), rows.T @ centred), abs=1e-4
            )


def test_gathered_features_are_each_reviews_pooled_keys():
    rng = np.random.default_rng(0)
    ids, keys = rng.permutation(12).reshape(2, 6), rng.integers(0, 60, (2, 50, 2))
    poolings = (rng.random((2, 2, 6, 50)) * (rng.random((2, 2, 6, 50)) < 0.2)).astype(np.float32)
    split = [ngrams.TokenKeys(np.arange(60), own[:, 0].astype(np.int32), own[:, 1]) for own in keys]
    shards = [ngram_fit.feature_rows(ids[n], split[n], [*map(csr_array, poolings[n])]) for n in range(2)]
    sample = ngram_fit.gather_features(*shards)
    counts = (keys[..., None] == np.arange(60)).sum(axis=2)
    whole, near = np.hstack(poolings @ counts[:, None])[:, np.argsort(ids.ravel())]
    assert {*sample.keys} == {*np.flatnonzero((whole > 0).sum(axis=0) >= 3)} - {ngrams.NO_FEATURE}
    whole, near = (pooled[:, sample.keys] * sample.scales for pooled in (whole, near))
    plain = np.block([[whole, 0 * whole], [0 * near, near]])
    assert sample.rows.toarray()[sample.places.ravel()] == pytest.approx(plain, rel=1e-5)
    assert sample.rows.nnz == np.count_nonzero(plain)


def test_the_ordinal_fit_finds_the_optimum_that_a_general_optimiser_finds():
    rng = np.random.default_rng(0)
    evidence, anchors = rng.normal(size=(200, 2)), rng.integers(2, 11, 200) / 2
    stars = np.clip(np.round(anchors + evidence[:, 0] + rng.normal(size=200)), 1, 5)
    prior = np.append([0.5, 0, -1.0], np.zeros(ordinal.SHAPES - 1))

    def loss(coefficients):
        chosen = ordinal.probabilities(evidence, anchors, coefficients)[np.arange(200), stars.astype(int) - 1]
        return -np.log(chosen).sum() + 2 * ((coefficients - prior) ** 2).sum()

    assert ordinal.fit_ordinal(evidence, anchors, stars, prior, 4, prior) == pytest.approx(
        minimize(loss, prior).x, abs=1e-3
    )


def test_looking_tokens_up_is_a_sparse_product_with_their_folds_weights():
    rng = np.random.default_rng(0)
    model = ngrams.Ngrams(np.arange(9), np.array([0]), rng.normal(size=(9, ridge.FOLDS, 3)).astype(np.float16))
    columns = rng.integers(-1, 9, (20, 2), dtype=np.int32)
    keys = ngrams.TokenKeys(np.arange(-1, 9), columns[:, 0] + 1, columns[:, 1].astype(np.int64))
    found, shares = ngrams.NgramTable(model, 1).look_up(keys), rng.random(9, np.float32)
    pooling = Pooling(np.int32([0, 1, 3]), np.float32([2, 3]), *np.int32([[1, 8, 15], [5, 4, 5], [0, 5, 2]]), shares)
    matrix = np.zeros((2, 20))
    matrix[0, 1:6], matrix[1, 8:12], matrix[1, 15:] = 2 * shares[:5], 3 * shares[5:], 3 * shares[2:7]
    assert pooling.matrix(20).toarray() == pytest.approx(matrix)
    counts, weights = (columns[:, :, None] == np.arange(9)).sum(axis=1), model.weights.astype(float)
    for target in range(3):
        expected = [matrix[row] @ counts @ weights[:, fold, target] for row, fold in enumerate((5, 2))]
        assert found.pooled(pooling, target, np.array([5, 2])) == pytest.approx(expected, abs=1e-5)
    assert found.overall() == pytest.approx(counts @ weights[:, :, 0].mean(axis=1), abs=1e-5)


def test_a_placeholder_name_has_no_history(store):
    def stay(number, author, room):
        return {
            "id": f"n{number}",
            "item": f"Inn {number % 9}",
            "author": author,
            "text": f"Stay {number}.",
            "rating": 4,
            "rating_room": room,
        }

    rows = [stay(n, "Gäst", 1) if n % 4 == 0 else stay(n, f"writer{n}", 4 + n % 2) for n in range(180)]
    query = "FROM review_aspects JOIN reviews USING (review_id) WHERE source_id = 'n900' AND aspect = 'room'"
    store.ingest(rows, preset="hotels")
    store.ingest([stay(900, "Gäst", None)])
    assert store.sql(query)[0].estimated_stars > 3
    store.refit()
    assert store.sql(query)[0].estimated_stars > 3


def test_a_tokens_keys_are_its_stem_and_the_pair_that_it_ends():
    text = parse(["Not the rooms, but Grand View staff smiled. Good"])
    keys = ngrams.token_keys(text, read_polarity(text, ["Grand View"], lexicon_of("en")))
    no, the, room, but, staff, smile, good = map(key_of, ["not", "the", "room", "but", "staff", "smile", "good"])
    assert keys.words[keys.of_tokens].tolist() == [no, the, chain(room, 1), but, 0, 0, staff, smile, good]
    assert keys.pairs.tolist() == [0, chain(no, the), chain(the, room), 0, 0, 0, 0, chain(staff, smile), 0]
