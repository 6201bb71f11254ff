"""Where each object stands in its class, on every scale that a speaker may use."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from singleout.fuzzy.membership import Floats
from singleout.reg import expression as x
from singleout.reg.generation.costs import Costs
from singleout.reg.meaning.evaluator import Evaluator
from singleout.reg.meaning.reading import Reading

# Far from a colour, its tails still slope, but nobody would call one object more of it.
TRACE = 0.02
# A shade is considered only for an object that fits its plain name this well.
TRACE_OF_HUE = 0.3
MOST_CLASSES = 512
Ladder = tuple[str, Floats, list[float]]


class Rank(NamedTuple):
    """How many of the class are ahead of the target on a scale, level with it, and behind it.

    `margin` is its lead, in steps, over the foremost of the others.
    """

    name: str
    ahead: int
    level: int
    behind: int
    margin: float


class Ranks:
    def __init__(self, evaluator: Evaluator, costs: Costs) -> None:
        self._evaluator, domain = evaluator, evaluator.domain
        sayable = filter(domain.can_check, filter(costs.can_say, domain.vocabulary.terms))
        self.terms = {name: domain.term(name) for name in sayable}
        if "hue" in domain.columns:
            _ = evaluator.plain_colors
        self._ladders: dict[tuple[str, Reading], list[Ladder]] = {}

    def colors(self, target: int, least: float) -> Iterator[tuple[str, float]]:
        """The colour names that fit the target at least this well."""
        absolute = self._evaluator.absolute
        for hue, shades in self._shades.items():
            if absolute(hue).item(target) >= TRACE_OF_HUE:
                for name in shades:
                    if (degree := absolute(name).item(target)) >= least:
                        yield name, degree

    def varies(self, kind: str, reading: Reading) -> bool:
        """Whether the class differs noticeably in some term of this kind."""
        if kind == "text":
            return self._evaluator.domain.texts is not None
        return kind == "position" or bool(self._ladder(kind, reading))

    def of(self, kind: str, reading: Reading, target: int) -> Iterator[Rank]:
        for name, levels, rungs in self._ladder(kind, reading):
            own = levels.item(target)
            ahead, behind = len(rungs) - bisect_right(rungs, own + 1), bisect_left(rungs, own - 1)
            level = max(len(rungs) - 1 - ahead - behind, 0)
            yield Rank(name, ahead, level, behind, own - rungs[-1 - (own == rungs[-1])])

    @cached_property
    def _shades(self) -> dict[str, list[str]]:
        """The colour names, with those like "dark red" under the plain name that they refine."""
        shades = defaultdict(list)
        for name, term in self.terms.items():
            if term.kind == "color":
                last = name.rpartition(" ")[2]
                shades[last if last in self.terms else name].append(name)
        return shades

    @cached_property
    def _scales(self) -> dict[str, tuple[list[str], Floats, list[str]]]:
        """By kind: the fixed scales' names and table, and the scales that depend on the class."""
        scales = {}
        for kind in "color", "tone", "size", "position":
            own = {n: t for n, t in self.terms.items() if t.kind == kind}
            names = [
                n for n, t in own.items() if not (t.scaled_by_class or (kind == "color" and t.cost))
            ]
            table = np.array([self._evaluator.levels(name) for name in names])
            table = table.reshape(len(names), self._evaluator.domain.count)
            if kind == "color":
                floors = [[own[name].acuity * np.log(TRACE)] for name in names]
                table = np.maximum(table, np.reshape(floors, (-1, 1)))
            scales[kind] = names, table, [name for name, t in own.items() if t.scaled_by_class]
        return scales

    def _ladder(self, kind: str, reading: Reading) -> list[Ladder]:
        """Each scale on which the class differs: all levels, and the members' in order."""
        ladder = self._ladders.get((kind, reading)) if len(reading.rivals.core) > 1 else []
        if ladder is None:
            (names, table, by_class), core = self._scales[kind], reading.rivals.core
            # The middle of a class exists only from three members up.
            if by_class and len((kin := reading.up_to(x.RELATIVE)).rivals.core) > 2:
                names = names + by_class
                table = np.concatenate([table, [self._evaluator.levels(n, kin) for n in by_class]])
            levels = table.take(core, axis=1)
            levels.sort()
            rows = enumerate(levels.tolist())
            ladder = [(names[i], table[i], rungs) for i, rungs in rows if rungs[-1] - rungs[0] > 1]
            if len(self._ladders) > MOST_CLASSES:
                self._ladders = {}
            self._ladders[kind, reading] = ladder
        return ladder
