"""Plants each model-written matter in one hotel, or in one fortnight, of all the hotel reviews, and scores the themes.

python benchmarks/local_themes.py DATA

A matter's score is the F1 of the closest complaint theme, over the reviews of its hotel or fortnight.
"""

import argparse
import itertools
import random
import tempfile
import tomllib
from pathlib import Path
from statistics import mean

import duckdb

import graphaspect

HOTELS = "SELECT item FROM hotels WHERE rating <= 3 GROUP BY item HAVING count(*) >= 50 ORDER BY md5(item)"
HOSTS = "SELECT id FROM hotels WHERE rating <= 3 AND {} AND id NOT IN (SELECT id FROM lines) ORDER BY id"
PLANTED = "SELECT hotels.* REPLACE (concat_ws(chr(10), text, line) AS text) FROM hotels LEFT JOIN lines USING (id)"
THEMES = """
    SELECT name, list(DISTINCT source_id) FROM sentence_themes JOIN themes USING (theme_id)
    JOIN (SELECT review_id, source_id, item_id AS item, date FROM reviews) USING (review_id)
    WHERE opinion = 'complaint' AND {} GROUP BY theme_id, name"""
FOUND = 0.6


def plant(data: duckdb.DuckDBPyConnection) -> dict[str, tuple[str, set[str]]]:
    """Fill the table `lines`. Returns each matter's place, as a condition, and the ids of its reviews."""
    groups = tomllib.loads(Path(__file__).with_name("matters.toml").read_text("utf-8"))
    matters = {name: words for group, own in groups.items() if "hotels" in group for name, words in own.items()}
    hotels, planted = data.sql(HOTELS).fetchall(), {}
    data.sql("CREATE TABLE lines (id TEXT, line TEXT)")
    for number, (matter, words) in enumerate(matters.items()):
        in_fortnight = f"date::DATE - DATE '2006-01-01' - {number * 50} BETWEEN 0 AND 13"
        place = f"item = '{hotels[number][0]}'" if number % 3 else in_fortnight
        lines = [
            f"{thing.capitalize()} {said}." for thing, said in itertools.product(words["things"], words["complaints"])
        ]
        hosts = random.Random(number).sample([row[0] for row in data.sql(HOSTS.format(place)).fetchall()], len(lines))
        data.executemany("INSERT INTO lines VALUES (?, ?)", [*zip(hosts, lines, strict=True)])
        planted[matter] = place, set(hosts)
    return planted


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data")
    data, scores = duckdb.connect(), {"hotel": [], "fortnight": []}
    data.read_parquet(str(Path(parser.parse_args().data, "hotels.parquet"))).create("hotels")
    planted = plant(data)
    with tempfile.TemporaryDirectory() as scratch:
        file, store = Path(scratch, "hotels.parquet"), graphaspect.open(Path(scratch, "reviews.duckdb"))
        data.sql(PLANTED).write_parquet(str(file))
        store.ingest(file)
        for matter, (place, ids) in planted.items():
            themes = store.sql(THEMES.format(place)).tuples
            score, theme = max((2 * len(ids & {*found}) / (len(ids) + len(found)), theme) for theme, found in themes)
            kind = "hotel" if place.startswith("item") else "fortnight"
            scores[kind].append(score)
            print(f"  {matter:10}{kind:11}{score:.2f}  {theme}")
    for kind, own in scores.items():
        print(f"{kind:23}{mean(own):.2f}  {sum(score >= FOUND for score in own)} of {len(own)} reach {FOUND}")


if __name__ == "__main__":
    main()
