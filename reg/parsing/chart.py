"""The cheapest ways in which a grammar can take a lattice of typed tokens.

This is a top-down parser that remembers each rule's matches from each word. It sees only the types
of tokens, so phrases of one pattern share the work. Lark's Earley parser takes no lattice.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from operator import itemgetter
from typing import NamedTuple

from singleout.reg.parsing.notation import (
    Ahead,
    Choice,
    Grammar,
    Item,
    Reference,
    Repeat,
    Series,
    Terminal,
)

# A reading that costs up to this much more than the cheapest is plausible too.
MARGIN = 1
# How many readings of any one stretch are kept.
MOST_READINGS = 6
# This bounds the time for any phrase to about a second.
MAX_STEPS = 1_000_000
TANGLED = "the phrase nests more than can be followed; say it in shorter sentences"


class Edge(NamedTuple):
    """A token as the grammar sees it: it covers the words from `start` up to `end`."""

    kind: str
    start: int
    end: int
    cost: int


class Node:
    """A rule's match: the rules within it, and the numbers of its own edges by their kinds."""

    __slots__ = ("children", "edges", "end", "items", "rule", "start")

    def __init__(self, rule: str, start: int, end: int, items: "Items") -> None:
        self.rule, self.start, self.end, self.items = rule, start, end, items
        self.children: list[Node] = []
        self.edges: dict[str, list[int]] = {}

    def __contains__(self, kind: str) -> bool:
        return kind in self.edges

    def child(self, rule: str) -> "Node | None":
        return next(self.all(rule), None)

    def all(self, *rules: str) -> "Iterator[Node]":
        return (child for child in self.children if child.rule in rules)

    def leaves(self) -> Iterator[int]:
        """The numbers of all the edges that it covers."""
        for item in self.items:
            yield from (item,) if isinstance(item, int) else item.leaves()


Items = tuple[Node | int, ...]
Partial = tuple[int, Items]
# The partial matches that end at each word, cheapest first.
Table = dict[int, list[Partial]]


@lru_cache(maxsize=2048)
def parse_edges(grammar: Grammar, edges: tuple[Edge, ...], words: int) -> list[tuple[int, Node]]:
    """The plausible matches of the grammar's first rule to all the words, with their costs."""
    try:
        whole = _Chart(grammar, edges).matches(next(iter(grammar.rules)), 0).get(words, [])
    except RecursionError:
        raise ValueError(TANGLED) from None
    return [(cost, _sorted_out(items[0], edges)) for cost, items in whole]


class _Chart:
    def __init__(self, grammar: Grammar, edges: Sequence[Edge]) -> None:
        self._grammar = grammar
        self._kinds: dict[int, set[str]] = defaultdict(set)
        self._edges: dict[tuple[str, int], Table] = defaultdict(dict)
        for number, (kind, start, end, cost) in enumerate(edges):
            self._kinds[start].add(kind)
            self._edges[kind, start].setdefault(end, []).append((cost, (number,)))
        self._matches: dict[tuple[str, int], Table] = {}
        self._steps = 0

    def matches(self, rule: str, start: int) -> Table:
        found = self._matches.get((rule, start))
        if found is None:
            possible = not self._grammar.openers[rule].isdisjoint(self._kinds[start])
            found = self._matches[rule, start] = self._match(rule, start) if possible else {}
        return found

    def _match(self, rule: str, start: int) -> Table:
        if self._steps > MAX_STEPS:
            raise ValueError(TANGLED)
        table = self._after(self._grammar.rules[rule], {start: [(0, ())]})
        table.pop(start, None)
        if rule.startswith("_"):
            return table
        return {
            end: [(cost, (Node(rule, start, end, items),)) for cost, items in partials]
            for end, partials in table.items()
        }

    def _after(self, item: Item, table: Table) -> Table:
        """What the partial matches of `table` become once they have taken `item`."""
        found: Table = {}
        if isinstance(item, Terminal):
            for at, partials in table.items():
                if item.kind in self._kinds[at]:
                    self._extend(found, partials, self._edges[item.kind, at])
        elif isinstance(item, Reference):
            for at, partials in table.items():
                self._extend(found, partials, self.matches(item.rule, at))
        elif isinstance(item, Series):
            return self._series(item, table)
        elif isinstance(item, Choice):
            for option in item.options:
                _merge(found, self._after(option, table))
        elif isinstance(item, Repeat):
            waiting = dict(table)
            while waiting:
                at = min(waiting)
                found[at] = waiting.pop(at)
                _merge(waiting, self._after(item.item, {at: found[at]}))
        elif isinstance(item, Ahead):
            return {at: each for at, each in table.items() if self._after(item.item, {at: each})}
        return found

    def _series(self, series: Series, table: Table) -> Table:
        for item in series.items:
            table = self._after(item, table)
            if not table:
                return table
        extra = series.cost
        if not extra:
            return dict(table)
        return {at: [(cost + extra, items) for cost, items in each] for at, each in table.items()}

    def _extend(self, found: Table, partials: list[Partial], more: Table) -> None:
        for end, rests in more.items():
            self._steps += len(partials) * len(rests)
            known = found.get(end)
            if known is None or partials[0][0] + rests[0][0] <= known[0][0] + MARGIN:
                longer = [(a + b, first + rest) for a, first in partials for b, rest in rests]
                found[end] = _plausible(longer + known if known else longer)


def _merge(found: Table, more: Table) -> None:
    for end, partials in more.items():
        found[end] = _plausible(found[end] + partials) if end in found else partials


def _plausible(partials: list[Partial]) -> list[Partial]:
    if len(partials) == 1:
        return partials
    partials.sort(key=itemgetter(0))
    limit = partials[0][0] + MARGIN
    distinct: dict[Items, int] = {}
    for cost, items in partials:
        if cost > limit or len(distinct) == MOST_READINGS:
            break
        distinct.setdefault(items, cost)
    return [(cost, items) for items, cost in distinct.items()]


def _sorted_out(node: Node | int, edges: Sequence[Edge]) -> Node:
    """The node with its `children` and `edges` filled in, which only the winners need."""
    assert isinstance(node, Node)
    if not (node.children or node.edges):
        for item in node.items:
            if isinstance(item, int):
                node.edges.setdefault(edges[item].kind, []).append(item)
            else:
                node.children.append(_sorted_out(item, edges))
    return node
