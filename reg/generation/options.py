"""What a speaker could truthfully add to a phrase, slot by slot, and what each addition costs.

A cost is in the listener's units: a word that costs 0.1 must raise the chance of success by 0.1.
"""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

from singleout.reg import expression as x
from singleout.reg.expression import TYPE
from singleout.reg.generation.people import colorless, is_color_kind
from singleout.reg.generation.ranks import Ranks
from singleout.reg.meaning.comparison import FRINGE
from singleout.reg.meaning.evaluator import Evaluator
from singleout.reg.meaning.reading import Reading
from singleout.reg.parsing.lexicon import normal
from singleout.reg.verdict import GOOD_FIT

# The order in which people reach for each kind of word. Colour is all but free, so it is added
# wherever it helps at all. A cost below zero means "always say it".
COSTS = {
    "type": -1.0,
    "text": -1.0,
    "color": 0.001,
    "size": 0.01,
    "tone": 0.01,
    "superlative": 0.06,
    "other": 0.08,
    "position": 0.12,
    "extreme": 0.4,
    "line": 0.35,
    "ordinal": 0.62,
    "relation": 0.95,
}
COST_PER_RANK = 0.08
# "The darkest small dot" takes a second look if some large one is darker.
NESTED_COST = 0.15
# For what a person would say only as a last resort.
AWKWARD_COST = 1.0
# People say "the dark blue one", not "the dark one", unless it is grey.
BARE_TONE_COST, HUED_CHROMA = 0.1, 0.15
# Circles are dots when there are this many, each with less than this share of the picture's side.
DOTS, DOT_EXTENT = 4, 0.06
# A speaker wants a word to be clearly true, not just more true than false.
CLEARLY_TRUE = 0.6
# Even "the bluest" must be a little blue.
A_LITTLE = 0.15
SIDES = ("left", "right", "top", "bottom")
# What a widget is for says more than its outline, unless it is only some text or a picture.
ROLE_BONUS, VAGUE_ROLES = 0.45, ("text", "icon")
SURE_ROLE, ICON_SHARE = 0.65, 0.8
# Rows and columns are easy to count only in a grid with few gaps.
GRID_FILL = 0.7
# A colour costs this much more for each unit by which its degree falls short of typical.
COST_OF_ATYPICAL, TYPICAL_DEGREE = 0.1, 0.9
# Counting further than this is no harder.
HARDEST_RANK = 10


class Option(NamedTuple):
    """A part that is not `decisive` fits some rival as well, so it cannot end the phrase."""

    part: x.Expression
    cost: float
    decisive: bool = True


class Slot(NamedTuple):
    """One place in a phrase. `kind` is what `avoid` calls it; no option costs under `floor`.

    The slot is useless unless the class varies in `scales`, if that names a kind of term.
    """

    kind: str
    floor: float
    options: Callable[[Reading, int], Iterator[Option]]
    scales: str | None = None

    @property
    def is_place(self) -> bool:
        return self.kind in ("position", "relation")


class Options:
    """The slots of a scene, in the order in which they are filled."""

    def __init__(self, evaluator: Evaluator, costs: Mapping[str, float] | None = None) -> None:
        self._evaluator, self._domain = evaluator, evaluator.domain
        self.costs = COSTS | {normal(name): cost for name, cost in (costs or {}).items()}
        known = [*COSTS, *self._domain.vocabulary.other_kinds]
        for name, cost in self.costs.items():
            if not math.isfinite(cost) or (name not in known and self._domain.layout is not None):
                raise ValueError(f"costs needs numbers for {', '.join(known)}; got {name}={cost}")
        self.ranks = Ranks(evaluator)
        self._terms = self.ranks.terms

    @cached_property
    def slots(self) -> list[Slot]:
        cost = self.costs
        if self._domain.layout is None:
            names = dict.fromkeys(name for name, _ in self._domain.attributes)
            slots = [
                Slot(normal(n), self.attribute_cost(n), partial(self._stated, n)) for n in names
            ]
            return sorted(map(self._sparing_people, slots), key=lambda slot: slot.floor)
        slots = [
            Slot("text", cost["text"], self._names, "text"),
            Slot("type", cost["type"], self._nouns),
            Slot("color", cost["color"], self._colors, "color"),
            Slot("color", cost["tone"], partial(self._words, "tone"), "tone"),
            Slot("size", cost["size"], partial(self._words, "size"), "size"),
            *(
                Slot(kind, cost.get(kind, cost["other"]), partial(self._qualities, kind))
                for kind in self._domain.vocabulary.other_kinds
            ),
            Slot("position", cost["position"], partial(self._words, "position"), "position"),
            Slot("position", cost["line"], partial(self._line, "top", "bottom"), "position"),
            Slot("position", cost["line"], partial(self._line, "left", "right"), "position"),
        ]
        return list(map(self._sparing_people, slots))

    @cached_property
    def selectors(self) -> list[Slot]:
        """Slots that close a phrase: at most one is filled."""
        prices = dict.fromkeys(["size", "tone", "color"], self.costs["superlative"])
        prices["position"] = self.costs["extreme"]
        slots = [
            Slot(kind.replace("tone", "color"), price, partial(self._extremes, kind, price), kind)
            for kind, price in prices.items()
            if self._domain.layout is not None
        ]
        return list(map(self._sparing_people, slots))

    def spares(self, slot: Slot, objects: Iterable[int]) -> bool:
        """Whether the slot's words must not be said of these objects."""
        return is_color_kind(slot.kind) and any(self._people[index] for index in objects)

    @cached_property
    def _people(self) -> list[bool]:
        return list(colorless(self._evaluator))

    def _sparing_people(self, slot: Slot) -> Slot:
        def options(reading: Reading, target: int) -> Iterator[Option]:
            return iter(()) if self._people[target] else slot.options(reading, target)

        return slot._replace(options=options) if is_color_kind(slot.kind) else slot

    def attribute_cost(self, name: str) -> float:
        """A stated attribute's cost. People put off numbers and places, as they do in pictures."""
        numbered = any(value.isdigit() for own, value in self._domain.attributes if own == name)
        place = numbered or normal(name) == "location"
        return self.costs.get(normal(name), self.costs["position" if place else "other"])

    def _stated(self, attribute: str, _: Reading, target: int) -> Iterator[Option]:
        for (name, value), degrees in self._domain.attributes.items():
            if name == attribute and degrees[target] >= GOOD_FIT:
                yield Option(x.Attribute(name, value), self.attribute_cost(name))

    @cached_property
    def _best_nouns(self) -> list[str | None]:
        """Each object's label or best class; what a widget is for says more than its outline."""
        names = [name for name in self._domain.fits if name != "shape"]
        table = np.array([np.zeros(self._domain.count), *(self._domain.fits[n] for n in names)])
        roles = self._domain.vocabulary.roles.keys() - VAGUE_ROLES
        bonus = np.array([0.0, *(ROLE_BONUS * (name in roles) for name in names)])[:, None]
        # A role that only just fits is a fallback for listeners, as "button" is for a bare icon.
        sure = table >= np.where(bonus > 0, SURE_ROLE, GOOD_FIT)
        if "badge" in names and self._domain.texts:  # one with no words is an icon
            sure[1 + names.index("badge")] &= np.array(list(map(bool, self._domain.texts)))
        if "icon" in names:
            bonus[1 + names.index("icon")] = ROLE_BONUS * ICON_SHARE
        best = np.where(sure, table + bonus, 0.0).argmax(axis=0).tolist()
        labels = self._domain.labels or [None] * self._domain.count
        if "dot" in self._domain.vocabulary.shapes.get("circle", ()) and "circle" in names:
            extents = self._domain.columns["extent"][self._domain.fits["circle"] >= GOOD_FIT]
            if len(extents) >= DOTS and extents.max() < DOT_EXTENT:
                names[names.index("circle")] = "dot"
        return [
            label or (names[i - 1] if i else None) for label, i in zip(labels, best, strict=True)
        ]

    def _nouns(self, reading: Reading, target: int) -> Iterator[Option]:
        if (noun := self._best_nouns[target]) and not any(map(x.is_noun, reading.phrase)):
            yield Option(x.Noun(noun), self.costs[TYPE])

    def _names(self, _: Reading, target: int) -> Iterator[Option]:
        """Of the names that are true of it, the first that leaves the fewest rivals."""
        best: tuple[int, x.Described] | None = None
        for words in self._domain.names(target):
            part = x.Described(words, None if words.endswith('"') else "thing")
            degrees = self._evaluator.read((part,)).degrees
            rivals = int(np.count_nonzero(degrees >= FRINGE * degrees[target]))
            if degrees[target] >= GOOD_FIT and (best is None or rivals < best[0]):
                best = rivals, part
            if best and best[0] == 1:
                break
        if best:
            yield Option(best[1], self.costs["text"])

    def said(self, reading: Reading) -> dict[str, str]:
        """Each plain word of the phrase so far, with its kind."""
        term = self._domain.term
        return {p.name: term(p.name).kind for p in reading.phrase if isinstance(p, x.Word)}

    def _colors(self, reading: Reading, target: int) -> Iterator[Option]:
        if "color" not in self.said(reading).values():
            for name, degree in self.ranks.colors(target, CLEARLY_TRUE):
                extra = (self._terms[name].cost or 0.0) + COST_OF_ATYPICAL * max(
                    TYPICAL_DEGREE - degree, 0
                )
                yield Option(x.Word(name), self.costs["color"] + extra)

    def _qualities(self, kind: str, _: Reading, target: int) -> Iterator[Option]:
        """The words of a kind that the vocabulary has added."""
        for name, term in self._terms.items():
            if term.kind == kind and self._evaluator.absolute(name)[target] >= CLEARLY_TRUE:
                price = self.costs.get(kind, self.costs["other"])
                yield Option(x.Word(name), price + (term.cost or 0.0))

    def _words(self, kind: str, reading: Reading, target: int) -> Iterator[Option]:
        """Words of this kind; people reach for the one in which the target stands out most."""
        said = self.said(reading)
        ranks = [s for s in self.ranks.of(kind, reading, target) if s.behind > s.ahead]
        if kind == "tone":
            # "Dark" before "green" would be heard as the name "dark green".
            known = self._domain.vocabulary.terms
            ranks = [
                s
                for s in ranks
                if not any(_is_shade(word) or f"{s.name} {word}" in known for word in said)
            ]
        ranks.sort(key=lambda s: -s.margin)
        for rank, (name, ahead, level, _, _) in enumerate(ranks):
            cost = self._price(self.costs[kind], name, said, target) + AWKWARD_COST * (rank > 0)
            yield Option(x.Word(name), cost, decisive=not (ahead or level))

    def _price(self, base: float, name: str, said: Mapping[str, str], target: int) -> float:
        term, columns = self._terms[name], self._domain.columns
        nameless = term.kind == "tone" and "color" not in said.values()
        hued = nameless and columns["chroma"][target] > HUED_CHROMA
        return base + (term.cost or 0.0) + BARE_TONE_COST * hued

    def _line(self, first: str, last: str, reading: Reading, target: int) -> Iterator[Option]:
        if "position" in self.said(reading).values():
            return
        (columns, upright), (rows, level) = (
            self._evaluator.lines(axis, reading) for axis in (0, 1)
        )
        if not (level if first == "top" else upright):
            return
        numbers = rows if first == "top" else columns
        number, count = int(numbers[target]), int(numbers.max())
        cells = rows.max() * columns.max()
        filled = upright and level and np.count_nonzero(numbers) >= GRID_FILL * cells
        if number and count > 1:
            line = x.Line(last, 1) if number == count else x.Line(first, number)
            yield Option(line, self.costs["line"] + (0 if filled else AWKWARD_COST / 2))

    def _extremes(self, kind: str, price: float, reading: Reading, target: int) -> Iterator[Option]:
        said = self.said(reading)
        kinds = {*said.values()}
        # Nobody says "the smallest large one" or "the dullest bright purple".
        if kind in kinds & {"size", "tone"} or (kind == "color" and "tone" in kinds):
            return
        for name, ahead, level, behind, _ in self.ranks.of(kind, reading, target):
            term = self._terms[name]
            if level or ahead > behind or " " in name or name in said or term.scaled_by_class:
                continue
            least = A_LITTLE if "color" in kinds else GOOD_FIT
            if kind == "color" and self._evaluator.absolute(name)[target] < least:
                continue
            if ahead == 0:
                nested = "position" in kinds or self._is_outdone(kind, name, reading, target)
                awkward = kind == "position" and "middle" in said
                extra = NESTED_COST * nested + AWKWARD_COST * awkward
                yield Option(x.Extreme(name), self._price(price + extra, name, said, target))
            elif name in SIDES or (ahead == 1 and kind != "color"):
                cost = self.costs["ordinal"] + COST_PER_RANK * min(ahead, HARDEST_RANK)
                # It is hard to count through a class as vague as "the large ones".
                cost += AWKWARD_COST * bool(kinds - {"color"})
                yield Option(x.Extreme(name, ahead + 1), cost)

    def _is_outdone(self, kind: str, name: str, reading: Reading, target: int) -> bool:
        """Whether another object that the noun admits has more of a quality."""
        overall = self.ranks.of(kind, reading.up_to(x.ABSOLUTE), target)
        return kind != "position" and any(s.ahead for s in overall if s.name == name)


def _is_shade(name: str) -> bool:
    """Whether a colour's name gives its tone already."""
    return " " in name or name in ("black", "white")
