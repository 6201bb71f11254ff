"""Reading a grammar's file into rules. english.grammar explains the notation."""

import re
from dataclasses import dataclass
from typing import NamedTuple


class Terminal(NamedTuple):
    kind: str


class Reference(NamedTuple):
    rule: str


class Series(NamedTuple):
    items: tuple["Item", ...]
    cost: int = 0


class Choice(NamedTuple):
    options: tuple["Item", ...]


class Repeat(NamedTuple):
    """Any number of times, or none."""

    item: "Item"


class Ahead(NamedTuple):
    item: "Item"


Item = Terminal | Reference | Series | Choice | Repeat | Ahead
_RULE = re.compile(r"^(\w+) *=(.*(?:\n[ \t].*)*)", re.MULTILINE)
_SYMBOL = re.compile(r'"[^"]+"|@\d+|\w+|\S')


@dataclass(frozen=True, eq=False)
class Grammar:
    """`openers` has the kinds of token that each rule can start with; no rule matches nothing."""

    rules: dict[str, Item]
    openers: dict[str, frozenset[str]]
    literals: frozenset[str]


def read_grammar(text: str) -> Grammar:
    """
    >>> read_grammar('pair = "a"? NOUN').openers == {"pair": {'"a"', "NOUN"}}
    True
    """
    text = re.sub("#.*", "", text)
    rules = {name: _choice(_SYMBOL.findall(body)[::-1]) for name, body in _RULE.findall(text)}
    openers: dict[str, frozenset[str]] = {}

    def opens(item: Item) -> tuple[frozenset[str], bool]:
        """The kinds that may come first, and whether the item may match nothing."""
        match item:
            case Terminal(kind):
                return frozenset([kind]), False
            case Reference(rule):
                if rule not in openers:
                    openers[rule] = opens(rules[rule])[0]
                return openers[rule], False
            case Choice(options):
                each = list(map(opens, options))
                return frozenset().union(*(kinds for kinds, _ in each)), any(e for _, e in each)
            case Repeat(inner):
                return opens(inner)[0], True
            case Ahead():
                return frozenset(), True
        found: frozenset[str] = frozenset()
        for kinds, may_be_empty in map(opens, item.items):
            found |= kinds
            if not may_be_empty:
                return found, False
        return found, True

    for name in rules:
        opens(Reference(name))
    return Grammar(rules, openers, frozenset(re.findall(r'"([^"]+)"', text)))


def _choice(symbols: list[str]) -> Item:
    """Take alternatives off the end of `symbols`, up to a closing bracket."""
    options = [_series(symbols)]
    while symbols and symbols.pop() == "|":
        options.append(_series(symbols))
    return Choice(tuple(options)) if len(options) > 1 else options[0]


def _series(symbols: list[str]) -> Item:
    items, cost = [], 0
    while symbols and symbols[-1] not in ("|", ")"):
        if symbols[-1].startswith("@"):
            cost += int(symbols.pop()[1:])
        else:
            items.append(_repeated(symbols))
    return items[0] if len(items) == 1 and not cost else Series(tuple(items), cost)


def _repeated(symbols: list[str]) -> Item:
    item = _single(symbols)
    ways: dict[str, Item] = {
        "?": Choice((Series(()), item)),
        "*": Repeat(item),
        "+": Series((item, Repeat(item))),
    }
    return ways[symbols.pop()] if symbols and symbols[-1] in ways else item


def _single(symbols: list[str]) -> Item:
    symbol = symbols.pop()
    if symbol == "&":
        return Ahead(_single(symbols))
    if symbol == "(":
        return _choice(symbols)
    if symbol.isupper() or symbol.startswith('"'):
        return Terminal(symbol)
    return Reference(symbol)
