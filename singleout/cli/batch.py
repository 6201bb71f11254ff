"""batch: many pictures and phrases."""

import sys
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from singleout.settings import Settings


def batch(
    cases: Annotated[
        Path, Argument(metavar="CASES", help="A CSV or JSONL file, or a folder of pictures.")
    ],
    settings: Settings,
    output: Annotated[
        Path | None,
        Option(
            "--output",
            "-o",
            metavar="FILE",
            help="The results, .csv or .jsonl. By default, JSON lines on stdout.",
        ),
    ] = None,
    report: Annotated[Path | None, Option(metavar="FILE", help="Write an HTML report.")] = None,
    junit: Annotated[Path | None, Option(metavar="FILE", help="Write JUnit XML.")] = None,
    workers: Annotated[
        int | None, Option(metavar="N", help="Cores to use. By default, all.")
    ] = None,
    scheduler: Annotated[
        str | None, Option(metavar="ADDRESS", help="Run on this Dask cluster.")
    ] = None,
    overwrite: Annotated[
        bool, Option("--overwrite", help="Start afresh, whatever the results file holds.")
    ] = False,
) -> None:
    """Score a table of phrases, or describe a folder of pictures.

    The same command resumes an interrupted run.
    """
    from singleout.batch import run_batch
    from singleout.batch.progress import shown_progress

    with shown_progress(stdout_is_used=output is None) as progress:
        summary = run_batch(
            cases,
            output or sys.stdout.buffer,
            settings,
            report=report,
            junit=junit,
            workers=workers,
            scheduler=scheduler,
            overwrite=overwrite,
            progress=progress,
        )
        progress.say(str(summary))
    raise typer.Exit(summary.exit_status)
