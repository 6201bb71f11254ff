"""Learn how readily people use each attribute, as the `costs` that `Scene.describe` takes."""

import random
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Any, NamedTuple

import msgspec
import numpy as np

from singleout.evaluate.corpus import Entry
from singleout.evaluate.descriptions import Said, people_by_target
from singleout.evaluate.generation import Algorithm
from singleout.evaluate.scenes import Judging
from singleout.files.messages import located
from singleout.fuzzy.membership import Floats
from singleout.reg.discourse import KINDS
from singleout.reg.generation.costs import COSTS
from singleout.reg.metrics import dice
from singleout.reg.parsing.lexicon import key, normal
from singleout.scene.scene import Scene

ALWAYS = -1.0
# From "always said", through "said if it helps at all", to "a last resort".
LEVELS = (ALWAYS, 0.004, 0.03, 0.1, 0.3, 0.6)
# In a picture these combine in so many ways that, priced lower, they make the search exhaustive.
SPATIAL, MIN_SPATIAL = ("position", "relation"), 0.1
# Each trial of costs describes every scene of a sample, and pictures are the slower to describe.
MAX_SCENES, MAX_PICTURES = 400, 100
# With fewer scenes than this, a condition's own costs would be mostly noise.
MIN_CONDITION = 50
# A smaller gain in Dice is more likely noise than a better cost.
MIN_GAIN = 0.002


@dataclass(frozen=True)
class Fitted:
    """A system that describes each line with costs learned from other lines only.

    `costs` were learned from all the folds together, and are the ones to use afterwards.
    """

    costs: Mapping[str, float]
    held_out: Mapping[str, Algorithm]
    algorithm: Algorithm

    def __call__(self, entry: Entry, scene: Scene, target: int) -> Said:
        system = self.held_out.get(entry.place) or replace(self.algorithm, costs=self.costs)
        return system(entry, scene, target)


@dataclass(frozen=True)
class FittedByCondition:
    """The same, with separate costs for each condition."""

    fits: Mapping[str, Fitted]

    @property
    def costs(self) -> dict[str, Mapping[str, float]]:
        return {condition: fitted.costs for condition, fitted in self.fits.items()}

    def __call__(self, entry: Entry, scene: Scene, target: int) -> Said:
        return self.fits[str(entry.references[0].condition)](entry, scene, target)


class _Example(NamedTuple):
    """A target, and how many people used each set of attributes for it."""

    entry: Entry
    scene: Scene
    target: int
    people: Counter[frozenset[str]]


def fit(
    corpus: Sequence[Entry],
    algorithm: Algorithm,
    *,
    folds: int = 5,
    **options: Any,
) -> Fitted:
    """The costs with which `algorithm` comes closest to people, by Dice.

    They start from the defaults or from how often each attribute is used, whichever does better,
    and change one at a time while that helps. A description that fails scores 0, so likeness is
    never bought with ambiguity.
    """
    entries = [entry for entry in corpus if entry.targets]
    if not 2 <= folds <= len(entries):
        raise ValueError(
            f"cross-validation needs 2 or more folds and a described scene for each; "
            f"got {folds} folds and {len(entries)} scenes"
        )
    random.Random(0).shuffle(entries)
    fold_of = {entry.place: number % folds for number, entry in enumerate(entries)}
    pictures = any(entry.kind != "attributes" for entry in entries)
    examples = _examples(entries[: MAX_PICTURES if pictures else MAX_SCENES], Judging(**options))
    names, defaults = zip(*sorted(_default_costs(examples).items()), strict=True)
    spatial = [level for level in LEVELS if level >= MIN_SPATIAL]
    levels = [spatial if pictures and name in SPATIAL else LEVELS for name in names]

    @cache
    def scores(costs: tuple[float, ...]) -> Floats:
        trial = replace(algorithm, costs=dict(zip(names, costs, strict=True)))
        return np.array([_likeness(trial, example) for example in examples])

    def learn(without: int | None) -> dict[str, float]:
        used = np.array([fold_of[example.entry.place] != without for example in examples])
        seen = [example for example, kept in zip(examples, used, strict=True) if kept]
        margin = MIN_GAIN * sum(example.people.total() for example in seen)
        shares = (_share_using(name, seen) for name in names)
        pairs = zip(levels, shares, strict=True)
        by_use = tuple(steps[round((1 - share) * (len(steps) - 1))] for steps, share in pairs)
        costs = by_use if (scores(by_use) - scores(defaults))[used].sum() > margin else defaults
        before = None
        while costs != before:
            before = costs
            for index, steps in enumerate(levels):
                trials = [(*costs[:index], level, *costs[index + 1 :]) for level in steps]
                best = max(trials, key=lambda trial: scores(trial)[used].sum())
                if (scores(best) - scores(costs))[used].sum() > margin:
                    costs = best
        return dict(zip(names, costs, strict=True))

    learned = [replace(algorithm, costs=learn(fold)) for fold in range(folds)]
    return Fitted(learn(None), {p: learned[fold] for p, fold in fold_of.items()}, algorithm)


def fit_by_condition(
    corpus: Sequence[Entry],
    algorithm: Algorithm,
    *,
    folds: int = 5,
    **options: Any,
) -> FittedByCondition | None:
    """Costs for each condition, since speakers with other instructions prefer other attributes.

    None unless the corpus is symbolic and its lines fall into two or more sizeable conditions.
    """
    groups = defaultdict(list)
    for entry in (entry for entry in corpus if entry.targets or not entry.references):
        condition, *others = {reference.condition for reference in entry.references} or {None}
        if others or condition is None or entry.kind != "attributes":
            return None
        groups[str(condition)].append(entry)
    if len(groups) < 2 or min(map(len, groups.values())) < max(MIN_CONDITION, folds):
        return None
    fits = (fit(group, algorithm, folds=folds, **options) for group in groups.values())
    return FittedByCondition(dict(zip(groups, fits, strict=True)))


def parse_costs(text: str, corpus: Sequence[Entry]) -> dict[str, float]:
    """Costs from JSON, refusing a name that would have no effect on this corpus."""
    try:
        costs = msgspec.json.decode(text, type=dict[str, float])
    except msgspec.DecodeError as error:
        raise ValueError(f'costs must be JSON like {{"color": 0.1}}: {error}') from None
    stated = {name for entry in corpus for t in entry.objects for name in t.attributes or ()}
    known = {*COSTS, *map(normal, stated)}
    if strange := {*map(normal, costs)} - known:
        raise ValueError(
            f"nothing costs {min(strange)!r}; the names are {', '.join(sorted(known))}"
        )
    return costs


def _examples(entries: Sequence[Entry], judging: Judging) -> list[_Example]:
    examples = []
    for entry in entries:
        scene = judging.scene_of(entry)
        with located(entry.place):
            people = people_by_target(entry, scene)
        # Describing needs only the measurements, and hundreds of pictures would fill the memory.
        light = scene if scene.discourse.domain.has_things else replace(scene, image=None)
        for target, said in people.items():
            examples.append(_Example(entry, light, target, Counter(s.attributes for s in said)))
    return examples


def _default_costs(examples: Sequence[_Example]) -> dict[str, float]:
    """The costs that can change what is said about these scenes."""
    costs = {"type": COSTS["type"]}
    for example in examples:
        domain, options = example.scene.discourse.domain, example.scene.discourse.speaker.options
        if domain.layout is not None:
            unused = {"text": not domain.texts, "look": not domain.has_things}
            costs |= {kind: options.costs[kind] for kind in KINDS if not unused.get(kind)}
        costs |= {normal(name): options.costs.of_attribute(name) for name, _ in domain.attributes}
        costs |= {"relation": COSTS["relation"]} if domain.links else {}
    return costs


def _share_using(name: str, examples: Sequence[_Example]) -> float:
    counts = [(key(name) in said, n) for example in examples for said, n in example.people.items()]
    return sum(n for used, n in counts if used) / max(1, sum(n for _, n in counts))


def _likeness(algorithm: Algorithm, example: _Example) -> float:
    said = algorithm(example.entry, example.scene, example.target)
    if not said.works(example.scene, example.target):
        return 0.0
    return sum(count * dice(said.attributes, theirs) for theirs, count in example.people.items())
