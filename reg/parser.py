"""From tokens to a phrase. One pass, with no backtracking, so that any text parses quickly."""

from dataclasses import dataclass, field

from singleout.reg import expression as x
from singleout.reg.domain import Domain
from singleout.reg.lexicon import TYPE, Lexicon, Token
from singleout.reg.places import COMPASS, Cursor, Place, read_place
from singleout.reg.tokens import tokenize

MAX_DEPTH = 8
_HEADS = ("noun", "thing", "caption")
_DEGREES = ("more", "less", "most", "least")


@dataclass(frozen=True)
class Parse:
    """A phrase without its unknown words, which are listed as typed."""

    phrase: x.Phrase
    unknown_words: tuple[str, ...] = ()
    corrections: dict[str, str] = field(default_factory=dict)
    needs: frozenset[str] = frozenset()


@dataclass
class Draft:
    """A noun phrase being read, with the small words that wait for the next meaningful one.

    `role` is "main", "negated", "landmark", or "companion" for the second dot in "a dot with a
    darker one below it", whose `link` says where it lies.
    """

    role: str
    parts: list[x.Expression] = field(default_factory=list)
    headed: bool = False
    definite: bool = False
    link: str | None = None
    hedge: str | None = None
    degree: str | None = None
    rank: int | None = None
    either: bool = False
    compared: list[tuple[str, int]] = field(default_factory=list)


def parse(text: str, lexicon: Lexicon, domain: Domain) -> Parse:
    found = tokenize(text, lexicon, domain)
    parser = Parser(found.tokens, domain)
    phrase = parser.phrase(parser.draft("main"))
    unknown = tuple(dict.fromkeys(parser.unknown))
    return Parse(phrase, unknown, found.corrections, frozenset(found.needs))


class Parser(Cursor):
    def __init__(self, tokens: list[Token], domain: Domain) -> None:
        super().__init__(tokens, domain)
        self.unknown: list[str] = []
        self.depth = 0

    def phrase(self, draft: Draft) -> x.Phrase:
        return x.conjoin(draft.parts, self.domain.vocabulary)

    def draft(self, role: str) -> Draft:
        """Read tokens until the noun phrase in this role ends."""
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise ValueError(f"the phrase nests more than {MAX_DEPTH} landmarks or negations")
        draft = Draft(role, definite=self.kind() == "the")
        while not self._ends(draft):
            self._step(self.take(), draft)
        if draft.rank and self._can("leading"):
            self._add(draft, x.Extreme("leading", abs(draft.rank), draft.rank < 0))
        elif draft.rank:
            self.unknown.append("first" if draft.rank > 0 else "last")
        self.depth -= 1
        return draft

    def _ends(self, draft: Draft) -> bool:
        kind, started = self.kind(), bool(draft.parts or draft.headed)
        if kind == "end" or draft.role == "main" or draft.compared:
            return kind == "end"
        if draft.role == "negated":
            bare = not draft.definite and draft.parts and not draft.either and kind == "noun"
            return bool(bare) or kind in ("stop", "not") or (kind in ("and", "with") and started)
        if kind == "stop":
            return started and (draft.headed or not self.is_quality(1))
        if kind == "and":
            return draft.headed and (draft.role == "landmark" or not self.starts_place(1))
        return draft.link is not None or (kind == "a" and draft.headed) or kind == "not"

    def _step(self, token: Token, draft: Draft) -> None:
        kind = token.kind
        if kind == "term" and not self.is_position(-1):
            self._quality(token, draft)
        elif kind in ("term", "relation", "closest", "farthest"):
            self._place(token, draft)
        elif kind == "frame" and not self.follows("of", "the", "in") and self._is_noun(token):
            self._name(Token("noun", token.text.lower(), text=token.text), draft)
        elif kind in ("noun", "caption", "attribute"):
            self._name(token, draft)
        elif kind == "thing":
            self._thing(token, draft)
        elif kind == "hedge":
            draft.hedge = token.value
        elif kind in _DEGREES:
            draft.degree = kind
        elif kind in ("ordinal", "last"):
            draft.rank = int(token.value) if token.value else -(draft.rank or 1)
        elif kind == "not":
            self._negation(draft)
        elif kind == "or":
            self._alternative(draft)
        elif kind in ("with", "a", "in"):
            self._attachment(token, draft)
        elif kind == "between":
            self._between(token, draft)
        elif kind in ("row", "column"):
            self._line(token, draft)
        elif kind == "same" and draft.role in ("landmark", "companion"):
            self._add(draft, x.Compared(token.value, 0, None))
        elif kind == "same" and self.starts_landmark():
            self._add(draft, x.Compared(token.value, 0, self._landmark()))
        elif kind == "than" and draft.compared:
            self._than(draft)
        elif kind == "garment":
            self._garment(token, draft)
        elif kind == "number" and (token.value == "1" or self.follows("of", "the", "a")):
            pass
        elif kind in ("unknown", "unchecked", "number", "same", "than"):
            self.unknown.append(token.text)
            draft.hedge = draft.degree = None
            draft.headed |= token.form == "noun"
        elif kind == "stop":
            draft.hedge = draft.degree = None

    def _add(self, draft: Draft, part: x.Expression) -> None:
        if draft.either and draft.parts:
            part = x.Or((draft.parts.pop(),), (part,))
        draft.parts.append(part)
        draft.hedge = draft.degree = None
        draft.either = False

    def _can(self, name: str) -> bool:
        known = name in self.domain.vocabulary.terms and self.domain.can_check(name)
        return known or name in self.domain.links

    def _landmark(self) -> x.Phrase:
        return self.phrase(self.draft("landmark"))

    def _name(self, token: Token, draft: Draft) -> None:
        if token.kind == "attribute":
            draft.headed |= token.form == TYPE
            self._add(draft, x.Attribute(token.form, token.value))
        elif token.kind == "caption":
            draft.headed = True
            self._add(draft, x.Caption(token.value))
        elif self.is_color_here(-1):
            self._quality(Token("term", token.value), draft)
        elif self._has_noun(token, draft) and not draft.either and self.kind(-2) != "noun":
            self.at -= 1
            while self.is_quality(-1) and draft.parts and not isinstance(draft.parts[-1], x.Noun):
                self.at -= 1
                draft.parts.pop()
            self._relate(draft, "with", self._landmark(), token)
        else:
            draft.headed = True
            self._add(draft, x.Noun(token.value))

    def _is_noun(self, token: Token) -> bool:
        """Whether "screen" or "board" names an object of this scene, rather than the picture."""
        classes = self.domain.classes(token.text.lower())
        return bool(classes and classes[0])

    def _has_noun(self, token: Token, draft: Draft) -> bool:
        """Whether the noun just read is a second object, rather than the first one named again."""
        nouns = (part.name for part in draft.parts if isinstance(part, x.Noun))
        return any(self.domain.classes(noun) != self.domain.classes(token.value) for noun in nouns)

    def _thing(self, token: Token, draft: Draft) -> None:
        if token.text.lower().startswith("shape") and "shape" in self.domain.fits:
            self._add(draft, x.Noun("shape"))
        # "One" opens a phrase as a number and closes it as a noun.
        draft.headed |= bool(draft.parts) or not self.is_quality(0)

    def _quality(self, token: Token, draft: Draft) -> None:
        degree = draft.degree or token.form
        if self.kind() == "most" and not self.is_quality(1):
            degree = self.take().kind
        if token.form in _DEGREES and degree in ("less", "least"):
            degree = "less" if token.form == "more" else "least"
        if degree in _DEGREES:
            self._graded(token.value, degree, draft)
            return
        part: x.Expression = x.Word(token.value)
        tinged = token.form == "ish" or draft.hedge == "ish"
        blended = False
        while self.is_color(-1) and self.is_color(0) and self.peek().form in ("", "ish"):
            part, blended = x.Blend(part, x.Word(self.take().value)), True
        hedge = draft.hedge or ("ish" if tinged else None)
        if hedge in self.domain.vocabulary.hedges and not (blended and tinged):
            part = x.Hedged(hedge, part)
        self._add(draft, part)

    def _graded(self, name: str, degree: str, draft: Draft) -> None:
        sign = -1 if degree in ("less", "least") else 1
        comparative = degree in ("more", "less")
        than = self.find("than", over=("term", "and", "hedge", "thing", "noun", "more", "less"))
        if comparative and than is not None:
            draft.compared.append((name, sign))
            draft.hedge = draft.degree = None
        elif comparative and draft.role in ("landmark", "companion") and not draft.definite:
            self._add(draft, x.Compared(name, sign, None))
        else:
            rank, draft.rank = draft.rank or 1, None
            self._add(draft, x.Extreme(name, abs(rank), (sign < 0) != (rank < 0)))

    def _than(self, draft: Draft) -> None:
        """Give each waiting comparative its landmark: "darker and smaller than the square"."""
        start, waiting, draft.compared = self.at, draft.compared, []
        landmark = self._landmark()
        spoken = {token.kind for token in self.tokens[start : self.at]}
        for name, sign in waiting:
            if landmark and spoken.intersection(("the", "a", *_HEADS)):
                self._add(draft, x.Compared(name, sign, landmark))
            elif "it" in spoken and draft.role == "companion":
                self._add(draft, x.Compared(name, sign, None))
            else:
                self._add(draft, x.Extreme(name, 1, sign < 0))

    def _negation(self, draft: Draft) -> None:
        negated = self.draft("negated")
        if negated.parts:
            self._add(draft, x.Not(self.phrase(negated)))
        elif negated.headed:
            self.unknown.append("not")

    def _alternative(self, draft: Draft) -> None:
        skipped = ("the", "a", "term", "hedge")
        ahead = self.find("noun", over=skipped) or self.find("thing", over=skipped)
        if draft.headed and ahead and self.kind(ahead - 1) == "term":
            draft.parts = [x.Or(self.phrase(draft), self._landmark())]
        else:
            draft.either = True

    def _attachment(self, token: Token, draft: Draft) -> None:
        """After "with", "in" or a second "a": clothes, a second object, or more about this one."""
        started = bool(draft.parts or draft.headed)
        qualities = ("the", "a", "term", "hedge", "and", "unchecked")
        if not started or self.find("garment", over=qualities) is not None:
            return
        if token.kind == "in":
            if self.is_color(0) and self.domain.palette and self._wearer(draft):
                self._garment(token, draft, self._landmark())
            elif self.names_object() and not self.starts_place(0) and not self.names_frame():
                self._relate(draft, "inside", self._landmark(), token)
        elif self.names_object() if token.kind == "with" else self.has_place_ahead():
            companion = self.draft("companion")
            if companion.link:
                self._relate(draft, companion.link, self.phrase(companion), token, inverse=True)
            else:
                name = "with" if self.domain.known_labels else "near"
                self._relate(draft, name, self.phrase(companion), token)

    def _wearer(self, draft: Draft) -> bool:
        plain = self.find("noun", over=("term", "and", "hedge")) is None
        return plain and any(isinstance(part, x.Noun) for part in draft.parts)

    def _garment(self, token: Token, draft: Draft, color: x.Phrase = ()) -> None:
        """Turn the colours just read into the colour of a garment, and imply a wearer."""
        said = 0
        while (
            not color
            and self.kind(-2 - said) in ("term", "and")
            and not self.is_position(-2 - said)
        ):
            said += 1
        recent = {token.value for token in self.tokens[self.at - 1 - said : self.at - 1]}
        worn = [
            p for p in draft.parts if any(getattr(e, "name", "") in recent for e in x.walk((p,)))
        ]
        draft.parts = [part for part in draft.parts if part not in worn]
        colors = [p for p in color or worn if isinstance(p, x.Word | x.Blend | x.Hedged)]
        colors = [p for p in colors if self.describes_color(p)]
        draft.parts += [part for part in color or worn if part not in colors]
        garment = token.value or None
        if colors and self.domain.palette:
            hues = [p for p in colors if x.stage(p, self.domain.vocabulary) == x.ABSOLUTE]
            for each in [(hue,) for hue in hues] if len(hues) > 1 else [tuple(colors)]:
                self._add(draft, x.Wearing(x.conjoin(each, self.domain.vocabulary), garment))
        else:
            self.unknown.append(token.text)
        if not any(isinstance(p, x.Noun) for p in draft.parts) and "person" in self.domain.labels:
            draft.parts.append(x.Noun("person"))
        draft.headed = True

    def _relate(
        self, draft: Draft, name: str, landmark: x.Phrase, token: Token, *, inverse: bool = False
    ) -> None:
        if not self._can(name):
            self.unknown.append(token.text)
        elif landmark or not self.unknown:
            self._add(draft, x.Relation(name, landmark, inverse))

    def _between(self, token: Token, draft: Draft) -> None:
        self.at += self.kind() == "number" or (self.kind(1) == "number") * 2
        if not self.starts_landmark() and self.kind() != "others":
            self.unknown.append(token.text)
            return
        first = second = self.draft("landmark")
        if self.kind() == "and":
            self.at += 1
            second = self.draft("landmark")
        self._add(draft, x.Between(self.phrase(first), self.phrase(second)))

    def _line(self, token: Token, draft: Draft) -> None:
        sides = ("top", "bottom") if token.kind == "row" else ("left", "right")
        rank, draft.rank = draft.rank, None
        name = sides[bool(rank and rank < 0)]
        origin = self.find("term", over=("from", "the"))
        if self.kind() == "number":
            rank = int(self.take().value)
        elif self.kind() == "from" and origin and self.peek(origin).value in sides:
            name, self.at = self.peek(origin).value, self.at + origin + 1
        elif self.kind(-2) == "term" and draft.parts:
            side = self.peek(-2).value
            side = {"front": "bottom", "back": "top"}.get(side, side)
            if side in (*sides, "middle"):
                draft.parts.pop()
                name, rank = (name, 0) if side == "middle" else (side, 1)
        if rank is None:
            self.unknown.append(token.text)
        else:
            self._add(draft, x.Line(name, abs(rank)))

    def _place(self, token: Token, draft: Draft) -> None:
        hedge, draft.hedge = draft.hedge, None
        place = read_place(self, token, loose=draft.role == "companion")
        if place.relation is None and not place.terms:
            return
        if place.landmark and place.relation in ("closest", "farthest"):
            self._add(draft, x.Closest(self._landmark(), place.relation == "farthest"))
        elif place.landmark and place.relation:
            self._relate(draft, place.relation, self._landmark(), token)
            if hedge == "directly" and draft.parts and isinstance(draft.parts[-1], x.Relation):
                draft.parts[-1] = x.Hedged(hedge, draft.parts[-1])
        elif draft.role == "companion" and place.relation and (draft.parts or draft.headed):
            draft.link = place.relation if self._can(place.relation) else None
        elif place.of_it and place.relation and self.starts_landmark():
            self._relate(draft, place.relation, self._landmark(), token, inverse=True)
        elif place.terms:
            self._position(place, hedge, token, draft)
        else:
            self.unknown.append(token.text)

    def _position(self, place: Place, hedge: str | None, token: Token, draft: Draft) -> None:
        for name in place.terms:
            counted = draft.rank and (name in COMPASS or name in ("front", "back"))
            if not self._can(name):
                self.unknown.append(token.text)
            elif self.kind() in ("row", "column") and name == place.terms[-1]:
                draft.parts.append(x.Word(name))
            elif place.degree or draft.degree or counted:
                self._graded(name, draft.degree or place.degree or "most", draft)
            else:
                self._add(draft, x.Hedged(hedge, x.Word(name)) if hedge else x.Word(name))
