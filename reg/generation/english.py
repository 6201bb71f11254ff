"""From a phrase to English that parses back to it."""

import re
from typing import Any

from msgspec.structs import asdict

from singleout.reg import expression as x
from singleout.reg.domain import Domain
from singleout.reg.expression import TYPE
from singleout.reg.generation.inflection import cardinal, comparative, ordinal, plural, superlative
from singleout.reg.parsing.lexicon import attribute_words
from singleout.reg.viewpoint import OPPOSITES, RELATIONS, turned

# Where only the picture tells how near a thing is.
_IN_A_PICTURE = {"front": "in the foreground", "back": "in the background"}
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
_ACROSS = {**OPPOSITES, "in front of": "behind", "behind": "in front of"}
_VIEWED = re.compile(r"\b(in front of|behind|left|right|front|back)\b")
_UPRIGHT = re.compile(r"\b(top|bottom|above|below)\b")
_AS_YOU_SEE, _AS_THE_CAMERA_SEES = ", as you see it", ", as the camera sees it"
# Where each kind of word stands: before the noun, the noun itself, or after it.
NUMBER, RANKING, SIZE, TONE, COLOR, CAPTION, HEAD, ORIGIN, PLACE, ROW, COLUMN, CLAUSE = range(12)
Piece = tuple[int, str]


def say(phrase: x.Phrase, domain: Domain, *, article: str = "the") -> str:
    """The phrase, which says whose left it means if speaker and listener stand apart."""
    view = whose_view(phrase, domain)
    if view != _AS_YOU_SEE:
        return _noun_phrase(phrase, domain, article) + view
    text = _noun_phrase(_mirrored(phrase), domain, article)
    viewed = [part for part in x.walk(phrase) if _depends_on_view(part)]
    own, found = re.subn(r"\b(on|from) the (?=(far )?(left|right)\b)", r"\1 your ", text)
    return own if found == len(viewed) else text + view


def say_either(one: x.Phrase, other: x.Phrase, domain: Domain) -> str:
    """A question that offers two phrases."""
    options = [say(phrase, domain) for phrase in (one, other)]
    options = [re.sub(r"one (?:on|at) the (\w+)$", r"\1 one", option) for option in options]
    return f"T{options[0][1:]} or {options[1]}?"


def whose_view(phrase: x.Phrase, domain: Domain) -> str:
    """The words to add so that the phrase's sides have one reading; often none."""
    views, parts = domain.viewpoints, list(x.walk(phrase))
    if "across" in views.possible and any(_depends_on_view(part, _UPRIGHT) for part in parts):
        return _AS_THE_CAMERA_SEES  # from across, the top may be either end of the picture
    if views.possible == ["camera"] or not any(map(_depends_on_view, parts)):
        return ""
    return _AS_YOU_SEE if views.listener == "across" else _AS_THE_CAMERA_SEES


def as_seen(side: str, domain: Domain) -> str:
    """A side of the picture, from the view that `whose_view` names."""
    return turned(side, "across") if domain.viewpoints.listener == "across" else side


def _depends_on_view(part: x.Expression, sides: re.Pattern[str] = _VIEWED) -> bool:
    placed = isinstance(part, x.Word | x.Extreme | x.Line | x.Relation)
    return placed and bool(sides.search(getattr(part, "name", "")))


def _mirrored(node: Any) -> Any:
    """The tree as it is for someone across the table."""
    if isinstance(node, tuple):
        return tuple(map(_mirrored, node))
    if not isinstance(node, x.Expression):
        return node
    fields = {name: _mirrored(value) for name, value in asdict(node).items()}
    if _depends_on_view(node):
        fields["name"] = _VIEWED.sub(lambda match: _ACROSS[match[0]], fields["name"])
    return type(node)(**fields)


def _noun_phrase(phrase: x.Phrase, domain: Domain, article: str) -> str:
    if len(phrase) == 1 and isinstance(phrase[0], x.Joined):
        return _clause(phrase[0], domain)
    pieces = _said_once(_sorted_pieces(phrase, domain), domain)
    if not any(slot == HEAD for slot, _ in pieces):
        pieces = sorted([*pieces, (HEAD, "one" if pieces else "object")])
    text, previous = "", HEAD
    for slot, words in pieces:
        if slot == HEAD and x.is_plural(phrase):
            words = "object" if (words, previous) == ("one", NUMBER) else words
            noun, *clause = re.split(r"(?= (?:in|wearing) )", words, maxsplit=1)
            words = "".join([plural(noun, domain), *clause])
        # Without a comma, two places would run together into one.
        comma = previous > HEAD or previous == slot == COLOR or words.startswith("not ")
        text += f", {words}" if comma else f" {words}"
        previous = slot
    if article == "a" and re.match(" (?!one)[aeiou]", text):
        article = "an"
    return article + text


def _said_once(pieces: list[Piece], domain: Domain) -> list[Piece]:
    """A description has its noun in it, so that is not said again."""
    heads = [piece for piece in pieces if piece[0] == HEAD]
    pieces = [piece for piece in pieces if piece not in heads or _is_longest(piece, heads)]
    if not (domain.takes_names and heads):
        return pieces
    named = f" {heads[-1][1]} ".replace(" grey ", " gray ")  # it has its colours too
    return [p for p in pieces if p[0] not in (COLOR, TONE) or f" {p[1]} " not in named]


def _is_longest(piece: Piece, others: list[Piece]) -> bool:
    return not any(f" {piece[1]} " in f" {words} " and piece[1] != words for _, words in others)


def bare(phrase: x.Phrase, domain: Domain) -> str:
    """The words alone, with no article or stand-in noun: "dark red"."""
    return " ".join(words for _, words in _sorted_pieces(phrase, domain))


def _sorted_pieces(phrase: x.Phrase, domain: Domain) -> list[Piece]:
    return sorted(piece for part in phrase for piece in _pieces(part, domain))


def _pieces(part: x.Expression, domain: Domain) -> list[Piece]:
    match part:
        case x.Noun(name):
            return [(HEAD, name)]
        case x.Count(number):
            return [(NUMBER, cardinal(number))] if number else []
        case x.Described(words):
            is_caption = words.startswith('"') and words.endswith('"')
            return [(CAPTION if is_caption else HEAD, words)]
        case x.These():
            return []
        case x.Attribute(name, value):
            return [_attribute(name, attribute_words(name, value, domain))]
        case x.Word(name):
            return [_word(name, domain)]
        case x.Hedged(hedge, inner):
            (slot, words), *rest = _pieces(inner, domain)
            return [(slot, f"{'somewhat' if hedge == 'ish' else hedge} {words}"), *rest]
        case x.Blend(modifier, head):
            return [(COLOR, f"{bare((modifier,), domain)}-{bare((head,), domain)}")]
        case x.Extreme(name, rank, least):
            return _extreme(name, rank, least)
        case x.Line(name, rank):
            return [_line(name, rank)]
        case x.Or(first, second):
            slot = min(_sorted_pieces(first, domain))[0] if len(first) == 1 else HEAD
            return [(slot, f"{bare(first, domain)} or {bare(second, domain)}")]
        case x.Compared(name, sign, None):
            return [(RANKING, comparative(name, sign))]
    return [(CLAUSE, _clause(part, domain))]


def _word(name: str, domain: Domain) -> Piece:
    kind = domain.term(name).kind
    if kind == "position":
        places = _PLACES if "depth" in domain.columns else _PLACES | _IN_A_PICTURE
        return PLACE, places.get(name, f"at {'the ' * name[0].isalpha()}{name}")
    if kind == "arrangement":
        return CLAUSE, "close together" if name == "together" else name
    slot = {"size": SIZE, "tone": TONE}.get(kind, COLOR)
    return slot, "medium-sized" if name == "medium" else name


def _extreme(name: str, rank: int, least: bool) -> list[Piece]:
    if rank > 1 and name in RELATIONS and not least:
        return [(RANKING, ordinal(rank)), (ORIGIN, f"from the {name}")]
    most = ("last" if name == "leading" else f"least {name}") if least else superlative(name)
    counted = ordinal(rank) if most == "first" else f"{ordinal(rank)} {most}"
    return [(RANKING, most if rank == 1 else counted)]


def _line(side: str, rank: int) -> Piece:
    slot, line = (COLUMN, "column") if side in ("left", "right") else (ROW, "row")
    origin = f" from the {side}" if rank > 1 and side in ("right", "bottom") else ""
    which = {0: "middle", 1: side}.get(rank) or ordinal(rank)
    return slot, f"in the {which} {line}{origin}"


def _attribute(name: str, words: str) -> Piece:
    if name == TYPE:
        return HEAD, words
    if words.startswith(f"{name} "):
        return PLACE, f"at {words}"
    return {"size": SIZE, "color": COLOR, "colour": COLOR}.get(name.casefold(), CAPTION), words


def _clause(part: x.Expression, domain: Domain) -> str:
    match part:
        case x.Arranged(inner):
            return bare((inner,), domain)
        case x.Member(phrase):
            return f"one {bare(phrase, domain)}"
        case x.Joined(phrases):
            *rest, last = (_other(each, domain) for each in phrases)
            return f"{', '.join(rest)} and {last}" if rest else last
        case x.Among(group):
            return f"of {_other(group, domain)}"
        case x.Remark(phrase):
            return f"which is {bare(phrase, domain)}"
        case x.Given(phrase):
            return f"given {_other(phrase, domain)}"
        case x.Wearing(color, garment):
            return f"in {bare(color, domain)} {garment or ''}".strip()
        case x.Not((x.Word() | x.Or() | x.Blend(),) as phrase):
            return f"not {bare(phrase, domain)}"
        case x.Not(phrase):
            return f"not {_other(phrase, domain)}"
    return _by_landmark(part, domain)


def _by_landmark(part: x.Expression, domain: Domain) -> str:
    match part:
        case x.Relation(name, landmark, inverse):
            words = _RELATIONS.get(name, name.replace("-", " ").replace("_", " "))
            if inverse:
                return f"with {_noun_phrase(landmark, domain, 'a')} {words} it"
            is_sideways = domain.has_things and name in ("left of", "right of")
            return f"{'to the ' * is_sideways}{words} {_other(landmark, domain)}"
        case x.Closest(landmark, farthest, rank):
            words = f"{'farthest from' if farthest else 'closest to'} {_other(landmark, domain)}"
            return words if rank == 1 else f"{ordinal(rank)} {words}"
        case x.Ratio(name, factor, than):
            times = {0.5: "half", 2: "twice"}.get(factor, f"{factor:g} times")
            return f"{times} as {name} as {_other(than, domain)}"
        case x.Having((x.Relation(_, landmark), *_)):
            return f"with {_noun_phrase(landmark, domain, 'the' if domain.has_things else 'a')}"
        case x.Between(first, second):
            ends = [first] if first == second and x.is_plural(first) else [first, second]
            return "between " + " and ".join(_other(each, domain) for each in ends)
        case x.Compared(name, sign, tuple(than)):
            return f"{comparative(name, sign)} {'than' if sign else 'as'} {_other(than, domain)}"
    raise TypeError(f"cannot say {part!r}")


def _other(phrase: x.Phrase, domain: Domain) -> str:
    """Another thing than the referent: "the square", but "a darker dot"."""
    against = any(isinstance(each, x.Compared) and each.than is None for each in phrase)
    return _noun_phrase(phrase, domain, "a" if against else "the")
