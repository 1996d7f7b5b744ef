"""themes, and the themes in show, the report and ingest, on stores whose right answers are plain."""

import random
from datetime import date
from pathlib import Path

import pytest
from theme_support import set_themes, themed_store, written

from graphaspect import GraphAspectError
from graphaspect.insights import theme_digest

COLD, RUDE, LIFT = "The shower was cold and terrible.", "The staff were rude.", "We took the stairs, with no lift."
KIND, PLAIN = "The staff were wonderful.", "We came by train."
THEMES = [
    ("cold shower", "room", "complaint", "shower was cold"),
    ("rude staff", "service", "complaint", "staff were rude"),
    ("no lift", None, "complaint", "no lift"),
    ("kind staff", "service", "praise", "staff were wonderful"),
]


def by_name(rows):
    return {row.name: row for row in rows}


def mixed(text, raising, size, **fields):
    """Reviews of which so many, evenly spread in time, have the text."""
    return written([text if number * raising % size < raising else PLAIN for number in range(size)], 2, **fields)


@pytest.fixture
def inn():
    reviews = written([COLD, f"{COLD} Again the shower was cold."], 1) + written([RUDE] * 3, 4) + written([LIFT], 3)
    return themed_store(reviews + written([KIND, KIND, f"{KIND} {RUDE}", ""], 5), *THEMES)


def test_complaints_come_costliest_first_with_their_reviews_share_and_stars_lost(inn):
    rows = inn.themes()
    assert [(row.name, row.aspect, row.reviews, row.texts) for row in rows] == [
        ("cold shower", "room", 2, 9),
        ("rude staff", "service", 4, 9),
        ("no lift", None, 1, 9),
    ]
    assert [row.cost for row in rows] == pytest.approx([8 / 10, 3 / 10, 2 / 10])
    assert all(0 < row.cost_low < row.cost < row.cost_high and row.share == round(row.reviews / 9, 6) for row in rows)
    assert [row.quote for row in rows] == [COLD, RUDE, LIFT]


def test_options_choose_the_aspect_the_opinion_and_the_number(inn):
    assert [row.name for row in inn.themes(aspect="Service")] == ["rude staff"]
    assert [(row.name, row.reviews, row.cost) for row in inn.themes(praise=True)] == [("kind staff", 3, None)]
    assert (inn.themes(top=1).tuples, inn.themes(top=1).total) == (inn.themes().tuples[:1], 3)
    assert inn.themes(aspect="room")[0] == inn.themes()[0]
    assert inn.themes(quotes=False).tuples == [(*row[:-3], None, None, None) for row in inn.themes()]
    assert "no theme of complaint about food" in inn.themes(aspect="food").notes[0]
    with pytest.raises(GraphAspectError, match="The aspects are"):
        inn.themes(aspect="pool")


def test_a_theme_that_is_all_of_an_aspects_complaints_costs_what_the_aspect_does():
    rated = [review | {"rating_room": 1, "rating_value": 2} for review in written([f"{COLD} {RUDE}"], 2)]
    store = themed_store(written([f"{COLD} {RUDE}", COLD, RUDE], 1) + written([COLD]) + rated, *THEMES)
    costs = {row.aspect: row.cost for row in store.show()}
    assert {row.aspect: row.cost for row in store.themes()} == {name: costs[name] for name in ("room", "service")}


def test_no_star_is_lost_twice():
    chance = random.Random(0)
    sentences = [COLD, RUDE, LIFT, KIND, "The shower was cold, the staff were rude and there was no lift."]
    reviews = [
        one for stars in (1, 2, 4) for one in written([" ".join(chance.sample(sentences, 3)) for _ in range(9)], stars)
    ]
    store = themed_store(reviews, *THEMES, ("shower", "room", "complaint", "shower"))
    rows = by_name(store.themes())
    assert 2 < sum(row.cost for row in rows.values()) <= 5 - 7 / 3 + 1e-5
    assert rows["shower"].cost == rows["cold shower"].cost


def test_the_interval_covers_the_whole_stores_cost_in_about_nine_samples_of_ten():
    chance, inns = random.Random(0), [f"Inn {number}" for number in range(40)]
    reviews = [
        {"id": f"{item} {n}", "item": "Inn", "inn": item, "text": COLD if chance.random() < 0.15 else PLAIN}
        | {"rating": chance.randint(1, 5)}
        for item in inns
        for n in range(60)
    ]
    store = themed_store(reviews, THEMES[0], keep=["inn"])
    cost, samples = store.themes()[0].cost, store.themes(group="inn")
    assert 33 <= sum(row.cost_low <= cost <= row.cost_high for row in samples) < 40
    assert not any(row.versus_others for row in samples)


def test_a_trend_is_a_change_beyond_chance_even_in_the_last_few_reviews():
    earlier = mixed(COLD, 2, 200) + mixed(RUDE, 20, 210) + written([LIFT] * 25, 2)
    reviews = earlier + written([COLD] * 9, 2, first=date(2024, 7, 25))
    of_like_length = [review | {"text": f"{review['text']} {PLAIN} {PLAIN} {PLAIN}"} for review in reviews]
    rows = by_name(themed_store(of_like_length, *THEMES).themes())
    assert {name: row.trend for name, row in rows.items()} == {
        "cold shower": "rising",
        "rude staff": None,
        "no lift": "falling",
    }
    assert rows["cold shower"].share_before < 0.02 and rows["cold shower"].share_lately > 0.3


def test_an_item_that_is_reviewed_later_makes_no_trend():
    store = themed_store(mixed(COLD, 1, 120) + mixed(COLD, 30, 60, item="Lodge", first=date(2025, 1, 1)), *THEMES)
    assert store.themes()[0].trend is None


def test_an_item_is_marked_only_where_it_differs_from_its_rivals_beyond_chance(cli):
    ours = mixed(COLD, 20, 40) + mixed(RUDE, 6, 30) + mixed(LIFT, 1, 10)
    theirs = mixed(COLD, 2, 20, item="Lodge") + mixed(RUDE, 4, 30, item="Lodge") + mixed(LIFT, 20, 30, item="Lodge")
    store = themed_store([review | {"id": number} for number, review in enumerate(ours + theirs)], *THEMES)
    assert {row.name: (row.share, row.others_share, row.versus_others) for row in store.themes(item="inn")} == {
        "cold shower": (20 / 80, 2 / 80, "more"),
        "rude staff": (6 / 80, 4 / 80, None),
        "no lift": (1 / 80, 20 / 80, "less"),
    }
    assert {row.others_share for row in store.themes()} == {None}
    out = cli("themes", "--item", "Inn").out
    assert "▲25%" in out and max(map(len, out.splitlines())) <= 80


def test_a_group_has_a_row_for_each_value_and_shows_where_a_theme_is_gone(cli):
    sizes = {"4.9": 20, "4.10": 20, "4.11": 0}
    reviews = [one for version, raising in sizes.items() for one in mixed(COLD, raising, 50, version=version)]
    rows = themed_store(reviews, *THEMES, keep=["version"]).themes(group="version")
    assert [(row.item_id, row.reviews) for row in rows] == [*sizes.items()]
    assert (rows[2].others_share, rows[2].versus_others, rows[2].quote) == (0.4, "less", None)
    out = " ".join(cli("themes", "--group", "version").out.split())
    assert "4.9 4.10 4.11" in out and "▼0%" in out


def test_a_release_names_its_themes_and_a_small_interim_version_does_not_hide_them(cli):
    tiny = [one for number in range(4) for one in written([PLAIN], 2, version=f"3.{number}")]
    old = mixed(RUDE, 40, 300, version="4.9") + mixed(LIFT, 5, 100, version="4.9")
    new = mixed(COLD, 20, 300, version="4.11") + mixed(LIFT, 6, 100, version="4.11")
    reviews = tiny + old + mixed(COLD, 1, 31, version="4.10") + new
    rows = themed_store([one | {"id": number} for number, one in enumerate(reviews)], *THEMES).compare(group="version")
    changes = {
        (row.previous, row.item_id): [(one["name"], one["kind"], one["raised_lately"]) for one in row.release_themes]
        for row in rows
    }
    assert changes == {(None, "4.9"): [], ("4.9", "4.11"): [("cold shower", "new", 20), ("rude staff", "falling", 0)]}
    assert "“cold shower”: faulted in 5%, new" in cli("compare", "--group", "version").out


def test_a_quote_says_the_themes_name_and_is_fit_to_print():
    best = "The shower was cold on every morning of our stay."
    others = [
        "A shower is there too, which is as it should be.",
        "The shower was cold, it\ufffds a great shame, I say.",
    ]
    store = themed_store(written([*others, best, "Cold shower"], 1), ("cold shower", "room", "complaint", "hower"))
    (row,) = store.themes()
    assert row.quote == best == {review.review_id: review.text for review in store.reviews()}[row.review_id]


@pytest.mark.parametrize(
    "loose",
    [
        "The rooms do not have ice buckets, and the fridge is terribly warm.",
        "If there is no fridge in a room, then that is a terrible thing.",
    ],
)
def test_a_quote_states_the_matter_rather_than_having_its_words(loose):
    plain = "It has no fridge."
    store = themed_store(written([loose], 1) + written([plain], 2), ("no fridge", "room", "complaint", "fridge"))
    assert store.themes()[0].quote == plain


def test_a_quote_is_found_behind_many_unfit_ones_and_in_a_script_without_spaces():
    plain, unspaced = "We had to take a shower that was freezing.", "シャワーのお湯が出なくて、とても寒かったです。"
    reviews = written([*["Freezing shower!"] * 5, plain, unspaced], 1)
    store = themed_store(
        reviews, ("freezing shower", "room", "complaint", "hower"), ("お湯", None, "complaint", "お湯")
    )
    assert {row.quote for row in store.themes()} == {plain, unspaced}


def test_a_store_with_no_themes_says_why_and_show_still_quotes(inn, cli):
    set_themes(inn)
    done = cli("themes")
    assert (done.code, done.out) == (0, "") and "no matter is raised in enough" in done.err
    assert cli("themes", "--format", "json").rows == []
    assert "no themes" in cli("reviews", "--theme", "1").err
    assert RUDE in cli("show").out


def test_show_and_the_report_have_the_themes_even_with_no_aspect(inn, cli):
    rows, listed = {row.aspect: row for row in inn.show()}, by_name(inn.themes())
    shown = rows["room"].complaint_themes + rows["service"].complaint_themes + rows["food"].other_complaint_themes
    assert [theme["name"] for theme in shown] == [*listed]
    assert all(value == listed[theme["name"]][key] for theme in shown for key, value in theme.items())
    out = cli("show").out
    assert all(words in out for words in ("Top complaints", "praised kind staff (3)", "faulted no lift (1)"))
    page = Path(inn.report("page.html")).read_text("utf-8")
    assert all(name in page for name, *_ in THEMES)


def test_ingest_ends_with_the_top_complaints_of_the_store_and_later_of_the_new_reviews(store, cli, monkeypatch):
    chance = random.Random(0)
    faults = ["The shower was cold.", "Sadly the shower ran cold.", "We had a cold shower, which was awful."]
    others = [KIND, PLAIN, "Breakfast was delicious.", "The location is perfect.", "We slept well.", "A lovely garden."]

    def stays(number, complaining, first):
        good = [f"{' '.join(chance.sample(others, 2))} Visit {n}." for n in range(number - complaining)]
        bad = [f"{chance.choice(faults)} Visit {n}." for n in range(complaining)]
        return written(good, 5, first=first) + written(bad, 1, first=first)

    first = store.ingest(stays(300, 40, date(2024, 1, 1)), preset="hotels")
    top = first.complaints[0]
    assert not first.complaints_are_new and "shower" in top.name and top == store.themes()[0][: len(top)]
    later = store.ingest(stays(10, 4, date(2025, 1, 1)))
    assert later.complaints_are_new and (later.complaints[0].reviews, later.complaints[0].texts) == (4, 10)

    Path("more.csv").write_text(f"item,text,rating\nInn,{KIND},5\n", "utf-8")
    assert top.name in cli("ingest", "more.csv").out.partition("Top complaints;")[2]
    assert len(cli("ingest", "more.csv", "--format", "json").rows) == 1
    monkeypatch.setattr(theme_digest, "SMALL_STORE", 100)
    assert "Top complaints" not in cli("ingest", "more.csv").out
