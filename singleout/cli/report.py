"""report: a batch's stored results as a page."""

from pathlib import Path

import click

from singleout.cli.options import PATH


@click.command()
@click.argument("results", type=PATH)
@click.option("-o", "--output", type=PATH, required=True, metavar="FILE", help="The HTML page.")
@click.option(
    "--pictures",
    type=PATH,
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
            others = f" and {len(missing) - 1:,} more" if len(missing) > 1 else ""
            progress.say(
                f"The page lacks {missing[0]}{others}, which could not be found or read."
                " Give the folder of the cases with --pictures."
            )
