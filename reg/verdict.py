"""The one place where evidence becomes a verdict, and a confidence in the best guess."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from singleout.fuzzy import Degrees

Verdict = Literal["unique", "group", "ambiguous", "no_match", "unsure", "not_understood"]

# The verdicts that name what is meant.
SURE = ("unique", "group")
# The phrase is more true than false of an object from here up.
GOOD_FIT = 0.5
# A rival is any object with this share of the best one's degree, which every good fit has.
CLOSE_SHARE = 0.45
# So are those with the first share of it, if a listener would pick them as often as the second.
POSSIBLE, TOO_OFTEN = 0.08, 0.18
# A promise that this is the one needs the first confidence. A promise that there is none needs the
# chance of there being one to be under the second.
PROMISED, RULED_OUT = 0.77, 0.35
# It also needs a judge, if one was asked, to give something this chance of being as described.
# A judge that weighs the things against each other has allowed for rivals, and needs the second.
BORNE_OUT, BORNE_OUT_AMONG_RIVALS = 0.85, 0.75
# The log odds that what is meant was seen: each cue's weight. docs/figures.md says how they
# were fitted.
WEIGHTS = {"base": 0.8, "fit": 0.53, "certainty": 0.26, "doubtful_rival": -2.0}
# What they lose if nothing was looked at. Few sets of phrases differ in that, so it is not fitted.
UNSEEN = -1.5
# No chance counts as nearer to 0 or 1 than this.
SLIGHTEST = 0.005


@dataclass(frozen=True, eq=False)
class Evidence:
    """What is known of each *referent*, which is one object or a group of them.

    `degrees` say how true the phrase is of each. `certainty` is the chance that what that rests on
    was rightly seen and judged: a colour may be half red for certain, or a blur half surely a cup.
    `listen` gives a listener's chances, which are costly. `completeness` is the chance that
    whatever is meant was found at all. `members` are the objects of each referent, if any has
    several. Unless those groups are `exhaustive`, another may be meant as well. Something
    has the degree `unrefuted` for all of the phrase that could be shown false. `judged` is the best
    chance that judges gave anything of fitting its description, each alone or `among_rivals`.
    """

    degrees: Degrees
    certainty: Degrees
    listen: Callable[[], Degrees]
    completeness: float = 1.0
    understood: bool = True
    members: Sequence[Sequence[int]] | None = None
    exhaustive: bool = True
    unrefuted: float = 0.0
    judged: float = 1.0
    among_rivals: bool = False

    @cached_property
    def beliefs(self) -> Degrees:
        return self.listen()


class Decision(NamedTuple):
    """`fitting` are the referents that may be meant, and `best` is the best guess, if any."""

    verdict: Verdict
    fitting: list[int]
    best: int | None
    confidence: float


def decide(evidence: Evidence) -> Decision:
    """Promise only what the evidence supports. Where it supports nothing, be unsure."""
    degrees = evidence.degrees
    fitting = candidates(degrees)
    if len(fitting) == 1 and evidence.understood:
        fitting = sorted(fitting + _likely_rival(evidence, fitting[0]))
    best, confidence = None, 0.0
    if len(degrees):
        is_alone = len(fitting) == 1 and evidence.understood
        best = fitting[0] if is_alone else int(evidence.beliefs.argmax())
        weighed = (WEIGHTS[name] * value for name, value in cues(evidence, best).items())
        log_odds = sum(weighed) + UNSEEN * (1 - evidence.completeness)
        confidence = chance_among_fits(evidence, best) / (1 + math.exp(-log_odds))

    needed = BORNE_OUT_AMONG_RIVALS if evidence.among_rivals else BORNE_OUT
    verdict: Verdict = "unsure"
    if not evidence.understood:
        verdict = "not_understood"
    elif not fitting:
        chance_of_none = (1 - degrees.max(initial=evidence.unrefuted)) * evidence.completeness
        verdict = "no_match" if 1 - chance_of_none < RULED_OUT else "unsure"
    elif np.count_nonzero(evidence.certainty[fitting] >= GOOD_FIT) > 1 or not evidence.exhaustive:
        verdict = "ambiguous"
    elif len(fitting) == 1 and confidence >= PROMISED and evidence.judged >= needed:
        is_group = evidence.members is not None and len(evidence.members[fitting[0]]) > 1
        verdict = "group" if is_group else "unique"
    return Decision(verdict, fitting, best, confidence)


def cues(evidence: Evidence, best: int) -> dict[str, float]:
    """What tells whether anything here is meant. If so, the listener's chances say which."""
    is_doubtful = evidence.certainty < 1
    is_doubtful[best] = False
    return {
        "base": 1.0,
        "fit": _log_odds(evidence.degrees.item(best)),
        "certainty": _log_odds(evidence.certainty.item(best)),
        "doubtful_rival": float(evidence.degrees.max(where=is_doubtful, initial=0.0)),
    }


def chance_among_fits(evidence: Evidence, best: int) -> float:
    """A listener's chance of picking it, from the referents that the phrase could be true of."""
    possible = _possible(evidence.degrees, best)
    if len(possible) == 1:
        return 1.0
    return evidence.beliefs.item(best) / (float(evidence.beliefs[possible].sum()) or 1.0)


def candidates(degrees: Degrees) -> list[int]:
    """The objects that fit well, or nearly as well as one that does, in index order.

    >>> candidates(np.array([0.9, 0.3, 0.0])), candidates(np.array([0.6, 0.3, 0.0]))
    ([0], [0, 1])
    """
    best = degrees.item(degrees.argmax()) if len(degrees) else 0.0
    if best < GOOD_FIT:
        return []
    found: list[int] = (degrees >= CLOSE_SHARE * best).nonzero()[0].tolist()
    return found


def _likely_rival(evidence: Evidence, best: int) -> list[int]:
    """The referent, if any, that fits worse than the best but that listeners may well pick."""
    if chance_among_fits(evidence, best) >= 1 - TOO_OFTEN:
        return []
    others = [each for each in _possible(evidence.degrees, best) if each != best]
    return [others[evidence.beliefs[others].argmax()]]


def _possible(degrees: Degrees, best: int) -> list[int]:
    found: list[int] = (degrees >= POSSIBLE * degrees[best]).nonzero()[0].tolist()
    return found


def _log_odds(chance: float) -> float:
    chance = min(max(chance, SLIGHTEST), 1 - SLIGHTEST)
    return math.log(chance / (1 - chance))
