"""Nouns, judged by the labels that the objects came with."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import takewhile

import numpy as np

from singleout.judges.scene import Judged, Words
from singleout.vision.region import Floats

# A label that allows a noun without confirming it: whether a person is a baby is an open question.
UNCONFIRMED = 0.45
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[^\W\d_A-Z]+|\d+")
# After one of these, a label no longer names its object: "person without helmet".
_LINKS = frozenset(["of", "with", "without", "wearing", "holding", "in", "on", "no", "not", "non"])
# With one of these, a label says that its noun is not there.
_LACKING = frozenset(["missing", "absent", "none"])


def judge_labels(scene: Judged, description: str) -> Floats | None:
    """1 for each object whose label confirms the noun; None if no label could."""
    labels = scene.measured.labels or ()
    known = labels_of(frozenset(filter(None, labels)), scene.vocabulary)
    confirming, allowing = known.confirming(description), known.allowing(description)
    if not confirming:
        return None
    return np.array(
        [(each in confirming) or UNCONFIRMED * (each in allowing) for each in labels], float
    )


@dataclass(frozen=True)
class Labels:
    """The labels in a scene, and the nouns that each answers to."""

    known: frozenset[str]
    vocabulary: Words

    @cached_property
    def nouns(self) -> frozenset[str]:
        return frozenset().union(*self._names.values())

    def confirming(self, noun: str) -> frozenset[str]:
        """The labels that show an object to be a `noun`."""
        if not self.known:
            return self.known
        kinds = self.vocabulary.kinds.get(noun, ())
        # Grapes are food, by way of fruit.
        own = self._named(
            [noun, *kinds, *(k for kind in kinds for k in self.vocabulary.kinds.get(kind, ()))]
        )
        return own or self._named(self.vocabulary.kin(noun))

    def allowing(self, noun: str) -> frozenset[str]:
        """Those, and the labels that only allow it: a person may be a baby."""
        if not self.known:
            return self.known
        return self.confirming(noun) | self._named(self.vocabulary.wider.get(noun, ()))

    def _named(self, nouns: Iterable[str]) -> frozenset[str]:
        wanted = set(nouns)
        return frozenset(label for label, names in self._names.items() if names & wanted)

    @cached_property
    def _names(self) -> dict[str, frozenset[str]]:
        return {
            label: frozenset([label, *names_of(label, self.vocabulary)]) for label in self.known
        }


labels_of = lru_cache(maxsize=64)(Labels)


def names_of(label: str, vocabulary: Words) -> list[str]:
    """The nouns that a label answers to: its head, with or without the words before that.

    >>> from singleout.fuzzy import load_vocabulary
    >>> [names_of(label, load_vocabulary()) for label in ("mustard_bottle", "Cup2", "no-helmet")]
    [['mustard bottle', 'bottle'], ['cup'], ['no helmet']]
    """
    words = [word.casefold() for word in _WORD.findall(label)]
    while len(words) > 1 and _is_a_tag(words[-1]):
        words.pop()
    while len(words) > 1 and words[0].isdigit():
        words.pop(0)
    whole = " ".join(words)
    head = list(takewhile(lambda word: word not in _LINKS, words))
    if whole in vocabulary.nouns or not _LACKING.isdisjoint(words) or words[-1:] == ["off"]:
        return [whole]  # a hot dog is no dog
    while len(head) > 1 and _is_a_quality(head[-1], vocabulary):  # "helmet_yellow"
        head.pop()
    endings = (" ".join(head[start:]) for start in range(len(head)))
    return list(dict.fromkeys([whole, *endings]))


def _is_a_tag(word: str) -> bool:
    """A number or a letter that tells one of a kind from another."""
    return word.isdigit() or len(word) == 1


def _is_a_quality(word: str, vocabulary: Words) -> bool:
    is_noun = any(
        word in table for table in (vocabulary.nouns, vocabulary.broader, vocabulary.wider)
    )
    return word in vocabulary.terms and not is_noun
