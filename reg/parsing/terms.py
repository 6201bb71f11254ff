"""The tokens of an errand: the roles on a screen, and the words for whatever the app deals in."""

import re
from collections.abc import Iterator
from itertools import pairwise

from singleout.reg.domain import Domain
from singleout.reg.parsing.bare_captions import LONGEST, squeezed, written_keys
from singleout.reg.parsing.captions import gist
from singleout.reg.parsing.chart import edges_of
from singleout.reg.parsing.lexicon import Sense
from singleout.reg.parsing.tokens import TOKEN, Lattice, Tokens

NAME, COMMON = "name", "common"
# A word is a term if it has no other senses than these.
_FREE = {"ANY", "WORD", "DOING", "VERB", "NOUN", "NOUNS", "GARMENT", "FRAME", "VIEWER", "CAPTION"}
_FREE |= {"ACT", "PUT", "MOVE", "ENTER", "SEEK", "ON_CHART", "ON_CHOOSE", "ON_LIGHT", "ON_OWNER"}
_FREE |= {"FORMATION", "FIGURE", "THINGS", "LOCATED", "UNIT", "MOMENT", "POSSESSOR"}
_FREE |= {
    "ROW",
    "COLUMN",
    "PART",
    "SHAPED",
    "LOOK",
    "STUFF",
    '"search"',
    '"get"',
    '"go"',
    '"close"',
}
# These change or join what is said, so they are terms only within a caption.
_NEVER = {
    "NOT",
    "NO",
    "AND",
    "OR",
    "BUT",
    "EXCEPT",
    "THAN",
    "THE",
    "A",
    "STOP",
    "COMMA",
    "IT",
    "IS",
}
_NEVER |= {"TO", "IN", "AT", "OF", "FROM", "WITH", "AS", "THAT", '"for"', '"by"'}
# "The current song" is just the song.
_PRESENT = ("current", "active")
_POSSESSIVE = re.compile(r"['\u2019]s$")


def add_terms(lattice: Lattice, domain: Domain) -> None:
    kinds: list[set[str]] = [set() for _ in lattice.words]
    roles = []
    for number, (kind, start, end, _) in enumerate(edges_of(lattice.pattern)):
        sense = lattice.senses[number]
        if number not in lattice.skipped:
            kinds[start] |= {kind} if end == start + 1 else set()
            if kind == "NOUN" and domain.graded_classes(sense.value):
                roles.append((sense.value, start, end))
                kinds[start] |= {"ROLE"} if end == start + 1 else set()

    def add(start: int, end: int, form: str, cost: int) -> None:
        text = lattice.pieces[start]["caption"] or _POSSESSIVE.sub("", lattice.text(start, end))
        lattice.add(Tokens.of([(Sense("TERM", text, form), cost)]), start, end)

    names = list(_names(lattice))
    named = {index for start, end in names for index in range(start, end)}
    for role, start, end in roles:
        lattice.add(Tokens.of([(Sense("ROLE", role), TOKEN * (1 + (start in named)))]), start, end)
    for start, end in names:
        add(start, end, NAME, 0)
    for start, end in _hyphenated(lattice):
        add(start, end, NAME, TOKEN + 1)
    for at, word in enumerate(lattice.words):
        if word.endswith("ing"):  # "by ticking the box"
            lattice.add(Tokens.of([(Sense("ON_DOING", word.removesuffix("ing")), 0)]), at, at + 1)
    free = {at for at, own in enumerate(kinds) if own <= _FREE or lattice.words[at] in _PRESENT}
    for start, end in {*_known_stretches(lattice, domain), *((at, at + 1) for at in free)}:
        cuts_a_name = any(a < cut < b for a, b in names for cut in (start, end))
        is_word = end == start + 1
        if not (cuts_a_name or (is_word and (start in named or kinds[start] & _NEVER))):
            add(start, end, NAME if start in named else COMMON, TOKEN if is_word else 0)
    on_screen = frozenset[str]().union(*map(gist, domain.writings[1]))
    for at, word in enumerate(lattice.words):  # whatever else it means, it is written here
        if not (at in free or at in named or kinds[at] & _NEVER) and gist(word) <= on_screen:
            add(at, at + 1, COMMON, TOKEN + 1)


def _names(lattice: Lattice) -> Iterator[tuple[int, int]]:
    """What is quoted, or has a capital or a digit. "Tom Becker" and "INV-1045" are one each."""
    words, start = [piece[0] for piece in lattice.pieces], None
    for at, piece in enumerate(lattice.pieces):
        is_capital = at > 0 and words[at][0].isupper() and words[at] != "I"
        is_marked = is_capital or any(map(str.isdigit, words[at]))
        if start is not None and (piece["caption"] or not (is_marked or _is_joined(lattice, at))):
            yield start, at
            start = None
        if piece["caption"]:
            yield at, at + 1
        elif is_marked and start is None:
            start = at
    if start is not None:
        yield start, len(words)


def _hyphenated(lattice: Lattice) -> Iterator[tuple[int, int]]:
    """ "api-gateway" and "notes.txt" are names too, though "top-right" is not."""
    count = len(lattice.pieces)
    starts = [at for at in range(count) if not _is_joined(lattice, at)]
    return ((start, end) for start, end in pairwise([*starts, count]) if end > start + 1)


def _is_joined(lattice: Lattice, at: int) -> bool:
    """Whether a word follows the one before it with no space."""
    before, piece = lattice.pieces[at - 1], lattice.pieces[at]
    between = piece.string[before.end() : piece.start()]
    ends_a_clause = piece[0] in ",.!?;:" and not piece.string[piece.end() :][:1].isalnum()
    return at > 0 and " " not in between and not ends_a_clause and piece is not before


def _known_stretches(lattice: Lattice, domain: Domain) -> Iterator[tuple[int, int]]:
    """The words that are written on the screen, or that name an icon."""
    written, count = written_keys(domain), len(lattice.words)
    for start in range(count):
        for end in range(start + 1, min(start + LONGEST, count) + 1):
            text = lattice.text(start, end)
            is_whole = lattice.words[end - 1] not in tuple(".,;!?")
            if is_whole and (squeezed(text) in written or domain.vocabulary.icons_named(text)):
                yield start, end
