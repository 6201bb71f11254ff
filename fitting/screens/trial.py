"""How well the networks do on kits and icon families that they never saw."""

import argparse
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pages
from widgets import load

from singleout.vision.boxes import iou
from singleout.vision.screen import ink
from singleout.vision.screen.controls import CONTROLS, find_controls
from singleout.vision.screen.panels import find_panels
from singleout.vision.screen.widget_map import WORD_PX, map_widgets, zoom_of
from singleout.vision.screen.widgets import of_kind

PAGES = 6
MIN_IOU = 0.5


def outcomes(path: Path) -> Iterator[tuple[str, bool]]:
    """For each thing on a page, whether it was found as what it is, and in its state."""
    image, things = load(path)
    widget_map = map_widgets(image, zoom_of(image))
    texts = widget_map.texts()
    panels, _ = find_panels(image, texts, WORD_PX / widget_map.zoom)
    controls = find_controls(image, widget_map, ink.steps(image), panels, texts)
    inks = {"text": texts, "icon": widget_map.icons()}
    for thing in things:
        kind, box = thing["kind"], thing["box"]
        if kind in inks:
            yield kind, bool((iou(np.reshape(inks[kind], (-1, 4)), box) >= MIN_IOU).any())
        elif kind in CONTROLS:
            found = [each for each in of_kind(controls, kind) if iou(each.box, box) >= MIN_IOU]
            yield kind, bool(found)
            for state in {"checked", "disabled"} & (found[0].states.keys() if found else set()):
                truth = state in thing["states"]
                yield f"{state}: {truth}", (found[0].states[state] >= 0.5) == truth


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
