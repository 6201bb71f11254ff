"""The objects under discussion, as far as language can know them."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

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
    and `links` (N x N, object by landmark) are stated rather than measured. `looks` is a model that
    judges any words, as a noun or as said of one.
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
    other_texts: Sequence[tuple[str, ...]] | None = None
    looks: Callable[[str, str | None], Degrees] | None = None
    viewpoints: Viewpoints = field(default_factory=Viewpoints)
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
        lacking = self.palette is None, self.layout is None, self.looks is None, self.holes is None
        named = self.known_labels, self.sought, "person" in self.labels
        return self._checkable, *lacking, *named, self.viewpoints, *self.fits

    def emptied(self) -> "Domain":
        """A domain with the same abilities that holds on to no pixels."""
        none = np.zeros(0)
        return replace(
            self,
            columns=dict.fromkeys(self.columns, none),
            fits=dict.fromkeys(self.fits, none),
            layout=self.layout and Layout(none, none, 1.0),
            palette=self.palette and _no_palette,
            looks=self.looks and _no_looks,
        )

    @cached_property
    def writings(self) -> tuple[list[int], list[str]]:
        """Each text that an object goes by: the objects' numbers, and the texts."""
        others = self.other_texts or [()] * self.count
        each = ((text, *more) for text, more in zip(self.texts or (), others, strict=False))
        pairs = [(index, text) for index, texts in enumerate(each) for text in texts if text]
        return [index for index, _ in pairs], [text for _, text in pairs]

    def drawn_as(self, words: str) -> Degrees:
        """How surely each object is an icon that people call by these words."""
        names = (f"icon {meaning}" for meaning in self.vocabulary.icons_named(words))
        columns = [self.columns[name] for name in names if name in self.columns]
        return np.minimum(sum(columns, np.zeros(self.count)), 1.0)

    def is_role(self, noun: str) -> bool:
        """Whether `noun` names something on a screen, such as a button."""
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

    @cached_property
    def _label_names(self) -> dict[str, frozenset[str]]:
        """The nouns that each label answers to: a mustard bottle is a bottle, and no mustard."""
        names = {}
        for label in self.known_labels:
            words = re.findall(r"[^\W_]+", label.casefold().partition(" of ")[0])
            endings = [" ".join(words[start:]) for start in range(len(words))]
            is_idiom = endings and endings[0] in self.vocabulary.nouns  # a hot dog is no dog
            names[label] = frozenset([label, *endings[: 1 if is_idiom else None]])
        return names

    @cached_property
    def label_nouns(self) -> frozenset[str]:
        return frozenset().union(*self._label_names.values())

    def labels_for(self, noun: str) -> frozenset[str]:
        """The labels that confirm that an object is a `noun`."""
        if not self.known_labels:
            return self.known_labels
        own = self._labels_named([noun, *self.vocabulary.kinds.get(noun, ())])
        return own or self._labels_named(self.vocabulary.kin(noun))

    def guesses_for(self, noun: str) -> frozenset[str]:
        """Those, and the labels that only allow it: a person may be a baby."""
        if not self.known_labels:
            return self.known_labels
        return self.labels_for(noun) | self._labels_named(self.vocabulary.wider.get(noun, ()))

    def _labels_named(self, nouns: Sequence[str]) -> frozenset[str]:
        pairs = self._label_names.items()
        return frozenset(label for label, names in pairs if not names.isdisjoint(nouns))

    def graded_classes(self, noun: str) -> list[str]:
        """The shapes or roles, checked in this scene, that `noun` may stand for."""
        if noun in self.fits and not self.is_role(noun):
            return [noun]
        names = (noun, *self.vocabulary.broader.get(noun, ()))
        return [name for name in names if name in self.fits]

    def may_have(self, noun: str) -> bool:
        return bool(self.looks or self.graded_classes(noun) or self.guesses_for(noun))

    def can_name(self, noun: str) -> bool:
        """Whether the scene can tell what is a `noun` and what is not."""
        if self.looks or self.labels_for(noun):
            return True
        if self.guesses_for(noun):
            return False
        # A user's own labels list everything there is; a detector's only what it looked for.
        listed = self.vocabulary.is_thing(noun) and self.known_labels and not self.sought
        return bool(listed or self.graded_classes(noun))


def _no_palette(band: str) -> Palette:
    raise NotImplementedError


def _no_looks(words: str, head: str | None) -> Degrees:
    raise NotImplementedError
