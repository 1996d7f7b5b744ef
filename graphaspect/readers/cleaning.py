"""A cell becomes clean text. These run on every row, so each costly step waits for a cheap sign that it is needed."""

import html
import re
import unicodedata
from collections.abc import Callable

from graphaspect.readers.translations import Pick, the_translation, versions_of
from graphaspect.readers.vocabulary import data

MISSING = frozenset(["", *data("values")["missing"]])
PLACEHOLDERS = frozenset(data("values")["placeholders"])
NO_SIDE = frozenset(data("values")["no_side"])

# Only real tags go, so that "<3" and "price <b and> c" stay.
ATTRIBUTES = r"""(?:\s[^<>=]{1,200}=[^<>]{0,2000})?\s?/?>"""
BREAK = re.compile(rf"(?i)</?(?:br|p|div|li|ul|ol|tr|h[1-6]|hr|blockquote){ATTRIBUTES}")
INLINE = re.compile(rf"(?i)</?(?:a|b|i|u|s|em|strong|span|font|img|input|sup|sub|small|table|tbody|td|th){ATTRIBUTES}")
SCRIPT = re.compile(r"(?i)<(script|style)\b[^<>]*>[^<]*</\1>|<!--[^<>]*-->")
ENTITY = re.compile(r"&(?:amp;)?(#?\w{2,8};)")
BULLETIN_TAG = re.compile(r"\[/?(?:b|i|u|h[1-3]|list|olist|spoiler|strike|quote|url|\*)(?:=[^\[\]]*)?\]")
COLOUR = re.compile(r"\x1b\[[\d;]*[A-Za-z]")
RESIDUE = re.compile(r"showReview\(\d+, ?'full'\);?")
STARS_PREFIX = re.compile(r"(?i)^\d(?:[.,]\d)? out of 5 stars\s*")
ONLY_STARS = re.compile(r"(?i)(rated )?(one|two|three|four|five|[\d.,]{1,4})([ -]stars?| ?/ ?(5|10))\W*|[★☆⭐\ufe0f ]+")
SWAPS = dict.fromkeys(["_x000D_\n", "_x000D_", "\r\n", "\r", "\v", "\u2028"], "\n")  # Excel writes a CR as _x000D_
SWAPS |= {"\xa0": " ", "\0": "", "\u200b": "", "\ufeff": ""}

# The first two bytes of a UTF-8 character as Western, Central European, Cyrillic and Mac code pages show them.
SECOND = "".join(bytes(range(0x80, 0xC0)).decode(page, "replace") for page in ("latin-1", "cp1252", "cp1250", "cp1251"))
TWICE_ENCODED = re.compile(rf"[Â-ôĂĹĐđГРСвр√‚\x80-\x9f](?:[{SECOND}Äü∂]|(?<=[ÂÃ√\x80-\x9f]))")

# A link's label is told from a review's own last words by what comes before it, and by its capitals.
LINKS, LINK_WORDS = data("values")["links"], data("values")["link_words"]
LINK_ENDINGS = tuple(LINKS + LINK_WORDS)
LAST_LETTERS = frozenset(ending[-2:] for ending in LINK_ENDINGS)
LINK, LINK_WORD = (f"(?i:{'|'.join(labels)})" for labels in (LINKS, LINK_WORDS))
TAIL = re.compile(
    rf"""(?:(?:(?<=…)|(?<=\.\.)) *[(\[]?(?:{LINK}|(?![a-z]){LINK_WORD})|(?<=…){LINK_WORD}"""  # "… More"
    rf"""|(?:^|(?<=[^\w ,'"’“-]) *|(?<=\w)(?=[A-Z])| *[(\[])(?![a-zа-я]){LINK}"""  # "Good. Read more", "GoodRead more"
    rf"""|(?<=[a-z])(?<! to) +(?=[A-Z]{{3}}){LINK})(?:\s*{LINK})?(?:[ …»>)\]]|\.\.\.)*$"""  # "Good READ MORE"
)


def label(cell: str) -> str | None:
    """An id or a name."""
    if "&" in cell or not (cell.isascii() and cell.strip().isprintable()):
        cell = " ".join(_characters(_unescaped(_mended(cell))).split())
    return None if (cell := cell.strip()) in MISSING else cell


def text(cell: str, pick: Pick = the_translation) -> str | None:
    """`pick` chooses between Google's translation and the original."""
    cell = _without_markup(_mended(cell))
    if versions := versions_of(cell):
        cell = pick(versions)
    cleaned = _trimmed(cell)
    end = (cleaned or "")[-40:].lower().rstrip(" .…»>)]")
    may_be_link = end[-2:] in LAST_LETTERS and end.endswith(LINK_ENDINGS)
    if cleaned and may_be_link and (tail := TAIL.search(cleaned, len(cleaned) - 80)):
        return cleaned[: tail.start()].rstrip() or None
    return cleaned


def unmended(cell: str) -> str | None:
    """Text without markup or placeholders. Stores of format 1 know their reviews by it, so its results must stay."""
    cell = _without_markup(cell)
    if "(" in cell:
        before, _, after = cell.partition("(Translated by Google)")
        cell = after.partition("(Original)")[0].strip() or before
    return _trimmed(cell)


def side(cell: str, clean: Callable[[str], str | None] = text) -> str | None:
    """Pros or cons."""
    cleaned = clean(cell)
    return None if cleaned is None or _bare(cleaned) in NO_SIDE else cleaned


def title(cell: str, pick: Pick = the_translation) -> str | None:
    cleaned = text(STARS_PREFIX.sub("", cell), pick)
    return None if cleaned is None or ONLY_STARS.fullmatch(cleaned) else cleaned


def _without_markup(cell: str) -> str:
    if "&" in cell:
        cell = _unescaped(cell)
    if "<" in cell:
        cell = INLINE.sub("", BREAK.sub("\n", SCRIPT.sub("", cell)))
    return BULLETIN_TAG.sub("", cell) if "[" in cell and "[/" in cell else cell


def _trimmed(cell: str) -> str | None:
    cell = _characters(RESIDUE.sub("", cell) if "(" in cell and "R" in cell else cell).strip()
    return None if len(cell) < 70 and _bare(cell) in PLACEHOLDERS else cell


def _bare(cell: str) -> str:
    return cell.lower().replace("’", "'").strip(" .!-–—")


def _unescaped(cell: str) -> str:
    """Only entities with their semicolon: `html.unescape` alone would turn "B&B&notes" into "B&B¬es"."""
    return ENTITY.sub(lambda entity: html.unescape("&" + entity[1]), cell)


def _mended(cell: str) -> str:
    if cell.isascii() or not TWICE_ENCODED.search(cell):
        return cell
    from ftfy import fix_encoding

    return fix_encoding(cell)


def _characters(cell: str) -> str:
    if cell.isascii() and not ("\r" in cell or "_" in cell or "\x1b" in cell or "\0" in cell or "\v" in cell):
        return cell
    cell = COLOUR.sub("", cell) if "\x1b" in cell else cell
    for old, new in SWAPS.items():
        cell = cell.replace(old, new) if old[0] in cell else cell
    return unicodedata.normalize("NFC", cell)
