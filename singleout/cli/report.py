"""report: a batch's stored results as a page."""

from pathlib import Path

import click

from singleout.cli import options
from singleout.files.messages import first_few


@click.command()
@click.argument("results", type=options.PATH)
@options.output("The HTML page.", required=True)
@click.option(
    "--pictures",
    type=options.PATH,
    metavar="FOLDER",
    help="Where the image column starts from, if the pictures are not found.",
)
def report(results: Path, output: Path, pictures: Path | None) -> None:
    """Make the HTML report from a batch's results.

    RESULTS is the CSV or JSONL file that batch wrote. No phrase is scored again.
    """
    from singleout.batch.progress import shown_progress
    from singleout.batch.report.stored import report_results

    with shown_progress(stdout_is_used=False) as progress:
        if missing := report_results(results, output, pictures=pictures, progress=progress):
            progress.say(
                f"The page lacks {first_few(missing, 1)}, which could not be found or read."
                " Give the folder of the cases with --pictures."
            )
