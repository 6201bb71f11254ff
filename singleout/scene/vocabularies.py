"""The vocabulary of a scene: a file's terms, and the user's own words over them."""

from collections.abc import Callable, Collection, Mapping
from functools import lru_cache
from os import PathLike
from typing import Any

from msgspec.structs import replace

from singleout.fuzzy import Term, Vocabulary, load_vocabulary
from singleout.reg.domain import DERIVED, OF_GROUPS
from singleout.scene.columns import MAKERS

VocabularySource = str | PathLike[str] | Vocabulary
# Takes a SceneObject, and gives its degree.
Word = Callable[[Any], float]
# The columns that only a screen has.
STATES = ("checked", "selected", "chosen", "disabled", "invalid", "blank")
# Degrees of a user's word that differ by one part in this many can be told apart.
WORD_STEPS = 25.0
# Listeners lean on it about as they do on a colour or a size.
WORD_WEIGHT = 4.0


def vocabulary_for(source: VocabularySource, words: Mapping[str, Word] | None = None) -> Vocabulary:
    vocabulary = load_vocabulary(source)
    if words is None:
        return vocabulary
    if not isinstance(words, Mapping) or not all(map(_is_word, words.items())):
        raise ValueError(
            f'words must map each word to a function, as in {{"ripe": f}}; got {words!r}'
        )
    return _with_words(vocabulary, tuple(words))


def word_column(word: str) -> str:
    """The name of the column that holds a user's word's degrees."""
    return f"word {word}"


@lru_cache(maxsize=16)
def check_columns(vocabulary: Vocabulary, added: Collection[str]) -> None:
    """Refuse a term that reads a column that is neither built in nor `added` to this scene."""
    measured = {*MAKERS, *STATES, *added}
    among = {name for name in DERIVED if name.endswith("_among")}
    for name, term in vocabulary.terms.items():
        derived = {"relation": DERIVED.keys() - among, "arrangement": {*OF_GROUPS}}
        known = measured | derived.get(term.kind, among)
        if strange := term.columns - known:
            raise ValueError(
                f"vocabulary term {name!r}: a {term.kind} has no column {min(strange)!r};"
                f" the columns are {', '.join(sorted(known))}"
            )


def _is_word(entry: tuple[object, object]) -> bool:
    word, degree_of = entry
    return isinstance(word, str) and any(map(str.isalpha, word)) and callable(degree_of)


@lru_cache(maxsize=16)
def _with_words(vocabulary: Vocabulary, words: tuple[str, ...]) -> Vocabulary:
    """Each word is an ordinary term over a column of its own, so it composes as any other does."""
    terms = {name: term for name, term in vocabulary.terms.items() if name not in words}
    for word in words:
        column = word_column(word)
        terms[word] = Term(
            kind="quality",
            when={column: (0, 1)},
            edges="straight",
            scale={column: WORD_STEPS},
            weight=WORD_WEIGHT,
            cost=0.0,
        )
    return replace(vocabulary, terms=terms)
