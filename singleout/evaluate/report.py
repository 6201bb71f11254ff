"""Results as plain tables."""

import math
from collections.abc import Iterable, Sequence

from singleout.evaluate.generation import Comparison
from singleout.evaluate.listeners import Validation
from singleout.scene.text import aligned, printable

# The metrics of each table, few enough to fit a terminal.
GROUPS = (
    ("dice", "masi", "exact"),
    ("unique", "minimal"),
    ("words", "attributes"),
    ("specificity", "success", "probability"),
)
INTERVALS = "Brackets hold 95% bootstrap intervals over scenes."


def comparison_text(comparison: Comparison) -> str:
    systems = comparison.systems.items()
    tables = [
        _table(["", *group], ([name, *(str(row[m]) for m in group)] for name, row in systems))
        for group in GROUPS
    ]
    notes = "\n".join(
        f"{printable(name)}: {count:,} not understood, so not counted as unique."
        for name, count in comparison.not_understood.items()
    )
    head = f"{comparison.descriptions:,} descriptions of {comparison.scenes:,} scenes. {INTERVALS}"
    return "\n\n".join(filter(None, [head, *tables, notes]))


def validation_text(validation: Validation) -> str:
    head = f"{validation.trials:,} choices on {validation.scenes:,} scenes. {INTERVALS}"
    summary = _table(
        ["people pick the target", str(validation.people)],
        [
            ["singleout picks the target", str(validation.picks)],
            ["singleout picks what people do", str(validation.agreement)],
            ["calibration error", _number(validation.ece)],
            ["not understood", f"{validation.not_understood:,} of the trials"],
        ],
    )
    rows = (
        [
            name,
            *map(_number, (each.right, each.wrong, each.right - each.wrong)),
            str(each.auc),
            *map(_number, (each.pearson, each.spearman)),
        ]
        for name, each in validation.predictors.items()
    )
    table = _table(["", "right", "wrong", "difference", "AUC", "time r", "time rho"], rows)
    return f"{head}\n\n{summary}\n\n{table}"


def _number(value: float) -> str:
    return "-" if math.isnan(value) else f"{value:.3f}"


def _table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "\n".join(aligned([header, *rows], left=range(len(header))))
