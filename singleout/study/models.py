"""Regressions by maximum likelihood, which refuse data that cannot support them."""

import io
import math
import re
from collections.abc import Callable, Sequence
from contextlib import redirect_stdout
from dataclasses import dataclass
from functools import cache

import numpy as np
import scipy

from singleout.study.trials import Trials
from singleout.vision.extras import require
from singleout.vision.region import Floats

# Tight enough for log-likelihoods to match lme4's to three decimals.
TOLERANCE = 1e-10
LIKELIHOOD_SLACK = 0.01
# Below this, a margin in the separation test is the solver's rounding.
MARGIN = 1e-6
# At this variance, one standard deviation takes an intercept from 50% to over 99% right. A fit
# that passes it is on its way to infinity, and takes the estimates and their errors with it.
MAX_LOGIT_VARIANCE = 25
# As a share of the times' variance. A fit that leaves less is on its way to explaining all.
MIN_RESIDUAL = 1e-4
# GPBoost returns a fit whether or not its optimiser finished, and only prints that it did not.
GAVE_UP = re.compile(r"Warning.*(optimizer|converge)")
UNCONVERGED = "the fit did not converge"


class NoFitError(ValueError):
    """The data do not determine the model."""


@dataclass(frozen=True, eq=False)
class Fit:
    """The intercept comes first. `parameters` counts the variances too, as lme4's BIC does."""

    estimates: Floats
    errors: Floats
    log_likelihood: float
    parameters: int
    trials: float

    @property
    def bic(self) -> float:
        return self.parameters * math.log(self.trials) - 2 * self.log_likelihood

    @property
    def statistics(self) -> Floats:
        """Wald's z, which for a linear model is called t."""
        return self.estimates / self.errors

    @property
    def p_values(self) -> Floats:
        return np.asarray(2 * scipy.special.ndtr(-np.abs(self.statistics)))

    def against(self, null: "Fit") -> tuple[float, int, float]:
        """The likelihood-ratio test: chi-squared, its degrees of freedom and p."""
        chi2 = max(2 * (self.log_likelihood - null.log_likelihood), 0.0)
        freedom = self.parameters - null.parameters
        return chi2, freedom, float(scipy.special.chdtrc(freedom, chi2))


def accuracy_model(trials: Trials, predictors: Sequence[Floats] = ()) -> Fit:
    """lme4's `glmer(correct ~ predictors + (1|participant) + (1|item), binomial)`."""
    if not len(trials):
        raise NoFitError("no trial has degrees")
    if trials.correct.all() or not trials.correct.any():
        outcome = "there are no errors" if trials.correct.all() else "every answer is wrong"
        raise NoFitError(f"{outcome}, so accuracy has nothing to explain")
    matrix = _matrix(trials, predictors)
    if _separates(matrix, trials):
        raise NoFitError(
            "the answers are all right, or all wrong, over part of the predictors' range,"
            " so the estimate would be infinite"
        )
    return _mixed(trials, trials.correct.astype(float), matrix, "bernoulli_logit", variances=2)


def time_model(trials: Trials, predictors: Sequence[Floats] = ()) -> Fit:
    """lme4's `lmer(time_ms ~ predictors + (1|participant) + (1|item), REML=FALSE)`."""
    if len(np.unique(trials.time_ms)) < 2:
        raise NoFitError("the times are all the same" if len(trials) else "there are no times")
    matrix = _matrix(trials, predictors)
    return _mixed(trials, trials.time_ms, matrix, "gaussian", variances=3)


def above_null(model: Callable[[Sequence[Floats]], Fit]) -> Callable[[Sequence[Floats]], Fit]:
    """`model`, refusing what its null model refuses, and any fit that stopped short of that one.

    Predictors can only raise the likelihood, so a fit with a lower one has not converged.
    """
    null = cache(lambda: model([]))

    def checked(predictors: Sequence[Floats]) -> Fit:
        least = null().log_likelihood - LIKELIHOOD_SLACK
        fit = model(predictors) if predictors else null()
        if fit.log_likelihood < least:
            raise NoFitError(UNCONVERGED)
        return fit

    return checked


def plain_logit(predictor: Floats, right: Floats, wrong: Floats) -> Fit:
    """Logistic regression with no random effects, on counts of right and wrong answers."""
    matrix = np.column_stack([np.ones(len(predictor)), predictor])

    def cost(estimates: Floats) -> tuple[float, Floats]:
        logit = matrix @ estimates
        total = right @ np.logaddexp(0, -logit) + wrong @ np.logaddexp(0, logit)
        return float(total), matrix.T @ ((right + wrong) * scipy.special.expit(logit) - right)

    best = scipy.optimize.minimize(cost, np.zeros(2), jac=True)
    chance = scipy.special.expit(matrix @ best.x)
    information = matrix.T * ((right + wrong) * chance * (1 - chance)) @ matrix
    errors = np.sqrt(np.diag(np.linalg.inv(information)))
    return Fit(best.x, errors, -best.fun, 2, float(np.sum(right + wrong)))


def _matrix(trials: Trials, predictors: Sequence[Floats]) -> Floats:
    matrix = np.column_stack([np.ones(len(trials)), *predictors])
    if np.linalg.matrix_rank(matrix) < matrix.shape[1]:
        raise NoFitError("a predictor never varies, or follows from the others")
    return matrix


def _separates(matrix: Floats, trials: Trials) -> bool:
    """Whether some direction raises the likelihood for ever, by linear programming."""
    signed = np.unique(np.where(trials.correct[:, None], matrix, -matrix), axis=0)
    best = scipy.optimize.linprog(-signed.sum(0), -signed, np.zeros(len(signed)), bounds=(-1, 1))
    return bool(-best.fun > MARGIN)


def _mixed(trials: Trials, outcome: Floats, matrix: Floats, likelihood: str, variances: int) -> Fit:
    gpboost = require("gpboost", extra="study", purpose="Analysing a study")
    groups = []
    for name, labels in {"participant": trials.participant, "item": trials.item}.items():
        levels, codes = np.unique(labels, return_inverse=True)
        if not 1 < len(levels) < len(trials):
            cause = f"there is only one {name}" if len(levels) == 1 else f"no {name} has two trials"
            raise NoFitError(f"{cause}, so {name}s' intercepts cannot be estimated")
        groups.append(codes)
    parameters = matrix.shape[1] + variances
    if len(trials) <= parameters:
        raise NoFitError(f"{len(trials)} trials are too few for {parameters} parameters")
    # The default for crossed effects is an iterative method, whose likelihood is a random estimate.
    model = gpboost.GPModel(
        likelihood=likelihood,
        group_data=np.column_stack(groups),
        matrix_inversion_method="cholesky",
        num_parallel_threads=1,
    )
    try:
        with redirect_stdout(io.StringIO()) as printed:
            model.fit(outcome, matrix, params={"delta_rel_conv": TOLERANCE})
            estimates, errors = model.get_coef(std_err=True, format_pandas=False)
            spreads = np.ravel(model.get_cov_pars(format_pandas=False))
    except gpboost.basic.GPBoostError as error:
        raise NoFitError(UNCONVERGED) from error
    if likelihood == "gaussian" and spreads[0] < MIN_RESIDUAL * outcome.var():
        raise NoFitError(f"{UNCONVERGED}, since it can match every time exactly")
    if likelihood != "gaussian" and spreads.max() > MAX_LOGIT_VARIANCE:
        raise NoFitError(
            f"{UNCONVERGED}, since most items or participants are always right or always wrong"
        )
    log_likelihood = -model.get_current_neg_log_likelihood()
    is_finite = np.isfinite([log_likelihood, *estimates, *errors]).all() and errors.min() > 0
    if not is_finite or GAVE_UP.search(printed.getvalue()):
        raise NoFitError(UNCONVERGED)
    return Fit(estimates, errors, log_likelihood, parameters, len(trials))
