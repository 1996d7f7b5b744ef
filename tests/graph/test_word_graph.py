"""The word graph and RWAC as published, against a plain networkx version of the paper."""

import random
from collections import Counter
from itertools import combinations, pairwise

import networkx as nx
import numpy as np
import pytest
from nltk.stem import PorterStemmer
from nltk.tokenize.punkt import PunktSentenceTokenizer
from scipy.sparse import csr_array

from graphaspect import GraphAspectError
from graphaspect.graph import cascade, links
from graphaspect.graph.sentences import revise
from graphaspect.text.phrases import COVERED, NO_MATCH
from graphaspect.text.seeds import Terms

SEEDS = {"room": ["room", "beds", "shower"], "service": ["staff"], "value": ["price", "cheap"]}
STOP_WORDS = ["the", "was", "and"]
stem = PorterStemmer().stem


def random_reviews(seed):
    rng = random.Random(seed)
    words = [*STOP_WORDS, "rooms", "bed", "shower", "staff", "prices", "cheap", *(f"word{n}x" for n in range(120))]
    odds = [1 / (1 + place) for place in range(len(words))]

    def sentence():
        return " ".join(rng.choices(words, odds, k=rng.randint(1, 7))).capitalize() + "."

    return [{"id": f"r{n}", "item": "a", "text": " ".join(sentence() for _ in range(3))} for n in range(100)]


def to_one(weights):
    total = sum(weights.values())
    return {aspect: weight / total for aspect, weight in weights.items() if weight}


def summed(many):
    return to_one({aspect: sum(weights.get(aspect, 0) for weights in many) for aspect in SEEDS})


def published(reviews):
    sentences = {
        (review["id"], position): [stem(word) for word in text.lower().rstrip(".").split() if word not in STOP_WORDS]
        for review in reviews
        for position, text in enumerate(PunktSentenceTokenizer().tokenize(review["text"]))
    }
    graph = nx.MultiGraph([pair for words in sentences.values() for pair in combinations(set(words), 2)])
    words = {stem(seed): {aspect: 1} for aspect, seeds in SEEDS.items() for seed in seeds}
    while True:
        reached = {
            word: [words[other] for _, other in graph.edges(word) if other in words] for word in set(graph) - set(words)
        }
        ready = {word: summed(neighbours) for word, neighbours in reached.items() if len(neighbours) >= 5}
        if not ready:
            break
        words |= {word: to_one({a: w / len(SEEDS[a]) for a, w in found.items()}) for word, found in ready.items()}
    about = {}
    for key, stems in sentences.items():
        ranked = Counter(summed([words.get(word, {}) for word in stems])).most_common()
        kept = next((n for n in range(1, len(ranked)) if ranked[n][1] < 0.9 * ranked[n - 1][1] - 1e-12), len(ranked))
        about[key] = to_one(dict(ranked[:kept]))
    return graph, words, about


def as_dict(rows):
    return {tuple(row[:-1]): row[-1] for row in rows}


@pytest.mark.parametrize("seed", range(3))
def test_the_paper_method_is_rwac_as_published(store, seed):
    reviews = random_reviews(seed)
    graph, words, about = published(reviews)
    store.ingest(reviews, aspects={"method": "paper", "aspects": SEEDS})

    assert as_dict(store.sql("SELECT word_a, word_b, count FROM cooccurrence")) == Counter(
        tuple(sorted(pair)) for pair in graph.edges()
    )
    assert 20 < len(words) < len(graph)
    assert as_dict(store.sql("SELECT stem, aspect, weight FROM word_aspects")) == pytest.approx(
        {(word, aspect): weight for word, weights in words.items() for aspect, weight in weights.items()}
    )
    found = store.sql("SELECT source_id, position, aspect, weight FROM sentence_aspects JOIN reviews USING (review_id)")
    assert as_dict(found) == pytest.approx(
        {(*key, aspect): weight for key, weights in about.items() for aspect, weight in weights.items()}
    )
    found = store.sql("SELECT source_id, aspect, weight FROM review_aspects JOIN reviews USING (review_id)")
    whole = {review["id"]: summed([about[key] for key in about if key[0] == review["id"]]) for review in reviews}
    assert as_dict(found) == pytest.approx({(id_, a): whole[id_].get(a, 0) for id_ in whole for a in SEEDS})


def test_a_cascade_worked_out_by_hand(store):
    texts = ["Room lamp."] * 4 + ["Staff lamp."] * 2 + ["Lamp bulb."] * 5 + ["Room rug."] * 4
    store.ingest([{"text": text} for text in texts], aspects={"method": "paper", "aspects": SEEDS})
    # lamp: 4 links over room's 3 seeds against 2 over service's 1. bulb divides lamp's again. rug has too few links.
    assert as_dict(
        store.sql("SELECT word, aspect, weight FROM word_aspects WHERE word IN ('lamp', 'bulb', 'rug')")
    ) == (
        pytest.approx(
            {("lamp", "room"): 0.4, ("lamp", "service"): 0.6, ("bulb", "room"): 2 / 11, ("bulb", "service"): 9 / 11}
        )
    )


def test_revision_keeps_each_next_weight_within_a_tenth_of_the_one_before():
    weights = np.array([[0.30, 0.28, 0.26, 0.16], [0.1, 0.6, 0.15, 0.15], [0, 0, 0, 0]])
    assert revise(weights) == pytest.approx(np.array([[30 / 84, 28 / 84, 26 / 84, 0], [0, 1, 0, 0], [0, 0, 0, 0]]))


def test_more_links_than_can_be_addressed_are_refused_and_leave_no_store(store, monkeypatch):
    monkeypatch.setattr(links, "MOST_LINKS", 100)
    with pytest.raises(GraphAspectError, match="over 100 pairs of words"):
        store.ingest(random_reviews(0), aspects=SEEDS)
    assert not store.path.exists()


def test_links_add_up_over_shards_as_plain_counting_does(monkeypatch):
    monkeypatch.setattr(links, "FEWEST_FOLDED", 50)
    rng, total, plain = np.random.default_rng(0), links.LinkSum(), Counter()
    for _ in range(9):
        ids = np.sort(rng.choice(40, 25, replace=False)).astype(np.int32)
        stems, matches = rng.integers(-1, 25, 180, np.int32), rng.choice(np.int32([NO_MATCH, COVERED, 0]), 180)
        seeds = np.where(matches == 0, rng.integers(0, 25, 180, np.int32), -1)
        bounds = np.r_[0, np.sort(rng.integers(0, 181, 29)), 180].astype(np.int32)
        entries, of_entries = np.where(matches == 0, seeds, matches), np.int32([*range(25), -1, -1])
        terms = Terms(ids, ids, entries, np.arange(180, dtype=np.int32), stems, of_entries)
        counted = links.count_terms(terms, bounds)
        total.add(counted.links, ids)

        held = [{*stems[start:stop], *seeds[start:stop]} - {-1} for start, stop in pairwise(bounds)]
        uncovered = np.split(np.where(matches == NO_MATCH, stems, seeds), bounds[1:-1])
        assert counted.sentences.tolist() == [sum(term in own for own in held) for term in range(25)]
        assert counted.matches.tolist() == [sum(term in own for own in uncovered) for term in range(25)]
        plain.update(pair for own in held for pair in combinations(ids[sorted(own)], 2))
    assert dict(total.total(40).todok().items()) == plain


@pytest.mark.parametrize("width", [16, 48])
def test_sharing_links_among_themes_is_the_dense_formula(width):
    rng = np.random.default_rng(0)
    dense, factors = np.triu(rng.poisson(0.7, (30, 30)), 1).astype(np.int32), rng.random((30, width), np.float32)
    graph, pull = csr_array(dense), np.zeros_like(factors)
    cascade._share_links(graph.indptr, graph.indices, graph.data, factors, pull, np.empty(30, np.float32))
    assert pull == pytest.approx((dense + dense.T) / (factors @ factors.T) @ factors, rel=1e-4)


@pytest.mark.parametrize("seed", range(5))
def test_the_cascade_is_the_dense_formula_round_by_round(seed, monkeypatch):
    monkeypatch.setattr(cascade, "ROWS_AT_ONCE", 7)
    rng = np.random.default_rng(seed)
    dense, divisors = np.triu(rng.poisson(0.08, (60, 60)), 1).astype(np.int32), np.array([1.0, 2.0, 3.0])
    start = rng.random((60, 3)) * (rng.random((60, 1)) < 0.25)
    plain, both_ways = start.copy(), dense + dense.T
    while (newly := ~plain.any(axis=1) & (both_ways @ plain.any(axis=1) >= 2)).any():
        plain[newly] = cascade.normalised(both_ways @ plain / divisors)[newly]
    assert (plain != start).any() and cascade.cascade(csr_array(dense), start, divisors, 2) == pytest.approx(plain)


def test_the_core_is_the_linked_seeds_and_the_most_linked_words_with_the_links_among_them(monkeypatch):
    monkeypatch.setattr(cascade, "CORE_WORDS", 10)
    rng = np.random.default_rng(0)
    dense, keys = np.triu(rng.poisson(0.2, (40, 40)), 1).astype(np.int32), rng.permutation(40)
    graph, degrees = csr_array(dense), (dense + dense.T).sum(axis=0)
    core = cascade._core_words(cascade._degrees(graph), np.arange(40) < 3, keys, 1)
    assert core.tolist() == sorted(range(40), key=lambda word: (word >= 3, -degrees[word], keys[word]))[:13]
    among = cascade._subgraph(graph, core)
    assert among.has_sorted_indices and (dense[core][:, core] == among.toarray().T).all()
