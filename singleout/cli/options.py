"""The options that commands share, defined once."""

import functools
import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from singleout.settings import Settings

Command = Callable[..., None]

Image = Annotated[Path, Argument(metavar="IMAGE", help="A picture.", readable=False)]
Phrase = Annotated[str, Argument(metavar="PHRASE", help='Such as "the small red circle".')]
Json = Annotated[bool, Option("--json", help="Print JSON instead of a table.")]
Plot = Annotated[Path | None, Option(metavar="FILE", help="Save a picture: PNG, SVG or PDF.")]
TargetNumber = Annotated[int | None, Option(metavar="N", help="The object, by describe's number.")]
At = Annotated[str | None, Option(metavar="X,Y", help="The object, by a point or X0,Y0,X1,Y1.")]


def settings_from(
    nouns: Annotated[
        list[str] | None, Option(metavar="NOUN,...", help="Find these things with the detector.")
    ] = None,
    detect: Annotated[
        bool, Option("--detect", help="Find the phrase's nouns with the detector.")
    ] = False,
    model: Annotated[
        str | None, Option(metavar="NAME", help="The detector: an OWL-ViT hub name or folder.")
    ] = None,
    coco: Annotated[
        str | None, Option(metavar="FILE", help="Take the objects from COCO JSON.")
    ] = None,
    text: Annotated[
        bool | None,
        Option(help="Read widgets and captions. By default, when the phrase needs them."),
    ] = None,
    roi: Annotated[
        str | None, Option(metavar="X0,Y0,X1,Y1", help="Look only inside this box.")
    ] = None,
    kind: Annotated[
        str, Option(metavar="auto|flat|photo", help="Flat art or a photograph.")
    ] = "auto",
    vocabulary: Annotated[
        str, Option(metavar="NAME", help="english, paper or a TOML file.")
    ] = "english",
    measure: Annotated[str, Option(metavar="m1..m8", help="The measure of success.")] = "m2",
    avoid: Annotated[
        list[str] | None,
        Option(
            metavar="KIND,...",
            help="Keep out of new phrases: color, size, position, relation, type or text.",
        ),
    ] = None,
    cvd: Annotated[
        bool,
        Option("--cvd", help="Check under colour-vision deficiencies too, and give WCAG advice."),
    ] = False,
    scale: Annotated[
        float,
        Option(metavar="N", help="Pixels in a CSS pixel, for targets, --roi and click points."),
    ] = 1.0,
) -> Settings:
    if nouns and not _listed(nouns):
        raise ValueError('--nouns must name something, as in --nouns "cup,wine glass"')
    return Settings(
        nouns=_listed(nouns),
        detect=detect,
        model=model,
        coco=coco,
        text=text,
        roi=None if roi is None else _coordinates("--roi", roi),
        kind=kind,
        vocabulary=vocabulary,
        measure=measure,
        avoid=_listed(avoid),
        cvd=cvd,
        scale=scale,
    )


def with_settings(command: Command) -> Command:
    """Give `command` the options of `settings_from`, in place of its `settings` parameter."""
    shared, own = inspect.signature(settings_from).parameters, inspect.signature(command)

    @functools.wraps(command)
    def run(**given: Any) -> None:
        settings = settings_from(**{name: given.pop(name) for name in shared})
        command(settings=settings, **given)

    parameters = [p for p in (*own.parameters.values(), *shared.values()) if p.name != "settings"]
    run.__signature__ = own.replace(parameters=parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return run


def target_from(number: int | None, at: str | None) -> int | tuple[float, ...] | None:
    if at is None:
        return number
    if number is not None:
        raise ValueError("give --target or --at, not both")
    return _coordinates("--at", at)


def _coordinates(option: str, text: str) -> tuple[float, ...]:
    from singleout.tables import coordinates

    try:
        return coordinates(text)
    except ValueError as error:
        raise ValueError(f"{option}: {error}") from None


def _listed(values: list[str] | None) -> tuple[str, ...]:
    """An option's items, whether it was repeated or given a list with commas."""
    return tuple(filter(None, map(str.strip, ",".join(values or ()).split(","))))
