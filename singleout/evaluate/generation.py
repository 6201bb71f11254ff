"""Compare systems' descriptions with each other, and with people's where there are any."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from numbers import Integral
from typing import Any, NamedTuple

import numpy as np

from singleout.evaluate.corpus import Entry
from singleout.evaluate.descriptions import Said, judge, people_by_target
from singleout.evaluate.scenes import Judging
from singleout.evaluate.statistics import Estimate, Ints, mean
from singleout.files.messages import located
from singleout.fuzzy import Measure
from singleout.fuzzy.membership import Floats
from singleout.fuzzy.specificity import as_measure
from singleout.reg.generation.classic import ALGORITHMS as CLASSIC
from singleout.reg.metrics import dice, exact, masi
from singleout.scene.scene import Scene
from singleout.vision.given import as_array

# A system describes a target, given its line of the corpus and that line's scene.
System = Callable[[Entry, Scene, int], str | Said]
# A listener hears a phrase, and gives the object that it picks, None, or each object's chance.
OwnListener = Callable[[Entry, Scene, str], Any]
ALGORITHMS = ("search", *CLASSIC)
# The algorithms that costs steer; in the other two they only break ties.
PRICED = ("search", "incremental")
PEOPLE = "people"
LIKENESS = {"dice": dice, "masi": masi, "exact": exact}


@dataclass(frozen=True)
class Algorithm:
    """One of singleout's algorithms as a system, with the settings of `Scene.describe`."""

    name: str = "search"
    measure: str | Measure = "m2"
    threshold: float | None = None
    costs: Mapping[str, float] | None = None

    def __post_init__(self) -> None:
        if self.name not in (known := (*ALGORITHMS, "specificity")):
            raise ValueError(f"algorithm must be one of {', '.join(known)}; got {self.name!r}")
        if self.threshold is not None and not 0 < self.threshold <= 1:
            raise ValueError(f"threshold must be above 0 and at most 1, got {self.threshold}")
        as_measure(self.measure)

    def __call__(self, entry: Entry, scene: Scene, target: int) -> Said:
        return Said.generated(
            scene.describe(
                target,
                algorithm=self.name,
                measure=self.measure,
                threshold=self.threshold,
                costs=self.costs,
            )
        )


class Item(NamedTuple):
    """What one system said of one target. It stands for `weight` of people's descriptions."""

    scene: str
    target: int
    system: str
    text: str
    understood: bool
    weight: int
    metrics: dict[str, float]


@dataclass(frozen=True)
class Comparison:
    """Each system's mean on each metric: over people's descriptions, or else over targets.

    `differences` are paired: each other system's metrics less the `baseline`'s, on the same items.
    `not_understood` counts, for each system, the descriptions that had a word singleout could not
    check. They count as not unique, and only their other words give attributes. `own` names the
    systems that are singleout's, which its `judge` favours.
    """

    descriptions: int
    scenes: int
    systems: dict[str, dict[str, Estimate]]
    not_understood: dict[str, int]
    baseline: str
    differences: dict[str, dict[str, Estimate]]
    judge: str
    listener: str | None
    own: list[str]
    items: list[Item] = field(repr=False)


def compare(
    corpus: Iterable[Entry],
    systems: Mapping[str, System] | None = None,
    *,
    measure: str | Measure = "m2",
    listener: OwnListener | None = None,
    **options: Any,
) -> Comparison:
    """Score `systems`, by default the four algorithms, and any people of the corpus.

    The first system is the baseline. The `options` are those of `Judging`.
    """
    systems = {name: Algorithm(name) for name in ALGORITHMS} if systems is None else systems
    if PEOPLE in systems:
        raise ValueError(f"the name {PEOPLE!r} is kept for the corpus; rename that system")
    scorer, judging = _Scorer(systems, as_measure(measure), listener), Judging(**options)
    items: list[Item] = []
    numbers: list[int] = []
    for number, entry in enumerate(each for each in corpus if each.targets or not each.references):
        scene = judging.scene_of(entry)
        with located(entry.place):
            for target, people in _targets(entry, scene).items():
                numbers += [number] * max(len(people), 1)
                items += scorer.items(entry, scene, target, people)
    if not numbers:
        raise ValueError("no scene has an object to describe, so there is nothing to compare")
    scenes, columns, not_understood = np.array(numbers), _columns(items), Counter[str]()
    for item in items:
        not_understood[item.system] += item.weight * (not item.understood)
    baseline, *others = columns
    return Comparison(
        descriptions=len(numbers),
        scenes=len(set(numbers)),
        systems={name: _means(table, scenes) for name, table in columns.items()},
        not_understood=dict(+not_understood),
        baseline=baseline,
        differences={
            name: _means({m: v - columns[baseline][m] for m, v in columns[name].items()}, scenes)
            for name in others
        },
        judge=str(judging),
        listener=listener and getattr(listener, "__name__", type(listener).__name__),
        own=[name for name, system in systems.items() if hasattr(system, "costs")],
        items=[item for item in items if item.metrics],
    )


def _targets(entry: Entry, scene: Scene) -> dict[int, list[Said]]:
    """Each with what people said of it."""
    if entry.references:
        return people_by_target(entry, scene)
    if entry.asked is not None:
        return {scene.checked_index(each): [] for each in entry.asked}
    return {index: [] for index in scene.listed}


def _columns(items: list[Item]) -> dict[str, dict[str, Floats]]:
    """For each system that said anything, each metric's value for each description."""
    by_system = defaultdict[str, list[Item]](list)
    for item in items:
        by_system[item.system] += [item] * item.weight
    return {
        name: {m: np.array([each.metrics.get(m, math.nan) for each in own], float) for m in metrics}
        for name, own in by_system.items()
        if (metrics := max((each.metrics for each in own), key=len))
    }


def _means(table: dict[str, Floats], scenes: Ints) -> dict[str, Estimate]:
    return {metric: mean(values, scenes) for metric, values in table.items()}


@dataclass(frozen=True)
class _Scorer:
    systems: Mapping[str, System]
    measure: Measure
    listener: OwnListener | None

    def items(self, entry: Entry, scene: Scene, target: int, people: list[Said]) -> Iterator[Item]:
        """Each system against all the people, and then each person against the others."""
        everyone = Counter(person.attributes for person in people)
        fewest = _fewest(entry, scene, target)
        where = str(entry.place if entry.id is None else entry.id)

        def item(name: str, said: Said, others: Counter[frozenset[str]], weight: int) -> Item:
            metrics = _likeness(said, others)
            metrics |= judge(said, scene, target, measure=self.measure, fewest=fewest)
            if self.listener is not None:
                metrics["found"] = _found(self.listener(entry, scene, said.text), scene, target)
            return Item(where, target, name, said.text, said.understood, weight, metrics)

        for name, system in self.systems.items():
            given = system(entry, scene, target)
            said = Said.typed(scene, given) if isinstance(given, str) else given
            yield item(name, said, everyone, max(len(people), 1))
        for person in people:
            yield item(PEOPLE, person, everyone - Counter([person.attributes]), 1)
        if not people:  # a blank keeps their column in step with the others
            yield Item(where, target, PEOPLE, "", True, 1, {})


def _found(answer: Any, scene: Scene, target: int) -> float:
    """The chance that a listener who gave this answer picks the target."""
    count = len(scene.objects)
    if answer is None or (isinstance(answer, Integral) and 0 <= int(answer) < count):
        return float(answer == target)
    with suppress(TypeError, ValueError):
        chances = as_array(answer).astype(float)
        if chances.shape == (count,) and np.isfinite(chances).all() and (chances >= 0).all():
            return float(chances[target] / (chances.sum() or 1.0))
    raise ValueError(
        f"the listener must return None, a number from 0 to {count - 1} or a chance for each of"
        f" the {count} objects; it gave {answer!r:.80}"
    )


def _fewest(entry: Entry, scene: Scene, target: int) -> float:
    """How many properties single out the target; infinity if properties alone cannot."""
    briefest = Algorithm("full_brevity")(entry, scene, target)
    return len(briefest.expression) if briefest.works(scene, target) else math.inf


def _likeness(ours: Said, theirs: Counter[frozenset[str]]) -> dict[str, float]:
    return {
        name: sum(count * metric(ours.attributes, other) for other, count in theirs.items())
        / (theirs.total() or math.nan)
        for name, metric in LIKENESS.items()
    }
