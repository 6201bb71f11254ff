"""The cheapest ways in which a grammar can take a lattice of typed tokens.

This is a top-down parser that remembers each rule's matches from each word. It sees only the types
of tokens, so phrases of one pattern share the work. Lark's Earley parser takes no lattice.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from operator import itemgetter
from typing import NamedTuple

from singleout.reg.parsing.notation import Form, Grammar, Item

# A reading that costs up to this much more than the cheapest is plausible too.
MARGIN = 1
# How many readings of any one stretch are kept.
MOST_READINGS = 6
# This bounds the time for any phrase to about a second.
MAX_STEPS = 300_000
TANGLED = "the phrase nests more than can be followed; say it in shorter sentences"


class Edge(NamedTuple):
    """A token as the grammar sees it: it covers the words from `start` up to `end`."""

    kind: str
    start: int
    end: int
    cost: int


# Some words, from one place up to another, with the type and cost of each token that they can be.
Stretch = tuple[int, int, tuple[tuple[str, int], ...]]


def edges_of(pattern: Sequence[Stretch]) -> list[Edge]:
    return [Edge(kind, start, end, cost) for start, end, types in pattern for kind, cost in types]


class Node:
    """A rule's match: the rules within it, and its own tokens' types and numbers."""

    __slots__ = ("children", "end", "items", "kinds", "rule", "start", "tokens")

    def __init__(self, rule: str, start: int, end: int, items: "Items") -> None:
        self.rule, self.start, self.end, self.items = rule, start, end, items
        self.children: list[Node] = []
        self.tokens: list[tuple[str, int]] = []
        self.kinds: frozenset[str] = frozenset()

    def __contains__(self, kind: str) -> bool:
        return kind in self.kinds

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
_NOTHING_YET: list[Partial] = [(0, ())]


@lru_cache(maxsize=2048)
def parse_pattern(
    grammar: Grammar, rule: str, pattern: tuple[Stretch, ...], words: int
) -> list[tuple[int, Node]]:
    """The plausible matches of a rule to all the words, with their costs."""
    edges = edges_of(pattern)
    try:
        whole = _Chart(grammar, edges, words).matches(rule, 0).get(words, [])
    except RecursionError:
        raise ValueError(TANGLED) from None
    return [(cost, _filled_in(items[0], edges)) for cost, items in whole]


class _Chart:
    def __init__(self, grammar: Grammar, edges: Sequence[Edge], words: int) -> None:
        self._rules = grammar.rules
        self._tokens: list[dict[str, Table]] = [{} for _ in range(words + 1)]
        for number, (kind, start, end, cost) in enumerate(edges):
            _merge(self._tokens[start].setdefault(kind, {}), {end: [(cost, (number,))]})
        self._tokens[words]["END_OF_TEXT"] = {words: _NOTHING_YET}
        self._matches: dict[tuple[str, int], Table] = {}
        self._steps = 0

    def matches(self, rule: str, start: int) -> Table:
        table = self._matches.get((rule, start))
        if table is not None:
            return table
        if self._steps > MAX_STEPS:
            raise ValueError(TANGLED)
        table = self._after(self._rules[rule], {start: _NOTHING_YET})
        if start in table:
            table = {end: partials for end, partials in table.items() if end > start}
        if not rule.startswith("_"):
            table = {
                end: [(cost, (Node(rule, start, end, items),)) for cost, items in partials]
                for end, partials in table.items()
            }
        self._matches[rule, start] = table
        return table

    def _after(self, item: Item, table: Table) -> Table:
        """What the partial matches of `table` become once they have taken `item`.

        Tables are shared, so none is changed once it has been returned.
        """
        form, openers, tokens = item.form, item.openers, self._tokens
        if openers is not None:
            for at in table:
                if not openers.isdisjoint(tokens[at]):
                    break
            else:
                return {}
        if form is Form.SERIES:
            for part in item.parts:
                if not (table := self._after(part, table)):
                    return table
            return _with_cost(table, item.cost) if item.cost else table
        if form is Form.OPTIONAL:
            more = self._after(item.parts[0], table)
            return _merge(dict(table), more) if more else table
        if form is Form.REPEAT:
            return self._repeated(item.parts[0], table)
        if form is Form.AHEAD:
            return {
                at: each for at, each in table.items() if self._after(item.parts[0], {at: each})
            }
        found: Table = {}
        if form is Form.CHOICE:
            for part in item.parts:
                _merge(found, self._after(part, table))
            return found
        for at, partials in table.items():
            taken = tokens[at].get(item.name) if form is Form.TOKEN else self.matches(item.name, at)
            if taken:
                self._extend(found, partials, taken)
        return found

    def _repeated(self, item: Item, table: Table) -> Table:
        found, waiting = {}, dict(table)
        while waiting:
            at = min(waiting)
            found[at] = partials = waiting.pop(at)
            if item.openers is None or not item.openers.isdisjoint(self._tokens[at]):
                _merge(waiting, self._after(item, {at: partials}))
        return found

    def _extend(self, found: Table, partials: list[Partial], more: Table) -> None:
        if partials is _NOTHING_YET:
            _merge(found, more)
            return
        self._steps += len(partials) * len(more)
        for end, rests in more.items():
            known = found.get(end)
            if known is None or partials[0][0] + rests[0][0] <= known[0][0] + MARGIN:
                longer = [(a + b, first + rest) for a, first in partials for b, rest in rests]
                found[end] = _plausible(longer + known if known else longer)


def _with_cost(table: Table, extra: int) -> Table:
    return {at: [(cost + extra, items) for cost, items in each] for at, each in table.items()}


def _merge(found: Table, more: Table) -> Table:
    for end, partials in more.items():
        known = found.get(end)
        if known is None or partials[0][0] + MARGIN < known[0][0]:
            found[end] = partials
        elif partials[0][0] <= known[0][0] + MARGIN:
            found[end] = _plausible(known + partials)
    return found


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


def _filled_in(node: Node | int, edges: Sequence[Edge]) -> Node:
    """The node with its `children` and `tokens` filled in, which only the winners need."""
    assert isinstance(node, Node)
    if not (node.children or node.tokens):
        for item in node.items:
            if isinstance(item, int):
                node.tokens.append((edges[item].kind, item))
            else:
                node.children.append(_filled_in(item, edges))
        node.kinds = frozenset(kind for kind, _ in node.tokens)
    return node
