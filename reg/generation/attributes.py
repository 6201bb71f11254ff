"""Which attributes a phrase uses, as REG corpora code them."""

from singleout.reg import expression as x
from singleout.reg.domain import Domain
from singleout.reg.expression import TYPE
from singleout.reg.generation import english


def attributes(phrase: x.Phrase, domain: Domain) -> dict[str, str]:
    """Each attribute with its value; a landmark's have the prefix "landmark-"."""
    found: dict[str, str] = {}
    for part in phrase:
        for name, value in _of(part, domain).items():
            found[name] = f"{found[name]}, {value}" if name in found else value
    return found


def _of(part: x.Expression, domain: Domain) -> dict[str, str]:
    match part:
        case x.Attribute(name, value):
            return {name: value}
        case x.Noun(name):
            return {TYPE: name}
        case x.Count(number):
            return {"number": str(number or "several")}
        case x.Described(words, head):
            kind = "look" if domain.texts is None else "text"
            return {kind: words} | ({TYPE: head} if head and kind == "look" else {})
        case x.Given() | x.These():
            return {}
        case x.Arranged():
            return {"position": english.bare((part,), domain)}
        case x.Word(name):
            return {_dimension(name, domain): name}
        case x.Extreme(name) | x.Compared(name) | x.Ratio(name):
            return {_dimension(name, domain): english.bare((part,), domain)}
        case x.Line():
            return {"position": english.bare((part,), domain).removeprefix("in the ")}
        case x.Blend() | x.Wearing():
            return {"color": english.bare((part,), domain)}
    return _of_nested(part, domain)


def _of_nested(part: x.Expression, domain: Domain) -> dict[str, str]:
    """Those of a part that is made of other parts."""
    match part:
        case x.Member(inner) | x.Among(inner) | x.Having(inner) | x.Remark(inner):
            return attributes(inner, domain)
        case x.Joined(phrases):
            return attributes(sum(phrases, ()), domain)
        case x.Hedged(_, hedged):
            return _of(hedged, domain)
        case x.Relation(name, landmark):
            return _related(name, landmark, domain)
        case x.Closest(landmark, farthest):
            return _related("farthest from" if farthest else "closest to", landmark, domain)
        case x.Between(first, second):
            return _related("between", first + second, domain)
        case x.Not(phrase):
            return {name: f"not {value}" for name, value in attributes(phrase, domain).items()}
        case x.Or(first, second):
            return attributes(first + second, domain)
    raise TypeError(f"no attribute for {part!r}")


def _dimension(name: str, domain: Domain) -> str:
    kind = TYPE if name == "shape" else domain.term(name).kind
    return "color" if kind == "tone" else kind


def _related(name: str, landmark: x.Phrase, domain: Domain) -> dict[str, str]:
    own = attributes(landmark, domain)
    return {"relation": name} | {f"landmark-{key}": value for key, value in own.items()}
