"""Reviews put into English word for word, which is enough for the library to tell their domain and lend its seeds."""

from functools import cache
from itertools import pairwise

import numpy as np

from graphaspect.aspects.catalogue import load_preset, preset_names, shared_definitions, signs
from graphaspect.text import STOP, Parsed, parse
from graphaspect.transfer.anchors import anchors, meanings
from graphaspect.transfer.encoder import Encoder
from graphaspect.transfer.sample import vocabulary_of

# All chosen on model-translated collections, for the share that get their English original's preset.
MOST_GLOSSED = 3_000
LEAST_SIMILARITY = 0.6
PLAIN_BONUS = 0.03  # a common word is the likelier gloss
SIGN_BONUS = 0.03  # and so is a sign: English has several words for most things, of which only some are signs
UNKNOWN = "xx"  # it counts as a token, and matches nothing


def glossed(text: Parsed, encoder: Encoder) -> Parsed:
    """The same reviews and sentences, with the nearest English word or phrase for each common word."""
    if text.language == "en":
        return text
    words = vocabulary_of(text, MOST_GLOSSED)
    plain, (english, is_sign) = anchors("plain_words"), _library_words()
    similarities = meanings(words.phrases, encoder) @ meanings(plain + english, encoder).T
    similarities += np.append(np.full(len(plain), PLAIN_BONUS), SIGN_BONUS * np.array(is_sign)).astype(np.float32)
    similarities[words.flags & STOP > 0, len(plain) :] = 0  # French "car" is no car
    nearest = np.array(plain + english, object)[similarities.argmax(axis=1)]
    glosses = np.append(np.where(similarities.max(axis=1) >= LEAST_SIMILARITY, nearest, UNKNOWN), UNKNOWN)
    glosses = glosses[words.token_words]
    bounds, reviews = text.sentence_bounds.tolist(), text.review_bounds.tolist()
    sentences = [" ".join(glosses[start:stop]) for start, stop in pairwise(bounds)]
    return parse(["\n".join(sentences[start:stop]) for start, stop in pairwise(reviews)])


@cache
def _library_words() -> tuple[list[str], list[bool]]:
    """The presets' signs and the library's one-word seeds, and which of them are signs."""
    lists = [seeds for name in preset_names() for seeds in load_preset(name).seeds.values()]
    lists += [definition.seeds for definition in shared_definitions()]
    telling = {sign.lstrip("=") for listed in signs().values() for sign in listed}
    words = sorted(telling | {seed.lstrip("=") for seeds in lists for seed in seeds if " " not in seed})
    return words, [word in telling for word in words]
