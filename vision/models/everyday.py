"""Everyday nouns: what objects are called, and which nouns do not exclude each other."""

import tomllib
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from importlib.resources import files

import numpy as np

from singleout.vision.region import Mask

COLORS = (
    *("black", "white", "gray", "red", "orange", "yellow"),
    *("green", "blue", "purple", "pink", "brown"),
)
# Looks that rule each other out.
CONTRARIES = (
    ("plain", "striped", "dotted", "checkered", "floral"),
    ("wooden", "metal", "plastic", "glass", "ceramic", "paper", "fabric", "leather", "stone"),
)


@dataclass(frozen=True)
class Everyday:
    """`names` are the words to call things by. `kinds` gives those that count as each word."""

    names: tuple[str, ...]
    vague: tuple[str, ...]
    scenery: tuple[str, ...]
    kinds: dict[str, list[str]]

    @cached_property
    def words(self) -> tuple[str, ...]:
        """Every word of the file, in the order of any column for each."""
        listed = (word for kind, members in self.kinds.items() for word in (kind, *members))
        return tuple(dict.fromkeys([*self.names, *self.vague, *self.scenery, *listed]))

    @cached_property
    def things(self) -> Mask:
        """Which words can be true of an object."""
        return ~self.among(self.scenery)

    def among(self, chosen: "set[str] | tuple[str, ...]") -> Mask:
        return np.array([word in chosen for word in self.words])

    def narrower(self, word: str) -> set[str]:
        """The word, and all that count as it.

        >>> sorted(everyday().narrower("cup"))
        ['cup', 'glass', 'mug', 'wine glass']
        """
        found, fresh = set[str](), {word}
        while fresh:
            found |= fresh
            fresh = {member for each in fresh for member in self.kinds.get(each, ())} - found
        return found

    def kin(self, noun: str) -> set[str]:
        """The words that a thing may go by and still be a `noun`.

        >>> {"bottle", "container"} <= everyday().kin("mustard bottle")
        True
        """
        word = next((ending for ending in endings(noun) if ending in self.words), None)
        if word is None:
            return set()
        broader = {kind for kind, members in self._members.items() if word in members}
        return self.narrower(word) | broader

    @cached_property
    def _members(self) -> dict[str, set[str]]:
        return {kind: self.narrower(kind) for kind in self.kinds}


@cache
def everyday() -> Everyday:
    tables = tomllib.loads(files(__package__).joinpath("everyday.toml").read_text("utf-8"))
    groups, kinds = tables["groups"], tables["kinds"]
    return Everyday(
        names=tuple(dict.fromkeys(name for members in groups.values() for name in members)),
        vague=tuple(tables["vague"]),
        scenery=tuple(tables["scenery"]),
        kinds={word: groups.get(word, []) + kinds.get(word, []) for word in groups | kinds},
    )


def endings(noun: str) -> list[str]:
    """What a compound is a kind of, itself first.

    >>> endings("red wine glass")
    ['red wine glass', 'wine glass', 'glass']
    """
    words = noun.split()
    return [" ".join(words[start:]) for start in range(len(words))]


@lru_cache(maxsize=1024)
def sides(noun: str) -> tuple[Mask, Mask]:
    """Which everyday words speak for a noun, and which against it."""
    nouns = everyday()
    return nouns.among(nouns.narrower(noun)), nouns.among(set(nouns.names) - nouns.kin(noun))
