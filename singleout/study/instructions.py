"""What a participant is told, given a phrase as its writer left it."""

from singleout.reg.parsing.chart import Node, parse_pattern
from singleout.reg.parsing.lexicon import GRAMMAR
from singleout.reg.parsing.tokens import Lattice, Tokenizer
from singleout.scene.resolution import Resolution

# The grammar's rules for what stands first in a noun phrase that needs no article.
DETERMINED = ("determiner", "pronoun")
HEADS = ("head", "heads", "collective")
# The types of token that can follow "the one".
PREPOSITIONS = {"AT", "IN", "TO", "RELATION", "UPDOWN", "BETWEEN", "NEAR", "WITH", "CLOSEST"}


def instruction(found: Resolution) -> str:
    """A noun phrase becomes an order to touch. A whole sentence is shown as it was written.

    >>> import singleout
    >>> scene = singleout.from_boxes([(0, 0, 9, 9)], size=(99, 9), labels=["dog"])
    >>> [instruction(scene.resolve(text)) for text in ("That dog", "left dog", "tap the dog")]
    ['Touch that dog', 'Touch the left dog', 'Tap the dog']
    """
    phrase = found.phrase.strip()
    if found.destination is not None:
        return f"Touch the thing to be moved: “{phrase}”"
    if (captioned := _captioned(phrase, found)) is not None:
        return f"Touch {captioned}"
    lattice, readings = _parsed(found)
    parts = next(filter(None, map(_noun_phrase, readings)), None)
    if not parts:
        return phrase[0].upper() + phrase[1:]
    first = parts[0]
    if first.rule == "head" and "CAPTION" in first:
        return f"Touch {phrase}"
    opening = _opening(parts, lattice)
    if opening is None:
        return f"Touch: {phrase}"
    word = lattice.text(0, 1)
    if "CAPTION" not in first and word[1:] == word[1:].lower():
        phrase = phrase[0].lower() + phrase[1:]
    return " ".join(filter(None, ["Touch", opening, phrase]))


def _captioned(phrase: str, found: Resolution) -> str | None:
    """A caption in the picture, alone or before a role, is no command: "Delete button"."""
    domain = found.scene.discourse.domain
    shown = {text for own in domain.texts or () for text in own}
    caption, _, noun = phrase.rpartition(" ")
    if phrase in shown:
        return phrase
    return f"the {phrase}" if caption in shown and domain.is_role(noun) else None


def _parsed(found: Resolution) -> tuple[Lattice, list[Node]]:
    """The phrase's tokens, and the likeliest ways in which the grammar takes them."""
    discourse = found.scene.discourse
    lattice = Tokenizer(discourse.lexicon, discourse.domain)(found.phrase)
    matches = parse_pattern(GRAMMAR, "utterance", tuple(lattice.pattern), len(lattice.words))
    return lattice, [node for cost, node in matches if cost == matches[0][0]]


def _noun_phrase(utterance: Node) -> list[Node]:
    """The parts of the noun phrase with which the text opens, if it opens with one."""
    if not utterance.children:
        return []
    sentence = utterance.children[0]
    if sentence.rule != "mention" or sentence.kinds:
        return []
    node = sentence.children[0]
    while node.rule in ("joined", "alternatives"):
        node = node.children[0]
    is_statement = "IS" in node and "THAT" not in node
    opens = node.rule in ("object", "conjunct") and node.start == 0
    return node.children if opens and not is_statement else []


def _opening(parts: list[Node], lattice: Lattice) -> str | None:
    """The words that a fragment lacks: "the" for "red circle", "the one" for "on the left".

    None if there is no telling, as where the first word is unknown and may be "her" or "Bob's".
    """
    first = parts[0]
    if first.rule in DETERMINED or _is_indefinite(parts, lattice):
        return ""
    if first.kinds & {"WORD", "ANY"} or first.start > 0:
        return None
    if first.kinds & PREPOSITIONS and _first_kinds(lattice) & PREPOSITIONS:
        return "the one"
    return "the" if "ORDINAL" in first or any(part.rule in HEADS for part in parts) else None


def _is_indefinite(parts: list[Node], lattice: Lattice) -> bool:
    """Whether it opens as "something red" and "one of the circles" do."""
    partitive = lattice.words[0] == "one" and any(part.rule == "among" for part in parts)
    return "WHATEVER" in _first_kinds(lattice) or partitive


def _first_kinds(lattice: Lattice) -> set[str]:
    return {edge.kind for edge in lattice.edges if edge.start == 0}
