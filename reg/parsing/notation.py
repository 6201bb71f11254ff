"""Reading a grammar's file into rules. english.grammar explains the notation."""

import re
from dataclasses import dataclass
from enum import Enum, auto
from functools import cache


class Form(Enum):
    TOKEN = auto()
    RULE = auto()
    SERIES = auto()
    CHOICE = auto()
    OPTIONAL = auto()
    REPEAT = auto()  # any number of times, or none
    AHEAD = auto()


@dataclass(slots=True, eq=False)
class Item:
    """A token's type or a rule, by `name`; or a way to combine some `parts`.

    `openers` are the types of token that it can start with, or None if it can match nothing.
    """

    form: Form
    name: str = ""
    parts: tuple["Item", ...] = ()
    cost: int = 0
    openers: frozenset[str] | None = None


_RULE = re.compile(r"^(\w+) *=(.*(?:\n[ \t].*)*)", re.MULTILINE)
_SYMBOL = re.compile(r'"[^"]+"|@\d+|\w+|\S')


@dataclass(frozen=True, eq=False)
class Grammar:
    rules: dict[str, Item]
    literals: frozenset[str]


def read_grammar(text: str) -> Grammar:
    """
    >>> read_grammar('pair = "a"? NOUN').rules["pair"].openers == {'"a"', "NOUN"}
    True
    """
    text = re.sub("#.*", "", text)
    rules = {name: _choice(_SYMBOL.findall(body)[::-1]) for name, body in _RULE.findall(text)}

    @cache
    def opens(item: Item) -> tuple[frozenset[str], bool]:
        """The types that may come first, and whether the item may match nothing."""
        if item.form is Form.TOKEN:
            return frozenset([item.name]), False
        if item.form is Form.RULE:
            return opens(rules[item.name])[0], False
        kinds: frozenset[str] = frozenset()
        for part in item.parts if item.form is not Form.AHEAD else ():
            kinds |= opens(part)[0]
            if item.form is Form.SERIES and not opens(part)[1]:
                return kinds, False
        return kinds, item.form is not Form.CHOICE or any(opens(part)[1] for part in item.parts)

    waiting = list(rules.values())
    while waiting:
        item = waiting.pop()
        kinds, may_be_empty = opens(item)
        item.openers = None if may_be_empty else kinds
        waiting += item.parts
    return Grammar(rules, frozenset(re.findall(r'"([^"]+)"', text)))


def _choice(symbols: list[str]) -> Item:
    """Take alternatives off the end of `symbols`, up to a closing bracket."""
    options = [_series(symbols)]
    while symbols and symbols.pop() == "|":
        options.append(_series(symbols))
    return Item(Form.CHOICE, parts=tuple(options)) if len(options) > 1 else options[0]


def _series(symbols: list[str]) -> Item:
    items, cost = [], 0
    while symbols and symbols[-1] not in ("|", ")"):
        if symbols[-1].startswith("@"):
            cost += int(symbols.pop()[1:])
        else:
            items.append(_repeated(symbols))
    return items[0] if len(items) == 1 and not cost else Item(Form.SERIES, "", tuple(items), cost)


def _repeated(symbols: list[str]) -> Item:
    item = _single(symbols)
    if not symbols or symbols[-1] not in "?*+":
        return item
    sign = symbols.pop()
    more = Item(Form.OPTIONAL if sign == "?" else Form.REPEAT, parts=(item,))
    return Item(Form.SERIES, parts=(item, more)) if sign == "+" else more


def _single(symbols: list[str]) -> Item:
    symbol = symbols.pop()
    if symbol == "&":
        return Item(Form.AHEAD, parts=(_single(symbols),))
    if symbol == "(":
        return _choice(symbols)
    if symbol.isupper() or symbol.startswith('"'):
        return Item(Form.TOKEN, symbol)
    return Item(Form.RULE, symbol)
