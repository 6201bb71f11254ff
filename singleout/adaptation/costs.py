"""How readily people use each kind of word of everyday things, from how often they do so."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace

from msgspec import structs

from singleout.adaptation.parameters import family_of
from singleout.fuzzy import Term, Vocabulary
from singleout.reg import expression as x
from singleout.reg.discourse import Discourse
from singleout.reg.generation.costs import COSTS, priced_as
from singleout.scene.scene import Scene

Price = tuple[str, str | None]
# A word that is used a tenth as often, when it would do, must be this much likelier to succeed.
PER_TENFOLD = 0.2
# The cost of a word that is always used when it would do.
LEAST = 0.005
# A word is priced once it would have done so many times, and learned once it was said so often.
FEWEST_CHANCES, FEWEST_USES = 15, 6


class Usage:
    """For each kind of word and each term: when it would have been enough, and when it was said."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        names = (name for name, term in vocabulary.terms.items() if _is_learnable(term))
        self._free = structs.replace(vocabulary, thing_costs=dict.fromkeys(names, 0.0))
        self._chances: Counter[Price] = Counter()
        self._uses: Counter[Price] = Counter()

    def add(self, scene: Scene, phrases: Iterable[tuple[x.Phrase, int]]) -> None:
        """Count what people said of some targets."""
        if not scene.discourse.domain.has_things:
            return
        discourse = Discourse(replace(scene.discourse.domain, vocabulary=self._free))
        enough: dict[int, set[Price]] = {}
        for phrase, target in phrases:
            if target not in enough:
                enough[target] = set(_enough(discourse, target))
            self._chances.update(enough[target])
            self._uses.update(enough[target] & {priced_as(p, discourse.domain) for p in phrase})

    def costs(self) -> dict[str, float]:
        """The vocabulary's `thing_costs`, with whatever the counts are enough to change."""
        costs, sayable = dict(self._vocabulary.thing_costs), self._vocabulary.sayable
        priced = {}
        for kind, term in self._chances:
            uses, chances = (self._pooled(each, kind, term) for each in (self._uses, self._chances))
            if chances >= FEWEST_CHANCES and (not term or term in sayable or uses >= FEWEST_USES):
                priced[kind, term] = _cost(uses, chances)
        for kind in COSTS:
            own = {term: cost for (each, term), cost in priced.items() if each == kind}
            if own:
                costs[kind] = least = min(own.values())
                costs |= {term: own[term] - least for term in sorted(filter(None, own))}
        return {name: round(cost, 3) for name, cost in costs.items()}

    @staticmethod
    def _pooled(counts: Counter[Price], kind: str, term: str | None) -> int:
        """Relations are seldom used, so those that mirror each other are counted together."""
        if kind != "relation" or term is None:
            return counts[kind, term]
        family = family_of(term)
        return sum(n for (k, t), n in counts.items() if k == kind and family_of(t or "") == family)


def _is_learnable(term: Term) -> bool:
    """A place or a size needs a scale, on which a difference can be seen."""
    return term.kind == "relation" or (term.kind in ("size", "position") and bool(term.scale))


def _enough(discourse: Discourse, target: int) -> Iterator[Price]:
    """The words that would single out the target, beside its noun, if that alone does not."""
    speaker, read = discourse.speaker, discourse.evaluator.read
    middle, closing = speaker.slots(())
    noun = speaker.opening(target, [slot for slot in middle if slot.floor < 0])
    if discourse.listener.singles_out(read(noun), target):
        return
    for slot in (*middle, *closing):
        for option in slot.options(read(noun), target):
            reading = read(speaker.extend(noun, option.part))
            price = priced_as(option.part, discourse.domain)
            if price and discourse.listener.singles_out(reading, target):
                yield price


def _cost(uses: int, chances: int) -> float:
    return LEAST - PER_TENFOLD * math.log10((uses + 0.5) / (chances + 1))
