"""The design of Gatt et al. (2018), section 3.2: 4 properties x 2 similarities x 5 memberships.

Degrees become saturations, sizes and places by inverting the terms of the "paper" vocabulary.
"""

import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from singleout.fuzzy import Term, load_vocabulary
from singleout.study.shapes import CORNERS, Shape
from singleout.vision.measure import reading_order
from singleout.vision.region import Floats

TERMS = {
    "color": ("red", "yellow", "green", "blue", "purple"),
    "size": ("small", "medium", "large"),
    "vertical": ("top", "medium height", "bottom"),
    "horizontal": ("left", "middle", "right"),
}
COLUMNS = {"color": "saturation", "size": "extent", "vertical": "y", "horizontal": "x"}
PLACES = {
    "top": "at the top",
    "medium height": "at the medium height",
    "bottom": "at the bottom",
    "left": "on the left",
    "middle": "in the middle",
    "right": "on the right",
}
SIMILARITIES = ("dissimilar", "similar")
MEMBERSHIPS = (0.2, 0.4, 0.6, 0.8, 1.0)
CONDITIONS = tuple(product(SIMILARITIES, MEMBERSHIPS))
# How far the similar distractor trails the target. This value reproduces the means of Table 5.
THRESHOLD = 0.2
OBJECTS = 5
PRACTICE_ITEMS = 6
# The other distractors fit another term at least this well, which keeps them off the boundary.
OTHER_TERM_DEGREE = 0.5
# When size is not at stake: the largest is a triangle that just fits at the top.
EXTENTS = (0.07, 0.088)
# Room between shapes, so that a touch is never in doubt, and at the display's edge.
GAP, MARGIN = 0.05, 0.02
PLACING_TRIES = 50


@dataclass(frozen=True)
class Stimulus:
    """One item in one condition. `target` is an index into `shapes`, which are in reading order."""

    item: str
    property: str
    term: str
    similarity: str
    membership: float
    distractor: float
    shapes: tuple[Shape, ...]
    target: int

    def phrase(self) -> str:
        return wording(self.term, self.shapes[self.target].kind)

    def names(self) -> list[str]:
        """Each shape, called by the term of this property that fits it best."""
        terms = load_vocabulary("paper").terms
        columns = {
            c: np.array([getattr(s, c) for s in self.shapes]) for c in (*COLUMNS.values(), "hue")
        }
        words = TERMS[self.property]
        best = np.argmax([terms[word].degrees(columns.__getitem__) for word in words], axis=0)
        return [wording(words[at], shape.kind) for at, shape in zip(best, self.shapes, strict=True)]


def wording(term: str, kind: str) -> str:
    """
    >>> wording("red", "circle"), wording("left", "square")
    ('the red circle', 'the square on the left')
    """
    return f"the {kind} {PLACES[term]}" if term in PLACES else f"the {term} {kind}"


def design(*, seed: int = 0, thresholds: Mapping[str, float] | None = None) -> list[list[Stimulus]]:
    """Ten lists of 40 stimuli, one list to a participant.

    A list has each item once and each of the 40 conditions once. Over the ten lists, every item
    meets every similarity and membership of its property: a Latin square.
    """
    alphas = checked_thresholds(thresholds)
    lists: list[list[Stimulus]] = [[] for _ in CONDITIONS]
    for name in TERMS:
        rng = random.Random(f"{seed} {name}")
        for row, (term, kind) in enumerate(_subjects(name, len(CONDITIONS), rng)):
            versions = _item(f"{name}-{row}", name, term, kind, CONDITIONS, alphas[name], rng)
            for column, stimuli in enumerate(lists):
                stimuli.append(versions[(row + column) % len(CONDITIONS)])
    return lists


def practice(*, seed: int = 0) -> list[Stimulus]:
    """Easy stimuli, in which every object is a perfect example of some term."""
    stimuli = []
    for name in TERMS:
        rng = random.Random(f"{seed} practice {name}")
        for row, (term, kind) in enumerate(_subjects(name, PRACTICE_ITEMS, rng)):
            item = f"practice-{name}-{row}"
            stimuli += _item(item, name, term, kind, [("dissimilar", 1.0)], 0, rng, others=1.0)
    return stimuli


def standard(kind: str) -> dict[str, Shape]:
    """The standard of comparison: a perfect example of each size, in gray."""
    terms = load_vocabulary("paper").terms
    extents = {size: _value(terms[size], "extent", 1.0, False) for size in TERMS["size"]}
    return {size: Shape(kind, 0, 0, extent, 0.5, 0.5) for size, extent in extents.items()}


def checked_thresholds(
    thresholds: Mapping[str, float] | None, properties: Sequence[str] = tuple(TERMS)
) -> dict[str, float]:
    """A similarity threshold for each property."""
    for name, alpha in (thresholds or {}).items():
        if name not in properties:
            known = ", ".join(properties)
            raise ValueError(f"there is no property {name!r} to set a threshold for; use {known}")
        if not 0 < alpha < 1:
            raise ValueError(f"the threshold for {name} must lie between 0 and 1, got {alpha}")
    return dict.fromkeys(properties, THRESHOLD) | dict(thresholds or {})


def _subjects(name: str, count: int, rng: random.Random) -> list[tuple[str, str]]:
    """Terms and shapes for `count` items, each used about equally often."""
    terms, kinds = (rng.sample(list(words), len(words)) for words in (TERMS[name], CORNERS))
    # Each round of the terms starts one shape later, so no pair repeats until all have been used.
    rounds = (divmod(number, len(terms)) for number in range(count))
    return rng.sample([(terms[at], kinds[(at + lap) % len(kinds)]) for lap, at in rounds], count)


def _item(
    item: str,
    name: str,
    term: str,
    kind: str,
    conditions: Sequence[tuple[str, float]],
    alpha: float,
    rng: random.Random,
    others: float = OTHER_TERM_DEGREE,
) -> list[Stimulus]:
    """An item in each condition. Only the target and one distractor differ between them."""
    terms = load_vocabulary("paper").terms

    def having(shape: Shape, word: str, degree: float, far_side: bool = False) -> Shape:
        fields = {COLUMNS[name]: _value(terms[word], COLUMNS[name], degree, far_side)}
        if name == "color":
            fields["hue"] = _hue(terms[word])
        return replace(shape, **fields)  # type: ignore[arg-type]

    def dissimilar(its_kind: str) -> Shape:
        color = terms[rng.choice(TERMS["color"])]
        shape = Shape(its_kind, _hue(color), 1.0, rng.uniform(*EXTENTS), 0.5, 0.5)
        word = rng.choice([other for other in TERMS[name] if other != term])
        return having(shape, word, rng.uniform(others, 1), rng.random() < 0.5)

    trailing = [round(max(a1 - alpha, 0), 6) if s == "similar" else 0.0 for s, a1 in conditions]
    placed = None
    while placed is None:
        # Three share the noun, so that the noun alone never gives the target away.
        kinds = [kind] * 3 + rng.choices(list(CORNERS), k=OBJECTS - 3)
        target, rival, *rest = map(dissimilar, kinds)
        far_side = rng.random() < 0.5
        targets = [having(target, term, a1, far_side) for _, a1 in conditions]
        rivals = [
            having(rival, term, a2, far_side) if similarity == "similar" else rival
            for (similarity, _), a2 in zip(conditions, trailing, strict=True)
        ]
        objects = [targets, rivals, *([shape] * len(conditions) for shape in rest)]
        placed = _place(objects, COLUMNS[name], rng)
    stimuli = []
    for (similarity, a1), a2, *shapes in zip(conditions, trailing, *placed, strict=True):
        order = reading_order([shape.xyxy for shape in shapes])
        ordered = tuple(shapes[index] for index in order)
        stimuli.append(Stimulus(item, name, term, similarity, a1, a2, ordered, order.index(0)))
    return stimuli


def _place(objects: list[list[Shape]], fixed: str, rng: random.Random) -> list[list[Shape]] | None:
    """Give each object one spot that is clear in every condition; None if there is no room.

    Objects arrive centred on each axis but the `fixed` one. They are placed in a random order, so
    that the target gets no better a spot than the rest.
    """
    free = np.array([fixed != "x", fixed != "y"])
    taken: list[Floats] = []
    placed = list(objects)
    for index in rng.sample(range(len(objects)), len(objects)):
        boxes = np.array([shape.xyxy for shape in objects[index]])
        least, most = MARGIN - boxes[:, :2].min(0), 1 - MARGIN - boxes[:, 2:].max(0)
        for _ in range(PLACING_TRIES):
            dx, dy = free * (least + (most - least) * (rng.random(), rng.random()))
            moved = boxes + np.array([dx, dy, dx, dy])
            if all(_gaps(moved, other).min() >= GAP for other in taken):
                break
        else:
            return None
        taken.append(moved)
        placed[index] = [replace(s, x=s.x + float(dx), y=s.y + float(dy)) for s in objects[index]]
    return placed


def _gaps(these: Floats, those: Floats) -> Floats:
    apart = np.maximum(these[:, :2] - those[:, 2:], those[:, :2] - these[:, 2:])
    return np.asarray(apart.max(1))


def _value(term: Term, column: str, degree: float, far_side: bool) -> float:
    """The measurement that has `degree`; a middle term has one on each side of its peak."""
    corners = term.when[column]
    zero, full = corners[:1:-1] if far_side and len(corners) == 4 else corners[:2]
    return zero + degree * (full - zero)


def _hue(term: Term) -> float:
    _, first, last, _ = term.when["hue"]
    return (first + last) / 2 % 360
