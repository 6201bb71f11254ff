"""singleout evaluate: listeners and generation, against the people in a corpus."""

import json
import random
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, TypeVar

import typer

from singleout.text import printable

if TYPE_CHECKING:
    from singleout.evaluate.corpus import Entry
    from singleout.evaluate.generation import System

app = typer.Typer(
    no_args_is_help=True, rich_markup_mode=None, help="Compare with the people in a corpus."
)
Item = TypeVar("Item")

Corpus = Annotated[
    Path, typer.Argument(metavar="CORPUS", help="A JSON Lines file, or a folder with scenes.jsonl.")
]
MeasureName = Annotated[str, typer.Option(metavar="m1..m8", help="The measure behind success.")]
Conditions = Annotated[
    list[str] | None,
    typer.Option("--condition", metavar="NAME", help="Keep only this condition. Repeatable."),
]
Limit = Annotated[
    int | None, typer.Option(min=1, metavar="N", help="Use a fixed sample of scenes.")
]
VocabularyName = Annotated[str, typer.Option(metavar="NAME|FILE", help="The vocabulary.")]
Plot = Annotated[Path | None, typer.Option(metavar="FILE", help="Save a plot: PNG, SVG or PDF.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON instead of tables.")]


@app.command()
def listeners(
    corpus: Corpus,
    measure: MeasureName = "m2",
    conditions: Conditions = None,
    limit: Limit = None,
    vocabulary: VocabularyName = "english",
    plot: Plot = None,
    as_json: AsJson = False,
) -> None:
    """Test whether m1 to m8, success and probability predict people's choices and times."""
    from singleout.evaluate import read_corpus, validate
    from singleout.evaluate.report import validation_text

    entries = _selected(read_corpus(corpus), conditions, limit)
    result = validate(_progress(entries, "Listening"), measure=measure, vocabulary=vocabulary)
    typer.echo(_json(result) if as_json else validation_text(result))
    if plot is not None:
        from singleout.evaluate.figures import draw_validation

        draw_validation(result, plot)


@app.command()
def generation(
    corpus: Corpus,
    algorithms: Annotated[
        list[str] | None,
        typer.Option(
            "--algorithm",
            metavar="NAME",
            help="search, full_brevity, greedy or incremental. Repeatable; all by default.",
        ),
    ] = None,
    phrases: Annotated[
        list[Path] | None,
        typer.Option(
            metavar="FILE",
            help="Another system's phrases: a table with id, target and text. Repeatable.",
        ),
    ] = None,
    fit: Annotated[
        bool, typer.Option("--fit", help="Also learn attribute costs, cross-validated.")
    ] = False,
    folds: Annotated[int, typer.Option(min=2, metavar="N", help="Folds for --fit.")] = 5,
    costs: Annotated[
        str | None, typer.Option(metavar="JSON", help="Attribute costs, as --fit prints them.")
    ] = None,
    measure: MeasureName = "m2",
    threshold: Annotated[
        float | None, typer.Option(help="Stop when the measure reaches this, not when unique.")
    ] = None,
    conditions: Conditions = None,
    limit: Limit = None,
    vocabulary: VocabularyName = "english",
    plot: Plot = None,
    as_json: AsJson = False,
) -> None:
    """Compare algorithms, or another system's phrases, with people's descriptions."""
    from singleout import evaluate
    from singleout.evaluate.generation import ALGORITHMS, PRICED
    from singleout.evaluate.report import comparison_text

    prices = None if costs is None else _costs(costs)
    ours = {n: evaluate.Algorithm(n, measure, threshold, prices) for n in algorithms or ALGORITHMS}
    entries = evaluate.read_corpus(corpus)
    theirs = {str(path): evaluate.read_phrases(path, entries) for path in phrases or ()}
    if theirs:
        described = _count_targets(entries)
        entries = evaluate.covered(entries, theirs.values())
        if missing := described - _count_targets(entries):
            note = (
                f"{missing:,} of {described:,} targets lack a phrase; no system is scored on them"
            )
            typer.echo(f"singleout: {note}", err=True)
    entries = _selected(entries, conditions, limit)
    fitted = {
        f"{name}, fitted": evaluate.fit(entries, ours[name], folds=folds, vocabulary=vocabulary)
        for name in (_progress(algorithms or PRICED, "Fitting") if fit else ())
    }
    if clash := theirs.keys() & ours.keys():
        raise ValueError(f"the file {min(clash)} has the name of an algorithm; rename it")
    systems: dict[str, System] = {**ours, **fitted, **theirs}
    described_in_turn = _progress(entries, "Describing")
    result = evaluate.compare(described_in_turn, systems, measure=measure, vocabulary=vocabulary)
    learned = {name: system.costs for name, system in fitted.items()}
    typer.echo(_json(result, costs=learned) if as_json else comparison_text(result))
    if learned and not as_json:
        typer.echo(f"\nFitted rows are cross-validated in {folds} folds. For --costs or costs=:")
        for name, table in learned.items():
            typer.echo(printable(f"{name}: {json.dumps(table)}"))
    if plot is not None:
        from singleout.evaluate.figures import draw_comparison

        draw_comparison(result, plot)


def _count_targets(entries: Iterable["Entry"]) -> int:
    return sum(len(entry.targets) for entry in entries)


def _costs(text: str) -> dict[str, float]:
    import msgspec

    try:
        return msgspec.json.decode(text, type=dict[str, float])
    except msgspec.DecodeError as error:
        raise ValueError(f"--costs must be like '{{\"color\": 0.1}}': {error}") from None


def _selected(
    entries: list["Entry"], conditions: list[str] | None, limit: int | None
) -> list["Entry"]:
    from singleout.evaluate.corpus import in_conditions

    if conditions:
        entries = in_conditions(entries, conditions)
    return random.Random(0).sample(entries, limit) if limit and limit < len(entries) else entries


def _progress(items: Sequence[Item], doing: str) -> Iterable[Item]:
    from rich.console import Console
    from rich.progress import track

    hidden = not sys.stderr.isatty()
    return track(items, doing, console=Console(stderr=True), transient=True, disable=hidden)


def _json(result: object, **more: Any) -> str:
    """With null for NaN."""
    import msgspec

    encoded = msgspec.json.encode({"version": 1, **msgspec.to_builtins(result), **more})
    return json.dumps(json.loads(encoded), indent=2)
