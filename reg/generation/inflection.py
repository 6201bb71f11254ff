"""The forms of single words: plurals, numbers, comparatives and superlatives."""

import re

from singleout.reg.domain import Domain
from singleout.reg.parsing.lexicon import CARDINALS, ORDINALS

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
_DIMENSIONS = {
    "large": "size",
    "light": "shade",
    "tall": "height",
    "wide": "width",
    "long": "length",
}


def plural(noun: str, domain: Domain) -> str:
    irregular = {one: many for many, one in domain.vocabulary.plurals.items()}
    if noun in irregular:
        return irregular[noun]
    if _is_plural(noun):
        return noun
    if re.search("(s|x|ch|sh)$", noun):
        return f"{noun}es"
    return re.sub("(?<![aeiou])y$", "ie", noun) + "s"


def _is_plural(noun: str) -> bool:
    """Of a label that names one thing.

    >>> _is_plural("scissors"), _is_plural("wine glass"), _is_plural("bus")
    (True, False, False)
    """
    return bool(re.search("(?<![sua])s$", noun))


def cardinal(number: int) -> str:
    return CARDINALS[number - 1] if number <= len(CARDINALS) else str(number)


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


def comparative(name: str, sign: int) -> str:
    if sign == 0:
        return f"same {_DIMENSIONS.get(name, name)}"
    if sign > 0 and name in _ONE_SYLLABLE:
        return name.removesuffix("e") + "er"
    return f"{'more' if sign > 0 else 'less'} {name}"
