"""Fuzzy forms of the three algorithms in Dale and Reiter (1995).

Each chooses among properties that are true of the target, listed in order of preference, and stops
when `enough` accepts the reading. On crisp properties each gives its classic result. Where the
classic algorithm fails, these return what they had chosen, and its verdict says that it fails.
"""

import itertools
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from singleout.reg import expression as x
from singleout.reg.expression import TYPE
from singleout.reg.generation.search import HELPS, Enough
from singleout.reg.meaning.evaluator import Evaluator
from singleout.reg.meaning.reading import Reading

Algorithm = Callable[[Evaluator, int, Sequence[x.Expression], Enough], x.Phrase]
# Full Brevity is NP-hard. After this many subsets it settles for the greedy answer.
MAX_SUBSETS = 20_000


@dataclass(frozen=True)
class _Task:
    evaluator: Evaluator
    target: int
    enough: Enough

    def read(self, parts: x.Phrase) -> Reading:
        return self.evaluator.read(x.conjoin(parts, self.evaluator.domain.vocabulary))

    def done(self, parts: x.Phrase) -> bool:
        return self.enough(self.read(parts), self.target)

    def distractors(self, parts: x.Phrase) -> float:
        """How many remain, each counted by its degree relative to the target's."""
        degrees = self.read(parts).degrees
        if not degrees[self.target]:
            return float(len(degrees))
        return float((degrees / degrees[self.target]).clip(max=1).sum() - 1)

    def best(self, chosen: x.Phrase, properties: Sequence[x.Expression]) -> x.Expression | None:
        """The first property that rules out the most; None if none rules out anything much."""
        before = self.distractors(chosen)
        left = {part: self.distractors((*chosen, part)) for part in properties}
        # Once less than one distractor is left, a share of what is left counts as help.
        slight, fewest = HELPS * min(before, 1.0), min(left.values(), default=before)
        helpful = (part for part, count in left.items() if count < before - slight)
        return next((part for part in helpful if left[part] <= fewest + slight), None)


def full_brevity(
    evaluator: Evaluator, target: int, properties: Sequence[x.Expression], enough: Enough
) -> x.Phrase:
    """The fewest properties that are enough; among equally few, the preferred ones."""
    task = _Task(evaluator, target, enough)
    if task.done(()):
        return ()
    queue: deque[tuple[x.Phrase, int]] = deque([((), 0)])
    # A subset that leaves the same degrees as an earlier one leads nowhere new.
    seen = {hash(task.read(()).degrees.tobytes())}
    tried = 0
    while queue and tried < MAX_SUBSETS:
        chosen, start = queue.popleft()
        for after, part in enumerate(properties[start:], start + 1):
            degrees = task.read((*chosen, part)).degrees
            tried += 1
            if task.done((*chosen, part)):
                return (*chosen, part)
            if (state := hash(degrees.tobytes())) not in seen:
                seen.add(state)
                queue.append(((*chosen, part), after))
    return greedy(evaluator, target, properties, enough)


def greedy(
    evaluator: Evaluator, target: int, properties: Sequence[x.Expression], enough: Enough
) -> x.Phrase:
    """Keep adding the property that rules out the most distractors."""
    task = _Task(evaluator, target, enough)
    chosen: x.Phrase = ()
    while not task.done(chosen) and (part := task.best(chosen, properties)) is not None:
        chosen += (part,)
    return chosen


def incremental(
    evaluator: Evaluator, target: int, properties: Sequence[x.Expression], enough: Enough
) -> x.Phrase:
    """Take each attribute in turn, with its best value, if that rules out a distractor.

    The type is always given. A value's place in a taxonomy shows in what it rules out, so
    "chihuahua" is chosen over an earlier "dog" only where it does more.
    """
    task = _Task(evaluator, target, enough)

    def attribute(part: x.Expression) -> str:
        if isinstance(part, x.Word):
            return evaluator.domain.term(part.name).kind
        if isinstance(part, x.Attribute):
            return part.name
        return TYPE if isinstance(part, x.Noun) else type(part).__name__

    def headed(parts: x.Phrase) -> x.Phrase:
        nouns = (part for part in (*parts, *properties) if attribute(part) == TYPE)
        return tuple(dict.fromkeys((*parts, *itertools.islice(nouns, 1))))

    chosen: x.Phrase = ()
    for _, group in itertools.groupby(properties, attribute):
        values = list(group)
        # A graded noun can lower the degrees, so the phrase must be enough with it too.
        while not (task.done(chosen) and task.done(headed(chosen))):
            if (part := task.best(chosen, values)) is None:
                break
            chosen += (part,)
    return headed(chosen)


ALGORITHMS: dict[str, Algorithm] = {
    "full_brevity": full_brevity,
    "greedy": greedy,
    "incremental": incremental,
}
