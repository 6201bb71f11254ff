"""The arrays that the matcher's two networks take. Training makes them here too."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from singleout.judges.screen.elements import MOST_WORDS, Elements, Singles
from singleout.judges.spelling import Written, outline, words_of
from singleout.vision.extras import require

Longs = NDArray[np.int64]
Words = tuple[str, ...]

FLAGS = 3
# A longer word is an address or a code, whose start says enough.
MOST_PIECES = 4
_QUOTED = re.compile(r"""(?<!\w)["'`\u201c\u2018](.+?)["'`\u201d\u2019](?!\w)""")


class Pieces(NamedTuple):
    """Texts as word pieces, padded with 0. `pooling` averages all, and then each word's."""

    ids: Longs
    pooling: Singles


@cache
def tokenizer() -> Any:
    library = require("tokenizers", extra="ocr", purpose="matching words to a screen")
    names = files(__package__).joinpath("pieces.txt").read_text("utf-8").split("\n")
    return library.BertWordPieceTokenizer({name: at for at, name in enumerate(names)})


def pieces_of(texts: Sequence[Words]) -> Pieces:
    start, end = map(tokenizer().token_to_id, ("[CLS]", "[SEP]"))
    split = [list(map(_pieces, words)) for words in texts]
    longest = max(map(length_of, texts))
    ids = np.zeros((len(texts), longest), np.int64)
    pooling = np.zeros((len(texts), 1 + max(map(len, texts)), longest), np.float32)
    for row, words in enumerate(split):
        own = [start]
        for at, pieces in enumerate(words, 1):
            pooling[row, at, len(own) : len(own) + len(pieces)] = 1 / len(pieces)
            own += pieces
        ids[row, : len(own) + 1], pooling[row, 0, : len(own) + 1] = [*own, end], 1 / (len(own) + 1)
    return Pieces(ids, pooling)


def length_of(words: Words) -> int:
    """In pieces, with those that open and close it."""
    return 2 + sum(len(_pieces(word)) for word in words)


@lru_cache(maxsize=65536)
def _pieces(word: str) -> list[int]:
    ids: list[int] = tokenizer().encode(word, add_special_tokens=False).ids[:MOST_PIECES]
    return ids or [tokenizer().token_to_id("[UNK]")]


class Said(NamedTuple):
    """A phrase against one screen.

    `flags` marks each word that has a capital, has a digit or is quoted. `likeness` compares it
    with each word of the screen. `wholes` says whether each text is in the phrase whole, is so in
    the same letter case, and is just what the phrase quotes.
    """

    flags: Singles
    likeness: Singles
    wholes: Singles


class Page:
    """A screen's elements. `spans` has the places of each text's words among those of them all."""

    def __init__(self, elements: Elements) -> None:
        self.elements = elements
        self.words = [text.words for text in elements.texts]
        self._written = Written(self.words)
        counts = np.array(list(map(len, self.words)))
        steps = np.arange(min(counts.max(), MOST_WORDS))
        self.spans = (counts.cumsum() - counts)[:, None] + np.minimum(steps, counts[:, None] - 1)
        self.present = (steps < counts[:, None]).astype(np.float32)
        self._names: dict[str, list[int]] = {}
        for at, text in enumerate(elements.texts):
            for name in text.names:
                self._names.setdefault(_joined(name), []).append(at)

    def against(self, phrase: str) -> Said:
        words = words_of(phrase)
        quotes = quotes_in(phrase)
        flags = [
            (at > 0 and word[0].isupper(), word[-1].isdigit(), any(word in each for each in quotes))
            for at, word in enumerate(words)
        ]
        wholes = np.zeros((len(self.words), 3), np.float32)
        for start in range(len(words)):
            for end in range(start + 1, min(start + MOST_WORDS, len(words)) + 1):
                for at in self._names.get(_joined(said := words[start:end]), ()):
                    is_exact = said in self.elements.texts[at].names
                    wholes[at] = np.maximum(wholes[at], (1, is_exact, said in quotes))
        return Said(np.array(flags, np.float32), self._written.likeness(words), wholes)


def quotes_in(phrase: str) -> list[Words]:
    return list(map(words_of, _QUOTED.findall(phrase)))


def _joined(words: Words) -> str:
    return outline("".join(words))
