"""The objects under discussion, as far as language can know them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from singleout.fuzzy import Degrees, Term, Vocabulary
from singleout.fuzzy.membership import Floats

# Columns that evaluation derives, and the measured column that each one needs.
DERIVED = {
    **dict.fromkeys(["size_among", "size_lead"], "size"),
    **dict.fromkeys(["depth_among", "depth_lead"], "depth"),
    **dict.fromkeys(["offset_among", "sequence_among", "base_lead"], "x"),
    **dict.fromkeys(["direction", "gap", "separation_px", "inside", "containing"], "x"),
}
# Colour columns for K patches of each object (flattened), and each patch's share of it (N x K).
Palette = tuple[Mapping[str, Floats], Floats]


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

    `presence` caps every degree. `fits` are graded classes and `labels` are crisp ones. `sought`
    names the only labels that were looked for. `holes` marks objects with no depth. `attributes`
    and `links` (N x N, object by landmark) are stated rather than measured.
    """

    count: int
    vocabulary: Vocabulary
    columns: Mapping[str, Floats] = field(default_factory=dict)
    layout: Layout | None = None
    presence: Degrees | None = None
    fits: Mapping[str, Degrees] = field(default_factory=dict)
    labels: Sequence[str | None] = ()
    sought: tuple[str, ...] = ()
    texts: Sequence[str | None] | None = None
    is_screen: bool = False
    palette: Callable[[str], Palette] | None = None
    holes: Degrees | None = None
    attributes: Mapping[tuple[str, str], Degrees] = field(default_factory=dict)
    links: Mapping[str, Floats] = field(default_factory=dict)

    @cached_property
    def known_labels(self) -> frozenset[str]:
        return frozenset(filter(None, (*self.labels, *self.sought)))

    @property
    def abilities(self) -> tuple[object, ...]:
        """Everything but the lexicon that decides how a phrase is parsed."""
        measured = self._checkable, self.palette is None
        return *measured, self.layout is None, *self.fits, self.sought, "person" in self.labels

    def is_role(self, noun: str) -> bool:
        """Whether `noun` names something on a screen, such as a button."""
        vocabulary = self.vocabulary
        return not vocabulary.roles.keys().isdisjoint([noun, *vocabulary.broader.get(noun, ())])

    def term(self, name: str) -> Term:
        """The term, or its metric twin where the scene has depth."""
        term = self.vocabulary.terms.get(name) or Term(swatch=name)
        if term.metric and self.can_check(term.metric):
            return self.vocabulary.terms[term.metric]
        return term

    def can_check(self, name: str) -> bool:
        term = self.term(name)
        return term.columns <= self._checkable and all(map(self.can_check, term.any_of))

    @cached_property
    def _checkable(self) -> frozenset[str]:
        measured = frozenset(self.columns)
        return measured.union(name for name, source in DERIVED.items() if source in measured)

    def classes(self, noun: str) -> tuple[frozenset[str], str | None] | None:
        """The labels and the graded class that `noun` stands for; None if it cannot be checked."""
        if noun in self.known_labels:
            return frozenset([noun]), None
        if noun in self.fits:
            return frozenset(), noun
        vocabulary = self.vocabulary
        broader = vocabulary.broader.get(noun, ())
        labels = self.known_labels.intersection(vocabulary.kin(noun))
        graded = [shape for shape in broader if shape in self.fits]
        seen = (shape for shape in graded if self.fits[shape].max(initial=0) >= 0.5)
        # A user's own labels list everything there is; a detector's only what it looked for.
        is_thing = not vocabulary.nouns.keys().isdisjoint([noun, *broader])
        exhaustive = is_thing and self.known_labels and not self.sought
        if not (labels or graded or exhaustive):
            return None
        return labels, next(seen, graded[0] if graded and not labels else None)

    def noun_degrees(self, noun: str) -> Degrees:
        labels, graded = self.classes(noun) or (frozenset(), None)
        degrees = np.zeros(self.count) if graded is None else self.fits[graded]
        if labels:
            degrees = np.maximum(degrees, [label in labels for label in self.labels])
        return degrees
