"""Which id and name a theme has after a refit."""

import numpy as np
import pytest

from graphaspect.mentions.lexicon import lexicon_of
from graphaspect.mentions.polarity import read_polarity
from graphaspect.text import parse
from graphaspect.themes.clauses import COMPLAINT, read_clauses
from graphaspect.themes.cues import Cues
from graphaspect.themes.finding import Themes
from graphaspect.themes.succession import NO_THEME, Former, succeed
from graphaspect.themes.words import term_keys

FORMER_ID = 7


def clauses_of(counts):
    lines = [line for line, count in counts.items() for _ in range(count)]
    text = parse(lines)
    polarity = read_polarity(text, [""] * len(lines), lexicon_of("en"))
    return read_clauses(text, polarity, polarity.valences, np.zeros(len(lines)), np.ones(len(lines)), "en")


def cues_of(words, theme):
    keys = term_keys(parse([words]), "en")
    return Cues(keys, keys, np.full(len(keys), COMPLAINT, np.int32), np.full(len(keys), theme, np.int32))


@pytest.mark.parametrize(
    ("kettles", "urns", "name", "theme_id"),
    [
        (10, 15, "kettle leaked", FORMER_ID),  # the name still describes it
        (10, 40, "urn leaked", NO_THEME),  # it is mostly another matter
    ],
)
def test_a_theme_that_grows_beyond_its_name_is_a_new_one(kettles, urns, name, theme_id):
    clauses = clauses_of({"The kettle leaked.": kettles, "The urn leaked.": urns})
    former = Former(cues_of("kettle", FORMER_ID), {FORMER_ID: "kettle leaked"})
    themes, ids = succeed(Themes(["urn leaked"], cues_of("kettle urn", 0)), former, clauses)
    assert (themes.names, ids.tolist()) == ([name], [theme_id])


def test_the_same_matter_keeps_its_id_although_no_review_has_its_name_any_longer():
    former = Former(cues_of("kettle", FORMER_ID), {FORMER_ID: "leaked kettle"})
    found = Themes(["kettle leaked"], cues_of("kettle", 0))
    themes, ids = succeed(found, former, clauses_of({"The kettle leaked.": 9}))
    assert (themes.names, ids.tolist()) == (["kettle leaked"], [FORMER_ID])
