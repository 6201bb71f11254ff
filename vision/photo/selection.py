"""Choose, among overlapping candidates, the ones that are whole objects."""

import cv2
import numpy as np

from singleout.vision.photo.candidates import Candidates, area
from singleout.vision.photo.cues import Cues
from singleout.vision.photo.scorecard import chance
from singleout.vision.photo.view import Array

# Log-odds below which a candidate is not worth comparing with its rivals.
HOPELESS = -4.0
MAX_CONTENDERS = 1500
# Objects hide each other but share no pixels, so more overlap than this means the same object.
MAX_OVERLAP = 0.35


def contenders(log_odds: Array) -> Array:
    rows = np.argsort(-log_odds, kind="stable")[:MAX_CONTENDERS]
    return rows[log_odds[rows] > HOPELESS]


def rival_cues(found: Candidates, tones: Array, log_odds: Array) -> Cues:
    """How each candidate compares with those around it, inside it and nearly the same as it."""
    x0, y0, x1, y1 = found.xyxy.T
    across = np.minimum.outer(x1, x1) - np.maximum.outer(x0, x0)
    down = np.minimum.outer(y1, y1) - np.maximum.outer(y0, y0)
    one, other = np.nonzero((across > 0) & (down > 0) & ~np.eye(len(found), dtype=bool))
    both = across[one, other] * down[one, other]
    boxes, areas = (x1 - x0) * (y1 - y0), area(found.points)
    ratio = areas[other] / areas[one]
    twin = both > 0.7 * (boxes[one] + boxes[other] - both)
    holder = (both > 0.8 * boxes[one]) & (ratio > 1.2) & ~twin
    held = (both > 0.8 * boxes[other]) & (ratio < 1 / 1.2) & ~twin
    color = (tones[:, 0] - 128) + 1j * (tones[:, 1] - 128)
    alike = np.abs(color[one] - color[other]) < 6 + 0.2 * (abs(color[one]) + abs(color[other]))

    def best(pairs: Array) -> Array:
        scores = np.full(len(found), HOPELESS)
        np.maximum.at(scores, one[pairs], log_odds[other[pairs]])
        return scores

    leading = chance(log_odds) * (log_odds >= best(twin))
    sizes = np.log(areas) / 2
    sure = leading**2 + 1e-9

    def total(pairs: Array, weights: Array) -> Array:
        return np.bincount(one[pairs], weights[pairs], len(found))

    return {
        "alone": log_odds,
        "behind_best": log_odds - log_odds.max(),
        "lead_over_twin": log_odds - best(twin),
        "twins": np.log1p(total(twin, np.ones(len(one)))),
        "lead_over_like_whole": log_odds - best(holder & alike & (ratio < 6)),
        "like_whole": best(holder & alike),
        "unlike_whole": best(holder & ~alike & (ratio < 6)),
        "much_larger_whole": best(holder & (ratio >= 6)),
        "lead_over_like_part": log_odds - best(held & alike & (ratio > 1 / 6)),
        "unlike_part": best(held & ~alike & (ratio > 1 / 6)),
        "much_smaller_part": best(held & (ratio <= 1 / 6)),
        "share_in_parts": total(held, leading[other] * ratio),
        "parts": np.log1p(total(held, leading[other])),
        "size_beside_others": sizes - np.average(sizes, weights=sure),
        "scene_objects": np.full(len(found), np.log1p(sure.sum())),
        "scene_best": np.full(len(found), log_odds.max()),
    }


def disjoint(found: Candidates, confidence: Array, size: tuple[int, int], least: float) -> Array:
    """The rows of the likeliest candidates that do not overlap."""
    owner = np.zeros(size[::-1], np.int32)
    kept: list[int] = []
    areas = [np.inf]
    for row in np.argsort(-confidence, kind="stable")[: np.sum(confidence >= least)]:
        x, y, w, h = cv2.boundingRect(found.contours[row])
        mask = np.zeros((h, w), np.uint8)
        corners = np.rint(found.points[row, :, None].view(np.float32)).astype(np.int32)
        cv2.fillPoly(mask, [corners], 1, offset=(-x, -y))
        inside, window = mask.view(bool), owner[y : y + h, x : x + w]
        shared = np.bincount(window[inside], minlength=len(areas))
        if shared[0] > (1 - MAX_OVERLAP) * shared.sum() and (shared / areas).max() < 0.6:
            kept.append(row)
            areas.append(shared.sum())
            window[inside] = len(kept)
    return np.array(kept, np.intp)
