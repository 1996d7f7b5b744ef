"""How well the extra `multilingual` finds aspects and opinions in other languages, from English seeds and no stars.

python benchmarks/languages.py [FILE.toml]

The file is laid out as tests/transfer/labelled_sentences.toml, which is the default.
"""

import argparse
import tempfile
import tomllib
from pathlib import Path
from typing import Any

import numpy as np

import graphaspect

SENTENCES = Path(__file__).parent.parent / "tests" / "transfer" / "labelled_sentences.toml"


def scores(labelled: dict[str, str], language: str, options: dict[str, Any]) -> tuple[float, float]:
    """Micro-F1 of the sentences' aspects, and the AUC of stars between praise and complaints. A miss has 3 stars."""
    with tempfile.TemporaryDirectory() as folder:
        store = graphaspect.open(Path(folder, "reviews.duckdb"))
        store.ingest([{"text": text} for text in labelled], language=language, **options)
        rows = store.sql("SELECT text, aspect, a.stars FROM sentence_aspects a JOIN reviews USING (review_id)")
    found = {(text, aspect): stars for text, aspect, stars in rows.tuples}
    gold = {(text, label[:-1]): label[-1] for text, labels in labelled.items() for label in labels.split()}
    praise, complaints = (np.array([found.get(key, 3) for key in gold if gold[key] == side]) for side in "+-")
    auc = (np.sign(praise[:, None] - complaints).mean() + 1) / 2
    return 2 * len(found.keys() & gold) / (len(found) + len(gold)), float(auc)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path, nargs="?", default=SENTENCES)
    languages = tomllib.loads(parser.parse_args().file.read_text("utf-8"))
    seeds = languages.pop("seeds", {})
    for code, domains in languages.items():
        for domain, sentences in domains.items():
            f1, auc = scores(sentences, code, {"aspects": seeds[domain]} if domain in seeds else {"preset": domain})
            print(f"{code:4}{domain:13}{len(sentences):5} sentences  F1 {f1:.2f}  AUC {auc:.2f}", flush=True)
