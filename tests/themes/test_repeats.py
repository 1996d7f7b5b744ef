"""Which themes are repeats of larger ones."""

import numpy as np
import pytest

from graphaspect.text import parse
from graphaspect.themes.names import Name, Word
from graphaspect.themes.repeats import echoes, hosts_of
from graphaspect.themes.words import fault_kinds, term_keys

FAULTS, COMMONEST = {"leaky", "sticky"}, {"camp"}


def named(words, *, rare=()):
    """A name that is general if it begins with a verdict. Few of its theme's passages have the `rare` words."""
    terms = tuple(
        Word(
            hash(word), word, 3 if word in COMMONEST else 6, True, word not in FAULTS, word in FAULTS, word not in rare
        )
        for word in words.removeprefix("awful ").removeprefix("no ").split()
    )
    return Name(words, terms, True, words.startswith("awful"))


@pytest.mark.parametrize(
    ("larger", "smaller", "size", "likeness", "host"),
    [
        ("leaky tent", "awful tent", 10, 0.3, 0),
        ("leaky tent", "awful tent", 10, 0.1, 1),
        ("leaky tent", "awful tent pole", 10, 0.4, 0),
        ("awful tent", "leaky tent", 50, 0.4, 0),
        ("awful tent", "leaky tent", 10, 0.4, 1),
        ("leaky tent", "bent tent pole", 50, 0.5, 1),
        ("leaky tent", "bent tent pole", 50, 0.9, 0),
        ("leaky tent", "sticky tent", 10, 0.9, 1),
        ("leaky tent", "leaky roof", 50, 0.4, 0),
        ("leaky tent", "leaky roof", 10, 0.4, 1),
        ("no refund", "refund refused", 50, 0.3, 0),
        ("no heating", "no heater", 10, 0.3, 1),
        ("no conditioning", "no conditioner", 10, 0.3, 0),
        ("no camp", "camp closed", 50, 0.3, 1),
    ],
)
def test_a_theme_joins_a_like_one_unless_it_has_something_of_its_own_to_say(larger, smaller, size, likeness, host):
    hosts = hosts_of([named(larger), named(smaller)], [{}, {}], np.array([100, size]), np.full((2, 2), likeness))
    assert hosts.tolist() == [0, host]


@pytest.mark.parametrize(("other", "likeness", "host"), [("queue", 0.3, 0), ("queue", 0.2, 1), ("dirty", 0.3, 1)])
def test_like_themes_with_faults_of_one_kind_are_one(other, likeness, host):
    names = []
    for word in ("delayed", other):
        (key,) = term_keys(parse([word]), "en").tolist()
        (term,) = named(word).terms
        names.append(Name(word, (term._replace(fault_kind=fault_kinds("en")[key]),), True, False))
    assert hosts_of(names, [{}, {}], np.array([100, 10]), np.full((2, 2), likeness)).tolist() == [0, host]


def test_words_that_few_of_a_themes_passages_have_make_it_no_repeat():
    names = [named("leaky tent"), named("leaky tent", rare={"leaky", "tent"})]
    assert hosts_of(names, [{}, {}], np.array([100, 50]), np.full((2, 2), 0.5)).tolist() == [0, 1]


@pytest.mark.parametrize(("likeness", "is_echo"), [(0.4, True), (0.2, False)])
def test_a_subject_that_borrows_the_fault_of_a_like_theme_is_an_echo(likeness, is_echo):
    names = [named("roof leaky")._replace(lender=1), named("leaky tent")]
    assert echoes(names, np.full((2, 2), likeness)).tolist() == [is_echo, False]
