"""What reviewers write stays text, and their contact details stay out."""

import pytest
from report_browser import go, slider, text_in, texts, wait_for_charts, wait_until_open
from theme_support import set_themes, themed_store, written

from graphaspect.report.contacts import masked

SCRIPT = "</script><script>ran=1<0</script>"
UNCLOSED = "</script <img src=x onerror=ran=1"  # a sentence with a whole tag is never quoted
MARKUP = "<b>x</b><a href='#y'>y</a>"
HEBREW = "מלון \u202eהעוגן & #?=%"


def test_markup_in_reviews_names_aspects_themes_and_segments_stays_text(store, view, tmp_path):
    aspect, name = "<i>bed</i>&amp;%{x}", f"{SCRIPT}<!--$title"
    (tmp_path / "aspects.toml").write_text(f'[aspects]\n"{aspect}" = ["bed"]\n"{MARKUP}" = ["staff"]\n')
    text = f"The bed was wonderful {UNCLOSED} indeed. The staff were rude."
    values = [SCRIPT, "__proto__", HEBREW]
    reviews = [
        one for item in (name, HEBREW) for value in values for one in written([text], 4, item, **{MARKUP: value})
    ]
    store.ingest(reviews, aspects="aspects.toml", keep=[MARKUP])
    store.topics_fit(seeded=True, sweeps=2, name=MARKUP)
    set_themes(store, (SCRIPT, None, "complaint", "staff were rude"))
    name, other = sorted(row.name for row in store.rank())
    page = view(store.report("report.html", title=SCRIPT))
    assert page.title() == page.locator("h1").inner_text() == SCRIPT and slider(page, aspect).count() == 1

    page.locator("#heat-map").get_by_text(name).click()
    page.locator("#filters").get_by_label(MARKUP).select_option(SCRIPT)
    page.reload()
    wait_until_open(page)
    wait_for_charts(page)
    assert texts(page, "#item h2")[0] == name and texts(page, "#fix .themes .name a")[0] == SCRIPT
    assert SCRIPT in texts(page, "#filter-status")[0] and UNCLOSED in texts(page, ".praise .quote")[0]
    assert aspect in texts(page, "#stars .ytick")
    page.locator("#fix .themes .name a").first.click()
    page.get_by_label("Search these reviews").fill("<img src")
    assert texts(page, ".review .text") == [text] and texts(page, "mark") == ["<img src", "staff were rude"]
    page.get_by_role("button", name="Close").click()

    page.get_by_role("link", name="Clear the filters").click()
    page.get_by_role("link", name="Compare with the leaders").click()
    assert texts(page, "#comparison thead bdi") == [name, other]
    page.get_by_label("What to compare").select_option(MARKUP)
    assert len(texts(page, "#comparison thead bdi")) == 3 and {SCRIPT, "__proto__"} < {*texts(page, "#comparison bdi")}
    page.get_by_role("link", name="Models").click()
    assert MARKUP in texts(page, "#topics h3")[0]
    assert page.evaluate("window.ran") is None
    assert page.locator("svg a, a[href='#y'], img, main script, dialog script").count() == 0


def test_the_policy_blocks_other_scripts_and_other_files(hotels_page, browser):
    hotels_page.with_name("dot.svg").write_text('<svg xmlns="http://www.w3.org/2000/svg"/>')
    with browser.new_context(offline=True) as context:
        page = context.new_page()
        page.goto(hotels_page.as_uri())
        page.evaluate("""() => {
            window.blocked = new Set();
            addEventListener("securitypolicyviolation", (event) => blocked.add(event.effectiveDirective));
            document.body.append(Object.assign(document.createElement("script"), { text: "window.ran = 1" }));
            new Image().src = "dot.svg";
            fetch("dot.svg").catch(() => {});
        }""")
        page.wait_for_function("() => blocked.size === 3")
        assert page.evaluate("[...blocked].sort()") == ["connect-src", "img-src", "script-src-elem"]
        assert page.evaluate("window.ran") is None


def test_contact_details_reach_no_part_of_the_page_and_marks_stay_in_place(view):
    text = "😀 Write to zebedee.awful@bathroom.example or ring +44 20 7946 0958, the staff were rude. Paid $1,299.00."
    reviews = [
        review
        for item in ("Inn", "yolanda@example.org")
        for agent in ("xavier@example.org", "202-555-0147", "Front desk")
        for review in written([text] * 2, 1, item, agent=agent)
    ]
    names = ["ring 20 7946 0958", "write to zebedee"]
    store = themed_store(
        reviews, *((name, "service", "complaint", "staff were rude") for name in names), keep=["agent"]
    )
    store.topics_fit(topics=2, sweeps=2)
    set_themes(store, *((name, "service", "complaint", "staff were rude") for name in names))
    path = store.report("report.html")
    everything = text_in(path).lower()
    assert [word for word in ("zebedee", "yolanda", "xavier", "awful", " 7946", "555-0147") if word in everything] == []

    page = view(path, "view=item&item=Inn")
    page.locator("#fix .themes .name a").first.click()
    hidden = f"😀 Write to {'•' * 30} or ring {'•' * 16}, the staff were rude. Paid $1,299.00."
    assert set(texts(page, ".review .text")) == {hidden} and set(texts(page, "mark")) == {"staff were rude"}
    go(page, "view=compare&by=agent")
    assert sorted(texts(page, "#comparison thead bdi")) == ["Front desk", "•" * 12, "•" * 18]


def test_right_to_left_and_unspaced_scripts_are_shown_and_searched_as_written(store, view):
    arabic, chinese = "الغرفة نظيفة جدا والموظفون رائعون، اتصل ٠٥٠١٢٣٤٥٦٧", "𠮷野家附近的房间很干净，服务也很好。"
    store.ingest(written([arabic, chinese, "The room was lovely."], 5), preset="hotels")
    page = view(store.report("report.html"), "list=reviews")
    assert texts(page, ".review .text")[1:] == [chinese, arabic[:-10] + "•" * 10]
    directions = page.locator(".review .text").evaluate_all("all => all.map(one => getComputedStyle(one).direction)")
    assert directions == ["ltr", "ltr", "rtl"]
    for search in ("房间", "نظيفة", "𠮷"):
        page.get_by_label("Search these reviews").fill(search)
        assert texts(page, "mark") == [search]


@pytest.mark.parametrize(
    "marked",
    [
        "Mail [jo.ann+spa@mail.example.co.uk].",
        "[josé@exämple.org], [jo (at) example (dot) com] or [JO[at]example.com]",
        "请发邮件到[li@example.cn]谢谢，电话[13800138000]。",
        "Call [+1 (202) 555-0147], [(202) 555-0147] or [202.555.0147].",
        "Desk ([202-555-0147]), or [1-800-555-0147]",
        "[020 7946 0958] / mobile [07700900123]",
        "Tél. [06.12.34.56.78] ou [06 12 34 56 78] ou [01 02 03 04 05]",
        "Unter [030/1234567] oder [+49 (0)30 123456-78]",
        "[+7 912 345-67-89] и [8 (912) 345-10-11]",
        "[98765 43210] and [(11) 91234-5678] and [612 345 678]",
        "Ask for [555-0147]. My phone number is [22 33 44 55].",
        "On 2024-03-15 [202-555-0147] rang.",
        "It was [202-555-0147]. 5 stars.",
        "[０３－１２３４－５６７８]、[۰۹۱۲۳۴۵۶۷۸۹]",
        "We stayed 2024-03-15, 15.03.2024, 3/15/24 and 15 03 2024.",
        "From 01.02.2024 10:30 to 01/02/2024-05/02/2024, or 01.02.24-05.02.24, or 20240315.",
        "I called in 2019 2020 2021, and in 2007-2008.",
        "It cost $1,299.00, 1.250.000.000, 125 500 750 VND, Rp 123456789, €1 234 567,89 and 150000000.",
        "Version 10.0.19045.3803, v2024.10.15.1234, 120.0.6099.109 and build 1234567890.",
        "Rooms were 500-1000 or 999-1299 a night, open 10.30-11.30, rated 10/10 10/10 10/10.",
        "Room numbers 3206-3210 face latitude 41.40755462473369. See /?find=[jo%40example.org]",
        "Count 1 2 3 4 5 6 7 8 9 10, order 1234567, meet @ 5pm, @hotel.front is good, 2@3.50 each.",
    ],
)
def test_addresses_and_phone_numbers_are_masked_but_no_date_price_or_version(marked):
    """What is to be masked stands in square brackets."""
    parts = marked.replace("[at]", "\0").replace("]", "[").split("[")
    parts = [part.replace("\0", "[at]") for part in parts]
    assert masked("".join(parts)) == "".join("•" * len(part) if place % 2 else part for place, part in enumerate(parts))
