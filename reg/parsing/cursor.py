"""The parser's state: its place in the tokens, ways to look around it, and the phrase so far."""

from collections.abc import Callable
from dataclasses import dataclass, field

from singleout.reg import expression as x
from singleout.reg.domain import Domain
from singleout.reg.parsing.lexicon import Token

GLUE = ("the", "its", "at", "in", "from", "hedge", "and")
_OPENERS = (
    *("term", "noun", "thing", "caption", "attribute", "garment", "unknown", "unchecked"),
    *("ordinal", "last", "others", "same", "most", "least", "more", "less"),
)
_END = Token("end")


@dataclass
class Draft:
    """A noun phrase being read, with the small words that wait for the next meaningful one.

    `role` is "main", "negated", "landmark", or "companion" for the second dot in "a dot with a
    darker one below it", whose `link` says where it lies. `article` is its first token's kind.
    """

    role: str
    article: str
    parts: list[x.Expression] = field(default_factory=list)
    headed: bool = False
    link: str | None = None
    hedge: str | None = None
    degree: str | None = None
    rank: int | None = None
    either: bool = False
    compared: list[tuple[str, int]] = field(default_factory=list)

    @property
    def started(self) -> bool:
        return bool(self.parts) or self.headed

    def add(self, part: x.Expression) -> None:
        if self.either and self.parts:
            part = x.Or((self.parts.pop(),), (part,))
        self.parts.append(part)
        self.hedge = self.degree = None
        self.either = False


class Cursor:
    """Offset 0 is the next token, and -1 the one just taken. `grammar` reads a noun phrase."""

    def __init__(
        self, tokens: list[Token], domain: Domain, grammar: Callable[["Cursor", str], Draft]
    ) -> None:
        self.tokens, self.domain, self._grammar = tokens, domain, grammar
        self.at = self.depth = 0
        self.unknown: list[str] = []

    def draft(self, role: str) -> Draft:
        return self._grammar(self, role)

    def phrase(self, draft: Draft) -> x.Phrase:
        return x.conjoin(draft.parts, self.domain.vocabulary)

    def landmark(self) -> x.Phrase:
        return self.phrase(self.draft("landmark"))

    def can_check(self, name: str) -> bool:
        known = name in self.domain.vocabulary.terms and self.domain.can_check(name)
        return known or name in self.domain.links

    def peek(self, offset: int = 0) -> Token:
        index = self.at + offset
        return self.tokens[index] if 0 <= index < len(self.tokens) else _END

    def kind(self, offset: int = 0) -> str:
        return self.peek(offset).kind

    def take(self) -> Token:
        self.at += 1
        return self.tokens[self.at - 1]

    def skip(self, over: tuple[str, ...], offset: int = 0) -> int:
        """The offset of the next token that is of none of the kinds `over`; "on" is an "at"."""
        while self.kind(offset) in over or (
            "at" in over and self.peek(offset).text.lower() == "on"
        ):
            offset += 1
        return offset

    def find(self, kind: str, *, over: tuple[str, ...]) -> int | None:
        offset = self.skip(over)
        return offset if self.kind(offset) == kind else None

    def term_kind(self, offset: int) -> str | None:
        token = self.peek(offset)
        return self.domain.term(token.value).kind if token.kind == "term" else None

    def is_position(self, offset: int) -> bool:
        return self.term_kind(offset) == "position"

    def is_color(self, offset: int) -> bool:
        return self.term_kind(offset) == "color"

    def is_quality(self, offset: int) -> bool:
        return self.term_kind(self.skip(("hedge",), offset)) not in (None, "position")

    def names_frame(self) -> bool:
        return self.find("frame", over=("the",)) is not None

    def starts_place(self, offset: int) -> bool:
        """Whether a place comes next, as opposed to an object that a place word describes."""
        end = offset = self.skip(GLUE, offset)
        if self.kind(offset) in ("relation", "row", "column"):
            return True
        if self.kind(offset) in ("ordinal", "last"):
            return self.kind(offset + 1) in ("row", "column")
        while self.is_position(end):
            end += 1
        named = self.kind(end) in ("noun", "thing", "caption") or self.is_quality(end)
        return end > offset and not named

    def starts_landmark(self, offset: int = 0) -> bool:
        start = self.skip(("the", "a", "hedge", "number"), offset)
        # "The leftmost" is an object, where "the left" is a place.
        is_object = self.peek(start).form == "most" or not self.starts_place(start)
        return self.kind(start) in _OPENERS and is_object
