"""From text to a lattice of typed tokens: every way to read each word or set phrase."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from singleout.fuzzy.term import HEX_CODE
from singleout.reg.domain import Domain
from singleout.reg.parsing.chart import Edge
from singleout.reg.parsing.lexicon import CARDINALS, GRADABLE, Lexicon, Sense, key, normal
from singleout.reg.parsing.spelling import correction

MAX_CHARACTERS = 1000
# The cost of a token; and what is added if it is unknown, or cannot be checked in this scene.
TOKEN, UNCHECKED = 2, 3
# For passing over an unknown word where no rule has a place for it.
SKIPPED = 10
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
_CONTENT = {*_TERMS, "NOUN", "NOUNS", "GARMENT", "ATTRIBUTE"}
Priced = tuple[tuple[Sense, int], ...]


@dataclass
class Lattice:
    """`edges` are the tokens as the grammar sees them, and `senses` say what each one means.

    `skipped` has the tokens that take in an unknown word before them, with that word's place.
    """

    pieces: list[re.Match[str]]
    words: list[str]
    edges: list[Edge] = field(default_factory=list)
    senses: list[Sense] = field(default_factory=list)
    corrections: dict[int, str] = field(default_factory=dict)
    skipped: dict[int, tuple[int, int]] = field(default_factory=dict)

    def text(self, start: int, end: int) -> str:
        """Those words, as they were typed."""
        first = self.pieces[start]
        return first.string[first.start() : self.pieces[end - 1].end()]

    def add(self, priced: Priced, start: int, end: int) -> None:
        for sense, cost in priced:
            self.edges.append(Edge(sense.kind, start, end, cost))
            self.senses.append(sense)

    def bridge_unknown_words(self) -> None:
        """Let any rule read on past an unknown word, so that the rest of the phrase still ranks."""
        unknown = [e.start for e in self.edges if e.kind == "WORD" and e.start > 0]
        for at in sorted(unknown, reverse=True):
            for number, (kind, start, end, cost) in enumerate(self.edges[:]):
                if start == at + 1 and kind not in ("WORD", "DOING", "ANY"):
                    self.skipped[len(self.edges)] = at, self.skipped.get(number, (0, start))[1]
                    self.add(((self.senses[number], cost + SKIPPED),), at, end)


class Tokenizer:
    """For one lexicon, and scenes that can check the same things as `domain`."""

    def __init__(self, lexicon: Lexicon, domain: Domain) -> None:
        self.lexicon, self._domain = lexicon, domain
        self._priced: dict[str, Priced] = {}

    def __call__(self, text: str) -> Lattice:
        if len(text) > MAX_CHARACTERS:
            limit = MAX_CHARACTERS
            raise ValueError(f"the phrase has {len(text)} characters; the limit is {limit}")
        pieces = list(_PIECE.finditer(text if text.isascii() else text.translate(_MARKS)))
        lattice = Lattice(pieces, ["" if p.lastgroup else normal(p[0]) for p in pieces])
        self._correct(lattice)
        words, openings = lattice.words, self.lexicon.openings
        for start, name in enumerate(words):
            lattice.add(self._known(name) or self._unlisted(pieces[start], name), start, start + 1)
            lattice.add(((Sense("ANY"), TOKEN),), start, start + 1)
            end = start + 1
            while name in openings and end < len(words):
                name, end = f"{name} {words[end]}", end + 1
                lattice.add(self._known(name), start, end)
        lattice.bridge_unknown_words()
        return lattice

    def _correct(self, lattice: Lattice) -> None:
        """Put each typo's reading in its place, as two words if they were run together."""
        for at in reversed(range(len(lattice.words))):
            word, piece = lattice.words[at], lattice.pieces[at]
            if self._known(word) or word in self.lexicon.openings or "'" in piece[0]:
                continue
            if meant := correction(word, self.lexicon):
                halves = key(meant).split()
                lattice.words[at : at + 1] = halves
                lattice.pieces[at : at + 1] = [piece] * len(halves)
                lattice.corrections[piece.start()] = meant

    def _known(self, name: str) -> Priced:
        priced = self._priced.get(name)
        if priced is None:
            senses = self.lexicon.find(name)
            priced = tuple(each for sense in senses for each in self._in_scene(sense))
            if senses and " " not in name and name.isalpha():
                priced += self._as_unknown(name, senses)
            if senses:
                self._priced[name] = priced
        return priced

    def _in_scene(self, sense: Sense) -> Iterator[tuple[Sense, int]]:
        """The sense as this scene has it, with its cost; a likelier sense is cheaper."""
        domain, (kind, value, _) = self._domain, sense
        if kind == "POSTURE":
            if "person" not in domain.labels and domain.looks is None:
                yield Sense("LOCATED"), TOKEN
        elif kind == "FRAME":
            if not domain.labels_for(value):
                yield sense, TOKEN
        elif kind in ("NOUN", "NOUNS") and not sense.form:
            yield sense, TOKEN + (0 if domain.may_have(value) else UNCHECKED)
        elif kind in _TERMS:
            yield sense, TOKEN + (0 if domain.can_check(value) else UNCHECKED)
        else:
            yield sense, TOKEN

    def _as_unknown(self, word: str, senses: tuple[Sense, ...]) -> Priced:
        """A verb or a word like "table" may also be a noun or an action that we do not know."""
        kinds = {sense.kind for sense in senses}
        if kinds & _CONTENT or not kinds & {"ACT", "PUT", "MOVE", "FRAME", "POSTURE", "VIEWER"}:
            return ()
        return ((Sense("DOING" if word.endswith("ing") else "WORD", word), TOKEN + UNCHECKED),)

    def _unlisted(self, piece: re.Match[str], word: str) -> Priced:
        """Tokens for what no lexicon can list: captions, hours, codes and numbers."""
        if piece["caption"]:
            return ((Sense("CAPTION", piece["caption"]), TOKEN),)
        if hour := (piece["hour"] or "").lower():
            number = hour if hour.isdigit() else CARDINALS.index(hour) + 1
            if known := self._known(f"{number} oclock"):
                return known
        if HEX_CODE.fullmatch(word):
            return ((Sense("COLOR", word), TOKEN),)
        if ordinal := _ORDINAL.fullmatch(word):
            return ((Sense("ORDINAL", ordinal[1]), TOKEN),)
        if word == "1":
            return ((Sense('"one"'), TOKEN),)
        if _NUMBER.fullmatch(word):
            return ((Sense("NUMBER", word), TOKEN),)
        kinds = ["WORD", "DOING"] if word.endswith("ing") else ["WORD"]
        return tuple((Sense(kind, word), TOKEN + UNCHECKED) for kind in kinds)
