"""SigLIP (Zhai et al., 2023), which says how well a text fits a crop."""

import math
import string
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from singleout.vision.models import files
from singleout.vision.models.transformer import (
    TOKENIZER,
    Network,
    Tensor,
    Vectors,
    array,
    attend,
    functional,
    pieces,
    read_tensors,
    read_tokenizer,
    resized,
    unit,
)
from singleout.vision.region import Image

# Patches along a crop's side. The model learned on 14, but few objects have pixels enough for that,
# and this takes half the time.
GRID = 10
END = "</s>"
_UNPUNCTUATED = str.maketrans("-/", "  ", string.punctuation.replace("-", "").replace("/", ""))
# The model takes pixels from -1 to 1.
MID_GREY = 127.5


@dataclass(frozen=True, eq=False)
class Siglip:
    network: Network
    tokenizer: Any

    @classmethod
    def load(cls, model: str) -> "Siglip":
        folder = files.folder_of(model, [files.WEIGHTS, TOKENIZER])
        tensors = read_tensors(folder, "vision_model.head.probe", "SigLIP")
        return cls(Network(tensors, _gelu, 1e-6), read_tokenizer(folder))

    def see(self, crop_rgb: Image) -> Vectors:
        """The crop as a unit vector."""
        tower = self.network / "vision_model"
        side_px = GRID * tower["embeddings.patch_embedding.weight"].shape[-1]
        x = tower.embed_patches(resized(crop_rgb, (side_px, side_px)) / MID_GREY - 1) + self._places
        x = tower.norm("post_layernorm", tower.encode(x[None]))
        head = tower / "head"
        weights = head["attention.in_proj_weight"].chunk(3)
        biases = head["attention.in_proj_bias"].chunk(3)
        q, k, v = map(functional.linear, (head["probe"], x, x), weights, biases)
        x = head.linear("attention.out_proj", attend(q, k, v))
        return array(unit(x + head.mlp(head.norm("layernorm", x)))[0, 0])

    def embed(self, text: str) -> Vectors:
        """The text as a unit vector."""
        plain = " ".join(text.lower().translate(_UNPUNCTUATED).split())
        tokens = self.tokenizer.encode(plain, add_special_tokens=False).ids
        length = len(self.network["text_model.embeddings.position_embedding.weight"])
        return array(unit(sum(map(self._read, pieces(tokens, length - 1)))))

    def _read(self, tokens: list[int]) -> Tensor:
        tower = self.network / "text_model"
        places = tower["embeddings.position_embedding.weight"]
        padded = tokens + [self.tokenizer.token_to_id(END)] * (len(places) - len(tokens))
        x = tower.encode((tower["embeddings.token_embedding.weight"][padded] + places)[None])
        return unit(tower.linear("head", tower.norm("final_layer_norm", x[0, -1])))

    @cached_property
    def _places(self) -> Tensor:
        places = self.network["vision_model.embeddings.position_embedding.weight"]
        grid = places.T.unflatten(1, (math.isqrt(len(places)), -1))[None]
        return functional.interpolate(grid, (GRID, GRID), mode="bicubic")[0].flatten(1).T


def _gelu(x: Tensor) -> Tensor:
    return functional.gelu(x, approximate="tanh")
