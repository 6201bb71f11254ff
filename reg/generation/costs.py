"""What each kind of word costs a speaker.

A cost is in the listener's units: a word that costs 0.1 must raise the chance of success by 0.1.
"""

import math
from collections.abc import Mapping

from singleout.reg import expression as x
from singleout.reg.domain import Domain
from singleout.reg.parsing.lexicon import normal

# The order in which people reach for each kind of word about shapes. Colour is all but free, so it
# is added wherever it helps at all. A cost below zero means "always say it".
COSTS = {
    "type": -1.0,
    "text": -1.0,
    "color": 0.001,
    "size": 0.01,
    "tone": 0.01,
    "superlative": 0.06,
    "other": 0.08,
    "look": 0.2,
    "position": 0.12,
    "extreme": 0.4,
    "line": 0.35,
    "ordinal": 0.62,
    "relation": 0.95,
}
# For what a person would say only as a last resort.
AWKWARD_COST = 1.0


class Costs:
    """The defaults, under those that the vocabulary gives for things and controls, under yours."""

    def __init__(self, domain: Domain, own: Mapping[str, float] | None = None) -> None:
        self._domain = domain
        self._learned = {} if domain.has_shapes else domain.vocabulary.thing_costs
        self._kinds = {kind: self._learned.get(kind, cost) for kind, cost in COSTS.items()}
        self._kinds |= {normal(name): cost for name, cost in (own or {}).items()}
        known = [*COSTS, *domain.vocabulary.other_kinds]
        for name, cost in self._kinds.items():
            if not math.isfinite(cost) or (name not in known and domain.layout is not None):
                raise ValueError(f"costs needs numbers for {', '.join(known)}; got {name}={cost}")

    def __getitem__(self, kind: str) -> float:
        return self._kinds.get(kind, self._kinds["other"])

    def of_term(self, name: str) -> float:
        """What a term adds to the cost of its kind."""
        return self._learned.get(name, self._domain.vocabulary.terms[name].cost or 0.0)

    def can_say(self, name: str) -> bool:
        is_learned = self._domain.has_things and name in self._learned  # a page has no foreground
        return is_learned or name in self._domain.vocabulary.sayable

    def of_attribute(self, name: str) -> float:
        """A stated attribute's cost. People put off numbers and places, as they do in pictures."""
        numbered = any(value.isdigit() for own, value in self._domain.attributes if own == name)
        place = numbered or normal(name) == "location"
        return self._kinds.get(normal(name), self["position" if place else "other"])


def priced_as(part: x.Expression, domain: Domain) -> tuple[str, str | None] | None:
    """The kind of cost that a part has, and the term that adds to that; None if it is not said."""
    match part:
        case x.Hedged(_, inner):
            return priced_as(inner, domain)
        case x.Word(name):
            kind = domain.term(name).kind
            return kind, None if kind == "color" else name
        case x.Extreme(name, 1) | x.Compared(name):
            return "extreme" if domain.term(name).kind == "position" else "superlative", None
        case x.Extreme():
            return "ordinal", None
        case x.Line():
            return "line", None
        case x.Relation(name) | x.Having((x.Relation(name), *_)):
            return "relation", name
        case x.Closest():
            return "relation", None
        case x.Wearing():
            return "look", None
    return None
