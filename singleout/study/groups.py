"""Results by writer, by picture, by phrase, or by any other column of the trials."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np

from singleout.files.tables import column_name, csv_line
from singleout.study.intervals import accuracy
from singleout.study.table import STAMP, VERSION, Table
from singleout.study.trials import ALIASES, RESERVED, Trials
from singleout.vision.region import Floats

# After the user's own columns, these are grouped by unasked, wherever they vary.
USUAL = ("study", "run_status", "image", "phrase", "id")
EMPTY = "(none)"


class Group(NamedTuple):
    """The trials that share a value. `correct` is a share, from `low` to `high` at 95%."""

    value: str
    trials: int
    participants: int
    correct: float
    low: float
    high: float
    predicted: float | None
    m2: float | None
    median_ms: float | None


def own_columns(trials: Trials) -> list[str]:
    """The user's columns that sort the trials into groups, as a time stamp would not."""
    return [name for name, count in _added(trials).items() if 1 < count <= len(trials) / 2]


def scattered_columns(trials: Trials) -> dict[str, int]:
    """The user's other columns, which have too many values for a table, with how many."""
    most = max(len(trials) / 2, 1)
    return {name: count for name, count in _added(trials).items() if count > most}


def _added(trials: Trials) -> dict[str, int]:
    names = (name for name in trials.labels if name not in RESERVED and name not in USUAL)
    return {name: len(set(trials.labels[name])) for name in names}


def groupings(trials: Trials, by: Iterable[str] = ()) -> list[str]:
    """The columns in `by`, as the trials spell them, or else the usual ones.

    Several joined by commas are crossed.
    """
    asked = [",".join(_column(trials, name) for name in _crossed(trials, each)) for each in by]
    usual = [name for name in USUAL if len(set(trials.labels.get(name, ()))) > 1]
    return asked or [*own_columns(trials), *usual]


def members(trials: Trials, grouping: str) -> dict[str, list[int]]:
    """Each value of the grouping, with the indices of its trials."""
    indices = defaultdict(list)
    columns = [trials.labels[name] for name in _crossed(trials, grouping)]
    for index, values in enumerate(zip(*columns, strict=True)):
        indices[" / ".join(value or EMPTY for value in values)].append(index)
    return indices


def group_table(trials: Trials, grouping: str) -> Table:
    """A row for each `Group`, the least accurate first."""
    found = members(trials, grouping).items()
    rows = [group(value, trials.where(np.array(indices))) for value, indices in found]
    rows.sort(key=lambda row: (row.correct, row.high, row.value))
    title = f"By {' and '.join(_crossed(trials, grouping))}".replace("_", " ")
    return Table(title, Group._fields, list(rows))


def group(value: str, trials: Trials) -> Group:
    graded, timed = trials.graded(), trials.timed()
    return Group(
        value,
        len(trials),
        len(set(trials.participant)),
        *accuracy(trials),
        predicted=_mean(trials.predicted),
        m2=_mean(graded.measures["m2"]),
        median_ms=float(np.median(timed.time_ms)) if len(timed) else None,
    )


def groups_csv(tables: Mapping[str, Table], *, simulated: bool) -> str:
    """All the groupings in one table, whose first column says which a row belongs to."""
    lines = [csv_line(["by", *Group._fields, *STAMP])]
    for grouping, table in tables.items():
        lines += [csv_line([grouping, *row, None, int(simulated), VERSION]) for row in table.rows]
    return "".join(lines)


def _crossed(trials: Trials, grouping: str) -> list[str]:
    return [grouping] if column_name(grouping) in trials.labels else grouping.split(",")


def _column(trials: Trials, heading: str) -> str:
    name = column_name(heading)
    name = ALIASES.get(name, name)
    # The `picture` column holds the study's numbered copies, which would mean nothing to the user.
    if name == "picture" and "image" in trials.labels:
        return "image"
    if name not in trials.labels:
        known = ", ".join(trials.labels)
        raise ValueError(f"the trials have no column {heading!r} to group by; they have {known}")
    return name


def _mean(values: Floats) -> float | None:
    """None unless all are known, since it stands beside a share of all the trials."""
    return float(values.mean()) if len(values) and np.isfinite(values).all() else None
