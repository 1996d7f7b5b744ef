"""The page's figures are the command line's, digit for digit: with no filter, and where the page works them out."""

import re
from datetime import date
from urllib.parse import urlencode

import pytest
from report_browser import go, listed, rows, texts, wait_for_charts
from theme_support import themed_store, written

from graphaspect.cli.view_parts import counted, percent

SELECTIONS = [
    {},
    {"stars": "1-2"},
    {"stars": "4"},
    {"since": "2024-03-10", "until": "2024-05-05"},
    {"since": "2025-05-08"},
    {"where": {"country": "it"}},
    {"where": {"country": ""}, "stars": "3-5", "until": "2024-12-31"},
]


def address(selection, **more):
    where = {f"where.{key}": value for key, value in selection.get("where", {}).items()}
    return urlencode({name: value for name, value in selection.items() if name != "where"} | where | more, doseq=True)


def test_the_ranking_is_that_of_rank(inns, inns_page, view):
    page, aspects = view(inns_page), inns.info()["aspects"]
    for selection in SELECTIONS:
        go(page, address(selection, prefer="3 0 1 0 2 5 1"))
        assert rows(page, "#heat-map tbody tr") == [
            [
                "",
                str(row.place),
                f"{'▲' if row.moved > 0 else '▼'}{abs(row.moved)}" if row.moved else "",
                row.name,
                str(row.reviews),
                f"{row.mean_stars:.2f}",
                f"{row.score:.2f}",
                *(f"{row[aspect]:.1f}{'?' * (aspect in row.thin_aspects)}" for aspect in aspects),
            ]
            for row in inns.rank(dict(zip(aspects, [3, 0, 1, 0, 2, 5, 1], strict=True)), **selection)
        ], selection


def labels(page, selector):
    """What the points of a chart say, without their periods."""
    found = page.locator(f"{selector} .spots a").evaluate_all("links => links.map(link => [link.ariaLabel, link.hash])")
    return [(re.search(r"list\.since=([\d-]+)", link)[1], label.partition(": ")[2]) for label, link in found]


def points(trend, count, stars, low, high):
    said = [
        (
            str(one["period"]),
            f"{one[stars]:.1f} stars ({one[low]:.1f} to {one[high]:.1f}), {counted(one[count], 'review')}",
        )
        for one in trend
        if one[count]
    ]
    return said if len(said) > 1 else []


@pytest.mark.parametrize("item", ["Alder", "Birch"])
def test_an_item_has_the_figures_of_show(inns, inns_page, view, item):
    page = view(inns_page)
    for selection in SELECTIONS:
        go(page, address(selection, view="item", item=item))
        shown = inns.show(item, **selection)
        first = shown[0]
        assert texts(page, "#item-facts") == [
            f"{counted(first.reviews, 'review')}, with a mean of {first.mean_stars:.2f} stars"
        ]
        assert texts(page, "#weakest .lead") == (
            [row.aspect.title() for row in shown if row.weakest] or ["Nothing stands out"]
        )
        costs = sorted((row.cost for row in shown if row.cost >= 0.005), reverse=True)
        assert texts(page, "#weakest .bars a") in ([f"{cost:.2f}" for cost in costs], [])
        assert labels(page, "#overall") == points(first.mean_trend, "reviews", "stars", "low", "high")
        for row in (row for row in shown if row.mentions):
            own = f"[data-aspect={row.aspect}]"
            (text,) = texts(page, own)
            assert (
                f"{row.stars:.1f} estimated stars ({row.low:.1f} to {row.high:.1f}), {row.mentions:,} mention" in text
            )
            assert not row.voiced or f"★ {row.mention_stars:.1f}" in text
            assert (
                f"Praised in {row.praised or 'no'} review" in text
                and f"Faulted in {row.faulted or 'no'} review" in text
            )
            trend = points(row.trend, "voiced", "mention_stars", "mention_low", "mention_high")
            assert row.thin or labels(page, own) == trend, (selection, row.aspect)
            if row.weakest and "faulted_share" in row.behind:
                against = f"{percent(row.faulted_share)}, against {percent(row.others_faulted_share)}"
                assert f"{row.faulted} of {row.texts} reviews fault it: {against}" in texts(page, "#weakest")[0]


@pytest.mark.parametrize("item", ["Cedar", None])
def test_what_to_fix_is_the_list_of_themes(inns, inns_page, view, item):
    page = view(inns_page)
    for selection in SELECTIONS:
        go(page, address(selection, view="item", item=item))
        themes = inns.themes(item=item, **selection)
        entries = "#fix .themes > li"
        assert not themes or texts(page, f"{entries} .name a") == [theme.name for theme in themes]
        for theme, text in zip(themes, texts(page, entries), strict=False):
            assert f"−{theme.cost:.3f} ★{counted(theme.reviews, 'review')} ({percent(theme.share)})" in text
            assert not item or f"{percent(theme.others_share)} elsewhere" in text


def compared(found):
    """The cells of each aspect, from the rows of `compare`."""
    cells = {}
    for row in found:
        marks = "?" * row.thin + "▲" * bool(row.above) + "▼" * bool(row.below)
        shares = f"{percent(round(row.praised / row.texts, 6))} praised{percent(row.faulted_share)} faulted"
        cells.setdefault(row.aspect.title(), []).append(f"{row.stars:.1f}{marks}{shares}")
    return cells


def test_items_and_segments_side_by_side_are_those_of_compare(inns, inns_page, view):
    page = view(inns_page)
    page.get_by_label("Compare Cedar").check()
    page.get_by_label("Compare Birch").check()
    page.get_by_role("link", name="Compare 2 items").click()
    page.get_by_label("Add").select_option("Alder")
    cases = [(lambda: None, inns.compare("Cedar", "Birch", "Alder"))]
    cases.append((lambda: page.get_by_label("Remove Cedar").click(), inns.compare("Birch", "Alder")))
    stars = page.get_by_label("Stars", exact=True)
    cases.append((lambda: stars.select_option("1 to 3 stars"), inns.compare("Birch", "Alder", stars="1-3")))
    by = page.get_by_label("What to compare")
    cases.append((lambda: by.select_option("Country"), inns.compare(group="country", stars="1-3")))
    cases.append((lambda: go(page, "view=compare&by=country&item=Alder"), inns.compare(group="country", item="Alder")))
    for step, found in cases:
        step()
        shown = {name: cells for name, *cells in rows(page, "#comparison tbody tr")}
        assert [name.rstrip("×") for name in texts(page, "#comparison thead th")] == [
            *dict.fromkeys(r.name for r in found)
        ]
        expected = {aspect: cells for aspect, cells in compared(found).items() if aspect in shown}
        assert len(expected) >= 5 and {aspect: shown[aspect] for aspect in expected} == expected
    assert "▲" in str([compared(found) for _, found in cases])

    page.locator("#comparison tr", has_text="Service").get_by_text("faulted").last.click()
    assert (
        listed(page) == inns.reviews(item="Alder", where={"country": "it"}, aspect="service", opinion="complaint").total
    )


def test_a_report_on_one_item_of_several_still_sets_it_against_the_others(inns, inns_page, view):
    own, whole = view(inns.report("birch.html", item="Birch")), view(inns_page, "view=item&item=Birch")
    assert own.title() == "Birch" and "at the other items" in texts(own, "#weakest")[0]
    assert texts(own, "#weakest, #fix .themes .note") == texts(whole, "#weakest, #fix .themes .note")


def test_with_hardly_a_theme_what_to_fix_is_the_costliest_aspects(hotels, hotels_page, view):
    shown = [row for item in hotels.rank() for row in hotels.show(item.item_id) if row.aspect == "service"]
    cost, faulted = sum(row.cost * row.reviews for row in shown) / 125, sum(row.faulted for row in shown)
    entry = f"Service−{cost:.2f} ★Faulted in {faulted} reviews"
    assert any(text.startswith(entry) for text in texts(view(hotels_page, "view=item"), "#fix li"))


def test_an_exact_half_is_rounded_as_on_the_command_line(store, cli, view):
    store.ingest(written(["Fine."] * 7, 4) + written(["Good."], 5), preset="hotels")
    page = view(store.report("report.html"))
    assert "4.12" in cli("show").out
    for filters in ("", "stars=4-5"):
        go(page, filters)
        assert "4.12 stars" in texts(page, "#item-facts")[0]


def test_what_changed_is_what_alerts_says_and_its_count_opens_those_reviews(inns, inns_page, view):
    alert = next(alert for alert in inns.alerts(item="Alder") if alert.name == "stale bread")
    page = view(inns_page, "view=item&item=Alder&stars=5")
    entry = page.locator("#changes li", has_text="stale bread")
    assert f"is faulted in {percent(alert.share_lately)} of reviews, which is new" in entry.inner_text()
    assert "“stale bread”: share of reviews" in entry.locator("figcaption").inner_text()
    assert "filters don’t apply" in page.locator("#changes").inner_text()
    entry.get_by_role("link", name=f"{alert.raised_lately} of {alert.reviews_lately} reviews").click()
    assert listed(page) == alert.raised_lately
    go(page, "view=item")
    assert texts(page, "#changes li")[0].startswith("AlderWorse “stale bread”")


def test_an_owner_first_sees_what_to_fix_and_what_changed_above_a_chart_of_that_very_figure(view):
    good = written(["The room was spotless. The staff were rude."] * 40, 4)
    bad = written(["The room was filthy. The staff were wonderful."] * 16, 4, first=date(2024, 2, 10))
    store = themed_store(good + bad, ("rude staff", "service", "complaint", "staff were rude"))
    page = view(store.report("report.html"))
    assert page.title() == "Inn" and page.get_by_role("slider").count() == 0
    tops = [page.locator(panel).bounding_box()["y"] for panel in ("#fix", "#changes", "#weakest")]
    assert tops[0] == tops[1] < tops[2] and texts(page, "#fix .themes .name a")[0] == "rude staff"

    assert texts(page, "#changes .name")[0] == "Worse Cleanliness is faulted in 100% of reviews, up from 0%"
    assert texts(page, "#changes figcaption") == ["Cleanliness: share of reviews that fault it, by week."]
    wait_for_charts(page)
    trend = next(row.trend for row in store.show() if row.aspect == "cleanliness")
    assert page.evaluate("document.querySelector('#changes .plot').data[0].y") == [
        one["faulted_share"] for one in trend
    ]
