"""What a scene answers with. Costly fields are worked out when first read."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Literal

import numpy as np

from singleout import fuzzy
from singleout.fuzzy import Degrees, Measure
from singleout.reg.discourse import Discourse
from singleout.reg.expression import Phrase
from singleout.reg.generation import english
from singleout.reg.generation.attributes import attributes
from singleout.reg.meaning.evaluator import Reading
from singleout.reg.parsing.parser import Parse
from singleout.reg.verdict import Verdict, candidates, verdict
from singleout.scene.objects import SceneObject

if TYPE_CHECKING:
    from singleout.reg.dialogue import Question
    from singleout.scene.scene import Scene

HINTS = {
    "text": 'Captions and widgets need text=True (--text) and the ocr extra: pip install ".[ocr]"',
    "detector": "Nouns for things need labels, or nouns=[...] (--detect) with the detect extra: "
    'pip install ".[detect]"',
    "pixels": "This scene has no measurements to check that against",
    "depth": "A candidate has no depth reading",
}


@dataclass(frozen=True, eq=False, repr=False)
class Resolution:
    """Which object a phrase means. It is true only when the verdict is "unique"."""

    scene: "Scene"
    phrase: str
    verdict: Verdict
    parse: Parse
    _discourse: Discourse
    _reading: Reading
    _answers: tuple[str, ...] = ()
    _either_or: bool = True
    _unanswered: "Resolution | None" = None

    @classmethod
    def of(cls, scene: "Scene", phrase: str, discourse: Discourse) -> "Resolution":
        parse, reading = discourse.interpret(phrase)
        understood = not parse.unknown_words or not discourse.domain.count
        heard = verdict(reading.degrees) if understood else "not_understood"
        return cls(scene, phrase, heard, parse, discourse, reading)

    def __bool__(self) -> bool:
        return self.verdict == "unique"

    def __repr__(self) -> str:
        detail = self.unknown_words or self.object or self.candidates or ""
        return f"<{self.phrase!r} is {self.verdict} {detail}".rstrip() + ">"

    def __reduce__(self) -> tuple[object, ...]:
        return _replay, (self.scene, self.phrase, self._answers)

    @property
    def degrees(self) -> Degrees:
        return self._reading.degrees.copy()

    @property
    def candidates(self) -> list[int]:
        """The objects that fit well enough to be meant."""
        return candidates(self._reading.degrees)

    @property
    def index(self) -> int | None:
        return int(self._reading.degrees.argmax()) if self else None

    @property
    def object(self) -> SceneObject | None:
        return None if self.index is None else SceneObject(self.scene, self.index)

    @property
    def unknown_words(self) -> list[str]:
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
        return ". ".join(HINTS[need] for need in sorted(self.needs)) or None

    @cached_property
    def probabilities(self) -> Degrees:
        whole = not self.parse.unknown_words
        return self._discourse.listener.probabilities(self._reading, whole=whole)

    @cached_property
    def ranking(self) -> list[int]:
        evidence = self._discourse.listener.evidence(self._reading)
        order = np.argsort(-evidence, kind="stable").tolist()
        return sorted(order, key=lambda index: index != self.index) if self else list(order)

    @cached_property
    def specificity(self) -> dict[str, float]:
        return fuzzy.specificity(self._reading.degrees)

    @property
    def word_degrees(self) -> dict[str, Degrees]:
        """Each part of the phrase, in words, with its degree for every object."""
        domain, reading = self._discourse.domain, self._reading
        said = zip(reading.phrase, reading.fits, strict=True)
        table = {english.bare((part,), domain): fit.copy() for part, fit in said}
        if domain.presence is not None and domain.presence.min(initial=1) < 1:
            table["(said before)" if self._answers else "(is an object)"] = domain.presence.copy()
        return table

    @property
    def attributes(self) -> dict[str, str]:
        """Each attribute that the phrase uses, with its value."""
        return attributes(self._reading.phrase, self._discourse.domain)

    def explain(self, *, limit: int = 10) -> str:
        """The verdict, then each word's degree for the `limit` likeliest objects."""
        lines = [f"{self.phrase!r}: {self.verdict}"]
        lines += [f"read {typo!r} as {word!r}" for typo, word in self.corrections.items()]
        if self.unknown_words:
            lines += [
                f"not understood: {', '.join(self.unknown_words)}",
                *filter(None, [self.hint]),
            ]
        columns = [*self.word_degrees.items()]
        columns += [("degree", self._reading.degrees), ("probability", self.probabilities)]
        lines.append("  ".join(["object", *(name.rjust(4) for name, _ in columns)]))
        for index in self.ranking[:limit]:
            cells = (f"{values[index]:.2f}".rjust(len(name)) for name, values in columns)
            lines.append("  ".join([f"{index:6}", *cells]))
        return "\n".join(lines)

    @cached_property
    def _question(self) -> "Question | None":
        from singleout.reg.dialogue import ask

        if self.verdict != "ambiguous":
            return None if self._unanswered is None else self._unanswered._question
        speaker, narrowed = (
            self.scene.discourse.speaker,
            self._discourse is not self.scene.discourse,
        )
        return ask(speaker, self.candidates, either_or=self._either_or, narrowed=narrowed)

    @property
    def question(self) -> str | None:
        """What to ask when the phrase is ambiguous; None if nothing tells the candidates apart."""
        return self._question.text if self._question else None

    def answer(self, reply: str) -> "Resolution":
        """Narrow the candidates by a phrase, or by yes or no to `question`.

        A reply that is not understood, or fits nothing, rules nothing out: answer again.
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
        degrees = np.zeros(len(asked._reading.degrees))
        degrees[kept] = asked._reading.degrees[kept].clip(min=0.5)
        narrowed = Resolution.of(self.scene, rest, asked._discourse.among(degrees))
        failed = narrowed.verdict in ("no_match", "not_understood")
        return replace(
            narrowed, phrase=self.phrase, _answers=answers, _unanswered=asked if failed else None
        )


def _replay(scene: "Scene", phrase: str, answers: tuple[str, ...]) -> Resolution:
    resolution = scene.resolve(phrase)
    for reply in answers:
        resolution = resolution.answer(reply)
    return resolution


@dataclass(frozen=True, eq=False, repr=False)
class Score:
    """How well a phrase works for the object that its speaker meant."""

    resolution: Resolution
    target: int
    measure: str | Measure = "m2"
    avoid: tuple[str, ...] = ()

    def __bool__(self) -> bool:
        return self.verdict == "unique"

    def __repr__(self) -> str:
        return (
            f"<{self.resolution.phrase!r} for object {self.target} is {self.verdict}:"
            f" success {self.success:.2f}, probability {self.probability:.2f}>"
        )

    @property
    def verdict(self) -> Verdict | Literal["wrong_object"]:
        other = self.resolution.index not in (None, self.target)
        return "wrong_object" if other else self.resolution.verdict

    @property
    def unknown_words(self) -> list[str]:
        return self.resolution.unknown_words

    @property
    def degree(self) -> float:
        return float(self.resolution.degrees[self.target])

    @property
    def specificity(self) -> dict[str, float]:
        return self.resolution.specificity

    @property
    def success(self) -> float:
        return fuzzy.success(self.resolution.degrees, self.target, self.measure)

    @property
    def probability(self) -> float:
        return float(self.resolution.probabilities[self.target])

    @property
    def rivals(self) -> list[int]:
        """The other objects that the phrase could mean."""
        return [index for index in self.resolution.candidates if index != self.target]

    @cached_property
    def suggestion(self) -> str | None:
        """The smallest repair of a failing phrase; None if it works, or if nothing would."""
        if self:
            return None
        discourse = self.resolution.scene.discourse
        repaired = discourse.repair(self.resolution.parse.phrase, self.target, avoid=self.avoid)
        return None if repaired is None else english.say(repaired, discourse.domain)


@dataclass(frozen=True)
class Description:
    """A phrase for one object. Where no phrase works, `score` says so and names the rivals."""

    text: str
    target: int
    expression: Phrase = field(repr=False)
    scene: "Scene" = field(repr=False)
    measure: str | Measure = field(default="m2", repr=False)

    def __str__(self) -> str:
        return self.text

    @property
    def attributes(self) -> dict[str, str]:
        return attributes(self.expression, self.scene.discourse.domain)

    @cached_property
    def score(self) -> Score:
        return self.scene.score(self.text, self.target, measure=self.measure)
