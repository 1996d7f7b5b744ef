"""Research corpora that give one tagged value on each line."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

TAGGED = re.compile(r"<([A-Z][^<>]*)>(.*)", re.DOTALL)
OF_HOTEL = {"Hotel Name", "Hotel Address", "Overall Rating", "Avg. Price", "URL", "Image URL"}
OF_REVIEW = {"Review ID", "Author", "Author Location", "Title", "Content", "Date", "No. Reader", "No. Helpful"}


def snap_reviews(path: Path) -> Iterator[dict[str, str]]:
    """Blocks of lines such as `review/text: Good.`, from the Stanford Network Analysis Project."""
    review: dict[str, str] = {}
    tag = ""
    with path.open(encoding="utf-8-sig") as file:
        for line in file:
            if tagged := re.match(r"(\w+/\w+):(.*)", line):
                tag = tagged[1]
                if tag in review:
                    yield review
                    review = {}
                review[tag] = tagged[2]
            elif tag and line.strip():
                review[tag] += "\n" + line.strip()
    yield review


def lara_reviews(path: Path, file_name: str) -> Iterator[dict[str, Any]]:
    """The LARA hotel corpus's `.dat` files, as records shaped like its JSON files."""
    hotel = {"HotelID": re.sub(r"^hotel_(\d+).*", r"\1", file_name)}
    review: dict[str, list[str]] = {}
    tag = ""
    with path.open(encoding="utf-8-sig") as file:
        for line in file:
            if not (tagged := TAGGED.match(line)):
                if tag == "Content":
                    review[tag].append(line)
                continue
            tag, value = tagged.groups()
            if tag in review or (review and tag in OF_HOTEL):  # a tag that comes again begins the next review
                yield _record(review, hotel)
                review = {}
            if tag == "Hotel Name":
                hotel["Name"] = value.strip()
            elif tag == "URL" and (number := re.search(r"-d(\d+)-", value)):
                hotel["HotelID"] = number[1]
            elif tag not in OF_HOTEL:
                review[tag] = [value]
    if review:
        yield _record(review, hotel)


def _record(review: dict[str, list[str]], hotel: dict[str, str]) -> dict[str, Any]:
    values = {tag: "".join(lines).strip() for tag, lines in review.items()}
    ratings = {"Overall": None} | {tag: value for tag, value in values.items() if tag not in OF_REVIEW}
    own = {tag: value for tag, value in values.items() if tag in OF_REVIEW}
    return {**own, "Ratings": ratings, "parent": {"HotelInfo": dict(hotel)}}
