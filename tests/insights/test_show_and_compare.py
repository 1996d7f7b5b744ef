"""show and compare, on the example and on small stores whose right answers are plain."""

import math
import random
import subprocess
import sys
from datetime import date, timedelta

import pytest

from graphaspect import GraphAspectError
from graphaspect.insights import opinions
from graphaspect.insights.costs import costs
from graphaspect.insights.lately import lately
from graphaspect.insights.selected import select
from graphaspect.insights.trends import trends
from graphaspect.insights.wordings import wordings
from graphaspect.store import connection
from graphaspect.store.selection import Selection

REGENT, LARKSPUR = "Regent Parade Hotel", "Larkspur House"


def changes(database, selected):
    return lately(database, selected).changes


def reviews(texts, rating=None, item="Inn", first=date(2024, 1, 1), days_apart=7):
    return [
        {"item": item, "text": text, "rating": rating, "date": first + timedelta(days_apart * number)}
        for number, text in enumerate(texts)
    ]


def by_aspect(rows):
    return {row.aspect: row for row in rows}


def test_show_gives_the_stars_of_the_public_table_and_the_standing_among_the_others(hotels):
    table = hotels.sql("FROM item_aspects")
    shown = hotels.show(REGENT)
    assert [row.aspect for row in shown] == sorted({row.aspect for row in table})
    for row in shown:
        (own,) = [found for found in table if (found.item_id, found.aspect) == (REGENT, row.aspect)]
        others = [found.stars for found in table if found.aspect == row.aspect and found.item_id != REGENT]
        assert (row.stars, row.low, row.high, row.mentions) == (own.stars, own.low, own.high, own.mentions)
        assert row.others == pytest.approx(sum(others) / len(others), abs=1e-5)
        assert row.place == 1 + sum(stars > row.stars for stars in others)


@pytest.mark.parametrize("since", [None, "2025-01-01"])
def test_praise_and_complaints_are_those_that_sentence_aspects_holds(hotels, since):
    counts = hotels.sql(f"""
        SELECT aspect, count(*) FILTER (praises), count(*) FILTER (faults), avg(stars) FROM (
            SELECT aspect, bool_or(opinion = 'praise') AS praises, bool_or(opinion = 'complaint') AS faults,
                   avg(sentence_aspects.stars) AS stars
            FROM sentence_aspects JOIN reviews USING (review_id)
            WHERE item_id = '{REGENT}' AND opinion IS NOT NULL AND date >= '{since or "2000-01-01"}'
            GROUP BY aspect, review_id
        ) GROUP BY aspect""")
    shown = by_aspect(hotels.show(REGENT, since=since))
    assert len(counts) > 3
    for aspect, praised, faulted, stars in counts:
        row = shown[aspect]
        assert (row.praised, row.faulted, row.mention_stars) == (praised, faulted, pytest.approx(stars, abs=0.01))
    opinions = hotels.sql(
        "SELECT review_id, aspect, opinion, text FROM sentence_aspects JOIN sentences USING (review_id, position)"
    )
    for row in shown.values():
        for quote in row.quotes:
            opinion = {"praise": "praise", "fault": "complaint"}[quote["side"]]
            assert (quote["review_id"], row.aspect, opinion, quote["quote"]) in opinions.tuples


def inn(item, rude, size=40):
    """Half of every inn's reviews fault the room. So many fault the staff as well."""
    rooms = [f"Room {n} was {'terrible' if n % 2 else 'lovely'}." for n in range(size)]
    texts = [f"{room} The staff were {'rude' if n < rude else 'wonderful'}." for n, room in enumerate(rooms)]
    return reviews(texts, 3, item)


def test_the_weakest_aspect_is_furthest_behind_the_others_though_another_costs_more(store, cli, monkeypatch):
    monkeypatch.setenv("COLUMNS", "300")
    store.ingest(inn("Curt", rude=14) + inn("Kind", rude=1) + inn("Warm", rude=2), preset="hotels")
    rows = by_aspect(store.show("Curt"))
    assert [row.aspect for row in rows.values() if row.weakest or row.behind] == ["service"]
    assert (rows["service"].faulted_share, rows["service"].others_faulted_share) == (14 / 40, 3 / 80)
    assert rows["room"].cost > rows["service"].cost
    headline = cli("show", "Curt").out.splitlines()[1]
    assert headline.startswith("Weakest service: faulted in 35% of reviews against 4%")
    assert "is on room" in headline and "doesn't stand out (faulted in 50% against 50%)" in headline
    assert "Weakest nothing stands out" in cli("show", "Kind").out
    assert "Weakest service: faulted in 35%" in cli("compare", "Curt", "Kind").out


def test_high_overall_stars_do_not_put_an_item_above_another_where_it_is_behind(store):
    adored = [review | {"rating": 5} for review in inn("Adored", rude=14)]
    store.ingest(adored + [review | {"rating": 1} for review in inn("Hated", rude=0)], preset="hotels")
    rows = by_aspect(row for row in store.compare("Adored", "Hated") if row.item_id == "Adored")
    assert (rows["room"].above, rows["service"].weakest, rows["service"].above) == (["Hated"], True, [])


def test_a_complaint_or_two_is_no_weakness(store):
    store.ingest(inn("New", rude=2, size=2) + inn("Kind", rude=1), preset="hotels")
    assert not any(row.weakest for row in store.show("New"))


def test_reviews_with_no_text_do_not_thin_the_complaints(store):
    store.ingest(inn("Inn", rude=10) + reviews([None] * 60, 5), preset="hotels")
    assert by_aspect(store.show())["service"].faulted_share == 10 / 40


def test_since_gives_the_stars_that_rank_gives_and_only_later_quotes(hotels):
    (ranked,) = [row for row in hotels.rank(since="2025") if row.item_id == REGENT]
    for row in hotels.show(REGENT, since="2025"):
        assert (row.stars, row.reviews) == (ranked[row.aspect], ranked.reviews)
        assert all(point["period"].year == 2025 for point in row.trend)
        assert all(quote["date"].year == 2025 for quote in row.quotes)
    with pytest.raises(GraphAspectError, match="latest is from 2025"):
        hotels.show(REGENT, since="2031")


def test_items_are_found_by_id_then_by_name_whatever_the_case_and_accents(store):
    named = [("a1", "Café de l’Opéra"), ("a2", "Twin"), ("a3", "Twin"), ("7", "a1")]
    store.ingest([{"item_id": key, "item_name": name, "text": f"A nice room in {key}."} for key, name in named])
    assert store.show("a1")[0].name == "Café de l’Opéra"
    assert store.show("  cafe de  l'opera")[0].item_id == "a1"
    assert store.show(7)[0].item_id == "7"
    with pytest.raises(GraphAspectError, match=r"2 items .*id a2.*id a3"):
        store.show("twin")


@pytest.mark.parametrize("typed", ["Larkspur Hose", "larkspur"])
def test_a_near_miss_gets_a_suggestion(hotels, cli, typed):
    outcome = cli("show", typed)
    assert (outcome.code, outcome.out) == (1, "")
    assert f"Did you mean '{LARKSPUR}'" in outcome.err


def test_only_a_store_with_one_item_needs_no_name(hotels, cli):
    assert cli("show").code == 2
    hotels.remove(item=[row.item_id for row in hotels.rank() if row.item_id != REGENT])
    lines = cli("show").out.splitlines()
    assert lines[1].startswith("Weakest service: faulted in") and "It costs" in lines[1]
    assert "overall stars fell" in " ".join(lines[2:6])


def test_a_trend_adds_up_to_the_item_and_matches_plain_means(hotels):
    row = hotels.show(REGENT)[0]
    plain = hotels.sql(f"""
        SELECT date_trunc('{row.trend[0]["unit"]}', date)::DATE, count(*), avg(stars) FROM reviews
        WHERE item_id = '{REGENT}' GROUP BY 1 ORDER BY 1""")
    assert [(point["period"], point["reviews"], point["stars"]) for point in row.mean_trend] == [
        (period, count, pytest.approx(stars, abs=1e-5)) for period, count, stars in plain
    ]
    for count in ("mentions", "praised", "faulted"):
        assert sum(point[count] for point in row.trend) == row[count]
    stars = sum(point["voiced"] * point["mention_stars"] for point in row.trend if point["voiced"])
    assert stars / row.voiced == pytest.approx(row.mention_stars, abs=1e-3)


@pytest.mark.parametrize(("days_apart", "unit"), [(1, "week"), (4, "month"), (10, "quarter"), (40, "year")])
def test_periods_are_as_short_as_the_reviews_allow(store, days_apart, unit):
    store.ingest(reviews([f"Room {n} was nice." for n in range(70)], 4, days_apart=days_apart), preset="hotels")
    assert {point["unit"] for point in store.show()[0].trend} == {unit}


def test_a_change_is_claimed_only_for_the_aspect_that_moved(store):
    before = reviews([f"The staff were wonderful. The breakfast was delicious on day {n}." for n in range(40)], 5)
    lately = [f"The staff were rude. The breakfast was delicious on day {n}." for n in range(20)]
    store.ingest(before + reviews(lately, 2, first=date(2024, 11, 1)), preset="hotels")
    rows = store.show()
    assert [row.aspect for row in rows if row.change] == ["service"]
    change = by_aspect(rows)["service"].change
    assert change["change"] < -change["margin"] and (change["reviews_before"], change["reviews_lately"]) == (40, 20)
    assert (rows[0].mean_change["before"], rows[0].mean_change["lately"]) == (5, 2)


def test_an_aspects_trend_does_not_follow_the_overall_stars(store):
    before = reviews([f"The breakfast was delicious. We came on day {n}." for n in range(40)], 5)
    lately = reviews(
        [f"The breakfast was delicious. We left on day {n}." for n in range(20)], 3, first=date(2025, 1, 1)
    )
    store.ingest(before + lately, preset="hotels")
    food = by_aspect(store.show())["food"]
    stars = [point["mention_stars"] for point in food.trend]
    assert food.mean_change and not food.change and max(stars) - min(stars) < 0.5


def test_more_complaints_are_a_change_though_no_harsher_and_their_quote_is_recent(store, cli):
    before = reviews(["The staff were rude to all of us."] * 4 + [f"We came on day {n}." for n in range(56)], 3)
    lately = reviews([f"so rude, the staff on day {n}" for n in range(20)], 3, first=date(2026, 6, 1))
    store.ingest([review | {"id": n} for n, review in enumerate(before + lately)], preset="hotels")
    change = by_aspect(store.show())["service"].faulted_change
    assert (change["before"], change["lately"]) == (pytest.approx(4 / 60, abs=1e-5), 1)
    assert change["quote"]["date"] >= change["since"] and change["quote"]["side"] == "fault"
    assert "service: faulted in 100%, up from 7%" in cli("show").out


def test_an_aspect_that_is_only_rated_has_a_change_and_a_cost(store, cli):
    given = reviews([f"We came on day {n}." for n in range(30)], 4)
    store.ingest([row | {"rating_service": 5 if n < 20 else 1} for n, row in enumerate(given)], preset="hotels")
    service = by_aspect(store.show())["service"]
    assert (service.change["figure"], service.change["before"], service.change["lately"]) == ("rated_stars", 5, 1)
    assert (service.faulted, service.faulting, service.weakest) == (0, 10, True)
    assert "service: rated poorly in 10 reviews" in cli("show").out


def test_chance_seldom_passes_for_a_change_or_a_difference(store):
    chance, texts = random.Random(1), {1: "dirty", 2: "poor", 3: "okay", 4: "nice", 5: "wonderful"}
    given = [
        {"item": f"inn {item}", "date": date(2024, 1, 1) + timedelta(day), "rating": (stars := chance.randint(1, 5))}
        | {"text": f"The room was {texts[stars]}."}
        for item in range(60)
        for day in range(24)
    ]
    store.ingest(given, preset="hotels")
    rooms = [row for row in store.compare(f"inn {item}" for item in range(60)) if row.aspect == "room"]
    assert sum(bool(row.change or row.faulted_change) for row in rooms) <= 6
    assert sum(len(row.above) for row in rooms) <= 0.1 * 60 * 59 / 2


def test_withheld_stars_are_charged_to_the_aspects_that_are_faulted(store):
    given = reviews(["The room was terrible.", "Our room was awful."], 1) + reviews(["The staff were rude."], 3)
    store.ingest(given + reviews(["The staff were wonderful.", "Breakfast was awful."], 5), preset="hotels")
    charged = {row.aspect: (row.cost, row.faulting) for row in store.show() if row.cost}
    assert charged == {"room": (pytest.approx(8 / 5), 2), "service": (pytest.approx(2 / 5), 1)}


def test_quotes_are_whole_stored_sentences_and_none_is_repeated(hotels):
    sentences = set(hotels.sql("SELECT review_id, text FROM sentences").tuples)
    for item in hotels.rank():
        quotes = [quote for row in hotels.show(item.item_id) for quote in row.quotes]
        assert len({quote["quote"] for quote in quotes}) == len(quotes) > 5
        assert all((quote["review_id"], quote["quote"]) in sentences for quote in quotes)


def test_a_sentence_that_many_wrote_is_quoted_once_and_scraps_and_screeds_never(store):
    same = [
        "The room was lovely and the staff were friendly.",
        "the room was lovely, and the staff were friendly!",
    ] * 3
    store.ingest(reviews([*same, "Nice room", "The room was lovely " + "and so on " * 30]), preset="hotels")
    assert [quote["quote"] for row in store.show() for quote in row.quotes] == [same[0]]


def test_a_doubtful_complaint_is_counted_but_not_quoted(store):
    texts = ["The lock was broken and would only catch when slammed, as we were advised by the staff."]
    store.ingest(reviews([*texts, "Parking had a fee."], 1), preset="hotels")
    rows = store.show()
    assert any(row.faulted for row in rows) and not any(by_aspect(rows)[name].quotes for name in ("service", "value"))


def test_the_first_complaint_that_is_quoted_is_the_commonest(store):
    common = [f"Night {n} and the bed was uncomfortable" for n in range(6)]
    store.ingest(
        reviews([*common, "The bathroom was absolutely horrible and we hated being in there at all."], 2),
        preset="hotels",
    )
    assert by_aspect(store.show())["room"].quotes[0]["quote"] in common


@pytest.mark.parametrize(
    ("words", "is_quoted"),
    [
        *[(words, False) for words in ("it\ufffds", "it鈥檚", "拢5", "see https://example.com/a", "a \\n b")],
        *[(words, True) for words in ("it’s", "NÃO, café", "<3 £5 😡", "B&B")],
    ],
)
def test_no_quote_is_garbled(store, words, is_quoted):
    store.ingest(reviews([f"The room was terrible, {words} so we left."], 1), preset="hotels")
    assert bool(by_aspect(store.show())["room"].quotes) == is_quoted


def test_the_first_quote_takes_the_side_of_most_reviews(store):
    praise = [f"The staff were {word} to us." for word in ("wonderful", "lovely", "excellent", "kind", "great")]
    faults = [f"The staff were {word} to us." for word in ("terrible", "awful", "horrible", "nasty", "dreadful")]
    good = reviews(praise, 5, "Good") + reviews(faults[:1], 2, "Good")
    store.ingest(good + reviews(faults, 1, "Bad") + reviews(praise[:1], 4, "Bad"), preset="hotels")
    sides = [by_aspect(store.show(item))["service"].quotes[0]["side"] for item in ("Good", "Bad")]
    assert sides == ["praise", "fault"]


def test_only_an_items_latest_reviews_are_quoted(store, monkeypatch):
    monkeypatch.setattr(opinions, "MOST_REVIEWS_QUOTED", 2)
    store.ingest(reviews(["The room was tiny."] * 3 + ["The room was lovely."] * 2), preset="hotels")
    room = by_aspect(store.show())["room"]
    assert [quote["quote"] for quote in room.quotes] == ["The room was lovely."]


def cost_rows(database, selected):
    with costs(database, selected) as table:
        return database.rows("FROM $table", table=table)


@pytest.mark.parametrize("query", [trends, changes, cost_rows, wordings])
def test_asking_for_all_items_equals_asking_for_each(hotels, query):
    items = sorted(row.item_id for row in hotels.rank())

    def tables(database, chosen):
        with select(database, Selection(items=chosen)) as selected:
            found = query(database, selected)
        return [list(rows) for rows in (found[:1] if query is wordings else [found])]

    with connection.reading(hotels.path) as database:
        each = zip(*(tables(database, (item,)) for item in items), strict=True)
        assert tables(database, None) == [[row for part in parts for row in part] for parts in each]
        assert all(tables(database, None)) and not any(tables(database, ()))


@pytest.mark.parametrize("query", [trends, changes, cost_rows, wordings])
def test_two_selections_can_be_open_at_once_and_leave_no_table_behind(hotels, query):
    with connection.reading(hotels.path) as database:
        with select(database, Selection(items=(REGENT,))) as regent:
            alone = query(database, regent)
            with select(database, Selection(items=(LARKSPUR,))) as larkspur:
                assert query(database, larkspur) != query(database, regent) == alone
        assert not database.rows("FROM duckdb_tables() WHERE temporary")


def test_a_negated_opinion_takes_the_side_of_its_mention(store):
    store.ingest(reviews(["The staff were not helpful.", "The room was lovely."]), preset="hotels")
    service = by_aspect(store.show())["service"]
    assert [(quote["side"], quote["quote"]) for quote in service.quotes] == [("fault", "The staff were not helpful.")]


def test_compare_marks_exactly_the_differences_that_the_margins_support(hotels):
    rows = hotels.compare([row.name for row in hotels.rank()])

    for row in rows:
        rivals = [other for other in rows if other.aspect == row.aspect and not other.thin and not row.thin]
        apart = [
            other for other in rivals if abs(row.stars - other.stars) > math.hypot(row.own_margin, other.own_margin)
        ]
        assert row.above == [other.item_id for other in apart if other.stars < row.stars]
        assert row.below == [other.item_id for other in apart if other.stars > row.stars]
    assert REGENT in by_aspect(row for row in rows if row.item_id == LARKSPUR)["service"].above


def test_compare_names_each_difference_or_says_that_there_is_none(hotels, cli):
    assert f"service, estimated: {LARKSPUR} is above {REGENT}." in cli("compare", REGENT, LARKSPUR).out
    alike = cli("compare", "Tramway Lodge", "Market Cross Hotel").out
    assert "No aspect differs" in alike and "▲" not in alike


def test_compare_needs_two_different_items(hotels, cli):
    assert cli("compare", LARKSPUR).code == cli("compare", LARKSPUR, LARKSPUR.lower()).code == 2


def test_a_store_with_no_stars_or_dates_still_has_costs_and_quotes(store, cli, example_reviews):
    store.ingest([{"item": review["item"], "text": review["text"]} for review in example_reviews], preset="hotels")
    rows = store.show(REGENT)
    assert max(rows, key=lambda row: row.cost).aspect == "service"
    assert any(row.quotes for row in rows) and not any(row.trend or row.change or row.mean_stars for row in rows)
    assert "no review has a date" in cli("show", REGENT).out
    assert "none of them has a date" in cli("show", REGENT, "--since", "2024").err


def test_an_item_with_stars_and_no_text_is_shown(store, cli):
    store.ingest(reviews(["A nice room."], 4, "Spoken") + reviews([None] * 3, 2, "Silent"), preset="hotels")
    assert "3 reviews (0 with text), mean 2.00 stars" in cli("show", "Silent").out
    assert "No aspect differs" in cli("compare", "Silent", "Spoken").out


@pytest.mark.parametrize("width", [60, 80, 160])
def test_no_number_is_cut_off_to_fit(hotels, cli, monkeypatch, width):
    monkeypatch.setenv("COLUMNS", str(width))
    for arguments in (["show", REGENT], ["compare", *(row.name for row in hotels.rank())]):
        out = cli(*arguments).out
        assert max(map(len, out.splitlines())) <= width and "…" not in out
        assert all(f"{row.low:.1f}–{row.high:.1f}" in out for row in hotels.show(REGENT))


def test_json_is_one_array_with_the_rows_of_the_api(hotels, cli):
    rows = cli("compare", REGENT, LARKSPUR, "--format", "json").rows
    assert [(row["item_id"], row["aspect"], row["stars"], row["above"]) for row in rows] == [
        (row.item_id, row.aspect, row.stars, row.above) for row in hotels.compare(REGENT, LARKSPUR)
    ]


def test_the_queries_import_no_numeric_library(hotels):
    program = f"""
import sys, graphaspect, graphaspect.cli.main
store = graphaspect.open()
store.show({REGENT!r}), store.compare({REGENT!r}, {LARKSPUR!r}), store.explain("r001")
print(sorted({{"numba", "scipy", "nltk", "networkx"}} & set(sys.modules)))"""
    assert subprocess.run([sys.executable, "-c", program], capture_output=True, text=True).stdout == "[]\n"
