"""What a speaker could truthfully add to a phrase, slot by slot, and what each addition costs.

A cost is in the listener's units: a word that costs 0.1 must raise the chance of success by 10%.
"""

import math
from collections.abc import Callable, Iterator, Mapping
from functools import cached_property
from typing import NamedTuple

import numpy as np

from singleout.fuzzy.membership import Floats
from singleout.reg import expression as x
from singleout.reg.evaluator import Evaluator, Reading
from singleout.reg.lexicon import TYPE, normal
from singleout.reg.verdict import GOOD_FIT

# The order in which people reach for each kind of word. Colour is all but free, so it is added
# wherever it helps at all. A cost below zero means "always say it".
COSTS = {
    "type": -1.0,
    "text": 0.001,
    "color": 0.004,
    "size": 0.08,
    "tone": 0.08,
    "superlative": 0.12,
    "other": 0.15,
    "position": 0.3,
    "extreme": 0.38,
    "line": 0.45,
    "ordinal": 0.55,
    "relation": 0.6,
}
COST_PER_RANK = 0.03
# A speaker wants a word to be clearly true, not just more true than false.
CLEARLY_TRUE = 0.6
# Even "the bluest" must be a little blue.
A_LITTLE = 0.15
SIDES = ("left", "right", "top", "bottom")
LONGEST_CAPTION = 60


class Option(NamedTuple):
    part: x.Expression
    cost: float


class Slot(NamedTuple):
    """One place in a phrase. `kind` is what `avoid` calls it; no option costs under `floor`."""

    kind: str
    floor: float
    options: Callable[[Reading, int], Iterator[Option]]


class Standing(NamedTuple):
    """How many of the class are ahead of the target on a scale, level with it, and behind it."""

    ahead: int
    level: int
    behind: int


class Options:
    """The slots of a scene, in the order in which their parts are evaluated."""

    def __init__(self, evaluator: Evaluator, costs: Mapping[str, float] | None = None) -> None:
        self._evaluator, self._domain = evaluator, evaluator.domain
        self.costs = COSTS | {normal(name): cost for name, cost in (costs or {}).items()}
        known = {*COSTS, *(normal(name) for name, _ in self._domain.attributes)}
        for name, cost in self.costs.items():
            if not math.isfinite(cost) or (name not in known and self._domain.layout is not None):
                raise ValueError(f"costs needs numbers for {', '.join(COSTS)}; got {name}={cost}")
        self._standings: tuple[Reading, int, dict[str, Standing]] | None = None
        terms = self._domain.vocabulary.terms.items()
        self._sayable = {
            name: term
            for name, term in terms
            if term.cost is not None and self._domain.can_check(name)
        }

    @cached_property
    def slots(self) -> list[Slot]:
        cost = self.costs
        if self._domain.layout is None:
            names = dict.fromkeys(name for name, _ in self._domain.attributes)
            ordered = sorted(names, key=lambda name: self.attribute_cost(name))
            return [Slot(normal(n), self.attribute_cost(n), self._stated(n)) for n in ordered]
        return [
            Slot("type", cost["type"], self._nouns),
            Slot("text", cost["text"], self._captions),
            Slot("color", cost["color"], self._colors),
            Slot("color", cost["tone"], self._words("tone")),
            Slot("size", cost["size"], self._words("size")),
            Slot("position", cost["position"], self._words("position")),
            Slot("position", cost["line"], self._lines("top", "bottom", axis=1)),
            Slot("position", cost["line"], self._lines("left", "right", axis=0)),
        ]

    @cached_property
    def selectors(self) -> list[Slot]:
        """Slots that close a phrase: at most one is filled."""
        if self._domain.layout is None:
            return []
        cost = self.costs
        return [
            Slot("size", cost["superlative"], self._extremes(("size",), "superlative")),
            Slot("color", cost["superlative"], self._extremes(("tone", "color"), "superlative")),
            Slot("position", cost["extreme"], self._extremes(("position",), "extreme")),
        ]

    def attribute_cost(self, name: str) -> float:
        return self.costs.get(normal(name), self.costs["other"])

    def _stated(self, attribute: str) -> Callable[[Reading, int], Iterator[Option]]:
        def options(_: Reading, target: int) -> Iterator[Option]:
            for (name, value), degrees in self._domain.attributes.items():
                if name == attribute and degrees[target] >= GOOD_FIT:
                    yield Option(x.Attribute(name, value), self.attribute_cost(name))

        return options

    @cached_property
    def _fits(self) -> tuple[list[str], Floats]:
        names = list(self._domain.fits)
        # What a widget is for says more than its outline does.
        roles = [0.45 * (name in ("button", "field", "letter", "digit")) for name in names]
        table = np.array([self._domain.fits[name] for name in names])
        return names, np.where(table >= GOOD_FIT, table + np.array(roles)[:, None], 0.0)

    def _nouns(self, _: Reading, target: int) -> Iterator[Option]:
        if self._domain.labels and (label := self._domain.labels[target]):
            yield Option(x.Noun(label), self.costs[TYPE])
        elif self._domain.fits:
            names, table = self._fits
            known = [i for i in np.argsort(-table[:, target])[:2] if names[i] != "shape"]
            if table[known[0], target]:
                yield Option(x.Noun(names[known[0]]), self.costs[TYPE])

    def _captions(self, _: Reading, target: int) -> Iterator[Option]:
        text = self._domain.texts[target] if self._domain.texts else None
        if text and len(text) <= LONGEST_CAPTION and not ('"' in text and "'" in text):
            yield Option(x.Caption(" ".join(text.split())), self.costs["text"])

    @cached_property
    def _color_table(self) -> tuple[list[str], Floats]:
        names = [name for name, term in self._sayable.items() if term.kind == "color"]
        table = np.array([self._evaluator.absolute(name) for name in names])
        return names, table.reshape(len(names), self._domain.count)

    def _colors(self, _: Reading, target: int) -> Iterator[Option]:
        names, table = self._color_table
        for name, degree in zip(names, table[:, target].tolist(), strict=True):
            if degree >= CLEARLY_TRUE:
                doubt = 0.1 * (1 - degree)
                extra = self._sayable[name].cost or 0.0
                yield Option(x.Word(name), self.costs["color"] + extra + doubt)

    def _words(self, kind: str) -> Callable[[Reading, int], Iterator[Option]]:
        terms = {name: term for name, term in self._sayable.items() if term.kind == kind}

        def options(reading: Reading, target: int) -> Iterator[Option]:
            said = [part.name for part in reading.phrase if isinstance(part, x.Word)]
            standings = self._standing(reading, target)
            for name, term in terms.items():
                # "Dark" before "green" would be heard as the name "dark green".
                fused = (f"{name} {word}" in self._domain.vocabulary.terms for word in said)
                if kind == "tone" and (any(fused) or any(" " in word for word in said)):
                    continue
                standing = standings.get(name)
                if standing is None or standing.behind > standing.ahead:
                    yield Option(x.Word(name), self.costs[kind] + (term.cost or 0.0))

        return options

    def _lines(
        self, first: str, last: str, *, axis: int
    ) -> Callable[[Reading, int], Iterator[Option]]:
        def options(reading: Reading, target: int) -> Iterator[Option]:
            numbers, neat = self._evaluator.lines(axis, reading)
            number, count = int(numbers[target]), int(numbers.max())
            if neat and number and count > 1:
                line = x.Line(last, 1) if number == count else x.Line(first, number)
                yield Option(line, self.costs["line"])

        return options

    def _extremes(
        self, kinds: tuple[str, ...], priced_as: str
    ) -> Callable[[Reading, int], Iterator[Option]]:
        def options(reading: Reading, target: int) -> Iterator[Option]:
            said = [part.name for part in reading.phrase if isinstance(part, x.Word)]
            taken = {self._domain.term(name).kind for name in said} - {"color", "position"}
            for name, (ahead, level, behind) in self._standing(reading, target).items():
                term = self._sayable[name]
                if term.kind not in kinds or level or not behind or ahead > behind or " " in name:
                    continue
                if term.kind in taken or name in said or name == "middle":
                    continue
                if term.kind == "color" and self._evaluator.absolute(name)[target] < A_LITTLE:
                    continue
                if ahead == 0:
                    yield Option(x.Extreme(name), self.costs[priced_as] + (term.cost or 0.0))
                elif name in SIDES or (ahead == 1 and term.kind != "color"):
                    cost = self.costs["ordinal"] + COST_PER_RANK * ahead
                    yield Option(x.Extreme(name, ahead + 1), cost)

        return options

    @cached_property
    def _scales(self) -> tuple[list[str], Floats]:
        names = [
            name
            for name, term in self._sayable.items()
            if (term.scale and not any(column.endswith("_among") for column in term.scale))
            or (term.kind == "color" and term.cost == 0)
        ]
        table = np.array([self._evaluator.levels(name) for name in names])
        return names, table.reshape(len(names), self._domain.count)

    def _standing(self, reading: Reading, target: int) -> dict[str, Standing]:
        last = self._standings
        if last is None or last[0] is not reading or last[1] != target:
            names, table = self._scales
            leads = table[:, reading.rivals.core] - table[:, target, None]
            ahead, behind = (leads > 1).sum(axis=1).tolist(), (leads < -1).sum(axis=1).tolist()
            others = len(reading.rivals.core) - 1
            counts = zip(names, ahead, behind, strict=True)
            last = reading, target, {n: Standing(a, others - a - b, b) for n, a, b in counts}
            self._standings = last
        return last[2]
