"""From the cues of a description's candidates to each one's log odds of fitting it."""

from dataclasses import dataclass

import numpy as np

from singleout.vision.boxes import areas, iou_table, shared_area
from singleout.vision.models.calibration import Calibration
from singleout.vision.region import Floats, Ints
from singleout.vision.scorecard import Cues, chance

# A best that barely leads is often wrong, unless the detector is sure of it and it has equals. So
# its share counts down to the log of a half, as far as the detector is under these log odds.
LEAST_SHARE, SURE = -0.7, -1.5


@dataclass(frozen=True, eq=False)
class Evidence:
    """Candidates with their `promise` by the detector, and the cues of those that were `examined`.

    One card ranks the examined. A second says whether the best fits, and a third whether each
    rival does as well. A last one is for those that were passed over.
    """

    xyxy: Floats
    promise: Floats
    examined: Ints
    examined_cues: Cues

    def order(self, calibration: Calibration) -> Floats:
        """Scores that put the examined first, as the ranking card has them."""
        scores: Floats = self.promise - np.ptp(self.promise) - self.promise.max()
        ranks = calibration.card("which")(self.examined_cues)
        scores[self.examined] = ranks - ranks.min() + 1
        return scores

    def tables(self, calibration: Calibration) -> dict[str, tuple[Ints, Cues]]:
        """For each of the other cards, its candidates and their cues."""
        order = self.order(calibration)
        ranks, best = order[self.examined], order[self.examined].argmax()
        overlaps = _overlaps_with_better(self.xyxy, order)
        cues = self.examined_cues | {name: each[self.examined] for name, each in overlaps.items()}
        share = np.maximum(ranks - np.logaddexp.reduce(ranks), LEAST_SHARE)
        cues["share"] = share * chance(SURE - cues["detected"])
        cues["behind"] = ranks - ranks[best]
        cues["best_lead"] = np.full(len(ranks), cues["lead"][best])
        is_best = np.arange(len(ranks)) == best
        others = np.setdiff1d(np.arange(len(order)), self.examined)
        passed = overlaps | {"behind": self.promise - self.promise.max()}
        return {
            "best": (self.examined[is_best], _rows(cues, is_best)),
            "rival": (self.examined[~is_best], _rows(cues, ~is_best)),
            "passed_over": (others, _rows(passed, others)),
        }

    def log_odds(self, calibration: Calibration) -> Floats:
        """None is likelier than the best, nor one that was passed over than any examined."""
        log_odds = np.zeros(len(self.xyxy))
        tables = self.tables(calibration)
        for title, (rows, cues) in tables.items():
            log_odds[rows] = calibration.card(title)(cues)
        best, rivals, others = (rows for rows, _ in tables.values())
        log_odds[rivals] = -np.logaddexp(-log_odds[rivals], -log_odds[best])
        log_odds[others] = -np.logaddexp(-log_odds[others], -log_odds[best] + 1)
        return log_odds


def _rows(cues: Cues, chosen: Ints | np.ndarray) -> Cues:
    return {name: each[chosen] for name, each in cues.items()}


def _overlaps_with_better(xyxy: Floats, scores: Floats) -> Cues:
    """How far each box is one with a higher score, or a group that holds it."""
    is_better = scores > scores[:, None]
    holds = shared_area(xyxy[:, None], xyxy) / areas(xyxy)
    tables = {"same_as_better": iou_table(xyxy, xyxy), "around_better": holds**3}
    return {name: (each * is_better).max(axis=1, initial=0) for name, each in tables.items()}
