"""The report as a file: where it may go, what it holds and how large it gets."""

import errno
import shutil
from pathlib import Path

import pytest
from report_browser import data_in

import graphaspect
from graphaspect.report import contents


def test_the_command_and_the_api_write_the_same_page(cli, hotels):
    outcome = cli("report", "a.html", "--prefer", "room=3,value=1", "--title", "Our shortlist")
    assert (outcome.code, outcome.out) == (0, "") and "a.html" in outcome.err
    path = hotels.report("b.HTM", prefer={"room": 3, "value": 1}, title="Our shortlist")
    assert path == Path("b.HTM").resolve()
    assert path.read_bytes() == Path("a.html").read_bytes()


def test_the_page_names_no_author_and_no_path(store, tmp_path):
    store.ingest([{"item": "a", "author": "Quillon Vask", "text": "The room was really lovely.", "rating": 5}])
    page = store.report("report.html").read_text("utf-8")
    assert "really lovely" in page and "Quillon" not in page and tmp_path.name not in page


def test_items_that_share_a_name_are_told_apart(store):
    store.ingest([{"item_id": item_id, "item_name": "Ibis", "text": "Fine room.", "rating": 4} for item_id in "ab"])
    assert [item["name"] for item in data_in(store.report("report.html"))["items"]] == ["Ibis (a)", "Ibis (b)"]


@pytest.mark.parametrize("name", ["reviews.duckdb", "notes.txt", "report", "-"])
def test_a_name_that_is_not_html_is_refused(cli, hotels, name):
    Path("notes.txt").write_text("<keep>")
    before = {file: file.read_bytes() for file in Path().iterdir()}
    outcome = cli("report", name)
    assert outcome.code == 2 and "report.html" in outcome.err
    assert {file: file.read_bytes() for file in Path().iterdir()} == before


def test_the_store_is_not_overwritten_under_an_html_name(cli, hotels):
    Path("link.html").symlink_to(hotels.path)
    shutil.copy(hotels.path, "store.html")
    assert "the store itself" in cli("report", "link.html").err
    assert "the store itself" in cli("report", "store.html", "--store", "store.html").err
    assert "not an HTML file" in cli("report", "store.html").err
    assert graphaspect.open("store.html").rank() == hotels.rank()


def test_a_folder_or_a_missing_folder_gets_a_plain_message(cli, hotels):
    Path("folder.html").mkdir()
    for name, message in (("folder.html", "not an HTML file"), ("no/report.html", "There is no folder")):
        outcome = cli("report", name)
        assert outcome.code == 1 and message in outcome.err


def test_an_earlier_report_is_replaced_through_its_link_and_keeps_its_permissions(hotels):
    hotels.report("report.html", title="Old").chmod(0o600)
    Path("latest.html").symlink_to("report.html")
    hotels.report("latest.html", title="New")
    assert data_in("report.html")["title"] == "New"
    assert Path("latest.html").is_symlink() and Path("report.html").stat().st_mode & 0o777 == 0o600


def test_a_failed_write_leaves_the_earlier_report_and_nothing_else(cli, hotels, monkeypatch):
    def fill_the_disk(path, content):
        path.write_text("half")
        raise OSError(errno.ENOSPC, "No space left on device")

    before = hotels.report("report.html").read_bytes()
    monkeypatch.setattr(Path, "write_bytes", fill_the_disk)
    outcome = cli("report", "report.html")
    assert outcome.code == 1 and "No space left" in outcome.err
    assert Path("report.html").read_bytes() == before
    assert {file.name for file in Path().iterdir()} == {"report.html", "reviews.duckdb"}


def test_wrong_priorities_and_an_empty_store_write_nothing(cli, hotels):
    outcome = cli("report", "report.html", "--prefer", "pool=2")
    assert outcome.code == 2 and "There is no aspect 'pool'" in outcome.err
    hotels.remove(item=[row.item_id for row in hotels.rank()])
    outcome = cli("report", "report.html")
    assert outcome.code == 1 and "no reviews" in outcome.err
    assert not Path("report.html").exists()


def test_a_store_too_large_for_a_page_keeps_its_leaders_and_says_what_it_left_out(store, example_reviews, monkeypatch):
    copies = [{**review, "item": f"{review['item']} {copy}"} for copy in range(3) for review in example_reviews]
    singles = [{**review, "item": f"{review['id']} {copy}"} for copy in range(10) for review in example_reviews]
    store.ingest(copies + singles, preset="hotels")
    whole = store.report("report.html")
    assert all("detail" in item for item in data_in(whole)["items"])

    limit = whole.read_bytes().index(b'"items":[') + whole.stat().st_size - whole.read_bytes().index(b'"left_out":')
    monkeypatch.setattr(contents, "MOST_BYTES", limit + 200_000)
    monkeypatch.setattr(contents, "MOST_RANKING_BYTES", 120_000)
    cut = store.report("report.html")
    data = data_in(cut)
    kept, detailed = data["items"], {item["id"] for item in data["items"] if "detail" in item}
    assert cut.stat().st_size < contents.MOST_BYTES + 2000  # the notes themselves come on top
    assert 0 < len(detailed) < len(kept) < 1274
    assert {store.rank()[0].item_id, "Larkspur House 0"} <= detailed
    assert data["left_out"][0].startswith(f"{1274 - len(kept):,} of the 1,274 items")
    assert data["left_out"][1].startswith(f"The trends and quotes of {1274 - len(detailed):,} of")
