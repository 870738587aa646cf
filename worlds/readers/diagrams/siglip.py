"""SigLIP (Zhai et al., 2023), which embeds pictures and words in one space. It runs from the publisher's own file."""

import re
from collections.abc import Sequence
from functools import cache

import numpy as np
from PIL import Image
from safetensors import safe_open
from scipy.special import softmax
from sentencepiece import SentencePieceProcessor

from worlds.readers.hub import model_file

REPOSITORY = "google/siglip-base-patch16-224"
REVISION = "7fd15f0689c79d79e38b1c2e2e2370a7bf2761ed"
LAYERS, HEADS, WIDTH = 12, 12, 768
PATCHES, PATCH = 14, 16  # to a side of the picture; pixels to a side of each
TOKENS, PADDING = 64, 1


def _weight(name: str) -> np.ndarray:
    """Read when needed, so that the model is never in memory as a whole."""
    with safe_open(model_file(REPOSITORY, "model.safetensors", REVISION), "numpy") as file:
        return file.get_tensor(name)


def _linear(x: np.ndarray, name: str) -> np.ndarray:
    return (x.reshape(-1, x.shape[-1]) @ _weight(f"{name}.weight").T + _weight(f"{name}.bias")).reshape(
        *x.shape[:-1], -1
    )


def _norm(x: np.ndarray, name: str) -> np.ndarray:
    standard = (x - x.mean(-1, keepdims=True)) / np.sqrt(x.var(-1, keepdims=True) + 1e-6)
    return standard * _weight(f"{name}.weight") + _weight(f"{name}.bias")


def _mlp(x: np.ndarray, name: str) -> np.ndarray:
    x = _linear(x, f"{name}.fc1")
    return _linear(0.5 * x * (1 + np.tanh(x * (0.79788456 + 0.03567741 * x * x))), f"{name}.fc2")


def _attention(*projections: np.ndarray) -> np.ndarray:
    queries, keys, values = (x.reshape(*x.shape[:2], HEADS, -1).swapaxes(1, 2) for x in projections)
    mixed = softmax(queries / (WIDTH // HEADS) ** 0.5 @ keys.mT, axis=-1) @ values
    return mixed.swapaxes(1, 2).reshape(len(mixed), -1, WIDTH)


def _encoded(x: np.ndarray, tower: str) -> np.ndarray:
    x = x + _weight(f"{tower}.embeddings.position_embedding.weight")
    for layer in (f"{tower}.encoder.layers.{number}" for number in range(LAYERS)):
        normed = _norm(x, f"{layer}.layer_norm1")
        mixed = _attention(*(_linear(normed, f"{layer}.self_attn.{part}_proj") for part in "qkv"))
        x = x + _linear(mixed, f"{layer}.self_attn.out_proj")
        x = x + _mlp(_norm(x, f"{layer}.layer_norm2"), f"{layer}.mlp")
    return x


def _unit(x: np.ndarray) -> np.ndarray:
    return x / np.linalg.norm(x, axis=-1, keepdims=True)


def embed_pictures(images: Sequence[Image.Image]) -> np.ndarray:
    side, head = PATCHES * PATCH, "vision_model.head"
    pixels = (
        np.array([image.resize((side, side), Image.Resampling.BICUBIC) for image in images], np.float32) / 127.5 - 1
    )
    patches = pixels.reshape(-1, PATCHES, PATCH, PATCHES, PATCH, 3).transpose(0, 1, 3, 5, 2, 4)
    kernel, bias = (_weight(f"vision_model.embeddings.patch_embedding.{part}") for part in ("weight", "bias"))
    x = patches.reshape(len(images), PATCHES**2, -1) @ kernel.reshape(WIDTH, -1).T + bias
    x = _norm(_encoded(x, "vision_model"), "vision_model.post_layernorm")
    matrices, biases = (np.split(_weight(f"{head}.attention.in_proj_{part}"), 3) for part in ("weight", "bias"))
    projections = zip((_weight(f"{head}.probe"), x, x), matrices, biases, strict=True)
    x = _linear(
        _attention(*(each @ matrix.T + bias for each, matrix, bias in projections)), f"{head}.attention.out_proj"
    )
    return _unit(x + _mlp(_norm(x, f"{head}.layernorm"), f"{head}.mlp"))[:, 0]


@cache
def _tokenizer() -> SentencePieceProcessor:
    return SentencePieceProcessor(model_file(REPOSITORY, "spiece.model", REVISION))


def embed_texts(texts: Sequence[str]) -> np.ndarray:
    plain = [re.sub(r"[^\w ]", "", text.lower()) for text in texts]  # as it was trained
    tokens = [[*pieces, *[PADDING] * TOKENS][:TOKENS] for pieces in _tokenizer().encode(plain)]
    x = _encoded(_weight("text_model.embeddings.token_embedding.weight")[tokens], "text_model")
    return _unit(_linear(_norm(x[:, -1], "text_model.final_layer_norm"), "text_model.head"))
