"""What a learned matcher may not overlook: a number, a sign, a denial and an exact caption."""

from collections.abc import Sequence

from singleout.judges.spelling import letters, outline

_DENIALS = frozenset(map(outline, ["don't", "dont", "not", "never"]))
POINTING = frozenset(["tap", "click", "press", "touch", "hit", "select", "choose"])
_SHORTEST_PIECE = 3
_DO = outline("do")


def contradicts(said: Sequence[str], caption: Sequence[str]) -> bool:
    """Whether the caption is said, but with another number or sign, or without its denial.

    >>> contradicts(["tap", "item", "3"], ["Item", "7"]), contradicts(["item"], ["Item", "7"])
    (True, False)
    >>> contradicts(["tap", "Save"], ["Don't", "save"]), contradicts(["quit"], ["Don't", "save"])
    (True, False)
    """
    own, heard = list(map(outline, caption)), list(map(outline, said))
    denied = {*own} - _DENIALS - {_DO}
    if _DENIALS & {*own} and not _DENIALS & {*heard} and denied and denied <= {*heard}:
        return True
    frame, heard_frame = _frame(caption), _frame(said)
    if all(frame) or not any(frame):
        return False
    spans = (slice(at, at + len(own)) for at in range(len(heard)))
    sayings = [heard[span] for span in spans if heard_frame[span] == frame]
    return bool(sayings) and own not in sayings


def is_just(said: Sequence[str], caption: Sequence[str]) -> bool:
    """Whether nothing is said but the caption, after any word that only points.

    >>> is_just(["tap", "save", "as"], ["Save", "as"]), is_just(["undo", "Save"], ["Save"])
    (True, False)
    """
    rest = said[1:] if said[0].casefold() in POINTING else said
    return list(map(letters, caption)) in (list(map(letters, said)), list(map(letters, rest)))


def may_go_on(said: Sequence[str], caption: Sequence[str]) -> bool:
    """Whether a piece of a caption starts or ends some of the words, but for a broken letter.

    >>> may_go_on(["tap", "Download"], ["Downlc"]), may_go_on(["tap", "Save"], ["Downlc"])
    (True, False)
    """
    piece, words = letters("".join(caption)), list(map(letters, said))
    if len(piece) < _SHORTEST_PIECE:
        return False
    stretches = (
        "".join(words[a:b]) for a in range(len(words)) for b in range(a + 1, len(words) + 1)
    )
    return any(each.startswith(piece[:-1]) or each.endswith(piece[1:]) for each in stretches)


def misquotes(quoted: Sequence[str], caption: Sequence[str], is_shown: bool = False) -> bool:
    """Whether the two differ just in how their words end, or at all if the quotation `is_shown`.

    >>> misquotes(["Reporting"], ["Reports"]), misquotes(["reports"], ["Reports"])
    (True, False)
    >>> misquotes(["reports"], ["Reports"], is_shown=True)
    True
    >>> misquotes(["Reports"], ["REPORTS"], is_shown=True)
    False
    """
    is_akin = list(map(outline, quoted)) == list(map(outline, caption))
    is_styled = "".join(caption).isupper()  # a tab may show any caption in capitals
    spelled = str if is_shown and not is_styled else letters
    return is_akin and list(map(spelled, quoted)) != list(map(spelled, caption))


def _frame(words: Sequence[str]) -> list[str | None]:
    """With a gap for each number and sign."""
    return [outline(word) if word[0].isalpha() else None for word in words]
