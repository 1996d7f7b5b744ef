"""Finds the words of scripts that have no spaces, and cuts particles and negating suffixes from their words.

A segmenter returns its document with BOUNDARY at each cut. It may also turn a space into a comma or a line end.
"""

import re
from collections.abc import Callable
from functools import cache, partial

from graphaspect.text.rules import Rules, any_of, listed
from graphaspect.text.scanner import BOUNDARY

Segmenter = Callable[[str], str]
Cutter = Callable[[str], list[str]]

SHORTEST_THAI_SENTENCE = 15  # characters, set by judgement: a space after fewer is a pause
LONGEST_PREFIXED = 3  # characters of a Chinese word: longer ones are idioms
_HAN = "々〇\u3400-\u9fff\uf900-\ufaff\U00020000-\U000323af"
_KANA = "ぁ-ゖゝゞァ-ヺー-ヾｦ-ﾟ"
_THAI = "ก-ฺเ-๎"
_LAO_BURMESE_KHMER = "ກ-ໍက-ဿ၌-ႏក-៓"
_UNSPACED_RUN = re.compile(f"[{_HAN}{_KANA}{_THAI}{_LAO_BURMESE_KHMER}]+")
_SPACE_FOR_COMMA = re.compile(f"(?<=[{_HAN}{_KANA}])[ \u3000](?=[ \u3000]*[{_HAN}{_KANA}])")
_THAI_SPACE = re.compile(f"(?<=[{_THAI}]) (?= *(?!ๆ)[{_THAI}])|\n")
_HIRAGANA, _HANGUL_RUN, _WORD = re.compile("[ぁ-ゖ]+"), re.compile("[가-힣]+"), re.compile(r"[^\W\d_]{4,50}")
_FIRST_SYLLABLE, _FINAL_CONSONANTS, _FINAL_L = ord("가"), 28, 8  # how Unicode numbers Korean syllables


def segmenter_for(rules: Rules) -> Segmenter | None:
    """None for a language whose words are what spaces and punctuation part."""
    if rules.get("segmenter") == "korean":
        return _in_each(_HANGUL_RUN, cache(_korean_cutter(rules)))
    if "segmenter" in rules:
        cut = {"chinese": _chinese_cutter, "japanese": _japanese_cutter, "dictionary": _dictionary_cutter}
        cut_runs = _in_each(_UNSPACED_RUN, cut[rules["segmenter"]](rules), parts_scripts=True)
        return lambda document: cut_runs(_with_punctuation(document))
    if "negating_suffixes" in rules:
        return _in_each(_WORD, cache(_suffix_cutter(rules)))
    return None


def _in_each(run: re.Pattern[str], cut: Cutter, *, parts_scripts: bool = False) -> Segmenter:
    edge = BOUNDARY if parts_scripts else ""
    return partial(run.sub, lambda found: edge + BOUNDARY.join(cut(found[0])) + edge)


def _with_punctuation(document: str) -> str:
    """Where words have no spaces between them, a space is a comma. In Thai it is the full stop too."""
    start = 0

    def mark(space: re.Match[str]) -> str:
        nonlocal start
        if space[0] == " " and space.start() - start < SHORTEST_THAI_SENTENCE:
            return ","
        start = space.end()
        return "\n"

    return _THAI_SPACE.sub(mark, _SPACE_FOR_COMMA.sub(",", document))


def _icu_words(run: str) -> list[str]:
    from icu4py.breakers import WordBreaker

    return list(WordBreaker(run, "und"))


def _around(words: list[str], cut: Cutter) -> Cutter:
    """Take these words whole wherever they stand, and leave the rest to `cut`."""
    split = re.compile(f"({any_of(words)})").split

    def pieces(run: str) -> list[str]:
        parts = enumerate(split(run))
        return [piece for place, part in parts if part for piece in ([part] if place % 2 else cut(part))]

    return pieces


def _dictionary_cutter(rules: Rules) -> Cutter:
    return _around(listed(rules, "whole_words"), _icu_words)


def _chinese_cutter(rules: Rules) -> Cutter:
    """jieba knows far more words of simplified Chinese than ICU, and fewer of traditional Chinese."""
    import rjieba

    prefixes = tuple(listed(rules, "prefixes"))
    plain = {word for name in ("plain_words", "negations", "contrasts", "stop_words") for word in listed(rules, name)}

    def unprefixed(word: str) -> list[str]:
        if word.startswith(prefixes) and 1 < len(word) <= LONGEST_PREFIXED and word not in plain:
            return [word[0], *unprefixed(word[1:])]
        return [word]

    def cut(run: str) -> list[str]:
        is_simplified = len(run.encode("gb2312", "ignore")) == 2 * len(run)
        return [piece for word in (rjieba.cut(run) if is_simplified else _icu_words(run)) for piece in unprefixed(word)]

    return _around(listed(rules, "whole_words"), cut)


def _japanese_cutter(rules: Rules) -> Cutter:
    """ICU leaves inflections in scraps, 遅|か|っ|た, which go back on their word."""
    particles, is_inflection = (
        set(listed(rules, "particles")),
        re.compile(any_of(listed(rules, "inflections"))).fullmatch,
    )

    def cut(run: str) -> list[str]:
        words: list[str] = []
        for piece in _icu_words(run):
            is_ending = (
                piece not in particles and _HIRAGANA.fullmatch(piece) and (len(piece) == 1 or is_inflection(piece))
            )
            if words and is_ending and words[-1] not in particles:
                words[-1] += piece
            else:
                words.append(piece)
        return words

    return _around(listed(rules, "whole_words"), cut)


def _korean_cutter(rules: Rules) -> Cutter:
    """A particle is cut from its noun, if it has the form that the noun's last sound asks for."""
    after_consonant, after_vowel = set(listed(rules, "after_consonant")), set(listed(rules, "after_vowel"))
    particles = sorted({*after_consonant, *after_vowel, *listed(rules, "particles")}, key=len, reverse=True)
    ambiguous, short_nouns = set(listed(rules, "ambiguous_particles")), set(listed(rules, "short_nouns"))
    plain = tuple(listed(rules, "plain_words"))
    whole = {word for name in ("contrasts", "stop_words") for word in listed(rules, name)}

    def fits(noun: str, particle: str) -> bool:
        final = (ord(noun[-1]) - _FIRST_SYLLABLE) % _FINAL_CONSONANTS
        if particle in ambiguous and len(noun) == 1 and noun not in short_nouns:
            return False
        if particle in after_vowel:
            return not final or (final == _FINAL_L and particle.startswith("로"))
        return bool(final) or particle not in after_consonant

    def cut(word: str) -> list[str]:
        if word not in whole and not word.endswith(plain):
            for particle in particles:
                if word.endswith(particle) and (word == particle or fits(word.removesuffix(particle), particle)):
                    return [word.removesuffix(particle), particle]  # "TV가" has an empty noun
        return [word]

    return cut


def _suffix_cutter(rules: Rules) -> Cutter:
    suffix = re.compile(f"(?<=..){any_of(listed(rules, 'negating_suffixes'))}$", re.IGNORECASE)
    plain = re.compile(any_of(listed(rules, "plain_words")), re.IGNORECASE)

    def cut(word: str) -> list[str]:
        found = suffix.search(word)
        return [word[: found.start()], found[0]] if found and not plain.fullmatch(word) else [word]

    return cut
