"""What a text means in a scene, over all its plausible readings.

An object's degree is its best under any reading. So readings that lead to different objects make
the text ambiguous, and one that fits nothing is simply not the one meant.
"""

from functools import cached_property

import numpy as np

from singleout.fuzzy import Degrees
from singleout.fuzzy.membership import Floats
from singleout.reg import expression as x
from singleout.reg.building.parser import Parse, Variant
from singleout.reg.listener import Listener
from singleout.reg.meaning.groups import Groups
from singleout.reg.meaning.layouts import Group
from singleout.reg.meaning.reading import Reading
from singleout.reg.verdict import GOOD_FIT, Evidence, Verdict, candidates, decide

# How many likely groups are tried in turn for "the larger of the two".
MOST_CONTAINERS = 12
# The log odds that a listener takes off a reading for each unit of its cost.
IMPLAUSIBILITY = 0.5
# The log odds of a referent that a reading cannot mean.
IMPOSSIBLE = -1000.0
# A finder misses a control's state about this many times as often as it misses a control.
STATES_MISSED = 4


class Interpretation:
    """A *referent* is one object or, if some reading is plural, one of `groups`."""

    def __init__(self, parse: Parse, listener: Listener) -> None:
        self.parse, self._listener, self._evaluator = parse, listener, listener.evaluator
        self._variants = [each for variant in parse.variants for each in self._settled(variant)]
        self._readings = [self._evaluator.read(variant.phrase) for variant in self._variants]
        self._plurals = [
            self._evaluator.groups(variant.phrase) if x.is_plural(variant.phrase) else None
            for variant in self._variants
        ]
        self.groups: list[Group] | None = None
        if not any(self._plurals):
            self._each = [reading.degrees for reading in self._readings]
        else:
            self._each = self._over_groups()
        self._each = [
            each if variant.trust == 1 else variant.trust * each
            for variant, each in zip(self._variants, self._each, strict=True)
        ]
        self.referent_degrees = (
            self._each[0] if len(self._each) == 1 else np.max(self._each, axis=0)
        )
        self.is_understood = not (parse.unknown_words and self._evaluator.domain.count)
        self.grounds = Evidence(
            self.referent_degrees,
            self._certainty(),
            lambda: listener.beliefs(self.evidence, whole=self.is_understood),
            self._evaluator.domain.completeness,
            self.is_understood,
            self.groups,
            all(each.complete for each in self._plurals if each),
            self._unrefuted(),
            self._evaluator.best_judged(self._readings[self._best]),
            among_rivals=bool(self._evaluator.domain.roles),
        )
        self.decision = decide(self.grounds)

    @property
    def verdict(self) -> Verdict:
        return self.decision.verdict

    def _certainty(self) -> Degrees:
        """Under the reading that each referent fits best; a group's is its least member's."""
        table = [self._evaluator.certainty(reading) for reading in self._readings]
        if self.groups is not None:
            table = [np.array([each[list(g)].min() for g in self.groups]) for each in table]
        if len(table) == 1 or not len(self.referent_degrees):
            return table[0]
        trusted = np.array(table) * [[variant.trust] for variant in self._variants]
        return np.asarray(trusted[np.argmax(self._each, axis=0), np.arange(trusted.shape[1])])

    def _unrefuted(self) -> float:
        """The best fit of what is left of the phrase, without the parts that rule nothing out.

        Boxes of real things overlap, hide each other and miss landmarks, so among them that is
        the description alone. Among controls, a state may have been missed, and a plural may only
        be what the act is done to.
        """
        domain, best_fit = self._evaluator.domain, self._evaluator.best_fit
        if domain.takes_names:
            described = (reading.up_to(x.ABSOLUTE).degrees for reading in self._readings)
            return float(max(each.max(initial=0) for each in described))
        if not domain.roles:
            return 0.0
        phrases, fits = [variant.phrase for variant in self._variants], [0.0]
        for phrase in phrases:
            rest = tuple(part for part in phrase if not self._is_state(part))
            if rest != phrase:
                fits.append(best_fit(rest) * min(1, STATES_MISSED * (1 - domain.completeness)))
        if any(self._plurals):
            fits += [best_fit(phrase) for phrase in phrases if not x.is_plural(phrase)]
        return max(fits)

    def _is_state(self, part: x.Expression) -> bool:
        return isinstance(part, x.Word) and self._evaluator.domain.term(part.name).kind == "state"

    def members_of(self, referent: int) -> Group:
        return (referent,) if self.groups is None else self.groups[referent]

    def referent_of(self, objects: Group) -> int | None:
        """The referent that is just these objects, if the text could mean them at all."""
        if self.groups is None:
            is_one = len(objects) == 1 and objects[0] < len(self.referent_degrees)
            return objects[0] if is_one else None
        return next((at for at, group in enumerate(self.groups) if {*group} == {*objects}), None)

    @property
    def fitting(self) -> list[Group]:
        """The referents that fit well enough to be meant."""
        return [self.members_of(referent) for referent in self.decision.fitting]

    @cached_property
    def _best(self) -> int:
        """The likeliest reading that fits something or, failing that, that has any referent."""
        fits = [at for at, each in enumerate(self._each) if each.max(initial=0) >= GOOD_FIT]
        possible = [at for at, each in enumerate(self._plurals) if each is None or each.members]
        return next(iter(fits or possible), 0)

    @property
    def reading(self) -> Reading:
        return self._readings[self._best]

    @cached_property
    def plainest(self) -> Variant:
        """Of the readings that fit something, the one that leaves the most words to the act."""
        pairs = zip(self._variants, self._each, strict=True)
        acts = [v for v, each in pairs if v.outcome and each.max(initial=0) >= GOOD_FIT]
        is_needed = acts and (self._variants[self._best].outcome or self.verdict == "ambiguous")
        return min(acts, key=lambda v: v.outcome or 0) if is_needed else self._variants[self._best]

    @cached_property
    def degrees(self) -> Degrees:
        """One for each object: how well it fits, alone or as one of the group meant."""
        if self.groups is None:
            return self.referent_degrees
        return np.asarray(np.max([reading.degrees for reading in self._readings], axis=0))

    @cached_property
    def fits(self) -> dict[x.Expression, Degrees]:
        """Each part's degrees under the likeliest reading; for a group's, in the best group."""
        reading, groups = self.reading, self._plurals[self._best]
        table = dict(zip(reading.phrase, reading.fits, strict=True))
        if groups is not None and groups.members:
            own = [*(groups.arranged.fits if groups.arranged else ()), *groups.named]
            parts = [p for kind in (x.Arranged, x.Member) for p in table if isinstance(p, kind)]
            for part, degrees in zip(parts, own, strict=False):
                table[part] = groups.membership(reading.domain.count, degrees)
        return {part: fit for part, fit in table.items() if not isinstance(part, x.Count)}

    @cached_property
    def evidence(self) -> Floats:
        """Each referent's log odds of being meant, up to a constant."""
        if len(self._readings) == 1 and self.groups is None:
            return self._listener.evidence(self._readings[0])
        table = []
        # Readings of another number than the likeliest have odds on another scale.
        is_plural = self._plurals[self._best] is not None
        for at, (reading, groups) in enumerate(zip(self._readings, self._plurals, strict=True)):
            if (groups is not None) == is_plural:
                own = self._listener.group_evidence(reading, groups) if groups else None
                own = self._listener.evidence(reading) if own is None else own
                spread = self._spread(at, own, IMPOSSIBLE)
                table.append(spread - IMPLAUSIBILITY * self._variants[at].cost)
        return np.asarray(np.max(table, axis=0))

    @cached_property
    def chances(self) -> Degrees:
        """Each referent's chance of being picked by a listener who must choose."""
        whole = not self.parse.unknown_words
        return self._listener.probabilities(self.evidence, self.referent_degrees, whole=whole)

    @cached_property
    def probabilities(self) -> Degrees:
        """Each object's chance of being picked, alone or in a group."""
        if self.groups is None:
            return self.chances
        total = np.zeros(self._evaluator.domain.count)
        for group, chance in zip(self.groups, self.chances.tolist(), strict=True):
            total[list(group)] += chance
        return total

    @cached_property
    def ranking(self) -> list[int]:
        """Every object, likeliest first. The best guess leads, be it one or a group."""
        own = self.evidence if self.groups is None else self._listener.evidence(self.reading)
        order: list[int] = np.argsort(-own, kind="stable").tolist()
        best = self.decision.best
        first = () if best is None else self.members_of(best)
        if not any(isinstance(part, x.Joined) for part in self.reading.phrase):
            first = tuple(index for index in order if index in first)
        return [*first, *(index for index in order if index not in first)]

    @property
    def destination(self) -> Parse | None:
        """Where the thing is to go, under each reading that fits it."""
        good = [v for v, e in zip(self._variants, self._each, strict=True) if candidates(e)]
        goals = [v.destination for v in good or self._variants[:1] if v.destination is not None]
        if not goals:
            return None
        return goals[0]._replace(variants=tuple(each for goal in goals for each in goal.variants))

    def _settled(self, variant: Variant) -> list[Variant]:
        """A reading for each group that "of the three" may mean."""
        among = next((part for part in variant.phrase if isinstance(part, x.Among)), None)
        if among is None:
            return [variant]
        groups = self._evaluator.groups(among.group)
        likely = sorted(candidates(groups.degrees), key=lambda at: -groups.degrees[at])
        if len(likely) > MOST_CONTAINERS:  # too many to try, so every member stays in the running
            unranked = (p for p in variant.phrase if not isinstance(p, x.Extreme | x.Closest))
            return [variant, variant._replace(phrase=tuple(unranked), cost=variant.cost + 1)]
        vocabulary = self._evaluator.domain.vocabulary
        phrases = [(*variant.phrase, x.These(groups.members[at])) for at in likely]
        return [variant._replace(phrase=x.conjoin(p, vocabulary)) for p in phrases] or [variant]

    def _over_groups(self) -> list[Degrees]:
        """Every reading's degrees over all the readings' referents."""
        count = self._evaluator.domain.count
        singles = Groups([(index,) for index in range(count)], np.zeros(count))
        places: dict[frozenset[int], int] = {}
        self.groups, self._places = [], []
        for groups in self._plurals:
            for group in (groups or singles).members:
                if places.setdefault(frozenset(group), len(places)) == len(self.groups):
                    self.groups.append(group)
            self._places.append([places[frozenset(g)] for g in (groups or singles).members])
        pairs = enumerate(zip(self._readings, self._plurals, strict=True))
        return [
            self._spread(at, (groups or reading).degrees, 0.0) for at, (reading, groups) in pairs
        ]

    def _spread(self, at: int, values: Floats, missing: float) -> Floats:
        """One reading's values, in the order of all the referents."""
        if self.groups is None:
            return values
        spread = np.full(len(self.groups), missing)
        spread[self._places[at]] = values
        return spread
