"""alerts, on stores with planted changes and with none."""

import random
from datetime import date, timedelta

import duckdb
import pytest
from scipy.stats import hypergeom

from graphaspect import sql
from graphaspect.insights.selected import select_reviews
from graphaspect.insights.shares import Split
from graphaspect.insights.shifts import shifts_in
from graphaspect.store import connection, theme_tables
from graphaspect.store.database import Database
from graphaspect.store.selection import ALL

LAST = date(2025, 6, 30)
ASPECTS = {"login": ["login"], "ads": ["ads"], "sound": ["sound"]}
LOGIN, ADS, SOUND = "The login is terrible.", "The ads are awful.", "The sound is horrible."
PLAIN = "I opened it on Monday."


def reviews(share_of, days=200, a_day=4, item="App", last=LAST, days_apart=1, seed=0):
    """`share_of(age in days)` maps sentences to their chances. Every review has two, and so about the same length."""
    chance = random.Random(seed)
    for age in range(0, days * days_apart, days_apart):
        for number in range(a_day):
            shares = share_of(age)
            (said,) = chance.choices([*shares, PLAIN], [*shares.values(), 1 - sum(shares.values())])
            text = f"{said} This is note {seed:02}{age:04}{number}."
            yield {"id": f"{item} {age} {number}", "item": item, "date": last - timedelta(age), "text": text}


def incident(age):
    return {LOGIN: 0.25 if age < 28 else 0.02, ADS: 0.1}


def ingest(store, *parts, **options):
    store.ingest([row for part in parts for row in part], aspects=ASPECTS, **options)
    set_themes(store)


def set_themes(store, **themes):
    """Replaces the themes with these, each a sentence, its aspect and its opinion, so that only alerts are tested."""
    with duckdb.connect(store.path) as client:
        client.execute("DELETE FROM _internal.themes; DELETE FROM _internal.theme_sentences")
        for number, (name, (sentence, aspect, opinion)) in enumerate(themes.items(), 1):
            client.execute(
                """INSERT INTO _internal.themes BY NAME SELECT ? AS theme_id, ? AS name, ? AS opinion,
                (SELECT aspect_id FROM _internal.aspects WHERE aspect = ?) AS aspect_id""",
                [number, name, opinion, aspect],
            )
            client.execute(
                """INSERT INTO _internal.theme_sentences BY NAME
                SELECT review_id, position, ? AS theme_id, start, stop FROM sentences WHERE text = ?""",
                [number, sentence],
            )
        theme_tables.share_losses(Database(client), ALL)


def told(rows):
    return [(row.name, row.kind) for row in rows]


def test_an_incident_is_named_with_its_first_day_counts_and_a_quote(store, cli):
    ingest(store, reviews(incident))
    (alert,) = store.alerts()
    assert (alert.item_id, alert.theme_id, alert.aspect, alert.kind) == ("App", None, "login", "rising")
    assert abs((LAST - alert.since).days - 27) <= 4 and alert.until == LAST and alert.quote == LOGIN
    counted = store.sql(f"""
        SELECT count(*), count(*) FILTER (text LIKE '%login%') FROM reviews
        GROUP BY date >= '{alert.since}' ORDER BY min(date)""").tuples
    assert counted == [(alert.reviews_before, alert.raised_before), (alert.reviews_lately, alert.raised_lately)]
    assert alert.share_lately == pytest.approx(alert.raised_lately / alert.reviews_lately, abs=1e-6)
    shown = cli("alerts").out
    assert "rising complaints about login" in shown and f"since {alert.since}" in shown and LOGIN in shown
    assert cli("alerts", "--format", "json").rows[0]["review_id"] == str(alert.review_id)


def test_show_tells_the_same_change(store):
    ingest(store, reviews(incident))
    (alert,) = store.alerts()
    (change,) = [row.faulted_change for row in store.show() if row.faulted_change]
    assert (change["since"], change["before"], change["lately"]) == (
        alert.since,
        alert.share_before,
        alert.share_lately,
    )


def test_show_never_denies_a_theme_that_has_an_alert(store, cli):
    said = "It asks me twice now."
    ingest(store, reviews(lambda age: {said: 0.3 if age < 20 else 0}))
    set_themes(store, twice=(said, None, -1))
    (alert,) = store.alerts().dicts()
    assert store.show()[0].theme_alerts == [alert]
    assert f"“twice”: faulted in {alert['share_lately']:.0%} since {alert['since']}, new" in cli("show").out


def test_each_items_window_suits_it_and_counts_back_from_its_own_latest_review(store):
    busy = reviews(lambda age: {ADS: 0.4 if age < 2 else 0.02}, days=12, a_day=60)
    slow = reviews(lambda age: {SOUND: 0.8 if age < 360 else 0.03}, 90, 1, "Inn", date(2019, 1, 1), days_apart=20)
    ingest(store, busy, slow)
    spans = {(row.item_id, row.aspect): (row.until - row.since).days for row in store.alerts()}
    assert spans == {("App", "ads"): 1, ("Inn", "sound"): pytest.approx(340, abs=60)}
    assert [row.item_id for row in store.alerts(item="inn")] == ["Inn"]


def test_what_got_worse_comes_first_and_the_exit_status_tells_which(store, cli):
    ingest(store, reviews(lambda age: {ADS: 0.02 if age < 60 else 0.6, LOGIN: 0.3 if age < 14 else 0}))
    assert told(store.alerts()) == [("login", "new"), ("ads", "falling")]
    assert [cli("alerts", *options).code for options in ([], ["--fail-on", "worse"])] == [0, 3]
    earlier = ["alerts", "--until", LAST - timedelta(14)]
    assert [cli(*earlier, "--fail-on", level).code for level in ("worse", "any")] == [0, 3]


def test_a_spike_that_is_over_is_no_longer_rising_but_until_replays_it(store):
    ingest(store, reviews(lambda age: {LOGIN: 0.7 if 40 <= age < 55 else 0.02}))
    assert not [row for row in store.alerts() if row.worse]
    assert told(store.alerts(until=LAST - timedelta(42))) == [("login", "rising")]


def test_themes_and_alerts_agree_that_a_past_spike_has_fallen(store):
    ingest(store, reviews(lambda age: {LOGIN: 0.7 if 25 <= age < 65 else 0.01}))
    set_themes(store, code=(LOGIN, "login", -1))
    assert told(store.alerts()) == [("code", "falling")] and store.themes()[0].trend == "falling"


@pytest.mark.parametrize("seed", range(3))
def test_an_items_trends_are_its_alerts_wherever_they_are_shown(store, seed):
    chance, said = random.Random(seed), {"code": LOGIN, "banners": ADS, "hiss": SOUND}

    def history(item):
        steps = {one: (chance.randint(3, 90), *chance.sample([0, 0.03, 0.1, 0.3], 2)) for one in said.values()}
        return reviews(
            lambda age: {one: now if age < days else before for one, (days, before, now) in steps.items()}, item=item
        )

    items = ["Alder", "Birch", "Cedar"]
    ingest(store, *map(history, items))
    set_themes(store, **{name: (sentence, None, -1) for name, sentence in said.items()})

    def of_alerts(rows):
        kinds = {"new": "rising", "rising": "rising", "falling": "falling"}
        return {(row.name, kinds[row.kind], row.share_before, row.share_lately) for row in rows if row.theme_id}

    def of_themes(rows):
        return {(row["name"], row["trend"], row["share_before"], row["share_lately"]) for row in rows if row["trend"]}

    together = store.alerts()
    assert of_alerts(together)
    for item in items:
        trends = of_themes(store.themes(item=item))
        assert trends == of_alerts(store.alerts(item=item)) == of_themes(store.show(item)[0].other_complaint_themes)
        assert trends >= of_alerts(row for row in together if row.item_id == item)


def test_a_group_finds_what_changed_for_one_value(store, cli):
    parts = {"de": reviews(incident, item="de"), "fr": reviews(lambda age: {LOGIN: 0.02}, item="fr", seed=1)}
    ingest(store, *([row | {"item": "App", "country": value} for row in rows] for value, rows in parts.items()))
    assert [(row.item_id, row.item_name, row.name) for row in store.alerts(group="country")] == [("de", "de", "login")]
    done = cli("alerts", "--group", "country", "--fail-on", "worse")
    assert done.code == 3 and "de: complaints about login" in done.out and "1 alert in 2 values" in done.out


def test_a_shift_older_than_every_window_has_its_true_first_day(store):
    ingest(store, reviews(lambda age: {LOGIN: 0.4 if age < 130 else 0.02}, days=360, a_day=3))
    assert abs((LAST - store.alerts()[0].since).days - 129) <= 4


def test_a_theme_stands_for_its_aspect_and_praise_that_falls_is_worse(store, cli):
    liked = "Lovely dark mode here."
    ingest(store, reviews(lambda age: incident(age) | {liked: 0.01 if age < 40 else 0.4}))
    set_themes(store, code=(LOGIN, "login", -1), dark=(liked, None, 1))
    rows = [(row.theme_id, row.aspect, row.kind, row.worse, row.quote) for row in store.alerts()]
    assert rows == [(1, "login", "rising", True, LOGIN), (2, None, "falling", True, None)]
    assert "dark (praise, theme 2)" in cli("alerts").out


def test_longer_reviews_alone_raise_no_alert(store):
    chance, rows = random.Random(0), list(reviews(lambda age: {}))
    for row in rows:
        if chance.random() < (0.8 if (LAST - row["date"]).days < 40 else 0.15):
            row["text"] += f" {PLAIN}" * 8 + "".join(f" {said}" for said in (LOGIN, ADS) if chance.random() < 0.5)
    ingest(store, rows)
    assert not store.alerts() and not any(row.faulted_change for row in store.show())


def test_many_steady_items_raise_at_most_one_alert_and_a_quiet_one_says_so(store, cli):
    steady = {LOGIN: 0.05, ADS: 0.3, SOUND: 0.15}
    ingest(store, *(reviews(lambda age: steady, 40, 1, f"App {n}", seed=n) for n in range(60)))
    assert len(store.alerts()) <= 1 and store.alerts().items == 60
    done = cli("alerts", "--fail-on", "any", "--item", "App 1")
    assert done.code == 0 and done.out.startswith("Quiet") and f"1 item, with reviews up to {LAST}" in done.out
    assert cli("alerts", "--format", "csv").out.startswith("item_id,")


def test_undated_reviews_are_left_out_and_counted(store, cli):
    ingest(store, [{"item": "App", "text": f"{LOGIN} Note {n}."} for n in range(50)])
    done = cli("alerts")
    assert done.out.startswith("Unknown") and "50" in done.err
    ingest(store, reviews(lambda age: {ADS: 0.1}))
    assert not store.alerts() and store.alerts().items == 1


@pytest.mark.parametrize(("culprit", "named"), [(lambda row: row["version"] == "4.10", "4.10"), (lambda row: 1, None)])
def test_a_release_is_named_only_where_older_ones_are_spared(store, cli, culprit, named):
    chance, rows = random.Random(0), list(reviews(lambda age: {}, days=60, a_day=10))
    for row in rows:
        age = (LAST - row["date"]).days
        row["version"] = "4.10" if age < 15 and chance.random() < 0.5 else chance.choice(["4.8", "4.9"])
        if age < 15 and culprit(row) and chance.random() < 0.5:
            row["text"] = row["text"].replace(PLAIN, LOGIN)
    ingest(store, rows, keep=["version"])
    assert [(row.kind, row.version) for row in store.alerts()] == [("new", named)]
    assert ("since version 4.10" in cli("alerts").out) == bool(named)


def test_every_windows_counts_equal_a_plain_count(store):
    rows = [*reviews(incident, days=80, a_day=20), *reviews(incident, days=60, a_day=2, item="Small")]
    ingest(store, [row | {"text": row["text"].replace(ADS, f"{ADS} {ADS}")} for row in rows])
    set_themes(store, twice=(ADS, "ads", -1))
    with (
        connection.reading(store.path) as database,
        select_reviews(database, ALL) as selected,
        shifts_in(database, selected) as findings,
    ):
        lenient = {"fewest_reviews": 1, "false_alarms": 1e9, "least_deviation": 0}
        tables = database.rows(sql.load("insights/alerts_windows"), history=findings.history, **lenient)
    tables = [table for table in tables if table.matter == 1]
    assert sorted(table.recent for table in tables if table.item_id == "App") == [20, 40, 80, 160, 320, 640, 1280]
    for table in tables:
        raising = [ADS in row["text"] for row in rows if row["item"] == table.item_id]
        assert table[2:6] == (sum(raising[: table.recent]), table.recent, sum(raising), len(raising))


def test_the_exact_test_equals_the_hypergeometric_tail():
    chance = random.Random(0)
    for _ in range(200):
        recent, earlier = chance.randint(1, 300), chance.randint(1, 3000)
        hits = chance.randint(0, recent)
        split = Split(hits, recent, hits + chance.randint(0, earlier), recent + earlier)
        shuffled = hypergeom(split.reviews, split.raising, recent)
        tail = shuffled.sf(hits - 1) if split.rises else shuffled.cdf(hits)
        assert split.p_value() == pytest.approx(tail, rel=1e-6, abs=1e-250)
