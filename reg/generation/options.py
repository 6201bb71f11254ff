"""What a speaker could truthfully add to a phrase, slot by slot, and what each addition costs."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

from singleout.reg import expression as x
from singleout.reg.expression import TYPE
from singleout.reg.generation.costs import AWKWARD_COST, Costs
from singleout.reg.generation.naming import Naming
from singleout.reg.generation.people import colorless, is_color_kind
from singleout.reg.generation.ranks import Rank, Ranks
from singleout.reg.meaning.evaluator import Evaluator
from singleout.reg.meaning.reading import Reading
from singleout.reg.parsing.lexicon import normal
from singleout.reg.verdict import GOOD_FIT

COST_PER_RANK = 0.08
# "The darkest small dot" takes a second look if some large one is darker.
NESTED_COST = 0.15
# People say "the dark blue one", not "the dark one", unless it is grey.
BARE_TONE_COST, HUED_CHROMA = 0.1, 0.15
# A speaker wants a word to be clearly true, not just more true than false.
CLEARLY_TRUE = 0.6
# Even "the bluest" must be a little blue.
A_LITTLE = 0.15
# "On the left" is first sought on the picture's left, so a thing must fit it this well alone.
THEREABOUTS = 0.25
SIDES = ("left", "right", "top", "bottom")
# Rows and columns are easy to count only in a grid with few gaps. Real things need a large one.
GRID_FILL, SMALLEST_GRID = 0.7, 9
# A colour costs this much more for each unit by which its degree falls short of typical.
COST_OF_ATYPICAL, TYPICAL_DEGREE = 0.1, 0.9
# People count this far along real things.
COUNTED = 5
# In just-noticeable steps: twice the side, a fifth of the picture nearer, or an eighth higher.
FAR_AHEAD = 18.0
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
        self.costs, self._naming = Costs(self._domain, costs), Naming(evaluator)
        self.ranks = Ranks(evaluator, self.costs)
        self._terms, self._of_kind = self.ranks.terms, defaultdict[str, list[str]](list)
        for name, term in self._terms.items():
            self._of_kind[term.kind].append(name)

    @cached_property
    def plain(self) -> list[Slot]:
        """What a thing is and how it looks, whatever else is there."""
        cost, domain = self.costs, self._domain
        if domain.layout is None:
            names = dict.fromkeys(name for name, _ in domain.attributes)
            slots = [Slot(normal(n), cost.of_attribute(n), partial(self._stated, n)) for n in names]
            return sorted(map(self._sparing_people, slots), key=lambda slot: slot.floor)
        slots = [
            Slot("text", cost["text"], self._captions, "text"),
            Slot("type", cost["type"], self._nouns),
        ]
        if not domain.takes_names:
            slots.append(Slot("color", cost["color"], self._colors, "color"))
        else:
            slots.append(Slot("color", cost["color"], partial(self._looks, "color")))
            slots.append(Slot("look", cost["look"], partial(self._looks, "look")))
        clothes = [Slot("color", cost["look"], self._clothes)] if domain.has_things else []
        return [*map(self._sparing_people, slots), *clothes]

    @cached_property
    def slots(self) -> list[Slot]:
        cost = self.costs
        if self._domain.layout is None:
            return self.plain
        slots = [
            Slot("color", cost["tone"], partial(self._words, "tone"), "tone"),
            Slot("size", cost["size"], partial(self._words, "size"), "size"),
            *(
                Slot(kind, cost[kind], partial(self._qualities, kind))
                for kind in self._domain.vocabulary.other_kinds
            ),
            Slot("position", cost["position"], partial(self._words, "position"), "position"),
            Slot("position", cost["line"], partial(self._line, "top", "bottom"), "position"),
            Slot("position", cost["line"], partial(self._line, "left", "right"), "position"),
        ]
        return [*self.plain, *map(self._sparing_people, slots)]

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

    def _stated(self, attribute: str, _: Reading, target: int) -> Iterator[Option]:
        for (name, value), degrees in self._domain.attributes.items():
            if name == attribute and degrees[target] >= GOOD_FIT:
                yield Option(x.Attribute(name, value), self.costs.of_attribute(name))

    def _nouns(self, reading: Reading, target: int) -> Iterator[Option]:
        if not any(map(x.is_noun, reading.phrase)) and (noun := self._naming.noun(target)):
            yield Option(noun, self.costs[TYPE])

    def _captions(self, _: Reading, target: int) -> Iterator[Option]:
        if caption := self._naming.caption(target):
            yield Option(caption, self.costs["text"])

    def _looks(self, kind: str, reading: Reading, target: int) -> Iterator[Option]:
        family = "worn" if self._people[target] and kind == "look" else kind
        for look in self._naming.looks(family, reading, target):
            yield Option(look, self.costs["color" if kind == "color" else "look"])

    def _clothes(self, reading: Reading, target: int) -> Iterator[Option]:
        if not self._people[target] or not self._has_figure(target):
            return
        if self._domain.takes_names:
            yield from self._looks("clothes", reading, target)
        elif self._domain.palette is not None:
            for worn in self._naming.clothes(reading, target):
                yield Option(worn, self.costs["look"])

    def _has_figure(self, target: int) -> bool:
        """Whether it is a whole person, and no face or hand."""
        label = self._domain.labels[target] if self._domain.labels else None
        return label in self._domain.labels_for("person")

    def said(self, reading: Reading) -> dict[str, str]:
        """Each plain word of the phrase so far, with its kind."""
        term = self._domain.term
        return {p.name: term(p.name).kind for p in reading.phrase if isinstance(p, x.Word)}

    def _colors(self, reading: Reading, target: int) -> Iterator[Option]:
        if "color" not in self.said(reading).values():
            for name, degree in self.ranks.colors(target, CLEARLY_TRUE):
                own = self.costs.of_term(name)
                # The light leaves a real thing's shade in doubt, so it gets only plain names.
                if self._domain.has_things and (
                    own or not self._naming.is_plainly(name, reading, target)
                ):
                    continue
                atypical = COST_OF_ATYPICAL * max(TYPICAL_DEGREE - degree, 0)
                yield Option(x.Word(name), self.costs["color"] + own + atypical)

    def _qualities(self, kind: str, _: Reading, target: int) -> Iterator[Option]:
        """The words of a kind that the vocabulary has added."""
        for name in self._of_kind[kind]:
            if self._evaluator.absolute(name).item(target) >= CLEARLY_TRUE:
                yield Option(x.Word(name), self.costs[kind] + self.costs.of_term(name))

    def _words(self, kind: str, reading: Reading, target: int) -> Iterator[Option]:
        """Words of this kind; people reach for the one in which the target stands out most."""
        if (
            kind == "tone" and not self._domain.has_shapes
        ):  # it may be in shade, or under the pointer
            return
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
        if kind == "position" and self._domain.has_things:  # some things may have no box
            fits = {s: self._evaluator.absolute(s.name) for s in ranks if self._terms[s.name].when}
            ranks = [s for s in fits if fits[s][target] >= THEREABOUTS]
        ranks.sort(key=lambda s: -s.margin)
        for rank, (name, ahead, level, _, _) in enumerate(filter(self._is_evident, ranks)):
            cost = self._price(self.costs[kind], name, said, target)
            cost += AWKWARD_COST * (
                rank > 0 and self._domain.has_shapes
            )  # others' costs are learned
            yield Option(x.Word(name), cost, decisive=not (ahead or level))

    def _is_evident(self, rank: Rank) -> bool:
        """A box only hints at a real thing's size, distance and height, so it must lead by far."""
        if not self._domain.has_things or "depth" in self._domain.columns:
            return True
        scale = self._terms[rank.name].scale
        return "x" in scale or "offset_among" in scale or rank.margin >= FAR_AHEAD

    def _price(self, base: float, name: str, said: Mapping[str, str], target: int) -> float:
        term, columns = self._terms[name], self._domain.columns
        nameless = term.kind == "tone" and "color" not in said.values()
        hued = nameless and columns["chroma"][target] > HUED_CHROMA
        return base + self.costs.of_term(name) + BARE_TONE_COST * hued

    def _line(self, first: str, last: str, reading: Reading, target: int) -> Iterator[Option]:
        if "position" in self.said(reading).values() or not self._domain.can_order:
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
        is_grid = filled and cells >= SMALLEST_GRID
        if number and count > 1 and (is_grid or not self._domain.has_things):
            line = x.Line(last, 1) if number == count else x.Line(first, number)
            yield Option(line, self.costs["line"] + (0 if filled else AWKWARD_COST / 2))

    def _extremes(self, kind: str, price: float, reading: Reading, target: int) -> Iterator[Option]:
        said = self.said(reading)
        kinds = {*said.values()}
        # Nobody says "the smallest large one" or "the dullest bright purple".
        if kind in kinds & {"size", "tone"} or (kind == "color" and "tone" in kinds):
            return
        ranks = self.ranks.of(kind, reading, target)
        for name, ahead, level, behind, _ in (r for r in ranks if r.ahead or self._is_evident(r)):
            if level or ahead > behind or not self._can_rank(name, ahead, said, target):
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

    def _can_rank(self, name: str, ahead: int, said: Mapping[str, str], target: int) -> bool:
        term, domain = self._terms[name], self._domain
        if " " in name or name in said or term.scaled_by_class or (ahead and not domain.can_order):
            return False
        if not domain.has_shapes:
            return bool(term.scale) and self._ranks_things(name, ahead, said)
        if term.kind != "color":
            return bool(term.scale)
        least = A_LITTLE if "color" in said.values() else GOOD_FIT
        return bool(self._evaluator.absolute(name)[target] >= least)

    def _ranks_things(self, name: str, ahead: int, said: Mapping[str, str]) -> bool:
        """They are ranked by size or place, counted from a side, and placed once in each way."""
        term, words = self._terms[name], {word for each in said for word in each.split()}
        if term.kind == "size":
            return not ahead
        is_guessed = "base" in term.scale  # "farthest" by the foot of a box, with no depth
        is_counted = name in SIDES and (ahead < COUNTED or not self._domain.has_things)
        return (
            term.kind == "position"
            and not is_guessed
            and name not in words
            and (not ahead or is_counted)
        )

    def _is_outdone(self, kind: str, name: str, reading: Reading, target: int) -> bool:
        """Whether another object that the noun admits has more of a quality."""
        overall = self.ranks.of(kind, reading.up_to(x.ABSOLUTE), target)
        return kind != "position" and any(s.ahead for s in overall if s.name == name)


def is_said_twice(part: x.Expression, others: Iterable[x.Expression]) -> bool:
    """Whether a tone is in a colour's name already, as in "bright bright red"."""
    names = (each.name for each in others if isinstance(each, x.Word))
    return isinstance(part, x.Word) and any(name.startswith(f"{part.name} ") for name in names)


def _is_shade(name: str) -> bool:
    """Whether a colour's name gives its tone already."""
    return " " in name or name in ("black", "white")
