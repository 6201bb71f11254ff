"""What the trials show, in plain sentences."""

import math
from collections.abc import Iterator, Mapping
from typing import cast

import numpy as np

from singleout.files.messages import first_few, listed
from singleout.reg.verdict import GOOD_FIT
from singleout.study.groups import USUAL, Group, group, members
from singleout.study.intervals import ALPHA, gap
from singleout.study.table import Table
from singleout.study.trials import Trials
from singleout.vision.region import Mask

# Each measure's formula, over the target's degree a and its best rival's b; and that in words.
MEANINGS = {
    "m1": ("a \u2212 b", "how much better the phrase fits the target than its best rival"),
    "m2": ("m1 / a", "the target's lead over its best rival, as a share of its own fit"),
    "m3": ("a (a \u2212 b)", "the target's lead over its best rival, times its own fit"),
    "m4": ("m3 / a", "the same number as m1"),
    "m5": ("a (1 \u2212 b)", "the target's fit, times how badly its best rival fits"),
    "m6": ("m5 / a", "how badly the phrase fits the target's best rival"),
    "m7": ("min(a, 1 \u2212 b)", "the lesser of the target's fit and its best rival's misfit"),
    "m8": (
        "m7 / a",
        "the lesser of the target's fit and its best rival's misfit, over its own fit",
    ),
}
# By the usual reading, models whose BICs are closer than this fit about equally well.
BIC_TIE = 2
MOST_NAMED = 3
# What it means when an outcome rises with a measure, and when it falls.
ACCURACY_TRENDS = ("more answers were right", "fewer answers were right")
TIME_TRENDS = ("slower the answer", "quicker the answer")


def findings(trials: Trials, tables: Mapping[str, Table], groups: Mapping[str, Table]) -> list[str]:
    """From the whole, through the user's own groups, to the paper's questions."""
    graded = trials.graded()
    sentences = [_overall(trials)]
    for grouping, table in groups.items():
        rows = cast(list[Group], table.rows)
        if grouping == "phrase":
            sentences += _hardest(rows, float(trials.correct.mean()))
        elif grouping not in USUAL and len(rows) > 1:
            sentences.append(f"{table.title}, {_comparison(trials, grouping, rows)}")
    return [
        *sentences,
        *_not_understood(trials),
        *_similarity(graded, tables["2a"]),
        *_membership(graded, tables["2a"]),
        *_best_measure(tables["4a"], "z", "whether an answer was right", ACCURACY_TRENDS),
        *_best_measure(tables["4b"], "t", "the time to answer", TIME_TRENDS),
    ]


def _overall(trials: Trials) -> str:
    whole = group("all", trials)
    who = "simulated participants" if trials.simulated.all() else "participants"
    sentence = (
        f"The {whole.participants} {who} touched the intended object in {whole.correct:.0%} of"
        f" {whole.trials} trials (95% interval {whole.low:.0%} to {whole.high:.0%})."
    )
    if whole.predicted is not None:
        sentence += f" singleout predicted {whole.predicted:.0%}."
    if whole.median_ms is not None:
        sentence += f" A typical answer took {whole.median_ms / 1000:.1f} s."
    return sentence


def _comparison(trials: Trials, grouping: str, rows: list[Group]) -> str:
    worst, best = rows[0], rows[-1]
    if best.correct == worst.correct:
        return f"there was no difference: {best.correct:.0%} right for each."
    indices = members(trials, grouping)
    both = trials.where(np.array(indices[best.value] + indices[worst.value]))
    is_best = np.arange(len(both)) < best.trials
    lead = gap(both, is_best, comparisons=math.comb(len(rows), 2))
    shares = (
        f"{best.correct:.0%} right for “{best.value}” and {worst.correct:.0%} for “{worst.value}”"
    )
    shares += f", the best and the worst of {len(rows)}" if len(rows) > 2 else ""
    value, low, high = (round(100 * each) for each in lead)
    size = f"The gap of {value} points (95% interval {low} to {high})"
    if lead.low > 0:
        return f"“{best.value}” did better: {shares}. {size} is unlikely to be chance."
    return f"these trials show no clear winner: {shares}. {size} could be chance."


def _hardest(rows: list[Group], overall: float) -> Iterator[str]:
    """The phrases whose whole interval lies below the overall share."""
    hard = [
        f"“{row.value}” ({row.correct:.0%} of {row.trials})" for row in rows if row.high < overall
    ]
    if hard:
        named = first_few(hard, MOST_NAMED) if len(hard) > MOST_NAMED else listed(hard)
        yield f"Followed least often, and well below the rest: {named}."


def _not_understood(trials: Trials) -> Iterator[str]:
    hits = trials.correct[np.isnan(trials.membership + trials.distractor)]
    if len(hits):
        yield (
            f"Where singleout did not understand the phrase ({len(hits)} of the trials),"
            f" {hits.mean():.0%} of answers were right."
        )


def _similarity(graded: Trials, single_factors: Table) -> Iterator[str]:
    close, clear = (graded.correct[graded.similarity == s] for s in ("similar", "dissimilar"))
    if not len(close) or not len(clear):
        return
    yield (
        f"Where a rival fitted the phrase nearly as well as the target, or better,"
        f" {close.mean():.0%} of answers were right, against {clear.mean():.0%} where none did."
        f" {_chance(single_factors, 'Similarity')}"
    )


def _membership(graded: Trials, single_factors: Table) -> Iterator[str]:
    fits_well = graded.membership >= GOOD_FIT
    if fits_well.any() and not fits_well.all():
        yield (
            f"Where the phrase fitted the target well, {graded.correct[fits_well].mean():.0%} of"
            f" answers were right, against {graded.correct[~fits_well].mean():.0%} where it fitted"
            f" poorly. {_chance(single_factors, 'Membership')}{_rivals_explain(graded, fits_well)}"
        )


def _rivals_explain(graded: Trials, fits_well: Mask) -> str:
    """Why a better fit may go with fewer right answers."""
    is_close = graded.similarity == "similar"
    well, poorly = (is_close[each].mean() for each in (fits_well, ~fits_well))
    if graded.correct[fits_well].mean() >= graded.correct[~fits_well].mean() or well <= poorly:
        return ""
    return (
        f" The phrases that fitted well more often had a close rival ({well:.0%} of their trials,"
        f" against {poorly:.0%}), and a close rival causes errors however well the target fits."
    )


def _chance(single_factors: Table, factor: str) -> str:
    p = _numbers(single_factors, "p").get(factor)
    if p is None:
        return "No model of that could be estimated, so it may be chance."
    return "The effect is unlikely to be chance." if p < ALPHA else "That could be chance."


def _best_measure(
    table: Table, statistic: str, outcome: str, trends: tuple[str, str]
) -> Iterator[str]:
    bics = _numbers(table, "BIC")
    bics.pop("m4", None)  # which equals m1
    if not bics:
        reason = next(filter(None, map(table.reason, table.rows)), "")
        yield f"No model could be estimated of how the measures predict {outcome}. {reason}".strip()
        return
    best, *others = sorted(bics, key=lambda name: round(bics[name], 2))
    if _numbers(table, "p")[best] >= ALPHA:
        yield f"No measure of how well a phrase singles out its target clearly predicted {outcome}."
        return
    trend = trends[_numbers(table, statistic)[best] < 0]
    ties = sum(bics[name] < bics[best] + BIC_TIE for name in others)
    lead = f"The more clearly a phrase singled out its target, the {trend}."
    if ties > len(others) / 2:
        yield f"{lead} Most ways to measure that predicted it about equally well."
        return
    close = " It was not clearly ahead of all the others." if ties else ""
    yield f"{lead} Of eight ways to measure that, the best was {best}: {MEANINGS[best][1]}.{close}"


def _numbers(table: Table, column: str) -> dict[str, float]:
    return {name: cell for name, cell in table[column].items() if isinstance(cell, float)}
