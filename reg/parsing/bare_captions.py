"""Which unquoted words of a phrase are text on the screen: "the blue Save button"."""

import re

from singleout.reg.domain import Domain
from singleout.reg.parsing.lexicon import Lexicon, key
from singleout.reg.parsing.spelling import correction
from singleout.reg.verdict import GOOD_FIT

LONGEST = 10
_OPENERS = ("the", "a", "filler", "its")
_SIGNS = frozenset("+=%#&@$<>\u00d7\u00f7")


def bare_captions(
    pieces: list[re.Match[str]], words: list[str], lexicon: Lexicon, domain: Domain
) -> dict[int, tuple[int, str]]:
    """For each caption's first piece, the index after its last piece and its text."""
    from singleout.reg.parsing.captions import caption_degrees  # rapidfuzz is slow to import.

    kinds = [token.kind if (token := lexicon.find(word)) else "unknown" for word in words]
    kinds = ["quoted" if piece["caption"] else k for piece, k in zip(pieces, kinds, strict=True)]
    on_screen = {key(text) for text in domain.texts or () if text}
    named = _capitalized([piece[0] for piece in pieces])

    def text(start: int, end: int) -> str:
        return pieces[start].string[pieces[start].start() : pieces[end - 1].end()]

    def is_caption(start: int, end: int) -> bool:
        own, after = kinds[start:end], kinds[end] if end < len(kinds) else "stop"
        if end - start == 1 and pieces[start][0] in _SIGNS and kinds[start - 1] != "noun":
            return after in ("noun", "stop") and (start == 0 or kinds[start - 1] in _OPENERS)
        if "quoted" in own or "stop" in (own[0], own[-1]):
            return False
        # "Next to" is a relation even beside a Next button.
        if (
            not named[start]
            and " ".join(words[start : end + 1]) in lexicon.entries
            and after != "stop"
        ):
            return False
        alone = all(kind in (*_OPENERS, "stop") for kind in kinds[:start] + kinds[end:])
        if end - start == 1 and len(words[start]) == 1:
            closes = after in ("stop", "relation", "at", "in") or start == len(kinds) - 1
            return own[0] == "unknown" or (start > 0 and closes)
        # An app's own instruction, read back whole, is not the thing to tap.
        if own[0] in _OPENERS and "the" in own[:3] and not named[start] and len(own) > 2:
            return False
        if key(text(start, end)) in on_screen:
            plain = {"term", "noun", "thing", "the", "a", "hedge"}.issuperset(own)
            before_noun = after == "noun" and own != ["relation"] and own[0] != "the"
            quoting = start > 0 and kinds[start - 1] in ("relation", "of") and after == "stop"
            marked = named[start] or "unknown" in own
            return marked or (not plain and (alone or before_noun or quoting))
        if not all(
            kind == "unknown" or name for kind, name in zip(own, named[start:], strict=False)
        ):
            return False
        if "unknown" not in own and {"term", "noun", "the"}.intersection(own):
            following = words[end] if end < len(words) else ""
            return end - start == 1 and _is_label(words[start], following, lexicon, domain)
        if named[start] and own[-1] != "noun":
            return True
        degrees = caption_degrees(text(start, end), domain.texts or ())
        return own[-1] != "noun" and bool(degrees.max(initial=0) >= GOOD_FIT)

    found, start = {}, 0
    while start < len(pieces):
        ends = range(min(start + LONGEST, len(pieces)), start, -1)
        end = next((end for end in ends if is_caption(start, end)), None)
        if end:
            found[start] = end, text(start, end)
        start = end or start + 1
    return found


def _capitalized(typed: list[str]) -> list[bool]:
    """Which words have a capital that does not just open the phrase or shout it."""
    shouted = "".join(typed).isupper()
    return [at > 0 and word[0].isupper() and not shouted for at, word in enumerate(typed)]


def _is_label(word: str, following: str, lexicon: Lexicon, domain: Domain) -> bool:
    """Whether a capitalised word is a name: "Tap Back" is, but not "the Red Circle"."""
    token, after = lexicon.find(word), lexicon.find(following)
    if token is None:
        return word[0].isalpha() and correction(word, lexicon) is None
    if token.kind != "term" or domain.term(token.value).kind != "position":
        return False
    return after is None or after.kind == "stop" or domain.is_role(after.value)
