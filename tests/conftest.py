"""Shared fixtures: the example reviews in a store, and the command line run in this process."""

import csv
import json
import shutil
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest

import graphaspect
from graphaspect.cli.main import main

EXAMPLE = Path(__file__).parent.parent / "examples" / "hotels.csv"


@dataclass
class Outcome:
    code: int
    out: str
    err: str

    @property
    def rows(self):
        return json.loads(self.out)


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "80")
    for name in ("GRAPHASPECT_STORE", "FORCE_COLOR", "NO_COLOR", "TTY_COMPATIBLE"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture(scope="session", autouse=True)
def without_encoder():
    """Tests run as if the extra `multilingual` weren't installed, but for those in tests/transfer."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("GRAPHASPECT_MODEL", "none")
        yield


@pytest.fixture
def cli(capsys, monkeypatch):
    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["graphaspect", *map(str, arguments)])
        with pytest.raises(SystemExit) as exit:
            main()
        return Outcome(exit.value.code or 0, *capsys.readouterr())

    return run


@pytest.fixture
def without_analysis(monkeypatch):
    """Identity is settled before any analysis, which would triple a test's time."""
    monkeypatch.setattr("graphaspect.pipeline.ingest.analyse", lambda *arguments: (False, []))
    monkeypatch.setattr("graphaspect.pipeline.update.update", lambda *arguments, **options: None)
    monkeypatch.setattr("graphaspect.pipeline.removal.forget_discovered", lambda job: None)


@pytest.fixture
def example_file():
    return EXAMPLE


@pytest.fixture
def example_reviews():
    with EXAMPLE.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


@pytest.fixture(scope="session")
def example_store_file(tmp_path_factory):
    path = tmp_path_factory.mktemp("example") / "reviews.duckdb"
    graphaspect.open(path).ingest(EXAMPLE, preset="hotels")
    return path


@pytest.fixture
def hotels(example_store_file, tmp_path):
    """A copy of the example store, as this folder's default store."""
    return graphaspect.open(shutil.copy(example_store_file, tmp_path))


@pytest.fixture
def store():
    """This folder's default store, not yet created."""
    return graphaspect.open()
