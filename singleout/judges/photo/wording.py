"""The parts of a description that the models are asked about."""

import re
from functools import lru_cache
from typing import NamedTuple

from singleout.vision.models.everyday import everyday

_LINKS = (
    r"in|with|that|of (?:the|an?)|has|having|to|for|is|the|a|\w{2,}ing|\w{3,}ed (?:in|with|like|up)"
)
_CLAUSE = re.compile(rf" (?:{_LINKS})(?: |$)")
_WHOLE = re.compile(r"(.+?) of the (.+)")
_SAYS = r"says|saying|reads|reading|labell?ed|marked|called|named|titled|with the (?:text|label)"
# Quoted words, those that a thing says, and names or numbers.
_WRITTEN = re.compile(rf'"(.+)"|\b(?:{_SAYS}) (.+)|((?:\b[A-Z\d][\w.\'-]*(?: |$))+)')


class Wording(NamedTuple):
    """A description's `text`, its `name` without the clauses, and the `noun` that ends the name.

    Both are None if any thing would do. It may be a part of a `whole`, and have words `written`.
    """

    text: str
    name: str | None
    noun: str | None
    whole: str | None
    written: str | None


@lru_cache(maxsize=1024)
def wording_of(description: str) -> Wording:
    """
    >>> wording_of("striped cookie tin with a lid")[1:]
    ('striped cookie tin', 'tin', None, None)
    >>> wording_of("wheel of the bus that says Oxford")[1:]
    ('wheel', 'wheel', 'bus that says oxford', 'Oxford')
    """
    said = " ".join(description.split())
    text, written = said.casefold().replace('"', ""), _WRITTEN.search(said)
    part = _WHOLE.match(text)
    name = _name_in(text)
    is_vague = not {name.split()[0], name.split()[-1]}.isdisjoint(everyday().vague)
    return Wording(
        text,
        None if is_vague else name,
        None if is_vague else _noun_of(name),
        part[2] if part and part[1] == name else None,
        written and next(filter(None, written.groups())).strip(),
    )


def _name_in(text: str) -> str:
    """ "Cat sleeping" is a cat, but a "red dining table" is not a red."""
    for link in _CLAUSE.finditer(text):
        before = text[: link.start()]
        is_attributive = link[0].endswith("ing ") and before.split()[-1] not in everyday().words
        if not is_attributive or text[link.end() :].startswith(("a ", "an ", "the ")):
            return before
    return text or everyday().vague[0]


def _noun_of(name: str) -> str:
    words = [word for word in name.split() if not word.isdigit()]
    if "of" in words or not words:  # a stack of cups is neither any stack nor a cup
        return name
    return " ".join(words[-2:]) if " ".join(words[-2:]) in everyday().words else words[-1]
