"""The labelled sentences in other languages, as reviews."""

import tomllib
from pathlib import Path

LABELLED = tomllib.loads((Path(__file__).parent.parent / "transfer" / "labelled_sentences.toml").read_text("utf-8"))
SEEDS = LABELLED.pop("seeds")


def sentence_reviews(language, domain):
    return [
        {"id": f"{language}{place}", "item": "A", "text": text, "language": language}
        for place, text in enumerate(LABELLED[language][domain])
    ]
