"""The two models together: loaded once, when first needed, and never asked the same text twice."""

from dataclasses import dataclass
from functools import cache, lru_cache
from importlib import resources
from itertools import chain
from os import PathLike, fspath
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from singleout.vision.models import files
from singleout.vision.models.everyday import COLORS, CONTRARIES, everyday

if TYPE_CHECKING:
    from singleout.vision.models.owlvit import OwlVit
    from singleout.vision.models.siglip import Siglip

Vectors = NDArray[np.float32]

PROMPT = "a photo of a {}"
SHIPPED = "everyday.npz"


@dataclass(frozen=True)
class Models:
    """`name` is the detector's, on the hub or as a folder. It is all that a pickle holds."""

    name: str = files.DETECTOR

    @classmethod
    def named(cls, model: str | PathLike[str] | None) -> "Models":
        return cls() if model is None else cls(fspath(model))

    @property
    def detector(self) -> "OwlVit":
        return _detector(self.name)

    @property
    def judge(self) -> "Siglip":
        return _judge(files.beside(self.name, files.JUDGE))

    def load(self) -> None:
        """Fail now, and not at some later phrase, if either model is missing or damaged."""
        _ = self.detector, self.judge

    def for_detector(self, *texts: str) -> Vectors:
        """A row for each text."""
        return np.array([_embedded(self.detector, text) for text in texts])

    def for_judge(self, *texts: str) -> Vectors:
        return np.array([_embedded(self.judge, text) for text in texts])

    @property
    def everyday_for_detector(self) -> Vectors:
        return _everyday(self.detector)

    @property
    def everyday_for_judge(self) -> Vectors:
        return _everyday(self.judge)


def common_texts() -> list[str]:
    """The texts that any picture needs, whose vectors ship with the package."""
    return [*everyday().words, *(f"{look} object" for look in chain(COLORS, *CONTRARIES))]


@lru_cache(maxsize=1)
def _detector(name: str) -> "OwlVit":
    from singleout.vision.models.owlvit import OwlVit

    return OwlVit.load(name)


@lru_cache(maxsize=1)
def _judge(name: str) -> "Siglip":
    from singleout.vision.models.siglip import Siglip

    return Siglip.load(name)


@lru_cache(maxsize=2)
def _everyday(model: "OwlVit | Siglip") -> Vectors:
    return np.array([_embedded(model, word) for word in everyday().words])


@lru_cache(maxsize=4096)
def _embedded(model: "OwlVit | Siglip", text: str) -> Vectors:
    shipped = shipped_vectors(model.network.fingerprint())
    return shipped[text] if text in shipped else model.embed(PROMPT.format(text))


@cache
def shipped_vectors(fingerprint: str) -> dict[str, Vectors]:
    """The common texts' vectors, if they were made with the weights of this fingerprint."""
    with resources.files(__package__).joinpath(SHIPPED).open("rb") as file:
        tables = np.load(file)
        if fingerprint not in tables:
            return {}
        vectors = tables[fingerprint].astype(np.float32)
        return dict(zip(tables["texts"].tolist(), vectors, strict=True))
