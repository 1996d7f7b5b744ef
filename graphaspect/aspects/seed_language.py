"""Tells whether seeds that name no language are English, or written in the language of the reviews."""

from collections.abc import Mapping, Sequence

from graphaspect.aspects.catalogue import built_in_seed_lists
from graphaspect.text import Parsed
from graphaspect.text.seeds import Seeds


def english_lead(seeds: Mapping[str, Sequence[str]], text: Parsed) -> int:
    """How many more of them consist of the library's words than occur in this text of another language."""
    english = {word for listed in built_in_seed_lists() for seed in listed for word in _words(seed)}
    own = sorted({seed for listed in seeds.values() for seed in listed})
    matches = Seeds(seeds, [], text.language).phrases.match(text)
    return sum(english.issuperset(_words(seed)) for seed in own) - len(set(matches[matches >= 0].tolist()))


def _words(seed: str) -> list[str]:
    return [word.removesuffix("s") for word in seed.lstrip("=").split()]
