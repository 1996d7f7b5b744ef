"""The ranking, and the address that holds the whole view."""

import random

import pytest
from report_browser import go, order, rows, slider, texts, wait_for_charts, wait_until_open


def ranked(store, prefer=None, **selection):
    return [row.item_id for row in store.rank(prefer, **selection)]


def test_a_chooser_first_sees_the_ranking_and_moves_a_slider_by_keyboard(hotels, hotels_page, view):
    page, prefer = view(hotels_page), dict.fromkeys(hotels.info()["aspects"], 1)
    assert texts(page, "main > section:visible h2") == ["Which suits you?"]
    assert order(page) == ranked(hotels)

    page.get_by_role("button", name="Only cleanliness").focus()
    page.keyboard.press("Tab")
    page.keyboard.press("End")
    assert order(page) == ranked(hotels, prefer | {"cleanliness": 5}) != ranked(hotels)

    page.get_by_role("button", name="Reset").press("Enter")
    assert texts(page, ".slider .share")[0] == "14%" and order(page) == ranked(hotels)


def test_one_click_makes_one_aspect_the_only_one_and_all_at_zero_count_alike(hotels, hotels_page, view):
    page = view(hotels_page)
    page.get_by_role("button", name="Only food").click()
    assert order(page) == ranked(hotels, {"food": 1}) != ranked(hotels)
    slider(page, "food").fill("0")
    assert order(page) == ranked(hotels) and "count alike" in page.locator("#leader").inner_text()


def test_any_priorities_give_the_order_of_rank_with_its_ties(store, view, example_reviews):
    chance = random.Random(7)
    # JavaScript would sort the emoji before the wide letter, and a locale would put "a" before "B".
    twins = [{"item": item, "rating": 4} for item in ("a", "B", "10", "9", "😀", "Ａ")]
    store.ingest([*({**review, "item": f"h{chance.randrange(40)}"} for review in example_reviews), *twins])
    page, aspects = view(store.report("report.html")), store.info()["aspects"]
    for stars in (None, None, "4-5", "1-4"):
        prefer = {aspect: chance.randrange(6) for aspect in aspects}
        go(page, f"stars={stars}")
        for aspect, priority in prefer.items():
            slider(page, aspect).fill(str(priority))
        assert order(page) == ranked(store, prefer, stars=stars)

    go(page, "view=item")
    page.get_by_label("Open an item").fill("H7")
    page.keyboard.press("Enter")
    assert texts(page, "#item h2")[0] == "h7"
    page.get_by_label("Open an item").fill("tea")
    page.keyboard.press("Enter")
    assert texts(page, "#item [role=status]") == ["Nothing has such a name."]


@pytest.mark.parametrize("prefer", [{"Room": 0.25, "food": 0.7}, {"value": 80, "food": 20}])
def test_the_sliders_start_at_the_given_priorities(hotels, view, prefer):
    shown = rows(view(hotels.report("report.html", prefer=prefer)), "#heat-map tbody tr")
    assert [(row[3], row[6]) for row in shown] == [(row.name, f"{row.score:.2f}") for row in hotels.rank(prefer)]


def test_typing_a_name_keeps_places_and_enter_opens_the_item(store, view):
    store.ingest([{"item": f"Café {n}", "text": "Good coffee.", "rating": 1 if n == 1 else 5} for n in range(20)])
    page = view(store.report("report.html"))
    search = page.get_by_label("Find an item by name")
    search.fill("tea")
    search.press("Enter")
    assert page.locator("#leader").inner_text() == "No item has such a name."
    search.fill("CAFE 1")
    assert (order(page)[-1], texts(page, "td.place")[-1], len(order(page))) == ("Café 1", "20", 11)
    search.press("Enter")
    assert page.locator(":focus").inner_text() == "Café 1" and not page.locator("#ranking").is_visible()


def what_is_shown(page):
    """The values of the controls that can be seen, and the text."""
    wait_for_charts(page)
    values = "controls => controls.map(one => one.type === 'checkbox' ? one.checked : one.value)"
    return (
        page.locator(":is(input, select):visible").evaluate_all(values) + page.locator("body").inner_text().splitlines()
    )


def test_a_reload_a_copied_address_back_and_forward_all_restore_controls_and_view_together(inns_page, view):
    page = view(inns_page)
    steps = [
        lambda: [slider(page, "room").fill(priority) for priority in "234"],  # one drag is one step
        lambda: page.get_by_label("Stars", exact=True).select_option("1 to 3 stars"),
        lambda: page.get_by_label("Country").select_option("fr"),
        lambda: page.get_by_label("Period").select_option("2024"),
        lambda: page.get_by_label("Compare Birch").check(),
        lambda: page.get_by_label("Find an item by name").press_sequentially("bir"),
        lambda: page.keyboard.press("Enter"),
        lambda: page.locator("#weakest a").first.click(),
        lambda: page.get_by_label("Search these reviews").press_sequentially("carpet"),
    ]
    seen = [what_is_shown(page)]
    for step in steps:
        step()
        seen.append(what_is_shown(page))
        assert seen[-1] != seen[-2]

    assert what_is_shown(view(inns_page, page.url.partition("#")[2])) == seen[-1]
    page.reload()
    wait_until_open(page)
    for earlier in reversed(seen[1:]):
        assert what_is_shown(page) == earlier
        page.go_back()
    for later in seen[:-1]:
        assert what_is_shown(page) == later
        page.go_forward()


def test_what_an_address_gets_wrong_is_ignored(inns_page, view):
    page = view(inns_page)
    plain = what_is_shown(page)
    go(page, "view=constructor&item=x&prefer=1+-2&since=2024-13-45&stars=9&where.country=%E0&page=x&by=y&compare=z")
    assert what_is_shown(page) == plain
    go(page, "since=2031-01-01")
    assert page.locator("#leader").inner_text() == "No review passes these filters."
    for address in ("view=item", "view=item&item=Alder", "view=compare", "view=compare&by=country"):
        go(page, f"{address}&since=2031-01-01")
        assert "passes" in page.locator("main > section:visible").inner_text()
