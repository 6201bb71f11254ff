"""Figures 1, 3, 4 and 5 of Gatt et al. (2018), for any trials, and a sheet of stimuli."""

import textwrap
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from singleout.scene.drawing import CHOSEN, PLAIN, RIVAL
from singleout.scene.text import printable
from singleout.study.design import MEMBERSHIPS, Stimulus
from singleout.study.shapes import render
from singleout.study.trials import Trials
from singleout.vision.region import Floats

TITLES = {
    "1": "Normalised measures, by similarity and membership",
    "3": "By property, similarity and membership",
    "4": "By similarity and membership",
    "5": "Identification time against m2",
}
# Told apart by marker and dash as well, for readers who cannot by colour.
STYLES: dict[str, dict[str, Any]] = {
    "dissimilar": {"color": CHOSEN, "marker": "o"},
    "similar": {"color": RIVAL, "marker": "s", "linestyle": "--"},
    "": {"color": PLAIN, "marker": "^"},
}
DPI = 120
# In inches.
PANEL_HEIGHT, HEADING_HEIGHT = 2.4, 0.9


class Layout(NamedTuple):
    """A figure's width in inches, the most panels in a row, and the characters in a line."""

    width: float
    columns: int
    line: int


WIDE, NARROW = Layout(10, 4, 90), Layout(4, 2, 36)


class Panel(NamedTuple):
    """`values` has one for each trial, NaN for those that are not in the panel."""

    title: str
    values: Floats


def paper_figures(trials: Trials, layout: Layout = WIDE) -> dict[str, Figure]:
    """The figures by their numbers in the paper, without those that the trials cannot give."""
    if not len(trials):
        return {}
    outcomes = {"share correct": trials.correct.astype(float), "time, ms": trials.time_ms}
    outcomes = {name: values for name, values in outcomes.items() if np.isfinite(values).any()}
    figures = {"1": _measures(trials, layout)}
    if any(trials.property):
        figures["3"] = _by_property(trials, outcomes, layout)
    figures["4"] = _overall(trials, outcomes, layout)
    if len(timed := trials.timed()):
        figures["5"] = _scatter(timed, layout)
    mark = " (simulated)" if trials.simulated.any() else ""
    for number, figure in figures.items():
        figure.suptitle(textwrap.fill(f"Figure {number}. {TITLES[number]}{mark}", layout.line))
    return figures


def stimulus_sheet(stimuli: Sequence[Stimulus], *, columns: int = 4) -> Figure:
    """Stimuli side by side, each with its phrase, its designed degrees and a + on its target."""
    rows = -(-len(stimuli) // columns)
    figure = Figure((2.4 * columns, 2.8 * rows), dpi=DPI, layout="constrained")
    for number, stimulus in enumerate(stimuli, 1):
        axes = figure.add_subplot(rows, columns, number, xticks=[], yticks=[])
        axes.imshow(render(stimulus.shapes), extent=(0, 1, 1, 0))
        target = stimulus.shapes[stimulus.target]
        axes.plot(target.x, target.y, "P", color="white", markeredgecolor="black")
        axes.set_title(stimulus.phrase(), fontsize=9)
        axes.set_xlabel(f"a1 = {stimulus.membership:g}, a2 = {stimulus.distractor:g}", fontsize=9)
    return figure


def _blank(layout: Layout, rows: float) -> Figure:
    size = layout.width, HEADING_HEIGHT + PANEL_HEIGHT * rows
    return Figure(size, dpi=DPI, layout="constrained")


def _measures(trials: Trials, layout: Layout) -> Figure:
    panels = [Panel(name, trials.measures[name]) for name in ("m2", "m4", "m6", "m8")]
    figure = _panels(trials, {"mean": panels}, layout, bars=False)
    figure.axes[0].set_ylim(-0.05, 1.05)
    return figure


def _by_property(trials: Trials, outcomes: dict[str, Floats], layout: Layout) -> Figure:
    def panel(name: str, values: Floats) -> Panel:
        title = textwrap.fill(printable(name).replace("+", " + ") or "(none)", 18, max_lines=3)
        return Panel(title, np.where(trials.property == name, values, np.nan))

    names = np.unique(trials.property).tolist()
    blocks = {label: [panel(name, values) for name in names] for label, values in outcomes.items()}
    return _panels(trials, blocks, layout, bars=True)


def _panels(
    trials: Trials, blocks: dict[str, list[Panel]], layout: Layout, *, bars: bool
) -> Figure:
    """Each block's panels share a labelled y axis, and wrap onto as many rows as they need."""
    count = max(map(len, blocks.values()))
    columns = min(count, layout.columns)
    rows = -(-count // columns)
    figure = _blank(layout, rows * len(blocks))
    grid = figure.add_gridspec(rows * len(blocks), columns, hspace=0.08)
    for block, (label, panels) in enumerate(blocks.items()):
        first = None
        for at, panel in enumerate(panels):
            row, column = divmod(at, columns)
            axes = figure.add_subplot(grid[block * rows + row, column], sharey=first)
            first = first or axes
            _by_membership(axes, trials, panel.values, bars=bars)
            axes.set_title(panel.title, parse_math=False)
            axes.set_ylabel(label, visible=column == 0)
            axes.tick_params(labelleft=column == 0)
    _legend(figure)
    return figure


def _overall(trials: Trials, outcomes: dict[str, Floats], layout: Layout) -> Figure:
    rows, columns = (1, len(outcomes)) if layout == WIDE else (len(outcomes), 1)
    figure = _blank(layout, rows)
    for at, (label, values) in enumerate(outcomes.items(), 1):
        axes = figure.add_subplot(rows, columns, at, ylabel=label)
        _by_membership(axes, trials, values, bars=True)
    _legend(figure)
    return figure


def _by_membership(axes: Axes, trials: Trials, values: Floats, *, bars: bool) -> None:
    """Means, with standard errors as `bars`, at the nearest of the design's memberships."""
    levels = np.rint(trials.membership * len(MEMBERSHIPS)) / len(MEMBERSHIPS)
    for similarity, style in STYLES.items():
        chosen = (trials.similarity == similarity) & np.isfinite(values)
        if chosen.any():
            x = np.unique(levels[chosen])
            cells = [values[chosen & (levels == level)] for level in x]
            errors = [c.std() / np.sqrt(max(len(c) - 1, 1)) for c in cells] if bars else None
            means = [cell.mean() for cell in cells]
            axes.errorbar(x, means, errors, label=similarity or "trials", markersize=5, **style)
    axes.set(xlabel="membership", xticks=np.union1d(levels, MEMBERSHIPS).round(1))
    axes.spines[["top", "right"]].set_visible(False)


def _legend(figure: Figure) -> None:
    entries: dict[Any, Any] = {c.get_label(): c for axes in figure.axes for c in axes.containers}
    figure.legend(entries.values(), entries, loc="outside lower center", ncols=3, frameon=False)


def _scatter(timed: Trials, layout: Layout) -> Figure:
    figure = _blank(layout, 1)
    axes = figure.add_subplot(xlabel="m2", ylabel="time, ms", xlim=(-0.03, 1.03))
    axes.plot(timed.measures["m2"], timed.time_ms, "o", color=CHOSEN, alpha=0.25, markersize=4)
    axes.spines[["top", "right"]].set_visible(False)
    return figure
