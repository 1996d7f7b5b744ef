"""The manual's examples run, the output that it shows is real, and its links lead somewhere."""

import re
import runpy
import shlex
import shutil
from pathlib import Path

import pytest
import typer

import graphaspect
from graphaspect.cli.main import app

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]
OUTPUTS = runpy.run_path(str(ROOT / "docs" / "outputs.py"))


def blocks(page):
    return re.findall(r"^```(sh|python|sql|toml)\n(.*?)^```", page.read_text("utf-8"), re.DOTALL | re.MULTILINE)


@pytest.fixture(scope="session")
def app_store_file(tmp_path_factory):
    path = tmp_path_factory.mktemp("app") / "reviews.duckdb"
    graphaspect.open(path).ingest(ROOT / "examples" / "app.csv")
    return path


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page)], ids=lambda page: page.name)
def test_a_pages_examples_run(page, cli, app_store_file, example_store_file):
    shutil.copytree(ROOT / "examples", "examples")
    shutil.copy(example_store_file, "hotels.duckdb")
    store, names = graphaspect.open(shutil.copy(app_store_file, "reviews.duckdb")), {}
    for language, code in blocks(page):
        if language == "python":
            exec(code, names)
        elif language == "sql":
            assert store.sql(code) or "predicted_ratings" in code, code  # the example has nothing to train on
        elif language == "toml":
            Path("shown.toml").write_text(code, "utf-8")
            assert cli("ingest", "examples/hotels.csv", "--aspects", "shown.toml", "--store", "shown.duckdb").code == 0
        else:
            for line in re.findall(r"^graphaspect (.*)", code, re.MULTILINE):
                done = cli(*shlex.split(line, comments=True))
                assert done.code == 0, (line, done.err)


@pytest.mark.parametrize("page", OUTPUTS["pages"](), ids=lambda page: page.name)
def test_the_output_that_a_page_shows_is_real(page):
    assert page.read_text("utf-8") == OUTPUTS["with_real_output"](page), "run: python docs/outputs.py"


def test_the_app_example_reads_the_same_in_the_play_consoles_utf_16(store, app_store_file):
    Path("reviews_202506.csv").write_text((ROOT / "examples" / "app.csv").read_text("utf-8"), "utf-16")
    store.ingest("reviews_202506.csv")
    assert store.themes().dicts() == graphaspect.open(app_store_file).themes().dicts() != []


def test_the_commands_of_run_py_work(cli):
    for export, *questions in runpy.run_path(str(ROOT / "run.py"))["EXAMPLES"].values():
        store = Path(export).with_suffix(".duckdb").name
        assert cli("ingest", ROOT / export, "--store", store).code == 0
        for question in questions:
            done = cli(*question.split(), "--store", store)
            assert done.code == 0 and done.out, (question, done.err)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_pages_links_lead_to_files_and_headings(page):
    for target, heading in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        file = page.parent / target if target else page
        assert file.exists(), target
        if heading:
            titles = re.findall(r"^#+ (.*)", file.read_text("utf-8"), re.MULTILINE)
            assert heading in [re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in titles]


@pytest.mark.parametrize("script", ["commands.py", "presets.py"])
def test_a_generated_page_is_current(script):
    generator = runpy.run_path(str(ROOT / "docs" / script))
    assert generator["PAGE"].read_text("utf-8") == generator["page"](), f"run: python docs/{script}"


def test_every_command_has_a_method_of_its_name(store):
    for name, command in typer.main.get_command(app).commands.items():
        for method in [f"{name}_{inner}" for inner in getattr(command, "commands", ())] or [name]:
            assert callable(getattr(store, method))
