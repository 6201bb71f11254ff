"""describe, find and score: questions about one picture."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from singleout.cli import options
from singleout.files.inputs import picture_opener, settings_files
from singleout.scene.settings import Settings

if TYPE_CHECKING:
    from singleout.scene.questions import Questions


Place = tuple[float, ...]
_shared = options.together(options.as_json, options.plot, options.with_depth, options.with_settings)


@click.command()
@click.argument("image", type=options.PATH)
@options.target
@options.at
@_shared
def describe(
    image: Path,
    target: tuple[int, ...],
    at: tuple[Place, ...],
    as_json: bool,
    plot: Path | None,
    settings: Settings,
    **metric: Any,
) -> None:
    """Give each object a phrase that singles it out."""
    from singleout.cli import terminal
    from singleout.files import records
    from singleout.scene.targets import locate

    only = _either(target, at)
    questions = _questions(image, settings, metric, plot)
    scene = questions.scene
    if only is None:
        described = questions.describe_all()
    else:
        indices = [locate(scene, each, scale=settings.scale) for each in only]
        there = [index for index in indices if index is not None]
        if len(there) < len(indices):
            raise ValueError("no object was found there; without --at, describe lists them all")
        described = dict.fromkeys(there, questions.describe(there))
    if plot:
        from singleout.plots import draw_scene

        phrases = {index: terminal.description(answer) for index, answer in described.items()}
        draw_scene(scene, plot, phrases=phrases)
    if as_json:
        click.echo(records.of_descriptions(image, scene, described, settings))
    else:
        terminal.show(terminal.descriptions(scene, described))
    sys.exit(0 if all(answer.passes() for answer in described.values()) else 1)


@click.command()
@click.argument("image", type=options.PATH)
@click.argument("phrase")
@_shared
def find(image: Path, phrase: str, **given: Any) -> None:
    """Say which object a phrase means, and why."""
    _ask(image, phrase, None, **given)


@click.command()
@click.argument("image", type=options.PATH)
@click.argument("phrase")
@options.target
@options.at
@_shared
def score(
    image: Path, phrase: str, target: tuple[int, ...], at: tuple[Place, ...], **given: Any
) -> None:
    """Score a phrase for a target, and suggest a better one."""
    if (meant := _either(target, at)) is None:
        raise ValueError("say which object is meant, with --target N or --at X,Y")
    _ask(image, phrase, meant, **given)


def _either(target: tuple[int, ...], at: tuple[Place, ...]) -> list[int | Place] | None:
    if target and at:
        raise ValueError("give --target or --at, not both")
    return [*at, *target] or None


def _ask(
    image: Path,
    phrase: str,
    target: list[int | Place] | None,
    *,
    as_json: bool,
    plot: Path | None,
    settings: Settings,
    **metric: Any,
) -> None:
    answer = _questions(image, settings, metric, plot).ask(phrase, target)
    if plot:
        from singleout.plots import draw_resolution

        draw_resolution(answer.resolution if answer.score is None else answer.score, plot)
    if as_json:
        from singleout.files import records

        click.echo(records.of_answer(image, answer))
    else:
        from singleout.cli import terminal

        terminal.show(terminal.answer(answer))
    sys.exit(0 if answer.passes() else 1)


def _questions(
    image: Path, settings: Settings, metric: dict[str, Any], plot: Path | None
) -> "Questions":
    if plot:
        from singleout.files.checks import check_plot

        if not plot.suffix:
            raise ValueError(f"--plot needs a suffix that gives the format, as in {plot}.png")
        check_plot(plot, [image, metric["depth"], *settings_files(settings)])
    return picture_opener(settings, **metric)(image)
