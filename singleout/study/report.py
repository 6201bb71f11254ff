"""The paper's analysis of a study's trials, as one page and as CSV tables."""

import io
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from singleout.files.pages import data_uri, render
from singleout.study.paper_tables import paper_tables
from singleout.study.table import Table
from singleout.study.trials import Trials, read_trials

if TYPE_CHECKING:
    from matplotlib.figure import Figure

# With fewer participants, their variance is little better than a guess.
FEW_PARTICIPANTS = 5
# The usual rule of thumb for a logistic model: ten of the rarer outcome for each predictor.
FEW_ERRORS = 10
Source = str | PathLike[str]


@dataclass(frozen=True, eq=False, repr=False)
class Report:
    """`tables` and `figures` are keyed by their numbers in the paper, such as "4a"."""

    trials: Trials
    tables: dict[str, Table]

    def __repr__(self) -> str:
        return f"<Report on {self.summary}>"

    @cached_property
    def figures(self) -> dict[str, "Figure"]:
        from singleout.study.figures import paper_figures

        return paper_figures(self.trials)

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
    def notes(self) -> list[str]:
        """What a reader must know: what is simulated, left out, shaky or not estimated."""
        trials = self.trials
        notes = list(trials.notes)
        if self.simulated:
            count = trials.simulated.sum()
            notes.insert(0, f"{count} of the trials are simulated: they say nothing about people.")
        if (people := len(set(trials.participant))) < FEW_PARTICIPANTS:
            notes.append(f"With only {people} participants, every model is rough.")
        if 0 < (errors := len(trials) - trials.correct.sum()) < FEW_ERRORS:
            notes.append(f"Errors are few ({errors}), so the accuracy models are unreliable.")
        empty: dict[str, list[str]] = {}
        for number, table in self.tables.items():
            for reason in dict.fromkeys(filter(None, map(table.reason, table.rows))):
                empty.setdefault(reason, []).append(number)
        return notes + [f"In table {', '.join(where)}. {why}" for why, where in empty.items()]

    def save(self, folder: Source) -> Path:
        """Write report.html and table-2a.csv to table-6.csv, and return the page's path."""
        page = Path(folder, "report.html")
        page.parent.mkdir(parents=True, exist_ok=True)
        for number, table in self.tables.items():
            text = table.csv(simulated=self.simulated)
            page.with_name(f"table-{number}.csv").write_text(text, "utf-8", newline="")
        pictures = {n: (f.get_suptitle(), _address(f)) for n, f in self.figures.items()}
        html = render("singleout.study", "report.html", report=self, pictures=pictures)
        page.write_text(html, "utf-8")
        return page


def analyze(trials: Source | Iterable[Source]) -> Report:
    """Fit the paper's models to trials files, or to folders of them."""
    pooled = read_trials([trials] if isinstance(trials, str | PathLike) else trials)
    if len(set(pooled.participant)) < 2:
        raise ValueError(
            f"all {len(pooled)} trials are from one participant, {str(pooled.participant[0])!r};"
            " mixed models need at least two, so give everyone's files together"
        )
    return Report(pooled, paper_tables(pooled))


def _address(figure: "Figure") -> str:
    from singleout.files.figures import saved

    saved(figure, file := io.BytesIO())
    return data_uri(file.getvalue(), "image/png")
