"""describe, find and score: questions about one picture."""

from pathlib import Path
from typing import TYPE_CHECKING

import typer

from singleout.cli.options import At, Image, Json, Phrase, Plot, TargetNumber, target_from
from singleout.settings import Settings

if TYPE_CHECKING:
    from singleout.inquiry import Inquiry


def describe(
    image: Image,
    settings: Settings,
    target: TargetNumber = None,
    at: At = None,
    json: Json = False,
    plot: Plot = None,
) -> None:
    """Give each object a phrase that singles it out."""
    from singleout.cli import records, terminal
    from singleout.targets import locate

    only = target_from(target, at)
    if settings.detect:
        raise ValueError("--detect takes its nouns from a phrase; to describe things, use --nouns")
    inquiry = _inquiry(image, settings, plot)
    scene = inquiry.scene
    indices = list(range(len(scene.objects)))
    if only is not None:
        if (index := locate(scene, only, scale=settings.scale)) is None:
            raise ValueError(f"no object was found at {at}")
        indices = [index]
    described = {index: inquiry.describe(index) for index in indices}
    if plot:
        from singleout.plots import draw_scene

        phrases = {index: terminal.description(answer) for index, answer in described.items()}
        draw_scene(scene, plot, phrases=phrases)
    if json:
        typer.echo(records.of_descriptions(image, scene, described, settings))
    else:
        terminal.show(terminal.descriptions(scene, described))
    raise typer.Exit(0 if all(answer.passes() for answer in described.values()) else 1)


def find(
    image: Image, phrase: Phrase, settings: Settings, json: Json = False, plot: Plot = None
) -> None:
    """Say which object a phrase means, and why."""
    _ask(image, phrase, None, settings, json=json, plot=plot)


def score(
    image: Image,
    phrase: Phrase,
    settings: Settings,
    target: TargetNumber = None,
    at: At = None,
    json: Json = False,
    plot: Plot = None,
) -> None:
    """Score a phrase for a target, and suggest a better one."""
    if (meant := target_from(target, at)) is None:
        raise ValueError("say which object is meant, with --target N or --at X,Y")
    _ask(image, phrase, meant, settings, json=json, plot=plot)


def _ask(
    image: Path,
    phrase: str,
    target: int | tuple[float, ...] | None,
    settings: Settings,
    *,
    json: bool,
    plot: Path | None,
) -> None:
    from singleout.cli import records, terminal

    answer = _inquiry(image, settings, plot, phrase).ask(phrase, target)
    if plot:
        from singleout.plots import draw_resolution

        draw_resolution(answer.resolution if answer.score is None else answer.score, plot)
    if json:
        typer.echo(records.of_answer(image, answer))
    else:
        terminal.show(terminal.answer(answer))
    raise typer.Exit(0 if answer.passes() else 1)


def _inquiry(image: Path, settings: Settings, plot: Path | None, *phrases: str) -> "Inquiry":
    from singleout.inquiry import Inquiry, check, listed

    if plot and plot.exists() and plot.samefile(image):
        raise ValueError(f"--plot would overwrite {image}; give another name")
    if plot and not plot.suffix:
        raise ValueError(f"--plot needs a suffix that gives the format, as in {plot}.png")
    check(settings)
    detections = None
    if settings.coco:
        from singleout.vision.coco import read_coco

        detections = listed(image, read_coco(settings.coco))
    return Inquiry(image, settings, phrases=phrases, detections=detections)
