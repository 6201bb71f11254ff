"""The expression tree. A phrase is a tuple of parts, all of which must hold of the referent."""

from collections.abc import Iterable, Iterator

from msgspec import Struct
from msgspec.structs import astuple

from singleout.fuzzy import Vocabulary

# The attribute that gives the noun, in a scene made from attributes.
TYPE = "type"
# The noun of a description that names no kind of thing.
ANYTHING = "thing"


class Expression(Struct, frozen=True, cache_hash=True):
    """One part of a phrase."""


Phrase = tuple[Expression, ...]


class Noun(Expression, frozen=True):
    name: str


class Described(Expression, frozen=True):
    """Words for a judge: a noun with its looks, a caption or a goal. `head` is their noun."""

    words: str
    head: str | None = None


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


class Between(Expression, frozen=True):
    first: Phrase
    second: Phrase


class Having(Expression, frozen=True):
    """The first of some relations that holds of anything: "with a star"."""

    relations: tuple[Relation, ...]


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


class Remark(Expression, frozen=True):
    """What is said of an object that a rank has already chosen: ", which is green"."""

    phrase: Phrase


class Given(Expression, frozen=True):
    """What the phrase takes for granted: that something fits `phrase`."""

    phrase: Phrase


# A part is judged among the objects that the parts of earlier stages admit.
NUMBER, NOUN, DESCRIBED, ABSOLUTE, RELATIVE, RELATIONAL, NEGATED, RANKED, GROUPED = range(9)
_STAGES = {
    Count: NUMBER,
    **dict.fromkeys([Noun, Joined], NOUN),
    Described: DESCRIBED,
    **dict.fromkeys([Attribute, Blend, Wearing, Among, These], ABSOLUTE),
    **dict.fromkeys([Line, Compared, Ratio, Relation, Having, Between], RELATIONAL),
    Not: NEGATED,
    **dict.fromkeys([Extreme, Closest], RANKED),
    **dict.fromkeys([Arranged, Member, Remark, Given], GROUPED),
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


def landmarks_of(part: Expression) -> list[Phrase]:
    """The other things that a part places or measures the referent by."""
    match part:
        case Relation(_, landmark) | Closest(landmark) | Ratio(_, _, landmark):
            return [landmark]
        case Between(first, second):
            return [first, second]
        case Compared(_, _, than) if than:
            return [than]
        case Hedged(_, inner) | Having((inner, *_)):
            return landmarks_of(inner)
    return []


def is_plural(phrase: Phrase) -> bool:
    return bool(phrase) and any(isinstance(part, Count | Joined) for part in phrase[:3])


def is_formed(phrase: Phrase) -> bool:
    """Whether the phrase says how a group lies."""
    return any(isinstance(part, Arranged) for part in phrase)


def is_noun(part: Expression) -> bool:
    if isinstance(part, Described):
        return part.head is not None
    return isinstance(part, Noun) or (isinstance(part, Attribute) and part.name == TYPE)


def head_of(phrase: Phrase) -> str | None:
    """The phrase's noun, whether it stands alone or among a judge's words."""
    named = (part for part in phrase if isinstance(part, Noun | Described))
    nouns = (part.name if isinstance(part, Noun) else part.head for part in named)
    return next(filter(None, nouns), None)


def description_of(phrase: Phrase) -> str | None:
    """All the words that a judge gets of the phrase's own referent."""
    described = (part.words for part in phrase if isinstance(part, Described))
    return next(described, None) or head_of(phrase)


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
