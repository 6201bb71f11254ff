"""Compare generated descriptions with people's."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass

import numpy as np

from singleout.evaluate.corpus import Entry, located
from singleout.evaluate.judging import Said, judge
from singleout.evaluate.scenes import scene_of
from singleout.evaluate.statistics import Estimate, mean
from singleout.fuzzy import Measure, load_vocabulary
from singleout.fuzzy.specificity import as_measure
from singleout.reg import metrics
from singleout.reg.generation.classic import ALGORITHMS as CLASSIC
from singleout.scene.scene import Scene
from singleout.scene.vocabularies import VocabularySource

# A system describes a target, given its line of the corpus and that line's scene.
System = Callable[[Entry, Scene, int], str | Said]
ALGORITHMS = ("search", *CLASSIC)
# The algorithms that costs steer; in the other two they only break ties.
PRICED = ("search", "incremental")
PEOPLE = "people"
LIKENESS = {"dice": metrics.dice, "masi": metrics.masi, "exact": metrics.exact}


@dataclass(frozen=True)
class Algorithm:
    """One of singleout's algorithms as a system, with the settings of `Scene.describe`."""

    name: str = "search"
    measure: str | Measure = "m2"
    threshold: float | None = None
    costs: Mapping[str, float] | None = None

    def __post_init__(self) -> None:
        if self.name not in ALGORITHMS:
            raise ValueError(f"algorithm must be one of {', '.join(ALGORITHMS)}; got {self.name!r}")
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


@dataclass(frozen=True)
class Comparison:
    """Each system's mean on each metric, over people's descriptions.

    `not_understood` counts, for each system, the descriptions that had a word singleout could not
    check. They count as not unique, and only their other words give attributes.
    """

    descriptions: int
    scenes: int
    systems: dict[str, dict[str, Estimate]]
    not_understood: dict[str, int]


def compare(
    corpus: Iterable[Entry],
    systems: Mapping[str, System] | None = None,
    *,
    measure: str | Measure = "m2",
    vocabulary: VocabularySource = "english",
) -> Comparison:
    """Score `systems`, by default the four algorithms, and the corpus's own people."""
    systems = {name: Algorithm(name) for name in ALGORITHMS} if systems is None else systems
    if PEOPLE in systems:
        raise ValueError(f"the name {PEOPLE!r} is kept for the corpus; rename that system")
    measure, words = as_measure(measure), load_vocabulary(vocabulary)
    columns: dict[str, dict[str, list[float]]] = {n: defaultdict(list) for n in (*systems, PEOPLE)}
    puzzled: Counter[str] = Counter()
    numbers: list[int] = []
    for number, entry in enumerate(corpus):
        if not entry.targets:
            continue
        scene = scene_of(entry, vocabulary=words)
        with located(entry.place):
            for target, people in people_by_target(entry, scene).items():
                numbers += [number] * len(people)
                said = {name: system(entry, scene, target) for name, system in systems.items()}
                fewest = _fewest(entry, scene, target)
                for name, each, likeness in _pairings(said, people, scene):
                    judged = judge(each, scene, target, measure=measure, fewest=fewest)
                    puzzled[name] += not each.understood
                    for metric, value in (likeness | judged).items():
                        columns[name][metric].append(value)
    if not numbers:
        raise ValueError("no line has `references` with a `target`, so there is nothing to compare")
    scenes = np.array(numbers)
    means = {
        name: {metric: mean(np.array(values, float), scenes) for metric, values in table.items()}
        for name, table in columns.items()
    }
    return Comparison(len(numbers), len(set(numbers)), means, dict(+puzzled))


def people_by_target(entry: Entry, scene: Scene) -> dict[int, list[Said]]:
    people = defaultdict(list)
    for reference in entry.references:
        if reference.referent is not None:
            people[reference.referent].append(Said.annotated(scene, reference))
    return people


def _fewest(entry: Entry, scene: Scene, target: int) -> float:
    """How many properties single out the target; infinity if properties alone cannot."""
    briefest = Algorithm("full_brevity")(entry, scene, target)
    return len(briefest.expression) if briefest.works(scene, target) else math.inf


def _pairings(
    said: Mapping[str, str | Said], people: list[Said], scene: Scene
) -> Iterable[tuple[str, Said, dict[str, float]]]:
    """Each system's description against each person's, then each person's against the others'."""
    for name, given in said.items():
        ours = Said.typed(scene, given) if isinstance(given, str) else given
        for person in people:
            yield name, ours, _likeness(ours, Counter([person.attributes]))
    everyone = Counter(person.attributes for person in people)
    for person in people:
        yield PEOPLE, person, _likeness(person, everyone - Counter([person.attributes]))


def _likeness(ours: Said, theirs: Counter[frozenset[str]]) -> dict[str, float]:
    return {
        name: sum(count * metric(ours.attributes, other) for other, count in theirs.items())
        / (theirs.total() or math.nan)
        for name, metric in LIKENESS.items()
    }
