"""From text to a lattice of typed tokens: every way to read each word or set phrase."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache
from typing import NamedTuple

from singleout.fuzzy.term import HEX_CODE
from singleout.reg.domain import Domain
from singleout.reg.parsing.chart import Edge, Stretch, edges_of
from singleout.reg.parsing.lexicon import (
    CARDINALS,
    GRADABLE,
    SPELLINGS,
    Lexicon,
    Sense,
    key,
    normal,
)
from singleout.reg.parsing.open_words import compounds, opened
from singleout.reg.parsing.spelling import correction, is_english

MAX_CHARACTERS = 1000
# The cost of a token; and what is added if it is unknown, or cannot be checked in this scene.
TOKEN, UNCHECKED = 2, 3
# For passing over an unknown word where no rule has a place for it.
SKIPPED = 10
REMEMBERED = 4096
_CONTRACTED = (
    "it",
    "that",
    "there",
    "here",
    "what",
    "whatever",
    "where",
    "who",
    "let",
    "camera",
    "robin",
)
_ANY = Sense("ANY"), TOKEN
_HOUR = "|".join(["1[0-2]", "[1-9]", *CARDINALS[::-1]])
_PIECE = re.compile(
    rf"""(?<!\w)(?P<quote>["'`])(?P<caption>\S(?:.*?\S)??)(?P=quote)(?!\w)
    | \b(?P<hour>{_HOUR})(?:(?::[0-5]\d)?\W*o\W*clock|:[0-5]\d|\ ?[ap]m)\b
    | \#(?:[0-9a-f]{{6}}|[0-9a-f]{{3}})\b
    | [^\W_]+(?:'[^\W_]+)*
    | (?<!\S)--?(?!\S)
    | [^\s\-/_'"`*~\u2010-\u2015\x00-\x1f\u200b-\u200f\ufeff]""",
    re.IGNORECASE | re.VERBOSE,
)
_MARKS = str.maketrans("\u201c\u201d\u2018\u2019\u00ab\u00bb\u2026\u2014", '""\'\'"".,')
_ORDINAL = re.compile(r"([1-9][0-9]{0,4})(?:st|nd|rd|th)")
_NUMBER = re.compile(r"[1-9][0-9]{0,4}")
_TERMS = {*GRADABLE, "COMPARATIVE", "SUPERLATIVE", "SUPERLATIVE_SIDE"}
_ALSO_UNKNOWN = ("LOOK", "STUFF", "ACT", "PUT", "MOVE", "FRAME", "POSTURE", "VIEWER")
_CONTENT = {*_TERMS, "NOUN", "NOUNS", "GARMENT", "ATTRIBUTE"}


class Tokens(NamedTuple):
    """Every way to read one stretch of words: each one's type and cost, and what it means."""

    types: tuple[tuple[str, int], ...] = ()
    senses: tuple[Sense, ...] = ()

    @classmethod
    def of(cls, priced: Iterable[tuple[Sense, int]]) -> "Tokens":
        pairs = list(priced)
        return cls(tuple((s.kind, cost) for s, cost in pairs), tuple(s for s, _ in pairs))


_CHARACTER = Tokens.of([(Sense("CHARACTER"), TOKEN)])
_COMPOUND = Tokens.of([(Sense("NAME"), TOKEN)])


class Lattice:
    """`pattern` is all that the grammar sees. Its tokens' numbers index `senses` and `edges`.

    `skipped` has the tokens that take in an unknown word before them, with that word's place.
    """

    def __init__(self, pieces: list[re.Match[str]], words: list[str]) -> None:
        self.pieces, self.words = pieces, words
        self.pattern: list[Stretch] = []
        self.senses: list[Sense] = []
        self.corrections: dict[int, str] = {}
        self.skipped: dict[int, tuple[int, int]] = {}

    @cached_property
    def edges(self) -> list[Edge]:
        """To be read only once the lattice is complete."""
        return edges_of(self.pattern)

    def text(self, start: int, end: int) -> str:
        """Those words, as they were typed."""
        first = self.pieces[start]
        return first.string[first.start() : self.pieces[end - 1].end()]

    def add(self, tokens: Tokens, start: int, end: int) -> None:
        self.pattern.append((start, end, tokens.types))
        self.senses += tokens.senses

    def bridge(self, unknown: list[int]) -> None:
        """Let any rule read on past these words, so that the rest of the phrase still ranks."""
        for at in reversed(unknown):
            for number, (kind, start, end, cost) in enumerate(edges_of(self.pattern)):
                if start == at + 1 and kind not in ("WORD", "DOING", "ANY"):
                    self.skipped[len(self.senses)] = at, self.skipped.get(number, (0, start))[1]
                    self.add(Tokens.of([(self.senses[number], cost + SKIPPED)]), at, end)


class Tokenizer:
    """For one lexicon, and scenes that can check the same things as `domain`."""

    def __init__(self, lexicon: Lexicon, domain: Domain) -> None:
        self.lexicon, self._domain = lexicon, domain
        self._word = lru_cache(REMEMBERED)(self._tokens_of_word)
        self._set_phrase = lru_cache(REMEMBERED)(self._tokens_of_phrase)

    def __call__(self, text: str, *, bridges: bool = True) -> Lattice:
        if len(text) > MAX_CHARACTERS:
            limit = MAX_CHARACTERS
            raise ValueError(f"the phrase has {len(text)} characters; the limit is {limit}")
        pieces = list(_PIECE.finditer(text if text.isascii() else text.translate(_MARKS)))
        lattice = Lattice(pieces, list(map(_word_of, pieces)))
        all_listed = all(map(self._word, lattice.words))
        if not all_listed:
            self._correct(lattice)
        pairs = zip(lattice.pieces, lattice.words, strict=True)
        own = [self._word(word) or self._unlisted(piece, word) for piece, word in pairs]
        for start, tokens in enumerate(own):
            self._add_from(start, tokens, lattice)
        if self._domain.takes_names:
            kinds = [{kind for kind, _ in each.types} for each in own]
            for run in compounds(lattice.pieces, kinds):
                lattice.add(_COMPOUND, run.start, run.stop)
        if bridges and not all_listed:
            lattice.bridge([at for at in range(1, len(own)) if own[at].types[0][0] == "WORD"])
        return lattice

    def _add_from(self, start: int, tokens: Tokens, lattice: Lattice) -> None:
        """Add a word's own tokens, and those of each set phrase that it opens."""
        words, name, end = lattice.words, lattice.words[start], start + 1
        lattice.add(tokens, start, end)
        if len(name) == 1 and name.isalnum() and self._domain.roles:
            lattice.add(_CHARACTER, start, end)
        while name in self.lexicon.openings and end < len(words):
            name, end = f"{name} {words[end]}", end + 1
            if (longer := self._set_phrase(name)).types:
                lattice.add(longer, start, end)

    def _correct(self, lattice: Lattice) -> None:
        """Put each typo's reading in its place, as two words if they were run together."""
        for at in reversed(range(len(lattice.words))):
            word, piece = lattice.words[at], lattice.pieces[at]
            if self._word(word) or word in self.lexicon.openings or "'" in piece[0]:
                continue
            is_a_name = self._domain.takes_names and at > 0 and piece[0][0].isupper()
            if not is_a_name and (meant := correction(word, self.lexicon)):
                halves = key(meant).split()
                lattice.words[at : at + 1] = halves
                lattice.pieces[at : at + 1] = [piece] * len(halves)
                lattice.corrections[piece.start()] = meant

    def _tokens_of_word(self, word: str) -> Tokens | None:
        senses = self.lexicon.find(word)
        if not senses:
            return None
        priced = [each for sense in senses for each in self._in_scene(sense)]
        return self._tokens(word, [*priced, *self._as_unknown(word, senses), _ANY])

    def _tokens_of_phrase(self, words: str) -> Tokens:
        senses = self.lexicon.find(words)
        return self._tokens(words, [each for sense in senses for each in self._in_scene(sense)])

    def _tokens(self, word: str, priced: list[tuple[Sense, int]]) -> Tokens:
        return Tokens.of(opened(word, priced) if self._domain.takes_names else priced)

    def _in_scene(self, sense: Sense) -> Iterator[tuple[Sense, int]]:
        """The sense as this scene has it, with its cost; a likelier sense is cheaper."""
        domain, (kind, value, _) = self._domain, sense
        if kind == "POSTURE":
            if "person" not in domain.labels and not domain.is_open:
                yield Sense("LOCATED"), TOKEN
        elif kind.startswith("DRAWN_"):
            # Only a drawing's outlines are exact enough to be told hollow.
            is_named = domain.known_labels or domain.may_have(value.removesuffix("s"))
            if domain.can_check("hollow") and not is_named:
                yield Sense(kind.removeprefix("DRAWN_"), value), TOKEN
        elif kind == "FRAME":
            if not domain.labels_for(value) and domain.graded_classes(value) in ([], ["picture"]):
                yield sense, TOKEN
        elif kind in ("NOUN", "NOUNS") and not sense.form:
            yield from self._as_noun(sense)
        elif kind == "QUALITY" and domain.takes_names and not domain.can_check(value):
            yield Sense("LOOK", value), TOKEN
        elif kind in _TERMS:
            yield sense, TOKEN + (0 if domain.can_check(value) else UNCHECKED)
        else:
            yield sense, TOKEN

    def _as_noun(self, noun: Sense) -> Iterator[tuple[Sense, int]]:
        """The noun and, among controls, what it names to the grammar of goals."""
        domain, name = self._domain, noun.value
        yield noun, TOKEN + (0 if domain.may_have(name) else UNCHECKED)
        if not (domain.roles and (classes := domain.graded_classes(name))):
            return
        if noun.kind == "NOUNS":
            yield Sense("ROLES", name), TOKEN
        elif name in domain.vocabulary.shapes:
            yield Sense("SHAPE", name), TOKEN
        else:
            holders = {*domain.containers, "bar"} - {"row", "card"}
            yield Sense("ROLE" if holders.isdisjoint(classes) else "HOLDER", name), TOKEN

    def _as_unknown(self, word: str, senses: tuple[Sense, ...]) -> list[tuple[Sense, int]]:
        """A verb or a word like "table" may also be a noun or an action that we do not know.

        So may a word that we know only in a drawing.
        """
        kinds = {sense.kind for sense in senses if not sense.kind.startswith("DRAWN_")}
        if kinds & {*_CONTENT, "FORMATION"} or (kinds and kinds.isdisjoint(_ALSO_UNKNOWN)):
            return []
        return [(Sense("DOING" if word.endswith("ing") else "WORD", word), TOKEN + UNCHECKED)]

    def _unlisted(self, piece: re.Match[str], word: str) -> Tokens:
        """Tokens for what no lexicon can list: captions, hours, codes and numbers."""
        if hour := (piece["hour"] or "").lower():
            number = hour if hour.isdigit() else CARDINALS.index(hour) + 1
            if known := self._word(f"{number} oclock"):
                return known
        if sense := _written_out(piece, word):
            return self._tokens(word, [(sense, TOKEN), _ANY])
        kinds = ["WORD", "DOING"] if word.endswith("ing") else ["WORD"]
        if not word.endswith(("ly", "ing", "ed", "s")) and is_english(word):
            kinds.append("VERB")
        return self._tokens(word, [*((Sense(k, word), TOKEN + UNCHECKED) for k in kinds), _ANY])


def _word_of(piece: re.Match[str]) -> str:
    """The piece as the lexicon would spell it. A possessive is not a plural, so it is in none."""
    if piece.lastgroup:
        return ""
    typed = piece[0].casefold()
    if "'" not in typed:
        return SPELLINGS.get(typed, typed)
    if typed == "one's":
        return "one"
    return typed if typed.endswith("'s") and typed[:-2] not in _CONTRACTED else normal(typed)


def _written_out(piece: re.Match[str], word: str) -> Sense | None:
    if piece["caption"]:
        return Sense("CAPTION", piece["caption"])
    if HEX_CODE.fullmatch(word):
        return Sense("COLOR", word)
    if ordinal := _ORDINAL.fullmatch(word):
        return Sense("ORDINAL", ordinal[1])
    if _NUMBER.fullmatch(word):
        return Sense('"one"') if word == "1" else Sense("NUMBER", word)
    return None
