"""Refit the scorecards that find objects in photographs and name their solid shape.

    python fitting/photos.py DATA [--generated CACHE] [--only objects|solids]

DATA holds the public sets, which photo_cases.py lists with their format. A third of the pictures
is never fitted to, and figures are printed for that part. Every curve starts flat. Run it again
after photo_network.py, whose maps are among the cues. It takes about five minutes.
"""

import argparse
import pickle
from collections import defaultdict
from pathlib import Path

import numpy as np
from photo_cases import CLUTTERED_SET, SURFACE_SETS, published, rendered, traced
from scorecards import fit_card, pooled, write_cards
from tabletop import FLAT, KINDS, TOOLS, random_scene

import singleout
from singleout.vision.boxes import iou_table
from singleout.vision.photo.cues import examine
from singleout.vision.photo.foreground import foreground
from singleout.vision.photo.outlines import area, bounds
from singleout.vision.photo.patches import Patches
from singleout.vision.photo.segment import find_objects
from singleout.vision.photo.selection import card_rows, judge_alone, rival_cues
from singleout.vision.photo.solids import SOLIDS, solid_cues
from singleout.vision.photo.view import View
from singleout.vision.region import Region
from singleout.vision.scorecard import scorecards

# Sets with few objects count for more, so that no one set decides.
WEIGHTS = {"clevr": 1, "solids": 2, "sweets": 0.4, "white_parts": 1.5, "traced": 0.8}
WEIGHTS["household"] = 0.8
WEIGHTS[CLUTTERED_SET] = 0.5
HOUSEHOLD_SEEDS = range(10_000, 10_150)  # which the network never saw
# The public sets' objects are all plain, so cues of colour would count print against an object.
LEARNED_CUES = {"object_inside", "object_outside", "core_inside", "core_along", "border_along"}
LEARNED_CUES |= {"weakest_border", "border_inside", "best_agreement", "usual_agreement"}
LEARNED_CUES |= {"share_on_frame", "size", "mean_edge", "hollowness"}
CREDIT = """
Each cue adds log-odds to its card's base, read off the line through its points (at, adds).
Written by fitting/photos.py. Fitted to our own rendered scenes and to pictures from CLEVR
(Johnson et al., 2017), COCO (Lin et al., 2014), Sanjula Weerasekara, Jeppe (JeppeRonnow) and
namdiep-239."""


def outline_targets(case, found, cues, view):
    """How nearly each outline is the best one for some object, and the weight to give that."""
    scale = case.image.shape[1] / view.size[0]
    boxes, areas = bounds(found.points) * scale, area(found.points)[:, None] * scale**2
    overlaps = iou_table(boxes, case.boxes)
    weights = np.full(len(found), float(WEIGHTS[case.source]))
    if case.source == CLUTTERED_SET:
        # What the network outlines there is often a real thing that nobody boxed.
        is_patch = (overlaps.max(axis=1, initial=0) < 0.4) & ~found.learned
        return np.zeros(len(found)), weights * is_patch
    if case.source == "sweets":
        # Its red pegs are objects that nobody boxed.
        weights[(overlaps.max(axis=1) == 0) & (cues["chroma"] > 3.3)] = 0
    if case.areas:
        quality = overlaps * np.minimum(areas / case.areas, case.areas / areas) ** 0.5
    else:
        # Boxed sets hold only plump objects, which fill two thirds of their boxes or more.
        fill = areas / np.prod(boxes[:, 2:] - boxes[:, :2], axis=1, keepdims=True)
        quality = overlaps * np.minimum(1, fill / 0.68)
    nearness = np.interp(quality / np.maximum(quality.max(axis=0), 0.6), [0.72, 0.9], [0, 1])
    return (nearness * (overlaps > 0.45)).max(axis=1, initial=0), weights


def fit_objects(cases):
    seen = []
    for case in cases:
        view = View.of(case.image)
        found, cues, colors = examine(view)
        if len(found):
            seen.append((cues, *outline_targets(case, found, cues, view), found.points, colors))
    cues, targets, weights = pooled(seen)
    cards = {}
    for title, rows in card_rows(cues).items():
        names = LEARNED_CUES if title == "learned" else cues.keys() - {"learned"}
        own = {name: cue[rows] for name, cue in cues.items() if name in names}
        cards[title] = fit_card(own, targets[rows], weights[rows])
    again = []
    for cues, targets, weights, points, colors in seen:
        rows, log_odds = judge_alone(cues, cards)
        if len(rows):
            kept = {name: cue[rows] for name, cue in cues.items()}
            rivalry = rival_cues(points[rows], colors[rows], kept, log_odds)
            again.append((rivalry, targets[rows], weights[rows]))
    cards["among_rivals"] = fit_card(*pooled(again))
    write_cards(
        "photo/objects",
        "Is an outline one whole object? See cues.py and selection.py.",
        cards,
        CREDIT,
    )


def named_regions(case):
    """Regions as they reach the solids' cards, each with its true shape."""
    if case.source == CLUTTERED_SET:
        boxes = [tuple(box) for box in case.boxes.astype(int).tolist()]
        boxes = [box for box in boxes if min(box[2] - box[0], box[3] - box[1]) >= 12]
        return [(Region(box, foreground(case.image, box)), "other") for box in boxes]
    found = find_objects(case.image)
    regions = list(map(Region, found.boxes, found.masks))
    overlaps = iou_table(np.reshape([region.xyxy for region in regions], (-1, 4)), case.boxes)
    pairs = [
        (regions[i], case.shapes[j]) for i, j in zip(*np.nonzero(overlaps > 0.55), strict=True)
    ]
    return [(region, shape) for region, shape in pairs if shape]


def fit_solids(cases):
    seen = []
    for case in cases:
        if named := named_regions(case):
            regions, shapes = zip(*named, strict=True)
            cues = solid_cues(Patches.of(case.image, regions))
            seen.append((cues, shapes, np.full(len(shapes), WEIGHTS[case.source])))
    cues, shapes, weights = pooled(seen)
    targets = {name: 1.0 * (shapes == name) for name in SOLIDS}
    # An egg is neither a ball nor plainly not one.
    targets["sphere"] += 0.4 * (shapes == "egg")
    cards = {name: fit_card(cues, targets[name], weights, stiffness=0.7) for name in SOLIDS}
    write_cards("photo/solids", "Is an object this solid? See solids.py.", cards, CREDIT)


def report(cases):
    tallies = defaultdict(lambda: defaultdict(list))
    for case in cases:
        tally = tallies[case.source]
        measured = singleout.analyze(case.image, kind="photo").measured
        if case.source == CLUTTERED_SET:
            tally["pictures with a confident object"].append((measured.confidence >= 0.5).any())
            continue
        hits = iou_table(measured.xyxy, case.boxes) >= 0.5
        tally["found"] += list(hits.any(axis=0))
        tally["real"] += list(hits.any(axis=1))
        for index, truth in zip(*np.nonzero(hits), strict=True):
            if (shape := case.shapes[truth]) in SOLIDS:
                tally["solids named"].append(measured.shape(index) == shape)
            elif shape in ("paper", "coin"):
                tally[f"{shape} called flat"].append(measured.shape(index) not in SOLIDS)
    for source, tally in sorted(tallies.items()):
        print(source, *(f" {name} {np.mean(values):.3f}" for name, values in tally.items()))


def generated_cases(cache):
    if cache and cache.exists():
        return pickle.loads(cache.read_bytes())
    scenes = [random_scene(seed, KINDS, (0.22, 1.3)) for seed in range(130)]
    scenes += [random_scene(seed, TOOLS, (0.6, 1.7)) for seed in range(400, 440)]
    scenes += [random_scene(seed, FLAT, (0.4, 1.2)) for seed in range(530, 580)]
    scenes += [
        random_scene(seed, KINDS | TOOLS, (0.6, 1.6), marked=True) for seed in range(660, 700)
    ]
    cases = [traced(number, scene) for number, scene in enumerate(scenes)]
    cases += map(rendered, HOUSEHOLD_SEEDS)
    if cache:
        cache.write_bytes(pickle.dumps(cases))
    return cases


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("--generated", type=Path, help="a file that keeps the generated scenes")
    parser.add_argument("--only", choices=["objects", "solids"])
    args = parser.parse_args()
    real = [case for name in (*SURFACE_SETS, CLUTTERED_SET) for case in published(args.data, name)]
    cases = real + generated_cases(args.generated)
    fitted = [case for case in cases if not case.held_out]
    fitted += [case.varied() for case in real if not case.held_out]
    for name, fit in (("objects", fit_objects), ("solids", fit_solids)):
        if args.only in (None, name):
            fit(fitted)
            scorecards.cache_clear()
    report([case for case in cases if case.held_out])


if __name__ == "__main__":
    main()
