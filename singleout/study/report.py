"""The analysis of a study's trials, as one page and as CSV tables."""

import io
from collections.abc import Iterable
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from singleout.files.checks import HTML, check_markup, check_outputs
from singleout.files.pages import data_uri, render
from singleout.files.writing import replacing
from singleout.study.findings import MEANINGS, findings
from singleout.study.folders import making
from singleout.study.groups import group_table, groupings, groups_csv, scattered_columns
from singleout.study.paper_tables import NUMBERS, paper_tables
from singleout.study.table import Table, is_result
from singleout.study.trials import Trials, read_trials, trials_files

if TYPE_CHECKING:
    from matplotlib.figure import Figure

# With fewer participants, their variance is little better than a guess.
FEW_PARTICIPANTS = 5
# The usual rule of thumb for a logistic model: ten of the rarer outcome for each predictor.
FEW_ERRORS = 10
PAGE, GROUPS = "report.html", "groups.csv"
TABLES = {number: f"table-{number}.csv" for number in NUMBERS}
Source = str | PathLike[str]


@dataclass(frozen=True, eq=False, repr=False)
class Report:
    """What a study's trials show.

    Attributes:
        trials: Every trial, in columns.
        tables: The paper's tables by their numbers there, such as "4a". So are `figures`.
        groups: A table of results by each column that is grouped by, such as "writer".
        sources: The files that were read.
    """

    trials: Trials
    tables: dict[str, Table]
    groups: dict[str, Table]
    sources: list[Path]

    def __repr__(self) -> str:
        return f"<Report on {self.summary}>"

    @cached_property
    def figures(self) -> dict[str, "Figure"]:
        from singleout.study.figures import paper_figures

        return paper_figures(self.trials.graded())

    @cached_property
    def findings(self) -> list[str]:
        """The results in plain sentences."""
        return findings(self.trials, self.tables, self.groups)

    @property
    def simulated(self) -> bool:
        return bool(self.trials.simulated.any())

    @property
    def summary(self) -> str:
        trials = self.trials
        return (
            f"{len(trials)} trials, {len(set(trials.participant))} participants,"
            f" {len(set(trials.item))} items, {trials.correct.mean():.1%} correct"
        )

    @property
    def cautions(self) -> list[str]:
        """What is simulated, pooled, left out or shaky."""
        trials = self.trials
        notes = list(trials.notes)
        if self.simulated:
            count = trials.simulated.sum()
            notes.insert(0, f"{count} of the trials are simulated: they say nothing about people.")
        if (people := len(set(trials.participant))) < FEW_PARTICIPANTS:
            notes.append(f"With only {people} participants, every model is rough.")
        if 0 < (errors := (~trials.graded().correct).sum()) < FEW_ERRORS:
            notes.append(f"Errors are few ({errors}), so the accuracy models are unreliable.")
        for name, count in scattered_columns(trials).items():
            if name not in self.groups:
                notes.append(
                    f"The column {name} has {count} values in {len(trials)} trials, which is too"
                    f" many for a table; --by {name} makes one anyway."
                )
        return notes

    @property
    def notes(self) -> list[str]:
        """What a reader must know: the `cautions`, and what is not estimated."""
        empty: dict[str, list[str]] = {}
        for number, table in self.tables.items():
            for reason in dict.fromkeys(filter(None, map(table.reason, table.rows))):
                empty.setdefault(reason, []).append(number)
        return self.cautions + [f"In table {', '.join(at)}. {why}" for why, at in empty.items()]

    def save(self, folder: Source) -> Path:
        """Write report.html, groups.csv and table-2a.csv to table-6.csv; return the page's path.

        An earlier report there is replaced only once all of this one is written.
        """
        folder = Path(folder)
        with making(folder), ExitStack() as drafts:
            check_folder(folder, self.sources)
            texts = {TABLES[n]: t.csv(simulated=self.simulated) for n, t in self.tables.items()}
            texts[GROUPS] = groups_csv(self.groups, simulated=self.simulated)
            texts[PAGE] = self._page()
            for name, text in texts.items():
                file = drafts.enter_context(replacing(folder / name))
                file.write(text.encode(errors="backslashreplace"))
                file.flush()
        return folder / PAGE

    def _page(self) -> str:
        from singleout.study.figures import NARROW, paper_figures

        narrow = paper_figures(self.trials.graded(), NARROW)
        pictures = {
            number: (figure.get_suptitle(), _png_uri(figure), _png_uri(narrow[number]))
            for number, figure in self.figures.items()
        }
        return render("singleout.study", PAGE, report=self, pictures=pictures, meanings=MEANINGS)


def analyze(trials: Source | Iterable[Source], *, by: str | Iterable[str] = ()) -> Report:
    """Sum up a study's trials, and fit the paper's models to them.

    Args:
        trials: Trials files, or folders of them.
        by: The columns to give results by; "writer,image" crosses two. By default, those that
            you added, and the picture, the phrase and the id.

    Returns:
        The `Report`.
    """
    sources = trials_files([trials] if isinstance(trials, str | PathLike) else trials)
    pooled = read_trials(sources)
    if len(set(pooled.participant)) < 2:
        raise ValueError(
            f"all {len(pooled)} trials are from one participant, {str(pooled.participant[0])!r};"
            " mixed models need at least two, so give everyone's files together"
        )
    names = groupings(pooled, [by] if isinstance(by, str) else by)
    groups = {name: group_table(pooled, name) for name in names}
    return Report(pooled, paper_tables(pooled.graded()), groups, sources)


def check_folder(folder: Path, sources: Iterable[Path]) -> None:
    """Raise unless a report can be saved in `folder` at the cost of no more than an earlier one."""
    tables = [folder / name for name in (*TABLES.values(), GROUPS)]
    check_outputs([folder / PAGE, *tables], sources)
    check_markup(folder / PAGE, "an HTML report", HTML)
    for path in tables:
        if path.is_file() and path.stat().st_size and not is_result(path):
            raise FileExistsError(
                f"{path} is not a table from an earlier analysis; rename it or name another folder"
            )


def _png_uri(figure: "Figure") -> str:
    from singleout.files.figures import saved

    saved(figure, file := io.BytesIO())
    return data_uri(file.getvalue(), "image/png")
