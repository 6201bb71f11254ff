"""How well the shipped network names the glyphs of families that it never saw."""

import argparse
import random
from pathlib import Path

import cv2
import numpy as np
from augmentation import shown
from clutter import clutter
from families import HELD_OUT, TRAINED, drawn
from names import COMMON, UNNAMED, Names

from singleout.vision.screen.icons import name_icons

SURE = 0.5
CLEAN_PX = 22


def clean(cell: np.ndarray) -> dict[str, float]:
    """The names of a glyph that is 20 px across, black on white."""
    grey = cv2.resize(255 - cell[..., 3], (CLEAN_PX,) * 2, interpolation=cv2.INTER_AREA)
    image = np.dstack([np.pad(grey, 4, constant_values=255)] * 3)
    return name_icons(image, [(4, 4, 4 + CLEAN_PX, 4 + CLEAN_PX)])[0]


def worn(cell: np.ndarray, rng: random.Random) -> dict[str, float]:
    image, box = shown(cell, not cell[..., :3].any(), rng)
    return name_icons(image, [box])[0]


def is_sure(degrees: dict[str, float]) -> bool:
    return max(degrees.values(), default=0) >= SURE


def scores(truths: list[str | None], answers: list[dict[str, float]]) -> str:
    pairs = list(zip(truths, answers, strict=True))
    named = [(truth, answer) for truth, answer in pairs if truth]
    common = [truth in [*answer][:1] for truth, answer in named if truth in COMMON]
    first, three = ([truth in [*answer][:top] for truth, answer in named] for top in (1, 3))
    sure = [truth in [*answer][:1] for truth, answer in named if is_sure(answer)]
    others = [not is_sure(answer) for truth, answer in pairs if not truth]
    shares = {"common": common, "first": first, "in three": three, "where sure": sure}
    shares["others not sure"] = others
    return "; ".join(
        f"{k} {np.mean(each):.2f} of {len(each)}" for k, each in shares.items() if each
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds the families")
    folder, rng = parser.parse_args().folder, random.Random(1)
    names = Names([(family, name) for family in TRAINED for name in drawn(folder, family)[0]])
    for family in HELD_OUT:
        glyphs, cells = drawn(folder, family)
        truths = [names.of(family, glyph) for glyph in glyphs]
        truths = [None if truth == UNNAMED else truth for truth in truths]
        print(family, "clean:", scores(truths, [clean(cell) for cell in cells]))
        print(family, "worn:", scores(truths, [worn(cell, rng) for cell in cells]))
    cells = clutter(300, rng)
    print("clutter:", scores([None] * len(cells), [worn(cell, rng) for cell in cells]))


if __name__ == "__main__":
    main()
