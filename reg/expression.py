"""The expression tree. A phrase is a tuple of parts, all of which must hold of the referent."""

from collections.abc import Iterable, Iterator

from msgspec import Struct
from msgspec.structs import astuple

from singleout.fuzzy import Vocabulary

# The attribute that gives the noun, in a scene made from attributes.
TYPE = "type"


class Expression(Struct, frozen=True, cache_hash=True):
    """One part of a phrase."""


Phrase = tuple[Expression, ...]


class Noun(Expression, frozen=True):
    """Taken `loosely`, a role also fits the widgets that pass for it."""

    name: str
    loosely: bool = False


class Caption(Expression, frozen=True):
    """Text printed on the object, or the name of its icon.

    After a verb such as "tick", it is the label `of_control`, and not itself what is meant.
    """

    text: str
    may_be_icon: bool = False
    of_control: bool = False


class Prefer(Expression, frozen=True):
    """Having one of these roles, if anything that fits does: "tick" prefers a checkbox."""

    roles: tuple[str, ...]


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


class Look(Expression, frozen=True):
    """Words for a pretrained model to judge, and the noun that they are said of."""

    words: str
    head: str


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


class Ratio(Expression, frozen=True):
    """So many times as much of a term as a landmark has: "twice as tall as the square"."""

    name: str
    factor: float
    than: Phrase


class Relation(Expression, frozen=True):
    """ "Left of the square"; `inverse` swaps the roles: "with a square to its left"."""

    name: str
    landmark: Phrase
    inverse: bool = False


class Closest(Expression, frozen=True):
    landmark: Phrase
    farthest: bool = False
    rank: int = 1


class Belongs(Expression, frozen=True):
    """Going with something on a screen, as its row's buttons do; or being the `nearest` such."""

    landmark: Phrase
    nearest: bool = False


class About(Expression, frozen=True):
    """Having these words on it, or in its row, its column's heading, its section or its card.

    An `aside` only says what sort of thing the app deals in, as in "Pause the song".
    """

    text: str
    aside: bool = False


class Between(Expression, frozen=True):
    first: Phrase
    second: Phrase


class Having(Expression, frozen=True):
    """The first of some relations that holds of anything: "with a star"."""

    relations: Phrase


class Not(Expression, frozen=True):
    phrase: Phrase


class Or(Expression, frozen=True):
    first: Phrase
    second: Phrase


class Count(Expression, frozen=True):
    """The phrase means several objects: this `number`, or as many as fit.

    `every` marks a landmark all of which must be in the relation: "touching all the circles".
    `some` leaves it open which of those that fit are meant.
    """

    number: int | None = None
    every: bool = False
    some: bool = False


class Arranged(Expression, frozen=True):
    """What is true of a group as a whole: "in a line"."""

    part: Expression


class Member(Expression, frozen=True):
    """What is true of one of a group, and of a different one for each `place` in the phrase."""

    phrase: Phrase
    place: int = 0


class Joined(Expression, frozen=True):
    """A group whose members are named one by one: "the circle and the square"."""

    phrases: tuple[Phrase, ...]


class Among(Expression, frozen=True):
    """Being one of a group: "of the two circles"."""

    group: Phrase


class These(Expression, frozen=True):
    """Being one of some objects, once a group has been settled on."""

    indices: tuple[int, ...]


class Given(Expression, frozen=True):
    """What the phrase takes for granted: that something fits `phrase`."""

    phrase: Phrase


# A part is judged among the objects that the parts of earlier stages admit.
NUMBER, NOUN, CAPTION, ABSOLUTE, RELATIVE, RELATIONAL, NEGATED, SUITED, RANKED, GROUPED = range(10)
_STAGES = {
    Count: NUMBER,
    **dict.fromkeys([Noun, Joined], NOUN),
    Caption: CAPTION,
    **dict.fromkeys([Attribute, Blend, Wearing, Look, Among, These], ABSOLUTE),
    **dict.fromkeys([Line, Compared, Ratio, Relation, Having, Belongs, About, Between], RELATIONAL),
    Not: NEGATED,
    Prefer: SUITED,
    **dict.fromkeys([Extreme, Closest], RANKED),
    **dict.fromkeys([Arranged, Member, Given], GROUPED),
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


def any_of(phrases: Iterable[Phrase]) -> list[Expression]:
    """The parts that say that one of the phrases holds, leaving out any that are empty."""
    first, *rest = [phrase for phrase in phrases if phrase] or [()]
    for phrase in rest:
        first = (Or(first, phrase),)
    return list(first)


def walk(phrase: tuple[object, ...]) -> Iterator[Expression]:
    """Every part of the phrase, nested ones included."""
    for part in phrase:
        if isinstance(part, tuple):
            yield from walk(part)
        elif isinstance(part, Expression):
            yield part
            yield from walk(astuple(part))


def is_plural(phrase: Phrase) -> bool:
    return bool(phrase) and any(isinstance(part, Count | Joined) for part in phrase[:3])


def is_formed(phrase: Phrase) -> bool:
    """Whether the phrase says how a group lies."""
    return any(isinstance(part, Arranged) for part in phrase)


def is_noun(part: Expression) -> bool:
    return isinstance(part, Noun) or (isinstance(part, Attribute) and part.name == TYPE)


def is_color(part: Expression, vocabulary: Vocabulary) -> bool:
    """Whether the part says nothing but a colour or a tone."""
    for each in walk((part,)):
        if isinstance(each, Word | Extreme):
            term = vocabulary.terms.get(each.name)
            if term and term.kind not in ("color", "tone"):
                return False
        elif not isinstance(each, Hedged | Blend | Or):
            return False
    return True
