"""Train the network that finds text, icons and the faces of controls. See docs/networks.md.

    python fitting/screens/train_parts.py SCREENS BUILD [--minutes N]

Screens that arrive while it trains are taken up. A second run goes on from the first's weights.
"""

import argparse
import random
from collections import Counter
from itertools import count
from pathlib import Path

import numpy as np
import onnx
import torch
from crops import pictures_in, sample
from examples import read_examples
from torch import Tensor, nn
from torch.nn import functional
from training import as_onnx, conv, fast, in_halves, restore, train

from singleout.vision.roles import STATES
from singleout.vision.screen import layers

BATCH, REREAD_STEPS = 12, 200
# Sides are learned up to this far away.
REACH_PX = 24
WEIGHTS = Path(layers.__file__).with_name("parts.onnx")


class Residual(nn.Sequential):
    def forward(self, features: Tensor) -> Tensor:
        return features + super().forward(features)


class Network(nn.Module):
    """A U-Net whose coarsest layers see far enough to tell a long field from a card."""

    def __init__(self) -> None:
        super().__init__()
        far = Residual(conv(160, 160)), Residual(conv(160, 160, gap=2))
        self.down = nn.ModuleList(
            [
                nn.Sequential(conv(4, 16, 4, 2), conv(16, 32, 4, 2), Residual(conv(32, 32))),
                nn.Sequential(conv(32, 64, 3, 2), Residual(conv(64, 64), conv(64, 64))),
                nn.Sequential(conv(64, 128, 3, 2), Residual(conv(128, 128), conv(128, 128))),
                nn.Sequential(conv(128, 160, 3, 2), *far),
            ]
        )
        self.narrow = nn.ModuleList([conv(160, 128, 1), conv(128, 64, 1), conv(64, 32, 1)])
        self.up = nn.ModuleList([conv(128, 128), conv(64, 64), conv(32, 48)])
        self.element = nn.Conv2d(64, layers.HOLDER.stop - layers.OWNER.start, 1)
        self.head = nn.Conv2d(48, layers.FACE.stop, 1)

    def forward(self, pixels: Tensor) -> tuple[Tensor, Tensor]:
        """Channels last: the parts' layers, and the elements' at half the resolution."""
        levels = [pixels.permute(0, 3, 1, 2).float() / 128 - 1]
        for stage in self.down:
            levels.append(stage(levels[-1]))
        features = [levels.pop()]
        for narrow, up in zip(self.narrow, self.up, strict=True):
            wide = functional.interpolate(narrow(features[-1]), scale_factor=2.0)
            features.append(up(levels.pop() + wide))
        fine, coarse = self.head(features[-1]), self.element(features[-2])
        return fine.permute(0, 2, 3, 1), coarse.permute(0, 2, 3, 1)


def error(fine: Tensor, coarse: Tensor, truths) -> Tensor:
    fields = list(zip(*truths, strict=True))
    kinds, weights = (torch.from_numpy(np.stack(each)) for each in fields[:2])
    cores, sides, roles, facts = (torch.from_numpy(np.concatenate(each)) for each in fields[2:])
    crops = torch.repeat_interleave(torch.tensor([len(truth.cores) for truth in truths]))
    fine, total = fine.float(), torch.zeros(())
    *told, inks, faces = fine.split([len(layer) for layer in layers.LAYERS[:4]], dim=3)
    for layer, scores in enumerate([inks, faces]):
        chances = scores.permute(0, 3, 1, 2).contiguous().log_softmax(1)
        wrong = functional.nll_loss(chances, kinds[:, layer], reduction="none")
        total += (wrong * weights[:, layer]).sum()
    layer, row, column = cores.T
    weight = weights[crops, layer, row, column]
    reaches = torch.stack(told, dim=3)[crops, row, column, layer]
    off = (reaches - sides.clamp(max=REACH_PX) / layers.SIDE_UNIT_PX).abs()
    total += 0.6 * (off * (sides < REACH_PX) * weight[:, None]).sum()
    element = coarse[crops, row // 2, column // 2].float()
    owner, stated = element.split([len(layers.OWNERS), facts.shape[1]], dim=1)
    total += 0.25 * (functional.cross_entropy(owner, roles, reduction="none") * weight).sum()
    wrong = functional.binary_cross_entropy_with_logits(stated, facts, reduction="none")
    wrong = 0.6 * wrong[:, : len(STATES)].sum(1) + 0.05 * wrong[:, len(STATES) :].sum(1)
    return 4 * (total + (wrong * weight).sum()) / kinds[:, 0].numel()


def shares_of(examples):
    """An application with many screens is drawn more often, though not in proportion."""
    counts = Counter(each.app for each in examples)
    return np.cumsum([len(each.boxes) ** 0.3 / counts[each.app] ** 0.15 for each in examples])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("screens", type=Path)
    parser.add_argument("build", type=Path, help="takes the examples and the checkpoint")
    parser.add_argument("--minutes", type=float, default=60)
    parser.add_argument("--rate", type=float, default=0.6, help="of the usual learning rate")
    parser.add_argument("--onward", action="store_true", help="start from the shipped weights")
    options = parser.parse_args()
    torch.manual_seed(0)
    chance, network, checkpoint = random.Random(), Network(), options.build / "parts.pt"
    if checkpoint.exists():
        network.load_state_dict(torch.load(checkpoint))
    known, examples, pictures, shares, steps = set(), [], [], [], count()

    def loss() -> Tensor:
        if next(steps) % REREAD_STEPS == 0:
            fresh = list(read_examples(options.screens, options.build / "examples", known))
            known.update(each.path for each in fresh)
            fresh = [each for each in fresh if len(each.boxes) and not each.held_back]
            examples.extend(fresh)
            pictures.extend(np.array(picture) for each in fresh for picture in pictures_in(each))
            shares[:] = shares_of(examples)
        drawn = chance.choices(examples, cum_weights=shares, k=BATCH)
        crops, truths = zip(*(sample(each, pictures, chance) for each in drawn), strict=True)
        with fast():
            scores = network(torch.from_numpy(np.stack([*map(layers.planes, crops)])))
        return error(*scores, truths)

    if options.onward and not checkpoint.exists():
        restore(network, WEIGHTS, loss)
    if options.minutes:
        train(network, loss, 10**6, checkpoint, options.minutes, options.rate)
    pixels = torch.zeros((1, 64, 64, 4), dtype=torch.uint8)
    onnx.save(in_halves(as_onnx(network, {"pixels": pixels}, {"pixels": "-hw"})), WEIGHTS)


if __name__ == "__main__":
    main()
