"""The page on a phone, in the dark, on paper, and with little to show."""

import pytest
from report_browser import go, order, texts, wait_for_charts

from graphaspect.report import contents

VIEWS = ["view=ranking", "view=item", "view=item&item=Alder", "view=compare", "view=compare&by=country", "view=about"]


def test_nothing_is_wider_than_a_small_phone_and_the_column_headings_stay_in_sight(store, view, example_reviews):
    names = (review["item"].replace(" ", "") * 6 + str(place % 2) for place, review in enumerate(example_reviews))
    store.ingest([{**review, "item": name} for review, name in zip(example_reviews, names, strict=True)])
    page = view(store.report("report.html"), width=320)
    item = order(page)[0]
    for address in ("view=about", "view=item", f"view=item&item={item}", "view=compare", "view=ranking"):
        go(page, address)
        wait_for_charts(page)
        assert page.evaluate("document.documentElement.scrollWidth") == 320, address
    for address, table in (("view=ranking", "#heat-map"), ("view=compare", "#comparison")):
        go(page, address)
        page.locator(f"{table} tbody tr").nth(6).evaluate("row => row.scrollIntoView()")
        assert page.locator(f"{table} tbody").bounding_box()["y"] < 0
        assert page.locator(f"{table} thead").bounding_box()["y"] == pytest.approx(0, abs=1)


def lightness(page, selector, style):
    colour = page.locator(selector).first.evaluate("(node, style) => getComputedStyle(node)[style]", style)
    return sum(map(float, colour.partition("(")[2].rstrip(")").split(",")[:3])) / 3 / 255


def test_the_page_and_its_charts_follow_dark_mode_but_print_light(inns_page, view):
    page = view(inns_page, "view=item&item=Alder", color_scheme="dark")
    wait_for_charts(page)
    parts = [("#fix", "backgroundColor"), ("#fix", "color"), (".plot .xtick text", "fill")]
    assert [lightness(page, *part) > 0.5 for part in parts] == [False, True, True]
    for media in ({"media": "print"}, {"media": "screen", "color_scheme": "light"}):
        page.emulate_media(**media)
        assert [lightness(page, *part) > 0.5 for part in parts] == [True, False, False]


def test_in_print_charts_stay_within_their_panels_and_headings_with_their_text(inns_page, view):
    page = view(inns_page, "view=item&item=Alder")
    wait_for_charts(page)
    page.emulate_media(media="print")
    page.set_viewport_size({"width": 700, "height": 1000})
    spills = page.locator(".plot .cartesianlayer").evaluate_all("""drawings => drawings.map((drawing) => {
        const [inner, outer] = [drawing, drawing.closest(".panel")].map((node) => node.getBoundingClientRect());
        return inner.width < 100 || inner.right > outer.right || inner.bottom > outer.bottom;
    })""")
    assert len(spills) > 5 and not any(spills)
    breaks = page.locator("#item :is(h2, h3, h4)").evaluate_all(
        "all => all.map(one => getComputedStyle(one).breakAfter)"
    )
    assert set(breaks) == {"avoid"} and page.locator("nav, #filters").locator("visible=true").count() == 0


def test_topics_and_errors_are_shown_once_their_models_exist(store, hotels_page, view, example_reviews):
    assert "Models" not in texts(view(hotels_page), "nav a")
    store.ingest([{**review, "rating_service": review["rating"]} for review in example_reviews], preset="hotels")
    topics = store.topics_fit(topics=3, sweeps=5)
    store.ranker_train(ngrams=True)
    page = view(store.report("report.html"), "view=models")
    wait_for_charts(page)
    assert all(", ".join(topic.words[:8]) in page.locator("#topics").inner_text() for topic in topics)
    (loss,) = (row.loss for row in store.evaluate() if row.model == "ngrams")
    assert f"Off by {loss:.2f} stars" in page.locator("#errors .panel", has_text="ngrams").inner_text()


@pytest.mark.parametrize(
    "reviews",
    [
        [{"item": "Alder", "text": "The room was lovely."}, {"item": "b", "text": "Rude staff."}],
        [{"item": "Alder", "text": "", "rating": 5}, {"item": "b", "text": "Hm", "rating": 1}],
        [{"item": "Alder", "text": "Lovely room.", "rating": 5, "date": "2025-01-01"}],
    ],
    ids=["no stars", "no aspect", "one review"],
)
def test_a_store_with_little_in_it_reads_cleanly(store, view, reviews):
    store.ingest(reviews, preset="hotels")
    page = view(store.report("report.html"))
    for address in [*VIEWS, *(f"{one}&stars=1-5" for one in VIEWS), "list=reviews"]:
        go(page, address)
        text = page.locator("body").inner_text()
        assert not any(word in text for word in ("NaN", "undefined", "null", "Infinity", "Invalid", "[object")), address


def test_an_item_whose_changes_did_not_fit_says_so_and_keeps_its_figures(inns, inns_page, view, monkeypatch):
    monkeypatch.setattr(contents, "MOST_DETAILED_CELLS", 7)
    page, whole = (view(path, "view=item&item=Birch") for path in (inns.report("report.html"), inns_page))
    assert "left out" in texts(page, "#changes")[0] and texts(page, "#weakest") == texts(whole, "#weakest")
    page.get_by_role("link", name="About").click()
    assert "The changes and quotes of 2 of the 3 items" in texts(page, "#left-out")[0]
