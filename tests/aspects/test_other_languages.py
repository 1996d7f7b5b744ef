"""With no options, reviews in another language get their own aspects, opinions and themes."""

import random
import tomllib
from importlib.resources import files
from pathlib import Path

import numpy as np
import pytest

from graphaspect.aspects.discovery.word_classes import Neighbours, are_words
from graphaspect.aspects.discovery.words import discovery_words
from graphaspect.text import parse

PIECES = tomllib.loads(Path(__file__).with_name("other_languages.toml").read_text("utf-8"))


def reviews(pieces, count=400):
    """Rows, and for each its side of each aspect that it names: 0 for praise and 1 for a complaint."""
    draw, rows, sides = random.Random(0), [], []
    for number in range(count):
        mood, sentences, said = number % 2, [], {}
        for nouns, *qualities in draw.sample(pieces["aspects"], 2):
            side = said[nouns.split()[0].lower()] = mood if draw.random() < 0.85 else 1 - mood
            noun, other = draw.choices(nouns.split(), [5, 2, 1], k=2)
            quality = draw.choice(qualities[side].split())
            sentences.append(draw.choice(pieces["forms"]).format(noun=noun, other=other, quality=quality))
        sentences += [draw.choice(pieces["asides"][mood]), *[pieces["fault"]] * (number % 24 == 1)]
        stars = 5 - 2 * mood - sum(said.values())
        rows.append({"id": number, "item": "ABC"[number % 3], "rating": stars, "text": " ".join(sentences)})
        sides.append(said)
    return rows, sides


@pytest.mark.parametrize("language", PIECES)
def test_aspects_opinions_and_themes_are_found_in_the_reviews_own_language(store, language):
    pieces = PIECES[language]
    rows, sides = reviews(pieces)
    store.ingest(rows)
    names = {name for (name,) in store.sql("SELECT aspect FROM aspects").tuples}
    planted = {nouns.split()[0].lower() for nouns, *_ in pieces["aspects"]}
    assert planted <= names and len(names) <= len(planted) + 1

    found = store.sql("SELECT text, aspect, opinion FROM sentence_aspects JOIN reviews USING (review_id)").tuples
    said = {row["text"]: side for row, side in zip(rows, sides, strict=True)}
    agree = [
        opinion == ("praise", "complaint")[said[text][aspect]]
        for text, aspect, opinion in found
        if aspect in said[text]
    ]
    assert len(agree) > 600 and np.mean(agree) > 0.85

    complaints = store.sql("SELECT name FROM themes WHERE opinion = 'complaint'").tuples
    assert any(pieces["theme"] in name for (name,) in complaints)


def test_a_word_that_often_follows_very_is_a_quality_and_what_it_is_said_of_a_subject():
    text = parse(["номер очень уютный"] * 5 + ["завтрак уютный", "купили билеты"], "ru")
    neighbours = Neighbours(text)
    qualities = neighbours.qualities()
    assert {text.spellings[token] for token in text.tokens[qualities]} == {"уютный"}
    assert {text.spellings[token] for token in text.tokens[neighbours.subjects(qualities)]} >= {"номер", "завтрак"}
    assert not neighbours.subjects(qualities)[-2:].any()


@pytest.mark.parametrize(("language", "word"), [("zh", "床"), ("ko", "맛"), ("th", "ห้องน้ำ"), ("hi", "कीमत")])
def test_one_sign_or_letters_with_vowel_marks_make_a_word(language, word):
    assert are_words(parse([f"{word} x 12 €"], language)).tolist() == [True, False, False, False]


def test_every_languages_lists_hold_verdicts_and_only_words_that_a_text_can_have():
    codes = tomllib.loads(files("graphaspect.aspects.discovery").joinpath("other_words.toml").read_text("utf-8"))
    assert all(discovery_words(code).verdicts and discovery_words(code).has_intensifiers for code in codes)
    for code in filter(lambda code: discovery_words(code).by_stem, codes):
        lists = vars(discovery_words(code))
        words = sorted({word for listed in lists.values() if isinstance(listed, frozenset) for word in listed})
        assert [
            word for word, size in zip(words, np.diff(parse(words, code).token_bounds), strict=True) if size > 1
        ] == []
