"""Figures 1, 3, 4 and 5 of Gatt et al. (2018), for any trials, and a sheet of stimuli."""

import textwrap
from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from singleout.scene.text import printable
from singleout.study.design import MEMBERSHIPS, Stimulus
from singleout.study.shapes import render
from singleout.study.trials import Trials
from singleout.vision.region import Floats

# Told apart by marker and dash as well, for readers who cannot by colour.
STYLES: dict[str, dict[str, Any]] = {
    "dissimilar": {"color": "#0072b2", "marker": "o"},
    "similar": {"color": "#d55e00", "marker": "s", "linestyle": "--"},
    "": {"color": "#555555", "marker": "^"},
}
MAX_PROPERTIES = 6
DPI = 120


def paper_figures(trials: Trials) -> dict[str, Figure]:
    """The figures by their numbers in the paper, without those that the trials cannot give."""
    commonest = [name for name, _ in Counter(trials.property.tolist()).most_common(MAX_PROPERTIES)]
    panels = {name: trials.property == name for name in sorted(filter(None, commonest))}
    figures = {"1": _measures(trials)}
    if panels:
        figures["3"] = _outcomes(trials, panels, "Figure 3. By property, similarity and membership")
    everything = {"": np.ones(len(trials), bool)}
    figures["4"] = _outcomes(trials, everything, "Figure 4. By similarity and membership")
    if len(timed := trials.timed()):
        figures["5"] = _scatter(timed)
    if trials.simulated.any():
        for figure in figures.values():
            figure.suptitle(f"{figure.get_suptitle()} (simulated)")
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


def _measures(trials: Trials) -> Figure:
    figure = Figure((10, 2.9), dpi=DPI, layout="constrained")
    figure.suptitle("Figure 1. Normalised measures, by similarity and membership")
    for axes, name in zip(
        figure.subplots(1, 4, sharey=True), ("m2", "m4", "m6", "m8"), strict=True
    ):
        _by_membership(axes, trials, trials.measures[name])
        axes.set(title=name, ylim=(-0.05, 1.05))
    _legend(figure)
    return figure


def _outcomes(trials: Trials, panels: dict[str, Any], title: str) -> Figure:
    outcomes = {"(a) share correct": trials.correct * 1.0, "(b) time, ms": trials.time_ms}
    outcomes = {name: values for name, values in outcomes.items() if np.isfinite(values).any()}
    if len(panels) == 1:
        figure = Figure((10, 3.4), dpi=DPI, layout="constrained")
        grid = figure.subplots(1, len(outcomes), squeeze=False).T
    else:
        figure = Figure((10, 0.6 + 2.4 * len(outcomes)), dpi=DPI, layout="constrained")
        grid = figure.subplots(len(outcomes), len(panels), sharey="row", squeeze=False)
    figure.suptitle(title)
    for row, (label, values) in zip(grid, outcomes.items(), strict=True):
        row[0].set_ylabel(label)
        for axes, (name, chosen) in zip(row, panels.items(), strict=True):
            _by_membership(axes, trials, np.where(chosen, values, np.nan), bars=True)
            axes.set_title(textwrap.fill(printable(name), 20, max_lines=2), parse_math=False)
    _legend(figure)
    return figure


def _by_membership(axes: Axes, trials: Trials, values: Floats, *, bars: bool = False) -> None:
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
    figure.legend(entries.values(), entries, loc="outside right center", frameon=False)


def _scatter(timed: Trials) -> Figure:
    figure = Figure((10, 3.6), dpi=DPI, layout="constrained")
    figure.suptitle("Figure 5. Identification time against m2")
    axes = figure.add_subplot(xlabel="m2", ylabel="time, ms", xlim=(-0.03, 1.03))
    axes.plot(timed.measures["m2"], timed.time_ms, "o", color="#0072b2", alpha=0.25, markersize=4)
    axes.spines[["top", "right"]].set_visible(False)
    return figure
