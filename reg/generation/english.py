"""From a phrase to English that parses back to it."""

import re

from singleout.reg import expression as x
from singleout.reg.domain import Domain
from singleout.reg.parsing.lexicon import ORDINALS, TYPE, attribute_words
from singleout.reg.parsing.places import COMPASS

_SUPERLATIVES = {
    "left": "leftmost",
    "right": "rightmost",
    "top": "topmost",
    "bottom": "lowest",
    "front": "nearest",
    "back": "farthest",
    "middle": "most central",
    "alone": "most isolated",
    "red": "reddest",
    "thin": "thinnest",
    "leading": "first",
}
_ONE_SYLLABLE = {
    *("small", "large", "huge", "tall", "short", "wide", "long", "dark", "light", "bright"),
    *("dull", "pale", "deep", "blue", "green", "gray", "pink", "brown", "black", "white"),
}
_PLACES = {
    "left": "on the left",
    "right": "on the right",
    "far left": "on the far left",
    "far right": "on the far right",
    "middle": "in the middle",
    "corner": "in the corner",
    "alone": "by itself",
}
_RELATIONS = {
    f"{v} {h} of": f"{v} and {h} of" for v in ("above", "below") for h in ("left", "right")
}
# Where each kind of word stands: before the noun, the noun itself, or after it.
RANKING, SIZE, TONE, COLOR, CAPTION, HEAD, ORIGIN, PLACE, ROW, COLUMN, CLAUSE = range(11)
Piece = tuple[int, str]


def say(phrase: x.Phrase, domain: Domain, *, article: str = "the") -> str:
    pieces = sorted(piece for part in phrase for piece in _pieces(part, domain))
    if not any(slot == HEAD for slot, _ in pieces):
        pieces = sorted([*pieces, (HEAD, "one" if pieces and article else "object")])
    text, previous = "", HEAD
    for slot, words in pieces:
        # Without a comma, two places would run together into one.
        comma = previous > HEAD or previous == slot == COLOR or words.startswith("not ")
        text += f", {words}" if comma else f" {words}"
        previous = slot
    return (
        f"{article}n" if article == "a" and re.match(" (?!one)[aeiou]", text) else article
    ) + text


def ordinal(rank: int) -> str:
    """
    >>> ordinal(3), ordinal(22), ordinal(113)
    ('third', '22nd', '113th')
    """
    if rank <= len(ORDINALS):
        return ORDINALS[rank - 1]
    ending = {1: "st", 2: "nd", 3: "rd"}.get(rank % 10, "th")
    return f"{rank}{'th' if 10 < rank % 100 < 14 else ending}"


def superlative(name: str) -> str:
    if name in _ONE_SYLLABLE:
        return name.removesuffix("e") + "est"
    return _SUPERLATIVES.get(name, f"most {name}")


def bare(phrase: x.Phrase, domain: Domain) -> str:
    """The words alone, with no article or stand-in noun: "dark red"."""
    return " ".join(
        words for _, words in sorted(p for part in phrase for p in _pieces(part, domain))
    )


def _pieces(part: x.Expression, domain: Domain) -> list[Piece]:
    match part:
        case x.Noun(name):
            return [(HEAD, name)]
        case x.Caption(text):
            return [(CAPTION, f"'{text}'" if '"' in text else f'"{text}"')]
        case x.Attribute(name, value):
            return [_attribute(name, attribute_words(name, value, domain))]
        case x.Word(name):
            kind = domain.term(name).kind
            if kind == "position":
                return [(PLACE, _PLACES.get(name, f"at {'the ' * name[0].isalpha()}{name}"))]
            slot = {"size": SIZE, "tone": TONE}.get(kind, COLOR)
            return [(slot, "medium-sized" if name == "medium" else name)]
        case x.Hedged(hedge, inner):
            (slot, words), *rest = _pieces(inner, domain)
            return [(slot, f"{'somewhat' if hedge == 'ish' else hedge} {words}"), *rest]
        case x.Blend(modifier, head):
            return [(COLOR, f"{bare((modifier,), domain)}-{bare((head,), domain)}")]
        case x.Extreme(name, rank, least):
            if rank > 1 and name in COMPASS and not least:
                return [(RANKING, ordinal(rank)), (ORIGIN, f"from the {name}")]
            most = (
                ("last" if name == "leading" else f"least {name}") if least else superlative(name)
            )
            counted = ordinal(rank) if most == "first" else f"{ordinal(rank)} {most}"
            return [(RANKING, most if rank == 1 else counted)]
        case x.Line(name, rank):
            line = "column" if name in ("left", "right") else "row"
            origin = f" from the {name}" if rank > 1 and name in ("right", "bottom") else ""
            which = "middle" if rank == 0 else name if rank == 1 else ordinal(rank)
            return [(ROW if line == "row" else COLUMN, f"in the {which} {line}{origin}")]
        case x.Or(first, second):
            slot = min(slot for each in first for slot, _ in _pieces(each, domain))
            return [
                (
                    slot if len(first) == 1 else HEAD,
                    f"{bare(first, domain)} or {bare(second, domain)}",
                )
            ]
        case x.Compared(name, sign, None):
            return [(RANKING, _comparative(name, sign))]
    return [(CLAUSE, _clause(part, domain))]


def _attribute(name: str, words: str) -> Piece:
    if name == TYPE:
        return HEAD, words
    if words.startswith(f"{name} "):
        return PLACE, f"at {words}"
    return {"size": SIZE, "color": COLOR, "colour": COLOR}.get(name.casefold(), CAPTION), words


def _comparative(name: str, sign: int) -> str:
    if sign == 0:
        return "same size" if name == "large" else "same shade"
    if sign > 0 and name in _ONE_SYLLABLE:
        return name.removesuffix("e") + "er"
    return f"{'more' if sign > 0 else 'less'} {name}"


def _clause(part: x.Expression, domain: Domain) -> str:
    def other(phrase: x.Phrase) -> str:
        against = any(isinstance(each, x.Compared) and each.than is None for each in phrase)
        return say(phrase, domain, article="a" if against else "the")

    match part:
        case x.Relation(name, landmark, inverse):
            words = _RELATIONS.get(name, name.replace("-", " ").replace("_", " "))
            if inverse:
                return f"with {say(landmark, domain, article='a')} {words} it"
            return f"{words} {other(landmark)}"
        case x.Closest(landmark, farthest):
            return f"{'farthest from' if farthest else 'closest to'} {other(landmark)}"
        case x.Between(first, second):
            return f"between {other(first)} and {other(second)}"
        case x.Compared(name, sign, than):
            return f"{_comparative(name, sign)} {'than' if sign else 'as'} {other(than or ())}"
        case x.Wearing(color, garment):
            return f"in {bare(color, domain)} {garment or ''}".strip()
        case x.Not(phrase):
            single = len(phrase) == 1 and isinstance(phrase[0], x.Word | x.Or | x.Blend)
            return f"not {bare(phrase, domain) if single else say(phrase, domain)}"
    raise TypeError(f"cannot say {part!r}")
