"""study: build the experiment, and analyse its trials."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from singleout.cli import options
from singleout.scene.text import printable


def _threshold(text: str) -> tuple[str, float]:
    name, _, gap = text.partition("=")
    try:
        return name.strip().lower().replace("colour", "color"), float(gap)
    except ValueError:
        raise ValueError(f"it must be like color=0.3, got {text!r}") from None


@click.group()
def study() -> None:
    """Run the paper's experiment, or one on your own pictures."""


@study.command()
@click.argument("folder", type=options.PATH, default="study")
@click.option(
    "--cases",
    type=options.PATH,
    metavar="FILE",
    help="Use a batch cases file, or a folder of pictures, instead of the paper's shapes.",
)
@click.option("--seed", default=0, metavar="N", help="Fixes the items and their orders.")
@click.option(
    "--threshold",
    "thresholds",
    type=_threshold,
    multiple=True,
    metavar="PROPERTY=GAP",
    help="How close in degree a similar distractor is, as in color=0.3. By default, 0.2.",
)
@click.option(
    "--pause",
    "pause_ms",
    default=700,
    metavar="MS",
    help="The time between trials. By default, 700.",
)
@options.with_settings
def build(
    folder: Path, cases: Path | None, thresholds: Sequence[tuple[str, float]], **given: Any
) -> None:
    """Make the stimuli and the app, in a new FOLDER ("study" by default).

    The options from --nouns on say how to look at the pictures of --cases, as for batch.
    """
    from singleout.study import building

    built = building.build(folder, cases=cases, thresholds=dict(thresholds), **given)
    _say(built.notes)
    page = printable(str(folder / "index.html"))
    click.echo(f"Lists: {len(built.lists)}. Trials in each: {len(built.lists[0])}. Open {page}")
    if cases is not None:
        click.echo(f"Check what counts as right in {printable(str(folder / 'preview.html'))}")


@study.command()
@click.argument("trials", type=options.PATH, nargs=-1, required=True)
@options.output(
    "Where the report and the tables go. By default, study-report.",
    "FOLDER",
    default="study-report",
)
@click.option(
    "--by",
    multiple=True,
    metavar="COLUMN",
    help="Give results by this column, or by several crossed, as in writer,image. Repeat it for"
    " more tables. By default, by each column that you added, and by picture, phrase and id.",
)
def analyze(trials: tuple[Path, ...], output: Path, by: tuple[str, ...]) -> None:
    """Report the findings, tables and figures for TRIALS: CSV files, or folders of them."""
    from singleout.study import report
    from singleout.study.folders import making
    from singleout.study.trials import trials_files

    sources = trials_files(trials)
    with making(output):
        report.check_folder(output, sources)
        results = report.analyze(sources, by=by)
        page = results.save(output)
    _say(results.notes)
    asked = results.groups.values() if by else ()
    findings = "\n".join(map(printable, results.findings))
    for part in results.summary, findings, *asked, results.tables["4a"], results.tables["5"]:
        click.echo(f"{part}\n")
    click.echo(f"The whole report is in {printable(str(page))}")


def _say(notes: list[str]) -> None:
    for note in notes:
        click.echo(f"singleout: note: {printable(note)}", err=True)
