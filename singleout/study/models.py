"""Regressions by maximum likelihood, which refuse data that cannot support them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import scipy

from singleout.study.trials import Trials
from singleout.vision.extras import require
from singleout.vision.region import Floats

# Tight enough for log-likelihoods to match lme4's to three decimals.
TOLERANCE = 1e-10
# Below this, a margin in the separation test is the solver's rounding.
MARGIN = 1e-6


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
        model.fit(outcome, matrix, params={"delta_rel_conv": TOLERANCE})
        estimates, errors = model.get_coef(std_err=True, format_pandas=False)
    except gpboost.basic.GPBoostError as error:
        raise NoFitError("the fit did not converge") from error
    log_likelihood = -model.get_current_neg_log_likelihood()
    if not np.isfinite([log_likelihood, *estimates, *errors]).all() or errors.min() <= 0:
        raise NoFitError("the fit did not converge")
    return Fit(estimates, errors, log_likelihood, parameters, len(trials))
