"""The tokens of a word where a judge takes descriptions whole, so that no noun need be known."""

import re
from collections.abc import Iterable, Iterator, Sequence

from singleout.reg.parsing.lexicon import Sense

Priced = list[tuple[Sense, int]]

# What a word costs in a name: as a noun, as a word with another job too, and as a last resort.
AS_NOUN, AS_SECOND_JOB, AS_LAST_RESORT = 2, 4, 9
# So cheap that a clause beats any other reading of the same words.
LINK_COST = 0
_CONTENT = {"NOUN", "NOUNS", "WORD", "DOING", "GARMENT", "LOOK", "STUFF", "POSTURE", "CAPTION"}
_CONTENT |= {'"empty"', "POINTY", "CORNERS"}
_OTHER_JOBS = {"FRAME", "ACT", "PUT", "MOVE", "ALTER", "ENTER", "SEEK", "SHUN", "PART", "ROW"}
_OTHER_JOBS |= {"COLUMN", "FORMATION", "FIGURE", "DIMENSION", "UNIT", "MOMENT", "END", "NUMBER"}
_OTHER_JOBS |= {"ARRANGED", "COLOR", "COLORS", "SHAPED", "FACING"}
_LINKS = {"WITH", "HAS", "WEARING", "TITLED", "FACING", "LIKE", "DOING", '"for"'}
# A judge would pass over these, so they are measured or else reported.
_MEASURED = {"NOT", "NO", "NOR", "NON", "EXCEPT", "WITHOUT", "OR", "ORDINAL", "LAST", "SIDE"}
_MEASURED |= {"SUPERLATIVE", "SUPERLATIVE_SIDE", "COMPARATIVE", "CLOSEST", "FARTHEST", "PLACE"}
_MEASURED |= {"STOP", "COMMA", "RELATION", "UPDOWN", "BETWEEN", "OTHER"}
# The rules that take these have no part to play.
_REPLACED = _CONTENT | (_LINKS - {"WITH", "HAS", '"for"'})
# Boxes say little of these relations, and a picture much.
_SEEN_BETTER = ("holding", "on")
_COMPOUND = re.compile(r"\w+(?:-\w+)+|(?:\b[A-Z]\.)+\w+|\d+(?:[.,]\d+)+")


def opened(word: str, priced: Iterable[tuple[Sense, int]]) -> Priced:
    """`priced` are the tokens that a word, or a set phrase, would otherwise be."""
    pairs = list(priced)
    senses = {sense.kind: sense for sense, _ in pairs}
    if " " in word and word.split()[0].endswith("ing") and "RELATION" in senses:
        return []  # "sitting on" is a pose and a place
    if word.endswith("'s") and "WORD" in senses:
        return [(Sense("POSSESSOR"), AS_NOUN), pairs[-1]]
    kept = [(s, AS_NOUN if s.kind == "VERB" else c) for s, c in pairs if s.kind not in _REPLACED]
    return kept + _as_name(word, senses) + _as_link(word, senses)


def _as_name(word: str, senses: dict[str, Sense]) -> Priced:
    if "NOUNS" in senses:
        return [(Sense("NAMES", senses["NOUNS"].value), AS_NOUN)]
    if "THING" in senses or ("VIEWER" in senses and word != "camera"):
        return []
    if senses.keys() & _CONTENT:
        # "Cat sleeping" is a cat, and "the top" is seldom a garment.
        is_doubtful = "NOUN" not in senses and senses.keys() & {"DOING", *_MEASURED, *_OTHER_JOBS}
        cost = AS_SECOND_JOB if is_doubtful else AS_NOUN
    elif senses.keys() & _MEASURED or " " in word:
        return []
    elif senses.keys() & _OTHER_JOBS:
        cost = AS_SECOND_JOB
    else:
        return [(Sense("SPARE", word), AS_LAST_RESORT)]
    name = Sense("NAME", senses["NOUN"].value, "noun") if "NOUN" in senses else Sense("NAME", word)
    return [(name, cost), *([(Sense("WORN"), cost)] if "GARMENT" in senses else [])]


def _as_link(word: str, senses: dict[str, Sense]) -> Priced:
    if word in ("in", "of", "to"):
        return [(Sense(f"{word.upper()}_LINK"), LINK_COST)]
    if word in ("his", "her"):
        return [(Sense("HIS"), LINK_COST)]
    is_seen = word.endswith("ing") and senses.get("RELATION", Sense("")).value in _SEEN_BETTER
    is_link = is_seen or senses.keys() & _LINKS
    kind = "TITLE_LINK" if "TITLED" in senses else "LINK"
    form = "ing" if senses.keys() & _LINKS == {"DOING"} else ""
    return [(Sense(kind, word, form), LINK_COST)] if is_link and "NOUN" not in senses else []


def compounds(pieces: Sequence[re.Match[str]], kinds: Sequence[set[str]]) -> Iterator[range]:
    """The pieces that are written as one name: "rolled-up" and "2.5", but not "top-left"."""
    for found in _COMPOUND.finditer(pieces[0].string if pieces else ""):
        own = [at for at, each in enumerate(pieces) if found.start() <= each.start() < found.end()]
        is_open = any("NAME" in kinds[at] and "COLOR" not in kinds[at] for at in own)
        if (is_open or "." in found[0]) and len(own) > 1 and "NON" not in kinds[own[0]]:
            yield range(own[0], own[-1] + 1)
