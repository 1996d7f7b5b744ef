"""graph word and graph export."""

import math
import random
from itertools import combinations, pairwise

import networkx as nx
import pytest

from graphaspect import GraphAspectError
from graphaspect.graph.network import path_to_seed


def of_kind(rows, kind):
    return [row for row in rows if row.kind == kind]


def test_a_word_has_the_weights_and_links_of_the_public_tables(hotels):
    rows = hotels.graph_word("Lovely", top=5)
    weights = hotels.sql("SELECT aspect, weight FROM word_aspects WHERE stem = 'love'")
    assert {row.aspect: row.weight for row in of_kind(rows, "weight")} == pytest.approx(dict(weights.tuples), abs=1e-6)
    neighbours = of_kind(rows, "neighbour")
    assert len(neighbours) == 5 and all(one.strength >= other.strength for one, other in pairwise(neighbours))
    together = hotels.sql("""
        SELECT word, cooccurrence.count FROM cooccurrence JOIN words ON stem IN (word_a, word_b)
        WHERE 'love' IN (word_a, word_b) AND stem <> 'love'""")
    assert (neighbours[0].word, neighbours[0].count) in together.tuples


def test_a_path_leads_through_other_words_to_a_seed(store, cli, tmp_path):
    (tmp_path / "own.toml").write_text('method = "paper"\n[aspects]\nsleep = ["bed"]\nfood = ["soup"]')
    texts = ["Bed, zorb.", "Zorb, quux.", "Quux, flam.", "Soup, spoon."] * 6
    store.ingest([{"text": text} for text in texts], aspects="own.toml")
    assert [row.word for row in of_kind(store.graph_word("flam"), "path")] == ["flam", "quux", "zorb", "bed"]
    assert "spoon → soup (a seed of food)" in cli("graph", "word", "spoon").out
    assert "a seed itself" in cli("graph", "word", "BED").out


def test_a_word_with_no_links_has_no_weights_and_no_path(store, cli):
    store.ingest([{"text": "Zorb."}, {"text": "A nice room."}], preset="hotels")
    out = cli("graph", "word", "zorb").out
    assert "in 1 sentence" in out and "none" in out and "no path" in out


@pytest.mark.parametrize("seed", range(20))
def test_the_path_is_the_strongest_of_the_whole_graph(seed):
    chance, graph = random.Random(seed), nx.empty_graph(12)
    for one, other in chance.sample(list(combinations(graph, 2)), 22):
        graph.add_edge(one, other, strength=chance.uniform(0.01, 0.6))

    def links_of(terms):
        return [{"one": one, "other": other, **values} for one, other, values in graph.edges(terms, data=True)] + [
            {"one": other, "other": one, **values} for one, other, values in graph.edges(terms, data=True)
        ]

    def length(link):
        return 0.01 - math.log(link["strength"])

    lengths = nx.single_source_dijkstra_path_length(graph, 0, weight=lambda one, other, link: length(link))
    shortest = min((lengths[term] for term in (10, 11) if term in lengths), default=0)
    assert sum(map(length, path_to_seed(0, links_of([0]), {10, 11}, links_of))) == pytest.approx(shortest)


def test_a_seed_phrase_is_found_in_any_form_and_its_own_words_are_no_neighbours(store):
    store.ingest([{"text": "The front desk was slow."}, {"text": "Both front desks were slow."}], preset="hotels")
    rows = store.graph_word("Front-Desks")
    assert (rows[0].word, rows[0].aspect, rows[0].sentences) == ("front desk", "service", 2)
    assert [row.word for row in of_kind(rows, "neighbour")] == ["slow"]


def test_unknown_words_get_suggestions_and_stop_words_are_called_so(hotels):
    with pytest.raises(GraphAspectError, match="Did you mean breakfast"):
        hotels.graph_word("brekfast")
    with pytest.raises(GraphAspectError, match="stop word"):
        hotels.graph_word("the")


@pytest.mark.parametrize(("file", "read"), [("words.graphml", nx.read_graphml), ("words.GEXF", nx.read_gexf)])
def test_an_export_is_pruned_and_reads_back(hotels, cli, file, read):
    (written,) = cli("graph", "export", file, "--words", 70, "--links", 3, "--format", "json").rows
    graph = read(file)
    assert len(graph) == written["words"] == 70
    assert 70 <= graph.number_of_edges() == written["links"] <= 3 * 70
    assert {aspect for _, aspect in graph.nodes("aspect")} == {row.aspect for row in hotels.sql("FROM aspects")}
    assert graph.nodes["bed"].items() >= {"label": "bed", "aspect": "room", "seed": True}.items()
    (link,) = [row for row in hotels.graph_word("bed") if (row.kind, row.word) == ("neighbour", "room")]
    assert graph.edges["bed", "room"].items() >= {"count": link.count, "weight": link.strength}.items()


def test_an_export_that_cant_be_written_says_why(hotels, cli, tmp_path):
    wrong = cli("graph", "export", "words.csv")
    assert wrong.code == 2 and ".graphml or .gexf" in wrong.err and not (tmp_path / "words.csv").exists()
    lost = cli("graph", "export", "nowhere/words.gexf")
    assert lost.code == 1 and "Could not write" in lost.err
