"""The glyphs to learn from, how often each is drawn, and batches of them."""

import random
from collections import Counter
from pathlib import Path

import numpy as np
import torch
from augmentation import shown
from clutter import clutter
from families import COLOURED, THEMES, TRAINED, WIDESPREAD, drawn
from names import COMMON, LISTED, UNNAMED, Names
from network import channels
from torch import Tensor

from singleout.vision.screen.icons import SIDE_PX, tile

# How much of the training each kind of glyph takes. This is the prior behind the degrees.
MIX = {"common": 0.43, "listed": 0.13, "recurring": 0.16, "brand": 0.11}
MIX |= {"compound": 0.10, "unknown": 0.02, "clutter": 0.05}
CLUTTER = 3000
MAX_SHARES = 4
# Drawing a tile costs a quarter of what learning from it does, so each is kept and used again.
KEPT_TILES, USES = 30_000, 2
MIRRORED = {"undo": "redo", "reply": "forward", "first page": "last page"}
MIRRORED |= {f"{kind} left": f"{kind} right" for kind in ("arrow", "chevron", "align")}
MIRRORED |= {"skip next": "skip previous", "rewind": "fast forward", "sidebar": "right panel"}
MIRRORED |= {other: one for one, other in MIRRORED.items()}
MIRRORED |= {name: name for name in ("search", "chat", "link", "paperclip", "moon", "tag", "key")}


class Examples:
    def __init__(self, folder: Path) -> None:
        self.rng = random.Random(0)
        families = {family: drawn(folder, family) for family in TRAINED}
        self.names = Names([(family, name) for family in families for name in families[family][0]])
        rows = [
            (family, cell, shares)
            for family, (names, cells) in families.items()
            for name, cell in zip(names, cells, strict=True)
            if (shares := self.names.shares(family, name))
        ]
        rows += [
            (family, cell[:, ::-1].copy(), {MIRRORED[name]: 1.0})
            for family, cell, shares in rows
            if (name := next(iter(shares))) in MIRRORED and self.rng.random() < 0.5
        ]
        rows += [("clutter", cell, {UNNAMED: 1.0}) for cell in clutter(CLUTTER, self.rng)]
        sources, self.cells, shares = zip(*rows, strict=True)
        self.is_plain = [not cell[..., :3].any() for cell in self.cells]
        self.targets, self.shares = self._as_tensors(shares)
        self.cumulative = np.cumsum(self._weights(sources, shares)).tolist()
        self.kept = torch.empty(KEPT_TILES, SIDE_PX, SIDE_PX, 4, dtype=torch.bfloat16)
        self.kept_rows, self.made = torch.empty(KEPT_TILES, dtype=torch.long), 0

    def _as_tensors(self, shares: tuple[dict[str, float], ...]) -> tuple[Tensor, Tensor]:
        numbers = {name: at for at, name in enumerate(self.names.all)}
        padded = [[*each.items(), *[(UNNAMED, 0.0)] * MAX_SHARES][:MAX_SHARES] for each in shares]
        targets = torch.tensor([[numbers[name] for name, _ in each] for each in padded])
        return targets, torch.tensor([[share for _, share in each] for each in padded])

    def _weights(
        self, sources: tuple[str, ...], shares: tuple[dict[str, float], ...]
    ) -> np.ndarray:
        """Each kind has its part of the mix. Within it, a name with more glyphs has more."""
        brands = set(self.names.brands.values())

        def kind(source: str, name: str, *parts: str) -> str:
            if name == UNNAMED:
                return "clutter" if source == "clutter" else "compound" if parts else "unknown"
            if name in LISTED or source in THEMES:
                return "common" if name in COMMON else "listed"
            return "brand" if name in brands else "recurring"

        kinds = np.array(
            [kind(source, *each) for source, each in zip(sources, shares, strict=True)]
        )
        favoured = dict.fromkeys([*WIDESPREAD, *THEMES], 2.0) | dict.fromkeys(COLOURED, 1.5)
        counts = Counter(next(iter(each)) for each in shares)
        weights = np.array([favoured.get(source, 1.0) for source in sources])
        popularity = np.array([counts[next(iter(each))] for each in shares]) ** 0.3
        weights *= np.where(np.isin(kinds, ["brand", "recurring"]), popularity, 1)
        for name, part in MIX.items():
            weights[kinds == name] *= part / weights[kinds == name].sum()
        return weights

    def batch(self, size: int) -> tuple[Tensor, Tensor, Tensor]:
        """Inputs, the numbers of their names, and each name's share."""
        rows = self.rng.choices(range(len(self.cells)), cum_weights=self.cumulative, k=size // USES)
        tiles = [tile(*shown(self.cells[row], self.is_plain[row], self.rng)) for row in rows]
        fresh = (self.made + torch.arange(len(rows))) % KEPT_TILES
        self.kept[fresh] = (
            channels(torch.from_numpy(np.stack(tiles))).bfloat16().permute(0, 2, 3, 1)
        )
        self.kept_rows[fresh] = torch.tensor(rows)
        self.made += len(rows)
        places = torch.cat([fresh, torch.randint(min(self.made, KEPT_TILES), (size - len(rows),))])
        rows = self.kept_rows[places]
        return self.kept[places].permute(0, 3, 1, 2), self.targets[rows], self.shares[rows]
