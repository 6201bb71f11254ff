"""The network that places a glyph among the vectors of words, and its export."""

from collections.abc import Sequence
from pathlib import Path

import onnx
import torch
from torch import Tensor, nn
from training import as_onnx, conv, in_bytes
from transformers import AutoModel, AutoTokenizer

from singleout.vision.screen.icons import SIDE_PX

WEIGHTS = Path(__file__).resolve().parents[2] / "vision" / "screen" / "icons.onnx"
PRETRAINED = "sentence-transformers/all-MiniLM-L6-v2"  # Apache-2.0
REVISION = "1110a243fdf4706b3f48f1d95db1a4f5529b4d41"
RANK, HIDDEN = 160, 416
# A name's own correction learns this much more slowly than other weights.
RESIDUAL_PACE = 0.15
# In levels of 255. Contrast below this is not stretched, since it is mostly noise.
MIN_CONTRAST = 10.0
LARGE = 10_000


@torch.no_grad()
def word_vectors(names: Sequence[str]) -> Tensor:
    """MiniLM's vector for each name, on the names' principal axes, at unit length."""
    tokenizer = AutoTokenizer.from_pretrained(PRETRAINED, revision=REVISION)
    model = AutoModel.from_pretrained(PRETRAINED, revision=REVISION).eval()
    parts = []
    for start in range(0, len(names), 128):
        inputs = tokenizer(names[start : start + 128], padding=True, return_tensors="pt")
        parts.append((model(**inputs)[0] * inputs["attention_mask"][..., None]).sum(1))
    vectors = nn.functional.normalize(torch.cat(parts))
    vectors -= vectors.mean(0)
    axes = torch.linalg.svd(vectors, full_matrices=False).Vh[:RANK]
    return nn.functional.normalize(vectors @ axes.T)


def channels(tiles: Tensor) -> Tensor:
    """Ink and light, whichever way round and however faint they are drawn, and two of colour."""
    red, green, blue = tiles.permute(3, 0, 1, 2).contiguous().float()[:, :, None].unbind()
    r, g, b = (each - each[:, :, :1, :1] for each in (red, green, blue))
    ink = (r.abs() + g.abs() + b.abs()) / 3
    light = (r + g + b) / 3
    peak = ink.amax((2, 3), keepdim=True).clamp(min=MIN_CONTRAST)
    light = light * (light.sum((2, 3), keepdim=True).sign() / peak)
    return torch.cat([ink / peak, light, (red - green) / 255, (red + green - 2 * blue) / 510], 1)


class Residual(nn.Sequential):
    def __init__(self, width: int) -> None:
        super().__init__(conv(width, width), conv(width, width)[:2])

    def forward(self, x: Tensor) -> Tensor:
        return (x + super().forward(x)).relu()


class Namer(nn.Module):
    """From `channels` to a score for each name: the product of its vector and the glyph's."""

    def __init__(self, words: Tensor) -> None:
        super().__init__()
        layers = [conv(4, 32, 4, 2), conv(32, 64, 3, 2), Residual(64), conv(64, 128, 3, 2)]
        layers += [Residual(128), conv(128, 256, 3, 2), nn.Flatten()]
        layers += [
            nn.Linear(256 * (SIDE_PX // 16) ** 2, HIDDEN, bias=False),
            nn.BatchNorm1d(HIDDEN),
        ]
        self.glyph = nn.Sequential(*layers, nn.ReLU(), nn.Linear(HIDDEN, RANK))
        self.residual = nn.Linear(RANK, len(words))
        nn.init.zeros_(self.residual.weight)
        self.register_buffer("words", words)

    def vectors(self) -> Tensor:
        return self.words + RESIDUAL_PACE * self.residual.weight

    def forward(self, x: Tensor) -> Tensor:
        return nn.functional.linear(self.glyph(x), self.vectors(), self.residual.bias)


class Shipped(nn.Module):
    """From tiles to degrees. The first name, which stands for having none, is left off."""

    def __init__(self, namer: Namer) -> None:
        super().__init__()
        self.glyph, self.names = namer.glyph, nn.Linear(RANK, len(namer.words))
        self.names.load_state_dict({"weight": namer.vectors(), "bias": namer.residual.bias})

    def forward(self, tiles: Tensor) -> Tensor:
        return self.names(self.glyph(channels(tiles))).softmax(1)[:, 1:]


def export(namer: Namer, names: Sequence[str]) -> None:
    tiles = torch.zeros(2, SIDE_PX, SIDE_PX, 3, dtype=torch.uint8)
    model = in_bytes(as_onnx(Shipped(namer), {"tiles": tiles}, {"tiles": "n"}), LARGE)
    onnx.helper.set_model_props(model, {"names": ",".join(names[1:])})
    onnx.save(model, WEIGHTS)
