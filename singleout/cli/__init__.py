"""The command line. Commands import what is heavy when they run, so that --help is quick."""

import atexit
import gc
import importlib
import io
import os
import sys
from collections.abc import Sequence
from typing import Any

import click

from singleout import __version__
from singleout.scene.text import cause, printable

BAD_INPUT = 2
# As a shell reports a program that SIGINT or SIGPIPE ended.
INTERRUPTED, CLOSED_PIPE = 130, 141

# Each command, with the module here that defines it under the same name.
COMMANDS = {
    "describe": "questions",
    "find": "questions",
    "score": "questions",
    "batch": "batch",
    "report": "report",
    "watch": "watch",
    "table": "data",
    "expressions": "data",
    "calibrate": "calibrate",
    "fit": "fit",
    "evaluate": "evaluate",
    "study": "study",
}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        module = importlib.import_module(f"singleout.cli.{COMMANDS[cmd_name]}")
        command: click.Command = getattr(module, cmd_name)
        return command

    def invoke(self, ctx: click.Context) -> Any:
        """Run a command. Bad input gives one line on stderr, and never the status of a verdict."""
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            status = CLOSED_PIPE
        except KeyboardInterrupt:
            status = INTERRUPTED
        except click.BadParameter as error:
            click.echo(f"singleout: error: {printable(error.format_message())}", err=True)
            status = BAD_INPUT
        except (ValueError, OSError, MemoryError) as error:
            click.echo(f"singleout: error: {cause(error)}", err=True)
            status = BAD_INPUT
        try:
            sys.stdout.flush()
        except OSError:  # Python would try again as it exits, and complain
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        raise click.exceptions.Exit(status)


@click.group(
    "singleout",
    cls=_Commands,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(__version__, message="singleout %(version)s")
def app() -> None:
    """Which object does a phrase mean, and does the phrase single it out?

    Exit status: 0 fine, 1 any verdict but the wanted one, 2 bad input or usage.
    """


def main(arguments: Sequence[str] | None = None) -> None:
    """Run a command and exit."""
    # Searching freshly imported modules for garbage, then and at exit, is a fifth of a short run.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    app(arguments, prog_name="singleout")
