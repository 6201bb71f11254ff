"""Which words are known, and the types of token that each can be."""

import re
import tomllib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from singleout.fuzzy import Term, Vocabulary
from singleout.reg.domain import Domain
from singleout.reg.parsing.notation import read_grammar
from singleout.reg.viewpoint import SIDES

GRAMMAR = read_grammar(Path(__file__).with_name("english.grammar").read_text("utf-8"))
_WORDS: dict[str, Any] = tomllib.loads(Path(__file__).with_name("words.toml").read_text("utf-8"))
SPELLINGS: dict[str, str] = _WORDS.pop("spellings")
CARDINALS: list[str] = _WORDS["numbers"]["cardinal"]
ORDINALS: list[str] = _WORDS.pop("numbers")["ordinal"]
# Each ending, with the form of the word that it makes.
ENDINGS = {
    **dict.fromkeys(["est", "ist", "most"], "most"),
    "er": "more",
    **dict.fromkeys(["ish", "ey", "y"], "ish"),
}
GRADABLE = ("COLOR", "QUALITY", "SIDE", "PLACE")
_KINDS_OF_TERM = {"color": "COLOR", "position": "PLACE", "arrangement": "ARRANGED"}
_PIECES = re.compile(r"[^\W_]+")


class Sense(NamedTuple):
    """`value` names the meaning. `form` is "more", "most" or "ish", or an attribute's name."""

    kind: str
    value: str = ""
    form: str = ""


Entries = dict[str, tuple[Sense, ...]]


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
    """Phrases of one word or more, each with its senses."""

    def __init__(self, entries: Entries, base: "Lexicon | None" = None) -> None:
        self.entries: Entries = base.entries | entries if base else entries
        self.openings: set[str] = set(base.openings) if base else set()
        for name in entries:
            while " " in name:
                name = name.rpartition(" ")[0]
                self.openings.add(name)

    def find(self, name: str) -> tuple[Sense, ...]:
        """The senses of `name`, and of the words that it is a form of."""
        found = self.entries.get(name, ())
        for stem, form in _stems(name):
            # A listed word is no form of another: "corner" is not more "corn".
            if not found or (form == "plural" and all(s.kind != "NOUN" for s in found)):
                found += _inflected(self.entries.get(normal(stem), ()), form, " " in name)
        return found

    def kinds(self, name: str) -> set[str]:
        """The types of token that `name` can be."""
        return {sense.kind for sense in self.find(name)}


def _inflected(senses: Iterable[Sense], form: str, several_words: bool) -> tuple[Sense, ...]:
    found = []
    for kind, value, own in senses:
        if form == "plural" and kind in ("NOUN", "ATTRIBUTE"):
            found.append(Sense("NOUNS", value, own))
        elif form == "plural" and kind == "COLOR":
            found.append(Sense("COLORS", value))
        elif form == "plural" and kind in ("GARMENT", "ROW", "PLACE"):
            found.append(Sense(kind, value))
        elif kind == "ATTRIBUTE" and form != "ish":
            found.append(Sense(kind, value, own))
        elif kind in GRADABLE and form in ("ish", "more", "most") and not several_words:
            graded = {"more": "COMPARATIVE", "most": "SUPERLATIVE"}.get(form, kind)
            found.append(Sense(graded, value, form))
            if kind == "SIDE" and form != "ish":
                found.append(Sense("SUPERLATIVE_SIDE", value, form))
    return tuple(found)


def _stems(word: str) -> Iterator[tuple[str, str]]:
    for ending, form in ENDINGS.items():
        stem = word.removesuffix(ending)
        if stem != word and len(stem) > 2:
            undoubled = stem[:-1] if stem[-1] == stem[-2] else stem
            for each in (stem, stem + "e", undoubled, re.sub("i$", "y", stem)):
                yield each, form
    for ending, singular in ("s", ""), ("es", ""), ("ies", "y"):
        if word.endswith(ending) and len(word) > 3 and "'" not in word:
            yield word.removesuffix(ending) + singular, "plural"


def _kind_of(name: str, term: Term) -> str:
    if term.kind == "relation":
        return "UPDOWN" if name in ("above", "below") else "RELATION"
    if term.kind == "position" and name in SIDES:
        return "SIDE"
    return _KINDS_OF_TERM.get(term.kind, "QUALITY")


def _content_words(vocabulary: Vocabulary) -> Iterator[tuple[str, Sense]]:
    for table in vocabulary.classes, vocabulary.nouns, vocabulary.narrower:
        for name, words in table.items():
            yield from ((word, Sense("NOUN", word)) for word in (*words, name))
    for plural, singular in vocabulary.plurals.items():
        yield plural, Sense("NOUNS", singular)
    for garments in vocabulary.parts.values():
        yield from ((word, Sense("GARMENT", word)) for word in garments)
    for name, hedge in vocabulary.hedges.items():
        yield from ((word, Sense("HEDGE", name)) for word in (*hedge.words, name))
    for name, words in vocabulary.formations.items():
        for word in words:
            yield word, Sense("FIGURE" if word in vocabulary.shapes else "FORMATION", name)


def _function_words() -> Iterator[tuple[str, Sense]]:
    for kind, listed in _WORDS.items():
        for value, words in listed.items() if isinstance(listed, dict) else [("", listed)]:
            yield from ((word, Sense(kind, value or word)) for word in words)
    yield from ((word, Sense(f'"{word}"')) for word in GRAMMAR.literals)
    yield from ((word, Sense("NUMBER", str(n))) for n, word in enumerate(CARDINALS[1:], 2))
    yield from ((word, Sense("ORDINAL", str(n))) for n, word in enumerate(ORDINALS, 1))


@lru_cache(maxsize=16)
def _general(vocabulary: Vocabulary) -> Lexicon:
    # Of two terms with one word the later has it, so that a user's file overrules the default.
    terms = {
        (key(word), term.kind == "arrangement"): Sense(_kind_of(name, term), name)
        for name, term in vocabulary.terms.items()
        for word in (*term.words, name)
        # As one token, "in a square" could only be how a group lies. The grammar reads both ways.
        if term.kind != "arrangement" or word.removeprefix("in a ") not in vocabulary.shapes
    }
    senses: dict[str, dict[str, Sense]] = defaultdict(dict)
    for (word, _), sense in terms.items():
        senses[word][sense.kind] = sense
    for word, sense in _content_words(vocabulary):
        senses[key(word)][sense.kind] = sense
    for word, sense in _function_words():
        senses[word][sense.kind] = sense
    return Lexicon({word: tuple(own.values()) for word, own in senses.items()})


def lexicon(domain: Domain) -> Lexicon:
    """The vocabulary's words, with the scene's own labels, attributes and relations over them."""
    if not (domain.attributes or domain.links):
        return _labelled(domain.vocabulary, domain.naming.nouns if domain.naming else frozenset())
    general, own = _general(domain.vocabulary), {}
    for name, value in domain.attributes:
        for words in attribute_words(name, value, domain), f"{name} {value}":
            own[key(words)] = Sense("ATTRIBUTE", value, name)
    own |= {key(name): Sense("RELATION", name) for name in domain.links}
    # A synonym of a stated value means that value: "big" for "large".
    stated = {
        sense: meant
        for word, meant in own.items()
        for sense in general.entries.get(word, ())
        if sense.kind in (*GRADABLE, "RELATION", "UPDOWN")
    }
    synonyms = {
        word: stated[sense]
        for word, senses in general.entries.items()
        for sense in senses
        if sense in stated
    }
    return _over(general, synonyms | own, replacing=(*GRADABLE, "NOUN", "RELATION", "UPDOWN"))


@lru_cache(maxsize=64)
def _labelled(vocabulary: Vocabulary, nouns: frozenset[str]) -> Lexicon:
    own = {key(noun): Sense("NOUN", noun) for noun in sorted(nouns)}
    return _over(_general(vocabulary), own, replacing=("NOUN", "NOUNS"))


def _over(general: Lexicon, own: dict[str, Sense], replacing: tuple[str, ...]) -> Lexicon:
    entries = {
        word: (sense, *(s for s in general.entries.get(word, ()) if s.kind not in replacing))
        for word, sense in own.items()
    }
    return Lexicon(entries, general) if own else general


def attribute_words(name: str, value: str, domain: Domain) -> str:
    """The value alone if that says enough, or else the attribute's name and then the value."""
    twins = [other for other in domain.attributes if key(other[1]) == key(value)]
    kinds = {sense.kind for sense in _general(domain.vocabulary).entries.get(key(value), ())}
    structural = kinds & {"THE", "A", "NOT", "NO", "AND", "OR", "NUMBER", "THING"}
    bare = len(twins) <= 1 and value[:1].isalpha() and not structural
    return value if bare else f"{name} {value}"
