"""The words of an order that stand around its object: the verb, and where the thing is to go."""

import re
from typing import NamedTuple

from singleout.reg.parsing.chart import Node
from singleout.reg.parsing.lexicon import Lexicon
from singleout.reg.parsing.tokens import Lattice

COMMANDS = ("acting", "moving", "entering", "requesting", "commanding")
_ORDERS = (*COMMANDS, "seeking")
OBJECTS = ("object", "joined", "alternatives")
# Among controls any other verb may be a caption, as in "Delete the row".
_HANDLING = ("POINT", "DRAG", "ENTER")
_NAME = re.compile(r"[Tt]he( [\w-]+){1,3}")


class Frame(NamedTuple):
    """`name` is what stands between, if that is "the" and a few plain words."""

    before: str = ""
    after: str = ""
    name: str | None = None

    def around(self, phrase: str) -> str:
        """
        >>> Frame("Put ", " in the bowl.").around("the red cup")
        'Put the red cup in the bowl.'
        """
        return f"{self.before}{phrase}{self.after}"


def frame_of(
    utterance: Node, lattice: Lattice, lexicon: Lexicon, outcome: int | None, among_controls: bool
) -> Frame:
    """That of the first order. The words from `outcome` on tell of the act."""
    order = next(utterance.all(*_ORDERS), None)
    thing = order and next(order.all(*OBJECTS), None)
    if order is None or thing is None or not order.tokens:
        return Frame(name=_as_name(lattice.pieces[0].string))
    verb = lexicon.kinds(lattice.senses[order.tokens[0][1]].value)
    if among_controls and verb.isdisjoint(_HANDLING):
        return Frame()
    pieces, text = lattice.pieces, lattice.pieces[0].string
    at = utterance.children.index(order)
    # Other sentences describe the thing, and so go, unless they are further orders.
    start = pieces[order.start].start() if at else 0
    goes_on = all(each.rule in _ORDERS for each in utterance.children[at:])
    end = len(text) if goes_on else pieces[order.end - 1].end()
    # Where it is taken from is said of the object, and so is in the new phrase if it is needed.
    last = outcome or max(each.end for each in (thing, *order.all("source")))
    opens, closes = pieces[thing.start].start(), pieces[last - 1].end()
    return Frame(text[start:opens], text[closes:end], _as_name(text[opens:closes]))


def _as_name(words: str) -> str | None:
    return words if _NAME.fullmatch(words) else None
