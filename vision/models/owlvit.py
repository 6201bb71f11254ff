"""OWL-ViT (Minderer et al., 2022), which gives each patch of a picture a box and a meaning."""

import math
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from singleout.vision.extras import require
from singleout.vision.models import files
from singleout.vision.models.proposals import Proposals
from singleout.vision.models.transformer import (
    TOKENIZER,
    Network,
    Tensor,
    Vectors,
    array,
    functional,
    pieces,
    read_tensors,
    read_tokenizer,
    resized,
    tensor,
    unit,
)
from singleout.vision.region import Image

MEAN_RGB = np.array([122.77, 116.75, 104.09], np.float32)
SPREAD_RGB = np.array([68.50, 66.63, 70.32], np.float32)
# How CLIP cuts text into words.
WORD = r"'s|'t|'re|'ve|'m|'ll|'d|[\p{L}]+|[\p{N}]|[^\s\p{L}\p{N}]+"
VOCABULARY = ("vocab.json", "merges.txt")
# The last of the merges makes one token of this word, so it shows whether any are missing.
LAST_WORD = "jekyll"
START, END = "<|startoftext|>", "<|endoftext|>"
# CLIP's activation is x * sigmoid(this * x).
GELU_SLOPE = 1.702


@dataclass(frozen=True, eq=False)
class OwlVit:
    network: Network
    tokenizer: Any

    @classmethod
    def load(cls, model: str) -> "OwlVit":
        folder = files.folder_of(model, [files.WEIGHTS, *VOCABULARY])
        tensors = read_tensors(folder, "owlvit.text_projection.weight", "OWL-ViT")
        return cls(Network(tensors, _quick_gelu, 1e-5), _tokenizer(folder))

    def propose(self, image_rgb: Image) -> Proposals:
        """One box for each patch.

        The model learned on pictures padded to a square. The padding is left out here, which
        saves a quarter of the work or more.
        """
        network, tower = self.network, self.network / "owlvit.vision_model"
        places = tower["embeddings.position_embedding.weight"]
        side, patch = math.isqrt(len(places)), tower["embeddings.patch_embedding.weight"].shape[-1]
        size = np.array(image_rgb.shape[1::-1])
        columns, rows = np.maximum(np.rint(side * size / size.max()), 1).astype(int).tolist()
        cells = np.arange(side * side).reshape(side, side)[:rows, :columns].ravel()

        pixels = (resized(image_rgb, (columns * patch, rows * patch)) - MEAN_RGB) / SPREAD_RGB
        x = places[[0, *(cells + 1)]]
        x[0] += tower["embeddings.class_embedding"]
        x[1:] += tower.embed_patches(pixels)
        x = tower.norm("post_layernorm", tower.encode(tower.norm("pre_layernorm", x)[None]))[0]
        x = network.norm("layer_norm", x[1:] * x[:1])

        hidden = functional.gelu(network.linear("box_head.dense0", x))
        hidden = functional.gelu(network.linear("box_head.dense1", hidden))
        # Each box is told as a change to its own patch.
        own = np.c_[cells % side + 1, cells // side + 1, np.ones((len(cells), 2))] / side
        start = tensor(np.log(own + 1e-4) - np.log1p(1e-4 - own))
        boxes = array((network.linear("box_head.dense2", hidden) + start).sigmoid())
        centers, sides = boxes[:, :2], boxes[:, 2:]
        corners = np.c_[centers - sides / 2, centers + sides / 2]
        xyxy = np.clip(corners * side / np.tile([columns, rows], 2), 0, 1) * np.tile(size, 2)

        scale = functional.elu(network.linear("class_head.logit_scale", x)) + 1
        meanings = array(scale * unit(network.linear("class_head.dense0", x)))
        offsets = array(scale * network.linear("class_head.logit_shift", x))[:, 0]
        inside = (xyxy[:, 2:] > xyxy[:, :2]).all(axis=1)
        return Proposals(xyxy[inside], meanings[inside], offsets[inside])

    def embed(self, text: str) -> Vectors:
        """The text as a unit vector."""
        tower = self.network / "owlvit.text_model"
        places = tower["embeddings.position_embedding.weight"]
        start, end = map(self.tokenizer.token_to_id, (START, END))
        tokens = self.tokenizer.encode(text, add_special_tokens=False).ids
        total = tensor(0)
        for piece in pieces(tokens, len(places) - 2):
            x = tower["embeddings.token_embedding.weight"][[start, *piece, end]]
            x = tower.encode((x + places[: len(x)])[None], is_causal=True)
            last = tower.norm("final_layer_norm", x[0, -1])
            total = total + unit(self.network.linear("owlvit.text_projection", last))
        return array(unit(total))


def _quick_gelu(x: Tensor) -> Tensor:
    return functional.silu(x.mul_(GELU_SLOPE), inplace=True).div_(GELU_SLOPE)


def _tokenizer(folder: Path) -> Any:
    library = require("tokenizers", extra="detect", purpose=files.PURPOSE)
    if (folder / TOKENIZER).is_file():  # as transformers saves it
        tokenizer = read_tokenizer(folder)
    else:
        paths = [files.existing(folder, name) for name in VOCABULARY]
        with files.reading(folder, " or ".join(VOCABULARY)):
            model = library.models.BPE.from_file(*paths, end_of_word_suffix="</w>")
        tokenizer = library.Tokenizer(model)
    steps = library.pre_tokenizers
    words = steps.Split(library.Regex(WORD), "removed", invert=True)
    tokenizer.normalizer = library.normalizers.Lowercase()
    tokenizer.pre_tokenizer = steps.Sequence([words, steps.ByteLevel(add_prefix_space=False)])
    if len(tokenizer.encode(LAST_WORD, add_special_tokens=False)) != 1:
        raise files.damaged(folder, "its vocabulary")
    return tokenizer
