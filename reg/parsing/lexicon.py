"""Which words are known, and the part that each plays."""

import re
import tomllib
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from singleout.fuzzy import Vocabulary
from singleout.reg.domain import Domain

_TABLES = tomllib.loads(Path(__file__).with_name("function_words.toml").read_text("utf-8"))
SPELLINGS: dict[str, str] = _TABLES.pop("spellings")
CARDINALS: list[str] = _TABLES["numbers"]["cardinal"]
ORDINALS: list[str] = _TABLES.pop("numbers")["ordinal"]
_SAME: dict[str, list[str]] = _TABLES.pop("same")
# The attribute that gives the noun, in a scene made from attributes.
TYPE = "type"

FORMS = {
    "est": "most",
    "ist": "most",
    "most": "most",
    "er": "more",
    "ish": "ish",
    "ey": "ish",
    "y": "ish",
}
_PIECES = re.compile(r"[^\W_]+")


class Token(NamedTuple):
    """`value` names the meaning; `form` is "more", "most" or "ish", or an attribute's name."""

    kind: str
    value: str = ""
    form: str = ""
    text: str = ""


_VARIANTS = {"verb": Token("filler", "verb"), "penultimate": Token("last", "-2")}


def normal(word: str) -> str:
    word = word.casefold().replace("'", "")
    return SPELLINGS.get(word, word)


def key(name: str) -> str:
    """A name as the lexicon spells it.

    >>> key("Dark-Grey")
    'dark gray'
    """
    return " ".join(map(normal, _PIECES.findall(name.replace("'", "")))) or name


class Lexicon:
    """Phrases of one word or more, each with its token."""

    def __init__(self, entries: dict[str, Token], base: "Lexicon | None" = None) -> None:
        self.entries: dict[str, Token] = base.entries | entries if base else entries
        self.longest: dict[str, int] = dict(base.longest) if base else {}
        for name in entries:
            if " " in name:
                first = name[: name.index(" ")]
                self.longest[first] = max(self.longest.get(first, 1), name.count(" ") + 1)

    def find(self, name: str) -> Token | None:
        """The entry for `name`, or for the term or noun that it is a form of."""
        if token := self.entries.get(name):
            return token
        for stem, form in _stems(name):
            token = self.entries.get(normal(stem))
            if token is None:
                continue
            if form == "plural" and token.kind in ("noun", "garment", "term", "row"):
                return token
            if token.kind == "attribute" and form != "ish":
                return token
            gradable = token.kind == "term" and " " not in name
            if gradable and form != "plural":
                return token._replace(form=form)
        return None


def _stems(word: str) -> Iterator[tuple[str, str]]:
    for suffix, form in FORMS.items():
        stem = word.removesuffix(suffix)
        if stem != word and len(stem) > 2:
            undoubled = stem[:-1] if stem[-1] == stem[-2] else stem
            for each in (stem, stem + "e", undoubled, re.sub("i$", "y", stem)):
                yield each, form
    for suffix, ending in ("s", ""), ("es", ""), ("ies", "y"):
        if word.endswith(suffix) and len(word) > 3:
            yield word.removesuffix(suffix) + ending, "plural"


@lru_cache(maxsize=16)
def _general(vocabulary: Vocabulary) -> Lexicon:
    entries: dict[str, Token] = {}
    for table in vocabulary.classes, vocabulary.nouns:
        for name, words in table.items():
            entries |= {key(word): Token("noun", word) for word in (*words, name)}
    for garments in vocabulary.parts.values():
        entries |= {key(word): Token("garment", word) for word in garments}
    for name, hedge in vocabulary.hedges.items():
        entries |= dict.fromkeys(map(key, (*hedge.words, name)), Token("hedge", name))
    for kind, function_words in _TABLES.items():
        entries |= dict.fromkeys(function_words, _VARIANTS.get(kind) or Token(kind))
    for name, term in vocabulary.terms.items():
        token = Token("relation" if term.kind == "relation" else "term", name)
        entries |= dict.fromkeys(map(key, (*term.words, name)), token)
    for dimension, name in ("size", "large"), ("shade", "light"):
        if name in vocabulary.terms:
            entries |= dict.fromkeys(_SAME[dimension], Token("same", name))
    entries |= {word: Token("number", str(n)) for n, word in enumerate(CARDINALS[1:], 2)}
    entries |= {word: Token("ordinal", str(n)) for n, word in enumerate(ORDINALS, 1)}
    return Lexicon(entries)


def lexicon(domain: Domain) -> Lexicon:
    """The vocabulary's words, with the scene's own labels, attributes and relations over them."""
    if not (domain.attributes or domain.links):
        return _labelled(domain.vocabulary, domain.known_labels)
    general, own = _general(domain.vocabulary), {}
    for name, value in domain.attributes:
        for words in attribute_words(name, value, domain), f"{name} {value}":
            own[key(words)] = Token("attribute", value, name)
    own |= {key(name): Token("relation", name) for name in domain.links}
    # A synonym of a stated value means that value: "big" for "large".
    stated = {general.entries[k]: token for k, token in own.items() if k in general.entries}
    synonyms = {k: stated[t] for k, t in general.entries.items() if t.value and t in stated}
    return Lexicon(synonyms | own, general)


@lru_cache(maxsize=64)
def _labelled(vocabulary: Vocabulary, labels: frozenset[str]) -> Lexicon:
    own = {key(label): Token("noun", label) for label in sorted(labels)}
    return Lexicon(own, _general(vocabulary)) if own else _general(vocabulary)


def attribute_words(name: str, value: str, domain: Domain) -> str:
    """The value alone if that says enough, or else the attribute's name and then the value."""
    twins = [other for other in domain.attributes if key(other[1]) == key(value)]
    token = _general(domain.vocabulary).entries.get(key(value))
    structural = token is not None and token.kind in ("the", "a", "not", "and", "or", "number")
    bare = len(twins) <= 1 and value[:1].isalpha() and not structural
    return value if bare else f"{name} {value}"
