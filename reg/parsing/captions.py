"""How well each text on a screen answers to a caption."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import fuzz
from rapidfuzz.distance import Levenshtein

from singleout.reg.parsing.spelling import english_words

# The ways to match, best first. Only the best way that occurs on the screen counts as a match.
EXACT = 1.0
BUT_FOR_MARKS = 0.97  # "Email:", "Sign-in"
BUT_FOR_CASE = 0.95
BUT_FOR_LOOKALIKES = 0.85  # "Emai1"
BUT_FOR_SLIPS = 0.75  # "Setings"
BUT_FOR_COUNT = 0.7  # "Inbox (3)"
IN_PART = 0.6  # "email" for "Email address", where a noun says what is labelled
# What only resembles the caption, or has it among other words, is ranked but never a match.
RESEMBLANCE = 0.35
# One changed letter in a shorter word more often makes another label than a slip: "Plan B".
MIN_SLIPPED_LETTERS = 4

# A label that is matched in part has at most this many other words.
MORE_WORDS = 6

# The words that make another act of a caption: "Don't save", "Save as", "Delete all".
_CHANGING = frozenset(
    ["no", "not", "don", "never", "without", "cancel", "undo", "stop", "as", "all", "out", "off"]
)
_SLIGHT = frozenset(
    ["a", "an", "the", "my", "your", "to", "of", "for", "in", "on", "as", "by", "go"]
)
_PLURAL = re.compile(r"(ies|y|s?es|s|e)$")
_DATES = """january february march april june july august september october november december
    monday tuesday wednesday thursday friday saturday sunday"""
_SHORT_DATES = {name: name[:3] for name in _DATES.split()}
_COUNT = re.compile(r"\s*[(\[]\d+\+?[)\]]$")
_LOOKALIKES = str.maketrans("1i|0", "lllo")
# Signs and decimal points belong to their numbers, and "C++" and "C#" are not "C".
_WORD = re.compile(r"(?:(?<!\w)[-+](?=\d))?(?:[^\W_]|(?<=\d)[.,:/](?=\d))+[+#%]*")

_MINUS = re.compile(r"(?<!\S)-(?=\W?\d|\s*$)")


def caption_degrees(
    caption: str,
    texts: Sequence[str | None],
    eligible: NDArray[np.bool_] | None = None,
    *,
    loosely: bool = False,
) -> NDArray[np.float64]:
    """The degree to which each of `texts`, as OCR read it, is `caption`.

    A closer match beats a looser one only if it is `eligible`, by fitting the rest of the phrase:
    the heading "Search" does not hide the button "SEARCH" from "the Search button".

    >>> caption_degrees("Save", ["Save as", "Savc", None]).round(2)
    array([0.25, 0.75, 0.  ])
    """
    degrees = np.array([_degree(caption, text, loosely) if text else 0.0 for text in texts])
    beaten = (degrees > RESEMBLANCE) & (
        degrees < degrees.max(initial=0.0, where=True if eligible is None else eligible)
    )
    return np.where(beaten, RESEMBLANCE * degrees, degrees)


@lru_cache(maxsize=4096)
def gist(text: str) -> frozenset[str]:
    """The words that matter, in forms that ignore case, plurals and what OCR confuses.

    >>> gist("All statuses") == gist("all status"), gist("Save as a draft") == gist("draft, save")
    (True, True)
    """
    words = [word.casefold() for word in _words(_COUNT.sub("", text))]
    meant = [word for word in words if word not in _SLIGHT] or words
    return frozenset([*(_outline(_singular(word)) for word in meant), *signs(text)])


def changes_the_act(text: str, said: frozenset[str]) -> bool:
    """Whether a word of `text` that was not `said` makes another act of it: "Don't save"."""
    unsaid = (word.casefold() for word in _words(text) if not gist(word) <= said)
    return not _CHANGING.isdisjoint(unsaid)


def _singular(word: str) -> str:
    word = _SHORT_DATES.get(word, word)
    return _PLURAL.sub("", word.replace("our", "or")) if len(word) > len("gas") else word


def _degree(caption: str, text: str, loosely: bool) -> float:
    if caption.split() == text.split():
        return EXACT
    wanted, read = _words(caption), _words(text)
    if signs(caption) - signs(text):
        return _resemblance(wanted, read)
    if "".join(wanted) == "".join(read) and _numbers(wanted) == _numbers(read):
        return BUT_FOR_MARKS
    wanted, read = [w.casefold() for w in wanted], [w.casefold() for w in read]
    if "".join(wanted) == "".join(read) and _numbers(wanted) == _numbers(read):
        return BUT_FOR_CASE
    if len(wanted) == len(read):
        changed = [pair for pair in zip(wanted, read, strict=True) if pair[0] != pair[1]]
        shortened = ([_SHORT_DATES.get(word, word) for word in pair] for pair in changed)
        if all(_outline(a) == _outline(b) for a, b in shortened):
            return BUT_FOR_LOOKALIKES
        if len(changed) <= 1 + len(wanted) // 4 and all(_slipped(a, b) for a, b in changed):
            return BUT_FOR_SLIPS
    if _COUNT.search(text) and _degree(caption, _COUNT.sub("", text), False) >= BUT_FOR_CASE:
        return BUT_FOR_COUNT
    if (
        loosely
        and _CHANGING.isdisjoint({*read} - {*wanted})
        and len(read) <= len(wanted) + MORE_WORDS
        and f" {' '.join(wanted)} " in f" {' '.join(read)} "
    ):
        return IN_PART
    return _resemblance(wanted, read)


def _resemblance(wanted: Sequence[str], read: Sequence[str]) -> float:
    return RESEMBLANCE * fuzz.ratio(" ".join(wanted).casefold(), " ".join(read).casefold()) / 100


@lru_cache(maxsize=4096)
def signs(text: str) -> set[str]:
    """The marks that carry meaning, as in "Zoom -" and "Pay $5". The screen may have more."""
    text = unicodedata.normalize("NFKC", text).replace("\u2212", "-")
    symbols = {c for c in text if unicodedata.category(c) in ("Sc", "Sm")}
    return symbols.union(_MINUS.findall(text))


@lru_cache(maxsize=4096)
def _words(text: str) -> list[str]:
    """The words without their punctuation, unless punctuation is all there is, as on a "+" key."""
    text = unicodedata.normalize("NFKC", text)
    return _WORD.findall(text) or text.replace("\u2212", "-").split()


def _numbers(words: Sequence[str]) -> list[str]:
    return re.findall(r"\d+", " ".join(words))


def _outline(word: str) -> str:
    """The word with no accents and with the characters that OCR confuses made equal."""
    bare = "".join(c for c in unicodedata.normalize("NFD", word) if not unicodedata.combining(c))
    return bare.translate(_LOOKALIKES).replace("rn", "m").replace("vv", "w")


def _slipped(wanted: str, read: str) -> bool:
    """Whether `read` is one letter off `wanted`, without being a word in its own right."""
    return (
        len(wanted) >= MIN_SLIPPED_LETTERS
        and wanted.isalpha()
        and not read[-1].isdigit()
        and Levenshtein.distance(_outline(wanted), _outline(read), score_cutoff=1) <= 1
        and read not in english_words()
    )
