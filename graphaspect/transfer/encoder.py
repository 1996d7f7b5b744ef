"""Turns words and clauses of some fifty languages into vectors, which lie close where their meanings do."""

from collections import defaultdict
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache
from typing import Any

import numpy as np

from graphaspect.errors import GraphAspectError
from graphaspect.runtime.arrays import Floats
from graphaspect.runtime.workers import available_cores
from graphaspect.transfer.model_files import WHAT_IT_NEEDS, ModelFiles, Progress, model_files

DIMENSIONS = 384
BATCH_TOKENS = 512  # larger batches measured no faster


class Encoder:
    """It remembers the vectors that it has made."""

    def __init__(self, threads: int = 1, progress: Progress = lambda label, done, total: None) -> None:
        threads = min(threads, available_cores())  # a cluster counts other machines' too
        self._tokenizer, self._network = _load(model_files(progress), threads)
        self._threads, self._progress = threads, progress
        self._vectors: dict[str, Floats] = {}

    def embed(self, texts: Sequence[str]) -> Floats:
        """A unit vector for each text. None depends on the others: batches have one length, and so no padding."""
        by_length: dict[int, list[tuple[str, list[int]]]] = defaultdict(list)
        for text in sorted({*texts} - self._vectors.keys()):
            tokens = self._tokenizer.encode(text, padding=None).ids
            by_length[len(tokens)].append((text, tokens))
        batches = [
            alike[start : start + BATCH_TOKENS // length]
            for length, alike in by_length.items()
            for start in range(0, len(alike), BATCH_TOKENS // length)
        ]
        with ThreadPoolExecutor(self._threads) as pool:
            for done, vectors in enumerate(pool.map(self._embed_batch, batches), 1):
                self._vectors |= vectors
                self._progress("Learning languages", done, len(batches))
        return np.array([self._vectors[text] for text in texts], np.float32).reshape(-1, DIMENSIONS)

    def _embed_batch(self, batch: list[tuple[str, list[int]]]) -> dict[str, Floats]:
        states = np.asarray(self._network.forward_batch([tokens for _, tokens in batch]).last_hidden_state)
        return dict(zip((text for text, _ in batch), unit(states.mean(axis=1)), strict=True))


def unit(vectors: Floats) -> Floats:
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True).clip(1e-9)


@lru_cache(maxsize=1)
def _load(files: ModelFiles, threads: int) -> tuple[Any, Any]:
    try:
        from tokenizers import Tokenizer

        from graphaspect.transfer.network import load_network

        return Tokenizer.from_file(str(files.tokenizer)).compile(), load_network(files.weights, threads)
    except Exception as error:  # the libraries share no kind of error
        raise GraphAspectError(
            f"The multilingual model in {files.weights.parent} can't be loaded: {error}. It needs whole copies of "
            f"{WHAT_IT_NEEDS}, and the libraries that `pip install 'graphaspect[multilingual]'` brings."
        ) from error
