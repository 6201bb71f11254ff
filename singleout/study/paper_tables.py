"""Tables 2 to 6 of Gatt et al. (2018), for any trials."""

import math
from collections.abc import Callable, Mapping
from functools import partial
from itertools import combinations, product

import numpy as np
import scipy

from singleout.study.design import MEMBERSHIPS, TERMS
from singleout.study.models import Fit, NoFitError, above_null, accuracy_model, time_model
from singleout.study.table import Cells, Table
from singleout.study.trials import Trials
from singleout.vision.region import Floats

Model = Callable[[list[Floats]], Fit]
# A factor's columns in a model, by name.
Coding = dict[str, Floats]
NUMBERS = ("2a", "2b", "3a", "3b", "4a", "4b", "5", "6")
CODING = (
    "S is -0.5 when dissimilar and 0.5 when similar. M counts membership in steps of 0.2. P runs"
    " from -1.5 to 1.5 over colour, size, vertical and horizontal, as one number like the paper's;"
    " other properties are each compared with the mean of all. S x M is the interaction of S and M."
)


def paper_tables(trials: Trials) -> dict[str, Table]:
    """The tables by their numbers in the paper. Every trial must have degrees."""
    timed = trials.timed()
    outcomes = {
        "a": ("accuracy", "z", trials, above_null(partial(accuracy_model, trials))),
        "b": ("identification time in ms", "t", timed, above_null(partial(time_model, timed))),
    }
    tables = {"5": sensitivity(trials), "6": correlations(timed)}
    for letter, (outcome, statistic, these, model) in outcomes.items():
        tables[f"2{letter}"] = _table(
            f"Table 2({letter}). Single factors against the null model: {outcome}",
            ("model", "BIC", "log likelihood", "chi-squared", "df", "p"),
            partial(_single_factors, these, model),
            "Each factor is tested against the model with none (Intercept), by likelihood ratio.",
        )
        tables[f"3{letter}"] = _table(
            f"Table 3({letter}). All factors and their interactions: {outcome}",
            ("effect", "estimate", "standard error", statistic, "p"),
            partial(_full_model, these, model),
            CODING,
        )
        tables[f"4{letter}"] = _table(
            f"Table 4({letter}). Each measure as the only predictor: {outcome}",
            ("measure", "BIC", "log likelihood", statistic, "p"),
            partial(_each_measure, these, model),
            f"The lowest BIC marks the best predictor. Where {statistic} is above 0, {outcome}"
            " rises with the measure.",
        )
    return {number: tables[number] for number in NUMBERS}


def sensitivity(trials: Trials) -> Table:
    def rows() -> list[Cells]:
        if len(set(trials.correct)) < 2:
            raise NoFitError("it takes both right and wrong answers")
        hits = trials.correct.astype(float)
        means = outcome_means(trials.measures, hits, 1 - hits)
        return [(name, right, wrong, right - wrong) for name, (right, wrong) in means.items()]

    return _table(
        "Table 5. Each measure's mean over correct and incorrect trials",
        ("measure", "correct", "incorrect", "sensitivity"),
        rows,
        "Sensitivity is the difference between the two means.",
    )


def outcome_means(
    measures: Mapping[str, Floats], right: Floats, wrong: Floats
) -> dict[str, tuple[float, float]]:
    """Each measure's mean over the right answers and over the wrong ones, given as counts."""
    return {
        name: (float(np.average(values, weights=right)), float(np.average(values, weights=wrong)))
        for name, values in measures.items()
    }


def correlations(timed: Trials) -> Table:
    def cells(values: Floats) -> Cells:
        if np.ptp(values) == 0:
            raise NoFitError("the measure never varies")
        tests = (
            scipy.stats.pearsonr(values, timed.time_ms),
            scipy.stats.spearmanr(values, timed.time_ms),
        )
        return tuple(float(figure) for test in tests for figure in test)

    def rows() -> list[Cells]:
        if len(np.unique(timed.time_ms)) < 3:
            raise NoFitError("it takes at least three different times")
        return [_row(name, partial(cells, values)) for name, values in timed.measures.items()]

    return _table(
        "Table 6. Correlations between each measure and identification time",
        ("measure", "Pearson r", "Pearson p", "Spearman rho", "Spearman p"),
        rows,
        "Below 0, a higher measure goes with a quicker answer."
        " These p-values treat trials as independent; those of Table 4(b) do not.",
    )


def _factors(trials: Trials) -> dict[str, Coding]:
    """The codings of the factors that every trial has, and that vary."""
    factors = {}
    if set(trials.similarity) == {"similar", "dissimilar"}:
        factors["Similarity"] = {"S": (trials.similarity == "similar") - 0.5}
    if np.ptp(trials.membership) > 0:
        factors["Membership"] = {"M": trials.membership * len(MEMBERSHIPS)}
    names = set(trials.property)
    if names == set(TERMS):
        places = np.array([list(TERMS).index(name) for name in trials.property])
        factors["Property"] = {"P": places - (len(TERMS) - 1) / 2}
    elif len(names) > 1 and "" not in names:
        factors["Property"] = _categories(trials)
    return factors


def _categories(trials: Trials) -> Coding:
    *names, last = np.unique(trials.property)
    return {f"P[{n}]": (trials.property == n) * 1.0 - (trials.property == last) for n in names}


def _single_factors(trials: Trials, model: Model) -> list[Cells]:
    null = model([])
    factors: dict[str, Coding] = {"Similarity": {}, "Membership": {}, "Property": {}}
    factors |= _factors(trials)
    if "P" in factors["Property"]:
        # The paper's one degree of freedom depends on the order of the four; this test does not.
        factors["Property, as categories"] = _categories(trials)

    def cells(coding: Coding) -> Cells:
        if not coding:
            raise NoFitError("the factor never varies, or is missing from some trials")
        fit = model(list(coding.values()))
        return fit.bic, fit.log_likelihood, *fit.against(null)

    rows = [_row(name, partial(cells, coding)) for name, coding in factors.items()]
    return [("Intercept", null.bic, null.log_likelihood, None, None, None), *rows]


def _full_model(trials: Trials, model: Model) -> list[Cells]:
    model([])  # Data that no model could fit get that reason, not a lesser one.
    factors = list(_factors(trials).values())
    effects = {
        " x ".join(name for name, _ in parts): np.asarray(math.prod(column for _, column in parts))
        for order in range(1, len(factors) + 1)
        for crossed in combinations(factors, order)
        for parts in product(*(coding.items() for coding in crossed))
    }
    fit = model(list(effects.values()))
    figures = np.column_stack([fit.estimates, fit.errors, fit.statistics, fit.p_values]).tolist()
    return [(name, *row) for name, row in zip(["Intercept", *effects], figures, strict=True)]


def _each_measure(trials: Trials, model: Model) -> list[Cells]:
    def cells(values: Floats) -> Cells:
        fit = model([values])
        return fit.bic, fit.log_likelihood, float(fit.statistics[1]), float(fit.p_values[1])

    model([])  # Data that no model could fit get one reason, not eight.
    return [_row(name, partial(cells, values)) for name, values in trials.measures.items()]


def _row(name: str, cells: Callable[[], Cells]) -> Cells:
    try:
        return name, *cells()
    except NoFitError as error:
        return name, f"Not estimated: {error}."


def _table(
    title: str, columns: tuple[str, ...], rows: Callable[[], list[Cells]], caption: str
) -> Table:
    try:
        return Table(title, columns, rows(), caption)
    except NoFitError as error:
        return Table(title, columns, [("all", f"Not estimated: {error}.")])
