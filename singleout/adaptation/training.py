"""A corpus's trials and counts, the vocabulary that they lead to, and how well that does."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from singleout.adaptation.costs import Usage
from singleout.adaptation.newton import Problem, calibrated
from singleout.adaptation.parameters import FEWEST_USES
from singleout.adaptation.trials import Trial, trials_of
from singleout.evaluate.corpus import Entry
from singleout.evaluate.scenes import Judging
from singleout.files.messages import located
from singleout.fuzzy import Vocabulary
from singleout.reg.verdict import SURE

# The rest of each corpus is never fitted.
FITTED_SHARE = 0.75
Shown = Callable[[Sequence[Entry]], Iterable[Entry]]


class Figures(NamedTuple):
    """Shares of some trials, and the mean log of the chance that was given to the choice."""

    picks: float
    sure: float
    sure_right: float
    log_chance: float


@dataclass
class TrainingData:
    """`unknown` counts the words that were not understood, which no fit can learn."""

    judging: Judging
    fitted: list[Trial] = field(default_factory=list)
    held_out: list[Trial] = field(default_factory=list)
    unknown: Counter[str] = field(default_factory=Counter)

    def __post_init__(self) -> None:
        self.usage = Usage(self.judging.words)

    def read(self, corpus: Sequence[Entry], shown: Shown = iter) -> None:
        described = [entry for entry in corpus if entry.references]
        for number, entry in enumerate(shown(described)):
            scene, is_fitted = self.judging.scene_of(entry), number < FITTED_SHARE * len(described)
            with located(entry.place):
                (self.fitted if is_fitted else self.held_out).extend(trials_of(entry, scene))
                heard = [(scene.resolve(each.words), each.referent) for each in entry.references]
            self.unknown.update(word.lower() for found, _ in heard for word in found.unknown_words)
            if is_fitted:
                self.usage.add(scene, [(f.expression, at) for f, at in heard if at is not None])

    def adapted(self, rounds: Iterable[object]) -> Vocabulary:
        """The vocabulary after a step for each of `rounds`, or after the last one that helps."""
        if min(len(self.fitted), 3 * len(self.held_out)) < FEWEST_USES:
            raise ValueError(
                f"fitting needs {FEWEST_USES} phrases with a target, and more to check on from the"
                f" last quarter of the scenes; got {len(self.fitted)} and {len(self.held_out)}"
            )
        vocabulary = self.judging.words
        for _, better in zip(rounds, Problem(vocabulary, self.fitted).improved(), strict=False):
            vocabulary = better
        return replace(calibrated(vocabulary, self.fitted), thing_costs=self.usage.costs())


def figures(vocabulary: Vocabulary, trials: Sequence[Trial]) -> Figures:
    heard = [(trial, trial.meaning(vocabulary)) for trial in trials]
    sure = [m.fitting == [m.members_of(t.target)] for t, m in heard if m.verdict in SURE]
    return Figures(
        float(np.mean([meaning.evidence.argmax() == trial.target for trial, meaning in heard])),
        len(sure) / len(heard),
        float(np.mean(sure)) if sure else np.nan,
        float(np.mean([np.log(m.chances[t.chosen] + 1e-6) for t, m in heard])),
    )
