"""Which object a phrase means. Costly fields are worked out when first read."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, Generic

import numpy as np
from typing_extensions import TypeVar

from singleout import fuzzy
from singleout.fuzzy import Degrees
from singleout.reg.building.parser import Parse
from singleout.reg.discourse import Discourse
from singleout.reg.expression import Phrase
from singleout.reg.generation import english
from singleout.reg.generation.attributes import attributes
from singleout.reg.interpretation import Interpretation
from singleout.reg.misses import near_miss
from singleout.reg.verdict import SURE, Verdict
from singleout.scene.objects import Contents, SceneObject
from singleout.scene.text import aligned
from singleout.vision.extras import has_extra

if TYPE_CHECKING:
    from singleout.reg.dialogue import Question

# An answer knows what kind of scene it came from, without this module importing the Scene.
SceneT = TypeVar("SceneT", bound=Contents, default=Contents, covariant=True)

HINTS = {
    "text": "Captions and widgets need text=True (--text)",
    "detector": "Nouns for things need labels, or detect=True (--detect)",
    "pixels": "This scene has no measurements to check that against",
    "script": "Text in Cyrillic, Greek, Hebrew or Arabic cannot be read",
    "speaker": "Say where the speaker stands, with speaker= (--speaker)",
    "depth": "A candidate has no depth reading",
}
EXTRAS = {"text": "ocr", "detector": "detect"}


def _hint(need: str) -> str:
    extra = EXTRAS.get(need)
    if extra is None or has_extra(extra):
        return HINTS[need]
    return f'{HINTS[need]} and the {extra} extra: pip install ".[{extra}]"'


@dataclass(frozen=True, eq=False, repr=False)
class Resolution(Generic[SceneT]):
    """Which object a phrase means. It is true only when the verdict is "unique".

    Attributes:
        scene: The scene that the phrase was put to.
        phrase: The phrase, as typed.
        verdict: "unique", "group", "ambiguous", "no_match", "unsure" or "not_understood".
            "Unsure" means that there is too little evidence to promise anything.

    >>> import singleout
    >>> scene = singleout.from_boxes([(0, 0, 9, 9), (90, 0, 99, 9)], size=(99, 9))
    >>> found = scene.resolve("the object")
    >>> found.verdict, found.question, found.answer("the left one").index
    ('ambiguous', 'The left one or the right one?', 0)
    """

    scene: SceneT
    phrase: str
    verdict: Verdict
    meaning: Interpretation
    _discourse: Discourse
    _answers: tuple[str, ...] = ()
    _either_or: bool = True
    _unanswered: "Resolution[SceneT] | None" = None
    _mover: "Resolution[SceneT] | None" = None

    @classmethod
    def of(cls, scene: Any, phrase: str, discourse: Discourse | None = None) -> "Resolution[Any]":
        discourse = discourse or scene.discourse_for(phrase)
        meaning = discourse.interpret(phrase)
        return cls(scene, phrase, meaning.verdict, meaning, discourse)

    def __bool__(self) -> bool:
        return self.verdict == "unique"

    def __repr__(self) -> str:
        detail = self.unknown_words or self.object or self.indices or self.candidates or ""
        return f"<{self.phrase!r} is {self.verdict} {detail}".rstrip() + ">"

    def __reduce__(self) -> tuple[object, ...]:
        if self._mover is not None:
            return getattr, (self._mover, "destination")
        return _replay, (self.scene, self.phrase, self._answers)

    @property
    def parse(self) -> Parse:
        return self.meaning.parse

    @property
    def whole(self) -> Discourse:
        """All that the phrase could have meant, before any reply narrowed that."""
        return self._discourse.whole or self._discourse

    @property
    def expression(self) -> Phrase:
        """The tree of the likeliest reading that fits something."""
        return self.meaning.reading.phrase

    @property
    def indices(self) -> tuple[int, ...]:
        """The numbers of the objects meant: one if "unique", several if "group", else none."""
        sure = self.verdict in SURE
        return tuple(sorted(self.meaning.fitting[0])) if sure else ()

    @cached_property
    def destination(self) -> "Resolution[SceneT] | None":
        """Where "put the can in the bowl" sends the thing, with its own verdict; or None."""
        parse, discourse = self.meaning.destination, self.whole
        if parse is None:
            asked = self._answers and Resolution.of(self.scene, self.phrase)
            return asked.destination if isinstance(asked, Resolution) else None
        meaning = discourse.interpret_parse(parse)
        return Resolution(self.scene, parse.text, meaning.verdict, meaning, discourse, _mover=self)

    @property
    def confidence(self) -> float:
        """The chance that `ranking[0]` is what was meant. It is low if nothing is."""
        return self.meaning.decision.confidence

    @property
    def degrees(self) -> Degrees:
        """How well the phrase fits each object, from 0 to 1."""
        return self._for_each(self.meaning.degrees)

    @property
    def candidates(self) -> list[int]:
        """The objects that fit well enough to be meant."""
        return sorted({index for group in self.meaning.fitting for index in group})

    @property
    def index(self) -> int | None:
        """The number of the object meant; None unless the verdict is "unique"."""
        return self.meaning.fitting[0][0] if self else None

    @property
    def object(self) -> SceneObject | None:
        """The object meant; None unless the verdict is "unique"."""
        return None if self.index is None else SceneObject(self.scene, self.index)

    @property
    def unknown_words(self) -> list[str]:
        """The words that are unknown, or that cannot be checked in this scene."""
        return list(self.parse.unknown_words)

    @property
    def corrections(self) -> dict[str, str]:
        """Each typo, with the word that it was read as."""
        return dict(self.parse.corrections)

    @property
    def needs(self) -> frozenset[str]:
        """What would make unknown words checkable: "text", "detector", "pixels" or "depth"."""
        return self.parse.needs

    @property
    def hint(self) -> str | None:
        """What would make the unknown words checkable, or how a phrase just misses."""
        if self.verdict in ("no_match", "unsure") and not (self._answers or self.candidates):
            return near_miss(self.expression, self._discourse.evaluator)
        return ". ".join(map(_hint, sorted(self.needs))) or None

    def _for_each(self, values: Degrees) -> Degrees:
        """A copy, with 0 for any object that a later phrase has added."""
        padded = np.zeros(len(self.scene.objects))
        padded[: len(values)] = values
        return padded

    @property
    def probabilities(self) -> Degrees:
        """Each object's chance of being picked by a listener who must choose."""
        return self._for_each(self.meaning.probabilities)

    @cached_property
    def ranking(self) -> list[int]:
        """Every object's number, likeliest first. A likely group's members come first."""
        return list(self.meaning.ranking)

    @cached_property
    def specificity(self) -> dict[str, float]:
        """The measures "m1" to "m8" of Gatt et al. (2018), over the degrees."""
        return fuzzy.specificity(self.meaning.referent_degrees)

    @property
    def word_degrees(self) -> dict[str, Degrees]:
        """Each part of the phrase, in words, with its degree for every object."""
        domain = self._discourse.domain
        said = ((english.bare((part,), domain), fit) for part, fit in self.meaning.fits.items())
        table = {words: self._for_each(fit) for words, fit in said if words}
        if domain.presence is not None and (self._answers or (domain.presence % 1).any()):
            title = "(said before)" if self._answers else "(is an object)"
            table[title] = self._for_each(domain.presence)
        return table

    @property
    def attributes(self) -> dict[str, str]:
        """Each attribute that the phrase uses, with its value."""
        return attributes(self.expression, self._discourse.domain)

    def explain(self, *, limit: int = 10) -> str:
        """Show how the verdict came about.

        Args:
            limit: How many of the likeliest objects to list.

        Returns:
            The verdict, then a table of each word's degree for each object.
        """
        lines = [f"{self.phrase!r}: {self.verdict}, with confidence {self.confidence:.2f}"]
        lines += [f"read {typo!r} as {word!r}" for typo, word in self.corrections.items()]
        if self.unknown_words:
            lines += [
                f"not understood: {', '.join(self.unknown_words)}",
                *filter(None, [self.hint]),
            ]
        if self.ranking and self.scene.measurements and self.scene.measurements.roles:
            lines.append(f"best match: {self.scene.objects[self.ranking[0]]!r}")
        columns = [*self.word_degrees.items()]
        columns += [("degree", self.degrees), ("probability", self.probabilities)]
        rows = [["object", *(name for name, _ in columns)]]
        for index in self.ranking[:limit]:
            rows.append([str(index), *(f"{values[index]:.2f}" for _, values in columns)])
        return "\n".join([*lines, *aligned(rows)])

    @cached_property
    def _question(self) -> "Question | None":
        from singleout.reg.dialogue import ask

        is_choice = len(self.candidates) > 1 and not self.unknown_words
        if not is_choice or self.meaning.groups is not None:
            return None if self._unanswered is None else self._unanswered._question
        speaker, narrowed = self.whole.speaker, self._discourse is not self.whole
        return ask(speaker, self.candidates, either_or=self._either_or, narrowed=narrowed)

    @property
    def question(self) -> str | None:
        """What to ask when several things may be meant; None if nothing tells them apart."""
        return self._question.text if self._question else None

    def answer(self, reply: str) -> "Resolution[SceneT]":
        """Narrow the candidates by a phrase, or by yes or no to `question`.

        A reply that is not understood, or fits nothing, rules nothing out: answer again.

        Args:
            reply: What the speaker said, such as "yes" or "no, the left one".

        Returns:
            The resolution among the candidates that are left.
        """
        from singleout.reg.dialogue import read_reply

        if not isinstance(reply, str):
            raise ValueError(
                f'a reply must be words, such as "yes" or "the left one", got {reply!r}'
            )
        if self.verdict == "not_understood" and not self._answers:
            raise ValueError("the phrase was not understood, so resolve a new one instead")
        asked = self if self._unanswered is None else self._unanswered
        answers = (*self._answers, reply)
        heard = read_reply(reply, asked._question, asked._discourse)
        if heard is None:
            return replace(asked, _either_or=False, _answers=answers)
        kept, rest = list(heard[0] or asked.candidates), heard[1]
        degrees = np.zeros(len(asked.meaning.degrees))
        degrees[kept] = asked.meaning.degrees[kept].clip(min=0.5)
        narrowed = Resolution.of(self.scene, rest, asked._discourse.among(degrees))
        failed = narrowed.unknown_words or not narrowed.candidates
        return replace(
            narrowed, phrase=self.phrase, _answers=answers, _unanswered=asked if failed else None
        )


def _replay(scene: Contents, phrase: str, answers: tuple[str, ...]) -> Resolution:
    resolution = Resolution.of(scene, phrase)
    for reply in answers:
        resolution = resolution.answer(reply)
    return resolution
