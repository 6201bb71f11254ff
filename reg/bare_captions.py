"""Which unquoted words of a phrase are text on the screen: "the blue Save button"."""

import re

from singleout.reg.captions import caption_degrees
from singleout.reg.domain import Domain
from singleout.reg.lexicon import Lexicon, key
from singleout.reg.verdict import GOOD_FIT

LONGEST = 10
_OPENERS = ("the", "a", "filler", "its")


def bare_captions(
    pieces: list[re.Match[str]], words: list[str], lexicon: Lexicon, domain: Domain
) -> dict[int, tuple[int, str]]:
    """For each caption's first piece, the index after its last piece and its text."""
    kinds = [token.kind if (token := lexicon.find(word)) else "unknown" for word in words]
    kinds = ["quoted" if piece["caption"] else k for piece, k in zip(pieces, kinds, strict=True)]
    on_screen = {key(text) for text in domain.texts or () if text}
    shouted = pieces[0].string.isupper() if pieces else False
    named = [i > 0 and piece[0][0].isupper() and not shouted for i, piece in enumerate(pieces)]

    def text(start: int, end: int) -> str:
        return pieces[start].string[pieces[start].start() : pieces[end - 1].end()]

    def is_caption(start: int, end: int) -> bool:
        own, after = kinds[start:end], kinds[end] if end < len(kinds) else "stop"
        if "quoted" in own or "stop" in (own[0], own[-1]):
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
            return False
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
