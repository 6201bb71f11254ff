"""fit: adapt a vocabulary to a user's own corpus."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from singleout.cli import options
from singleout.cli.progress import progress
from singleout.files.messages import first_few
from singleout.scene.text import aligned, printable

if TYPE_CHECKING:
    from singleout.adaptation.training import TrainingData

FIGURES = {
    "picks": "best guesses that are right",
    "sure": "phrases that are called unique",
    "sure_right": "unique verdicts that are right",
    "log_chance": "mean log of the chance given to the choice; 0 is best",
}
MOST_LISTED = 12


@click.command()
@click.argument("corpora", type=options.PATH, nargs=-1, required=True, metavar="CORPUS...")
@options.output("What --vocabulary then takes. By default, fitted.toml.", default="fitted.toml")
@click.option("--rounds", type=click.IntRange(1), default=4, metavar="N", help="By default, 4.")
@options.with_judging
def fit(corpora: Sequence[Path], output: Path, rounds: int, **given: Any) -> None:
    """Adapt a vocabulary to what people said and chose, as a new file.

    CORPUS is as for evaluate. Words that it has too seldom keep their meanings.
    """
    from singleout.adaptation.training import TrainingData
    from singleout.adaptation.writing import OPENING, as_toml, differences
    from singleout.evaluate.corpus import files_of, read_corpus
    from singleout.evaluate.scenes import Judging
    from singleout.files.checks import check_markup, check_outputs
    from singleout.files.writing import replacing
    from singleout.fuzzy.vocabulary import files_behind

    judging, entries = Judging(**given), list(map(read_corpus, corpora))
    inputs = [file for each in entries for file in files_of(each)]
    check_outputs([output], [*inputs, *files_behind(given["vocabulary"])])
    check_markup(output, "a fitted vocabulary", OPENING.encode())
    training = TrainingData(judging)
    for each in entries:
        training.read(each, lambda described: progress(described, "Reading"))
    fitted = training.adapted(progress(range(rounds), "Fitting"))
    tables = differences(fitted, judging.words)
    with replacing(output) as file:
        file.write(as_toml(tables, _as_seen_from(output, given["vocabulary"])))
    click.echo("\n".join(map(printable, _report(training, fitted, [*tables.get("terms", ())]))))
    click.echo(f"Wrote {output}. Use it with --vocabulary {output}.")


def _as_seen_from(output: Path, vocabulary: str) -> str:
    from singleout.fuzzy.vocabulary import NAMES

    if vocabulary in NAMES:
        return vocabulary
    # From a folder that is reached through a link, ".." is the real folder's parent.
    base = Path(vocabulary)
    relative = os.path.relpath(base.parent.resolve() / base.name, output.parent.resolve())
    return Path(relative).as_posix()


def _report(training: "TrainingData", fitted: Any, terms: list[str]) -> Iterator[str]:
    from singleout.adaptation.training import figures
    from singleout.evaluate.statistics import Estimate

    before, after = (figures(each, training.held_out) for each in (training.judging.words, fitted))
    yield (
        f"Fitted to {len(training.fitted):,} phrases. On the {len(training.held_out):,} of the last"
        " quarter of the scenes, which were not fitted:"
    )
    rows = [
        [name, *(str(Estimate(value)) for value in pair), meaning]
        for (name, meaning), *pair in zip(FIGURES.items(), before, after, strict=True)
    ]
    yield from aligned([["", "before", "after", ""], *rows], left={0, 3})
    if after.log_chance <= before.log_chance:
        yield "The fit is no better there, so keep the vocabulary that you had."
    yield f"Terms that changed: {first_few(terms, MOST_LISTED) or 'none'}."
    if training.unknown:
        commonest = [word for word, _ in training.unknown.most_common()]
        yield f"Not understood, and so not learned: {first_few(commonest, MOST_LISTED)}."
