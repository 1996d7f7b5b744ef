"""Long texts are kept apart from short ones, which nobody sees but in the store's size."""

import json
import os
import random
import subprocess
import sys
from pathlib import Path

import pytest
from store_support import review

SIZES = (1, 1999, 2047, 3999, 4000, 4095, 4096, 300_000)
TEXTS = sorted(letter * size for letter in "xé" for size in SIZES)
QUERY = "SELECT text FROM reviews ORDER BY text"


def stored_texts(store):
    return [text for (text,) in store.sql(QUERY)]


def reviews_of(texts):
    return [review(number, text=text) for number, text in enumerate(texts)]


@pytest.fixture
def mixed(store):
    store.ingest(reviews_of(TEXTS), preset="hotels")
    return store


def test_a_text_of_any_length_survives_an_edit_and_a_rewrite(mixed):
    assert stored_texts(mixed) == TEXTS
    edited = [text.upper() for text in reversed(TEXTS)]
    assert mixed.ingest(reviews_of(edited), ids="stable").updated == len(TEXTS)
    mixed.refit()
    assert stored_texts(mixed) == sorted(edited)


@pytest.mark.skipif(
    "GRAPHASPECT_OLD_CLIENTS" not in os.environ, reason=".ci/run installs older DuckDB versions for this"
)
def test_older_duckdb_clients_read_a_text_of_any_length(mixed):
    program = f"""import duckdb, json
store = duckdb.connect('reviews.duckdb', read_only=True)
print(json.dumps([text for text, in store.sql({QUERY!r}).fetchall()]))"""
    for client in Path(os.environ["GRAPHASPECT_OLD_CLIENTS"]).iterdir():
        printed = subprocess.check_output([sys.executable, "-c", program], env=os.environ | {"PYTHONPATH": str(client)})
        assert json.loads(printed) == TEXTS


def test_a_few_long_texts_leave_the_others_compressed(store, without_analysis):
    words, chance = ["room", "staff", "clean", "noisy", "breakfast", "lovely", "the", "was"], random.Random(0)
    texts = [" ".join(chance.choices(words, k=200 if number % 100 else 1000)) for number in range(10_000)]
    store.ingest([{"text": text} for text in texts], preset="hotels")
    assert store.path.stat().st_size < sum(map(len, texts))
