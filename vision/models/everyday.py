"""The everyday words that the models are asked about every object."""

import tomllib
from collections.abc import Container, Hashable
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from importlib.resources import files
from itertools import chain
from typing import Protocol

import numpy as np

from singleout.vision.region import Mask

COLORS = (
    *("black", "white", "gray", "red", "orange", "yellow"),
    *("green", "blue", "purple", "pink", "brown"),
)
# Looks that rule each other out.
CONTRARIES = (
    COLORS,
    ("plain", "striped", "dotted", "checkered", "floral"),
    ("wooden", "metal", "plastic", "glass", "ceramic", "paper", "fabric", "leather", "stone"),
)


class Taxonomy(Hashable, Protocol):
    """What a vocabulary knows of nouns."""

    def counting_as(self, noun: str) -> frozenset[str]: ...

    def compatible(self, noun: str) -> frozenset[str]: ...


@dataclass(frozen=True)
class Everyday:
    """The lists of everyday.toml."""

    names: tuple[str, ...]
    vague: tuple[str, ...]
    scenery: tuple[str, ...]
    others: tuple[str, ...]

    @cached_property
    def words(self) -> tuple[str, ...]:
        """Every word of the file, in the order of any column for each."""
        return (*self.names, *self.vague, *self.scenery, *self.others)

    @cached_property
    def texts(self) -> tuple[str, ...]:
        """Those, and then each look that has contraries."""
        return (*self.words, *(f"{look} object" for look in chain(*CONTRARIES)))

    @cached_property
    def things(self) -> Mask:
        """Which words can be true of an object."""
        return ~self.among(self.scenery)

    def among(self, chosen: Container[str]) -> Mask:
        return np.array([word in chosen for word in self.words])


@cache
def everyday() -> Everyday:
    lists = tomllib.loads(files(__package__).joinpath("everyday.toml").read_text("utf-8"))
    return Everyday(**{name: tuple(words) for name, words in lists.items()})


@lru_cache(maxsize=1024)
def sides(noun: str, taxonomy: Taxonomy) -> tuple[Mask, Mask]:
    """Which everyday words speak for a noun, and which against it."""
    nouns = everyday()
    foes = set(nouns.names) - taxonomy.compatible(noun)
    return nouns.among(taxonomy.counting_as(noun)), nouns.among(foes)
