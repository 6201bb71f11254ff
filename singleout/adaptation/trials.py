"""A corpus's phrases, parsed once, to be heard again under each vocabulary that is tried."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from types import UnionType

import numpy as np

from singleout.evaluate.corpus import Entry
from singleout.fuzzy import Vocabulary
from singleout.fuzzy.membership import Floats
from singleout.reg import expression as x
from singleout.reg.building.parser import Parse
from singleout.reg.domain import Domain
from singleout.reg.interpretation import Interpretation
from singleout.reg.listener import Listener
from singleout.reg.meaning.evaluator import Evaluator
from singleout.scene.scene import Scene

# No scene gives more trials than this, so that none outweighs the rest.
MOST_EACH_SCENE = 3
# Beside one nat for each choice: how far words are drawn to be true of their targets alone.
TRUE_OF_TARGET, FALSE_OF_OTHERS = 1.2, 0.1
# The degrees themselves must rank the target too, since the verdict comes from their ratio.
VERDICT_SHARPNESS, VERDICT_FLOOR = 1.6, 0.05


@dataclass(frozen=True)
class Trial:
    """`target` and `chosen` number the phrase's referents, which may be groups."""

    domain: Domain
    parse: Parse
    target: int
    chosen: int
    clicked: bool

    def meaning(self, vocabulary: Vocabulary) -> Interpretation:
        domain = replace(self.domain, vocabulary=vocabulary)
        return Interpretation(self.parse, Listener(Evaluator(domain)))

    def judged(self, vocabulary: Vocabulary) -> Floats:
        """For each referent: the listener's evidence, the verdict's, and the degree."""
        meaning = self.meaning(vocabulary)
        degrees = meaning.referent_degrees
        for_verdict = VERDICT_SHARPNESS * np.log(degrees + VERDICT_FLOOR)
        return np.array([meaning.evidence, for_verdict, degrees])

    def ideal(self, count: int) -> tuple[Floats, Floats]:
        """The degrees that a perfect phrase would have, and how much each one matters."""
        is_target = np.arange(count) == self.target
        return is_target * 1.0, np.where(is_target, TRUE_OF_TARGET, FALSE_OF_OTHERS)

    @property
    def answers(self) -> tuple[int, int]:
        """The right referent for each row of `judged` that is evidence."""
        return self.chosen, self.target


def trials_of(entry: Entry, scene: Scene) -> Iterator[Trial]:
    for said in entry.references[:MOST_EACH_SCENE]:
        meant = said.group or ([] if said.referent is None else [said.referent])
        found = scene.resolve(said.words)
        meaning = found.meaning
        target = meaning.referent_of(tuple(meant))
        if target is None or not _has_fixed_referents(meaning.parse):
            continue
        clicked = bool(said.listeners) and meaning.groups is None
        chosen = said.listeners[0] if clicked else target
        yield Trial(found.whole.domain, meaning.parse, target, chosen, clicked)


def _has_fixed_referents(parse: Parse) -> bool:
    """Only a counted group has the same referents whatever the vocabulary's numbers are."""
    uncounted = (isinstance(part, x.Count) and not part.number for part in parts_of(parse))
    return not any(uncounted) and not any(parts_of(parse, x.Joined | x.Among))


def parts_of(parse: Parse, kind: type | UnionType = x.Expression) -> Iterator[x.Expression]:
    parts = (part for variant in parse.variants for part in x.walk(variant.phrase))
    return (part for part in parts if isinstance(part, kind))
