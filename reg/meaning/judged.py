"""Degrees of nouns and of unsettled colours: from the scene's judges, and from its classes."""

from collections.abc import Callable

import numpy as np

from singleout.fuzzy import Degrees, Ramp
from singleout.reg import expression as x
from singleout.reg.domain import Domain
from singleout.reg.expression import ANYTHING
from singleout.reg.meaning.reading import Reading
from singleout.reg.verdict import GOOD_FIT

Judge = Callable[[str], Degrees | None]

# Over the share of an object that has a colour, which may then be a second one beside its main.
COVERAGE = Ramp(0.1, 0.5)
# The power to which the pixels' degree for a colour is raised, and the least that it is taken for.
PIXEL_WEIGHT, PIXEL_DOUBT = 0.15, 0.1
# The judge may take the cloth's colour for a thing's own, so plain pixels count this much alone.
PIXELS_ALONE = 0.8


def is_measured(noun: str, domain: Domain) -> bool:
    """Whether shapes or roles settle a noun, with no label or judge."""
    is_class = bool(domain.graded_classes(noun)) and not domain.guesses_for(noun)
    return is_class and (
        x.TYPE not in domain.unsettled or (domain.is_role(noun) and bool(domain.roles))
    )


def noun_degrees(noun: str, domain: Domain, judge: Judge) -> Degrees:
    if not is_measured(noun, domain) and (chances := judge(noun)) is not None:
        return chances
    if guesses := domain.guesses_for(noun):  # which rank, though the noun is reported
        return _labelled(domain, guesses)
    # A word for several shapes may be any of them: a box is a rectangle, or a cube and so a block.
    classes = domain.vocabulary.broader.get(noun, ())
    fits = [domain.fits[name] for name in (noun, *classes) if name in domain.fits]
    akin = frozenset[str]().union(*map(domain.labels_for, classes))
    return np.asarray(np.max([_labelled(domain, akin), *fits], axis=0))


def color_degrees(name: str, measured: Degrees, within: Reading, judge: Judge) -> Degrees:
    """A colour word by the judge and the pixels together, given how it was `measured`.

    The judge discounts the light and knows which part of a thing names it. The pixels keep it from
    taking a neighbour's colour. A box with red on it is the red one, unless another is redder.
    """
    domain, head = within.domain, x.head_of(within.phrase) or ANYTHING
    both, alone = judge(f"{name} {head}"), None if head == ANYTHING else judge(head)
    if both is None:
        return measured
    judged = both if alone is None else np.minimum(both / np.maximum(alone, 1e-9), 1)
    degrees = np.maximum(judged * pixel_support(name, measured, domain), PIXELS_ALONE * measured**2)
    best = degrees[within.rivals.core].max(initial=GOOD_FIT)
    return np.asarray(degrees * np.minimum(degrees / best, 1))


def is_in_description(within: Reading) -> bool:
    """Whether the judge has had the phrase's colours already, with the name that they go before."""
    return within.domain.takes_names and any(
        isinstance(part, x.Described) and part.head != ANYTHING for part in within.phrase
    )


def pixel_support(name: str, measured: Degrees, domain: Domain) -> Degrees:
    """How far the pixels allow a colour, on the whole of a thing or on some of it."""
    if domain.palette is not None:
        columns, shares = domain.palette("whole")
        patches = domain.term(name).degrees(columns.__getitem__).reshape(shares.shape)
        measured = np.maximum(measured, COVERAGE((patches * shares).sum(axis=1)))
    return np.asarray(np.maximum(measured, PIXEL_DOUBT) ** PIXEL_WEIGHT)


def _labelled(domain: Domain, labels: frozenset[str]) -> Degrees:
    return np.array([label in labels for label in domain.labels] or [False] * domain.count, float)
