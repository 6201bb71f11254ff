"""The paper's accuracy results, recomputed from degrees measured in our stimuli's pixels.

Published: `TABLE_5` and `TABLE_4A`. Inferred from the published tables: the design's degrees and
`INFERRED_ERRORS`. Measured: each stimulus's degrees. Nothing here is simulated.
"""

import io
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import PIL.Image

from singleout.scene.entry import analyze
from singleout.study.design import CONDITIONS, TERMS, Stimulus, design
from singleout.study.models import plain_logit
from singleout.study.paper_tables import outcome_means
from singleout.study.shapes import SIDE_PX, render
from singleout.study.table import Cells, Table
from singleout.study.trials import success_measures
from singleout.vision.region import Floats

# Published: each measure's mean over correct and incorrect trials.
TABLE_5 = {
    "m1": (0.418, 0.238),
    "m2": (0.756, 0.476),
    "m3": (0.293, 0.161),
    "m4": (0.418, 0.238),
    "m5": (0.455, 0.301),
    "m6": (0.824, 0.588),
    "m7": (0.493, 0.360),
    "m8": (0.890, 0.689),
}
# Published: BIC and z of each measure's logit mixed model.
TABLE_4A = {
    "m1": (508.54, 4.871),
    "m2": (500.68, 6.92),
    "m3": (532.98, 3.809),
    "m4": (508.54, 4.871),
    "m5": (517.13, 4.934),
    "m6": (504.32, 6.851),
    "m7": (528.52, 4.621),
    "m8": (516.73, 6.191),
}
# Published: 21 participants each met a similarity and membership once for each of 4 properties.
TRIALS_PER_CONDITION = 84
# Inferred, not published: the only whole numbers that give Table 5's sixteen means. The two cells
# at 0.2 have the same degrees, so only their sum is fixed; the split is the best fit to Table 2.
INFERRED_ERRORS = dict(zip(CONDITIONS, (7, 1, 2, 1, 2, 8, 14, 10, 17, 22), strict=True))


@dataclass(frozen=True, eq=False, repr=False)
class Replication:
    """`measured` has a row for each stimulus: the target's degree and the best distractor's."""

    stimuli: Sequence[Stimulus]
    measured: Floats

    def __repr__(self) -> str:
        count, worst = len(self.stimuli), self.misses.max()
        return f"<Replication on {count} stimuli, every degree within {worst:.3f} of its design>"

    @property
    def misses(self) -> Floats:
        """How far each measured degree is from the designed one."""
        designed = np.array([(each.membership, each.distractor) for each in self.stimuli])
        return np.asarray(np.abs(self.measured - designed))

    @property
    def recovery(self) -> Table:
        properties = np.array([each.property for each in self.stimuli])
        misses = {name: self.misses[properties == name] for name in TERMS}
        return Table(
            "Degrees measured from the pixels, against their design",
            ("property", "stimuli", "mean gap", "worst gap"),
            [(name, len(m), float(m.mean()), float(m.max())) for name, m in misses.items()],
        )

    @property
    def table_5(self) -> Table:
        means = outcome_means(success_measures(*self.measured.T), *self._counts())
        return Table(
            "Table 5, from measured degrees and inferred error counts",
            ("measure", "correct", "published correct", "incorrect", "published incorrect"),
            [
                (m, right, TABLE_5[m][0], wrong, TABLE_5[m][1])
                for m, (right, wrong) in means.items()
            ],
            "The error counts were inferred from this table, so it tests only the degrees.",
        )

    @property
    def table_4a(self) -> Table:
        """Best measure first."""
        counts = self._counts()
        measures = success_measures(*self.measured.T)
        fits = {name: plain_logit(values, *counts) for name, values in measures.items()}
        rows: list[Cells] = [
            (name, fit.bic, TABLE_4A[name][0], float(fit.statistics[1]), TABLE_4A[name][1])
            for name, fit in sorted(fits.items(), key=lambda entry: entry[1].bic)
        ]
        return Table(
            "Table 4(a), from measured degrees and inferred error counts",
            ("measure", "BIC", "published BIC", "z", "published z"),
            rows,
            "Who made each error is unknown, so these are plain logistic regressions, where the"
            " paper's have random intercepts. Compare the order of the BICs, not their values.",
        )

    def _counts(self) -> tuple[Floats, Floats]:
        """Each condition's right and wrong answers, shared evenly among its stimuli."""
        conditions = [(each.similarity, each.membership) for each in self.stimuli]
        shares = np.array([1 / conditions.count(condition) for condition in conditions])
        wrong = shares * [INFERRED_ERRORS[condition] for condition in conditions]
        return shares * TRIALS_PER_CONDITION - wrong, wrong


def replicate(*, seed: int = 0, jpeg_quality: int | None = None) -> Replication:
    """Render all 400 stimuli, as JPEGs if a quality is given, and measure their degrees."""
    stimuli = [stimulus for each in design(seed=seed) for stimulus in each]
    return Replication(stimuli, np.array([measure(each, jpeg_quality) for each in stimuli]))


def measure(stimulus: Stimulus, jpeg_quality: int | None = None) -> tuple[float, float]:
    """The degrees of the target and its best distractor, from the picture and the phrase alone."""
    picture = PIL.Image.fromarray(render(stimulus.shapes))
    if jpeg_quality is not None:
        picture.save(file := io.BytesIO(), "JPEG", quality=jpeg_quality)
        picture = PIL.Image.open(file)
    scene = analyze(picture, vocabulary="paper")
    found = scene.resolve(stimulus.phrase())
    shape = stimulus.shapes[stimulus.target]
    target = scene.object_at(shape.x * SIDE_PX, shape.y * SIDE_PX)
    if target is None or found.unknown_words:
        raise ValueError(f"cannot measure {stimulus.phrase()!r} in item {stimulus.item}: {found}")
    rivals = np.delete(found.degrees, target.index)
    return float(found.degrees[target.index]), float(rivals.max(initial=0))
