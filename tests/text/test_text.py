import itertools
import random
import re

import numpy as np
import pytest
from nltk.stem import PorterStemmer
from nltk.tokenize.punkt import PunktSentenceTokenizer

from graphaspect.text import STOP, parse
from graphaspect.text.keys import KeyIndex, key_of
from graphaspect.text.negation import CLAUSE_RULE, PAPER_RULE, negation_distances, negation_words
from graphaspect.text.phrases import COVERED, NO_MATCH, Phrases
from graphaspect.text.scanner import LONGEST_SENTENCE


def sentences(document, **options):
    text = parse([document], **options)
    return [document[start:stop] for start, stop in zip(text.sentence_starts, text.sentence_stops, strict=True)]


def words(document, language="en"):
    text = parse([document], language)
    return [text.spellings[token] for token in text.tokens]


@pytest.mark.parametrize(
    "expected",
    [
        ["Great service.", "Room was small!", "Why?"],
        ["Mr. Baker met us on St. Giles.", "We paid 4.50 at 10 p.m.", "Then we left."],
        ['He said "never again."', "(We agreed.)", "Fine."],
        ["The view (wow!) was great.", "so was the bed."],
        ["Tea, coffee etc. were free.", "See www.example.com for more."],
        ["Nice... but small.", "Hmm...", "No."],
        ["部屋は広い。", "朝食も良い！"],
    ],
)
def test_sentences_end_where_a_reader_would_end_them(expected):
    assert sentences(" ".join(expected)) == expected


def test_a_missing_space_or_a_line_end_still_parts_sentences():
    assert sentences("Good service.Room was dirty.the end\n\n  Pros: none  \n") == [
        "Good service.",
        "Room was dirty.",
        "the end",
        "Pros: none",
    ]


def test_the_fast_splitter_agrees_with_punkt_on_ordinary_reviews(example_reviews):
    texts = [review["text"] for review in example_reviews]
    punkt = [PunktSentenceTokenizer().tokenize(text) for text in texts]
    assert [sentences(text, punkt=True) for text in texts] == punkt
    assert np.mean([sentences(text) == theirs for text, theirs in zip(texts, punkt, strict=True)]) > 0.97


def test_words_are_unicode_and_each_symbol_is_one():
    assert words("Café’s CRÈME brûle\u0301e, 1,200€ 😍👍 well-kept Ελλάδα") == [
        *("café's", "crème", "brûlée", "1,200", "€", "😍", "👍", "well", "kept", "ελλάδα"),
    ]
    assert words("L'hôtel n'est pas", "fr") == ["l", "hôtel", "n", "est", "pas"]


def test_stems_are_nltks_and_words_that_matter_are_no_stop_words():
    text = parse(["The rooms were beautifully decorated, a good value"])
    assert text.stems == [PorterStemmer().stem(word) for word in text.spellings]
    assert [word for word, flags in zip(text.spellings, text.flags, strict=True) if flags & STOP] == [
        "the",
        "were",
        "a",
    ]
    assert parse(["Zimmern"], "de").stems == ["zimm"]


def test_a_review_without_a_full_stop_is_cut_into_bounded_sentences():
    text = parse([" ".join(f"w{number}" for number in range(1050))])
    assert np.diff(text.sentence_bounds).tolist() == [LONGEST_SENTENCE] * 5 + [50]


@pytest.mark.parametrize("seed", range(5))
def test_any_text_gives_the_tokens_of_a_regular_expression_inside_ordered_sentences(seed):
    rng = random.Random(seed)
    pieces = [*"ab é7.,!?'\"(-;\n\t$", " Z", ".Mr", "etc", "a)", "..", "  "]  # no glued words or emoticons
    documents = ["".join(rng.choices(pieces, k=rng.randrange(40))) for _ in range(300)]
    text = parse(documents)
    for review, document in enumerate(documents):
        own = range(text.review_bounds[review], text.review_bounds[review + 1])
        found, end = [], 0
        for sentence in own:
            start, stop = text.sentence_starts[sentence], text.sentence_stops[sentence]
            assert end <= start < stop <= len(document) and document[start:stop] == document[start:stop].strip()
            end = stop
            for token in range(text.sentence_bounds[sentence], text.sentence_bounds[sentence + 1]):
                assert start <= text.starts[token] < text.stops[token] <= stop
                assert document[text.starts[token] : text.stops[token]].lower() == text.spellings[text.tokens[token]]
                found.append(text.spellings[text.tokens[token]])
        assert found == re.findall(r"\$|\w(?:\w|'(?=[^\W\d])|(?<=\d)[.,](?=\d))*", document.lower())


@pytest.mark.parametrize("size", [0, 1, 50, 20_000])
def test_the_key_index_numbers_keys_as_a_dict_does(size):
    keys = np.random.default_rng(size).integers(-size, size + 1, size) << 40
    plain = {}
    index = KeyIndex(keys)
    assert index.indices.tolist() == [plain.setdefault(key, len(plain)) for key in keys.tolist()]
    assert index.firsts.tolist() == sorted(np.unique(keys, return_index=True)[1])
    assert index.find(np.append(keys, 7)).tolist() == [*index.indices.tolist(), -1]


def test_phrases_match_as_a_plain_longest_first_search_does():
    rng = random.Random(1)
    entries = sorted({tuple(rng.choices("bcde", k=rng.randint(1, 3))) for _ in range(12)})
    phrases = Phrases([[key_of(word) for word in entry] for entry in entries], [True] * len(entries))
    tokens, expected = rng.choices("bcdef", k=150), []
    while (at := len(expected)) < len(tokens):
        longest = max((entry for entry in entries if tuple(tokens[at : at + len(entry)]) == entry), key=len, default=())
        expected += [entries.index(longest), *[COVERED] * (len(longest) - 1)] if longest else [NO_MATCH]
    assert phrases.match(parse([" ".join(tokens)])).tolist() == expected


@pytest.mark.parametrize(
    ("document", "by_clause", "by_paper"),
    [
        ("not a b c d e f g", [0, 1, 2, 3, 4, 5, 6, 0], [0, 1, 2, 3, 4, 5, 0, 0]),
        ("not big, warm", [0, 1, 0], [0, 1, 2]),
        ("not big but warm", [0, 1, 0, 0], [0, 1, 2, 3]),
        ("Not big. Warm", [0, 1, 0], [0, 1, 0]),
        ("not big and never warm", [0, 1, 2, 3, 1], [0, 1, 2, 3, 1]),
        ("warm or not", [0, 0, 0], [0, 0, 0]),
        ("", [], []),
    ],
)
def test_a_negation_reaches_as_far_as_its_rule_says(document, by_clause, by_paper):
    text = parse([document])
    assert negation_distances(text, negation_words(text), CLAUSE_RULE).tolist() == by_clause
    assert negation_distances(text, negation_words(text), PAPER_RULE).tolist() == by_paper


@pytest.mark.parametrize("seed", range(5))
def test_phrases_of_stems_and_of_spellings_stop_at_commas_and_sentences(seed):
    draw, words = random.Random(seed), ["bed", "beds", "room", "rooms", "view", "quiet"]
    entries = {(draw.random() < 0.5, *draw.choices(words, k=draw.randint(1, 3))) for _ in range(12)}
    entries = sorted({(exact, *(word if exact else word.rstrip("s") for word in entry)) for exact, *entry in entries})
    phrases = Phrases([[*map(key_of, entry[1:])] for entry in entries], [entry[0] for entry in entries])
    clauses, expected = [draw.choices(words, k=draw.randint(1, 5)) for _ in range(80)], []
    for clause in clauses:
        while clause:
            forms = [
                (exact, *(word if exact else word.rstrip("s") for word in clause[:length]))
                for length in (3, 2, 1)
                for exact in (True, False)
            ]
            found = next((form for form in forms if form in entries), None)
            expected += [entries.index(found), *[COVERED] * (len(found) - 2)] if found else [NO_MATCH]
            clause = clause[len(found) - 1 if found else 1 :]
    text = "".join(" ".join(clause) + draw.choice([", ", "! "]) for clause in clauses)
    assert phrases.match(parse([text])).tolist() == expected


def test_every_ending_gets_porters_stem():
    endings = ["".join(letters) for letters in itertools.product("acefgilmnorstuy", repeat=3)]
    text = parse([" ".join(f"hospit{ending}" for ending in [*endings, "ed", "ement", "al", "all"])])
    assert text.stems == [PorterStemmer().stem(word) for word in text.spellings]
