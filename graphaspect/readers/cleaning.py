"""A cell becomes clean text. These run on every row, so each costly step waits for a cheap sign that it is needed."""

import html
import re
import unicodedata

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
STARS_PREFIX = re.compile(r"(?i)\d(?:[.,]\d)? out of 5 stars\s*")
ONLY_STARS = re.compile(
    r"(?i)(?:rated )?(?:one|two|three|four|five|[\d.,]{1,4})(?:[ -]stars?| ?/ ?(?:5|10))\W*|[★☆⭐\ufe0f ]+"
)
WHOLE_NUMBER = re.compile(r"\d+\.0+")
SWAPS = {"\r": "\n", "\v": "\n", "\0": "", "\xa0": " ", "\u2028": "\n", "\u200b": "", "\ufeff": ""}


def label(cell: str) -> str | None:
    """An id or a name."""
    cell = cell.strip()
    if "&" in cell or not (cell.isascii() and cell.isprintable()):
        cell = " ".join(_characters(_unescaped(cell)).split())
    if cell.endswith(".0") and WHOLE_NUMBER.fullmatch(cell):  # a column of ids with a gap in it is saved as floats
        return cell[:-2]
    return None if cell in MISSING else cell


def text(cell: str) -> str | None:
    if "&" in cell:
        cell = _unescaped(cell)
    if "<" in cell:
        cell = INLINE.sub("", BREAK.sub("\n", SCRIPT.sub("", cell)))
    if "[" in cell and "[/" in cell:
        cell = BULLETIN_TAG.sub("", cell)
    if "(" in cell:
        cell = _without_residue(cell)
    cell = _characters(cell).strip()
    return None if len(cell) < 70 and _bare(cell) in PLACEHOLDERS else cell


def side(cell: str) -> str | None:
    """Pros or cons."""
    cleaned = text(cell)
    return None if cleaned is None or _bare(cleaned) in NO_SIDE else cleaned


def title(cell: str) -> str | None:
    if prefix := STARS_PREFIX.match(cell):
        cell = cell[prefix.end() :]
    cleaned = text(cell)
    return None if cleaned is None or ONLY_STARS.fullmatch(cleaned) else cleaned


def _bare(cell: str) -> str:
    return cell.lower().replace("’", "'").strip(" .!-–—")


def _unescaped(cell: str) -> str:
    """Only entities with their semicolon: `html.unescape` alone would turn "B&B&notes" into "B&B¬es"."""
    return ENTITY.sub(lambda entity: html.unescape("&" + entity[1]), cell)


def _without_residue(cell: str) -> str:
    # Google gives a translation and the original in one text, in either order. The translation is kept.
    before, translated, after = cell.partition("(Translated by Google)")
    if translated:
        cell = after.partition("(Original)")[0].strip() or before
    return RESIDUE.sub("", cell) if "showReview(" in cell else cell


def _characters(cell: str) -> str:
    if "_" in cell:
        cell = cell.replace("_x000D_\n", "\n").replace("_x000D_", "\n")  # how Excel writes a carriage return
    if "\x1b" in cell:
        cell = COLOUR.sub("", cell)
    if "\r" in cell:
        cell = cell.replace("\r\n", "\n")
    elif cell.isascii() and "\0" not in cell and "\v" not in cell:
        return cell
    for old, new in SWAPS.items():
        cell = cell.replace(old, new)
    return unicodedata.normalize("NFC", cell)
