"""A store's aspects and opinion words in each of its languages, made ready to be looked for."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from graphaspect.aspects.definitions import Aspects
from graphaspect.mentions.lexicon import Lexicon, lexicon_of
from graphaspect.runtime.arrays import Columns
from graphaspect.text import Parsed, parse
from graphaspect.text.seeds import Seeds


@dataclass(frozen=True)
class Carried:
    """What the encoder carried over to one language. Phrases are lower-case tokens, joined by spaces."""

    seeds: dict[str, dict[str, str]] = field(default_factory=dict)  # by aspect: each seed, and the one it came from
    valences: dict[str, float] = field(default_factory=dict)  # on the English lexicon's scale


class Analyser:
    """It travels to the workers."""

    def __init__(self, aspects: Aspects, carried: Mapping[str, Carried] | None = None) -> None:
        self.language, self.as_published = aspects.language, aspects.method == "paper"
        self.aspects, self.min_links = len(aspects.names), aspects.min_links
        self.seeds: dict[str, Seeds] = {}  # for each language that can be read
        self.borrowed: dict[str, list[str]] = {}  # those of them that the user didn't write
        self._lexicons: dict[str, Lexicon] = {}
        for language in sorted({*aspects.languages, *(carried or ())}):
            taught, seeds = (carried or {}).get(language, Carried()), aspects.seeds_in(language)
            borrowed = aspects.borrowed if language == aspects.language else {}
            self.borrowed[language] = [
                seed for listed in (*borrowed.values(), *taught.seeds.values()) for seed in listed
            ]
            seeds = {name: [*listed, *taught.seeds.get(name, ())] for name, listed in seeds.items()}
            self.seeds[language] = Seeds(seeds, aspects.ignored_in(language), language)
            if taught.valences:
                self._lexicons[language] = Lexicon(taught.valences)

    def lexicon_of(self, language: str) -> Lexicon:
        return self._lexicons.get(language) or lexicon_of(language)

    def parse(self, documents: Sequence[str], language: str | None = None) -> Parsed:
        """Texts of one language, which by default is that of the aspects."""
        return parse(documents, language or self.language, punkt=self.as_published)

    def parse_shard(self, shard: Columns) -> Parsed:
        """A shard's reviews. Those that can't be read have no language here, and count as having no words."""
        documents = shard["document"].tolist()
        if language := next(iter(shard["language"]), ""):
            return self.parse(documents, language)
        return self.parse([""] * len(documents))
