"""What one description uses, and how well it works."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from singleout.evaluate.corpus import Entry, Reference
from singleout.fuzzy import Measure, success
from singleout.reg import expression as x
from singleout.reg.discourse import Discourse
from singleout.reg.domain import Domain
from singleout.reg.parsing.lexicon import key, normal
from singleout.scene.scene import Scene
from singleout.scene.score import Description

LANDMARK = "landmark-"


@dataclass(frozen=True)
class Said:
    """A description, from a person or a system. `attributes` holds names, without values.

    If it `is_annotation`, its meaning is the corpus's and not that of its text.
    """

    text: str
    expression: x.Phrase
    attributes: frozenset[str]
    understood: bool = True
    is_annotation: bool = False

    @classmethod
    def generated(cls, description: Description) -> "Said":
        if description.scene.discourse.domain.is_open:  # as a judge hears it, like any other's
            heard = description.score.resolution
            return cls(heard.phrase, heard.expression, _names(heard.attributes))
        return cls(description.text, description.expression, _names(description.attributes))

    @classmethod
    def typed(cls, scene: Scene, text: str) -> "Said":
        found = scene.resolve(text)
        return cls(text, found.expression, _names(found.attributes), not found.unknown_words)

    @classmethod
    def annotated(cls, scene: Scene, reference: Reference) -> "Said":
        """A person's description, going by the corpus's annotation as far as there is one."""
        if reference.attributes is None:
            return cls.typed(scene, reference.words)
        names = _names(reference.attributes)
        if scene.stated is not None:
            meant = _expression(reference.attributes, scene.stated)
            return cls(reference.words, meant, names, is_annotation=True)
        typed = cls.typed(scene, reference.words)
        return cls(typed.text, typed.expression, names, typed.understood)

    def works(self, scene: Scene, target: int) -> bool:
        if self.is_annotation or not scene.discourse.domain.is_open:
            return self.understood and _works(self.expression, scene.discourse, target)
        return bool(scene.score(self.text, target))


def people_by_target(entry: Entry, scene: Scene) -> dict[int, list[Said]]:
    people = defaultdict(list)
    for reference in entry.references:
        if reference.referent is not None:
            people[reference.referent].append(Said.annotated(scene, reference))
    return people


def judge(
    said: Said, scene: Scene, target: int, *, measure: Measure, fewest: float
) -> dict[str, float]:
    """The metrics that need no other description. `fewest` parts are known to be enough."""
    score = None if said.is_annotation else scene.score(said.text, target)
    discourse = scene.discourse if score is None else score.resolution.whole
    reading, listener = discourse.evaluator.read(said.expression), discourse.listener
    unique, parts = said.works(scene, target), said.expression
    shorter = (parts[:index] + parts[index + 1 :] for index in range(len(parts)))
    brief = sum(1 for _ in x.walk(parts)) <= fewest
    chances = listener.probabilities(listener.evidence(reading), reading.degrees)
    return {
        "unique": unique,
        "minimal": unique and brief and not any(_works(p, discourse, target) for p in shorter),
        "words": len(said.text.split()),
        "attributes": len(said.attributes),
        "specificity": float(measure(reading.degrees)),  # type: ignore[arg-type]
        "success": success(reading.degrees, target, measure) if said.understood else 0.0,
        "probability": chances.item(target),
        "reward": math.nan if score is None else score.reward,
    }


def _works(phrase: x.Phrase, discourse: Discourse, target: int) -> bool:
    return discourse.listener.singles_out(discourse.evaluator.read(phrase), target)


def _names(attributes: Iterable[str]) -> frozenset[str]:
    """Names in one spelling: "Landmark_Colour" is "landmark color"."""
    return frozenset(map(key, attributes))


def _expression(annotation: Mapping[str, Any], domain: Domain) -> x.Phrase:
    """The annotated properties, less those of an attribute that the scene does not state."""
    stated = {(key(name), key(value)): (name, value) for name, value in domain.attributes}
    names = {name for name, _ in stated}
    parts: list[x.Expression] = []
    for name, given in annotation.items():
        for value in given if isinstance(given, list) else [name if given is True else given]:
            pair = key(name), key(str(value))
            if pair[0] in names:
                parts.append(x.Attribute(*stated.get(pair, pair)))
            elif pair[0] == "relation" and value in list(domain.links):
                inner = {
                    name[len(LANDMARK) :]: value
                    for name, value in annotation.items()
                    if normal(name).startswith(LANDMARK)
                }
                parts.append(x.Relation(value, _expression(inner, domain)))
    return x.conjoin(parts, domain.vocabulary)
