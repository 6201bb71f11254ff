"""Figures of a scene, and of what a phrase picks out in it. None touches pyplot."""

import io
import textwrap
import warnings
from collections.abc import Mapping, Sequence
from itertools import filterfalse
from typing import IO, Any

import cv2
import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure

from singleout.reg.verdict import GOOD_FIT
from singleout.scene.objects import Contents
from singleout.scene.resolution import Resolution
from singleout.scene.score import Score
from singleout.scene.text import printable

# From Okabe and Ito's palette, which stays distinct with any colour-vision deficiency.
CHOSEN, RIVAL, GOAL, PLAIN = "#0072b2", "#d55e00", "#009e73", "#555555"
PICTURE_INCHES, PANEL_INCHES, LINE_INCHES, DPI = 6.4, 4.4, 0.21, 110
# More than this cannot be read. Every object still gets its box.
MAX_NUMBERS, MAX_PHRASES, MAX_BARS = 150, 60, 10
MAX_SIDE_PX = 1600
MARGIN_SHARE = 0.005


def scene_png(scene: Contents) -> bytes:
    """The numbered objects, as a PNG."""
    file = io.BytesIO()
    render(scene_figure(scene), file, "png")
    return file.getvalue()


def scene_figure(
    scene: Contents,
    phrases: Sequence[str] | Mapping[int, str] = (),
) -> Figure:
    """The numbered objects, beside their `phrases`: one for each object, or some by number."""
    listed = dict(phrases) if isinstance(phrases, Mapping) else dict(enumerate(phrases))
    digits = len(str(max(listed, default=0)))
    shown = list(listed.items())[:MAX_PHRASES]
    lines = [_wrapped(f"{index:\u2007>{digits}}   {text}", 52) for index, text in shown]
    if len(listed) > MAX_PHRASES:
        lines.append(f"and {len(listed) - MAX_PHRASES} more")
    text = "\n".join(lines)
    figure, picture, panel = _figure(scene, LINE_INCHES * len(text.splitlines()))
    sure = filterfalse(scene.is_doubtful, range(len(scene.objects)))
    numbered = list(listed or sure)[:MAX_NUMBERS]
    _draw_objects(picture, scene, dict.fromkeys(numbered, CHOSEN))
    if panel is not None:
        panel.set_axis_off()
        panel.text(0, 0.5, text, va="center", linespacing=1.45, parse_math=False)
    return figure


def resolution_figure(found: Resolution | Score) -> Figure:
    """The likeliest objects' degrees beside the picture. A score's target is marked as such."""
    resolution = found.resolution if isinstance(found, Score) else found
    targets = found.targets if isinstance(found, Score) else ()
    meant = list(targets or resolution.indices)[:MAX_NUMBERS]
    is_doubtful, fitting = resolution.scene.is_doubtful, {*resolution.candidates}
    likely = [i for i in resolution.ranking if i in fitting or not is_doubtful(i)][:MAX_BARS]
    unlikely = [index for index in meant if index not in likely][: MAX_BARS // 2]
    shown = likely[: MAX_BARS - len(unlikely)] + unlikely
    colors = dict.fromkeys(shown, PLAIN) | dict.fromkeys(resolution.candidates[:MAX_NUMBERS], RIVAL)
    goal = resolution.destination
    colors |= dict.fromkeys(() if goal is None else goal.indices, GOAL) | dict.fromkeys(
        meant, CHOSEN
    )

    figure, picture, panel = _figure(resolution.scene, 1.6 + LINE_INCHES * len(shown))
    assert panel is not None
    _draw_objects(picture, resolution.scene, colors)
    names = [f"{index} (target)" if index in targets else str(index) for index in shown]
    degrees, rows = resolution.degrees[shown], np.arange(len(shown))
    bars = panel.barh(rows, degrees, color=[colors[index] for index in shown])
    panel.bar_label(bars, fmt="%.2f", padding=3)
    panel.axvline(GOOD_FIT, color=PLAIN, linestyle=":", linewidth=1)
    panel.set_yticks(rows, names)
    panel.set_xticks([0, GOOD_FIT, 1])
    panel.set(xlim=(0, 1.15), ylim=(max(len(shown), 6) - 0.4, -0.6))
    panel.set(xlabel="degree", ylabel="object")
    panel.spines[["top", "right"]].set_visible(False)
    title = f"“{_wrapped(resolution.phrase, 100)}”: {found.verdict.replace('_', ' ')}"
    if found.verdict == "not_understood":
        title += f" ({_wrapped(', '.join(resolution.unknown_words), 100)})"
    else:
        title += f", confidence {resolution.confidence:.2f}"
    if goal is not None:
        title += f"; destination (green): {goal.verdict.replace('_', ' ')}"
    figure.suptitle(title, parse_math=False)
    return figure


def _figure(scene: Contents, panel_inches: float) -> tuple[Figure, Axes, Axes | None]:
    """Room for the picture and, unless `panel_inches` is 0, for a panel of that height."""
    if scene.measurements is None:
        raise ValueError("a scene made from attributes has no picture to draw")
    size = np.array(scene.measurements.size)
    width, height = np.maximum(PICTURE_INCHES * size / size.max(), 1.0).tolist()
    widths = [width, PANEL_INCHES] if panel_inches else [width]
    figsize = sum(widths), max(height, panel_inches) + 0.4
    figure = Figure(figsize=figsize, dpi=DPI, layout="constrained")
    picture, *panel = figure.subplots(1, len(widths), width_ratios=widths, squeeze=False)[0]
    return figure, picture, panel[0] if panel else None


def _draw_objects(axes: Axes, scene: Contents, colors: Mapping[int, str]) -> None:
    """Number the objects that have a colour, and box all others but the doubtful."""
    assert scene.measurements is not None
    (width, height), xyxy = scene.measurements.size, scene.measurements.xyxy
    if scene.image is not None:
        pixels: Any = scene.image
        if (shrink := MAX_SIDE_PX / max(width, height)) < 1:
            size = max(1, round(width * shrink)), max(1, round(height * shrink))
            pixels = cv2.resize(pixels, size, interpolation=cv2.INTER_AREA)
        axes.imshow(pixels, extent=(0, width, height, 0))
    axes.set(xlim=(0, width), ylim=(height, 0), xticks=[], yticks=[], aspect="equal")
    # The lines lie outside the boxes, so that they hide nothing of a small object or of text.
    xyxy = xyxy + MARGIN_SHARE * max(width, height) * np.array([-1, -1, 1, 1])
    boxed = [index for index in range(len(xyxy)) if index in colors or not scene.is_doubtful(index)]
    corners = list(xyxy[boxed][:, [[0, 1], [2, 1], [2, 3], [0, 3]]])
    edges = [colors.get(index, PLAIN) for index in boxed]
    weights = np.array([0.6 if edge == PLAIN else 1.6 for edge in edges])
    # A white line under each box keeps it visible on a dark picture.
    for ink, linewidths in (["white"], weights + 1), (edges, weights):
        boxes = PolyCollection(corners, facecolors="none", edgecolors=ink, linewidths=linewidths)
        axes.add_collection(boxes)
    for index, color in colors.items():
        tag = {"facecolor": color, "edgecolor": "white", "linewidth": 0.5, "pad": 1.5}
        x, y = xyxy[index, :2]
        axes.text(x, y, str(index), color="white", size=8, weight="bold", va="bottom", bbox=tag)


def _wrapped(text: str, width: int) -> str:
    return textwrap.fill(printable(text), width, subsequent_indent=" " * 6, max_lines=3)


def render(figure: Figure, file: IO[bytes], suffix: str | None) -> None:
    with warnings.catch_warnings():
        # A character that the font lacks is drawn as a box, which is all that can be done.
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not")
        figure.savefig(file, format=suffix)
