"""Google's markers around a translation and its original."""

import pytest

from graphaspect.readers import cleaning

MARKERS = [
    ("(Translated by Google)", "(Original)"),
    ("(Traduit par Google)", "(Avis d’origine)"),
    ("(Übersetzt von Google)", "(Original)"),
    ("(Von Google übersetzt)", "(Original)"),
    ("(Vertaald door Google)", "(Origineel)"),
    ("(Traducción de Google)", "(Original)"),
    ("(Переведено Google)", "(Оригинал)"),
    ("(由 Google 翻译)", "(原文)"),
    ("（由 Google 提供翻譯）", "（原始評論）"),
    ("(Google による翻訳)", "(原文)"),
    ("(Google 번역 제공)", "(원문)"),
]
LAYOUTS = [
    "{translated} {translation}\n\n{original_marker}\n{original}",
    "{translated} {translation} {original_marker} {original}",
    "{translated} {translation}<br><br>{original_marker}<br>{original}",
    "{original}\r\n\r\n{translated}\r\n{translation}",
    "{original} {translated} {translation}",
    "{original_marker}\n{original}\n\n{translated} {translation}",
]


def both(cell):
    return cleaning.text(cell), cleaning.text(cell, lambda versions: versions.original)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_the_markers_go_in_any_language_and_order(layout):
    versions = {"translation": "Good (mostly).\nCheap.", "original": "Gut (meistens).\nBillig."}
    cells = [layout.format(translated=first, original_marker=second, **versions) for first, second in MARKERS]
    assert {both(cell) for cell in cells} == {tuple(versions.values())}


def test_markers_whose_words_are_unknown_go_by_their_places():
    assert both("(Imetafsiriwa na Google) Nzuri\n\n(Asili)\nGut") == ("Nzuri", "Gut")


def test_a_lone_version_is_kept():
    assert both("(Traduit par Google) Bon") == both("Bon\n\n(Translated by Google)") == ("Bon", "Bon")


def test_a_reviews_own_brackets_stay():
    texts = [
        "The menu (translated by Google) made us laugh.",
        "Sorry for my English (I used Google Translate). Good hotel.",
        "(Google Pixel 8) The app crashes (often).",
        "Hard to find.\n\n(Google Maps)\n\nBut good.",
    ]
    assert [cleaning.text(text) for text in texts] == texts
    cell = "(Translated by Google) The sauce (Original) is best.\n\n(Original)\nDie Soße ist die beste."
    assert both(cell) == ("The sauce (Original) is best.", "Die Soße ist die beste.")
