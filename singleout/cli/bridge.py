"""Loading commands, including those still written with typer."""

import importlib.util

import click


def load(home: str, name: str) -> click.Command | None:
    if importlib.util.find_spec(f"singleout.cli.{home}") is None:
        return None
    module = importlib.import_module(f"singleout.cli.{home}")
    command = getattr(module, name, None)
    if isinstance(command, click.Command):
        return command
    import typer

    app = getattr(module, "app", None) or typer.Typer(add_completion=False, rich_markup_mode=None)
    if command:
        app.command()(command)

    @click.command(name, add_help_option=False, context_settings={"ignore_unknown_options": True})
    @click.argument("arguments", nargs=-1, type=click.UNPROCESSED)
    def run(arguments: tuple[str, ...]) -> None:
        typer.main.get_command(app)(list(arguments), prog_name=f"singleout {name}")

    return run
