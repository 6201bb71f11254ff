"""Results as plain tables."""

import math
from collections.abc import Iterator, Mapping, Sequence

from singleout.evaluate.generation import Comparison
from singleout.evaluate.listeners import Validation
from singleout.evaluate.statistics import Estimate
from singleout.scene.text import aligned, printable

# The metrics of each table, few enough to fit a terminal.
GROUPS = (
    ("dice", "masi", "exact"),
    ("unique", "minimal", "reward"),
    ("words", "attributes", "found"),
    ("specificity", "success", "probability"),
)
INTERVALS = "Brackets hold 95% bootstrap intervals over scenes."
CIRCULAR = (
    "singleout's own algorithms are judged here by the semantics that they optimise, so unique,"
    " minimal, reward, specificity, success and probability favour them."
)


def comparison_text(comparison: Comparison) -> str:
    head = [
        f"{comparison.descriptions:,} descriptions of {comparison.scenes:,} scenes. {INTERVALS}",
        f"Judge: {comparison.judge}.",
    ]
    metrics = metrics_of(comparison)
    blocks = ["\n".join(map(printable, head)), *_tables(comparison.systems, metrics)]
    if paired := _tables(comparison.differences, metrics):
        blocks += [printable(f"Paired differences from {comparison.baseline}:"), *paired]
    notes = [
        f"{name}: {count:,} not understood, so not counted as unique."
        for name, count in comparison.not_understood.items()
    ]
    if comparison.own:
        advice = "Give --listener for a judge of your own."
        notes += [
            CIRCULAR,
            f"Only found is by {comparison.listener}." if comparison.listener else advice,
        ]
    blocks.append("\n".join(map(printable, notes)))
    return "\n\n".join(filter(None, blocks))


def metrics_of(comparison: Comparison) -> list[str]:
    """Those that some system has a value for, in the order of the tables."""
    rows = comparison.systems.values()
    known = {name for row in rows for name, each in row.items() if not math.isnan(each.value)}
    return [name for group in GROUPS for name in group if name in known]


def item_rows(comparison: Comparison) -> Iterator[dict[str, object]]:
    """A row for each thing that was said, with each metric, and that less the baseline's."""
    metrics = metrics_of(comparison)
    for scene, target, system, text, understood, weight, values in comparison.items:
        numbers = {name: float(values[name]) for name in metrics}
        if system == comparison.baseline:  # which comes first for each target; ids may repeat
            base = values
        numbers |= {f"{m}_difference": numbers[m] - base[m] for m in metrics}
        yield {
            "id": scene,
            "target": target,
            "system": system,
            "text": text,
            "understood": understood,
            "weight": weight,
            **{name: None if math.isnan(value) else value for name, value in numbers.items()},
            "judge": comparison.judge,
        }


def _tables(rows: Mapping[str, Mapping[str, Estimate]], metrics: list[str]) -> list[str]:
    groups = ([name for name in group if name in metrics] for group in GROUPS)
    return [
        _table(["", *group], *([name, *(str(row[m]) for m in group)] for name, row in rows.items()))
        for group in groups
        if group and rows
    ]


def validation_text(validation: Validation) -> str:
    head = f"{validation.trials:,} choices on {validation.scenes:,} scenes. {INTERVALS}"
    head += "\n" + printable(f"Judge: {validation.judge}.")
    summary = _table(
        ["people pick the target", str(validation.people)],
        ["singleout picks the target", str(validation.picks)],
        ["singleout picks what people do", str(validation.agreement)],
        ["calibration error", str(Estimate(validation.ece))],
        ["not understood", f"{validation.not_understood:,} of the trials"],
    )
    rows = []
    for name, each in validation.predictors.items():
        means = map(Estimate, (each.right, each.wrong, each.right - each.wrong))
        with_time = map(Estimate, (each.pearson, each.spearman))
        rows.append([name, *map(str, [*means, each.auc, *with_time])])
    table = _table(["", "right", "wrong", "difference", "AUC", "time r", "time rho"], *rows)
    return f"{head}\n\n{summary}\n\n{table}"


def _table(*rows: Sequence[str]) -> str:
    return "\n".join(aligned(rows, left=range(len(rows[0]))))
