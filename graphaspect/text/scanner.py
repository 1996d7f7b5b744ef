"""One pass over the characters that finds tokens and sentences."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from graphaspect.runtime.arrays import Bytes, Codes, Ints, Keys, Mask, Places
from graphaspect.runtime.kernel import kernel
from graphaspect.text.characters import (
    APOSTROPHE,
    BANG,
    CLOSER,
    COMMA,
    DASH,
    DIGIT,
    KIND_BITS,
    LINE_END,
    LOWER,
    OTHER,
    PERIOD,
    SEMICOLON,
    SPACE,
    SYMBOL,
    UNSPACED,
    UPPER,
    Characters,
    code_points,
    with_emoji,
)
from graphaspect.text.keys import KeyIndex

# A sentence's word pairs grow with the square of its length, so a longer run of words is cut.
LONGEST_SENTENCE = 200  # tokens, set by judgement

BOUNDARY = "\x1f"  # a space that a segmenter puts in, and that offsets don't count
# Marks on a token: a capital; a comma, dash or bracket precedes it; a semicolon or an ellipsis does; a slash does.
CAPITAL, AFTER_PAUSE, AFTER_BREAK, AFTER_SLASH = 1, 2, 4, 8
SHOUTED = 16  # its second letter is a capital too

_TITLES = "mr mrs ms dr prof st mt vs approx incl nr ca www"
_ABBREVIATIONS = "etc min mins hr hrs ave rd blvd apt sq ft lb lbs oz am pm inc ltd jr no tel esp ie eg"
_DOMAINS = "com net org gov edu info co uk de fr eu io html jpg"
_NEVER_ENDS, _ENDS_BEFORE_CAPITAL, _DOMAIN = 1, 2, 3
_INSIDE_NUMBERS = tuple(map(ord, ".,:"))
_SLASH, _NEWLINE = ord("/"), ord("\n")
_MULTIPLIER = 0x2545F4914F6CDD1D  # a token's key is a polynomial in this, with its lower-case letters as coefficients
_FACTORS = np.array([_MULTIPLIER, pow(_MULTIPLIER, -1, 2**64)], np.uint64).view(np.int64)  # it, and its inverse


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
    firsts: Ints  # each one's first token
    scanned: Scan
    documents: list[str]

    def written(self, chosen: Places) -> list[str]:
        tokens, scanned = self.firsts[chosen], self.scanned
        owners = np.searchsorted(scanned.token_bounds, tokens, "right") - 1
        spans = zip(owners.tolist(), scanned.starts[tokens].tolist(), scanned.stops[tokens].tolist(), strict=True)
        return [self.documents[owner][start:stop] for owner, start, stop in spans]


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
    texts = [*map(with_emoji, documents)]
    replaced = [] if segmenter else [(UNSPACED, SYMBOL)]
    if punkt:
        texts = [*map(_with_punkt_line_ends, texts, documents)]
        replaced += [(PERIOD, OTHER), (BANG, OTHER)]
    if elision:
        replaced += [(APOSTROPHE, OTHER)]
    characters = Characters(texts)
    found, words = _scan_all(characters, characters.traits(tuple(replaced)))
    return _without_boundaries(found, texts) if segmenter else found, Distinct(words.keys, words.firsts, found, texts)


def _scan_all(characters: Characters, traits: Codes) -> tuple[Scan, KeyIndex]:
    # Untouched pages cost nothing, so the arrays are sized for the worst case.
    most, longest = characters.lengths.sum() + 1, characters.lengths.max(initial=0) + 2
    tokens = np.empty(most, np.int64), np.empty(most, np.int32), np.empty(most, np.int32), np.empty(most, np.uint8)
    sentences, review_bounds = np.empty((most, 3), np.int32), np.zeros(len(characters.lengths) + 1, np.int32)
    room = np.empty(longest, np.uint32), np.empty(longest, np.uint8), np.empty(longest, np.uint32)
    hashes, powers = np.empty(longest, np.int64), np.ones((longest, 2), np.int64)
    powers[1:] = np.tile(_FACTORS, (longest - 1, 1)).cumprod(axis=0)
    text = characters.ascii, characters.others, characters.is_ascii, characters.lengths
    count = _scan(*text, traits, _SPECIAL, *room, hashes, powers, *tokens, sentences, review_bounds)
    keys, starts, stops, marks = (values[:count] for values in tokens)
    bounds, sentence_starts, sentence_stops = sentences[: review_bounds[-1] + 1].T.copy()
    words = KeyIndex(keys)
    found = Scan(words.indices, starts, stops, marks, bounds, sentence_starts[:-1], sentence_stops[:-1], review_bounds)
    return found, words


def _without_boundaries(found: Scan, documents: list[str]) -> Scan:
    """The scan with its offsets in the documents as they were written."""
    written = np.append(0, np.cumsum(code_points("".join(documents)) != ord(BOUNDARY))).astype(np.int32)
    of_sentences = np.cumsum([0, *map(len, documents)])[found.sentence_reviews]
    of_tokens = np.repeat(of_sentences, np.diff(found.sentence_bounds))
    return replace(
        found,
        starts=written[of_tokens + found.starts] - written[of_tokens],
        stops=written[of_tokens + found.stops] - written[of_tokens],
        sentence_starts=written[of_sentences + found.sentence_starts] - written[of_sentences],
        sentence_stops=written[of_sentences + found.sentence_stops] - written[of_sentences],
    )


def _with_punkt_line_ends(text: str, written: str) -> str:
    """The text with a line end before each sentence that Punkt finds in it as it was written."""
    from nltk.tokenize.punkt import PunktSentenceTokenizer

    characters = [*text]
    for start, _ in PunktSentenceTokenizer().span_tokenize(written):
        if start:
            characters[start - 1] = "\n"
    return "".join(characters)


def _special_words() -> Keys:
    """Two rows: the keys of some words, and how each bears on a full stop beside it."""
    columns = [
        (sum(ord(letter) * _MULTIPLIER**place for place, letter in enumerate(word)) % 2**64, role)
        for role, words in ((_NEVER_ENDS, _TITLES), (_ENDS_BEFORE_CAPITAL, _ABBREVIATIONS), (_DOMAIN, _DOMAINS))
        for word in words.split()
    ]
    return np.array(columns, np.uint64).view(np.int64).T.copy()


_SPECIAL = _special_words()


@kernel()
def _role(key: int, special: Keys) -> int:
    role = 0
    for word in range(special.shape[1]):
        role += special[1, word] * (special[0, word] == key)
    return role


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
def _is_emoji(code: int) -> bool:
    return 0x1F300 <= code < 0x1FB00 or 0x2600 <= code < 0x27C0


@kernel()
def _survey(codes: Codes, length: int, traits: Codes, powers: Keys, kinds: Bytes, skips: Codes, hashes: Keys) -> None:
    """For each character: its kind, the next that is no small letter, and the polynomial of the text from it on.

    This has no branch to mispredict, and lets the scan leap over most of a word.
    """
    skip = hashed = 0
    for back in range(length):
        at = np.uint32(length - 1 - back)
        trait = traits[codes[at]]
        hashed += powers[at, 0] * np.int64(trait >> KIND_BITS)
        kinds[at], skips[at], hashes[at] = np.uint8(trait), skip, hashed
        skip = skip if np.uint8(trait) == LOWER else length - 1 - back


@kernel()
def _scan(
    ascii: Bytes,
    others: Codes,
    is_ascii: Mask,
    lengths: Keys,
    traits: Codes,
    special: Keys,
    codes: Codes,
    kinds: Bytes,
    skips: Codes,
    hashes: Keys,
    powers: Keys,
    keys: Keys,
    starts: Ints,
    stops: Ints,
    marks: Bytes,
    sentences: Ints,
    review_bounds: Ints,
) -> int:
    """Fill the last six arrays and return the number of tokens.

    `codes` to `hashes` are room for one document. `powers` has those of `_FACTORS`, a row for each place in it.
    """
    count = sentence = ascii_read = others_read = 0
    for document in range(len(lengths)):
        size = lengths[document]
        if is_ascii[document]:
            for at in range(size):
                codes[at] = ascii[np.uint64(ascii_read + at)]
            ascii_read += size
        else:
            for at in range(size):
                codes[at] = others[np.uint64(others_read + at)]
            others_read += size
        codes[size], end = _NEWLINE, size + 1
        _survey(codes, end, traits, powers, kinds, skips, hashes)

        at, length, glued, overdue = 0, 0, False, False
        while at < end:
            # The gap before the next token. `cut` is where a sentence would end in it.
            gap, cut, mark, periods, bang, line, spaced = at, at, 0, 0, False, glued, False
            kind = kinds[np.uint32(at)]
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
                    elif kind == COMMA or (kind == DASH and (at > gap or kinds[at + 1] > SYMBOL)):
                        mark |= AFTER_PAUSE
                at += 1
                if at == end:
                    break
                kind = kinds[np.uint32(at)]

            start, key, glued = at, 0, False
            if kind == SYMBOL:
                at += 1
            while kind < SYMBOL:
                at = int(skips[np.uint32(at)])
                following = kinds[np.uint32(at)]
                if following == SPACE:
                    break
                if following == UPPER:  # a line end may be lost, as in "roomLovely" and unlike in "iPhone" or "PayPal"
                    glued = at - start >= (3 if kind == LOWER else 7) and kinds[at - 1] == kinds[at + 1] == LOWER
                    if glued:
                        break
                elif following == APOSTROPHE:
                    if kinds[at + 1] > UPPER:
                        break
                elif following > DIGIT and not (  # 4.5, 1,200 and 10:30 are single tokens
                    kinds[at - 1] == DIGIT and codes[at] in _INSIDE_NUMBERS and kinds[at + 1] == DIGIT
                ):
                    break
            if start < end:
                key = (hashes[np.uint32(start)] - hashes[np.uint32(at)]) * powers[np.uint32(start), 1]

            finished = line or length >= LONGEST_SENTENCE
            if length and not finished:
                if bang:  # but "the view (wow!) was" goes on
                    finished = kind != LOWER or kinds[cut - 1] != CLOSER
                elif periods > 1:
                    finished = kind == UPPER
                    mark |= AFTER_BREAK
                elif periods:
                    initial = int(kinds[gap - 1]) if stops[count - 1] - starts[count - 1] == 1 else -1
                    role, next_role = _role(keys[count - 1], special), _role(key, special)
                    finished = _period_ends_sentence(role, initial, spaced, int(kind), next_role)
            # An emoji comments on the sentence before it, even after its full stop.
            finished |= overdue and kind != LOWER
            overdue = finished and not line and 0 < length < LONGEST_SENTENCE and _is_emoji(codes[at - 1])
            if length and finished and not overdue:
                stop = cut
                while kinds[stop - 1] == SPACE:
                    stop -= 1
                sentences[sentence, 2] = stop
                sentence, length = sentence + 1, 0
            elif not length:
                cut = gap
            if start == end:
                break
            if not length:
                while kinds[cut] == SPACE or kinds[cut] == LINE_END:
                    cut += 1
                sentences[sentence, 0], sentences[sentence, 1], mark = count, cut, 0
            is_shouted = (at - start > 1) & (kinds[np.uint32(start + 1)] == UPPER)
            token = np.uint32(count)
            keys[token], marks[token] = key, mark | (kind == UPPER) * (CAPITAL | SHOUTED * is_shouted)
            starts[token], stops[token] = start, at
            count, length = count + 1, length + 1
        review_bounds[document + 1] = sentence
    sentences[sentence, 0] = count
    return count
