"""From tokens to a phrase. One pass with no backtracking, so that any text parses quickly."""

from collections.abc import Callable
from typing import NamedTuple

from singleout.reg import expression as x
from singleout.reg.domain import Domain
from singleout.reg.parsing import landmarks, places, qualities
from singleout.reg.parsing.cursor import Cursor, Draft
from singleout.reg.parsing.lexicon import Lexicon, Token
from singleout.reg.parsing.tokens import tokenize

MAX_DEPTH = 8
REMEMBERED = 512
_NEAR_SIDE = {"left of": "right", "right of": "left", "above": "bottom", "below": "top"}
_remembered: dict[object, "Parse"] = {}


class Parse(NamedTuple):
    """A phrase without its unknown words, which are listed as typed."""

    phrase: x.Phrase
    unknown_words: tuple[str, ...]
    corrections: dict[str, str]
    needs: frozenset[str]
    tokens: tuple[Token, ...]


def parse(text: str, lexicon: Lexicon, domain: Domain) -> Parse:
    """Parse once for all scenes that can check the same words, such as the frames of a video."""
    if not isinstance(text, str) or not text.strip():
        raise ValueError(f'the phrase must be some words, such as "the red circle", got {text!r}')
    if domain.texts is not None:
        return _parse(text, lexicon, domain)
    key = text, lexicon, domain.abilities
    parsed = _remembered.get(key)
    if parsed is None:
        if len(_remembered) > REMEMBERED:
            _remembered.clear()
        parsed = _remembered[key] = _parse(text, lexicon, domain)
    return parsed


def _parse(text: str, lexicon: Lexicon, domain: Domain) -> Parse:
    found = tokenize(text, lexicon, domain)
    cursor = Cursor(found.tokens, domain, _noun_phrase)
    phrase = cursor.phrase(cursor.draft("main"))
    unknown = tuple(dict.fromkeys(cursor.unknown))
    return Parse(phrase, unknown, found.corrections, frozenset(found.needs), tuple(found.tokens))


def _noun_phrase(cursor: Cursor, role: str) -> Draft:
    """Read tokens until the noun phrase in this role ends."""
    cursor.depth += 1
    if cursor.depth > MAX_DEPTH:
        raise ValueError(f"the phrase nests more than {MAX_DEPTH} landmarks or negations")
    prefix = role == "negated" and cursor.peek(-1).text.lower() == "non"
    draft = Draft(role, cursor.kind())
    while not (_ends(cursor, draft) or (prefix and draft.parts)):
        token = cursor.take()
        if rule := _RULES.get(token.kind):
            rule(cursor, token, draft)
    if draft.rank:
        _count(cursor, draft, draft.rank)
    cursor.depth -= 1
    return draft


def _count(cursor: Cursor, draft: Draft, rank: int) -> None:
    """Add an ordinal that named no side. "The second left of the star" counts from the star."""
    names = (p.name for p in draft.parts if isinstance(p, x.Relation) and not p.inverse)
    origin = next((_NEAR_SIDE[name] for name in names if name in _NEAR_SIDE), "leading")
    if cursor.can_check(origin):
        draft.add(x.Extreme(origin, abs(rank), rank < 0))
    else:
        cursor.unknown.append("first" if rank > 0 else "last")


def _ends(cursor: Cursor, draft: Draft) -> bool:
    kind = cursor.kind()
    if kind == "end" or draft.role == "main" or draft.compared:
        return kind == "end"
    if draft.role == "negated":
        adjectives = draft.article not in ("the", "a") and draft.parts and not draft.either
        if adjectives and (kind in ("noun", "thing") or cursor.starts_place(0)):
            return True
        return kind in ("stop", "not") or (kind in ("and", "with", "is") and draft.started)
    if kind == "stop":
        return draft.started and (
            draft.headed or draft.role == "standard" or not cursor.is_quality(1)
        )
    if kind == "and":
        return draft.headed and (draft.role != "companion" or not cursor.starts_place(1))
    return draft.link is not None or (kind == "a" and draft.headed) or kind == "not"


def _term(cursor: Cursor, token: Token, draft: Draft) -> None:
    rule = places.place if cursor.is_position(-1) else qualities.quality
    rule(cursor, token, draft)


def _unknown(cursor: Cursor, token: Token, draft: Draft) -> None:
    cursor.unknown.append(token.text)
    draft.hedge = draft.degree = None
    draft.headed |= token.form == "noun"


def _suffix(cursor: Cursor, token: Token, draft: Draft) -> None:
    """ "Red colored" and "left half" say no more than "red" and "left"; "the colored one" does."""
    if cursor.kind(-2) not in ("term", "noun", "same", "attribute"):
        _unknown(cursor, token, draft)


def _titled(cursor: Cursor, token: Token, draft: Draft) -> None:
    if cursor.kind() != "caption" and cursor.peek().form != "caption":
        _unknown(cursor, token, draft)


def _hedge(cursor: Cursor, token: Token, draft: Draft) -> None:
    draft.hedge = token.value
    if cursor.kind() in ("noun", "thing", "attribute"):
        _unknown(cursor, token, draft)


def _degree(_: Cursor, token: Token, draft: Draft) -> None:
    draft.degree = token.kind


def _ordinal(_: Cursor, token: Token, draft: Draft) -> None:
    draft.rank = int(token.value) if token.value else -(draft.rank or 1)


def _number(cursor: Cursor, token: Token, draft: Draft) -> None:
    """Nothing is counted, so only a number that restates the scene ("of the three") may pass."""
    restates = cursor.kind(-2) == "of" or (cursor.kind(-2), cursor.kind(-3)) == ("the", "of")
    if cursor.kind() == "from" and cursor.starts_place(0):  # "2 from left"
        _ordinal(cursor, token, draft)
    elif not (restates or (token.value == "1" and cursor.kind(-2) not in ("noun", "thing"))):
        _unknown(cursor, token, draft)


def _within(_: Cursor, __: Token, draft: Draft) -> None:
    """In "with a star in it" this places the star, and in "with some blue in it" it is filler."""
    if draft.role == "companion":
        draft.link = "inside"


def _stop(_: Cursor, __: Token, draft: Draft) -> None:
    draft.hedge = draft.degree = None


def _negation(cursor: Cursor, token: Token, draft: Draft) -> None:
    # "Don't touch the red one" asks for nothing, though it still ranks the rest.
    if token.form == "forbids" and not draft.started:
        cursor.unknown.append(token.text)
    lost = len(cursor.unknown)
    negated = cursor.draft("negated")
    if negated.parts:
        draft.add(x.Not(cursor.phrase(negated)))
    elif len(cursor.unknown) == lost:
        cursor.unknown.append(token.text)


def _alternative(cursor: Cursor, _: Token, draft: Draft) -> None:
    """ "Or" joins two whole noun phrases if it can, and otherwise the words on either side."""
    head = cursor.skip(("the", "a", "term", "hedge"))
    described = cursor.kind(head - 1) in ("term", "the", "a")
    if draft.headed and described and cursor.kind(head) in ("noun", "thing"):
        first, second = cursor.phrase(draft), cursor.landmark()
        # A side that says nothing admits everything, but one lost to unknown words does not.
        rest = [*first, *second] if cursor.unknown else []
        draft.parts = [x.Or(first, second)] if first and second else rest
    else:
        draft.either = True


_RULES: dict[str, Callable[[Cursor, Token, Draft], None]] = {
    "term": _term,
    **dict.fromkeys(["relation", "closest", "farthest"], places.place),
    **dict.fromkeys(["row", "column"], places.line),
    **dict.fromkeys(["noun", "caption", "attribute", "frame"], landmarks.name),
    **dict.fromkeys(["with", "a", "in"], landmarks.attachment),
    "between": landmarks.between,
    "thing": qualities.thing,
    "garment": qualities.garment,
    "same": qualities.same,
    "than": qualities.than,
    **dict.fromkeys(["more", "less", "most", "least"], _degree),
    **dict.fromkeys(["ordinal", "last"], _ordinal),
    **dict.fromkeys(["unknown", "unchecked"], _unknown),
    "suffix": _suffix,
    "titled": _titled,
    "hedge": _hedge,
    "number": _number,
    "within": _within,
    "stop": _stop,
    "not": _negation,
    "or": _alternative,
}
