"""How well a phrase works for its target, and the phrases that a scene offers."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from itertools import filterfalse
from typing import Generic, Literal

from singleout import fuzzy
from singleout.fuzzy import Degrees, Measure
from singleout.fuzzy.specificity import specificity_for
from singleout.reg.expression import Expression, Phrase, head_of
from singleout.reg.generation import english
from singleout.reg.generation.attributes import attributes
from singleout.reg.reward import reward
from singleout.reg.verdict import SURE, Verdict
from singleout.scene.objects import Target
from singleout.scene.resolution import Resolution, SceneT


@dataclass(frozen=True, eq=False, repr=False)
class Score(Generic[SceneT]):
    """How well a phrase works for its target. It is true only when it singles the target out.

    Attributes:
        resolution: What the phrase means, whatever the target.
        target: The number of the object that the speaker meant, or a tuple of them for a group.

    >>> import singleout
    >>> scene = singleout.from_boxes([(0, 0, 9, 9), (90, 0, 99, 9)], size=(99, 9))
    >>> scene.score("the left one", 1).verdict
    'wrong_object'
    """

    resolution: Resolution[SceneT]
    target: Target
    measure: str | Measure = "m2"
    avoid: tuple[str, ...] = ()

    def __bool__(self) -> bool:
        return self.verdict in SURE

    def __repr__(self) -> str:
        return (
            f"<{self.resolution.phrase!r} for object {self.target} is {self.verdict}:"
            f" success {self.success:.2f}, probability {self.probability:.2f}>"
        )

    @property
    def targets(self) -> tuple[int, ...]:
        """The target's objects, whether it is one or a group."""
        return self.target if isinstance(self.target, tuple) else (self.target,)

    @cached_property
    def _referent(self) -> int | None:
        return self.resolution.meaning.referent_of(self.targets)

    @property
    def verdict(self) -> Verdict | Literal["wrong_object"]:
        """The resolution's, or "wrong_object" if the phrase singles out something else."""
        other = self.resolution.indices not in ((), self.targets)
        return "wrong_object" if other else self.resolution.verdict

    @property
    def unknown_words(self) -> list[str]:
        """The words that are unknown, or that cannot be checked in this scene."""
        return self.resolution.unknown_words

    @property
    def degree(self) -> float:
        """How well the phrase fits the target, from 0 to 1."""
        degrees = self.resolution.meaning.referent_degrees
        return 0.0 if self._referent is None else degrees.item(self._referent)

    @property
    def specificity(self) -> dict[str, float]:
        """The measures "m1" to "m8", whichever object leads."""
        return self.resolution.specificity

    def specificity_by(self, measure: str | Measure) -> float:
        """A measure's value for the target: 0 unless that leads every other object."""
        degrees = self.resolution.meaning.referent_degrees
        return 0.0 if self._referent is None else specificity_for(degrees, self._referent, measure)

    @property
    def success(self) -> float:
        """The lesser of the chosen measure and `degree`.

        It is 0 unless the phrase is understood, and the target leads every other object.
        """
        if self._referent is None or self.unknown_words:
            return 0.0
        return fuzzy.success(self.resolution.meaning.referent_degrees, self._referent, self.measure)

    @property
    def probability(self) -> float:
        """The chance that a listener who must choose picks the target."""
        chances = self.resolution.meaning.chances
        return 0.0 if self._referent is None else chances.item(self._referent)

    @cached_property
    def reward(self) -> float:
        """From 0 to 1: how far it is true, understood, specific and no longer than it need be."""
        if self._referent is None:
            return 0.0
        return reward(self.resolution.meaning, self.resolution.whole.listener, self._referent)

    @property
    def rivals(self) -> list[int]:
        """The other objects that the phrase could mean."""
        return [index for index in self.resolution.candidates if index not in self.targets]

    @cached_property
    def suggestion(self) -> str | None:
        """The smallest repair of a failing phrase; None if it works, or if nothing would."""
        return None if self else self.rewording()

    def rewording(self, without: Callable[[Expression], bool] = lambda _: False) -> str | None:
        """The nearest phrase that works with no kind of word in `avoid`; None if none does.

        It keeps the speaker's own verb and destination, and no part that is to go `without`.
        """
        found = self.resolution
        discourse, variant = found.scene.discourse_about(self.targets), found.meaning.plainest
        frame = found.whole.frame(found.phrase, variant.outcome)
        kept = tuple(filterfalse(without, variant.phrase))
        if isinstance(self.target, tuple):
            noun = head_of(kept)
            phrases = iter([discourse.group_phrase(self.target, avoid=self.avoid, noun=noun)])
        else:
            phrases = discourse.repairs(kept, self.target, frame, avoid=self.avoid)
        said = (frame.around(english.say(each, discourse.domain)) for each in phrases)
        return next(filter(self._would_do, said), None)

    def _would_do(self, text: str) -> bool:
        found = Resolution.of(self.resolution.scene, text)
        goals = (each.destination for each in (found, self.resolution))
        new, old = (None if goal is None else goal.phrase for goal in goals)
        return found.indices == self.targets and (old is None or new == old)


@dataclass(frozen=True)
class Description(Generic[SceneT]):
    """A phrase for an object. Where no phrase works, `score` says so and names the rivals.

    Attributes:
        text: The phrase, which is also what `str` gives.
        target: The number of the object, or a tuple of them for a group.
    """

    text: str
    target: Target
    expression: Phrase = field(repr=False)
    scene: SceneT = field(repr=False)
    measure: str | Measure = field(default="m2", repr=False)

    def __str__(self) -> str:
        return self.text

    @property
    def attributes(self) -> dict[str, str]:
        """Each attribute that the phrase uses, with its value."""
        return attributes(self.expression, self.scene.discourse.domain)

    @property
    def degrees(self) -> Degrees:
        """How well the phrase fits each object."""
        return self.score.resolution.degrees

    @cached_property
    def specificity(self) -> dict[str, float]:
        """The measures "m1" to "m8", which are 0 unless the target leads every other object."""
        return {name: self.score.specificity_by(name) for name in fuzzy.MEASURES}

    @cached_property
    def score(self) -> Score[SceneT]:
        """How well the phrase works when it is read back."""
        return Score(Resolution.of(self.scene, self.text), self.target, self.measure)
