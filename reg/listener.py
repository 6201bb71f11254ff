"""A pragmatic listener: from degrees to the chance of picking each object.

Each part of the phrase counts as evidence, weighted by how far people lean on it. A colour that a
speaker could easily have named some other way is a less likely referent, as in the rational speech
act model (Frank and Goodman 2012).
"""

from functools import cached_property

import numpy as np

from singleout.fuzzy import Degrees
from singleout.fuzzy.membership import Floats
from singleout.reg import expression as x
from singleout.reg.meaning.evaluator import Evaluator
from singleout.reg.meaning.groups import Groups
from singleout.reg.meaning.reading import Reading
from singleout.reg.verdict import Evidence, candidates, decide

# When no degree reaches this, the phrase is plainly false of everything and chances shrink.
PLAINLY_FALSE = 0.005
# An object that the phrase is plainly false of keeps at most this share of its odds.
SLIP = 0.03
# A colour is typical of its name by how little its degree falls short of this.
IDEAL = 1.003
# The weight of a part that too few people's phrases have for a fit: about that of the rest.
PLAIN_WEIGHT = 3.0
# A noun is crisp, so clicks on colours and vague labels say little about its weight.
NOUN_WEIGHT = 1.5
# A thing that may not be there at all is seldom what is meant.
PRESENCE_WEIGHT = 3.0
# Someone who hears "ellipse" and sees one does not take a circle for it.
SHAPE_WEIGHT = 4.0
# A judge's degrees come from chances, so they allow for mishearing already, all but this much.
JUDGED_WEIGHT, JUDGED_DOUBT = 7.0, 0.01
# The odds of the least conspicuous thing in a picture, beside the most.
UNOBTRUSIVE = 0.01
# How well a speaker can always do by saying more than one plain colour word.
LONGER_PHRASES = 0.3


# The parts that say nothing about any one object.
_OF_GROUPS = (x.Count, x.Arranged, x.Member, x.Given)
# The range of size, and of colour, in which a group's members count as alike.
ALIKE = {"size_range": 0.3, "color_range": 0.3}


def _gate(degrees: Degrees) -> Floats:
    return np.asarray(np.log(np.minimum(degrees, PLAINLY_FALSE) + SLIP * PLAINLY_FALSE))


class Listener:
    def __init__(self, evaluator: Evaluator) -> None:
        self.evaluator = evaluator
        self._vocabulary = evaluator.domain.vocabulary
        # A word may be misheard, but no more often in a crowd, so the objects share the doubt.
        self._is_there = evaluator.read(()).degrees > 0
        self._doubt = self._vocabulary.tuning.doubt / max(int(self._is_there.sum()), 1)

    def evidence(self, reading: Reading) -> Floats:
        """Each object's log odds of being meant, up to a constant."""
        if not reading.fits:
            return self._prior
        heard, context = self._summed(reading)
        gate = _gate(reading.degrees)
        said = sum(not isinstance(part, _OF_GROUPS) for part in reading.phrase) or 1
        return np.asarray(heard / said**self._vocabulary.tuning.dilution + context + gate)

    def _summed(self, reading: Reading) -> tuple[Floats | float, Floats]:
        """The evidence of the words, and of all else. Longer phrases build on shorter ones."""
        if reading.before is None:
            return 0.0, self._prior
        if reading.evidence is None:
            (heard, context), tuning = self._summed(reading.before), self._vocabulary.tuning
            part, fit = reading.phrase[-1], reading.fits[-1]
            if self._names_color(part) and not any(map(self._names_color, reading.before.phrase)):
                context = context - tuning.typicality_weight * np.log(IDEAL - fit)
                if tuning.alternatives_weight:
                    context -= tuning.alternatives_weight * self._nameability
            weight, doubt = self._weight(part), self._doubt
            if self.evaluator.is_judged(part):
                weight, doubt = JUDGED_WEIGHT, JUDGED_DOUBT
            reading.evidence = heard + weight * np.log(fit + doubt), context
        return reading.evidence

    def group_evidence(self, reading: Reading, groups: Groups) -> Floats:
        """The same for groups. People speak of things as a group when they are close and alike."""
        tuning, each = self._vocabulary.tuning, self.evidence(reading)
        each = each - each.max(initial=0)
        evidence = np.array(
            [each[list(group)].mean() * len(group) ** 0.5 for group in groups.members]
        )
        # No closeness makes up for members that the words are plainly false of.
        gate = _gate(groups.degrees) * list(map(len, groups.members))
        evidence = np.asarray(tuning.company_weight * evidence + gate, float)
        for fit in groups.named:
            evidence += tuning.member_weight * np.log(fit + self._doubt)
        if (arranged := groups.arranged) is None:
            return evidence
        for part, fit in zip(arranged.phrase, arranged.fits, strict=True):
            evidence += self._weight(part) * np.log(fit + self._doubt)
        columns = arranged.domain.columns
        if reading.count is None:  # named one by one
            evidence += tuning.member_weight * np.log(groups.degrees + self._doubt)
        unlike = sum(columns[name] / step for name, step in ALIKE.items() if name in columns)
        evidence -= tuning.spacing_weight * columns["spacing"]
        return np.asarray(evidence - tuning.likeness_weight * unlike * (reading.count is not None))

    def beliefs(self, evidence: Floats, *, whole: bool = True) -> Degrees:
        """The chances with an attentive listener; `whole` if no word was unknown to us."""
        tuning = self._vocabulary.tuning
        evidence = evidence * (tuning.sharpness if whole else tuning.partial_sharpness)
        odds = np.exp(evidence - np.maximum.reduce(evidence, initial=-np.inf))
        return np.asarray(odds / max(np.add.reduce(odds), 1.0))

    def singles_out(self, reading: Reading, target: int) -> bool:
        """Whether this reading alone would get the verdict "unique", for `target`."""
        if candidates(reading.degrees) != [target]:
            return False
        evidence = Evidence(
            reading.degrees,
            self.evaluator.certainty(reading),
            lambda: self.beliefs(self.evidence(reading)),
            reading.domain.completeness,
            judged=self.evaluator.best_judged(reading),
            among_rivals=bool(reading.domain.roles),
        )
        return decide(evidence).verdict == "unique"

    def probabilities(self, evidence: Floats, degrees: Degrees, *, whole: bool = True) -> Degrees:
        """The same for a real listener, who now and then picks at random."""
        lapse, beliefs = self._vocabulary.tuning.lapse, self.beliefs(evidence, whole=whole)
        credible = min(1.0, degrees.max(initial=0.0) / PLAINLY_FALSE)
        return np.asarray(credible * ((1 - lapse) * beliefs + lapse / max(len(beliefs), 1)))

    @cached_property
    def _prior(self) -> Floats:
        term, salience = self._vocabulary.salience, self.evaluator.salience
        prior = PRESENCE_WEIGHT * np.log(self.evaluator.read(()).degrees + self._doubt)
        if term is not None and salience is not None:
            prior += np.log(salience**term.weight + UNOBTRUSIVE)
        return prior

    @cached_property
    def _nameability(self) -> Floats:
        """The log of how well plain colour names pick out each object, summed over the names."""
        fits = np.array([*self.evaluator.plain_colors.values()]).reshape(
            -1, len(self._is_there) or 1
        )
        fits = fits * self._is_there
        picks = fits / (fits.sum(axis=1, keepdims=True) + 1e-9)
        return np.asarray(np.log((fits * picks).sum(axis=0) + LONGER_PHRASES))

    def _names_color(self, part: x.Expression) -> bool:
        return isinstance(part, x.Word) and self.evaluator.domain.term(part.name).kind == "color"

    def _weight(self, part: x.Expression) -> float:
        domain, tuning = self.evaluator.domain, self._vocabulary.tuning
        match part:
            case x.Noun() if not domain.known_labels:
                return SHAPE_WEIGHT
            case x.Word(name):
                return domain.term(name).weight
            case x.Relation(name) if name not in domain.links:
                return domain.term(name).weight
            case x.Hedged(_, inner):
                return self._weight(inner)
            case x.Extreme(_, rank):
                return tuning.extreme_weight if rank == 1 else tuning.ordinal_weight
            case x.Closest():
                return tuning.extreme_weight
            case x.Line():
                return tuning.ordinal_weight
            case x.Noun() | x.Among() | x.These():
                return NOUN_WEIGHT
            case x.Blend():
                return tuning.blend_weight
            case x.Not(denied):  # "not red" is heard no less than "red" is
                return max([tuning.negation_weight, *map(self._weight, denied)])
        return PLAIN_WEIGHT
