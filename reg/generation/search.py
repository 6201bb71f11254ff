"""Best-first search for the phrase with the least loss: its cost plus its chance of failing.

No chance is below 0, so a phrase's loss is at least its cost, and words only add cost. Taking
steps from one heap, in order of that bound, therefore yields phrases in exact order of loss.
"""

import heapq
import itertools
import math
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cache, lru_cache, partial, reduce
from typing import NamedTuple

import numpy as np

from singleout.reg import expression as x
from singleout.reg.generation.costs import AWKWARD_COST, COSTS
from singleout.reg.generation.landmarks import Landmarks
from singleout.reg.generation.options import Option, Options, Slot
from singleout.reg.listener import Listener
from singleout.reg.meaning.comparison import FRINGE
from singleout.reg.meaning.evaluator import Evaluator
from singleout.reg.meaning.reading import Reading
from singleout.reg.verdict import GOOD_FIT

# Nobody says more than this much; it also bounds the search where nothing works.
MAX_COST, MAX_FOR_THINGS = 3.0, 1.0
# A word earns its place only by lowering some rival's fit by this much.
HELPS = 0.1
CLEAR_CUT = 0.85
# The weight of a phrase's being clearly true, beside its being understood.
TRUTH_WEIGHT = 0.2
# What a phrase pays for leaning on places, if it would be sure to fail without them.
RELIANCE = 0.8
# Stated attributes combine in too many ways. After this many steps, they are chosen greedily.
MOST_STEPS = 3000
REMEMBERED = 128
Enough = Callable[[Reading, int], bool]
# A step tries a phrase, fills one of its slots, fills one with a place that has been paid for, or
# reports a finished phrase. It is (bound, tie-breaker, kind of step, cost, phrase, slot).
TRY, FILL, PLACE, REPORT = "try", "fill", "place", "report"
Step = tuple[float, int, str, float, x.Phrase, int]


class Found(NamedTuple):
    loss: float
    phrase: x.Phrase
    works: bool


class Speaker:
    def __init__(self, listener: Listener, costs: Mapping[str, float] | None = None) -> None:
        self.listener, self.evaluator = listener, listener.evaluator
        self.options = Options(self.evaluator, costs)
        # A careful speaker allows for a listener who does not share every word.
        self.beliefs = lru_cache(REMEMBERED)(
            lambda reading: listener.beliefs(listener.evidence(reading), whole=False)
        )
        self._slots = lru_cache(REMEMBERED)(self._allowed)
        self._plan = lru_cache(REMEMBERED)(self._open)
        self._nudged = lru_cache(1)(self._listeners)
        self._landmarks = Landmarks(self.evaluator, self.options.costs, cache(self._landmark))

    def slots(self, avoid: Collection[str]) -> tuple[list[Slot], list[Slot]]:
        """The slots that may follow one another, and those that close a phrase."""
        return self._slots(frozenset(avoid))

    def _allowed(self, avoid: frozenset[str]) -> tuple[list[Slot], list[Slot]]:
        relations = partial(self._landmarks.options, avoid)
        closing = [
            *self.options.selectors,
            Slot("relation", self.options.costs["relation"], relations),
        ]
        barred = avoid | {"relation"} if "position" in avoid else avoid
        middle, last = (
            [s for s in g if s.kind not in barred] for g in (self.options.slots, closing)
        )
        return middle, last

    def _open(self, avoid: frozenset[str], start: x.Phrase) -> tuple[list[Slot], int]:
        """The slots that could narrow the opening words, and where the closing ones begin."""
        middle, closing = (
            [slot for slot in group if slot.floor >= 0 and self._useful(slot, start)]
            for group in self._slots(avoid)
        )
        return middle + closing, len(middle)

    def search(
        self,
        target: int,
        *,
        avoid: Collection[str] = (),
        keep: x.Phrase = (),
        enough: Enough | None = None,
        max_cost: float = MAX_COST,
    ) -> Iterator[Found]:
        """Phrases that work, best first; if none does, the nearest miss. Each includes `keep`."""
        if self.evaluator.domain.has_things:
            max_cost = min(max_cost, MAX_FOR_THINGS)
        start = self.opening(target, self.slots(avoid)[0], keep)
        plan = self._plan(frozenset(avoid), start)
        return _Search(
            self, target, start, *plan, enough or self.listener.singles_out, max_cost
        ).run()

    def greedy(self, target: int, start: x.Phrase, slots: list[Slot], enough: Enough) -> Found:
        """Add whatever rules out the most, then drop what later words have made needless."""
        read = self.evaluator.read

        def phrase_of(chosen: list[Option]) -> x.Phrase:
            return reduce(self.extend, (option.part for option in chosen), start)

        chosen: list[Option] = []
        options = [option for slot in slots for option in slot.options(read(start), target)]
        while options and not enough(read(phrase := phrase_of(chosen)), target):
            readings = {option: read(self.extend(phrase, option.part)) for option in options}
            options = [o for o in options if self.worth_saying(readings[o], target, phrase)]
            if options:
                chosen.append(min(options, key=lambda o: readings[o].degrees.sum() + o.cost))
                options.remove(chosen[-1])
        for option in list(chosen):
            fewer = [each for each in chosen if each is not option]
            chosen = fewer if enough(read(phrase_of(fewer)), target) else chosen
        reading = read(phrase_of(chosen))
        loss = self.loss(sum(option.cost for option in chosen), reading, target)
        phrase = x.conjoin(reading.phrase, self.evaluator.domain.vocabulary)
        return Found(loss, phrase, enough(reading, target))

    def opening(self, target: int, slots: list[Slot], keep: x.Phrase = ()) -> x.Phrase:
        """`keep`, whatever is always said, and a colour that cleanly sets rivals aside."""
        phrase, read = keep, self.evaluator.read
        # A noun or a caption in the user's own words is not said again in ours.
        kept = {"type" for part in keep if x.is_noun(part) and not self.evaluator.domain.roles}
        kept |= {"text" for part in keep if isinstance(part, x.Described)}
        for slot in slots:
            if slot.floor > COSTS["color"]:
                continue
            always = slot.floor < 0 and slot.kind not in kept
            is_color = slot.kind == "color"
            if not (always or (is_color and self._useful(slot, phrase))):
                continue
            option = min(slot.options(read(phrase), target), key=lambda o: o.cost, default=None)
            if option is None:
                continue
            longer = self.extend(phrase, option.part)
            if always or self._clear_cut(read(longer), target):
                phrase = longer
        return phrase

    def _clear_cut(self, reading: Reading, target: int) -> bool:
        """Whether the last word, a colour, leaves only objects of just the target's colour."""
        domain, fits = self.evaluator.domain, reading.fits[-1]
        is_named = any(isinstance(part, x.Described) for part in reading.phrase)
        if is_named or fits[target] < CLEAR_CUT:
            return False
        if domain.layout is None:
            return bool(fits.min() < FRINGE)
        others = reading.degrees[reading.degrees < reading.degrees[target] - HELPS]
        varies = self.options.ranks.varies
        return not (varies("color", reading) or varies("tone", reading) or (others > FRINGE).any())

    def _useful(self, slot: Slot, phrase: x.Phrase) -> bool:
        varies = self.options.ranks.varies
        return slot.scales is None or varies(slot.scales, self.evaluator.read(phrase))

    def extend(self, phrase: x.Phrase, part: x.Expression) -> x.Phrase:
        """Add `part` after every part of its own stage or an earlier one."""
        vocabulary = self.evaluator.domain.vocabulary
        if not phrase or x.stage(phrase[-1], vocabulary) <= x.stage(part, vocabulary):
            return (*phrase, part)
        return x.conjoin((*phrase, part), vocabulary)

    def worth_saying(self, reading: Reading, target: int, given: x.Phrase) -> bool:
        """Whether the phrase is true of the target, and each added part counts against a rival."""
        step = reading
        while step.before is not None and step.phrase != given:
            own, fits = step.fits[-1].item(target), step.fits[-1][step.before.rivals.members]
            idle = step.phrase[-1] not in given and fits.item(fits.argmin()) > own - HELPS
            if own < GOOD_FIT or idle:
                return False
            step = step.before
        return True

    def loss(self, cost: float, reading: Reading, target: int) -> float:
        chance, degree = self.beliefs(reading).item(target), reading.degrees.item(target)
        return float(cost + 1 - chance * degree**TRUTH_WEIGHT)

    def surcharge(self, slot: Slot, reading: Reading, target: int) -> float:
        """What it costs to leave the rest of the work to places, which change with the view."""
        lined = any(isinstance(part, x.Line) for part in reading.phrase)
        placed = lined or "position" in self.options.said(reading).values()
        if placed or self.evaluator.domain.layout is None or not self.evaluator.domain.has_shapes:
            return AWKWARD_COST * (placed and slot.kind == "relation")
        return RELIANCE * (1 - self.beliefs(reading).item(target))

    def is_visible(self, reading: Reading, target: int) -> bool:
        """Whether it would still lead a listener to the target, were that seen a little amiss."""
        if not self.evaluator.domain.has_things:
            return True
        heard = (
            each.evidence(each.evaluator.read(reading.phrase)) for each in self._nudged(target)
        )
        return all(np.count_nonzero(each >= each[target]) == 1 for each in heard)

    def _listeners(self, target: int) -> list[Listener]:
        domain = replace(self.evaluator.domain, judge=self.evaluator.judge)
        return [Listener(Evaluator(each)) for each in domain.nudged(domain, target)]

    def _landmark(self, index: int, avoid: frozenset[str], limit: float) -> Found:
        """A short description of a landmark, with no landmark of its own."""
        return next(self.search(index, avoid={*avoid, "position"}, max_cost=min(limit, MAX_COST)))


@dataclass
class _Search:
    """One search's state. The `slots` from `closing` on end a phrase."""

    speaker: Speaker
    target: int
    start: x.Phrase
    slots: list[Slot]
    closing: int
    enough: Enough
    max_cost: float

    def __post_init__(self) -> None:
        self._heap: list[Step] = [(0.0, 0, TRY, 0.0, self.start, 0)]
        self._tick = itertools.count(1)
        self._judged: dict[x.Phrase, tuple[Reading, bool] | None] = {}
        self._misses: dict[Reading, float] = {}

    def run(self) -> Iterator[Found]:
        domain, has_found = self.speaker.evaluator.domain, False
        steps = MOST_STEPS if domain.layout is None else math.inf
        while self._heap:
            bound, _, step, cost, phrase, slot = heapq.heappop(self._heap)
            if step == REPORT:
                has_found = True
                yield Found(bound, x.conjoin(phrase, domain.vocabulary), True)
            elif steps >= 0:
                steps -= 1
                self._take(step, cost, phrase, slot)
        if not has_found and steps < 0:
            yield self.speaker.greedy(self.target, self.start, self.slots, self.enough)
        elif not has_found:
            yield self._nearest_miss()

    def _take(self, step: str, cost: float, phrase: x.Phrase, slot: int) -> None:
        speaker, target = self.speaker, self.target
        if (judgement := self._judge(phrase)) is None:
            return
        reading, works = judgement
        if not works:
            self._misses.setdefault(reading, cost)
        if step == TRY and works and speaker.is_visible(reading, target):
            self._push(speaker.loss(cost, reading, target), REPORT, cost, phrase, slot)
        elif step == TRY:
            self._push_fills(cost, phrase, slot)
        elif step == FILL and self.slots[slot].is_place:
            cost += speaker.surcharge(self.slots[slot], reading, target)
            self._push(cost + self.slots[slot].floor, PLACE, cost, phrase, slot)
        else:
            after = slot + 1 if slot < self.closing else len(self.slots)
            for part, price, decisive in self.slots[slot].options(reading, target):
                if decisive:
                    self._push(cost + price, TRY, cost + price, speaker.extend(phrase, part), after)
                else:
                    self._push_fills(cost + price, speaker.extend(phrase, part), after)

    def _judge(self, phrase: x.Phrase) -> tuple[Reading, bool] | None:
        """Its reading, and whether that is enough; None if it is not worth saying."""
        if phrase not in self._judged:
            reading = self.speaker.evaluator.read(phrase)
            is_worth = self.speaker.worth_saying(reading, self.target, self.start)
            self._judged[phrase] = (
                (reading, self.enough(reading, self.target)) if is_worth else None
            )
        return self._judged[phrase]

    def _push(self, bound: float, step: str, cost: float, phrase: x.Phrase, slot: int) -> None:
        if bound <= self.max_cost or step == REPORT:
            heapq.heappush(self._heap, (bound, next(self._tick), step, cost, phrase, slot))

    def _push_fills(self, cost: float, phrase: x.Phrase, first: int) -> None:
        for slot in range(first, len(self.slots)):
            self._push(cost + self.slots[slot].floor, FILL, cost, phrase, slot)

    def _nearest_miss(self) -> Found:
        """Where every phrase fails, a plain one is better than a strained one."""
        speaker, target = self.speaker, self.target
        misses = self._misses or {speaker.evaluator.read(self.start): 0.0}
        strain = MAX_COST / (self.max_cost or MAX_COST)
        odds = {
            r: speaker.beliefs(r).item(target) / math.exp(strain * c) for r, c in misses.items()
        }
        nearest = max(odds, key=odds.__getitem__)
        phrase = x.conjoin(nearest.phrase, speaker.evaluator.domain.vocabulary)
        return Found(speaker.loss(misses[nearest], nearest, target), phrase, False)
