"""Checks a labels file's rows against the store, and joins those of one sentence into its label."""

import re
from collections import defaultdict
from dataclasses import dataclass

from graphaspect.aspects.definitions import same_name
from graphaspect.errors import GraphAspectError
from graphaspect.mentions.analyser import Analyser
from graphaspect.mentions.passages import document_keys
from graphaspect.readers.labels import AS_ASPECT, RESERVED, LabelRow, meaning_of
from graphaspect.readers.table import counted, shown
from graphaspect.store import aspect_tables, label_tables
from graphaspect.store.database import Database
from graphaspect.store.label_tables import Label, Place

Target = Place | int  # what a label is for: a sentence's place, or the key of a text
VERDICTS = {"praise": 1, "complaint": -1, "neutral": 0, "open": None}
FAULTS_NAMED = 10
WHOLE_NUMBER = re.compile(r"'?([0-9]{1,19})(?:[.,]0+)?")
ROUNDED_NUMBER = re.compile(r"(?i)[0-9]([.,][0-9]+)?e\+?1[0-9]|[0-9]{1,3}([., ][0-9]{3}){4,}([.,]0+)?")


@dataclass(frozen=True)
class Given:
    """What a file says, by target. None withdraws a label."""

    labels: dict[Target, Label | None]
    notes: list[str]


@dataclass(frozen=True)
class _Entry:
    """A sound row."""

    row: LabelRow
    text: str
    aspects: list[str]
    verdict: int | None
    withdraws: bool


class _BadRow(Exception):
    pass


def check_rows(database: Database, analyser: Analyser, rows: list[LabelRow]) -> Given:
    """Raises an error that names the bad rows, if there are any."""
    aspects, places = aspect_tables.names(database), _Places(database, analyser, rows)
    entries, faults, wordless = defaultdict[Target, list[_Entry]](list), list[str](), list[LabelRow]()
    for row in rows:
        try:
            target, text = places.target_of(row)
            entry = _entry(row, text, aspects)
            if target:
                _check_agreement(entries[target], entry, is_place=isinstance(target, tuple))
                entries[target].append(entry)
            else:
                wordless.append(row)
        except _BadRow as fault:
            faults.append(f"{row.name}: {fault}.")
    if faults:
        more = [f"And {len(faults) - FAULTS_NAMED:,} more."] if len(faults) > FAULTS_NAMED else []
        ending = f"Nothing was stored. Mend {'that row' if len(faults) == 1 else 'those rows'}, and run it again."
        raise GraphAspectError("\n".join([*faults[:FAULTS_NAMED], *more, ending]))
    noted = {
        "a spreadsheet had rounded the review_id, so the text was used in its place": places.rounded,
        "the text has no words, and was passed over": wordless,
        "another row says otherwise of the same text, so it has the aspects of both, and the model's opinion where "
        "they differ": [some[0].row for some in entries.values() if _is_contested(some)],
    }
    notes = [
        f"In {counted(len(some), 'row')}, {what}. The first: {some[0].name}." for what, some in noted.items() if some
    ]
    choices = list(map(label_tables.digest, aspects))
    return Given({target: _label(target, some, choices) for target, some in entries.items()}, notes)


class _Places:
    """Finds the sentences that rows mean."""

    def __init__(self, database: Database, analyser: Analyser, rows: list[LabelRow]) -> None:
        ids = {review_id for row in rows if (review_id := _whole(row.review_id)) is not None}
        with label_tables.reviews_among(database, ids) as selection:
            self._sentences = label_tables.sentences_of(database, selection)
        self._rounded_ids = label_tables.rounded_ids(database, sorted(ids - self._sentences.keys()))
        texts = [*{row.text for row in rows}.union(*self._sentences.values())]
        self._keys = dict(zip(texts, document_keys(analyser.parse(texts)).tolist(), strict=True))
        self.rounded: list[LabelRow] = []

    def target_of(self, row: LabelRow) -> tuple[Target, str]:
        """And its text. The target is 0 for a text with no words."""
        if row.review_id and row.position:
            if not (ROUNDED_NUMBER.fullmatch(row.review_id) or _whole(row.review_id) in self._rounded_ids):
                return self._sentence_of(row)
            if not row.text:
                raise _BadRow(
                    f"the review_id {shown(row.review_id)} has been rounded, as spreadsheets and floats do to long "
                    "numbers. Keep that column as text, or give the sentence in a column named text"
                )
            self.rounded.append(row)
        if not row.text:
            raise _BadRow("it names no sentence. Give a review_id and a position, or a text")
        return self._keys[row.text], row.text

    def _sentence_of(self, row: LabelRow) -> tuple[Place, str]:
        review_id, position = _whole(row.review_id), _whole(row.position)
        if review_id is None or review_id not in self._sentences:
            raise _BadRow(f"no review has the review_id {shown(row.review_id)}. Take it from the table `sentences`")
        sentences = self._sentences[review_id]
        if position is None or position >= len(sentences):
            has = f"{counted(len(sentences), 'sentence')}, counted from 0"
            raise _BadRow(f"review {review_id} has no sentence at position {shown(row.position)}: it has {has}")
        sentence = sentences[position]
        if row.text and self._keys[row.text] != self._keys[sentence] and sentence not in row.text:
            raise _BadRow(
                f"sentence {position} of review {review_id} reads {shown(sentence)}. Leave either the text or the "
                "position blank"
            )
        return (review_id, position), sentence


def _whole(cell: str) -> int | None:
    number = WHOLE_NUMBER.fullmatch(cell)
    return int(number[1]) if number and int(number[1]) < 2**63 else None


def _entry(row: LabelRow, text: str, aspects: list[str]) -> _Entry:
    if (opinion := meaning_of(row.opinion, "opinions")) is None:
        raise _BadRow(f"{shown(row.opinion)} is no opinion. Write praise, complaint or neutral, or leave it blank")
    choices = f"Write none, or one of: {', '.join(aspects)}"
    if not (names := [name for part in re.split(r"[\n,;|]", row.aspect) if (name := part.strip(" []'\""))]):
        raise _BadRow(f"the aspect is blank. {choices}")
    cell = " ".join(names).lower()
    word, whole = meaning_of(cell, "aspects"), _aspect(row.aspect, aspects)
    if cell in RESERVED and cell in aspects:
        raise _BadRow(
            f"{shown(row.aspect)} is the name of an aspect here, and also what labels files write to "
            f"{RESERVED[cell].purpose}. Write '{AS_ASPECT}{cell}' for the aspect, or else '{RESERVED[cell].in_full}'"
        )
    if whole and cell not in RESERVED:
        return _Entry(row, text, [whole], VERDICTS[opinion], withdraws=False)
    if word:
        return _Entry(row, text, [], None, withdraws=word == "withdraw")
    if unknown := [name for name in names if not _aspect(name, aspects)]:
        raise _BadRow(f"the store has no aspect {shown(unknown[0])}. {choices}. `aspects set` adds others")
    return _Entry(row, text, [_aspect(name, aspects) for name in names], VERDICTS[opinion], withdraws=False)


def _aspect(name: str, aspects: list[str]) -> str:
    """The store's aspect of this name, or an empty string."""
    if (bare := name.lower().removeprefix(AS_ASPECT)) in RESERVED and name.lower() not in aspects:
        name = bare
    return name.lower() if name.lower() in aspects else next((own for own in aspects if same_name(own, name)), "")


def _check_agreement(earlier: list[_Entry], entry: _Entry, *, is_place: bool) -> None:
    """A text that comes again further down is another review's, which may have been judged otherwise."""
    for other in earlier[-1:]:
        is_same = is_place or (other.row.number + 1, other.text) == (entry.row.number, entry.text)
        if other.withdraws != entry.withdraws or (is_same and bool(other.aspects) != bool(entry.aspects)):
            raise _BadRow(
                f"it says {shown(entry.row.aspect)}, but data row {other.row.number} says {shown(other.row.aspect)} of "
                "the same sentence. Keep one of them"
            )


def _verdicts(entries: list[_Entry]) -> dict[str, set[int]]:
    verdicts = defaultdict[str, set[int]](set)
    for entry in entries:
        for aspect in entry.aspects:
            verdicts[aspect] |= set() if entry.verdict is None else {entry.verdict}
    return verdicts


def _is_contested(entries: list[_Entry]) -> bool:
    has_both = len({bool(entry.aspects) for entry in entries}) > 1
    return has_both or any(len(verdicts) > 1 for verdicts in _verdicts(entries).values())


def _label(target: Target, entries: list[_Entry], choices: list[str]) -> Label | None:
    if entries[0].withdraws:
        return None
    opinions = {aspect: min(given) if len(given) == 1 else None for aspect, given in _verdicts(entries).items()}
    return Label(target if isinstance(target, tuple) else None, min(entry.text for entry in entries), opinions, choices)
