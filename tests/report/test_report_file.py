"""The report as a file: where it may go, what it holds and how large it gets."""

import errno
import shutil
from pathlib import Path

import pytest
from report_browser import data_in, text_in

import graphaspect
from graphaspect.report import contents, items, packing
from graphaspect.report.names import TITLE, title_of


def test_the_command_and_the_api_write_the_same_page(cli, hotels):
    outcome = cli("report", "a.html", "--prefer", "room=3,value=1", "--title", "Our shortlist")
    assert (outcome.code, outcome.out) == (0, "") and "a.html" in outcome.err
    path = hotels.report("b.HTM", prefer={"room": 3, "value": 1}, title="Our shortlist")
    assert path == Path("b.HTM").resolve()
    assert path.read_bytes() == Path("a.html").read_bytes()


def test_a_page_deflated_in_other_pieces_holds_the_same(hotels, monkeypatch):
    whole = text_in(hotels.report("whole.html"))
    monkeypatch.setattr(packing, "PIECE_BYTES", 999)
    assert text_in(hotels.report("pieces.html")) == whole
    assert Path("pieces.html").read_bytes() != Path("whole.html").read_bytes()


def test_the_page_names_no_author_and_no_path_even_in_a_kept_column(store, tmp_path):
    reviews = [{"author": f"Quillon {n}", "text": "The room was really lovely.", "rating": 5} for n in "AB"]
    store.ingest([review | {"badge": review["author"]} for review in reviews], item="a", keep=["badge"])
    path = store.report("report.html")
    page = path.read_text("utf-8") + text_in(path)
    assert "really lovely" in page and "Quillon" not in page and tmp_path.name not in page


def test_the_page_carries_plotlys_licence(hotels_page):
    page = hotels_page.read_text("utf-8")
    assert "Plotly, Inc." in page and "Permission is hereby granted" in page and "WITHOUT WARRANTY OF ANY KIND" in page


def test_a_selection_of_items_leaves_out_the_others_and_their_words(cli, hotels):
    assert cli("report", "two.html", "--item", "Larkspur House", "--item", "the ropeworks", "--stars", "4-5").code == 0
    chosen = {"item": ["Larkspur House", "The Ropeworks"], "stars": "4-5"}
    assert hotels.report("same.html", **chosen).read_bytes() == Path("two.html").read_bytes()
    data = data_in("two.html")
    assert [item["name"] for item in data["items"]] == chosen["item"] and "Regent" not in text_in("two.html")
    assert data["summary"]["held"] == hotels.reviews(**chosen).total and data["summary"]["selection"] == "4 to 5 stars"


@pytest.mark.parametrize(
    ("name", "from_column", "title"),
    [
        ("google_play_scraper", False, TITLE),
        ("My Reviews (2)", False, TITLE),
        ("anchor", False, TITLE),
        ("Sheet1", False, TITLE),
        ("The Anchor", False, "The Anchor"),
        ("anchor_app", True, "anchor_app"),
    ],
)
def test_a_page_about_one_item_has_its_name_unless_that_is_a_files(name, from_column, title):
    assert title_of(name, from_column) == title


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
    singles = [{**review, "item": f"{review['id']} {copy}"} for copy in range(2) for review in example_reviews]
    store.ingest(example_reviews + singles, preset="hotels")
    monkeypatch.setattr(contents, "MOST_BYTES", store.report("report.html").stat().st_size - 50_000)
    monkeypatch.setattr(contents, "MOST_FIGURE_BYTES", 25_000)
    monkeypatch.setattr(items, "MOST_CELLS", 700)
    cut = store.report("report.html")
    data = data_in(cut)
    assert cut.stat().st_size <= contents.MOST_BYTES
    assert {store.rank()[0].item_id, "Larkspur House"} <= {item["id"] for item in data["items"]}
    assert data["leftOut"][0].startswith("158 of the 258 items")
    assert data["leftOut"][1].startswith("The changes and quotes of")
    assert data["leftOut"][2].startswith(f"The text of {375 - data['summary']['held']} of the 375 reviews")
