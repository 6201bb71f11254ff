"""Vocabularies: TOML files of terms, hedges and nouns, which may extend one another."""

import tomllib
from functools import cache, cached_property
from os import PathLike
from pathlib import Path
from typing import Any, Literal

import msgspec
from msgspec import Struct

from singleout.fuzzy.term import KINDS, Positive, Share, Term, Terms

VERSION = 1
# Tables that version 1 allows, but whose work the screen matcher has taken over.
RETIRED = ("passes_for", "edges", "verbs")
# The most that a plain colour name costs.
PLAIN_COST = 0.03
BUILT_IN = Path(__file__).with_name("vocabularies")
NAMES = "english", "paper"


class Hedge(Struct, frozen=True, forbid_unknown_fields=True):
    power: Positive
    words: tuple[str, ...] = ()


class Tuning(Struct, frozen=True, forbid_unknown_fields=True):
    """The numbers that belong to no one word; docs/vocabularies.md explains each."""

    blend_gain: Positive = 2.0
    blend_modifier: Positive = 0.5
    blend_head: Positive = 0.5
    doubt: Positive = 0.03
    dilution: Share = 0.0
    blend_weight: Positive = 1.0
    extreme_weight: Positive = 1.0
    ordinal_weight: Positive = 1.0
    negation_weight: Positive = 1.0
    alternatives_weight: Share = 0.0
    typicality_weight: Share = 0.0
    member_weight: Positive = 1.0
    company_weight: Positive = 1.0
    spacing_weight: Positive = 1.0
    likeness_weight: Positive = 1.0
    sharpness: Positive = 1.0
    partial_sharpness: Positive = 1.0
    lapse: Share = 0.0


class Vocabulary(Struct, frozen=True, forbid_unknown_fields=True, eq=False, dict=True):
    """Every word that has a meaning of its own, and how a listener weighs them."""

    version: int = VERSION
    norm: Literal["min", "product", "lukasiewicz"] = "min"
    terms: dict[str, Term] = {}
    hedges: dict[str, Hedge] = {}
    shapes: dict[str, tuple[str, ...]] = {}
    roles: dict[str, tuple[str, ...]] = {}
    icons: dict[str, tuple[str, ...]] = {}
    nouns: dict[str, tuple[str, ...]] = {}
    kinds: dict[str, tuple[str, ...]] = {}
    hints: dict[str, tuple[str, ...]] = {}
    plurals: dict[str, str] = {}
    formations: dict[str, tuple[str, ...]] = {}
    parts: dict[str, tuple[str, ...]] = {}
    unsaid: dict[str, tuple[str, ...]] = {}
    thing_costs: dict[str, float] = {}
    salience: Term | None = None
    tuning: Tuning = Tuning()

    @cached_property
    def classes(self) -> dict[str, tuple[str, ...]]:
        """The graded classes, shapes and a screen's roles alike, each with its other names."""
        names = self.shapes | self.roles
        return {name: (*self.shapes.get(name, ()), *self.roles.get(name, ())) for name in names}

    @cached_property
    def other_kinds(self) -> list[str]:
        """The kinds of term that this vocabulary adds to the built-in ones."""
        return list(dict.fromkeys(t.kind for t in self.terms.values() if t.kind not in KINDS))

    @cached_property
    def broader(self) -> dict[str, list[str]]:
        """The classes that each everyday word may stand for, shapes first.

        "Sofa" may stand for a couch, but "dog" may not stand for any animal.
        """
        named = (self.classes | self.nouns).items()
        return _inverted({name: words for name, words in named if {*words} - self.nouns.keys()})

    @cached_property
    def narrower(self) -> dict[str, tuple[str, ...]]:
        """For each label, the words that it makes likely but does not confirm."""
        names = self.kinds | self.hints
        return {name: (*self.kinds.get(name, ()), *self.hints.get(name, ())) for name in names}

    @cached_property
    def wider(self) -> dict[str, list[str]]:
        """The same the other way round: "baby" gives "person"."""
        return _inverted(self.narrower)

    def counting_as(self, noun: str) -> frozenset[str]:
        """The noun, its kinds and theirs, and the other names of all those.

        >>> sorted(load_vocabulary().counting_as("sofa"))
        ['couch', 'loveseat', 'seat', 'settee', 'sofa']
        """
        if noun not in self._counting:
            found: set[str] = set()
            fresh = {noun, *(name for name in self.broader.get(noun, ()) if name in self.nouns)}
            while fresh:
                found |= fresh
                fresh = {kind for each in fresh for kind in self.kinds.get(each, ())} - found
            names = (word for each in found for word in self.nouns.get(each, ()))
            self._counting[noun] = frozenset([*found, *names])
        return self._counting[noun]

    @cached_property
    def _counting(self) -> dict[str, frozenset[str]]:
        return {}

    def compatible(self, noun: str) -> frozenset[str]:
        """The words that a thing may go by and still be a `noun`.

        >>> {"bottle", "container"} <= load_vocabulary().compatible("mustard bottle")
        True
        """
        words = noun.split()
        endings = (" ".join(words[start:]) for start in range(len(words)))
        known = self.nouns, self.kinds, self.broader, self.wider
        word = next((e for e in endings if any(e in table for table in known)), noun)
        wider = (kind for kind in self.kinds if word in self.counting_as(kind))
        return self.counting_as(word).union(wider, words[-1:])

    def is_thing(self, noun: str) -> bool:
        """Whether `noun` names an everyday thing, as opposed to a shape or a widget."""
        names = [noun, *self.broader.get(noun, ()), *self.wider.get(noun, ())]
        return not self.nouns.keys().isdisjoint(names)

    @cached_property
    def sayable(self) -> dict[str, Term]:
        """The terms that descriptions may use."""
        return {name: term for name, term in self.terms.items() if term.cost is not None}

    @cached_property
    def plain_colors(self) -> Terms:
        """The colour names that come to mind at once."""
        colors = ((n, t) for n, t in self.sayable.items() if t.kind == "color" and not t.metric)
        return Terms({name: term for name, term in colors if (term.cost or 0.0) <= PLAIN_COST})

    def kin(self, noun: str) -> list[str]:
        """The other names that an object called `noun` might go by."""
        return [*self.broader.get(noun, ()), *(self.nouns.get(noun) or self.classes.get(noun, ()))]


def _inverted(table: dict[str, tuple[str, ...]]) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for name, words in table.items():
        for word in words:
            found.setdefault(word, []).append(name)
    return found


def load_vocabulary(source: "str | PathLike[str] | Vocabulary" = "english") -> Vocabulary:
    """Load "english", "paper" or a TOML file. A file extends "english" unless it says otherwise.

    >>> load_vocabulary("paper").terms["red"].when["saturation"]
    (0.0, 1.0)
    """
    if isinstance(source, Vocabulary):
        return source
    if source in NAMES:
        return _built_in(source)
    vocabulary = _validated(_read(Path(source), ()), source)
    for name, term in vocabulary.terms.items():
        try:
            _ = term.products
        except ValueError as error:
            raise ValueError(f"vocabulary {source}: term {name!r}: {error}") from None
        for other in filter(None, (*term.any_of, term.metric)):
            if other not in vocabulary.terms or vocabulary.terms[other].any_of:
                raise ValueError(f"vocabulary {source}: term {name!r} cannot build on {other!r}")
    return vocabulary


def files_behind(source: "str | PathLike[str]") -> list[Path]:
    """The file of a vocabulary that loads, and all those that it extends."""
    path = BUILT_IN / f"{source}.toml" if source in NAMES else Path(source)
    bases = _bases(path, tomllib.loads(path.read_text("utf-8-sig")))
    return [path, *(file for base in bases for file in files_behind(base))]


def _bases(path: Path, tables: dict[str, Any]) -> list[Path]:
    bases = tables.get("extends", "english")
    names = map(str, bases if isinstance(bases, list) else [bases])
    return [own if (own := BUILT_IN / f"{n}.toml").is_file() else path.parent / n for n in names]


@cache
def _built_in(name: str) -> Vocabulary:
    return _validated(_read(BUILT_IN / f"{name}.toml", ()), name)


def _read(path: Path, callers: tuple[Path, ...]) -> dict[str, Any]:
    """The file's tables, laid over those of the files that it extends."""
    if path.resolve() in callers:
        raise ValueError(f"vocabulary {path} extends itself")
    if not path.is_file():
        raise FileNotFoundError(f'no vocabulary {path}: give "english", "paper" or a TOML file')
    try:
        own = tomllib.loads(path.read_text("utf-8-sig"))
    except ValueError as error:
        raise ValueError(f"vocabulary {path} is not TOML in UTF-8: {error}") from None
    if own.get("version", VERSION) != VERSION:
        raise ValueError(f"vocabulary {path} has version {own['version']!r}; expected {VERSION}")
    merged: dict[str, Any] = {}
    for base in _bases(path, own):
        _overlay(merged, _read(base, (*callers, path.resolve())))
    _overlay(merged, {key: t for key, t in own.items() if key not in ("extends", *RETIRED)})
    return merged


def _overlay(tables: dict[str, Any], newer: dict[str, Any]) -> None:
    for key, value in newer.items():
        if not (isinstance(value, dict) and isinstance(tables.get(key), dict)):
            tables[key] = value
            continue
        for name, entry in value.items():
            if isinstance(entry, list) and isinstance(tables[key].get(name), list):
                tables[key][name] += entry
            else:
                # A redefined entry moves to the end, so that its words win.
                tables[key].pop(name, None)
                tables[key][name] = entry


def _validated(tables: dict[str, Any], source: object) -> Vocabulary:
    where = ""
    try:
        if isinstance(tables.get("terms"), dict):
            terms = {}
            for name, entry in tables["terms"].items():
                where = f" term {name!r}:"
                fields = {"swatch": entry} if isinstance(entry, str) else entry
                terms[name] = msgspec.convert(fields, Term)
            tables, where = tables | {"terms": terms}, ""
        return msgspec.convert(tables, Vocabulary)
    except msgspec.ValidationError as error:
        raise ValueError(f"vocabulary {source}:{where} {error}") from None
