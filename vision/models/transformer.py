"""The transformer that both OWL-ViT and SigLIP are made of, run straight from their weights.

The weights stay mapped from their file, so a model is ready at once and processes share it.
"""

import zlib
from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Any

import cv2
import numpy as np
from numpy.typing import NDArray

from singleout.vision.extras import require
from singleout.vision.models import files
from singleout.vision.region import Image

if TYPE_CHECKING:
    import torch
else:
    torch = require("torch", extra="detect", purpose=files.PURPOSE)

Tensor = Any
Vectors = NDArray[np.float32]
HEAD_WIDTH = 64
TOKENIZER = "tokenizer.json"
functional = torch.nn.functional


def device() -> str:
    """A GPU if torch sees one."""
    if torch.cuda.is_available():
        return "cuda"
    return "mps" if torch.backends.mps.is_available() else "cpu"


@dataclass(frozen=True)
class Network:
    """The tensors whose names start with `prefix`. `network / "name"` is a part of it."""

    tensors: dict[str, Tensor]
    activation: Callable[[Tensor], Tensor]
    epsilon: float
    prefix: str = ""

    def __truediv__(self, name: str) -> "Network":
        return replace(self, prefix=f"{self.prefix}{name}.")

    def __getitem__(self, name: str) -> Tensor:
        return self.tensors[self.prefix + name]

    def fingerprint(self) -> str:
        """A name for these very weights, which any further training would change."""
        name = next(name for name in self.tensors if name.endswith("final_layer_norm.weight"))
        return f"{zlib.crc32(array(self.tensors[name]).tobytes()):08x}"

    def linear(self, name: str, x: Tensor) -> Tensor:
        """With the weights on the left, a CPU takes a third less time for so few tokens."""
        rows = (self[f"{name}.weight"].flatten(1) @ x.reshape(-1, x.shape[-1]).T).T
        rows += self.tensors.get(f"{self.prefix}{name}.bias", 0)
        return rows.reshape(*x.shape[:-1], -1)

    def norm(self, name: str, x: Tensor) -> Tensor:
        weight, bias = self[f"{name}.weight"], self[f"{name}.bias"]
        return functional.layer_norm(x, weight.shape, weight, bias, self.epsilon)

    def mlp(self, x: Tensor) -> Tensor:
        return self.linear("mlp.fc2", self.activation(self.linear("mlp.fc1", x)))

    def encode(self, x: Tensor, **attention: Any) -> Tensor:
        """Pass tokens (batch x length x width) through every layer."""
        for depth in count():
            layer = self / f"encoder.layers.{depth}"
            if f"{layer.prefix}mlp.fc1.weight" not in self.tensors:
                break
            normed = layer.norm("layer_norm1", x)
            q, k, v = (layer.linear(f"self_attn.{each}_proj", normed) for each in "qkv")
            x = x + layer.linear("self_attn.out_proj", attend(q, k, v, **attention))
            x = x + layer.mlp(layer.norm("layer_norm2", x))
        return x

    def embed_patches(self, pixels: NDArray[Any]) -> Tensor:
        """A token for each patch of a normalised picture, row by row, without its position."""
        side = self["embeddings.patch_embedding.weight"].shape[-1]
        patches = tensor(pixels).unfold(0, side, side).unfold(1, side, side)
        return self.linear("embeddings.patch_embedding", patches.flatten(2).flatten(0, 1))


def read_tensors(folder: Path, landmark: str, kind: str) -> dict[str, Tensor]:
    """The folder's weights, which must have the `landmark` tensor of that `kind` of model."""
    reader = require("safetensors.torch", extra="detect", purpose=files.PURPOSE)
    path = files.existing(folder, files.WEIGHTS)
    with files.reading(folder, files.WEIGHTS):
        tensors = reader.load_file(path)
    if landmark not in tensors:
        raise files.unloadable(folder, f"its weights are not those of {kind}")
    return {name: each.to(device(), torch.float32) for name, each in tensors.items()}


def read_tokenizer(folder: Path) -> Any:
    library = require("tokenizers", extra="detect", purpose=files.PURPOSE)
    path = files.existing(folder, TOKENIZER)
    with files.reading(folder, TOKENIZER):
        tokenizer = library.Tokenizer.from_file(path)
    tokenizer.no_padding()
    tokenizer.no_truncation()
    return tokenizer


def attend(q: Tensor, k: Tensor, v: Tensor, **options: Any) -> Tensor:
    heads = (
        each.contiguous().unflatten(-1, (-1, HEAD_WIDTH)).transpose(1, 2) for each in (q, k, v)
    )
    return functional.scaled_dot_product_attention(*heads, **options).transpose(1, 2).flatten(2)


def tensor(values: Any) -> Tensor:
    return torch.as_tensor(values, dtype=torch.float32, device=device())


def array(values: Tensor) -> Vectors:
    return np.asarray(values.cpu().numpy(), np.float32)


def unit(vectors: Tensor) -> Tensor:
    return functional.normalize(vectors, dim=-1)


def resized(image_rgb: Image, size: tuple[int, int]) -> Image:
    """Smoothly, and without aliasing."""
    shrinks = size[0] * size[1] < image_rgb.shape[0] * image_rgb.shape[1]
    method = cv2.INTER_AREA if shrinks else cv2.INTER_CUBIC
    return np.asarray(cv2.resize(image_rgb, size, interpolation=method), np.uint8)


def pieces(tokens: list[int], most: int) -> list[list[int]]:
    """A text too long for a model, in equal parts that fit, so that every word is heard."""
    parts = max(1, -(-len(tokens) // most))
    return [part.tolist() for part in np.array_split(np.array(tokens, int), parts)]
