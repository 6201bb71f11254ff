"""The objects under discussion, as far as language can know them."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from singleout.fuzzy import Degrees, Term, Vocabulary
from singleout.fuzzy.membership import Floats
from singleout.reg.viewpoint import Viewpoints

# Columns that evaluation derives, and the measured column that each one needs.
DERIVED = {
    **dict.fromkeys(["size_among", "size_lead"], "size"),
    **dict.fromkeys(["depth_among", "depth_lead"], "depth"),
    **dict.fromkeys(["offset_among", "sequence_among", "base_lead"], "x"),
    **dict.fromkeys(["direction", "gap", "separation_px", "inside", "containing"], "x"),
    **dict.fromkeys(["same_row", "same_column"], "x"),
}
# The same for the columns of groups, which arrangements read.
OF_GROUPS = {
    **dict.fromkeys(["members", "spacing", "crookedness", "slant", "clearance", "contact_px"], "x"),
    "size_range": "size",
    "color_range": "red",
}
# Colour columns for K patches of each object (flattened), and each patch's share of it (N x K).
Palette = tuple[Mapping[str, Floats], Floats]


def possibility(chances: Degrees) -> Degrees:
    """The degree to which a thing may be so, given the chance that it is.

    It is well above the chance, since a thing that may be a cup is still a rival to one that is.
    """
    return np.sqrt(chances)


class Labels(Protocol):
    """The labels in a scene, and the nouns that they answer to."""

    @property
    def known(self) -> frozenset[str]: ...
    @property
    def nouns(self) -> frozenset[str]: ...
    def confirming(self, noun: str) -> frozenset[str]: ...
    def allowing(self, noun: str) -> frozenset[str]: ...


class Inscription(NamedTuple):
    """A control's label, which lies outside it, and `leads` if it is above it or to its left."""

    label: int
    control: int
    text: str
    leads: bool


@dataclass(frozen=True)
class Layout:
    """Where the objects lie, in pixels. `separation` is the gap between two objects' outlines."""

    xyxy: Floats
    centers: Floats
    diagonal: float
    separation: Callable[[int, int], float] | None = None


@dataclass(frozen=True, eq=False)
class Domain:
    """Columns and degrees with one entry per object.

    `presence` caps every degree. `confidence` is each object's chance of being real, and
    `completeness` the chance that what is meant is here at all.

    `fits` are graded classes, some of which are `roles`. `labels` are crisp ones, and `sought`
    names the only labels that were looked for. `holes` marks objects with no depth. `attributes`
    and `links` (N x N, object by landmark) are stated rather than measured.

    `judge` gives each object's chance of fitting some words, or None. If the domain `is_open` it
    may take any words, and not just the labels' nouns. It is always asked about the `unsettled`
    kinds of word. `texts` are all that each object shows, and `names` are descriptions of one.
    The models' `proposals` are words of some kind that suit one object, and none of some rivals.

    Everyday things have no exact place or size. `nudged` gives the scenes in which one of them is
    as far off as a viewer may take it to be.
    """

    count: int
    vocabulary: Vocabulary
    columns: Mapping[str, Floats] = field(default_factory=dict)
    layout: Layout | None = None
    presence: Degrees | None = None
    confidence: Degrees | None = None
    completeness: float = 1.0
    fits: Mapping[str, Degrees] = field(default_factory=dict)
    roles: tuple[str, ...] = ()
    containers: tuple[str, ...] = ()
    labels: Sequence[str | None] = ()
    naming: Labels | None = None
    sought: tuple[str, ...] = ()
    judge: Callable[[str], Degrees | None] = lambda _: None
    is_open: bool = False
    unsettled: frozenset[str] = frozenset()
    texts: Sequence[tuple[str, ...]] | None = None
    inscriptions: Sequence[Inscription] = ()
    names: Callable[[int], Iterable[str]] = lambda _: ()
    proposals: Callable[..., Iterable[str]] = lambda *_: ()
    nudged: Callable[["Domain", int], Iterable["Domain"]] = lambda *_: ()
    viewpoints: Viewpoints = field(default_factory=Viewpoints)
    palette: Callable[[str], Palette] | None = None
    holes: Degrees | None = None
    attributes: Mapping[tuple[str, str], Degrees] = field(default_factory=dict)
    links: Mapping[str, Floats] = field(default_factory=dict)

    def labels_first(self, inscriptions: Sequence[Inscription]) -> NDArray[np.intp]:
        """The objects' numbers, with each of these labels in its control's place."""
        places = np.arange(self.count)
        for control, label in {each.control: each.label for each in inscriptions}.items():
            places[[label, control]] = control, label
        return places

    def as_written(self, inscriptions: Sequence[Inscription]) -> "Domain":
        """The same scene, with each of these labels standing in for its control."""
        places = self.labels_first(inscriptions)

        def swapped(values: Degrees | None) -> Degrees | None:
            return None if values is None else values[places]

        return replace(
            self,
            presence=swapped(self.presence),
            confidence=swapped(self.confidence),
            judge=lambda words: swapped(self.judge(words)),
        )

    @cached_property
    def takes_names(self) -> bool:
        """Whether the judge is asked about every noun, so that none need be in the vocabulary."""
        return "type" in self.unsettled and not self.roles

    @cached_property
    def can_order(self) -> bool:
        """Whether the vocabulary has a way to count along, which rows and "closest" need too."""
        return self.can_check("leading")

    @cached_property
    def has_things(self) -> bool:
        """Whether the objects are everyday things, as opposed to shapes or controls."""
        return self.takes_names or bool(self.known_labels and not self.roles)

    @cached_property
    def has_shapes(self) -> bool:
        return not (self.has_things or self.roles)

    @cached_property
    def known_labels(self) -> frozenset[str]:
        return frozenset() if self.naming is None else self.naming.known

    @property
    def abilities(self) -> tuple[object, ...]:
        """Everything but the lexicon that decides how a phrase is parsed."""
        lacking = self.palette, self.layout, self.holes, self.texts
        named = self.known_labels, self.sought, "person" in self.labels
        judged = self.is_open, self.unsettled, self.roles
        return (
            *(self._checkable, *(each is None for each in lacking), *named, *judged),
            *(self.viewpoints, *self.fits),
        )

    def emptied(self) -> "Domain":
        """A domain with the same abilities that holds on to no pixels."""
        none = np.zeros(0)
        return replace(
            self,
            columns=dict.fromkeys(self.columns, none),
            fits=dict.fromkeys(self.fits, none),
            layout=self.layout and Layout(none, none, 1.0),
            palette=self.palette and _no_palette,
            judge=Domain.judge,
            names=Domain.names,
            proposals=Domain.proposals,
            nudged=Domain.nudged,
        )

    def is_role(self, noun: str) -> bool:
        """Whether `noun` names something in an interface, such as a button."""
        roles, broader = self.vocabulary.roles, self.vocabulary.broader
        return noun in roles or any(name in roles for name in broader.get(noun, ()))

    def term(self, name: str) -> Term:
        """The term, or its metric twin where the scene has depth."""
        term = self.vocabulary.terms.get(name) or Term(swatch=name)
        if term.metric and self.can_check(term.metric):
            return self.vocabulary.terms[term.metric]
        return term

    def can_check(self, name: str) -> bool:
        if name not in self.vocabulary.terms and not name.startswith("#"):
            return False
        known = self._checked.get(name)
        if known is None:
            term = self.term(name)
            known = term.columns <= self._checkable and all(map(self.can_check, term.any_of))
            self._checked[name] = known
        return known

    @cached_property
    def _checked(self) -> dict[str, bool]:
        return {}

    @cached_property
    def _checkable(self) -> frozenset[str]:
        measured = frozenset(self.columns)
        derived = DERIVED | OF_GROUPS
        return measured.union(name for name, source in derived.items() if source in measured)

    def labels_for(self, noun: str) -> frozenset[str]:
        """The labels that confirm that an object is a `noun`."""
        return frozenset() if self.naming is None else self.naming.confirming(noun)

    def guesses_for(self, noun: str) -> frozenset[str]:
        """Those, and the labels that only allow it: a person may be a baby."""
        return frozenset() if self.naming is None else self.naming.allowing(noun)

    def graded_classes(self, noun: str) -> list[str]:
        """The shapes or roles, checked in this scene, that `noun` may stand for."""
        if noun in self.fits and not self.is_role(noun):
            return [noun]
        names = (noun, *self.vocabulary.broader.get(noun, ()))
        return [name for name in names if name in self.fits]

    def may_have(self, noun: str) -> bool:
        return bool(self.is_open or self.graded_classes(noun) or self.guesses_for(noun))

    def can_name(self, noun: str) -> bool:
        """Whether the scene can tell what is a `noun` and what is not."""
        if self.is_open or self.labels_for(noun):
            return True
        if self.guesses_for(noun):
            return False
        # A user's own labels list everything there is; a detector's only what it looked for.
        listed = self.vocabulary.is_thing(noun) and self.known_labels and not self.sought
        return bool(listed or self.graded_classes(noun))


def _no_palette(band: str) -> Palette:
    raise NotImplementedError
