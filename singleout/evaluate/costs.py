"""Learn how readily people use each attribute, as the `costs` that `Scene.describe` takes."""

import random
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import NamedTuple

import numpy as np

from singleout.analysis import VocabularySource
from singleout.evaluate.corpus import Entry, located
from singleout.evaluate.generation import Algorithm, people_by_target
from singleout.evaluate.judging import Said
from singleout.evaluate.scenes import scene_of
from singleout.fuzzy import load_vocabulary
from singleout.fuzzy.membership import Floats
from singleout.reg.lexicon import key, normal
from singleout.reg.metrics import dice
from singleout.reg.options import COSTS
from singleout.scene import Scene

ALWAYS = -1.0
# From "always said", through "said if it helps at all", to "a last resort".
LEVELS = (ALWAYS, 0.004, 0.03, 0.1, 0.3, 0.6)
# A handful of costs needs no more scenes than this, and each trial describes them all.
MAX_SCENES = 400
# A smaller gain in Dice is more likely noise than a better cost.
MIN_GAIN = 0.002


@dataclass(frozen=True)
class Fitted:
    """A system that describes each line with costs learned from other lines only.

    `costs` were learned from all the folds together, and are the ones to use afterwards.
    """

    costs: Mapping[str, float]
    held_out: Mapping[str, Algorithm]

    def __call__(self, entry: Entry, scene: Scene, target: int) -> Said:
        return self.held_out[entry.place](entry, scene, target)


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
    vocabulary: VocabularySource = "english",
) -> Fitted:
    """The costs with which `algorithm` comes closest to people, by Dice.

    They start from how often each attribute is used, and change one at a time while that helps.
    A description that fails scores 0, so likeness is never bought with ambiguity.
    """
    entries = [entry for entry in corpus if entry.targets]
    if not 2 <= folds <= len(entries):
        raise ValueError(
            f"cross-validation needs 2 or more folds and a described scene for each; "
            f"got {folds} folds and {len(entries)} scenes"
        )
    random.Random(0).shuffle(entries)
    fold_of = {entry.place: number % folds for number, entry in enumerate(entries)}
    examples = _examples(entries[:MAX_SCENES], vocabulary)
    names = _priced(examples)

    @cache
    def scores(costs: tuple[float, ...]) -> Floats:
        trial = replace(algorithm, costs=dict(zip(names, costs, strict=True)))
        return np.array([_likeness(trial, example) for example in examples])

    def learn(without: int | None) -> dict[str, float]:
        used = np.array([fold_of[example.entry.place] != without for example in examples])
        seen = [example for example, kept in zip(examples, used, strict=True) if kept]
        margin = MIN_GAIN * sum(example.people.total() for example in seen)
        costs, before = tuple(_by_frequency(name, seen) for name in names), None
        while costs != before:
            before = costs
            for index in range(len(names)):
                trials = [(*costs[:index], level, *costs[index + 1 :]) for level in LEVELS]
                best = max(trials, key=lambda trial: scores(trial)[used].sum())
                if (scores(best) - scores(costs))[used].sum() > margin:
                    costs = best
        return dict(zip(names, costs, strict=True))

    learned = [replace(algorithm, costs=learn(fold)) for fold in range(folds)]
    return Fitted(learn(None), {place: learned[fold] for place, fold in fold_of.items()})


def _examples(entries: Sequence[Entry], vocabulary: VocabularySource) -> list[_Example]:
    words, examples = load_vocabulary(vocabulary), []
    for entry in entries:
        scene = scene_of(entry, vocabulary=words)
        with located(entry.place):
            people = people_by_target(entry, scene)
        # Describing needs only the measurements, and hundreds of pictures would fill the memory.
        light = replace(scene, image=None)
        for target, said in people.items():
            examples.append(_Example(entry, light, target, Counter(s.attributes for s in said)))
    return examples


def _priced(examples: Sequence[_Example]) -> list[str]:
    """The costs that can change what is said about these scenes."""
    names = set()
    for example in examples:
        domain = example.scene.discourse.domain
        if domain.layout is not None:
            names |= COSTS.keys() - {"other"} - (set() if domain.texts else {"text"})
        names |= {normal(name) for name, _ in domain.attributes}
        names |= {"relation"} if domain.links else set()
    return sorted(names)


def _by_frequency(name: str, examples: Sequence[_Example]) -> float:
    """The level that matches how often people use the attribute."""
    counts = [(key(name) in said, n) for example in examples for said, n in example.people.items()]
    share = sum(n for used, n in counts if used) / sum(n for _, n in counts)
    if not share and name in COSTS:
        return COSTS[name]
    return LEVELS[round((1 - share) * (len(LEVELS) - 1))]


def _likeness(algorithm: Algorithm, example: _Example) -> float:
    said = algorithm(example.entry, example.scene, example.target)
    if not said.works(example.scene, example.target):
        return 0.0
    return sum(count * dice(said.attributes, theirs) for theirs, count in example.people.items())
