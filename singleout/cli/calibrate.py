"""calibrate: fit the photo judge's few numbers to a user's own cases and models."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from singleout.cli import options
from singleout.cli.progress import progress
from singleout.files.inputs import settings_files
from singleout.scene.settings import Settings
from singleout.scene.text import aligned

FIGURES = {
    "sure_right": "unique verdicts that are right",
    "passes": "good phrases that end in the right unique",
    "picks": "best guesses that are right",
    "none_right": "no_match verdicts that are right",
}
OUTPUT = "calibration.toml"
# How a file that this command wrote begins.
OPENING = "Written by singleout calibrate"


@click.command()
@click.argument("cases", type=options.PATH)
@options.output(f"What --calibration then takes. By default, {OUTPUT}.", default=OUTPUT)
@options.model
@options.judge
@options.device
@options.coco
@options.vocabulary
@options.scale
def calibrate(cases: Path, output: Path, **given: Any) -> None:
    """Fit how far the pretrained models are believed to your own photographs.

    CASES is a table as for batch. Each row has a target, best as a box, or expects no_match.
    """
    import msgspec

    from singleout import calibration
    from singleout.files.checks import check_markup, check_outputs
    from singleout.files.writing import replacing

    settings = replace(Settings(detect=True), **given)
    check_outputs([output], [cases, *settings_files(settings)])
    check_markup(output, "a calibration", f"# {OPENING}".encode())
    count, pictures = calibration.read_labelled(cases, settings)
    models = settings.options().models
    names = {name: _absolute(getattr(models, name)) for name in ("model", "judge")}
    start = msgspec.structs.replace(models.calibration, **names)
    fit = calibration.calibrate(progress(pictures, "Looking", count), start)
    about = f"{OPENING}, from {fit.examples} descriptions in {count} pictures."
    with replacing(output) as file:
        file.write(fit.calibration.as_toml(about).encode())
    rows = [[n, fit.before.said(n), fit.after.said(n), what] for n, what in FIGURES.items()]
    click.echo("\n".join(aligned([["", "before", "cross-validated", ""], *rows])))
    if not fit.after.counts["sure_right"] + fit.after.counts["none_right"]:
        click.echo("These models were never sure on these pictures.")
    click.echo(f"Wrote {output}. Use it with --detect --calibration {output}.")


def _absolute(name: str) -> str:
    return str(Path(name).absolute()) if Path(name).is_dir() else name
