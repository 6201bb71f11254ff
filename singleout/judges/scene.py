"""What the built-in judges need of a scene, which lies in a layer above them."""

from collections.abc import Mapping
from typing import Protocol

from singleout.vision.measurements import Measurements
from singleout.vision.models.everyday import Taxonomy

Table = Mapping[str, tuple[str, ...]]


class Words(Taxonomy, Protocol):
    """A vocabulary's tables."""

    @property
    def terms(self) -> Mapping[str, object]: ...
    @property
    def nouns(self) -> Table: ...
    @property
    def kinds(self) -> Table: ...
    @property
    def roles(self) -> Table: ...
    @property
    def icons(self) -> Table: ...
    @property
    def broader(self) -> Mapping[str, list[str]]: ...
    @property
    def wider(self) -> Mapping[str, list[str]]: ...
    def kin(self, noun: str) -> list[str]: ...


class Judged(Protocol):
    @property
    def measured(self) -> Measurements: ...
    @property
    def vocabulary(self) -> Words: ...
