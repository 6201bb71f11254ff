"""Runs of place words: "top left", "a bit above and to the left of", "closest to"."""

from dataclasses import dataclass

from singleout.reg import expression as x
from singleout.reg.domain import Domain
from singleout.reg.lexicon import Token

COMPASS = {
    "top": (0, -1),
    "bottom": (0, 1),
    "left": (-1, 0),
    "right": (1, 0),
    "top left": (-1, -1),
    "top right": (1, -1),
    "bottom left": (-1, 1),
    "bottom right": (1, 1),
}
RELATIONS = {
    "above": (0, -1),
    "below": (0, 1),
    "left of": (-1, 0),
    "right of": (1, 0),
    "above left of": (-1, -1),
    "above right of": (1, -1),
    "below left of": (-1, 1),
    "below right of": (1, 1),
}
_VECTORS = COMPASS | RELATIONS | {"far left": (-1, 0), "far right": (1, 0), "middle": (0, 0)}
_TERM_AT = {vector: name for name, vector in COMPASS.items()}
_RELATION_AT = {vector: name for name, vector in RELATIONS.items()}
_GLUE = ("the", "its", "at", "in", "from", "hedge", "and")
_OPENERS = ("term", "noun", "thing", "caption", "attribute", "unknown", "unchecked", "ordinal")
_OPENERS_ALONE = ("others", "same", "last", "garment", "most", "least", "more", "less")
_END = Token("end")


class Cursor:
    """A place in the tokens, and ways to look around it. Offset -1 is the token just taken."""

    def __init__(self, tokens: list[Token], domain: Domain) -> None:
        self.tokens, self.domain, self.at = tokens, domain, 0

    def peek(self, offset: int = 0) -> Token:
        index = self.at + offset
        return self.tokens[index] if 0 <= index < len(self.tokens) else _END

    def kind(self, offset: int = 0) -> str:
        return self.peek(offset).kind

    def take(self) -> Token:
        self.at += 1
        return self.peek(-1)

    def skip(self, over: tuple[str, ...], offset: int = 0) -> int:
        """The offset of the next token that is of none of the kinds `over`; "on" is an "at"."""
        while self.kind(offset) in over or ("at" in over and self.peek(offset).value == "on"):
            offset += 1
        return offset

    def find(self, kind: str, *, over: tuple[str, ...]) -> int | None:
        offset = self.skip(over)
        return offset if self.kind(offset) == kind else None

    def follows(self, *kinds: str) -> bool:
        return self.kind(-2) in kinds

    def _term_kind(self, offset: int) -> str | None:
        token = self.peek(offset)
        return self.domain.term(token.value).kind if token.kind == "term" else None

    def is_position(self, offset: int) -> bool:
        return self._term_kind(offset) == "position"

    def is_color(self, offset: int) -> bool:
        return self._term_kind(offset) == "color"

    def is_quality(self, offset: int) -> bool:
        return self._term_kind(self.skip(("hedge",), offset)) not in (None, "position")

    def is_color_here(self, offset: int) -> bool:
        """Whether a label that is also a colour is one here: "the orange cup", not "the orange"."""
        name = self.peek(offset).value
        modifies = self.kind(offset + 1) in ("noun", "garment", "thing") or self.is_color(
            offset + 1
        )
        return modifies and name in self.domain.vocabulary.terms and self.domain.can_check(name)

    def describes_color(self, part: x.Expression) -> bool:
        words = (each for each in x.walk((part,)) if isinstance(each, x.Word))
        return all(self.domain.term(word.name).kind in ("color", "tone") for word in words)

    def names_frame(self, offset: int = 0) -> bool:
        return self.kind(self.skip(("the",), offset)) == "frame"

    def starts_place(self, offset: int) -> bool:
        """Whether a place comes next, as opposed to an object that a place word describes."""
        offset = self.skip(_GLUE, offset)
        if self.kind(offset) == "relation" or self.kind(offset) in ("row", "column"):
            return True
        if self.kind(offset) in ("ordinal", "last"):
            return self.kind(offset + 1) in ("row", "column")
        end = offset
        while self.is_position(end):
            end += 1
        return end > offset and not (self.kind(end) in ("noun", "thing") or self.is_quality(end))

    def starts_landmark(self, offset: int = 0) -> bool:
        start = self.skip(("the", "a", "hedge", "number"), offset)
        opens = self.kind(start) in _OPENERS or self.kind(start) in _OPENERS_ALONE
        return opens and not self.starts_place(start)

    def names_object(self) -> bool:
        """Whether another object comes next, as opposed to a tint: "with more green"."""
        over = ("the", "a", "hedge", "number", "term", "same", "and", "more", "less", "ordinal")
        end = self.skip(over)
        is_noun = self.kind(end) in ("noun", "thing", "caption", "attribute")
        return is_noun or self.peek(end).form == "noun" or self.has_place_ahead()

    def has_place_ahead(self) -> bool:
        """Whether some qualities come next, and then a direction or relation."""
        offset, described = 0, False
        while self.kind(offset) not in ("end", "relation", "with", "not", "or", "stop"):
            if self.is_position(offset):
                return described and self.peek(offset).value in _VECTORS
            described |= self.kind(offset) in ("term", "noun", "thing")
            offset += 1
        return described and self.kind(offset) == "relation"


@dataclass(frozen=True)
class Place:
    """Both readings of a run: as `terms` within the picture, and as a `relation` to something."""

    terms: tuple[str, ...] = ()
    relation: str | None = None
    degree: str = ""
    landmark: bool = False
    of_it: bool = False


def read_place(cursor: Cursor, first: Token, *, loose: bool) -> Place:
    """Read the run that `first` opens. A `loose` run goes on past commas and "it"."""
    if first.kind in ("closest", "farthest"):
        return _extreme(cursor, first)
    if first.value in _VECTORS and (first.kind == "term" or first.value in RELATIONS):
        return _directions(cursor, first, loose)
    if first.kind == "term":
        most = cursor.kind() == "most"
        cursor.at += most
        return Place((first.value,), degree="most" if most else _degree(first))
    if cursor.starts_place(0) and cursor.kind() != "and" or cursor.names_frame():
        return Place()
    of_it = cursor.kind() == "it"
    cursor.at += of_it
    landmark = not of_it and cursor.starts_landmark()
    if first.value == "on" and not (landmark and cursor.at > 1) and not loose:
        return Place()
    return Place((), first.value, landmark=landmark, of_it=of_it)


def _degree(token: Token) -> str:
    return token.form if token.form != "ish" else ""


def _extreme(cursor: Cursor, first: Token) -> Place:
    """ "Closest to the square", "farthest left", "closest to gray", or just "the closest"."""
    linked = cursor.skip(("at", "from"))
    ahead = cursor.skip(("the",), linked)
    toward = first.kind == "closest" or cursor.kind() != "from"
    if cursor.starts_place(linked) and cursor.is_position(ahead):
        cursor.at += ahead
        place = read_place(cursor, cursor.take(), loose=False)
        return Place(place.terms, degree="most" if toward else "least")
    if linked and cursor.is_color(linked) and not cursor.kind(linked + 1) in ("noun", "thing"):
        cursor.at += linked + 1
        return Place((cursor.peek(-1).value,), degree="most" if toward else "least")
    if (linked or cursor.kind() == "the") and cursor.starts_landmark(linked):
        cursor.at += linked
        return Place((), first.kind, landmark=True)
    return Place(("front" if first.kind == "closest" else "back",), degree="most")


def _directions(cursor: Cursor, first: Token, loose: bool) -> Place:
    before = cursor.peek(-2)
    # "Right above" is "just above", unless something like "on the" makes it a side.
    if (
        first.text.lower() == "right"
        and cursor.kind() == "relation"
        and cursor.peek().value != "on"
    ):
        if before.kind not in _GLUE and before.value not in ("on", *_VECTORS):
            return Place()
    run, of_it = [first], before.kind == "its"
    glue = (*_GLUE, "it", "stop", "of") if loose else _GLUE
    while True:
        ahead = cursor.skip(glue)
        token = cursor.peek(ahead)
        joins = token.kind in ("term", "relation") and token.value in _VECTORS
        opens_landmark = ahead > 0 and token.kind == "term" and not cursor.starts_place(ahead)
        if (
            not joins
            or (opens_landmark and not loose)
            or cursor.kind(ahead + 1) in ("row", "column")
        ):
            break
        if cursor.kind(cursor.skip(("hedge", "and"))) == "from" or (
            run[-1].kind == "term" and token.kind == "relation" and not loose and ahead == 0
        ):
            break
        cursor.at += ahead
        run.append(cursor.take())
    names = [token.value for token in run]
    dx, dy = (sum(_VECTORS[name][axis] for name in names) for axis in (0, 1))
    vector = (dx > 0) - (dx < 0), (dy > 0) - (dy < 0)
    degree = next(filter(None, map(_degree, run)), "")
    if cursor.kind() == "most" and not cursor.is_quality(1):
        degree = cursor.take().kind
    linked = cursor.kind() == "of" or (cursor.kind() in ("at", "from") and len(run) > 1)
    sideways = vector[0] != 0 and not degree
    takes = run[-1].kind == "relation" or (linked and sideways)
    if takes and cursor.kind(linked) == "it":
        cursor.at, of_it = cursor.at + linked + 1, True
    landmark = takes and not of_it and cursor.starts_landmark(linked)
    cursor.at += landmark and linked
    return Place(_terms(names, vector), _RELATION_AT.get(vector), degree, landmark, of_it)


def _terms(names: list[str], vector: tuple[int, int]) -> tuple[str, ...]:
    if vector == (0, 0):
        return ("middle",)
    term = _TERM_AT[vector]
    if f"far {term}" in names:
        term = f"far {term}"
    if "middle" in names and 0 in vector:
        return term, "medium width" if vector[0] == 0 else "medium height"
    return (term,)
