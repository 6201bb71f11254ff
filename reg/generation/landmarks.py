"""The ways to place an object by another."""

import math
from collections.abc import Callable, Iterator
from itertools import islice
from typing import Protocol

import numpy as np

from singleout.reg import expression as x
from singleout.reg.generation.costs import Costs
from singleout.reg.generation.options import Option
from singleout.reg.meaning.evaluator import Evaluator
from singleout.reg.meaning.pairs import Pairs
from singleout.reg.meaning.reading import Reading
from singleout.reg.verdict import GOOD_FIT

LANDMARKS = 3
EXTRA_WORD = 0.03
# A landmark's own phrase may cost this much.
SIMPLE = 0.13
PLAIN_RELATIONS = ("left of", "right of", "above", "below", "inside")
# Of everyday things, so many of the nearest are tried. One is noticed if it has this share of the
# picture's side, and it is held if this much of its box is in its holder's.
NEAREST_THINGS, NOTICEABLE, HELD = 8, 0.04, 0.5


class Named(Protocol):
    @property
    def loss(self) -> float: ...
    @property
    def phrase(self) -> x.Phrase: ...
    @property
    def works(self) -> bool: ...


class Landmarks:
    """`name` describes one within a cost, and with no word of some kinds."""

    def __init__(
        self,
        evaluator: Evaluator,
        costs: Costs,
        name: Callable[[int, frozenset[str], float], Named],
    ) -> None:
        self._domain, self._costs, self._name = evaluator.domain, costs, name
        self._is_there = evaluator.read(()).degrees >= GOOD_FIT

    def options(self, avoid: frozenset[str], _: Reading, target: int) -> Iterator[Option]:
        domain, price = self._domain, self._costs["relation"]
        for name, links in domain.links.items():
            for other in np.flatnonzero(links[target] >= GOOD_FIT).tolist():
                if other != target:
                    found = self._name(other, avoid, math.inf)
                    yield Option(x.Relation(name, found.phrase), price + found.loss)
        if domain.layout is None:
            return
        pairs = Pairs(domain, (np.arange(domain.count) == target) * 1.0, inverse=True)
        nearest = [i for i in np.argsort(pairs.distance[:, 0]).tolist() if i != target]
        if domain.has_things:
            yield from self._by_things(pairs, nearest, avoid)
        else:
            yield from self._by_shapes(pairs, nearest, avoid)

    def _by_shapes(
        self, pairs: Pairs, nearest: list[int], avoid: frozenset[str]
    ) -> Iterator[Option]:
        domain = self._domain
        names = [name for name in PLAIN_RELATIONS if name in domain.vocabulary.terms]
        holds = {name: pairs.judge(domain.term(name))[0][:, 0] for name in names}
        for other in nearest[:LANDMARKS]:
            if not (found := self._name(other, avoid, SIMPLE)).works:
                continue
            cost = self._costs["relation"] + found.loss
            for name in (name for name in names if holds[name][other] >= GOOD_FIT):
                relation = x.Relation(name, found.phrase)
                yield Option(relation, cost)
                if "directly" in domain.vocabulary.hedges:
                    yield Option(x.Hedged("directly", relation), cost + EXTRA_WORD)
            if domain.can_order:
                yield Option(x.Closest(found.phrase), cost + EXTRA_WORD)

    def _by_things(
        self, pairs: Pairs, nearest: list[int], avoid: frozenset[str]
    ) -> Iterator[Option]:
        """Boxes cannot tell what is in or on what, so a thing that holds the target is left out."""
        domain, costs = self._domain, self._costs
        is_fit = self._is_there & (domain.columns["extent"] >= NOTICEABLE)
        is_fit &= pairs.inside[:, 0] < HELD
        near = [at for at in nearest if is_fit[at]]
        named = ((at, self._name(at, avoid, 0.0)) for at in near[:NEAREST_THINGS])
        names = [name for name in ("next to", *PLAIN_RELATIONS[:-1]) if costs.can_say(name)]
        holds = {name: pairs.judge(domain.term(name))[0][:, 0] for name in names}
        for other, found in islice((each for each in named if each[1].works), LANDMARKS):
            cost = costs["relation"] + found.loss
            if pairs.containing[other, 0] >= HELD:
                if costs.can_say("holding"):
                    held = x.Having((x.Relation("holding", found.phrase),))
                    yield Option(held, cost + costs.of_term("holding"))
                continue
            for name in (name for name in names if holds[name][other] >= GOOD_FIT):
                yield Option(x.Relation(name, found.phrase), cost + costs.of_term(name))
            if names and domain.can_order:
                yield Option(x.Closest(found.phrase), cost + max(map(costs.of_term, names)))
