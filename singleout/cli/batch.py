"""batch: many pictures and phrases."""

import logging
import sys
from pathlib import Path
from typing import Any

import click

from singleout.cli import options
from singleout.scene.settings import Settings


@click.command()
@click.argument("cases", type=options.PATH)
@options.output("The results, .csv or .jsonl. By default, JSON lines on stdout.")
@click.option("--report", type=options.PATH, metavar="FILE", help="Write an HTML report.")
@click.option("--junit", type=options.PATH, metavar="FILE", help="Write JUnit XML.")
@click.option("--workers", type=int, metavar="N", help="Cores to use. By default, all.")
@click.option("--scheduler", metavar="ADDRESS", help="Run on this Dask cluster.")
@click.option("--overwrite", is_flag=True, help="Start afresh, whatever the results file holds.")
@options.with_settings
def batch(cases: Path, output: Path | None, settings: Settings, **given: Any) -> None:
    """Score a table of phrases, or describe a folder of pictures.

    CASES is a CSV or JSONL file with the columns image and phrase, and optionally x and y, box,
    target, expect and id; or it is a folder. The same command resumes an interrupted run.
    """
    from singleout.batch import run_batch
    from singleout.batch.progress import shown_progress

    # Dask logs tracebacks for what a batch recovers from, or reports in one line.
    logging.getLogger("distributed.client").disabled = True
    with shown_progress(stdout_is_used=output is None) as progress:
        destination = output or sys.stdout.buffer
        summary = run_batch(cases, destination, settings, progress=progress, **given)
        progress.say(str(summary))
    sys.exit(summary.exit_status)
