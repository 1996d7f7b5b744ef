"""The detector on short and odd texts, with each of its two libraries."""

import random
import tomllib
from functools import cache
from pathlib import Path

import pytest

from graphaspect.pipeline.languages import languages_of
from graphaspect.runtime.language_codes import code_of
from graphaspect.runtime.language_names import LANGUAGE_NAMES
from graphaspect.text import detection

SHORT = tomllib.loads((Path(__file__).parents[1] / "support" / "short_reviews.toml").read_text("utf-8"))
SHORT = {language: lines.splitlines() for language, lines in SHORT.items()}


@pytest.fixture(scope="module", params=["eldc", "py3langid"])
def library(request):
    pytest.importorskip(request.param)
    detector = cache({"eldc": detection._eld, "py3langid": detection._langid}[request.param])
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(detection, "_detector", detector)
        yield


def test_a_whole_sentence_gets_its_language_in_an_english_store(library):
    found = {language: languages_of(texts[-1:], {"en": 1000})[0] for language, texts in SHORT.items()}
    assert found == {language: language for language in SHORT}


def test_short_texts_keep_the_language_of_their_store(library):
    for language, texts in SHORT.items():
        assert languages_of(texts, {language: 1000}) == [language] * len(texts)


def test_a_few_words_mostly_get_their_own_among_three_languages(library):
    mix = {"en": 100, "fr": 100, "es": 100}
    right = sum(languages_of(SHORT[language], mix).count(language) for language in mix)
    assert right >= 33


def test_slips_names_and_romanised_hindi_stay_in_an_english_store(library):
    texts = ["nice", "super", "supar app", "gud", "Michel Richard.", "khana bahut acha tha", "5/5", "👍", "ok ok ok ok"]
    assert set(languages_of(texts, {"en": 1000, "fr": 10, "es": 10})) == {"en"}


def test_another_script_never_follows_english_neighbours(library):
    texts = {"좋아요": "ko", "ดีมาก": "th", "接客が丁寧": "ja", "很好": "zh", "បន្ទប់ស្អាត": "km", "خدمة رائعة": "ar"}
    assert languages_of(list(texts), {"en": 1000}) == list(texts.values())


def test_capitals_wide_letters_and_links_change_nothing(library):
    text = SHORT["fr"][-1]
    forms = [text.upper(), f"https://example.com/the-best-of-the-world/and-what-you-should-know {text}", f"\0{text}"]
    assert languages_of([*forms, "Ｔｈｅ ｒｏｏｍ ｗａｓ ｃｌｅａｎ"], {"en": 1000}) == ["fr", "fr", "fr", "en"]


def test_any_characters_get_a_known_language(library):
    chance = random.Random(0)
    texts = ["".join(chr(chance.randrange(top)) for _ in range(30)) for top in (128, 0x3000, 0x11000) * 100]
    assert set(languages_of([*texts, "", "\ud800", "a" * 10**5], {})) <= LANGUAGE_NAMES.keys()


def test_languages_are_known_as_people_write_them():
    written = {
        "en": ["en", "EN", "en-US", "en_GB", "eng", "English (US)", "British English", "Anglais", "en_US.UTF-8"],
        "pt": ["pt_BR", "Português", "portugues", "pt (Brasil)", "Brazilian Portuguese"],
        "zh": ["zh-Hans", "zh_TW", "简体中文", "Chinese, Simplified"],
        "es": ["es-419", "Latin American Spanish", "Spanish - Latin America"],
        "de": ["Deutsch", " german "],
        "he": ["iw", "iw_IL"],
        "id": ["in", "Bahasa Indonesia"],
        "no": ["nb-NO", "Norsk"],
        None: ["", "und", "NA", "auto", "no language", "Python", "xx-DE"],
    }
    assert {code: [form for form in forms if code_of(form) == code] for code, forms in written.items()} == written
    assert all(code_of(name) in (code, "no") for code, name in LANGUAGE_NAMES.items())
