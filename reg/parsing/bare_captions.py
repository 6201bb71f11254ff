"""Which unquoted words of a phrase may name text or an icon: "the blue Save button", "the gear".

Each such stretch is one more token, so the grammar weighs it against the words' other senses.
"""

import re
from collections.abc import Iterator
from functools import lru_cache

from singleout.reg.domain import Domain
from singleout.reg.parsing.captions import caption_degrees
from singleout.reg.parsing.lexicon import Lexicon, Sense, key
from singleout.reg.parsing.tokens import Lattice, Tokens
from singleout.reg.verdict import GOOD_FIT

LONGEST = 12
# Costs, beside 2 for an ordinary word: a caption that beats the words' other senses, one that is as
# likely as they are, one that loses to them but beats an unknown word, and a last resort.
MARKED, EVEN, UNMARKED, ABSENT = 0, 2, 4, 6
_DESCRIBING = {"COLOR", "QUALITY", "NOUN", "NOUNS", "THING", "THINGS", "HEDGE", "SIDE", "ORDINAL"}
_STRUCTURAL = {"THE", "A", "AT", "IN", "TO", "OF", "AND", "FROM", "IT", "IS", "LAST", "UPDOWN"}
_STRUCTURAL |= {"ROW"}
_VERBS = {"ACT", "SEEK", "PUT", "MOVE", "ENTER"}
_PUNCTUATION = {"STOP", "COMMA"}
_OWNER = re.compile(r"([A-Z].*)['\u2019]s")
_DAY = re.compile(r"(\d\d?)(st|nd|rd|th)")
_SIGNS = frozenset("+-=%#&@$<>\u00d7\u00f7")


def add_captions(lattice: Lattice, lexicon: Lexicon, domain: Domain) -> None:
    finder = _Finder(lattice, lexicon, domain)
    for start, end, cost in list(finder.stretches()):
        text = lattice.text(start, end)
        form = "icon" if domain.is_screen and domain.vocabulary.icons_named(text) else ""
        lattice.add(Tokens.of([(Sense("CAPTION", text, form), cost)]), start, end)
        if (owner := _OWNER.fullmatch(text)) and domain.is_screen:
            lattice.add(Tokens.of([(Sense("ON_OWNER", owner[1]), MARKED)]), start, end)
    for at, word in enumerate(lattice.words):  # "the 20th" on a calendar
        if (day := _DAY.fullmatch(word)) and day[1] in written_keys(domain):
            lattice.add(Tokens.of([(Sense("CAPTION", day[1]), EVEN)]), at, at + 1)


class _Finder:
    def __init__(self, lattice: Lattice, lexicon: Lexicon, domain: Domain) -> None:
        self._lattice, self._domain = lattice, domain
        self._typed = [piece[0] for piece in lattice.pieces]
        senses = [lexicon.find(key(word)) for word in self._typed]
        self._kinds = [{s.kind for s in own if _applies(s, domain)} for own in senses]
        self._is_role = [any(domain.is_role(sense.value) for sense in own) for own in senses]
        self._written = written_keys(domain)
        # A capital marks a name, unless it opens a sentence or every word has one.
        worded = [word for word in self._typed if word[0].isalpha()]
        shouted = (
            len(worded) > 2
            and all(word[0].isupper() for word in worded)
            and "THE" in {kind for kinds in self._kinds for kind in kinds}
        )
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
        opens = start == 0 or "STOP" in self._kinds[start - 1]
        named = self._capital[start] and not opens
        if text in _SIGNS or (len(text) == 1 and text.isalnum()):
            # "A black 3" ends as no count does.
            is_one = text.isdigit() and any("A" in own for own in self._kinds[:start])
            is_one &= all(own & _PUNCTUATION for own in self._kinds[end:])
            return MARKED if named or is_one else UNMARKED - (not kinds[0])
        if kinds[0] & _PUNCTUATION or (kinds[-1] & _PUNCTUATION and text[-1] not in "-)"):
            return None
        # An app's own instruction, read back whole, is not the thing to tap.
        if opens and kinds[0] & _VERBS and len(kinds) > 2 and "THE" in kinds[1] | kinds[2]:
            return None
        # A verb that opens a sentence may also be what a button says, or what its icon is for.
        is_verb = opens and len(kinds) == 1 and bool(kinds[0] & _VERBS)
        points = bool(self._domain.vocabulary.done_to(text.lower()))
        plain = all(own & (_DESCRIBING | _STRUCTURAL) for own in kinds) and not named
        if squeezed(text) in self._written and not self._splits_a_name(start, end, written=True):
            return UNMARKED * len(kinds) if plain else EVEN if is_verb and points else MARKED
        if self._splits_a_name(start, end, written=False):
            return None
        if self._domain.is_screen and self._domain.vocabulary.icons_named(text):
            before_role = end < len(self._typed) and self._is_role[end]
            if is_verb and not points and self._domain.drawn_as(text).max(initial=0) >= GOOD_FIT:
                return MARKED
            if named or (opens and points):
                return MARKED if named else UNMARKED
            if plain and not before_role and len(kinds) == 1:
                return UNMARKED if kinds[0] & _STRUCTURAL or "NOUN" not in kinds[0] else EVEN + 1
            return UNMARKED if plain and kinds[0] & {"SIDE", "COLOR"} and len(kinds) == 1 else EVEN
        return self._cost_if_absent(start, end, named)

    def _splits_a_name(self, start: int, end: int, *, written: bool) -> bool:
        """Whether the stretch starts or ends amid capitals, as "Mode" does in "Dark Mode".

        Words that are on the screen may, but for the first word of a name: "Save" in "Save As".
        """

        def joins(at: int) -> bool:
            inner = 1 < at < len(self._typed) and "STOP" not in self._kinds[at - 2]
            return inner and self._capital[at - 1] and self._capital[at] and not self._is_role[at]

        return self._domain.is_screen and (joins(end) or (joins(start) and not written))

    def _cost_if_absent(self, start: int, end: int, named: bool) -> int | None:
        """For words that are not on the screen just as they were typed."""
        kinds, text = self._kinds[start:end], self._lattice.text(start, end)
        strange = [not own or self._capital[at] for at, own in enumerate(kinds, start)]
        before_role = end < len(self._typed) and self._is_role[end]
        ends = end == len(self._typed) or before_role
        free = not any(own & (_DESCRIBING | _STRUCTURAL) for own in (kinds[0], kinds[-1]))
        if (all(strange) or free) and self._resembles(text, before_role):
            return MARKED + 1 if not all(kinds) else EVEN + 1
        before = self._kinds[start - 1] if start else set()
        if "TITLED" in before and end == len(self._typed):
            return EVEN
        if (
            named
            and all(strange)
            and "THE" in before
            and not (self._capital[end - 1] or before_role)
        ):
            return ABSENT  # "the Drafts folder" names a folder
        if named and all(strange) and not any(map(_OWNER.fullmatch, self._typed[start : end - 1])):
            looks = all(own & {"COLOR", "QUALITY", "NOUN", "THE"} for own in kinds)
            return ABSENT if looks else MARKED + len(kinds) // 2
        if len(kinds) == 2 and self._capital[start] and not kinds[0] & _VERBS:
            signed = self._typed[end - 1].isdigit() or self._typed[end - 1] in _SIGNS
            return EVEN if signed else None
        chat = len(kinds) == 1 and kinds[0] & {"CHAT", "NO", "ACT"}
        return EVEN if chat and ends and start > 0 else None

    def _resembles(self, text: str, loosely: bool) -> bool:
        """Before a noun for a widget, some of a label's words will do."""
        degrees = caption_degrees(text, self._domain.writings[1], loosely=loosely)
        return bool(degrees.max(initial=0) >= GOOD_FIT)


@lru_cache(maxsize=4)
def written_keys(domain: Domain) -> frozenset[str]:
    return frozenset(map(squeezed, domain.writings[1]))


def squeezed(text: str) -> str:
    return key(text).replace(" ", "")


def _applies(sense: Sense, domain: Domain) -> bool:
    """A noun such as "phone" is as good as unknown on a screen, where no such thing is found."""
    return sense.kind not in ("NOUN", "NOUNS", "GARMENT") or domain.may_have(sense.value)
