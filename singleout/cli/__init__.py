"""The command line. Commands import what is heavy when they run, so that --help is quick."""

import io
import os
import sys
from collections.abc import Sequence
from typing import Annotated, Any

import typer
import typer.core

from singleout.cli import batch, evaluate, questions
from singleout.cli.options import with_settings
from singleout.text import cause
from singleout.version import __version__

BAD_INPUT = 2
CLOSED_PIPE = 141  # as a shell reports a program that SIGPIPE ended


class _Commands(typer.core.TyperGroup):
    def invoke(self, ctx: Any) -> Any:
        """Run a command. Bad input gives one line on stderr, and never the status of a verdict."""
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            status = CLOSED_PIPE
        except (ValueError, OSError, MemoryError) as error:
            typer.echo(f"singleout: error: {cause(error)}", err=True)
            status = BAD_INPUT
        try:
            sys.stdout.flush()
        except OSError:  # Python would try again as it exits, and complain
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        raise typer.Exit(status)


app = typer.Typer(
    cls=_Commands,
    add_completion=False,
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
for command in questions.describe, questions.find, questions.score, batch.batch:
    app.command()(with_settings(command))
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
    """Run a command and exit."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    app(arguments, prog_name="singleout")
