"""Draw the pictures of the README and the guides, from the calls that they show.

python docs/draw.py
"""

import tempfile
from contextlib import suppress
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle
from PIL import Image

import singleout
from singleout.plots import draw_resolution, draw_terms
from singleout.scene.drawing import CHOSEN
from singleout.testing import assert_singles_out

DOCS = Path(__file__).parent
FIXTURES = DOCS.parent / "fixtures"
OPENING = [
    ("flat/shapes.png", "the small red circle"),
    ("screens/app.png", "Click the bin in the Desk row"),
    ("photos/coffee.jpg", "the metal spoon"),
]
MARGIN_SHARE = 0.015


def outline(axes, found):
    """Show the picture, with a box around the object that the phrase singles out."""
    image, (x0, y0, x1, y1) = found.scene.image, found.object.xyxy
    margin = MARGIN_SHARE * image.shape[1]
    corner, sides = (x0 - margin, y0 - margin), (x1 - x0 + 2 * margin, y1 - y0 + 2 * margin)
    axes.imshow(image)
    axes.set(xticks=[], yticks=[])
    for color, width in ("white", 5), (CHOSEN, 3):
        axes.add_patch(Rectangle(corner, *sides, fill=False, color=color, linewidth=width))


def opening():
    answers = [singleout.find(FIXTURES / name, phrase) for name, phrase in OPENING]
    aspects = [found.scene.image.shape[1] / found.scene.image.shape[0] for found in answers]
    figure = Figure(figsize=(13, 3.3), dpi=110, layout="constrained")
    for axes, found in zip(figure.subplots(1, 3, width_ratios=aspects), answers, strict=True):
        outline(axes, found)
        axes.set_title(f"“{found.phrase}”")
    figure.savefig(DOCS / "opening.jpg", pil_kwargs={"quality": 92})


def photos():
    found = singleout.find(FIXTURES / "photos/astronaut.jpg", "the thing on the right", detect=True)
    draw_resolution(found).savefig(DOCS / "guides/photos.jpg", dpi=80)


def app():
    with tempfile.TemporaryDirectory() as folder:
        with suppress(AssertionError):
            screenshot = FIXTURES / "screens/app.png"
            assert_singles_out(screenshot, "Click the bin", at=(764, 525), failures=folder)
        Image.open(next(Path(folder).iterdir())).save(DOCS / "guides/app.png", optimize=True)


def robot():
    depth = np.full((440, 640), 800, np.uint16)
    options = {"depth": depth, "intrinsics": (600, 600, 320, 220)}
    found = singleout.find(FIXTURES / "table.jpg", "pick up the red ball", **options)
    figure = Figure(figsize=(6, 4.5), dpi=100, layout="constrained")
    axes = figure.subplots()
    outline(axes, found)
    axes.plot(*found.object.centroid, "w+", markersize=16, markeredgewidth=3)
    axes.set_title("x {:.3f} m, y {:.3f} m, z {:.3f} m".format(*found.object.position_m))
    figure.savefig(DOCS / "guides/robot.jpg", pil_kwargs={"quality": 90})


def research():
    scene = singleout.analyze(FIXTURES / "scenes/first.png", vocabulary="paper")
    draw_terms(["red", "blue", "small", "large"], scene=scene).savefig(
        DOCS / "guides/terms.png", dpi=80
    )


if __name__ == "__main__":
    for draw in opening, photos, app, robot, research:
        draw()
