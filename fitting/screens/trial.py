"""How well the widget network does on kits and icon families that it never saw."""

import argparse
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pages
from widgets import load

from singleout.vision.boxes import iou
from singleout.vision.screen.controls import kind_of
from singleout.vision.screen.sight import look
from singleout.vision.screen.widgets import ENTRIES, TOGGLES

PAGES = 24
MIN_IOU = 0.5


def outcomes(path: Path) -> Iterator[tuple[str, bool]]:
    """For each thing on a page, whether it was found as what it is, and in its state."""
    image, things = load(path)
    sight = look(image)
    found = defaultdict(list, text=sight.texts(), icon=sight.icons())
    for face in sight.faces():
        found[kind_of(sight.face(face))].append(face)
    for thing in things:
        kind, box, states = thing["kind"], thing["box"], thing["states"]
        state = sight.state(box)
        if kind == "span":
            use = sight.use(box)
            yield f"text as {thing['use']}", max(use, key=use.get) == thing["use"]
            if thing["use"] in ("tab", "menu item"):
                yield (
                    f"selected: {'selected' in states}",
                    (state["selected"] > 0.5) == ("selected" in states),
                )
            continue
        yield kind, bool(found[kind]) and iou(found[kind], box).max() >= MIN_IOU
        for name, kinds in ("checked", TOGGLES), ("disabled", ("button", *ENTRIES)):
            if kind in kinds:
                yield f"{name}: {name in states}", (state[name] > 0.5) == (name in states)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds node_modules, and takes the drawings")
    folder = parser.parse_args().folder
    tally = defaultdict(list)
    for kit in pages.HELD_OUT:
        for path in pages.draw(folder, kit, PAGES):
            for name, right in outcomes(path):
                tally[name].append(right)
    for name, rights in sorted(tally.items()):
        print(f"{name:20} {np.mean(rights):.2f} of {len(rights)}")


if __name__ == "__main__":
    main()
