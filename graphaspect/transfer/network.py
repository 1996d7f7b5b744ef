"""The model's BERT weights as a network of CTranslate2, in 8-bit integers."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import ctranslate2
import numpy as np
from ctranslate2.specs import common_spec, transformer_spec
from safetensors import safe_open

LAYERS, HEADS, NORM_EPSILON = 12, 12, 1e-12  # as the model's config.json has them
ROWS_AT_ONCE = 20_000  # of the 250,000 token vectors, whose floats would take 380 MB


def load_network(weights: Path, threads: int) -> ctranslate2.Encoder:
    """Each batch runs on one thread, so that their number changes no sum."""
    with safe_open(weights, "np") as tensors, TemporaryDirectory() as folder:
        _spec(tensors, weights).save(folder)
        return ctranslate2.Encoder(folder, compute_type="int8", inter_threads=threads, intra_threads=1)


def _spec(tensors: Any, weights: Path) -> transformer_spec.TransformerEncoderModelSpec:
    def fill_norm(norm: Any, name: str) -> None:
        norm.gamma, norm.beta = (tensors.get_tensor(f"{name}.LayerNorm.{part}") for part in ("weight", "bias"))

    def fill_linear(linear: Any, *names: str) -> None:
        linear.weight, linear.bias = (
            np.concatenate([tensors.get_tensor(f"{name}.{part}") for name in names]) for part in ("weight", "bias")
        )

    encoder = transformer_spec.TransformerEncoderSpec(
        LAYERS, HEADS, pre_norm=False, activation=common_spec.Activation.GELU, layernorm_embedding=True
    )
    encoder.scale_embeddings, tokens = False, encoder.embeddings[0]
    tokens.weight, tokens.weight_scale = _quantised(weights, "embeddings.word_embeddings.weight")
    vocabulary = [str(token) for token in range(len(tokens.weight))]
    positions, kinds = (tensors.get_tensor(f"embeddings.{of}_embeddings.weight") for of in ("position", "token_type"))
    encoder.position_encodings.encodings = positions + kinds[0]
    fill_norm(encoder.layernorm_embedding, "embeddings")
    for place, layer in enumerate(encoder.layer):
        name, attention = f"encoder.layer.{place}", layer.self_attention
        fill_linear(attention.linear[0], *(f"{name}.attention.self.{part}" for part in ("query", "key", "value")))
        fill_linear(attention.linear[1], f"{name}.attention.output.dense")
        fill_norm(attention.layer_norm, f"{name}.attention.output")
        fill_linear(layer.ffn.linear_0, f"{name}.intermediate.dense")
        fill_linear(layer.ffn.linear_1, f"{name}.output.dense")
        fill_norm(layer.ffn.layer_norm, f"{name}.output")

    spec = transformer_spec.TransformerEncoderModelSpec(encoder)
    spec.register_vocabulary(vocabulary)
    spec.config.layer_norm_epsilon, spec.config.unk_token = NORM_EPSILON, vocabulary[0]
    spec.validate()
    return spec


def _quantised(weights: Path, name: str) -> tuple[Any, Any]:
    """A stored matrix in 8-bit integers, and what each row was multiplied by."""
    with safe_open(weights, "np") as tensors:
        shape = tensors.get_slice(name).get_shape()
    integers, scales = np.empty(shape, np.int8), np.empty(shape[0], np.float32)
    for start in range(0, shape[0], ROWS_AT_ONCE):
        rows = slice(start, min(start + ROWS_AT_ONCE, shape[0]))
        with safe_open(weights, "np") as tensors:  # anew each time, which gives back the pages that were read
            floats = tensors.get_slice(name)[rows]
        scales[rows] = 127 / np.abs(floats).max(axis=1).clip(1e-9)
        integers[rows] = np.rint(floats * scales[rows, None])
    return integers, scales
