"""Degrees of the parts that place an object by a landmark."""

import math

import numpy as np
from numpy.typing import NDArray

from singleout.fuzzy import Degrees, Ramp, SoftRamp, Term
from singleout.fuzzy.membership import Floats
from singleout.reg import expression as x
from singleout.reg.domain import Domain
from singleout.reg.meaning.comparison import Rivals
from singleout.reg.meaning.pairs import Pairs
from singleout.reg.verdict import GOOD_FIT

# A change in distance of one part in this many of the picture's diagonal is just noticeable.
DISTANCE_STEPS = 150.0
# "Left of" stays true however far the landmark is, but only to this degree.
FAR_FIT = 0.6
# Over the steps by which an object leads on a scale.
MORE = SoftRamp(-0.5, 2.5)
SAME = 3.5
# In natural logs: a ratio that is off by this much fits half well.
RATIO_SLACK = 0.16
# Over the cosine of the angle that two landmarks make at the object.
OPPOSED = SoftRamp(-0.2, -0.8)
# Of many landmarks, only an object's nearest few can be the ones that it lies between.
FLANKERS = 8
# Over the degrees by which a direction is off the nearest axis.
SQUARELY, ASKEW_STEP_DEG = Ramp(30, 10), 8.0
CLOSE = Ramp(0.25, 0.0)
ABREAST = 0.4  # the share of a height that two things in one row have in common


def holds(
    term: Term, pairs: Pairs, rivals: Rivals, domain: Domain, *, however_far: bool = False
) -> Degrees:
    """How well the relation `term` holds of each pair; the nearer landmark fits better."""
    if term.any_of:
        kinds = [holds(domain.term(name), pairs, rivals, domain) for name in term.any_of]
        return np.asarray(np.max(kinds, axis=0))
    degrees, plausible = pairs.judge(term)
    if term.relative:
        nearest = closeness(pairs, rivals, DISTANCE_STEPS / term.tolerance)
        return (1 - term.relative) * degrees + term.relative * nearest * plausible
    if however_far or "gap" in term.columns or "direction" not in term.columns:
        return degrees
    return degrees * (FAR_FIT + (1 - FAR_FIT) * CLOSE(pairs.gap))


def closeness(pairs: Pairs, rivals: Rivals, steps: float, rank: int = 1) -> Degrees:
    """How nearly each object is the rival that is `rank` in distance from each landmark.

    With `steps` below 0 they count from the farthest.
    """
    levels, among = pairs.distance * steps, rivals.is_core[:, None]
    if rank == rivals.wanted == 1:
        return _least(levels, among, pairs)
    others = np.where(among & (pairs.objects != pairs.landmarks), levels, np.inf)
    last = rank + rivals.wanted - 1
    ordered = np.sort(others, axis=0)
    if last > len(ordered):
        return np.zeros(levels.shape)
    beyond = np.maximum(levels - ordered[last - 1], ordered[rank - 1] - levels).clip(min=0)
    return np.asarray(1 / (1 + beyond**2))


def quantified(degrees: Degrees, pairs: Pairs, landmark: x.Phrase, of_all: bool) -> Degrees:
    """From degrees for each pair to one for each object: with one landmark, several or all."""
    best: Degrees = degrees.max(axis=1)
    if not x.is_plural(landmark):
        return best
    count = landmark[0] if isinstance(landmark[0], x.Count) else x.Count(every=True)
    if count.number is not None and (of_all or not x.is_formed(landmark)):
        ordered = np.sort(np.pad(degrees, [(0, 0), (count.number, 0)]), axis=1)
        return np.asarray(ordered[:, -count.number])
    if of_all or count.every:
        worst: Degrees = degrees.min(axis=1, where=pairs.fit >= GOOD_FIT, initial=1.0)
        return np.minimum(best, worst)
    return best


def in_ratio(term: Term, factor: float, pairs: Pairs) -> Degrees:
    """Twice the size may be twice as wide or twice the area, so either fits."""
    ((column, slope),) = term.scale.items()
    lead = np.sign(slope) * pairs.column(f"{column}_lead")
    wanted = [math.log(factor) * power for power in ((1, 0.5) if column == "size" else (1,))]
    return np.asarray(np.max([1 / (1 + ((lead - each) / RATIO_SLACK) ** 4) for each in wanted], 0))


def same_kind(domain: Domain, these: NDArray[np.intp], those: NDArray[np.intp]) -> Degrees:
    """Whether two objects have one label or, where there are none, one best shape."""
    if domain.known_labels:
        kinds = np.unique(np.array(domain.labels, str), return_inverse=True)[1]
    else:
        kinds = np.argmax([np.full(domain.count, GOOD_FIT), *domain.fits.values()], axis=0)
    return np.asarray(kinds[these] == kinds[those], float)


def next_along(name: str, degrees: Degrees, pairs: Pairs, rivals: Rivals) -> Degrees:
    """`degrees`, kept only for the nearest rival of which the relation holds.

    A relation with an axis holds only of the rivals most squarely along it.
    """
    if name in ("above", "below", "left of", "right of"):
        askew = np.abs((pairs.direction + 45) % 90 - 45)
        among = rivals.is_core[:, None] & (degrees >= GOOD_FIT)
        abreast = pairs.same_row if name.endswith(" of") else pairs.same_column
        if (among & (abreast >= ABREAST)).any():  # then what is out of line is not meant
            degrees = degrees * (abreast > 0)
        degrees = degrees * SQUARELY(askew) * _least(askew / ASKEW_STEP_DEG, among, pairs)
    among = rivals.is_core[:, None] & (degrees >= GOOD_FIT)
    return degrees * _least(pairs.gap * DISTANCE_STEPS, among, pairs)


def _least(levels: Floats, among: NDArray[np.bool_], pairs: Pairs) -> Degrees:
    among = among & (pairs.objects != pairs.landmarks)
    landmarks = np.broadcast_to(pairs.landmarks, levels.shape)
    least = np.full(len(levels), np.inf)
    np.minimum.at(least, landmarks[among], levels[among])
    return np.asarray(1 / (1 + np.maximum(levels - least[landmarks], 0) ** 2))


def compares(levels: Floats, sign: int) -> Degrees:
    """How well a lead of `levels` steps fits "more" (`sign` 1), "less" (-1) or "as much" (0)."""
    return MORE(sign * levels) if sign else 1 / (1 + (levels / SAME) ** 4)


def between(first: Pairs, second: Pairs) -> Degrees:
    """How well each object has one landmark of each kind on opposite sides."""
    (a, a_fit), (b, b_fit) = _flankers(first), _flankers(second)
    opposed = OPPOSED(np.einsum("nia,nja->nij", a, b))
    return np.asarray((opposed * np.minimum(a_fit[:, :, None], b_fit[:, None, :])).max(axis=(1, 2)))


def _flankers(pairs: Pairs) -> tuple[Floats, Degrees]:
    """Unit vectors from each object's nearest good landmarks, and those landmarks' fits."""
    nearest = np.argsort(pairs.distance + (pairs.fit < pairs.fit.max() / 2))[:, :FLANKERS]
    rows = pairs.objects
    offset = pairs.offset[rows, nearest]
    length = np.maximum(np.linalg.norm(offset, axis=-1, keepdims=True), 1e-9)
    reach = FAR_FIT + (1 - FAR_FIT) * CLOSE(pairs.gap[rows, nearest])
    return offset / length, pairs.fit[rows, nearest] * reach
