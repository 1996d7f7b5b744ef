import itertools
import zlib
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from lda_reference import assignments, collapsed, documents_of, flatten, held_out_likelihood, hold_out
from scipy import special, stats

from graphaspect.errors import UsageError
from graphaspect.lda.chains import ChainGroup
from graphaspect.lda.draws import draw_gammas
from graphaspect.lda.fold_in import fold_in
from graphaspect.lda.layout import lay_out
from graphaspect.lda.sampler import Sampler
from graphaspect.lda.settings import Settings
from graphaspect.lda.vocabulary import Vocabulary
from graphaspect.lda.word_topics import WordTopics
from graphaspect.runtime.workers import Workers, WorkLostError


def fit(reviews, settings, seeds=None, shard=10**6, threads=1):
    shards = [documents_of(reviews[first : first + shard], first) for first in range(0, len(reviews), shard)]
    sampler = Sampler(shards, settings, seeds or {}, Workers(threads))
    list(sampler.sweeps())
    return sampler


def chains_of(sampler):
    return [held.future.result() for held in sampler.of_each_chain(lambda chain: chain)]


def sentence_topics(sampler):
    return np.vstack([chain.sentence_topics() for chain in chains_of(sampler)])


def by_hand(reviews, settings, seeds):
    """The parts of a fit without workers, whose hand-over would take most of the time of a tiny sweep."""
    documents = documents_of(reviews)
    vocabulary = Vocabulary(documents.keys, np.arange(len(documents.keys)))
    group = ChainGroup(len(documents.keys), settings, lay_out(documents, settings.window))
    return group, WordTopics(vocabulary, settings, seeds)


def planted(count, topics, words_each, seed=0):
    """Reviews that stay on a topic for a few sentences, and each sentence's topic. A topic's words are Zipfian."""
    random = np.random.default_rng(seed)
    frequency = 1 / np.arange(1, words_each + 1)
    reviews, truth = [], []
    for _ in range(count):
        runs = np.repeat(random.integers(topics, size=3), random.integers(1, 4, size=3))
        draw = [random.choice(words_each, random.integers(3, 10), p=frequency / frequency.sum()) for _ in runs]
        reviews.append([(words + topic * words_each).tolist() for words, topic in zip(draw, runs, strict=True)])
        truth += runs.tolist()
    return reviews, np.array(truth)


def exact_posterior(reviews, settings, seeds):
    words, sentences, firsts = flatten(reviews, settings.window)

    def log_polya(rows, columns, width, prior):
        counts = np.zeros((rows.max() + 1, width))
        np.add.at(counts, (rows, columns), 1)
        by_row = special.gammaln(width * prior) - special.gammaln(counts.sum(axis=1) + width * prior)
        return (special.gammaln(counts + prior) - special.gammaln(prior)).sum() + by_row.sum()

    posterior = {}
    for state in itertools.product(
        itertools.product(range(settings.topics), range(settings.window)), repeat=len(words)
    ):
        z, v = np.array(state).T
        astray = sum(word in seeds and topic not in seeds[word] for word, topic in zip(words, z, strict=True))
        posterior[*z, *v] = (1 - settings.eta) ** astray * np.exp(
            log_polya(z, words, words.max() + 1, settings.alpha)
            + log_polya(firsts + v, z, settings.topics, settings.gamma)
            + log_polya(sentences, v, settings.window, settings.beta)
        )
    return posterior


@pytest.mark.parametrize(
    ("reviews", "window", "seeds"),
    [
        ([[[0, 1], [0], [2]]], 2, {}),
        ([[[0], [1, 0]]], 3, {0: [1]}),
        ([[[0], [1, 0]]], 1, {}),
        ([[[0], [0]]], 4, {}),
        ([[[0], [1]]], 8, {}),
        ([[[0, 1], [], [1]], [[0]]], 2, {1: [0]}),
    ],
)
def test_long_run_frequencies_match_the_exact_posterior(reviews, window, seeds, monkeypatch):
    monkeypatch.setattr(Settings, "word_prior_at", lambda settings, sweep: settings.alpha)
    settings = Settings(topics=2, window=window, sweeps=24_000, alpha=0.4, beta=0.7, gamma=0.3, eta=0.7)
    group, merger = by_hand(reviews, settings, seeds)
    phi, seen = merger.first_phi(), Counter()
    for sweep in range(settings.sweeps):
        phi = merger.next_phi(sweep, group.sweep(sweep, phi))
        if sweep % 4 == 0:
            seen[*np.concatenate(assignments(group.chains[0], 2))] += 1
    posterior = exact_posterior(reviews, settings, seeds)
    expected = np.array(list(posterior.values())) / sum(posterior.values()) * seen.total()
    assert stats.chisquare([seen[state] for state in posterior], expected).pvalue > 0.001


@pytest.mark.parametrize(("count", "prior"), [(0, 0.01), (0, 0.5), (0, 1.0), (1, 0.01), (7, 0.1), (3_000_000, 0.01)])
def test_gamma_draws_follow_the_gamma_distribution(count, prior):
    drawn = np.zeros(100_003, np.float32)
    draw_gammas(np.full(len(drawn), count, np.int32), prior, 1, drawn)
    assert drawn.all()
    draws = drawn.astype(float)
    levels = np.linspace(0.01, 0.99, 50)
    quantiles = stats.gamma(count + prior).ppf(levels)
    resolved = quantiles > 1e-15  # smaller draws are raised to a floor
    assert np.abs(np.searchsorted(np.sort(draws), quantiles) / len(draws) - levels)[resolved].max() < 0.006
    assert abs(np.corrcoef(draws[1:], draws[:-1])[0, 1]) < 0.015


def test_gamma_draws_do_not_depend_on_threads():
    counts = np.random.default_rng(0).integers(3, size=700_001, dtype=np.int32)
    alone, shared = np.zeros((2, len(counts)), np.float32)
    draw_gammas(counts, 0.1, 1, alone)
    draw_gammas(counts, 0.1, 1, shared, threads=3)
    assert np.array_equal(alone, shared)


@pytest.mark.parametrize("topics", [4, 20])
def test_planted_topics_are_recovered(topics):
    reviews, truth = planted(60 * topics, topics, 30)
    found = sentence_topics(fit(reviews, Settings(topics=topics))).argmax(axis=1)
    confusion = np.zeros((topics, topics))
    np.add.at(confusion, (truth, found), 1)
    assert confusion.max(axis=0).sum() / len(truth) > 0.88


def test_seeds_decide_which_topic_is_which():
    reviews, truth = planted(200, 4, 30)
    sampler = fit(reviews, Settings(topics=4), seeds={0: [0], 30: [1], 60: [2]})
    assert (sentence_topics(sampler).argmax(axis=1) == truth).mean() > 0.95


def test_a_seed_of_full_strength_never_leaves_its_topics():
    sampler = fit(planted(50, 4, 30)[0], Settings(topics=4, eta=1, sweeps=20), seeds={0: [1, 3]})
    assert np.flatnonzero(sampler.word_topics[0]).tolist() in ([1], [3], [1, 3])


def test_held_out_likelihood_is_as_good_as_the_collapsed_samplers():
    seen, held = hold_out(planted(250, 6, 400)[0], np.random.default_rng(0))
    topics, words, ours, theirs = 6, 2400, [], []
    for random_seed in range(4):
        settings = Settings(topics=topics, random_seed=random_seed)
        found = assignments(chains_of(fit(seen, settings))[0], topics)
        ours.append(held_out_likelihood(seen, held, *found, words, settings))
        theirs.append(held_out_likelihood(seen, held, *collapsed(seen, words, settings), words, settings))
    assert np.mean(ours) > np.mean(theirs) - 0.02


def test_every_processor_draws_the_same_model():
    """The checksum is this sampler's own. It holds for all that it compiles to, and changes when the method does."""
    reviews = [[[(7 * r + 3 * s + t * t) % 97 for t in range(r % 9)] for s in range(r % 7)] for r in range(400)]
    sampler = fit(reviews, Settings(topics=19, window=4, sweeps=20))
    assert zlib.crc32(sentence_topics(sampler).astype("<u4").tobytes()) == 455825052


@pytest.mark.parametrize("window", [1, 3, 5])
def test_results_do_not_depend_on_threads_or_shards(window):
    reviews, settings = planted(900, 4, 30)[0], Settings(topics=4, sweeps=10, window=window)
    whole, split = fit(reviews, settings), fit(reviews, settings, shard=70, threads=3)
    assert np.array_equal(whole.word_topics, split.word_topics)
    assert np.array_equal(sentence_topics(whole), sentence_topics(split))
    assert not np.array_equal(whole.word_topics, fit(reviews, replace(settings, random_seed=1)).word_topics)


def test_every_token_is_counted_once_in_each_sample():
    random = np.random.default_rng(0)
    lengths = [random.integers(0, 5, random.integers(0, 6)) ** 3 for _ in range(300)] + [[40_000]]
    reviews = [[random.integers(50, size=length).tolist() for length in review] for review in lengths]
    sampler = fit(reviews, Settings(topics=17, sweeps=10))
    assert sentence_topics(sampler).sum(axis=1).tolist() == (2 * np.concatenate(lengths)).tolist()
    assert np.array_equal(sampler.word_topics.sum(axis=1), np.bincount(flatten(reviews, 3)[0]))


def test_a_shard_may_have_more_words_than_sixteen_bits_can_number():
    sampler = fit([np.arange(70_000).reshape(-1, 10).tolist()], Settings(topics=2, sweeps=2))
    assert sampler.word_topics.sum(axis=1).tolist() == [1] * 70_000


def test_a_sweep_that_is_repeated_or_left_out_is_refused():
    group, merger = by_hand(planted(30, 4, 30)[0], Settings(topics=4, sweeps=5), {})
    tally = group.sweep(0, merger.first_phi())
    phi = merger.next_phi(0, tally)
    for out_of_turn in (
        lambda: group.sweep(0, phi),
        lambda: group.sweep(2, phi),
        lambda: merger.next_phi(0, tally),
        merger.averaged,
    ):
        with pytest.raises(WorkLostError, match="lost its part"):
            out_of_turn()


def test_new_text_is_folded_in_whatever_comes_with_it():
    settings, seeds = Settings(topics=3), {0: [0], 30: [1], 60: [2]}
    counts = np.vstack([fit(planted(200, 3, 30)[0], settings, seeds).word_topics, np.zeros(3)])

    def fold(reviews, first_id=0):
        documents = documents_of(reviews, first_id)
        return fold_in(documents, counts[documents.keys], counts.sum(axis=0) + 90 * settings.alpha, settings, seeds)

    reviews, truth = planted(40, 3, 30, seed=1)
    assert (fold(reviews).argmax(axis=1) == truth).mean() > 0.97
    assert np.array_equal(fold(reviews[-1:], 39), fold(reviews)[-len(reviews[-1]) :])
    unknown_among_known = fold([[[31, 32, 33], [90], [34, 35, 36]]])
    assert unknown_among_known[1].argmax() == 1
    assert fold([[], [[]]]).tolist() == [[0, 0, 0]]


@pytest.mark.parametrize(
    "wrong", [{"topics": 1}, {"topics": 2.5}, {"alpha": 0}, {"eta": float("nan")}, {"window": "3"}]
)
def test_a_setting_out_of_range_is_named(wrong):
    with pytest.raises(UsageError, match=f"--{next(iter(wrong))} must be"):
        Settings(**wrong)
