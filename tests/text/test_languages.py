"""Each language's own stems, stop words and negation, and the words of scripts without spaces."""

import random
import subprocess
import sys
import tomllib
from pathlib import Path

import numpy as np
import pytest

from graphaspect.errors import UsageError
from graphaspect.mentions.negations import negate
from graphaspect.runtime.language_codes import language_data
from graphaspect.runtime.language_names import LANGUAGE_NAMES
from graphaspect.text import CONTRAST, STOP, parse
from graphaspect.text.negation import CLAUSE_RULE, negation_distances, negation_words
from graphaspect.text.phrases import last_tokens
from graphaspect.text.seeds import Seeds

CASES = tomllib.loads(Path(__file__).with_name("languages.toml").read_text("utf-8"))


def pieces(document, language, marked=lambda text: slice(None)):
    text = parse([document], language)
    return [document[start:stop] for start, stop in np.column_stack([text.starts, text.stops])[marked(text)]]


def turned(document, language):
    """The words that are negated, stop words apart."""

    def marked(text):
        return (negation_distances(text, negation_words(text), CLAUSE_RULE) > 0) & (text.flags[text.tokens] & STOP == 0)

    return pieces(document, language, marked)


def matched(seed, document, language, ignore=()):
    text, seeds = parse([document], language), Seeds({"aspect": [seed]}, ignore, language)
    matches = seeds.phrases.match(text)
    starts = np.flatnonzero(matches == seeds.places([seed])[0])
    return [document[text.starts[a] : text.stops[b]] for a, b in zip(starts, last_tokens(matches, starts), strict=True)]


@pytest.mark.parametrize("language", CASES)
def test_no_stop_list_hides_a_word_of_opinion_or_content(language):
    words = CASES[language]["words"].split()
    text = parse(words, language)
    assert [text.spellings[token] for token in text.tokens] == words
    assert not [word for word, flags in zip(text.spellings, text.flags, strict=True) if flags & STOP]


@pytest.mark.parametrize("language", CASES)
def test_each_language_has_its_own_stems_negation_and_contrast(language):
    case = CASES[language]
    assert matched(case["seed"], case["sentence"], language) == [case["matched"]]
    negated = turned(case["sentence"], language)
    assert case["turned"] in negated and case["kept"] not in negated
    assert (parse([case["sentence"]], language).flags & CONTRAST).any() or language == "my"


def test_any_language_that_the_detector_knows_has_a_name_and_is_read_as_plain_words():
    assert {*language_data()["detected"].split(), *language_data()["scripts"].values()} <= {*LANGUAGE_NAMES}
    assert all(len(parse(["Habari njema."], code).tokens) == 2 for code in LANGUAGE_NAMES)
    assert parse(["Habari njema"], "sw").stems == ["habari", "njema"]


@pytest.mark.parametrize(("typed", "way_out"), [("sp", "such as: .*es"), ("french", "Use 'fr'"), ("pt-br", "Use 'pt'")])
def test_a_mistyped_language_is_refused(typed, way_out):
    with pytest.raises(UsageError, match=way_out):
        parse([], typed)


@pytest.mark.parametrize(
    ("language", "document", "expected"),
    [
        ("fr", "Ça ne marche plus", "marche"),
        ("fr", "Personne ne répond", "répond"),
        ("fr", "Une personne plus aimable", ""),
        ("fr", "Le prix n'est pas bon", "bon"),
        ("fr", "Bon prix, je recommande pas", "recommande"),
        ("fr", "Non seulement cher", ""),
        ("de", "Das Bett war nicht sauber", "sauber"),
        ("de", "Nicht nur sauber", ""),
        ("es", "Sin duda excelente", ""),
        ("tr", "Temiz, rahat değildi", "rahat"),
        ("tr", "Tavsiye etmiyorum", "Tavsiye et"),
        ("tr", "LEZZETSİZ", "LEZZET"),
        ("tr", "Güzel siz", ""),
        ("ja", "美味しくなかったです", "美味しく"),
        ("ja", "きれいではありません", "きれい"),
        ("ja", "量が少ない", ""),
        ("ko", "안 좋아요", "좋아요"),
        ("ko", "친절하지 않았습니다", "친절하지"),
        ("zh", "不好吃", "好吃"),
        ("zh", "没问题", "问题"),
        ("zh", "用不了", "用"),
        ("zh", "不错的味道", ""),
        ("th", "ใช้งานไม่ได้", "ใช้งาน"),
    ],
)
def test_a_negation_turns_the_words_that_its_language_means(language, document, expected):
    assert turned(document, language) == expected.split()


@pytest.mark.parametrize(
    ("language", "document", "signs"),
    [
        ("de", "Das Zimmer gefällt mir nicht", {"gefällt": -1}),
        ("de", "Schön nicht teuer", {"schön": 1, "teuer": 1}),
        ("tr", "Harika sorunsuz", {"harika": 1, "sorun": 1}),
        ("ja", "音質は悪くない", {"悪く": 1}),
    ],
)
def test_a_later_negation_turns_one_opinion_and_only_if_none_follows(language, document, signs):
    lexicon = {"gefällt": 2, "schön": 2, "teuer": -2, "harika": 2, "sorun": -2, "悪く": -2}
    text = parse([document], language)
    words = [text.spellings[token] for token in text.tokens]
    valences, nowhere = np.array([lexicon.get(word, 0) for word in words], np.float32), np.zeros(len(words), bool)
    negate(text, np.zeros(len(words), np.uint8), nowhere, nowhere, True, valences)
    assert {word: np.sign(valence) for word, valence in zip(words, valences, strict=True) if valence} == signs


@pytest.mark.parametrize(
    ("language", "expected"),
    [
        ("zh", "客服|态度|很|差|wifi|不|太|好"),
        ("zh", "電池|不錯|但|螢幕|太|暗"),
        ("ja", "配送|が|遅かった|ですが|バッテリー|は|壊れました"),
        ("th", "อาหาร|อร่อย|แต่|ที่จอดรถ|น้อย"),
        ("ko", "배터리|가"),
        ("ko", "디스플레이"),
        ("ko", "온도"),
        ("ko", "맛|도"),
    ],
)
def test_text_without_spaces_is_cut_into_words_and_joined_again_without_any(language, expected):
    document = expected.replace("|", "")
    assert pieces(document, language) == expected.split("|")
    text = parse([document], language)
    assert text.written(np.arange(len(text.tokens))) == document


@pytest.mark.parametrize(
    ("language", "seed", "document", "expected"),
    [
        ("zh", "电池", "锂电池很耐用", "锂电池"),
        ("zh", "充电速度", "充电速度很快", "充电速度"),
        ("zh", "电池", "没电，池子很小", None),
        ("zh", "=电池", "锂电池很耐用", None),
        ("zh", "床", "起床很早", None),
        ("zh", "贵", "太贵了", "贵"),
        ("ja", "配送", "配送料が高い", "配送料"),
        ("ja", "遅い", "とても遅かった", "遅かった"),
        ("ja", "パン", "パンツが大きい", None),
        ("ja", "バッテリー", "ﾊﾞｯﾃﾘｰが弱い", "ﾊﾞｯﾃﾘｰ"),
        ("ko", "배터리", "배터리는 좋아요", "배터리"),
        ("ko", "배터리", "보조배터리가좋아요", "보조배터리가좋아요"),
        ("ko", "친절하다", "직원이 친절했어요", "친절했어요"),
        ("th", "อาหาร", "ร้านอาหารสะอาด", "อาหาร"),
        ("th", "ยา", "ใช้งานยาก", None),
        ("ar", "بطارية", "البطارية ممتازة", "البطارية"),
        ("ar", "الفندق", "فندق نظيف", "فندق"),
        ("ar", "فطور", "سعدت بالفطور", "بالفطور"),
        ("ar", "خدمة", "طعام لذيذ وخدمة سريعة", "وخدمة"),
        ("vi", "giá", "gia re", "gia"),
        ("vi", "giá", "gia đình", None),
        ("tr", "ışık", "ISIKLAR", "ISIKLAR"),
        ("tr", "bira", "bir", None),
        ("es", "comida", "como siempre", None),
    ],
)
def test_a_seed_matches_however_the_text_is_cut_or_typed(language, seed, document, expected):
    assert matched(seed, document, language) == ([expected] if expected else [])


def test_an_ignored_phrase_hides_a_seed_inside_it():
    assert matched("电池", "电池盖松了，电池很好", "zh", ignore=["电池盖"]) == ["电池"]


def test_a_space_is_a_pause_in_thai_and_after_a_long_clause_a_full_stop():
    expected = ["อาหารอร่อย พนักงานพูดจาไม่สุภาพเลย", "ราคาแพงมาก ๆ"]
    document = " ".join(expected)
    text = parse([document], "th")
    assert [document[a:b] for a, b in zip(text.sentence_starts, text.sentence_stops, strict=True)] == expected
    assert turned("ไม่อร่อย สะอาด", "th") == ["อร่อย"]


@pytest.mark.parametrize("language", ["zh", "ja", "ko", "th", "tr", "my"])
def test_offsets_point_at_the_written_words_whatever_was_cut(language):
    rng = random.Random(language)
    parts = [*"电池不好ないが가은าไ้ๆ𠮷 ,.。\n\x1f😀7", "배터리", "อาหาร", "gelmedi", "遅かった", "wifi", "ကောင်း"]
    documents = ["".join(rng.choices(parts, k=rng.randrange(30))) for _ in range(200)]
    text, seeds = parse(documents, language), Seeds({"a": ["电池", "배터리", "อาหาร", "池不"]}, [], language)
    assert len(seeds.phrases.match(text)) == len(text.tokens)
    for sentence, review in enumerate(text.sentence_reviews):
        document, start, stop = documents[review], text.sentence_starts[sentence], text.sentence_stops[sentence]
        assert document[start:stop] == document[start:stop].strip()
        for token in range(*text.sentence_bounds[sentence : sentence + 2]):
            assert start <= text.starts[token] < text.stops[token] <= stop
            assert document[text.starts[token] : text.stops[token]] == text.spellings[text.tokens[token]]


def test_english_loads_no_other_stemmer_and_no_segmenter():
    program = "import sys; from graphaspect.text import parse; parse(['Good 电池']); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stdout.split()
    assert "graphaspect.text.stems" in loaded and not {"Stemmer", "icu4py", "rjieba"} & {*loaded}
