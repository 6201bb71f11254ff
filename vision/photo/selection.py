"""Choose, among overlapping candidates, the ones that are whole objects."""

from collections.abc import Mapping

import cv2
import numpy as np

from singleout.vision.boxes import shared_area
from singleout.vision.photo.candidates import Candidates
from singleout.vision.photo.outlines import area, bounds
from singleout.vision.photo.view import Array, as_xy
from singleout.vision.scorecard import Cues, Scorecard, chance

# Log-odds below which a candidate is not worth comparing with its rivals.
HOPELESS = -4.0
# Contenders are compared in pairs; a picture of several hundred objects has this many.
MAX_CONTENDERS = 2000
# Less likely outlines are left out.
MIN_CHANCE = 0.3
# What reaches in from outside the picture is mostly a hand, a gripper or the room.
MIN_CHANCE_ON_FRAME = 0.5
# In a heap no one outline is likely, though the network is sure that something is there. One that
# is not much smaller than the likely objects (as the log of a ratio of widths) is kept as a rival.
RIVAL_CHANCE, RIVAL_OBJECT, RIVAL_SIZE = 0.03, 0.88, -0.5
# Objects hide each other but share no pixels. An outline is refused if this share of it is taken,
MAX_SHARE_TAKEN = 0.35
# or if it would swallow this share of a likelier one, as a plate would.
MAX_SHARE_SWALLOWED = 0.6
# A whole replaces the one part that it holds, if this much of it is left over,
MIN_SHARE_HELD, MAX_SHARE_OF_OTHERS, MIN_SHARE_LEFT = 0.8, 0.1, 0.35
# and it has this share of the part's chance.
WHOLE_ODDS = 0.1
KEPT_CUES = (
    "size",
    "elongation",
    "hollowness",
    "scene_variety",
    "learned",
    "usual_agreement",
    "share_on_frame",
)
# Twins overlap this much. A whole holds this share of a part's box, and is this much larger.
TWIN_OVERLAP, HELD_SHARE, LARGER = 0.7, 0.8, 1.2
# Colours are alike within this many levels, plus this share of their strength.
ALIKE_LEVELS, ALIKE_SHARE = 6, 0.2
# Beyond this ratio of areas, one is a detail of the other and no rival.
COMPARABLE = 6


def card_rows(cues: Cues) -> dict[str, Array]:
    """Which card judges each candidate. Tools and stalks are under half as compact as a disc."""
    learned, slender = cues["learned"] > 0, cues["slenderness"] > 0
    return {"learned": learned, "slender": slender & ~learned, "compact": ~slender & ~learned}


def judge_alone(cues: Cues, cards: Mapping[str, Scorecard]) -> tuple[Array, Array]:
    """The rows that are worth a second look, and their log-odds."""
    log_odds = np.zeros(len(cues["size"]))
    for title, own in card_rows(cues).items():
        log_odds[own] = cards[title]({name: cue[own] for name, cue in cues.items()})
    rows = np.argsort(-log_odds, kind="stable")[:MAX_CONTENDERS]
    rows = rows[log_odds[rows] > HOPELESS]
    return rows, log_odds[rows]


def rival_cues(points: Array, colors: Array, cues: Cues, log_odds: Array) -> Cues:
    """How each candidate compares with its twins, the wholes that hold it and the parts it holds.

    A face of a cube lies in a likelier whole of like colour; a plate holds many likely parts.
    """
    count = len(points)
    xyxy = bounds(points)
    x0, y0, x1, y1 = xyxy.T
    meet = np.less.outer(x0, x1) & np.less.outer(y0, y1)
    one, other = np.nonzero(meet & meet.T & ~np.eye(count, dtype=bool))
    both = shared_area(xyxy[one], xyxy[other])
    boxes, areas = (x1 - x0) * (y1 - y0), area(points)
    ratio = areas[other] / areas[one]
    twin = both > TWIN_OVERLAP * (boxes[one] + boxes[other] - both)
    whole = (both > HELD_SHARE * boxes[one]) & (ratio > LARGER) & ~twin
    part = (both > HELD_SHARE * boxes[other]) & (ratio < 1 / LARGER) & ~twin
    strength = abs(colors[one]) + abs(colors[other])
    alike = abs(colors[one] - colors[other]) < ALIKE_LEVELS + ALIKE_SHARE * strength
    comparable = (ratio > 1 / COMPARABLE) & (ratio < COMPARABLE)

    def best(pairs: Array) -> Array:
        scores = np.full(count, HOPELESS)
        np.maximum.at(scores, one[pairs], log_odds[other[pairs]])
        return scores

    lead_over_twin = log_odds - best(twin)
    likely = chance(log_odds) * (lead_over_twin >= 0)

    def beside_others(name: str) -> Array:
        return np.asarray(cues[name] - np.average(cues[name], weights=likely**2 + 1e-9))

    return {
        "alone": log_odds,
        "behind_best": log_odds - log_odds.max(),
        "lead_over_twin": lead_over_twin,
        "twins": np.log1p(np.bincount(one[twin], minlength=count)),
        "like_whole": best(whole & alike),
        "unlike_whole": best(whole & ~alike & comparable),
        "much_larger_whole": best(whole & ~comparable),
        "lead_over_unlike_part": log_odds - best(part & ~alike & comparable),
        "lead_over_like_whole": log_odds - best(whole & alike & comparable),
        "lead_over_like_part": log_odds - best(part & alike & comparable),
        "parts": np.log1p(np.bincount(one[part], likely[other[part]], count)),
        "share_in_parts": np.bincount(one[part], (likely[other] * ratio)[part], count),
        "size_beside_others": beside_others("size"),
        "edge_beside_others": beside_others("weakest_edge"),
        "rarity_beside_others": beside_others("rarity"),
        "scene_objects": np.full(count, np.log1p(np.sum(likely**2))),
    } | {name: cues[name] for name in KEPT_CUES}


def credible(chances: Array, cues: Cues) -> Array:
    """Which candidates may be objects, from their own cues and their rival cues."""
    is_rival = (cues["learned"] > 0) & (cues["object_inside"] > RIVAL_OBJECT)
    is_rival &= cues["size_beside_others"] > RIVAL_SIZE
    least = np.where(is_rival, RIVAL_CHANCE, MIN_CHANCE)
    least[cues["share_on_frame"] > 0] = MIN_CHANCE_ON_FRAME
    return np.asarray(chances >= least)


def disjoint(found: Candidates, chances: Array, size: tuple[int, int]) -> tuple[Array, Array]:
    """The rows of the likeliest candidates that do not overlap, and the chance of each object."""
    owner = np.zeros(size[::-1], np.int16)
    corners = np.rint(as_xy(found.points)).astype(np.int32)
    kept: list[int] = []
    areas = np.full(len(found) + 1, np.inf)
    refused = []
    for row in np.argsort(-chances, kind="stable")[: np.count_nonzero(chances)].tolist():
        x, y, w, h = cv2.boundingRect(found.contours[row])
        mask = np.zeros((h, w), np.uint8)
        cv2.fillPoly(mask, [corners[row]], 1, offset=(-x, -y))
        inside, window = mask.view(bool), owner[y : y + h, x : x + w]
        shared = np.bincount(window[inside], minlength=1)
        is_taken = shared[1:].sum() >= MAX_SHARE_TAKEN * shared.sum()
        if is_taken or (shared / areas[: len(shared)]).max() >= MAX_SHARE_SWALLOWED:
            refused.append((row, inside, window))
            continue
        kept.append(row)
        areas[len(kept)], window[inside] = shared.sum(), len(kept)
    likeliest = chances[kept]
    # A label is likelier than its bottle, but leaves the rest of the bottle unexplained.
    for row, inside, window in refused:
        part = _sole_part(window[inside], areas)
        if part and chances[row] > WHOLE_ODDS * likeliest[part - 1]:
            kept[part - 1] = row
            areas[part], window[inside] = np.count_nonzero(inside), part
    return np.array(kept, np.intp), likeliest


def _sole_part(owners: Array, areas: Array) -> int:
    """The one kept outline that these pixels hold with much to spare, from 1; or else 0."""
    shared = np.bincount(owners, minlength=2)
    part = int(shared[1:].argmax()) + 1
    is_alone = shared[1:].sum() - shared[part] < MAX_SHARE_OF_OTHERS * len(owners)
    is_held = shared[part] > MIN_SHARE_HELD * areas[part]
    return part * bool(is_alone and is_held and shared[0] > MIN_SHARE_LEFT * len(owners))
