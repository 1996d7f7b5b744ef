"""Dates in their usual spellings become times in UTC."""

import re
from datetime import UTC, datetime, timedelta
from functools import lru_cache

from graphaspect.errors import GraphAspectError
from graphaspect.readers.table import shown
from graphaspect.readers.vocabulary import data, fold

MONTHS = {name: month for month, names in enumerate(data("values")["months"], 1) for name in fold(names).split()}
ZONES = data("values")["zones"]
EPOCH, SPREADSHEET_EPOCH = datetime(1970, 1, 1), datetime(1899, 12, 30)
TIME = re.compile(
    r"(?<![\d:+])(\d{1,2}):(\d\d)(?::(\d\d)(?:[.,]\d+)?)?\s*(?:([ap])\.?m\b\.?)?"
    r"\s*([a-z]{1,4}\b)?\s*(?:([+-])(\d\d?):?(\d\d)?\b)?(?:\s*\(.*\))?"
)
YEAR_FIRST = re.compile(r"(?<!\d)(\d{4})\s?[-/.年년]\s?(\d\d?)(?:\s?[-/.月월]\s?(\d\d?))?(?!\d)")
# Also run by DuckDB, to find the order of day and month from the whole column.
YEAR_LAST = r"^\D*(\d\d?)([-/. ]) ?(\d\d?)[-/., ] ?(\d{4}|\d\d)(?:\D|$)"


def parse(cell: str, order: str = "dmy") -> datetime | None:
    cell = cell.strip()
    try:
        if cell[4:5] == "-":
            try:
                moment = datetime.fromisoformat(cell)
            except ValueError:
                moment = _spelled(cell, order)
        elif cell.replace(".", "", 1).isdigit() and not re.fullmatch(r"\d\d?\.\d{4}", cell):
            moment = _counted(float(cell))
        else:
            moment = _spelled(cell, order)
        moment = moment.astimezone(UTC).replace(tzinfo=None) if moment.tzinfo else moment
    except (ValueError, OverflowError):
        return None
    return moment if 1900 < moment.year < 2200 and moment != EPOCH else None


def _counted(number: float) -> datetime:
    """A year, a spreadsheet's count of days, yyyymmdd, or an epoch in any unit from seconds to nanoseconds."""
    if 1990 <= number < 2100:
        return datetime(int(number), 1, 1)
    if 30_000 <= number < 70_000:
        return SPREADSHEET_EPOCH + timedelta(seconds=round(number * 86_400))
    if 19e6 <= number < 21e6 or 19e12 <= number < 21e12:
        return datetime.strptime(f"{number:.0f}".ljust(14, "0"), "%Y%m%d%H%M%S")
    while number >= 5e10:
        number /= 1000
    if not 3e8 <= number < 4.2e9:
        raise ValueError(number)
    return EPOCH + timedelta(seconds=number)


def _spelled(cell: str, order: str) -> datetime:
    if len(cell) > 100:
        raise ValueError(cell)
    cell = fold(cell) if "년" not in cell else cell
    try:
        number = float(cell)
    except ValueError:
        time = TIME.search(cell)
    else:
        return _counted(min(number, 1e30))
    if not time:
        return _day(cell, order)
    hour, minute, second, half, zone, sign, zone_hours, zone_minutes = time.groups("")
    hours = int(hour) % 12 + 12 * (half == "p") if half else int(hour)
    ahead = int(f"{sign}1") * (60 * int(zone_hours) + int(zone_minutes or 0)) if sign else 60 * ZONES.get(zone, 0)
    day = _day(f"{cell[: time.start()]} {zone if zone in MONTHS else ''} {cell[time.end() :]}", order)
    return day + timedelta(seconds=3600 * hours + 60 * (int(minute) - ahead) + int(second or 0))


@lru_cache(1 << 15)
def _day(cell: str, order: str) -> datetime:
    if match := re.match(YEAR_LAST, cell):
        day, month = (match[1], match[3]) if order == "dmy" else (match[3], match[1])
        return datetime(_year(match[4]), int(month), int(day))
    if match := YEAR_FIRST.search(cell):
        return datetime(int(match[1]), int(match[2]), int(match[3] or 1))
    if match := re.fullmatch(r"(\d\d?)[-/.](\d{4})", cell):
        return datetime(int(match[2]), int(match[1]), 1)
    months = [MONTHS[word] for word in re.findall(r"[^\W\d]+", cell) if word in MONTHS]
    numbers = sorted(re.findall(r"\d+", cell), key=lambda number: len(number) == 4)
    if not months or len(numbers) not in (1, 2) or len(numbers[-1]) not in ((4,) if len(numbers) == 1 else (2, 4)):
        raise ValueError(cell)
    return datetime(_year(numbers[-1]), months[-1], int(numbers[0]) if len(numbers) == 2 else 1)


def _year(digits: str) -> int:
    return int(digits) + (0 if len(digits) == 4 else 2000 if int(digits) < 69 else 1900)


def evidence(cell: str) -> str:
    """SQL for an example each of a date that must be day first, must be month first, and could be either."""
    parts = f"regexp_extract({cell}, '{YEAR_LAST}', ['a', 'mark', 'b', 'year'])"
    a, b = (f"try_cast({parts}.{part} AS INTEGER)" for part in "ab")
    tests = [f"{a} > 12 AND {b} <= 12", f"{b} > 12 AND {a} <= 12", f"{a} <> {b}"]
    return "[" + ", ".join(f"min({cell}) FILTER ({test})" for test in tests) + "]"


def settle_order(examples: list[str | None], given: str | None, usual: str | None, where: str) -> str | None:
    """The order of day and month for a whole column, or None if no date depends on it."""
    day_first, month_first, either = examples
    if day_first and month_first and not given:
        raise GraphAspectError(
            f"{where} has both {shown(day_first)} and {shown(month_first)}, so day and month swap places. "
            "Write the dates one way, or pass --date-order dmy or mdy to leave the others blank."
        )
    proven = None if day_first and month_first else "dmy" if day_first else "mdy" if month_first else None
    if given and proven and given != proven:
        example = shown(day_first or month_first or "")
        raise GraphAspectError(f"{where} has {example}, which is not {given}. Pass --date-order {proven}.")
    if given or proven:
        return given or proven
    if not either or not (match := re.match(YEAR_LAST, either)):
        return usual
    if order := {".": "dmy", " ": usual or "mdy"}.get(match[2], usual):  # "03 2, 2015" is Amazon's
        return order
    raise GraphAspectError(
        f"{where} has dates such as {shown(either)}, which may be day first or month first. "
        "Pass --date-order dmy or --date-order mdy."
    )
