"""The nouns of a phrase, for a detector to look for."""

from singleout.reg.discourse import Discourse
from singleout.reg.parsing.tokens import tokenize

_NAMING = ("noun", "unknown")
_OPENING = ("the", "a", "relation", "of", "between", "closest", "farthest")


def nouns_in(phrase: str, discourse: Discourse) -> list[str]:
    """The vocabulary's nouns, and any unknown word that stands where a noun would.

    Other unknown words are left out, so that "the striped cup" stays not understood.

    >>> import singleout
    >>> discourse = singleout.from_boxes([], size=(1, 1)).discourse
    >>> nouns_in("the striped cups left of the red stapler", discourse)
    ['cup', 'stapler']
    """
    tokens = tokenize(phrase, discourse.lexicon, discourse.domain).tokens
    kinds = [token.form if token.kind == "unchecked" else token.kind for token in tokens]
    nouns, headed = [], False
    for token, kind, after in zip(tokens, kinds, [*kinds[1:], "stop"], strict=False):
        last = not headed and after not in (*_NAMING, "term", "thing", "and", "or")
        # A lone "orange" is the fruit.
        lone = kind == "term" and last and token.value in discourse.domain.vocabulary.nouns
        if kind == "noun" or lone:
            nouns.append(token.value)
        elif kind == "unknown" and last and token.text.isalpha():
            nouns.append(token.text.lower())
        if kind in ("noun", "thing"):
            headed = True
        elif kind in _OPENING and token.text.lower() != "that":
            headed = False
    return list(dict.fromkeys(nouns))
