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
from singleout.reg.meaning.evaluator import Evaluator, Reading

# When no degree reaches this, the phrase is plainly false of everything and chances shrink.
PLAINLY_FALSE = 0.005
# An object that the phrase is plainly false of keeps at most this share of its odds.
SLIP = 0.03
# A colour is typical of its name by how little its degree falls short of this.
IDEAL = 1.003
# A noun is crisp, so clicks on colours and vague labels say little about its weight.
NOUN_WEIGHT = 1.5
# The odds of the least conspicuous thing in a picture, beside the most.
UNOBTRUSIVE = 0.01
# How well a speaker can always do by saying more than one plain colour word.
LONGER_PHRASES = 0.3
# The colour names that come to mind at once cost no more than this.
PLAIN_COST = 0.03


class Listener:
    def __init__(self, evaluator: Evaluator) -> None:
        self.evaluator = evaluator
        self._vocabulary = evaluator.domain.vocabulary
        # A word may be misheard, but no more often in a crowd, so the objects share the doubt.
        self._doubt = self._vocabulary.tuning.doubt / max(evaluator.domain.count, 1)

    def evidence(self, reading: Reading) -> Floats:
        """Each object's log odds of being meant, up to a constant."""
        if not reading.fits:
            return self._prior
        heard, context = self._heard(reading)
        gate = np.log(np.minimum(reading.degrees, PLAINLY_FALSE) + SLIP * PLAINLY_FALSE)
        return np.asarray(
            heard / len(reading.fits) ** self._vocabulary.tuning.dilution + context + gate
        )

    def _heard(self, reading: Reading) -> tuple[Floats | float, Floats]:
        """The evidence of the words, and of all else. Longer phrases build on shorter ones."""
        if reading.before is None:
            return 0.0, self._prior
        if reading.heard is None:
            (heard, context), tuning = self._heard(reading.before), self._vocabulary.tuning
            part, fit = reading.phrase[-1], reading.fits[-1]
            if self._names_color(part) and not any(map(self._names_color, reading.before.phrase)):
                context = context - tuning.typicality_weight * np.log(IDEAL - fit)
                if tuning.alternatives_weight:
                    context -= tuning.alternatives_weight * self._nameability
            reading.heard = heard + self._weight(part) * np.log(fit + self._doubt), context
        return reading.heard

    def beliefs(self, reading: Reading, *, whole: bool = True) -> Degrees:
        """Each object's chance with an attentive listener; `whole` if no word was unknown to us."""
        tuning = self._vocabulary.tuning
        evidence = self.evidence(reading) * (
            tuning.sharpness if whole else tuning.partial_sharpness
        )
        odds = np.exp(evidence - np.maximum.reduce(evidence, initial=-np.inf))
        return np.asarray(odds / max(np.add.reduce(odds), 1.0))

    def probabilities(self, reading: Reading, *, whole: bool = True) -> Degrees:
        """The same for a real listener, who now and then picks at random."""
        lapse, beliefs = self._vocabulary.tuning.lapse, self.beliefs(reading, whole=whole)
        credible = min(1.0, reading.degrees.max(initial=0.0) / PLAINLY_FALSE)
        return np.asarray(credible * ((1 - lapse) * beliefs + lapse / max(len(beliefs), 1)))

    @cached_property
    def _prior(self) -> Floats:
        term, salience = self._vocabulary.salience, self.evaluator.salience
        prior = NOUN_WEIGHT * np.log(self.evaluator.read(()).degrees + self._doubt)
        if term is not None and salience is not None:
            prior += np.log(salience**term.weight + UNOBTRUSIVE)
        return prior

    @cached_property
    def _nameability(self) -> Floats:
        """The log of how well plain colour names pick out each object, summed over the names."""
        fits = np.array(
            [
                self.evaluator.absolute(name)
                for name, term in self._vocabulary.sayable.items()
                if term.kind == "color" and (term.cost or 0.0) <= PLAIN_COST
            ]
        ).reshape(-1, self.evaluator.domain.count or 1)
        picks = fits / (fits.sum(axis=1, keepdims=True) + 1e-9)
        return np.asarray(np.log((fits * picks).sum(axis=0) + LONGER_PHRASES))

    def _names_color(self, part: x.Expression) -> bool:
        return isinstance(part, x.Word) and self.evaluator.domain.term(part.name).kind == "color"

    def _weight(self, part: x.Expression) -> float:
        domain, tuning = self.evaluator.domain, self._vocabulary.tuning
        match part:
            case x.Word(name):
                return domain.term(name).weight
            case x.Relation(name) if name not in domain.links:
                return domain.term(name).weight
            case x.Hedged(_, inner):
                return self._weight(inner)
            case x.Extreme(_, rank):
                return tuning.extreme_weight if rank == 1 else tuning.ordinal_weight
            case x.Line():
                return tuning.ordinal_weight
            case x.Noun() | x.Caption():
                return NOUN_WEIGHT
            case x.Blend():
                return tuning.blend_weight
            case x.Not():
                return tuning.negation_weight
        return 1.0
