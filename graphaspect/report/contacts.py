"""Masks e-mail addresses and phone numbers. A mask is as long as what it hides, so offsets in a text still hold."""

import re
import unicodedata
from collections.abc import Set

MASK = "•"
UNSPACED_SCRIPTS = r"\u0e00-\u0eff\u2e80-\ud7ff"  # Thai, Lao, Chinese, Japanese and Korean
SHORTEST_PHONE, SHORTEST_SURE_PHONE = 7, 9  # digits; a shorter number needs a further sign that it is one
CONTEXT = 40  # characters before a number, in which a word may say what it is

_LETTER = rf"[^\W{UNSPACED_SCRIPTS}]"
_LABEL = rf"(?:{_LETTER}|-){{1,63}}"
_AT = r"(?:[@＠]|%40| @ | ?[(\[]at[)\]] ?)"
_DOT = r"(?:\.| ?[(\[]dot[)\]] ?)"
# Here and in _DIGITS, one class of characters comes first, which lets the search skip plain words quickly.
_HAS_AT = re.compile(r"[@＠%(\[](?:(?<=[@＠])|(?<=%)40|(?<=[(\[])[aA][tT][)\]])")
_EMAIL = re.compile(
    rf"{_LETTER}(?:{_LETTER}|[.%+'-]){{0,63}}{_AT}(?:{_LABEL}{_DOT}){{1,6}}(?:(?![\d_]){_LETTER}){{2,24}}", re.I
)
_DASHES = "\\-‐‑‒–−－"
_GAP = rf"(?:[ \xa0\u202f]?[{_DASHES}/][ \xa0]?|[ \xa0\u202f.]|\. (?=\d{{3}})|\)[ {_DASHES}]?| ?\()"
_DIGITS = re.compile(rf"\d(?:{_GAP}?\d){{{SHORTEST_PHONE - 1},}}")
_OPENING = re.compile(r"\(?[+＋]? ?\(?$")
_YEAR, _DAY = r"(?:19|20)\d\d", r"(?:[0-2]?\d|3[01])"
_DATE = re.compile(
    rf"(?<![\d.])(?:{_YEAR}([-/.]){_DAY}\1{_DAY}|{_DAY}([-/.]){_DAY}\2(?:{_YEAR}|\d\d(?!\2\d\d(?![-/.]\d\d?[-/.])))"
    rf"|{_DAY} {_DAY} {_YEAR})(?!\d|\.\d)"
)
_DATES_ONLY = re.compile(rf"(?:(?:{_YEAR}|{_DAY})\b\D*)+|{_YEAR}[01]\d[0-3]\d")
_CURRENCY = r"[$€£¥₹₩₽₺₫฿円元]|\b(?:usd|eur|euros?|gbp|chf|inr|idr|vnd|rs|rp|kr|dollars?|pounds?|rupees?|yen)\b"
_NO_PHONE_BEFORE = re.compile(rf"(?:{_CURRENCY}|\b(?:v|ver|version|build|firmware|release|isbn))[.:]? ?$|\d[,:]$", re.I)
_NO_PHONE_AFTER = re.compile(rf"(?:[.,]\d\d)? ?(?:{_CURRENCY}|%)", re.I)
_PHONE_WORD = re.compile(
    r"\b(?:call|ring|dial|text|sms|contact|reach|fax|t[eé]l\b|t[eé]l[eé][fp]|tlf|mobil|cell|m[oó]vil|handy|whatsapp"
    r"|phone|(?<!room )number|n[uú]m[eé]ro|nummer|appel|llam|ruf|тел|звон)|电话|電話|전화|هاتف|טלפון|📞|☎",
    re.I,
)
_DOTTED_PHONE = re.compile(r"(?:1\.)?\d{3}\. ?\d{3}\. ?\d{4}(?!\d|\.\d)|0\d{1,4}(?:\.\d{2,8})+(?![\d.])")
_WORD = re.compile(r"[^\W_]+")


def masked(text: str, *, plain_numbers: bool = True) -> str:
    """The text with its contact details masked. In an id, a run of digits alone is no phone number: `plain_numbers`."""
    if _HAS_AT.search(text):
        text = _EMAIL.sub(lambda found: MASK * len(found[0]), text)
    if not _DIGITS.search(text):
        return text
    undated = _DATE.sub(lambda found: found[0] if _follows_digits(found) else "|" * len(found[0]), text)
    for found in _DIGITS.finditer(undated):
        before = text[max(found.start() - CONTEXT, 0) : found.start()]
        opening = (_OPENING.search(before) or [""])[0].lstrip()
        number, after = opening + found[0], text[found.end() : found.end() + CONTEXT]
        if (plain_numbers or not number.isdigit()) and _is_phone(number, before.removesuffix(opening), after):
            start = found.end() - len(number if ")" in number else number.lstrip("("))
            text = text[:start] + MASK * (found.end() - start) + text[found.end() :]
    return text


def _follows_digits(date: re.Match[str]) -> bool:
    """Whether what looks like a date is the tail of a phone number, as in +7 912 10-11-12."""
    before = date.string[max(date.start() - 8, 0) : date.start()]
    return not re.search(_YEAR, date[0] + before) and bool(re.search(r"(?:\d{3}\)?|\+\d+)[ -]$", before))


def _is_phone(written: str, before: str, after: str) -> bool:
    number = "".join(str(unicodedata.digit(character, character)) for character in written)
    groups = re.findall(r"\d+", number)
    digits = sum(map(len, groups))
    if _NO_PHONE_BEFORE.search(before) or _NO_PHONE_AFTER.match(after):
        return False
    if number.lstrip("(")[0] in "+＋":
        return True
    if re.fullmatch(r"[1-9]\d{0,2}(?:[ .\xa0\u202f]\d{3})*[ .\xa0\u202f]000|[1-9]\d{0,3}0{5,}", number):
        return False  # a round sum
    if "." in number and not (digits >= SHORTEST_SURE_PHONE and _DOTTED_PHONE.match(number)):
        # Versions, times and decimals. A sentence's end may still join a phone number to what follows it.
        longest = max(sum(map(str.isdigit, part)) for part in number.split("."))
        return longest >= SHORTEST_SURE_PHONE and not re.fullmatch(r"\d{1,3}\.\d+", number)
    if _DATES_ONLY.fullmatch(number) and not (number[0] == "0" and digits == 10 and len(groups) == 5):
        return False
    if digits >= SHORTEST_SURE_PHONE:
        return True
    is_local = re.fullmatch(rf"[2-9]\d\d[{_DASHES}]\d{{4}}", number) and not all(part[-1] in "059" for part in groups)
    return bool(is_local or _PHONE_WORD.search(before))


def hidden_words(text: str, masked_text: str) -> set[str]:
    """The words, in lower case, of the contact details in a text."""
    spans = (found.span() for found in re.finditer(f"{MASK}+", masked_text))
    return {word.lower() for start, stop in spans for word in _WORD.findall(text[start:stop])}


def without(words: Set[str], label: str) -> str:
    """A theme's name or a quote, masked. Such text is cut from reviews, so it may hold mere pieces of an address."""
    label = masked(label)
    if words.isdisjoint(map(str.lower, _WORD.findall(label))):
        return label
    return _WORD.sub(lambda found: MASK * len(found[0]) if found[0].lower() in words else found[0], label)
