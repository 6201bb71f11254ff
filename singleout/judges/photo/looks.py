"""The words that the examiner would use of an object. The judge has yet to bear them out."""

from collections.abc import Sequence
from typing import cast

import numpy as np
from scipy.special import softmax

from singleout.judges.scene import Words
from singleout.vision.measurements import Measurements
from singleout.vision.models.everyday import COLORS, CONTRARIES, everyday
from singleout.vision.models.photograph import ObjectView
from singleout.vision.region import Floats

_, PATTERNS, MATERIALS = CONTRARIES
WORN = "a hat", "a cap", "a helmet", "glasses", "sunglasses", "a tie", "a backpack", "an apron"
# For each kind of look, the families whose members rule each other out. Those that are in
# brackets compete, but are not worth saying.
FAMILIES = {
    "color": [[f"{color} {{}}" for color in COLORS]],
    "look": [
        ["(plain {})", *(f"{pattern} {{}}" for pattern in PATTERNS[1:])],
        ["({})", *(f"{material} {{}}" for material in MATERIALS)],
    ],
    "clothes": [["(shirtless {})", *(f"{{}} in {color}" for color in COLORS)]],
    "worn": [["({})", *(f"{{}} wearing {thing}" for thing in WORN)]],
}
# The share of its family's odds that a look needs, and that some rival must have less than.
LEADING, TRAILING = 0.55, 0.15
# The share of all the nouns' odds that a noun needs, with its kinds; less if it is the label too.
NAMEABLE, AGREED = 0.3, 0.1
# The examiner names a crop by whatever is in it, such as a person's kite, so it counts this little.
EXAMINER_WEIGHT = 0.25


def nouns_for(measured: Measurements, vocabulary: Words, index: int) -> list[str]:
    """The noun that both models like best, then its label and wider nouns, if they are likely."""
    label, names = measured.labels[index] if measured.labels else None, everyday().names
    view = cast(Sequence[ObjectView], measured.features)[index]
    if view.survey is None or measured.sought != everyday().vague[:1]:  # the nouns are a user's
        return [label] if label else []
    log_odds = view.survey[: len(names)]
    (detected,) = view.photograph.survey.on(np.array([view.box], float))
    if len(detected) > 1:
        log_odds = detected[: len(names)] + EXAMINER_WEIGHT * log_odds
    odds = softmax(log_odds)
    own = [names[odds.argmax()], *filter(None, [label])]
    wider = [kind for noun in own for kind in vocabulary.wider.get(noun, ())]
    nouns = dict.fromkeys([*own, *(kind for kind in wider if kind in everyday().words)])
    shares = {noun: odds @ np.isin(names, [*vocabulary.counting_as(noun)]) for noun in nouns}
    return [n for n in nouns if shares[n] >= (AGREED if n == label == own[0] else NAMEABLE)]


def looks_of(measured: Measurements, kind: str, index: int, rivals: Sequence[int]) -> list[str]:
    """Those that it plainly has and a rival plainly lacks, each with {} for its noun."""
    views = cast(Sequence[ObjectView], measured.features)
    noun = "person" if kind in ("clothes", "worn") else "object"
    found = []
    for family in FAMILIES[kind]:
        texts = tuple(look.strip("()").format(noun) for look in family)
        if (odds := _odds(views[index], texts)) is None:
            break
        best = int(odds.argmax())
        others = (cast(Floats, _odds(views[at], texts))[best] for at in rivals)
        is_said = odds[best] >= LEADING and not family[best].startswith("(")
        if is_said and (not rivals or any(share < TRAILING for share in others)):
            found.append(family[best])
    return found


def _odds(view: ObjectView, texts: tuple[str, ...]) -> Floats | None:
    log_odds = view.surveyed(texts)
    return None if log_odds is None else np.asarray(softmax(log_odds))
