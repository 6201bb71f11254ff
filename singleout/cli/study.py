"""The study commands."""

from pathlib import Path
from typing import Annotated

import typer

from singleout.cli.options import with_settings
from singleout.settings import Settings
from singleout.text import printable

app = typer.Typer(
    no_args_is_help=True,
    rich_markup_mode=None,
    help="Run the paper's experiment on new participants, or on your own pictures.",
)


@app.command()
@with_settings
def build(
    settings: Settings,
    folder: Annotated[Path, typer.Argument(help="A new folder for the study.")] = Path("study"),
    cases: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Use a batch cases file instead of the paper's shapes."),
    ] = None,
    seed: Annotated[int, typer.Option(help="Fixes the items and each participant's order.")] = 0,
    threshold: Annotated[
        list[str] | None,
        typer.Option(
            metavar="PROPERTY=GAP",
            help="How close in degree a similar distractor is, as in color=0.3. Repeat it for"
            " other properties.  [default: 0.2]",
        ),
    ] = None,
    pause: Annotated[int, typer.Option(metavar="MS", help="The blank between trials.")] = 700,
) -> None:
    """Make the stimuli, and the page that shows them to participants.

    The options from --nouns on say how to look at the pictures of --cases, as for batch.
    """
    from singleout import study

    thresholds = dict(map(_threshold, threshold or ()))
    built = study.build(
        folder, cases=cases, settings=settings, seed=seed, thresholds=thresholds, pause_ms=pause
    )
    _say(built.notes)
    page = printable(str(folder / "index.html"))
    lists = "1 list" if len(built.lists) == 1 else f"{len(built.lists)} lists"
    typer.echo(f"{lists} of {len(built.lists[0])} trials. Open {page} in a browser.")


@app.command()
def analyze(
    trials: Annotated[list[Path], typer.Argument(help="The app's CSV files, or folders of them.")],
    out: Annotated[
        Path, typer.Option(metavar="FOLDER", help="Where the report and the tables go.")
    ] = Path("study-report"),
) -> None:
    """Give the paper's tables and figures for participants' trials."""
    from singleout import study

    report = study.analyze(trials)
    page = report.save(out)
    _say(report.notes)
    typer.echo(f"{report.summary}\n\n{report.tables['4a']}\n\n{report.tables['5']}\n")
    typer.echo(f"The whole report is in {printable(str(page))}")


def _say(notes: list[str]) -> None:
    for note in notes:
        typer.echo(f"singleout: note: {printable(note)}", err=True)


def _threshold(option: str) -> tuple[str, float]:
    name, _, gap = option.partition("=")
    try:
        return name.strip().lower().replace("colour", "color"), float(gap)
    except ValueError:
        raise ValueError(f"--threshold must be like color=0.3, got {option!r}") from None
