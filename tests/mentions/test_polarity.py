import numpy as np
import pytest

from graphaspect.mentions.lexicon import lexicon_of
from graphaspect.mentions.polarity import read_polarity
from graphaspect.text import parse


@pytest.mark.parametrize(
    ("document", "item", "sign"),
    [
        ("The bed was not very good", "", -1),
        ("The bed was not bad", "", 1),
        ("They never failed to be helpful", "", 1),
        ("No noise, lovely bed", "", 1),
        ("It couldn't be better", "", 1),
        ("There was no lift", "", -1),
        ("We stayed at the Best Paradise", "Best Paradise Hotel", 0),
        ("We stayed at the best paradise hotel", "Best Paradise Hotel", 0),
        ("It is a paradise", "Paradise", 1),
        ("Rooms at Paradise have beds", "Paradise", 0),
    ],
)
def test_valence_follows_negation_and_idioms_and_ignores_the_items_name(document, item, sign):
    assert np.sign(read_polarity(parse([document]), [item], lexicon_of("en")).valences.sum()) == sign
