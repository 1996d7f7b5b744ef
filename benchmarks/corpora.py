"""The files of reviews on which speed is measured, all derived from the data folder."""

import string
from pathlib import Path

import duckdb

HOTEL_REVIEWS = 149_081
OVERALL = "id, item, author, date, text, rating"
SEGMENT = "traveller_type"
# The data have no segment in common, so each review draws one of five values.
DRAWN_SEGMENT = f"['business', 'couple', 'family', 'solo', 'friends'][1 + (hash(id) % 5)::INTEGER] AS {SEGMENT}"


class Corpora:
    def __init__(self, data: Path, folder: Path) -> None:
        self.data, self.folder = data, folder

    def file(self, name: str, query: str) -> Path:
        """`query` may read the views `hotels`, `social_apps` and `insurers_fr`. A file that is there is kept."""
        file = self.folder / f"{name}.parquet"
        if not file.exists():
            with duckdb.connect(config={"memory_limit": "6GB"}) as db:
                db.execute("SET enable_progress_bar = false")
                for corpus in ("hotels", "social_apps", "insurers_fr"):
                    db.read_parquet(str(self.data / f"{corpus}.parquet")).create_view(corpus)
                db.sql(query).write_parquet(str(file))
        return file

    def hotels(self, count: int = HOTEL_REVIEWS, columns: str = OVERALL) -> Path:
        return self.file(f"hotels-{count}-{len(columns)}", f"SELECT {columns} FROM hotels LIMIT {count}")

    def rated_hotels(self) -> Path:
        return self.hotels(columns=f"*, {DRAWN_SEGMENT}")

    def one_hotel(self) -> Path:
        largest = "SELECT item FROM hotels GROUP BY item ORDER BY count(*) DESC, item LIMIT 1"
        return self.file(
            "one-hotel", f"SELECT *, {DRAWN_SEGMENT} FROM hotels WHERE item = ({largest}) ORDER BY md5(id) LIMIT 200"
        )

    def apps(self) -> Path:
        return self.file("apps", f"SELECT *, {DRAWN_SEGMENT} FROM social_apps")

    def mixed(self) -> Path:
        """French reviews of insurers, and as many English ones of apps."""
        halves = (
            f"(SELECT '{corpus}' || id AS id, item, date, text, rating FROM {corpus} ORDER BY md5(id) LIMIT 5000)"
            for corpus in ("insurers_fr", "social_apps")
        )
        return self.file("mixed", f"SELECT *, {DRAWN_SEGMENT} FROM ({' UNION ALL '.join(halves)})")

    def many_items(self) -> Path:
        """The hotel reviews' first 200 characters. Of 100,000 items, 500 have a third of them, and the rest one."""
        return self.file(
            "many-items",
            rf"""SELECT id, 'item ' || if(number < 100000, number, number % 500) AS item, author, date,
                        regexp_replace(text[:200], '\s\S*$', '') AS text, rating, {DRAWN_SEGMENT}
                 FROM (SELECT *, row_number() OVER (ORDER BY md5(id)) - 1 AS number FROM hotels)""",
        )

    def tenfold(self) -> Path:
        """Ten copies of the hotels. Each copy respells some long words, so that vocabulary and links keep growing."""
        return self.file("tenfold", _ten_copies())

    def tenfold_hard(self) -> Path:
        """The same in random order, which scatters each item, and with an order number of its own in every review."""
        numbered = "text || ' Order X' || upper(md5(id)[:10]) || '.' AS text"
        return self.file("tenfold_hard", f"SELECT * REPLACE ({numbered}) FROM ({_ten_copies()}) ORDER BY md5(id)")

    def more(self, like: Path, batch: int) -> Path:
        """100 reviews like those of a file, which its store hasn't seen."""
        new = f"* REPLACE (id || '+{batch}' AS id, text || ' Visit {batch}.' AS text)"
        quoted = str(like).replace("'", "''")
        return self.file(f"more-{like.stem}-{batch}", f"SELECT {new} FROM '{quoted}' ORDER BY md5(id) LIMIT 100")


def _ten_copies() -> str:
    letters = string.ascii_lowercase * 2
    respelled = [
        rf"""SELECT id || '/{n}', item || '/{n}', author || '/{n}', date,
                    regexp_replace(text, '(?i)\b([{letters[3 * n : 3 * n + 9]}])([a-z]{{6,}})',
                                   '\1{letters[n]}q\2', 'g'), rating
             FROM hotels"""
        for n in range(1, 10)
    ]
    return " UNION ALL ".join([f"SELECT {OVERALL} FROM hotels", *respelled])
