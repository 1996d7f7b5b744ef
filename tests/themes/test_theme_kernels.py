"""The kernels that profile groups of cues and find bursts, against their plain formulas."""

from collections import defaultdict
from itertools import pairwise

import numpy as np
import pytest
from scipy.sparse import csr_array

from graphaspect.text import parse
from graphaspect.themes import bursts, grouping


def test_a_profile_has_the_strongest_neighbours_of_evenly_spread_passages():
    rng = np.random.default_rng(0)
    passages = rng.random((5, 500)) < np.array([[0], [0.004], [0.1], [0.4], [1]])
    features, rarity = rng.random((500, 300)) < 0.05, rng.random(300) + 1
    totals = features.sum(axis=0)
    found = grouping._profiles(csr_array(passages), csr_array(features), totals, rarity).toarray()
    for group, profile in enumerate(found):
        own = np.flatnonzero(passages[group])
        is_read = (passages[:group].sum() + np.arange(len(own))) % (len(own) // grouping.MOST_PASSAGES + 1) == 0
        counts = features[own[is_read]].sum(axis=0)
        weights = (np.cbrt(counts) - np.cbrt(grouping.CHANCE * counts.sum() * totals / totals.sum())) * rarity
        weights[np.argsort(-weights)[grouping.NEIGHBOURS :]] = 0
        assert profile == pytest.approx(weights.clip(0), abs=1e-6)


def test_burst_sentences_have_a_wording_that_crowds_in_one_groups_reviews():
    rng = np.random.default_rng(0)
    words, groups = [f"z{first}{second}k" for first in "bcdfg" for second in "aeiou"], rng.integers(0, 40, 900)
    documents = [". ".join(" ".join(rng.choice(words, 3)) for _ in range(2)) + "." for _ in groups]
    for group, word, reviews in ((1, "wasps", 12), (2, "scaffold", 3), (3, "sewage", 7)):
        for review in np.flatnonzero(groups == group)[:reviews]:
            documents[review] += f" The {word} and the {word}."
    texts = [parse(documents[:400]), parse(documents[400:])]
    table, wordings, sentences = bursts._wordings(texts)
    lengths, uses, plain = table.stops - table.starts, defaultdict(list), set()
    for wording, sentence in zip(wordings, sentences, strict=True):
        uses[wording].append(sentence)
    for own in map(np.array, uses.values()):
        for group in {*groups[table.reviews[own]]}:
            crowd = own[groups[table.reviews[own]] == group]
            count = len({*table.reviews[crowd]})
            expected = len(own) * lengths[groups[table.reviews] == group].sum() / lengths.sum()
            is_crowded = count >= max(bursts.LEAST_SHARE * len(own), bursts.FEWEST_REVIEWS, expected)
            if is_crowded and count * np.log(count / expected) - count + expected >= bursts.LEAST_SURPRISE:
                plain |= {*crowd}
    found = bursts.burst_sentences(texts, [groups], 1000)
    assert plain and [*zip(*found, strict=True)] == [tuple(column[at] for column in table) for at in sorted(plain)]


def test_wordings_are_plain_terms_and_pairs_of_them_that_stand_close_in_a_sentence():
    rng, terms = np.random.default_rng(0), ["wasp", "towel", "kettle", "pillow", "drain", "Oslo"]
    lines = [rng.choice([*terms, *["the"] * 6], rng.integers(2, 9)).tolist() for _ in range(120)]
    documents, plain, found = [" ".join(line) for line in lines], defaultdict(list), defaultdict(list)
    for sentence, line in enumerate(lines):
        own = [(at, word) for at, word in enumerate(line) if word != "the"]
        pairs = [(one, other) for (at, one), (later, other) in pairwise(own) if later - at <= bursts.GAP]
        for wording in [*((word,) for _, word in own), *pairs]:
            if "Oslo" not in wording:
                plain[wording].append(sentence)
    _, wordings, sentences = bursts._wordings([parse(documents[:50]), parse(documents[50:])])
    for wording, sentence in zip(wordings, sentences, strict=True):
        found[wording].append(sentence)
    assert sorted(found.values()) == sorted(own for own in plain.values() if len(own) >= bursts.FEWEST_REVIEWS)
