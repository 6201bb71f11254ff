"""Which of a speaker's own words each part of a phrase came from."""

from collections.abc import Iterator

from singleout.reg import expression as x
from singleout.reg.generation import english
from singleout.reg.parsing.tokens import Lattice, Tokenizer
from singleout.scene.resolution import Resolution

# The types of token that belong to the word after them.
LEADING = {"NOT", "NON", "EXCEPT", "HEDGE", "ORDINAL", "LAST", "MOST", "MORE", "LEAST", "LESS"}
LEADING |= {"CLOSEST", "FARTHEST", "BETWEEN", "RELATION", "UPDOWN", "WITH", "IN", "AT", "TO"}
LEADING |= {"THE", "A", "FROM", "OF"}
_SLIGHT = {"THE", "A", "FROM", "OF"}


def as_typed(found: Resolution) -> dict[str, str]:
    """For each key of `word_degrees` that singleout words in its own way, the speaker's words.

    >>> import singleout
    >>> scene = singleout.from_boxes([(0, 0, 9, 9), (50, 0, 99, 49)], size=(99, 49))
    >>> as_typed(scene.resolve("the big one, second from the left"))["large"]
    'big'
    """
    discourse, typed = found.whole, {}
    lattice = Tokenizer(discourse.lexicon, discourse.domain)(found.phrase, bridges=False)
    taken: set[int] = set()
    for part in found.meaning.fits:
        places = [at for name in _names(part) for at in _first(lattice, name, taken)]
        words = english.bare((part,), discourse.domain)
        if places and words.casefold() not in found.phrase.casefold():
            start = min(places) if isinstance(part, x.Noun) else _start(lattice, min(places), taken)
            typed[words] = lattice.text(start, max(places) + 1)
    return typed


def _names(part: x.Expression) -> Iterator[str]:
    for each in x.walk((part,)):
        if isinstance(each, x.Described):
            yield from each.words.casefold().split()
        elif name := getattr(each, "name", None):
            yield name


def _first(lattice: Lattice, name: str, taken: set[int]) -> range:
    """The first words, of those not yet `taken`, that mean `name` or a word of it."""
    for names in [name], name.split():
        for edge, sense in zip(lattice.edges, lattice.senses, strict=True):
            places = range(edge.start, edge.end)
            is_meant = sense.value in names or lattice.words[edge.start] in names
            if is_meant and edge.kind not in _SLIGHT and taken.isdisjoint(places):
                taken.update(places)
                return places
    return range(0)


def _start(lattice: Lattice, start: int, taken: set[int]) -> int:
    """Where the small words that lead up to a word begin. An article alone is the noun's."""
    best = start
    while before := [e for e in lattice.edges if e.end == start and e.kind in LEADING]:
        start = min(edge.start for edge in before)
        if start in taken:
            break
        if _SLIGHT.isdisjoint(edge.kind for edge in before):
            best = start
    return best
