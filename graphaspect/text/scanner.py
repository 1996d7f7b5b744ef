"""One pass over the characters that finds tokens and sentences."""

import re
import sys
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from graphaspect.runtime.arrays import Bytes, Ints, Keys, Places
from graphaspect.runtime.kernel import kernel
from graphaspect.text.keys import KeyIndex

Codes = NDArray[np.uint32]

# A sentence's word pairs grow with the square of its length, so a longer run of words is cut.
LONGEST_SENTENCE = 200  # tokens, set by judgement

# Kinds of character. The first four make up words; a segmenter has found where those of unspaced scripts end.
LOWER, UPPER, UNSPACED, DIGIT, SYMBOL = range(5)
SPACE, LINE_END, PERIOD, BANG, COMMA, DASH, SEMICOLON, APOSTROPHE, CLOSER, OTHER = range(5, 15)
BOUNDARY = "\x1f"  # a space that a segmenter puts in, and that offsets don't count
# Marks on a token: a capital; a comma, dash or bracket precedes it; a semicolon or an ellipsis does; a slash does.
CAPITAL, AFTER_PAUSE, AFTER_BREAK, AFTER_SLASH = 1, 2, 4, 8
SHOUTED = 16  # its second letter is a capital too

_PUNCTUATION = {
    LINE_END: "\n\r\x0b\x0c\x85\u2028\u2029",
    PERIOD: ".",
    BANG: "!?。！？؟।．｡۔։။។",
    COMMA: ",:(–—，、：،（､၊",
    DASH: "-",
    SEMICOLON: ";…；•",
    APOSTROPHE: "'’`´",
    CLOSER: '")]”»）」』',
}
_UNSPACED_SCRIPTS = ("CJK", "HIRAGANA", "KATAKANA", "THAI")
_TITLES = "mr mrs ms dr prof st mt vs approx incl nr ca www"
_ABBREVIATIONS = "etc min mins hr hrs ave rd blvd apt sq ft lb lbs oz am pm inc ltd jr no tel esp ie eg"
_DOMAINS = "com net org gov edu info co uk de fr eu io html jpg"
_NEVER_ENDS, _ENDS_BEFORE_CAPITAL, _DOMAIN = 1, 2, 3
_INSIDE_NUMBERS = tuple(map(ord, ".,:"))
_SLASH = ord("/")
_EMOTICONS = {  # by their first character; the first group matches in a happy one
    ":": re.compile(r":['-]?(?:(\)+|D)|\(+|/(?!/))(?![\w(])"),
    ";": re.compile(r";-?(\)+)(?!\w)"),
    "<": re.compile(r"<(3)(?![\w.,])"),
}
_MULTIPLIER = 0x100000001B3


@dataclass(frozen=True)
class Scan:
    """Every token of some documents. Offsets count characters from the start of the token's own document."""

    tokens: Ints  # each one's number among the distinct tokens
    starts: Ints
    stops: Ints
    marks: Bytes
    sentence_bounds: Ints  # sentence s holds tokens[sentence_bounds[s]:sentence_bounds[s + 1]]
    sentence_starts: Ints
    sentence_stops: Ints
    review_bounds: Ints  # document r holds the sentences from review_bounds[r] up to review_bounds[r + 1]

    @property
    def token_bounds(self) -> Ints:
        """Each document's first token, and the end."""
        return self.sentence_bounds[self.review_bounds]

    @property
    def sentence_reviews(self) -> Ints:
        """Each sentence's document."""
        return np.repeat(np.arange(len(self.review_bounds) - 1, dtype=np.int32), np.diff(self.review_bounds))

    @property
    def sentence_positions(self) -> Ints:
        """Each sentence's place in its document, from 0."""
        return np.arange(len(self.sentence_starts), dtype=np.int32) - self.review_bounds[self.sentence_reviews]


@dataclass(frozen=True)
class Distinct:
    """A scan's distinct tokens. Most are known by their key from earlier scans, and never become strings again."""

    keys: Keys
    text: str
    starts: Keys
    stops: Keys

    def written(self, chosen: Places) -> list[str]:
        spans = zip(self.starts[chosen].tolist(), self.stops[chosen].tolist(), strict=True)
        return [self.text[start:stop] for start, stop in spans]


def scan(
    documents: Sequence[str],
    *,
    punkt: bool = False,
    elision: bool = False,
    segmenter: Callable[[str], str] | None = None,
) -> tuple[Scan, Distinct]:
    """Split documents. `punkt` leaves sentence ends to NLTK; `elision` splits words at apostrophes (l'hôtel).

    Without a `segmenter`, each character of a script that has no spaces is a token.
    """
    if segmenter:
        documents = [segmenter(document.replace(BOUNDARY, " ")) for document in documents]
    joined = "\n".join([*map(_with_emoji, documents), ""])
    codes = np.frombuffer(joined.encode("utf-32-le", "replace"), np.uint32)
    ends = np.cumsum(np.fromiter(map(len, documents), np.int64, len(documents)) + 1)
    kinds, folded = _character_tables(codes, UNSPACED if segmenter else SYMBOL)
    if punkt:
        codes = _with_punkt_line_ends(codes, documents, ends)
        kinds[(kinds == PERIOD) | (kinds == BANG)] = OTHER
    if elision:
        kinds[kinds == APOSTROPHE] = OTHER

    # Untouched pages cost nothing, so the arrays are sized for the worst case.
    keys, marks = np.empty(len(codes), np.int64), np.empty(len(codes), np.uint8)
    spans, sentences = np.empty((2, len(codes)), np.int32), np.empty((3, len(codes) + 1), np.int32)
    review_bounds = np.zeros(len(documents) + 1, np.int32)
    count = _scan(codes, ends, kinds, folded, _SPECIAL, keys, spans, marks, sentences, review_bounds)
    starts, stops = spans[:, :count].copy()
    sentence_bounds = sentences[0, : review_bounds[-1] + 1].copy()
    sentence_starts, sentence_stops = sentences[1:, : review_bounds[-1]].copy()

    words = KeyIndex(keys[:count])
    firsts = np.searchsorted(np.maximum.accumulate(words.indices), np.arange(len(words.keys), dtype=np.int32))
    bases = np.append(0, ends)[np.searchsorted(sentence_bounds[review_bounds], firsts, "right") - 1]
    marks = marks[:count].copy()
    found = Scan(words.indices, starts, stops, marks, sentence_bounds, sentence_starts, sentence_stops, review_bounds)
    distinct = Distinct(words.keys, joined, bases + starts[firsts], bases + stops[firsts])
    return _without_boundaries(found, codes, ends) if segmenter else found, distinct


def _without_boundaries(found: Scan, codes: Codes, ends: Keys) -> Scan:
    """The scan with its offsets in the documents as they were written."""
    written = np.append(0, np.cumsum(codes != ord(BOUNDARY))).astype(np.int32)
    of_sentences = np.append(0, ends)[found.sentence_reviews]
    of_tokens = np.repeat(of_sentences, np.diff(found.sentence_bounds))
    return replace(
        found,
        starts=written[of_tokens + found.starts] - written[of_tokens],
        stops=written[of_tokens + found.stops] - written[of_tokens],
        sentence_starts=written[of_sentences + found.sentence_starts] - written[of_sentences],
        sentence_stops=written[of_sentences + found.sentence_stops] - written[of_sentences],
    )


def _with_emoji(document: str) -> str:
    """Emoticons as emoji, padded so that offsets hold."""
    for first, emoticon in _EMOTICONS.items():
        if first in document:  # far quicker than the search
            document = emoticon.sub(lambda found: ("🙂" if found[1] else "🙁").rjust(len(found[0])), document)
    return document


def _kind(character: str, unspaced: int) -> int:
    for kind, members in _PUNCTUATION.items():
        if character in members:
            return kind
    category = unicodedata.category(character)
    name = unicodedata.name(character, "")
    if character.isspace():
        return SPACE
    if name.startswith("VARIATION") or character == "\ufffd":
        return OTHER
    if category in ("Sc", "So"):
        return SYMBOL
    if category[0] in "LM" and name.startswith(_UNSPACED_SCRIPTS):
        return unspaced
    if category[0] in "LM":
        return UPPER if character.isupper() else LOWER
    return DIGIT if category == "Nd" else OTHER


def _character_tables(codes: Codes, unspaced: int) -> tuple[Bytes, Codes]:
    """The kind and the lower-case form of each character that occurs, indexed by code point."""
    kinds, folded = np.zeros(sys.maxunicode + 1, np.uint8), np.zeros(sys.maxunicode + 1, np.uint32)
    for code in [*range(128), *np.unique(codes[codes > 127]).tolist()]:
        kinds[code] = _kind(chr(code), unspaced)
        folded[code] = ord("'" if kinds[code] == APOSTROPHE else chr(code).lower()[0])
    return kinds, folded


def _with_punkt_line_ends(codes: Codes, documents: Sequence[str], ends: Keys) -> Codes:
    from nltk.tokenize.punkt import PunktSentenceTokenizer

    splitter, marked = PunktSentenceTokenizer(), codes.copy()
    for document, end in zip(documents, ends.tolist(), strict=True):
        base = end - len(document) - 1
        marked[[base + start - 1 for start, _ in splitter.span_tokenize(document) if start]] = ord("\n")
    marked.flags.writeable = False  # the same numba type as the unmarked buffer
    return marked


def _special_words() -> Keys:
    """Rows of (the scanner's key, how the word bears on a full stop beside it)."""
    rows = []
    for role, words in ((_NEVER_ENDS, _TITLES), (_ENDS_BEFORE_CAPITAL, _ABBREVIATIONS), (_DOMAIN, _DOMAINS)):
        for word in words.split():
            key = 0
            for character in word:
                key = (key + ord(character)) * _MULTIPLIER % 2**64
            rows.append((key, role))
    return np.array(rows, np.uint64).view(np.int64)


_SPECIAL = _special_words()


@kernel()
def _role(key: int, special: Keys) -> int:
    for row in range(len(special)):
        if special[row, 0] == key:
            return special[row, 1]
    return 0


@kernel()
def _period_ends_sentence(role: int, initial: int, spaced: bool, next_kind: int, next_role: int) -> bool:
    """Whether a full stop ends its sentence.

    `role` is that of the word before it, and `initial` that word's kind if it is a single letter, else -1.
    """
    if role == _NEVER_ENDS or initial == UPPER:
        return False
    if not spaced and (initial == LOWER or next_role == _DOMAIN):
        return False
    return next_kind == UPPER or not (role == _ENDS_BEFORE_CAPITAL or initial == LOWER)


@kernel()
def _is_glued(codes: Codes, kinds: Bytes, start: int, at: int) -> bool:
    """Whether a line end was lost before this capital, as in "roomLovely" and unlike in "iPhone" or "PayPal"."""
    shortest = 3 if kinds[codes[start]] == LOWER else 7
    return at - start >= shortest and kinds[codes[at - 1]] == LOWER and kinds[codes[at + 1]] == LOWER


@kernel()
def _is_emoji(code: int) -> bool:
    return 0x1F300 <= code < 0x1FB00 or 0x2600 <= code < 0x27C0


@kernel()
def _scan(
    codes: Codes,
    ends: Keys,
    kinds: Bytes,
    folded: Codes,
    special: Keys,
    keys: Keys,
    spans: Ints,
    marks: Bytes,
    sentences: Ints,
    review_bounds: Ints,
) -> int:
    """Fill the last five arrays and return the number of tokens. Each document ends with a line end."""
    count = sentence = base = 0
    for document in range(len(ends)):
        end, at, length, glued, overdue = ends[document], base, 0, False, False
        while at < end:
            # The gap before the next token. `cut` is where a sentence would end in it.
            gap, cut, mark, periods, bang, line, spaced = at, at, 0, 0, False, glued, False
            kind = kinds[codes[at]]
            while kind > SYMBOL:
                if kind == SPACE:
                    spaced = True
                elif kind == LINE_END:
                    cut = cut if line else at
                    line = True
                elif not line:
                    periods += kind == PERIOD
                    bang |= kind == BANG
                    if kind == PERIOD or kind == BANG or (cut == at and APOSTROPHE <= kind <= CLOSER):
                        cut = at + 1
                    if codes[at] == _SLASH:
                        mark |= AFTER_SLASH
                    elif kind == SEMICOLON:
                        mark |= AFTER_BREAK
                    elif kind == COMMA or (kind == DASH and (at > gap or kinds[codes[at + 1]] > SYMBOL)):
                        mark |= AFTER_PAUSE
                at += 1
                if at == end:
                    break
                kind = kinds[codes[at]]

            start, key, glued = at, 0, False
            while at < end:
                key = (key + folded[codes[at]]) * _MULTIPLIER
                at += 1
                following = kinds[codes[at]]
                if kind == SYMBOL:
                    break
                if following == UPPER and _is_glued(codes, kinds, start, at):
                    glued = True
                    break
                if following > DIGIT:
                    if following == APOSTROPHE:
                        if kinds[codes[at + 1]] > UPPER:
                            break
                    elif not (  # 4.5, 1,200 and 10:30 are single tokens
                        codes[at] in _INSIDE_NUMBERS and kinds[codes[at - 1]] == DIGIT and kinds[codes[at + 1]] == DIGIT
                    ):
                        break

            finished = line or length >= LONGEST_SENTENCE
            if length and not finished:
                if bang:  # but "the view (wow!) was" goes on
                    finished = kind != LOWER or kinds[codes[cut - 1]] != CLOSER
                elif periods > 1:
                    finished = kind == UPPER
                    mark |= AFTER_BREAK
                elif periods:
                    single = spans[1, count - 1] - spans[0, count - 1] == 1
                    initial = int(kinds[codes[gap - 1]]) if single else -1
                    role, next_role = _role(keys[count - 1], special), _role(key, special)
                    finished = _period_ends_sentence(role, initial, spaced, int(kind), next_role)
            # An emoji comments on the sentence before it, even after its full stop.
            finished |= overdue and kind != LOWER
            overdue = finished and not line and 0 < length < LONGEST_SENTENCE and _is_emoji(codes[at - 1])
            if length and finished and not overdue:
                stop = cut
                while kinds[codes[stop - 1]] == SPACE:
                    stop -= 1
                sentences[2, sentence] = stop - base
                sentence, length = sentence + 1, 0
            elif not length:
                cut = gap
            if start == end:
                break
            if not length:
                while kinds[codes[cut]] == SPACE or kinds[codes[cut]] == LINE_END:
                    cut += 1
                sentences[0, sentence], sentences[1, sentence], mark = count, cut - base, 0
            if kind == UPPER:
                mark |= CAPITAL | SHOUTED * (at - start > 1 and kinds[codes[start + 1]] == UPPER)
            keys[count], marks[count] = key, mark
            spans[0, count], spans[1, count] = start - base, at - base
            count, length = count + 1, length + 1
        review_bounds[document + 1], base = sentence, end
    sentences[0, sentence] = count
    return count
