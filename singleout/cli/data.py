"""table and expressions: the pipeline's steps as data."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from singleout.cli import options
from singleout.cli.progress import progress
from singleout.files.inputs import picture_opener, settings_files
from singleout.scene.settings import Settings

if TYPE_CHECKING:
    from singleout.scene.scene import Scene
    from singleout.scene.score import Description

pictures = click.argument("images", type=options.PATH, nargs=-1, required=True, metavar="IMAGE...")
output = options.output("CSV or JSONL. By default, stdout.")


@click.command()
@pictures
@click.option(
    "--terms",
    multiple=True,
    callback=options.listed,
    metavar="TERM,...",
    help="Only these terms' degrees. By default, all.",
)
@output
@options.plot
@options.with_settings
def table(
    images: Sequence[Path],
    terms: tuple[str, ...],
    output: Path | None,
    plot: Path | None,
    settings: Settings,
) -> None:
    """Write each object's measurements and each term's degree.

    IMAGE is a picture or a folder of them. --plot draws the membership functions of --terms, with
    one picture's objects on them.
    """
    from singleout.files.rows import write_rows

    paths = _checked(images, output, plot, settings)
    if plot and (len(paths) > 1 or not terms):
        raise ValueError("--plot needs one picture, and --terms such as red,orange,small")
    rows = []
    for path, scene in _scenes(paths, settings):
        rows += [{"image": str(path), **row} for row in scene.table(terms or None)]
        if plot:
            from singleout.plots import draw_terms

            draw_terms(terms, plot, scene=scene)
    write_rows(rows, output)


@click.command()
@pictures
@options.target
@options.at
@click.option("--top", type=click.IntRange(1), metavar="N", help="Only each object's first N.")
@output
@options.with_settings
def expressions(
    images: Sequence[Path],
    target: tuple[int, ...],
    at: tuple[tuple[float, ...], ...],
    top: int | None,
    output: Path | None,
    settings: Settings,
) -> None:
    """Write every candidate phrase for each object, ranked by --measure.

    IMAGE is a picture or a folder of them. Each --target or --at adds one object; with neither,
    all are listed.
    """
    from singleout.files.rows import write_rows
    from singleout.scene.targets import locate

    places: list[int | tuple[float, ...]] = [*target, *at]
    rows = []
    for path, scene in _scenes(_checked(images, output, None, settings), settings):
        for place in places or scene.listed:
            if (index := locate(scene, place, scale=settings.scale)) is None:
                raise ValueError(f"{path}: no object was found there; describe lists them all")
            ranked = scene.expressions(index, measure=settings.measure, avoid=settings.avoid)
            for rank, each in enumerate(ranked[:top], 1):
                rows.append({"image": str(path), "object": index, "rank": rank, **_row(each)})
    write_rows(rows, output)


def _row(said: "Description[Any]") -> dict[str, Any]:
    score, names = said.score, ("verdict", "degree", "success", "probability", "reward")
    return {
        "phrase": said.text,
        **{name: getattr(score, name) for name in names},
        **said.specificity,
        "degrees": said.degrees.round(4).tolist(),
    }


def _checked(
    images: Sequence[Path], output: Path | None, plot: Path | None, settings: Settings
) -> list[Path]:
    from singleout.batch.folders import listed_pictures
    from singleout.files.checks import check_plot, check_table

    paths = listed_pictures(images)
    inputs = [*paths, *settings_files(settings)]
    check_table(output, inputs)
    check_plot(plot, inputs)
    return paths


def _scenes(paths: list[Path], settings: Settings) -> Iterator[tuple[Path, "Scene"]]:
    opened = picture_opener(settings)
    return ((path, opened(path).scene) for path in progress(paths, "Looking"))
