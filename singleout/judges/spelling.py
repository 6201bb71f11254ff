"""The words of a text, and how alike two words are in spelling."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

# A number keeps its sign and its points. A sign that stands alone is a word: "Zoom -".
_WORD = re.compile(
    r"""(?:(?<!\w)[-+](?=\d))?\d+(?:[.,:/]\d+)*
    | [^\W\d_]+(?:'t\b)?
    | (?<!\S)-(?!\S) | (?<!\S)-(?=[^\w\s]\d)
    | [+$%\#@&<>=\u00a2-\u00a5\u00d7\u00f7\u20a0-\u20bf\u2190-\u2bff]""",
    re.VERBOSE,
)
_MARKS = str.maketrans("\u2019\u2212", "'-")
_POSSESSIVE = re.compile(r"(?<=\w)'s\b")
_ENDING = re.compile(r"(?<=\w{3})(ies|ied|[il]ng|es|ed|s|e|y)$")
_UNREAD = re.compile(r"[\u0370-\u052f\u0590-\u06ff]")  # Greek, Cyrillic, Hebrew and Arabic
_LOOKALIKES = str.maketrans("1i|0", "lllo")
# One changed letter in a shorter word more often makes another word than a slip.
FEWEST_LETTERS = 4
LEAST_RATIO, SHORTENED = 70, 0.5
WAYS = 4


@lru_cache(maxsize=65536)
def words_of(text: str) -> tuple[str, ...]:
    """The words without their punctuation, unless punctuation is all there is.

    >>> words_of("Don't pay Tom's $4.50!"), words_of("...")
    (("Don't", 'pay', 'Tom', '$', '4.50'), ('...',))
    """
    text = unicodedata.normalize("NFKC", text).translate(_MARKS)
    return tuple(_WORD.findall(_POSSESSIVE.sub("", text)) or text.split())


@lru_cache(maxsize=65536)
def outline(word: str) -> str:
    """The word without its case, accents and ending, and with what OCR confuses made equal.

    >>> outline("Settings") == outline("settlngs"), outline("Item") == outline("items")
    (True, True)
    """
    bare = _unmarked(word).replace("our", "or")
    return _as_read(_ENDING.sub("", _ENDING.sub("", bare, count=1), count=1))


def letters(word: str) -> str:
    """The same, but with its ending."""
    return _as_read(_unmarked(word))


def _unmarked(word: str) -> str:
    parts = unicodedata.normalize("NFD", word.casefold())
    return "".join(part for part in parts if not unicodedata.combining(part))


def _as_read(word: str) -> str:
    return word.translate(_LOOKALIKES).replace("rn", "m").replace(",", "")


def is_unreadable(description: str, texts: Iterable[str | None]) -> bool:
    """Whether it is in a script that OCR cannot read, and that none of the `texts` is in."""
    return bool(_UNREAD.search(description)) and not any(map(_UNREAD.search, filter(None, texts)))


class Written:
    """The words of many texts, one after another, ready to be compared with a phrase's."""

    def __init__(self, texts: Sequence[Sequence[str]]) -> None:
        self._words = [word.casefold() for text in texts for word in text]
        owners = np.repeat(np.arange(len(texts)), list(map(len, texts)))
        self._runs_on = owners[:-1] == owners[1:]
        self._at: dict[str, list[int]] = defaultdict(list)
        for at, word in enumerate(self._words):
            self._at[outline(word)].append(at)
        for at in np.flatnonzero(self._runs_on).tolist():  # "Wi-Fi" is "wifi"
            self._at[outline(self._words[at] + self._words[at + 1])] += at, at + 1
        self._is_long = np.array([w.isalpha() and len(w) >= FEWEST_LETTERS for w in self._words])
        self._array = np.array(self._words, str)

    def likeness(self, phrase: Sequence[str]) -> NDArray[np.float32]:
        """For each word of the phrase and each of these, four ways of being alike.

        They are: the same; the same in outline; nearly the same; and one of a run that matches.
        """
        from rapidfuzz import fuzz, process  # slow to import

        said = [word.casefold() for word in phrase]
        table = np.zeros((len(said), len(self._words), WAYS), np.float32)
        same, alike, near, in_run = np.moveaxis(table, 2, 0)
        ratios = process.cdist(said, self._words, scorer=fuzz.ratio, score_cutoff=LEAST_RATIO)
        for row, word in enumerate(said):
            same[row] = self._array == word
            alike[row, self._at.get(outline(word), [])] = 1
            if word.isalpha() and len(word) >= FEWEST_LETTERS - 1:
                starts = [word[:end] for end in range(FEWEST_LETTERS - 1, len(word))]
                is_cut = np.strings.startswith(self._array, word) | np.isin(self._array, starts)
                near[row] = np.maximum(ratios[row] / 100 * self._is_long, SHORTENED * is_cut)
        for row, (word, following) in enumerate(pairwise(said)):  # "log in" is "Login"
            alike[row : row + 2, self._at.get(outline(word + following), [])] = 1
        runs = alike[:-1, :-1] * alike[1:, 1:] * self._runs_on
        in_run[:-1, :-1] = runs
        in_run[1:, 1:] = np.maximum(in_run[1:, 1:], runs)
        return table
