"""The command line. Commands import what is heavy when they run, so that --help is quick."""

from collections.abc import Sequence
from typing import Annotated

import typer

from singleout.cli import evaluate
from singleout.text import cause
from singleout.version import __version__

BAD_INPUT = 2

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)


app.add_typer(evaluate.app, name="evaluate")


def _show_version(asked: bool) -> None:
    if asked:
        typer.echo(f"singleout {__version__}")
        raise typer.Exit


@app.callback()
def _root(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Which object does a phrase mean, and does the phrase single it out?

    Exit status: 0 fine, 1 any verdict but the wanted one, 2 bad input or usage.
    """


def main(arguments: Sequence[str] | None = None) -> None:
    """Run a command and exit. Bad input gives one line on stderr."""
    try:
        app(arguments, prog_name="singleout")
    except (ValueError, OSError, MemoryError) as error:
        typer.echo(f"singleout: error: {cause(error)}", err=True)
        raise SystemExit(BAD_INPUT) from None
