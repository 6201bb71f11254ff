"""Results as Matplotlib figures, saved if given a path."""

import textwrap
from collections.abc import Mapping

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from singleout.evaluate.generation import PEOPLE, Comparison
from singleout.evaluate.listeners import Validation
from singleout.evaluate.report import metrics_of
from singleout.evaluate.statistics import Estimate
from singleout.files.figures import Destination, saved
from singleout.scene.drawing import CHOSEN, DPI, LINE_INCHES, PLAIN, RIVAL
from singleout.scene.text import printable

LENGTHS = ("words", "attributes")
# Names are wrapped and never cut, since two files' paths may differ anywhere.
NAME_CHARACTERS = 34
ROW_GAP_INCHES, FRAME_INCHES = 0.08, 1.8


def draw_comparison(comparison: Comparison, path: Destination | None = None) -> Figure:
    """A panel for each metric, with each system's mean and interval."""
    lines = max(len(_label(name).splitlines()) for name in comparison.systems)
    panel_inches = (lines * LINE_INCHES + ROW_GAP_INCHES) * len(comparison.systems)
    metrics = metrics_of(comparison)
    size = 12, FRAME_INCHES + 2 * panel_inches
    figure = Figure(figsize=size, dpi=DPI, layout="constrained")
    spacing = {"wspace": 0.12, "hspace": 0.06}
    panels = figure.subplots(2, (len(metrics) + 1) // 2, sharey=True, gridspec_kw=spacing)
    for axes in panels.flat[len(metrics) :]:
        axes.remove()
    for axes, metric in zip(panels.flat, metrics, strict=False):
        _intervals(axes, {name: row[metric] for name, row in comparison.systems.items()}, PEOPLE)
        axes.set_title(metric)
        axes.locator_params("x", nbins=3)
        axes.set_xlim((0, None) if metric in LENGTHS else (-0.04, 1.04))
    figure.supxlabel(f"Means over {comparison.descriptions:,} descriptions, with 95% intervals")
    return saved(figure, path)


def draw_validation(validation: Validation, path: Destination | None = None) -> Figure:
    """The calibration of `probability`, beside each predictor's AUC."""
    figure = Figure(figsize=(9, 4.2), dpi=DPI, layout="constrained")
    calibration, ranking = figure.subplots(1, 2)
    bins = validation.calibration
    calibration.plot([0, 1], [0, 1], ":", color=PLAIN, linewidth=1)
    calibration.plot([b.predicted for b in bins], [b.observed for b in bins], "o-", color=CHOSEN)
    calibration.set(xlabel="probability given to an object", ylabel="share of people who picked it")
    calibration.set(title=f"Calibration error {validation.ece:.3f}", aspect="equal")
    calibration.spines[["top", "right"]].set_visible(False)
    _intervals(ranking, {name: each.auc for name, each in validation.predictors.items()}, None)
    ranking.axvline(0.5, color=PLAIN, linestyle=":", linewidth=1)
    ranking.set_xlim(min(0.45, ranking.get_xlim()[0]), 1.01)
    ranking.set(xlabel="AUC, with 95% interval", title="Telling right trials from wrong")
    return saved(figure, path)


def _label(name: str) -> str:
    return textwrap.fill(printable(name), NAME_CHARACTERS)


def _intervals(axes: Axes, estimates: Mapping[str, Estimate], marked: str | None) -> None:
    for row, (name, estimate) in enumerate(estimates.items()):
        color = RIVAL if name == marked else CHOSEN
        axes.plot([estimate.low, estimate.high], [row, row], color=color)
        axes.plot(estimate.value, row, "o", color=color, markersize=5)
    names = [_label(name) for name in estimates]
    axes.set_yticks(range(len(names)), names, parse_math=False)
    axes.set_ylim(len(names) - 0.5, -0.5)
    axes.grid(color="0.92")
    axes.spines[["top", "right"]].set_visible(False)
