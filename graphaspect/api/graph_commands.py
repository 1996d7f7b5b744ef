"""The commands on the word graph: graph word and graph export."""

from os import PathLike
from pathlib import Path

from graphaspect.api.base import Commands, count_of, typed
from graphaspect.errors import UsageError
from graphaspect.insights.term_lookup import find_term
from graphaspect.insights.word_graph import word_graph
from graphaspect.rows import Rows
from graphaspect.runtime.files import write_whole


class GraphCommands(Commands):
    def graph_word(self, word: str, *, top: int = 10, language: str | None = None) -> Rows:
        """Rows of three kinds: the word's `weight` on each aspect, each `neighbour`, and its `path` to a seed.

        The path leads from the word itself to a seed of its leading aspect. `count` and `strength` describe a link.
        A word that the encoder carried over also has the `source` seed or the `valence`, as its `weight`.
        `language` picks one where several have the word.
        """
        from graphaspect.insights.neighbours import neighbourhood
        from graphaspect.pipeline.given_language import checked_language

        top = count_of(top, "--top")
        with self._reading() as database:
            return neighbourhood(database, find_term(database, typed(word), checked_language(language)), top)

    def graph_export(self, file: str | PathLike[str], *, words: int = 1000, links: int = 5) -> Rows:
        """Write the most telling words, each with its strongest links, as GraphML or GEXF. One row says how many."""
        from graphaspect.graph.network import WRITERS, exported

        path = Path(file).expanduser()
        if path.suffix.lower() not in WRITERS:
            raise UsageError(f"The file's name must end in {' or '.join(WRITERS)}, which chooses its format: {path}")
        words, links = count_of(words, "--words"), count_of(links, "--links")
        if path.resolve() == self.path:
            raise UsageError(f"{path} is the store itself. Name another file.")
        with self._reading() as database:
            nodes, edges = word_graph(database, words, links)
        write_whole(path.resolve(), exported(nodes.dicts(), edges.dicts(), path.suffix.lower()))
        return Rows(("file", "words", "links"), [(str(path), len(nodes), len(edges))])
