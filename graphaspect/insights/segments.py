"""A store's segments and their values, and finding them by the way that people write them."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from difflib import get_close_matches

from graphaspect.errors import GraphAspectError
from graphaspect.runtime.language_codes import code_of
from graphaspect.store.database import Database
from graphaspect.store.selection import ALL, Selection

MOST_LISTED = 20  # values in a message
LANGUAGE = "language"  # selects and groups like a segment, by each review's own language


def keys(database: Database) -> list[str]:
    """The segments' names. Those that differ only in letter case are one."""
    return [key for (key,) in database.rows("FROM _internal.segment_keys ORDER BY lower(key)")]


def values(database: Database, key: str, selection: Selection = ALL) -> dict[str, int]:
    """The number of reviews with each of a segment's values, in its commonest spelling and in natural order."""
    query = "SELECT item_id, count(*) FROM selected_reviews($grouped.arguments) GROUP BY item_id"
    if selection == ALL and key != LANGUAGE:
        query = "SELECT value, reviews FROM segments WHERE lower(key) = lower($key)"
    counts = dict(database.rows(query, key=key, grouped=replace(selection, group=key)).tuples)
    return {value: counts[value] for value in sorted(counts, key=natural_order)}


def natural_order(value: str) -> tuple[list[tuple[float, str]], str]:
    """A sort key by which 4.10 follows 4.9, with or without a "v", and 5.0-beta comes before 5.0."""
    parts = re.findall(r"([0-9]+)|([^\W0-9_]+)", re.sub(r"^v\.? ?(?=\d)", "", value.lower()))
    words_first = [(float(digits), "") if digits else (-2.0, letters) for digits, letters in parts]
    return [*words_first, (-1.0, "")], value


def are_versions(key: str, values: Iterable[str]) -> bool:
    """Whether a segment's values follow one another as releases do, by its name or by their look."""
    looks = [bool(re.match(r"(?i)v? ?\d+\.\d", value)) for value in values]
    return bool(re.search("(?i)version|release|firmware", key)) or 2 * sum(looks) > len(looks)


def find_key(database: Database, wanted: str) -> str:
    if _bare(wanted) == LANGUAGE:
        return LANGUAGE
    known = keys(database)
    if found := _same(wanted, known) or next((key for key in known if _bare(key) == _bare(wanted)), None):
        return found
    if not known:
        raise GraphAspectError(
            f"There is no segment '{wanted}': this store has none. Ingest your file again with --keep COLUMN."
        )
    raise GraphAspectError(
        f"There is no segment '{wanted}'. The segments are: {', '.join(known)}. "
        "To add one, ingest your file again with --keep COLUMN."
    )


def find_values(database: Database, key: str, wanted: Sequence[str]) -> tuple[str, ...]:
    """Each wanted value as the store spells it. '' stays, and stands for no value."""
    counts, found = values(database, key), []
    for value in wanted:
        code = code_of(value) if key == LANGUAGE else None
        spelled = _same(code or value, list(counts)) if value.strip() else ""
        if spelled is None:
            raise GraphAspectError(f"No review has {key} '{value}'. {_known_values(value, counts)}")
        found.append(spelled)
    return tuple(dict.fromkeys(found))


def _same(wanted: str, known: Sequence[str]) -> str | None:
    if wanted in known:
        return wanted
    return next((name for name in known if _caseless(name) == _caseless(wanted)), None)


def _caseless(text: str) -> list[str]:
    """As in SQL, the lower case of Turkish İ is a plain i."""
    return text.replace("İ", "i").casefold().split()


def _bare(key: str) -> str:
    return re.sub(r"[\s_-]", "", key.casefold())


def _known_values(wanted: str, counts: dict[str, int]) -> str:
    if len(counts) <= MOST_LISTED:
        return f"Its values are: {', '.join(counts)}."
    commonest = sorted(counts, key=lambda value: -counts[value])
    begun = [value for value in commonest if value.casefold().startswith(wanted.casefold())]
    likeliest = list(dict.fromkeys([*begun, *get_close_matches(wanted, commonest), *commonest]))[:MOST_LISTED]
    listed = ", ".join(sorted(likeliest, key=natural_order))
    return f"Its values are: {listed} and {len(counts) - MOST_LISTED:,} more."
