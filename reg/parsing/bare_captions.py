"""Which unquoted words of a phrase may be text on the screen: "the blue Save button".

Each such stretch is one more token, so the grammar weighs it against the words' other senses.
"""

from collections.abc import Iterator

from singleout.reg.domain import Domain
from singleout.reg.parsing.captions import caption_degrees
from singleout.reg.parsing.lexicon import Lexicon, Sense, key
from singleout.reg.parsing.tokens import Lattice, Tokens
from singleout.reg.verdict import GOOD_FIT

LONGEST = 12
# Costs, beside 2 for an ordinary word: a caption that beats the words' other senses, one that
# loses to them but beats an unknown word, and a last resort.
MARKED, UNMARKED, ABSENT = 0, 4, 6
_DESCRIBING = {"COLOR", "QUALITY", "NOUN", "NOUNS", "THING", "THE", "A", "HEDGE", "SIDE", "AT"}
_PUNCTUATION = {"STOP", "COMMA"}
_SIGNS = frozenset("+-=%#&@$<>\u00d7\u00f7")


def add_captions(lattice: Lattice, lexicon: Lexicon, domain: Domain) -> None:
    for start, end, cost in list(_Finder(lattice, lexicon, domain).stretches()):
        lattice.add(Tokens.of([(Sense("CAPTION", lattice.text(start, end)), cost)]), start, end)


class _Finder:
    def __init__(self, lattice: Lattice, lexicon: Lexicon, domain: Domain) -> None:
        self._lattice, self._domain = lattice, domain
        self._typed = [piece[0] for piece in lattice.pieces]
        senses = [lexicon.find(key(word)) for word in self._typed]
        self._kinds = [{sense.kind for sense in own} for own in senses]
        self._is_role = [any(domain.is_role(sense.value) for sense in own) for own in senses]
        self._written = {key(text) for text in domain.all_texts}
        # A capital marks a name, unless it opens a sentence or every word has one.
        worded = [word for word in self._typed if word[0].isalpha()]
        shouted = len(worded) > 2 and all(word[0].isupper() for word in worded)
        self._capital = [word[0].isupper() and not shouted for word in self._typed]

    def stretches(self) -> Iterator[tuple[int, int, int]]:
        count = len(self._typed)
        for start in range(count):
            for end in range(start + 1, min(start + LONGEST, count) + 1):
                if self._lattice.pieces[end - 1]["caption"]:
                    break
                if (cost := self._cost(start, end)) is not None:
                    yield start, end, cost

    def _cost(self, start: int, end: int) -> int | None:
        kinds, text = self._kinds[start:end], self._lattice.text(start, end)
        if text in _SIGNS or (len(text) == 1 and text.isalnum()):
            return MARKED if self._is_marked(start) else UNMARKED
        if kinds[0] & _PUNCTUATION or (kinds[-1] & _PUNCTUATION and text[-1] not in "-)"):
            return None
        # An app's own instruction, read back whole, is not the thing to tap.
        if kinds[0] & {"ACT", "SEEK"} and len(kinds) > 2 and "THE" in kinds[1] | kinds[2]:
            return None if start == 0 else MARKED
        named = self._is_marked(start)
        if key(text) in self._written:
            plain = all(own & _DESCRIBING for own in kinds)
            return UNMARKED * len(kinds) if plain and not named else MARKED
        strange = [not own or self._capital[at] for at, own in enumerate(kinds, start)]
        if all(strange) and any(not own for own in kinds) and self._resembles(text):
            return MARKED + 1
        if named and all(strange):
            looks = all(own & {"COLOR", "QUALITY", "NOUN", "THE"} for own in kinds)
            return ABSENT if looks else MARKED + len(kinds) // 2
        if len(kinds) == 2 and self._typed[end - 1].isdigit() and self._capital[start]:
            return UNMARKED
        ends = end == len(self._typed) or self._is_role[end]
        chat = len(kinds) == 1 and kinds[0] & {"CHAT", "NO", "ACT"}
        return UNMARKED - 2 if chat and ends and start > 0 else None

    def _is_marked(self, at: int) -> bool:
        opens = at == 0 or "STOP" in self._kinds[at - 1]
        return self._capital[at] and not opens

    def _resembles(self, text: str) -> bool:
        return bool(caption_degrees(text, self._domain.all_texts).max(initial=0) >= GOOD_FIT)
