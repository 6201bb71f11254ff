"""A figure of terms' membership functions, with a scene's objects on them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure

from singleout.fuzzy import Term, Vocabulary
from singleout.fuzzy.membership import TURN, Floats
from singleout.fuzzy.term import ANGLES, Corners
from singleout.reg.domain import DERIVED
from singleout.reg.meaning.comparison import Rivals
from singleout.scene.drawing import DPI, PLAIN
from singleout.scene.objects import Contents
from singleout.scene.text import did_you_mean, printable

# Okabe and Ito's palette. Dashes tell the curves apart too.
COLORS = "#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000"
DASHES = "-", "--", "-.", ":"
PANEL_INCHES, MOST_ACROSS, SAMPLES = (5.2, 2.7), 2, 400
# More objects than this get a tick but no number.
MOST_NUMBERED = 40
# Numbers nearer than this share of the axis share a label.
CROWDED = 0.04
UNIT_COLUMNS = {"saturation", "brightness", "chroma", "lightness", "red", "green", "blue", "x", "y"}
TITLES = {
    "hue": "hue, in degrees",
    "x": "x, across the picture",
    "y": "y, down the picture",
    "extent": "extent: its side over the picture's",
    "size_among": "size_among: -1 for the smallest to 1 for the largest",
}


class Curve(NamedTuple):
    """One factor of a term: a term over just one column."""

    name: str
    number: int
    factor: Term


def terms_figure(names: Iterable[str], vocabulary: Vocabulary, scene: Contents | None) -> Figure:
    """A panel for each column that the terms read."""
    panels = defaultdict(list)
    for number, name in enumerate(dict.fromkeys([names] if isinstance(names, str) else names)):
        for column, factor in _factors(name, vocabulary):
            panels[column].append(Curve(name, number, factor))
    if not panels:
        raise ValueError('name at least one term to draw, such as "red"')
    across = min(len(panels), MOST_ACROSS)
    down = -(-len(panels) // across)
    size = PANEL_INCHES[0] * across + 1, PANEL_INCHES[1] * down + 0.8
    figure = Figure(figsize=size, dpi=DPI, layout="constrained")
    lines: dict[str, Artist] = {}
    for at, (column, curves) in enumerate(panels.items(), 1):
        axes = figure.add_subplot(down, across, at)
        _draw(axes, column, curves, _values(scene, column))
        lines |= dict(zip((curve.name for curve in curves), axes.lines, strict=False))
    legend = figure.legend(
        [*lines.values()], [*map(printable, lines)], loc="outside upper center", ncols=6
    )
    for text in legend.get_texts():
        text.set_parse_math(False)
    if any(len(vocabulary.terms[name].when) > 1 for name in lines):
        figure.supxlabel("A term that is in several panels is their product.", fontsize="medium")
    return figure


def _factors(name: str, vocabulary: Vocabulary) -> Iterator[tuple[str, Term]]:
    if (term := vocabulary.terms.get(name)) is None:
        advice = did_you_mean(str(name), vocabulary.terms)
        raise ValueError(f"the vocabulary has no term {name!r}{advice}")
    if not (term.when or term.swatch):
        raise ValueError(f"{name!r} has no membership function of its own to draw")
    for column, corners in term.when.items():
        yield column, Term(when={column: corners}, edges=term.edges)
    if not term.when:
        for column in sorted(term.columns):
            yield column, term


def _values(scene: Contents | None, column: str) -> Floats:
    """The objects' values in a column; none if it is of pairs, or was not measured."""
    domain = None if scene is None else scene.discourse.domain
    if domain is None or not domain.count:
        return np.zeros(0)
    if column.endswith("_among") and DERIVED[column] in domain.columns:
        return Rivals(np.ones(domain.count), domain).column(column)
    return domain.columns.get(column, np.zeros(0))


def _draw(axes: Axes, column: str, curves: list[Curve], values: Floats) -> None:
    low, high = _span(column, [c.factor.when.get(column, ()) for c in curves], values)
    grid = np.linspace(low, high, SAMPLES)
    for _, number, factor in curves:
        color = COLORS[number % len(COLORS)]
        dashes = DASHES[number % len(DASHES)]
        axes.plot(grid, _along(factor, column, grid), dashes, color=color)
        if len(values):
            axes.scatter(values, _along(factor, column, values), 18, color, zorder=3, clip_on=False)
    axes.vlines(values, 0, 1.04, PLAIN, linewidth=0.4, alpha=0.5, zorder=0)
    for place, label in _labels(values, CROWDED * (high - low)):
        axes.text(place, 1.06, label, ha="center", va="bottom", fontsize="x-small", color=PLAIN)
    axes.set(xlim=(low, high), ylim=(-0.02, 1.04), ylabel="degree")
    axes.set_xlabel(printable(TITLES.get(column, column)), parse_math=False)
    axes.spines[["top", "right"]].set_visible(False)


def _along(factor: Term, column: str, values: Floats) -> Floats:
    """A swatch is cut through its own colour."""
    own = dict(zip(("red", "green", "blue"), to_rgb(factor.swatch or "black"), strict=True))
    return factor.degrees(
        lambda name: values if name == column else np.full(len(values), own[name])
    )


def _span(column: str, corners: list[Corners], values: Floats) -> tuple[float, float]:
    if column in ANGLES:
        return 0.0, TURN
    if column in UNIT_COLUMNS:
        return 0.0, 1.0
    points = np.concatenate([*corners, values])
    margin = 0.15 * np.ptp(points)
    return points.min() - margin, points.max() + margin


def _labels(values: Floats, gap: float) -> Iterator[tuple[float, str]]:
    """The objects' numbers, one above the other where they would collide."""
    order = np.argsort(values, kind="stable").tolist() if len(values) <= MOST_NUMBERED else []
    while order:
        near = [index for index in order if values[index] - values[order[0]] < gap]
        order = order[len(near) :]
        pairs = (" ".join(map(str, near[at : at + 2])) for at in range(0, len(near), 2))
        yield float(values[near].mean()), "\n".join(pairs if len(near) > 3 else map(str, near))
