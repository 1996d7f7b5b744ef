"""The encoder gives the published model's vectors, and gets its files once."""

import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import numpy as np
import pytest
from safetensors import safe_open
from scipy.special import erf, softmax
from tokenizers import Tokenizer

from graphaspect import GraphAspectError
from graphaspect.transfer.encoder import Encoder
from graphaspect.transfer.model_files import model_files

TEXTS = ["The soup was cold.", "La sopa estaba fría.", "汤是凉的", "Çorba soğuktu", "garson", "обслуживание"]


def plain_vector(text, files):
    """BERT's forward pass and the mean of its last states, in floats."""
    tokens = Tokenizer.from_file(str(files.tokenizer)).compile().encode(text).ids
    with safe_open(files.weights, "np") as tensors:

        def dense(x, name):
            return x @ tensors.get_tensor(f"{name}.weight").T + tensors.get_tensor(f"{name}.bias")

        def norm(x, name):
            scale, shift = (tensors.get_tensor(f"{name}.LayerNorm.{part}") for part in ("weight", "bias"))
            return (x - x.mean(axis=1, keepdims=True)) / x.std(axis=1, keepdims=True) * scale + shift

        rows = {"word": tokens, "position": range(len(tokens)), "token_type": [0] * len(tokens)}
        tables = {kind: tensors.get_slice(f"embeddings.{kind}_embeddings.weight") for kind in rows}
        x = norm(sum(np.vstack([tables[kind][n : n + 1] for n in rows[kind]]) for kind in rows), "embeddings")
        for layer in (f"encoder.layer.{number}" for number in range(12)):
            queries, keys, values = (
                dense(x, f"{layer}.attention.self.{part}").reshape(-1, 12, 32).swapaxes(0, 1)
                for part in ("query", "key", "value")
            )
            attended = (softmax(queries @ keys.swapaxes(1, 2) / 32**0.5, axis=2) @ values).swapaxes(0, 1)
            x = norm(
                x + dense(attended.reshape(x.shape), f"{layer}.attention.output.dense"), f"{layer}.attention.output"
            )
            inner = dense(x, f"{layer}.intermediate.dense")
            x = norm(x + dense(inner * (1 + erf(inner / 2**0.5)) / 2, f"{layer}.output.dense"), f"{layer}.output")
    return x.mean(axis=0) / np.linalg.norm(x.mean(axis=0))


def test_its_vectors_are_those_of_a_plain_forward_pass(encoder):
    files = model_files(lambda *_: None)
    for text in TEXTS[1::2]:
        assert encoder.embed([text])[0] @ plain_vector(text, files) > 0.995
    soup, *translations, waiter, _ = encoder.embed(TEXTS)
    assert min(translations @ soup) > 0.7 > waiter @ soup


def test_no_vector_depends_on_threads_or_on_other_texts(encoder):
    texts = [f"{text} {number}" for text in TEXTS for number in range(60)] + ["", "long " * 900]
    together, alone = encoder.embed(texts), Encoder(threads=1)
    for place in [*range(0, len(texts), 23), -2, -1]:
        assert np.array_equal(alone.embed([texts[place]])[0], together[place])


def test_a_named_folder_is_used_and_its_faults_are_explained(encoder, tmp_path, monkeypatch):
    files = model_files(lambda *_: None)
    monkeypatch.setenv("GRAPHASPECT_MODEL", str(tmp_path))
    with pytest.raises(GraphAspectError, match=r"has no model\.safetensors"):
        Encoder()
    (tmp_path / "model.safetensors").write_bytes(b"cut short")
    (tmp_path / "tokenizer.json").symlink_to(files.tokenizer)
    with pytest.raises(GraphAspectError, match="can't be loaded"):
        Encoder()
    (tmp_path / "model.safetensors").unlink()
    (tmp_path / "model.safetensors").symlink_to(files.weights)
    assert np.array_equal(Encoder().embed(TEXTS), encoder.embed(TEXTS))


def test_the_model_is_downloaded_once_with_its_size_and_progress_shown(tmp_path):
    requests = []

    class Hub(BaseHTTPRequestHandler):
        def do_HEAD(self):
            requests.append(self.path)
            self.send_response(200)
            for name, value in {"X-Repo-Commit": "0" * 40, "ETag": len(self.path), "Content-Length": 5000}.items():
                self.send_header(name, str(value))
            self.end_headers()

        def do_GET(self):
            self.do_HEAD()
            self.wfile.write(b"x" * 5000)

    def fetch():
        script = "from graphaspect.transfer.model_files import model_files; model_files(print)"
        done = subprocess.run([sys.executable, "-c", script], env=environment, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout

    with HTTPServer(("127.0.0.1", 0), Hub) as hub:
        threading.Thread(target=hub.serve_forever, daemon=True).start()
        environment = {name: value for name, value in os.environ.items() if not name.startswith("HF_")}
        environment |= {"HF_HOME": str(tmp_path), "HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}"}
        environment |= {"no_proxy": "127.0.0.1"}
        assert "(480 MB, once) 5000 5000" in fetch()
        assert {"model.safetensors", "tokenizer.json"} <= {path.rpartition("/")[2] for path in requests}
        requests.clear()
        assert fetch() == "" and not requests
        hub.shutdown()
