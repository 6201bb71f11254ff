"""What the matcher is told of each thing on a screen: its own words, and those around it."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from singleout.judges.scene import Words
from singleout.judges.spelling import words_of
from singleout.vision.boxes import overlap_sides
from singleout.vision.measurements import NAMED, Measurements
from singleout.vision.region import Floats, Ints, Mask
from singleout.vision.roles import CONTAINERS, ROLES, STATES

# Each field, with the most texts that it holds. The first four are the thing's own.
FIELDS = {"caption": 2, "value": 2, "icon": 3, "role": 2}
FIELDS |= {"row": 8, "near": 3, "above": 3, "column": 3, "heading": 3, "card": 6, "within": 3}
FIELDS |= {"left": 1, "right": 1, "below": 1}
CARDS = ("card", "dialog", "banner")
FACTS = len(ROLES) + len(STATES) + 4
MOST_WORDS = 20
# A heading has few words and, unless it is known to be one, is this much taller than most text.
HEADING_WORDS, HEADING_HEIGHT = 6, 1.2
# In heights of the screen's text: the gap at which a neighbour counts half, and how far left of
# its heading a thing may start.
NEAR, OUTDENT = 2.0, 3.0
FAINTEST_ROLE = 0.2
# Each thing hears how well so many of the nearest fit, and is told this many facts of their places.
NEIGHBOURS, PLACINGS = 6, 7
# Things are compared with all the texts this many at a time, which bounds memory.
BATCH = 256

Singles = NDArray[np.float32]
Entry = tuple["Text", float]


class Text(NamedTuple):
    """Some `words`. An icon or a role has several `names`, each of which is a whole one."""

    words: tuple[str, ...]
    names: tuple[tuple[str, ...], ...]

    @classmethod
    @lru_cache(maxsize=65536)
    def of(cls, *names: str) -> "Text":
        each = tuple(map(words_of, names))
        words = [word for name in each for word in name]
        return cls(tuple(words if len(each) == 1 else dict.fromkeys(words))[:MOST_WORDS], each)


NOTHING = Text.of("nothing")


@dataclass(frozen=True)
class Elements:
    """The objects that are not merely parts of others, by their `indices` in the scene.

    `slots` has a row for each, with the numbers of its `texts`, field after field. `weights` says
    how much each of those counts, and is 0 for an empty slot. `facts` are its roles and states.
    `placings` say where each of its `neighbours` lies, and are 0 where it has too few.
    """

    indices: Ints
    texts: list[Text]
    slots: NDArray[np.int64]
    weights: Singles
    facts: Singles
    neighbours: NDArray[np.int64]
    placings: Singles

    @property
    def inputs(self) -> dict[str, np.ndarray]:
        names = "slots", "weights", "facts", "neighbours", "placings"
        return {name: getattr(self, name) for name in names}


def elements_of(measured: Measurements, vocabulary: Words) -> Elements:
    screen = _Screen(measured, vocabulary)
    numbers = {NOTHING: 0}
    slots = np.zeros((len(screen.indices), sum(FIELDS.values())), np.int64)
    weights = np.zeros(slots.shape, np.float32)
    neighbours = np.zeros((len(slots), NEIGHBOURS), np.int64)
    placings = np.zeros((*neighbours.shape, PLACINGS), np.float32)
    for start in range(0, len(slots), BATCH):
        rows = np.arange(start, min(start + BATCH, len(slots)))
        around = screen.surroundings(rows)
        neighbours[rows, : len(slots)], placings[rows, : len(slots)] = screen.neighbours(rows)
        for at, row in enumerate(rows.tolist()):
            fields = screen.own(row) | {name: each[at] for name, each in around.items()}
            fields["heading"] = screen.titles(row) + fields.get("heading", [])
            first = 0
            for name, most in FIELDS.items():
                for slot, (text, weight) in enumerate(fields.get(name, [])[:most], first):
                    slots[row, slot] = numbers.setdefault(text, len(numbers))
                    weights[row, slot] = weight
                first += most
    return Elements(
        screen.indices, list(numbers), slots, weights, screen.facts(), neighbours, placings
    )


class _Pairs:
    """How each of `theirs` lies from each of `mine`. The `gap` is in `unit`s."""

    def __init__(self, mine: Floats, theirs: Floats, unit: float) -> None:
        mine = mine[:, None]
        overlap = overlap_sides(mine, theirs)
        self.gap = np.hypot(*np.moveaxis(np.minimum(overlap, 0), -1, 0)) / unit
        self.closeness = 1 / (1 + self.gap / NEAR)
        self.is_level = overlap[..., 1] > np.minimum(_heights(mine), _heights(theirs)) / 2
        self.is_stacked = overlap[..., 0] > 0
        middles = (mine[..., :2] + mine[..., 2:]) / 2
        self.is_left = theirs[:, 0] + theirs[:, 2] < 2 * middles[..., 0]
        self.is_before = theirs[:, 3] <= middles[..., 1]
        self.is_after = theirs[:, 1] >= middles[..., 1]


class _Screen:
    """A *row* here is the place of a whole thing among `indices`."""

    def __init__(self, measured: Measurements, vocabulary: Words) -> None:
        self.measured, self.vocabulary = measured, vocabulary
        self.indices = np.flatnonzero(measured.wholes == np.arange(len(measured)))
        self.members: dict[int, list[int]] = {index: [index] for index in self.indices.tolist()}
        for index, whole in enumerate(measured.wholes.tolist()):
            self.members[whole] += [index] * (index != whole)
        self.role_names = np.array(measured.roles)
        self.roles = np.array([measured.fits[name] for name in measured.roles]).T
        self.kinds = np.where(
            self.roles.max(axis=1) >= NAMED, self.role_names[self.roles.argmax(axis=1)], ""
        )
        self.xyxy = measured.xyxy[self.indices]
        self.captions = [self._captions(index) for index in self.indices.tolist()]
        self.is_leaf = ~np.isin(self.kinds[self.indices], CONTAINERS)
        self.worded = np.flatnonzero(np.array(list(map(bool, self.captions)), bool) & self.is_leaf)

    def own(self, row: int) -> dict[str, list[Entry]]:
        index, vocabulary = int(self.indices[row]), self.vocabulary
        others = self.measured.other_texts[index] if self.measured.other_texts else ()
        icons = sorted(self._icons(index).items(), key=lambda pair: -pair[1])
        return {
            "caption": [(text, 1.0) for text in self.captions[row]],
            "value": [(Text.of(text), 1.0) for text in others if text.strip()],
            "icon": [(Text.of(n, *vocabulary.icons.get(n, ())), degree) for n, degree in icons],
            "role": self._roles(index),
            "within": [entry for each in self._ancestors(index) for entry in self._roles(each)[:1]],
        }

    def titles(self, row: int) -> list[Entry]:
        """That of the smallest container around it that has one."""
        texts, others = self.measured.texts, self.measured.other_texts
        for index in self._ancestors(int(self.indices[row])):
            titles = [texts[index] if texts else None, *(others[index] if others else ())]
            if title := next((each for each in titles if each and each.strip()), None):
                return [(Text.of(title), 1.0)]
        return []

    def surroundings(self, rows: Ints) -> dict[str, list[list[Entry]]]:
        """For each field that other things fill, the entries of each of these rows."""
        if not len(self.worded):
            return {}
        mine, theirs = self.xyxy[rows, None], self.xyxy[self.worded]
        pairs = _Pairs(self.xyxy[rows], theirs, self.unit)
        gap, closeness, is_level = pairs.gap, pairs.closeness, pairs.is_level
        is_other = rows[:, None] != self.worded
        in_row, in_card, in_scope, in_table = (
            holders[rows, None] == holders[self.worded] for holders in self.holders
        )
        has_row, has_card, has_scope, has_table = (holders >= 0 for holders in self.holders)
        is_above = pairs.is_before & pairs.is_stacked
        in_row &= np.where(has_row[rows, None], True, is_level & in_scope)
        heads = pairs.is_before & (theirs[:, 0] < mine[..., 0] + OUTDENT * self.unit)
        heads &= self.is_heading
        heads &= ~has_row[self.worded] & (in_scope | ~has_scope[self.worded])
        # A row or a card goes by its first words, so those are kept where there are too many.
        order = np.broadcast_to(np.arange(len(self.worded)), gap.shape)
        rise = mine[..., 1] - theirs[:, 3]
        # A table's headings may not look like ones, so its first cells count for something too.
        is_title = self.is_heading & has_row[self.worded] & has_row[rows, None]
        is_column = is_above & (is_title | in_table & has_table[rows, None])
        depth = np.where(is_title, -closeness, theirs[:, 1] - self.xyxy[:, 1].min())
        choices = {
            "row": (in_row, order, np.where(has_row[rows, None], 1.0, 0.5 + closeness / 2)),
            "near": (is_other, gap, closeness),
            "above": (is_above, gap, closeness**0.5),
            "column": (is_column, depth, np.where(is_title, 1.0, 0.5)),
            "heading": (heads, rise, np.ones(gap.shape)),
            "card": (in_card & has_card[rows, None], order, np.ones(gap.shape)),
            "left": (is_level & pairs.is_left, gap, closeness**0.5),
            "right": (is_level & ~pairs.is_left, gap, closeness**0.5),
            "below": (pairs.is_after & pairs.is_stacked, gap, closeness**0.5),
        }
        return {
            name: self._nearest(allowed & is_other, distance, weight, FIELDS[name])
            for name, (allowed, distance, weight) in choices.items()
        }

    def neighbours(self, rows: Ints) -> tuple[Ints, Floats]:
        """The nearest things to each of these rows, and where each lies."""
        pairs = _Pairs(self.xyxy[rows], self.xyxy, self.unit)
        allowed = self.is_leaf & (rows[:, None] != np.arange(len(self.xyxy)))
        chosen = _least(allowed, pairs.gap, NEIGHBOURS)
        sides = pairs.is_level, pairs.is_stacked, pairs.is_left, pairs.is_before, pairs.is_after
        placings = [
            np.take_along_axis(each, chosen, 1) for each in (allowed, pairs.closeness, *sides)
        ]
        return chosen, np.stack(placings, axis=2) * placings[0][..., None]

    def facts(self) -> Singles:
        measured, rows = self.measured, self.indices
        none = np.zeros(len(measured))
        columns: list[ArrayLike] = [measured.fits[role][rows] for role in ROLES]
        columns += [measured.columns.get(state, none)[rows] for state in STATES]
        counts = np.array([len(each[0].words) if each else 0 for each in self.captions])
        named = [sum(self._icons(index).values()) for index in rows.tolist()]
        has_value = list(map(bool, measured.other_texts or none))
        columns += [
            counts > 0,
            np.log1p(counts) / 2,
            np.minimum(named, 1),
            np.take(has_value, rows),
        ]
        return np.array(columns, np.float32).T.reshape(len(rows), FACTS)

    @cached_property
    def unit(self) -> float:
        measures = self.xyxy[self.worded] if len(self.worded) else self.xyxy
        return max(float(np.median(_heights(measures))), 1.0)

    @cached_property
    def is_heading(self) -> Mask:
        """Which of the worded things may head a section or a column."""
        indices, heights = self.indices[self.worded], _heights(self.xyxy[self.worded])
        is_plain = self.kinds[indices] == "text"
        usual = np.median(heights[is_plain]) if is_plain.any() else np.inf
        is_short = [len(self.captions[row][0].words) <= HEADING_WORDS for row in self.worded]
        is_stated = self.measured.columns["heading"][indices] >= NAMED
        return np.asarray(is_stated | is_plain & is_short & (heights > HEADING_HEIGHT * usual))

    @cached_property
    def holders(self) -> tuple[Ints, ...]:
        """Each thing's row, its card, its scope and its table, or -1. A container is its own."""
        scopes = tuple(kind for kind in CONTAINERS if kind not in ("row", "table", "toolbar"))
        lines = [[index, *self._ancestors(index)] for index in self.indices.tolist()]
        return tuple(
            np.array([next((i for i in line if self.kinds[i] in kinds), -1) for line in lines])
            for kinds in (("row",), CARDS, scopes, ("table",))
        )

    def _nearest(
        self, allowed: Mask, distance: Floats, weight: Floats, most: int
    ) -> list[list[Entry]]:
        chosen = _least(allowed, distance, most)
        weights = np.take_along_axis(weight * allowed, chosen, axis=1).tolist()
        return [
            [(self.captions[row][0], each) for row, each in zip(*pair, strict=True) if each]
            for pair in zip(self.worded[chosen].tolist(), weights, strict=True)
        ]

    def _captions(self, index: int) -> list[Text]:
        texts = self.measured.texts
        own = dict.fromkeys(texts[member] for member in self.members[index]) if texts else ()
        return [Text.of(text) for text in own if text and text.strip()]

    def _icons(self, index: int) -> dict[str, float]:
        icons: dict[str, float] = {}
        for member in self.members[index] if self.measured.icons else ():
            for name, degree in (self.measured.icons or ())[member].items():
                icons[name] = max(degree, icons.get(name, 0.0))
        return icons

    def _roles(self, index: int) -> list[Entry]:
        degrees, names = self.roles[index], self.vocabulary.roles
        best = np.argsort(-degrees, kind="stable")[: FIELDS["role"]]
        pairs = zip(self.role_names[best].tolist(), degrees[best].tolist(), strict=True)
        return [(Text.of(n, *names.get(n, ())), d) for n, d in pairs if d >= FAINTEST_ROLE]

    def _ancestors(self, index: int) -> list[int]:
        parents, found = self.measured.parents, []
        while parents is not None and (index := int(parents[index])) >= 0:
            found.append(index)
        return found


def _least(allowed: Mask, distance: Floats, most: int) -> Ints:
    return np.argsort(np.where(allowed, distance, np.inf), axis=1, kind="stable")[:, :most]


def _heights(xyxy: Floats) -> Floats:
    return xyxy[..., 3] - xyxy[..., 1]
