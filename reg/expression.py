"""The expression tree. A phrase is a tuple of parts, all of which must hold of the referent."""

from collections.abc import Iterable, Iterator

from msgspec import Struct

from singleout.fuzzy import Vocabulary


class Expression(Struct, frozen=True, cache_hash=True):
    """One part of a phrase."""


Phrase = tuple[Expression, ...]


class Noun(Expression, frozen=True):
    name: str


class Caption(Expression, frozen=True):
    """Text printed on the object."""

    text: str


class Attribute(Expression, frozen=True):
    """A stated property, in a scene made from attributes."""

    name: str
    value: str


class Word(Expression, frozen=True):
    """A term of the vocabulary, or a hex code."""

    name: str


class Hedged(Expression, frozen=True):
    hedge: str
    part: Expression


class Blend(Expression, frozen=True):
    """A colour between two: "yellowish green"."""

    modifier: Expression
    head: Expression


class Wearing(Expression, frozen=True):
    """A colour that covers some of the object: "in a red shirt"."""

    color: Phrase
    garment: str | None = None


class Extreme(Expression, frozen=True):
    """A place in the order of a term: "bluest", "least green", "third from the left"."""

    name: str
    rank: int = 1
    least: bool = False


class Line(Expression, frozen=True):
    """The row or column that is `rank` from the side `name`; rank 0 is the middle one."""

    name: str
    rank: int


class Compared(Expression, frozen=True):
    """More (`sign` 1), less (-1) or as much (0) of a term as a landmark has.

    With `than` None it describes a landmark, against the referent: "above a darker dot".
    """

    name: str
    sign: int
    than: Phrase | None


class Relation(Expression, frozen=True):
    """ "Left of the square"; `inverse` swaps the roles: "with a square to its left"."""

    name: str
    landmark: Phrase
    inverse: bool = False


class Closest(Expression, frozen=True):
    landmark: Phrase
    farthest: bool = False


class Between(Expression, frozen=True):
    first: Phrase
    second: Phrase


class Not(Expression, frozen=True):
    phrase: Phrase


class Or(Expression, frozen=True):
    first: Phrase
    second: Phrase


# A part is judged among the objects that the parts of earlier stages admit.
NOUN, CAPTION, ABSOLUTE, RELATIVE, RELATIONAL, NEGATED, RANKED = range(7)
_STAGES = {
    Noun: NOUN,
    Caption: CAPTION,
    **dict.fromkeys([Attribute, Blend, Wearing], ABSOLUTE),
    **dict.fromkeys([Line, Compared, Relation, Between], RELATIONAL),
    Not: NEGATED,
    **dict.fromkeys([Extreme, Closest], RANKED),
}


def stage(part: Expression, vocabulary: Vocabulary) -> int:
    if isinstance(part, Word):
        term = vocabulary.terms.get(part.name)
        return RELATIVE if term and term.kind in ("tone", "size", "position") else ABSOLUTE
    if isinstance(part, Hedged):
        return stage(part.part, vocabulary)
    if isinstance(part, Or):
        return max((stage(each, vocabulary) for each in part.first + part.second), default=NOUN)
    return _STAGES[type(part)]


def conjoin(parts: Iterable[Expression], vocabulary: Vocabulary) -> Phrase:
    """The parts, once each, in an order that does not depend on the order of the words."""
    return tuple(sorted(set(parts), key=lambda part: (stage(part, vocabulary), repr(part))))


def walk(phrase: Phrase) -> Iterator[Expression]:
    """Every part of the phrase, nested ones included."""
    for part in phrase:
        yield part
        for name in part.__struct_fields__:
            child = getattr(part, name)
            if isinstance(child, Expression | tuple):
                yield from walk(child if isinstance(child, tuple) else (child,))
