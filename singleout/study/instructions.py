"""What a participant is told, given a phrase as its writer left it."""

from singleout.reg.parsing.chart import Node, parse_pattern
from singleout.reg.parsing.lexicon import GRAMMAR
from singleout.reg.parsing.tokens import Lattice, Tokenizer
from singleout.scene.resolution import Resolution

HEADS = ("head", "heads", "name", "names", "collective")
# The types of token that show a first word to be a verb, or leave it open that it is one.
MAY_BE_VERBS = {"ACT", "PUT", "MOVE", "ENTER", "SEEK", "ALTER", "WORD", "VERB", "NAME", "CAPTION"}


def instruction(found: Resolution) -> str:
    """A bare noun phrase becomes an order to touch. Anything else is shown as it was written.

    >>> import singleout
    >>> scene = singleout.from_boxes([(0, 0, 9, 9)], size=(99, 9), labels=["dog"])
    >>> [instruction(scene.resolve(text)) for text in ("That dog", "left dog", "Walk the dog")]
    ['Touch that dog', 'Touch the left dog', 'Walk the dog']
    """
    phrase, discourse = found.phrase.strip(), found.scene.discourse
    lattice = Tokenizer(discourse.lexicon, discourse.domain)(phrase)
    matches = parse_pattern(GRAMMAR, "utterance", tuple(lattice.pattern), len(lattice.words))
    parts = next(filter(None, (_noun_phrase(node) for _, node in matches)), None)
    if not parts or found.destination is not None:
        return phrase
    lowered = phrase[0].lower() + phrase[1:]
    if parts[0].rule in ("determiner", "pronoun"):
        return f"Touch {lowered}"
    return f"Touch the {lowered}" if _lacks_only_its_article(parts, lattice, found) else phrase


def _noun_phrase(utterance: Node) -> list[Node]:
    """The parts of the noun phrase that is the whole text, if it is one."""
    if len(utterance.children) != 1:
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


def _lacks_only_its_article(parts: list[Node], lattice: Lattice, found: Resolution) -> bool:
    """ "Red circle" does. "Open Settings" and "Star the message" may be orders."""
    first = {edge.kind for edge in lattice.edges if edge.start == 0}
    is_named = any(part.rule in HEADS for part in parts) and "WHATEVER" not in first
    may_be_order = first & MAY_BE_VERBS or ("NOUN" in first and found.scene.discourse.domain.roles)
    return is_named and not may_be_order and not any(part.rule == "again" for part in parts)
