"""Whatever reviews, items and aspects are called, they stay text."""

import csv
import io

import duckdb
import networkx as nx
import pytest

ITEM = "=[bold red]O'Neil~[31m'; DROP TABLE items; -- :smile:"
ASPECT = "=[/i]<b>&'\"\x1b[2J\x01\uffff"
SENTENCE = "=[/]The bed was lovely \x1b[5m[link=x]for us\x07 all."
TEXT_COMMANDS = [["show", ITEM], ["compare", ITEM, "Plain"], ["explain", "r0"], ["explain", "--text", SENTENCE]]
COMMANDS = [*TEXT_COMMANDS, ["graph", "word", "bed"]]


@pytest.fixture(autouse=True)
def awkward(store, tmp_path):
    key = "".join(f"\\u{ord(character):04x}" for character in ASPECT)
    (tmp_path / "own.toml").write_text(f'[aspects]\n"{key}" = ["bed"]\nfood = ["soup"]')
    texts = [(ITEM, SENTENCE.replace("\x1b", "~"))] * 9 + [("Plain", "The bed was terrible for us.")] * 9
    given = [
        {"id": f"r{number}", "item": item, "author": f"[/u]~[1m{number}", "text": text}
        for number, (item, text) in enumerate(texts)
    ]
    store.ingest(given, aspects="own.toml")
    with duckdb.connect(store.path) as database:  # ingest takes escape codes out, but other clients can write
        database.execute("UPDATE _internal.items SET name = replace(name, '~', chr(27))")
        database.execute(
            "UPDATE _internal.reviews SET short_text = replace(text, '~', chr(27)), author = chr(27) || author"
        )


@pytest.mark.parametrize("command", COMMANDS)
def test_markup_is_printed_as_it_stands_and_escape_codes_never(cli, monkeypatch, command):
    monkeypatch.setenv("COLUMNS", "200")
    outcome = cli(*command)
    assert outcome.code == 0 and "[/i]<b>" in outcome.out
    assert not {"\x1b", "\x07", "\x01"} & set(outcome.out)
    if command in TEXT_COMMANDS:
        assert "=[/]The bed was" in outcome.out and "[link=x]for us" in outcome.out


@pytest.mark.parametrize("command", COMMANDS)
def test_no_csv_cell_is_a_formula(cli, command):
    cells = [cell for row in csv.reader(io.StringIO(cli(*command, "--format", "csv").out)) for cell in row]
    assert any(cell.startswith("'=") for cell in cells)
    assert not any(cell.startswith(("=", "+", "@")) for cell in cells)


def test_quotes_in_an_argument_are_no_sql(store, cli):
    for command in (["show"], ["explain"], ["graph", "word"], ["compare", "Plain"]):
        outcome = cli(*command, "x' OR true OR '\x1b[1m$item")
        assert outcome.code == 1 and "x' OR true" in outcome.err and "\x1b" not in outcome.err
    assert store.show(ITEM)[0].reviews == 9


@pytest.mark.parametrize(("file", "read"), [("words.graphml", nx.read_graphml), ("words.gexf", nx.read_gexf)])
def test_an_export_is_well_formed_xml(store, file, read):
    store.graph_export(file)
    assert read(file).nodes["bed"]["aspect"] == "=[/i]<b>&'\"\ufffd[2j\ufffd\ufffd"
