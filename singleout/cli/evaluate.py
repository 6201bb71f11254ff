"""evaluate: listeners and generation, against the people in a corpus."""

import json
import random
import sys
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from singleout.cli import options
from singleout.cli.progress import progress
from singleout.scene.text import printable

if TYPE_CHECKING:
    from singleout.evaluate.corpus import Entry
    from singleout.evaluate.costs import Fitted, FittedByCondition
    from singleout.evaluate.generation import Algorithm, System
    from singleout.evaluate.phrases import Phrases


_shared = options.together(
    click.argument("corpus", type=options.PATH),
    click.option(
        "--condition", "conditions", multiple=True, metavar="NAME", help="Keep only this condition."
    ),
    click.option(
        "--limit", type=click.IntRange(1), metavar="N", help="Use a fixed sample of N scenes."
    ),
    options.measure,
    options.with_judging,
    options.plot,
    options.as_json,
)


@click.group()
def evaluate() -> None:
    """Compare systems with each other, and with people."""


@evaluate.command()
@_shared
def listeners(
    corpus: Path,
    conditions: Sequence[str],
    limit: int | None,
    plot: Path | None,
    as_json: bool,
    **settings: Any,
) -> None:
    """Test whether the measures predict people's choices and times.

    CORPUS is a JSON Lines file, or a folder that holds scenes.jsonl.
    """
    from singleout.evaluate import read_corpus, validate
    from singleout.evaluate.report import validation_text

    entries = read_corpus(corpus)
    _check_outputs(plot, None, entries, settings)
    entries = _selected(entries, conditions, limit)
    result = validate(progress(entries, "Listening"), **settings)
    click.echo(_json(result) if as_json else validation_text(result))
    if plot is not None:
        from singleout.evaluate.figures import draw_validation

        draw_validation(result, plot)


@evaluate.command()
@click.option(
    "--algorithm",
    "algorithms",
    multiple=True,
    metavar="NAME",
    help="search, full_brevity, greedy, incremental or specificity. By default, the first four.",
)
@click.option(
    "--phrases",
    multiple=True,
    type=options.PATH,
    metavar="FILE",
    help="Another system's phrases: CSV or JSONL with id, target and text.",
)
@click.option("--fit", is_flag=True, help="Also learn attribute costs, cross-validated.")
@click.option("--folds", type=click.IntRange(2), default=5, metavar="N", help="By default, 5.")
@click.option("--costs", metavar="JSON", help="Attribute costs, as --fit prints them.")
@click.option("--threshold", type=float, metavar="X", help="Stop when the measure reaches this.")
@click.option(
    "--listener", metavar="FILE.py:NAME", help="Your own function of a line, a scene and a phrase."
)
@options.output("A row for each item: CSV or JSONL.")
@_shared
def generation(
    corpus: Path,
    algorithms: Sequence[str],
    phrases: Sequence[Path],
    fit: bool,
    folds: int,
    costs: str | None,
    threshold: float | None,
    listener: str | None,
    output: Path | None,
    conditions: Sequence[str],
    limit: int | None,
    measure: str,
    plot: Path | None,
    as_json: bool,
    **judging: Any,
) -> None:
    """Compare algorithms and other systems' phrases, with each other and with people's.

    CORPUS is a JSON Lines file, a folder that holds scenes.jsonl, or a folder of pictures.
    --algorithm, --phrases and --condition may be repeated. The first algorithm is the baseline.
    """
    from singleout.evaluate import Algorithm, compare, read_corpus, read_phrases
    from singleout.evaluate.costs import parse_costs
    from singleout.evaluate.generation import ALGORITHMS, PRICED
    from singleout.evaluate.report import comparison_text, item_rows
    from singleout.files.rows import write_rows

    entries = read_corpus(corpus)
    _check_outputs(plot, output, entries, judging, *phrases)
    own_listener = None if listener is None else _function(listener)
    prices = None if costs is None else parse_costs(costs, entries)
    ours = {name: Algorithm(name, measure, threshold, prices) for name in algorithms or ALGORITHMS}
    theirs = {str(path): read_phrases(path, entries) for path in phrases}
    if clash := theirs.keys() & ours.keys():
        raise ValueError(f"the file {min(clash)} has the name of an algorithm; rename it")
    entries = _selected(entries, conditions, limit)
    if theirs:
        entries = _with_phrases(entries, theirs.values())
    learners = [ours[name] for name in algorithms or PRICED] if fit else []
    fitted = _fitted(entries, learners, folds=folds, **judging)
    systems: dict[str, System] = {**ours, **fitted, **theirs}
    in_turn = progress(entries, "Describing")
    result = compare(in_turn, systems, measure=measure, listener=own_listener, **judging)
    if output is not None:
        write_rows(list(item_rows(result)), output)
    learned = {name: system.costs for name, system in fitted.items()}
    click.echo(_json(result, costs=learned) if as_json else comparison_text(result))
    if learned and not as_json:
        click.echo(f"\nFitted rows are cross-validated in {folds} folds. For --costs or costs=:")
        for name, table in learned.items():
            click.echo(printable(f"{name}: {json.dumps(table)}"))
    if plot is not None:
        from singleout.evaluate.figures import draw_comparison

        draw_comparison(result, plot)


def _with_phrases(entries: Sequence["Entry"], files: Collection["Phrases"]) -> list["Entry"]:
    """Keep to the targets that have a phrase in every file, and say what that leaves out."""
    from singleout.evaluate import covered

    kept, wanted = covered(entries, files), _count(entries)
    if (missing := wanted - _count(kept)) > 0:
        note = f"{missing:,} of {wanted:,} targets lack a phrase; no system is scored on them"
        click.echo(f"singleout: {note}", err=True)
    elif not all(entry.objects for entry in kept):  # whose objects are yet to be found
        click.echo("singleout: only the targets that every file has are scored", err=True)
    return kept


def _count(entries: Sequence["Entry"]) -> int:
    return sum(len(e.targets if e.references else e.asked or e.objects) for e in entries)


def _check_outputs(
    plot: Path | None,
    table: Path | None,
    entries: Sequence["Entry"],
    judging: dict[str, Any],
    *more: Path,
) -> None:
    from singleout.evaluate.corpus import files_of
    from singleout.files.checks import check_plot, check_table

    named = filter(None, [judging["vocabulary"], judging["calibration"]])
    inputs = [*files_of(entries), *map(Path, named), *more]
    check_table(table, inputs)
    check_plot(plot, inputs)


def _function(place: str) -> Any:
    from runpy import run_path

    file, _, name = place.rpartition(":")
    if not file:
        raise ValueError(
            f"--listener must be a file and a function, as in mine.py:hear; got {place}"
        )
    sys.path.insert(0, str(Path(file).absolute().parent))  # as if it were run
    if not callable(function := run_path(file).get(name)):
        raise ValueError(f"{file} has no function {name!r}")
    return function


def _fitted(
    entries: Sequence["Entry"], algorithms: Sequence["Algorithm"], **settings: Any
) -> dict[str, "Fitted | FittedByCondition"]:
    from singleout.evaluate.costs import fit, fit_by_condition

    fitted: dict[str, Fitted | FittedByCondition] = {}
    for algorithm in progress(algorithms, "Fitting"):
        fitted[f"{algorithm.name}, fitted"] = fit(entries, algorithm, **settings)
        if apart := fit_by_condition(entries, algorithm, **settings):
            fitted[f"{algorithm.name}, fitted by condition"] = apart
    return fitted


def _selected(
    entries: list["Entry"], conditions: Sequence[str], limit: int | None
) -> list["Entry"]:
    from singleout.evaluate.corpus import in_conditions

    if conditions:
        entries = in_conditions(entries, conditions)
    return random.Random(0).sample(entries, limit) if limit and limit < len(entries) else entries


def _json(result: object, **more: Any) -> str:
    """In ASCII, with null for NaN."""
    import msgspec

    fields = {name: value for name, value in vars(result).items() if name != "items"}
    encoded = msgspec.json.encode({"version": 1, **fields, **more})
    return json.dumps(json.loads(encoded), indent=2)
