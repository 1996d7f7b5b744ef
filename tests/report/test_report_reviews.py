"""From any figure to the reviews behind it."""

import re
from collections import Counter

import pytest
from report_browser import data_in, go, listed, texts
from theme_support import written

from graphaspect.report import contents, held_reviews

# Follows each link that states a number of reviews, and gives that number with the list's own.
FOLLOW_COUNTS = r"""() => {
    const links = [...document.querySelectorAll("main > section:not([hidden]) a[href*='list=']:not(.quote a)")];
    const stated = (link) => link.matches(".words a, .figure a:not([href*=starred])")
        ? /(\d+)$/.exec(link.textContent)
        : /(\d+)(?: of \d+)? (?:sampled )?(?:review|mention|with|in a)|×(\d+)/.exec(link.ariaLabel ?? link.textContent);
    return links.filter(stated).map((link) => {
        history.replaceState(null, "", link.hash);
        dispatchEvent(new PopStateEvent("popstate"));
        const [, count, times] = stated(link);
        return [Number(count ?? times), document.querySelector("#reader-count").textContent, link.hash];
    });
}"""


def cards(page):
    """The title, the text and the marked words of each review in the open list."""
    return page.locator(".review").evaluate_all("""cards => cards.map(card => [
        card.querySelector("h3")?.textContent ?? null, card.querySelector(".text")?.textContent ?? null,
        [...card.querySelectorAll("mark")].map(mark => mark.textContent)])""")


@pytest.mark.parametrize("address", ["", "view=item", "view=item&item=Alder", "view=item&item=Birch&stars=1-3"])
def test_every_count_opens_as_many_reviews_as_it_says(inns_page, view, address):
    found = view(inns_page, address).evaluate(FOLLOW_COUNTS)
    assert len(found) >= (3 if not address else 25)
    assert [link for stated, said, link in found if not said.startswith(f"{stated} review")] == []


def test_a_list_has_the_reviews_and_the_marks_of_the_reviews_command_past_any_emoji(inns, inns_page, view):
    page = view(inns_page)
    openings = [
        ("#heat-map tr[data-item=Birch] .stars a >> nth=0", {"item": "Birch", "aspect": "cleanliness"}),
        ("#fix >> text=cold shower", {"item": "Birch", "theme": "cold shower"}),
        ("[data-aspect=service] .praise h4 a", {"item": "Birch", "aspect": "service", "opinion": "praise"}),
        ("#overall .spots a >> nth=1", {"item": "Birch", "since": "2024-01", "until": "2024-03", "stars": "1-5"}),
    ]
    for selector, wanted in openings:
        page.locator(selector).click()
        for search in (None, "zurich", "🚆 FROM", "(.*"):
            page.get_by_label("Search these reviews").fill(search or "")
            while page.locator("#reader-more").is_visible():
                page.locator("#reader-more").click()
            found = inns.reviews(**wanted, search=search)
            assert listed(page) == found.total and (found.total or search == "(.*")
            assert cards(page) == [[row.title, row.text, [mark["words"] for mark in row.marks]] for row in found]
        page.get_by_role("button", name="Close").click()
        go(page, "view=item&item=Birch")


def test_a_quote_opens_its_whole_review_and_escape_leads_back(hotels_page, view, example_reviews):
    page = view(hotels_page)
    page.get_by_role("link", name="The Ropeworks").press("Enter")
    quotes = page.locator("#item .quote a")
    assert quotes.count() > 5
    for quote in (quotes.first, quotes.last):
        said = quote.inner_text().strip("“”")
        quote.press("Enter")
        title, text, marks = cards(page)[0]
        assert ("The Ropeworks", title, text) in [(row["item"], row["title"], row["text"]) for row in example_reviews]
        assert said in f"{title} {text}" and marks
        page.keyboard.press("Escape")
        page.wait_for_function("() => !location.hash.includes('list')")
        assert page.locator(":focus").inner_text().strip("“”") == said


def test_a_long_review_shows_its_matching_sentence_and_unfolds(store, view):
    text = "We came by train. " * 30 + "Then the staff were rude. " + "We left by bus. " * 30 + "The end."
    store.ingest(written([text], 2), preset="hotels")
    page = view(store.report("report.html"))
    page.locator("#weakest a").first.click()
    assert texts(page, ".review .text") == ["… Then the staff were rude. …"]
    page.get_by_role("button", name="Read the whole review").click()
    assert texts(page, ".review .text") == [text] and "rude" in texts(page, "mark")[0]


def test_low_star_reviews_that_match_no_aspect_are_counted_and_open_with_the_unread_ones(store, view):
    polish = "Obsługa była bardzo nieuprzejma, a w pokoju przez całą noc było zimno i głośno."
    vague = written(["Never again, believe me.", "Do not go there."], 1) + written(["Just go there."], 5)
    store.ingest(
        written(["The room was lovely."] * 30, 5) + vague + written([polish], 2) + written([""], 1), preset="hotels"
    )
    page = view(store.report("report.html"))
    assert texts(page, "#unmatched a") == ["4 reviews", "3 with 1 or 2 stars", "1 in a language that wasn’t read"]
    page.get_by_role("link", name="3 with 1 or 2 stars").click()
    assert sorted(texts(page, ".review .text")) == ["Do not go there.", "Never again, believe me.", polish]
    page.get_by_role("button", name="Close").click()
    page.get_by_label("Language").select_option("Polish")
    assert texts(page, "#item-facts") == ["1 review, with a mean of 2.00 stars"]
    shown = page.inner_text("#item")
    assert "no review here is in a language that was read" in shown
    assert not any(claim in shown for claim in ("No review faults", "Nothing stands out", "Not mentioned"))


def test_the_word_graph_is_the_items_own_parts_praise_from_complaint_and_leads_to_sentences(inns_page, view):
    page = view(inns_page, "view=item&item=Cedar")
    assert "filthy" not in texts(page, ".words.complaint bdi")
    page.get_by_label("Open an item").select_option("Birch")
    praise, faults = texts(page, ".words.praise bdi"), texts(page, ".words.complaint bdi")
    assert {"wonderful", "lovely"} <= set(praise) and {"filthy", "rude"} <= set(faults) and not {*praise} & {*faults}
    assert page.locator(".lines path").count() >= len(praise) + len(faults)
    looks = page.locator(".key .shape").evaluate_all("marks => marks.map(mark => [mark.textContent, mark.style.color])")
    assert len(looks) == len(dict(looks)) == len({colour for _, colour in looks}) > 3

    page.locator(".words.complaint").get_by_text("filthy").click()
    assert all("The carpet was filthy." in text and marks == ["filthy"] for _, text, marks in cards(page))
    assert listed(page) > 20


@pytest.fixture(scope="module")
def sampled_page(inns, inns_page):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(contents, "MOST_BYTES", inns_page.stat().st_size - 20_000)
        patch.setattr(held_reviews, "PILOT", 50)
        path = inns.report(inns_page.with_name("sampled.html"))
        assert contents.MOST_BYTES - 8000 < path.stat().st_size <= contents.MOST_BYTES
    return path


def test_a_sample_is_fair_to_each_item_and_the_figures_stay_the_stores(inns, inns_page, sampled_page, view):
    page, held = view(sampled_page), data_in(sampled_page)["summary"]["held"]
    assert 50 < held < 350 and f"the text of only {held}, drawn at random" in texts(page, "#summary")[0]
    assert texts(page, "#heat-map") == texts(view(inns_page), "#heat-map")
    for item, reviews in Counter(row.item_id for row in inns.reviews()).items():
        page.locator(f"[data-item={item}] .figure a").first.click()
        stated, own = map(int, re.findall(r"\d+", texts(page, "#reader-count")[0]))
        assert stated == reviews and own == pytest.approx(reviews * held / 420, abs=1.5)
        page.get_by_role("button", name="Close").click()


def test_a_samples_count_is_never_passed_off_as_the_stores(sampled_page, view):
    page = view(sampled_page, "view=item&item=Alder")
    for stated, said, link in page.evaluate(FOLLOW_COUNTS):
        is_word = "list.word" in link or "list.subject" in link
        assert said.startswith(f"{stated} sampled review") if is_word else re.match(f"{stated} reviews? in all", said)
    assert "sampled reviews" in texts(page, "#words .note")[0]

    go(page, "view=item&item=Alder&stars=1-3")
    assert "figures come from this page’s sample" in texts(page, "#filter-status")[0]
    assert not re.search(
        r"\d (review|mention(?! stars))", " ".join(texts(page, "#item-facts, #fix, #weakest, .aspect"))
    )
    go(page, "view=compare&by=country")
    assert "Sampled reviews" in texts(page, "#comparison")[0] and "this page’s sample" in texts(page, "#compare")[0]
    go(page, "view=item&list=reviews&list.opinion=complaint&list.review=absent")
    assert "own review is not in this page" in texts(page, "#reader-sample")[0]
