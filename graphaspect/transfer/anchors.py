"""The English words and clauses against which other languages' are measured."""

import re
import tomllib
from collections.abc import Sequence
from functools import cache
from importlib.resources import files

from graphaspect.runtime.arrays import Floats
from graphaspect.transfer.encoder import Encoder, unit


@cache
def anchors(name: str) -> list[str]:
    """One list of anchors.toml: of clauses where bars part them, or else of words."""
    listed = tomllib.loads(files("graphaspect.transfer").joinpath("anchors.toml").read_text("utf-8"))[name]
    return re.split(r"[|\n]", listed.strip()) if "|" in listed else listed.split()


def meanings(texts: Sequence[str], encoder: Encoder) -> Floats:
    """Their unit vectors, less what all words have in common."""
    return centred(encoder.embed(texts), encoder)


def centred(vectors: Floats, encoder: Encoder) -> Floats:
    return unit(vectors - encoder.embed(anchors("plain_words")).mean(axis=0))
