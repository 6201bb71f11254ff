"""The options that commands share, defined once."""

import functools
from collections.abc import Callable
from dataclasses import fields
from pathlib import Path
from typing import Any

import click
from click import option

from singleout.scene.settings import Settings

Command = Callable[..., None]
Decorator = Callable[[Command], Command]

# Whatever opens a file says what is wrong with it.
PATH = click.Path(path_type=Path, readable=False)


def coordinates(text: str) -> tuple[float, ...]:
    """The type of an option that takes a point or a box."""
    from singleout.files import tables

    return tables.coordinates(text)


def _numbers(text: str) -> tuple[float, ...]:
    return tuple(map(float, text.split(",")))


def listed(_: click.Context, __: click.Parameter, values: tuple[str, ...]) -> tuple[str, ...]:
    """An option's items, whether it was repeated or given a list with commas."""
    items = tuple(filter(None, map(str.strip, ",".join(values).split(","))))
    if values and not items:
        raise click.BadParameter("it lists nothing")
    return items


def together(*decorators: Decorator) -> Decorator:
    """Several options as one, which --help lists in this order."""
    return lambda command: functools.reduce(
        lambda inner, add: add(inner), decorators[::-1], command
    )


def output(help: str, metavar: str = "FILE", **more: Any) -> Decorator:
    return option("-o", "--output", type=PATH, metavar=metavar, help=help, **more)


as_json = option("--json", "as_json", is_flag=True, help="Print JSON instead of a table.")
plot = option("--plot", type=PATH, metavar="FILE", help="Save a plot: PNG, SVG or PDF.")
target = option(
    "--target",
    type=int,
    multiple=True,
    metavar="N",
    help="The object, by describe's number. Repeat for a group.",
)
at = option(
    "--at",
    type=coordinates,
    multiple=True,
    metavar="X,Y",
    help="The object, by a point or X0,Y0,X1,Y1. Repeat for a group.",
)

nouns = option(
    "--nouns",
    multiple=True,
    callback=listed,
    metavar="NOUN,...",
    help="Find these things with the detector.",
)
detect = option(
    "--detect/--no-detect",
    default=None,
    help="Use pretrained models. By default, where a photograph and a phrase need them.",
)
model = option("--model", metavar="NAME", help="A zero-shot detector's hub name or folder.")
judge = option(
    "--judge", metavar="NAME", help="The same for SigLIP, CLIP or a vision-language model."
)
device = option(
    "--device", metavar="NAME", help="Where the models run, such as cpu. By default, on any GPU."
)
calibration = option("--calibration", metavar="FILE", help="What singleout calibrate wrote.")
coco = option("--coco", metavar="FILE", help="Take the objects from COCO JSON.")
text = option(
    "--text/--no-text",
    default=None,
    help="Read widgets and captions. By default, on any screen.",
)
roi = option("--roi", type=coordinates, metavar="X0,Y0,X1,Y1", help="Look only inside this box.")
kind = option(
    "--kind",
    type=click.Choice(["auto", "flat", "photo"]),
    default="auto",
    help="Flat art or a photograph. By default, the pixels decide.",
)
vocabulary = option(
    "--vocabulary",
    default="english",
    metavar="NAME",
    help="english (the default), paper or a TOML file.",
)
measure = option(
    "--measure",
    type=click.Choice([f"m{number}" for number in range(1, 9)]),
    default="m2",
    metavar="m1..m8",
    help="The measure behind success. By default, m2.",
)
avoid = option(
    "--avoid",
    multiple=True,
    callback=listed,
    metavar="KIND,...",
    help="Keep out of new phrases: color, size, position, relation, type, text or look.",
)
cvd = option(
    "--cvd", is_flag=True, help="Check under colour-vision deficiencies too, and give WCAG advice."
)
STANDS = click.Choice(["camera", "across", "left", "right"])
listener = option(
    "--listener",
    type=STANDS,
    default="camera",
    help='Where "you" stand, as the camera sees it. By default, at the camera.',
)
speaker = option("--speaker", type=STANDS, help='The same for "me".')
depth = option("--depth", type=PATH, metavar="FILE", help="Aligned depth: PNG, TIFF or NPY.")
intrinsics = option(
    "--intrinsics", type=_numbers, metavar="FX,FY,CX,CY", help="The camera's, to go with --depth."
)
depth_unit = option(
    "--depth-unit", type=float, metavar="M", help="Metres in a step of depth. By default, 0.001."
)
scale = option(
    "--scale",
    default=1.0,
    metavar="N",
    help="Pixels in a CSS pixel, for targets, --roi and click points.",
)


with_models = together(model, judge, device, calibration)
with_depth = together(depth, intrinsics, depth_unit)
# The options that fix what a corpus's phrases mean.
with_judging = together(
    vocabulary,
    option("--detect", is_flag=True, help="Let the pretrained models judge the words."),
    with_models,
    text,
)


def with_settings(command: Command) -> Command:
    """Give `command` an option for each field of Settings, and pass it those as `settings`."""

    @functools.wraps(command)
    def run(**given: Any) -> None:
        settings = Settings(**{field.name: given.pop(field.name) for field in fields(Settings)})
        command(settings=settings, **given)

    finding = together(nouns, detect, with_models, coco, text, roi, kind)
    return together(finding, vocabulary, measure, avoid, cvd, scale, listener, speaker)(run)
