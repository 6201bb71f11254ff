"""Fuzzy forms of the three algorithms in Dale and Reiter (1995).

Each chooses among properties that are true of the target, listed in order of preference, and stops
when `enough` accepts the degrees. On crisp properties each gives its classic result.
"""

import itertools
from collections.abc import Callable, Sequence

from singleout.reg import expression as x
from singleout.reg.evaluator import Evaluator
from singleout.reg.lexicon import TYPE
from singleout.reg.search import HELPS, Enough

Algorithm = Callable[[Evaluator, int, Sequence[x.Expression], Enough], x.Phrase]
# Full Brevity tries every subset, so it must stop somewhere.
MAX_SUBSETS = 20_000


def _distraction(evaluator: Evaluator, parts: Sequence[x.Expression], target: int) -> float:
    """How many distractors remain, each counted by its degree relative to the target's."""
    degrees = evaluator.read(x.conjoin(parts, evaluator.domain.vocabulary)).degrees
    return float((degrees / max(degrees[target], 1e-9)).clip(max=1).sum() - 1)


def _stops(
    evaluator: Evaluator, parts: Sequence[x.Expression], target: int, enough: Enough
) -> bool:
    return enough(evaluator.read(x.conjoin(parts, evaluator.domain.vocabulary)).degrees, target)


def full_brevity(
    evaluator: Evaluator, target: int, properties: Sequence[x.Expression], enough: Enough
) -> x.Phrase:
    """The fewest properties that are enough."""
    sizes = range(len(properties) + 1)
    subsets = itertools.chain.from_iterable(itertools.combinations(properties, n) for n in sizes)
    for parts in itertools.islice(subsets, MAX_SUBSETS):
        if _stops(evaluator, parts, target, enough):
            return parts
    return greedy(evaluator, target, properties, enough)


def greedy(
    evaluator: Evaluator, target: int, properties: Sequence[x.Expression], enough: Enough
) -> x.Phrase:
    """Keep adding the property that rules out the most distractors."""
    chosen: x.Phrase = ()
    while properties and not _stops(evaluator, chosen, target, enough):
        left = [_distraction(evaluator, (*chosen, part), target) for part in properties]
        if min(left) > _distraction(evaluator, chosen, target) - HELPS:
            break
        chosen += (properties[left.index(min(left))],)
    return chosen


def incremental(
    evaluator: Evaluator, target: int, properties: Sequence[x.Expression], enough: Enough
) -> x.Phrase:
    """Take each property in turn if it rules out a distractor, and always give the type."""
    chosen: x.Phrase = ()
    for part in properties:
        if _stops(evaluator, chosen, target, enough):
            break
        before = _distraction(evaluator, chosen, target)
        if _distraction(evaluator, (*chosen, part), target) <= before - HELPS:
            chosen += (part,)
    return (*chosen, *itertools.islice(filter(_is_type, properties), 1))


def _is_type(part: x.Expression) -> bool:
    return isinstance(part, x.Noun) or (isinstance(part, x.Attribute) and part.name == TYPE)


ALGORITHMS: dict[str, Algorithm] = {
    "full_brevity": full_brevity,
    "greedy": greedy,
    "incremental": incremental,
}
