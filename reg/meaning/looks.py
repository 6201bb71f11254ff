"""Degrees of nouns and of looks: from labels, from outlines, and from a pretrained model."""

import numpy as np

from singleout.fuzzy import Degrees, Ramp
from singleout.reg import expression as x
from singleout.reg.domain import Domain
from singleout.reg.meaning.reading import Reading
from singleout.reg.verdict import GOOD_FIT

# A label that allows a noun without confirming it makes a rival, but never a match.
UNCONFIRMED = 0.45
PERSON, ANYTHING = "person", "thing"
# Over the share of an object that has a colour, which may then be a second one beside its main.
COVERAGE = Ramp(0.1, 0.5)
# The power to which the pixels' degree for a colour is raised, and the least that it is taken for.
PIXEL_WEIGHT, PIXEL_DOUBT = 0.3, 0.1
# The model may take the cloth's colour for a thing's own, so plain pixels count this much alone.
PIXELS_ALONE = 0.8


def noun_degrees(noun: str, domain: Domain) -> Degrees:
    labels, guesses = domain.labels_for(noun), domain.guesses_for(noun)
    if domain.looks is not None and (domain.sought or not labels):
        return _judged(noun, domain)
    if labels:
        return np.maximum(_labelled(domain, labels), UNCONFIRMED * _labelled(domain, guesses))
    if guesses:
        return _labelled(domain, guesses)
    # A word for several shapes takes the first that is there: a ball is a sphere, or else a circle.
    fits = [domain.fits[name] for name in domain.graded_classes(noun)] or [np.zeros(domain.count)]
    return next((fit for fit in fits if fit.max(initial=0) >= GOOD_FIT), fits[0])


def look_degrees(look: x.Look, domain: Domain) -> Degrees:
    assert domain.looks is not None
    head, garments = look.head, domain.vocabulary.parts.values()
    is_worn = any(look.words.endswith(f" {each}") for band in garments for each in band)
    if head == ANYTHING and is_worn and PERSON in domain.known_labels:
        head = PERSON
    return domain.looks(look.words, head)


def color_degrees(name: str, measured: Degrees, within: Reading) -> Degrees:
    """A colour word by the model and the pixels together, given how it was `measured`.

    The model discounts the light and knows which part of a thing names it. The pixels keep it from
    taking a neighbour's colour. A box with red on it is the red one, unless another is redder.
    """
    domain = within.domain
    assert domain.looks is not None
    plain = PIXELS_ALONE * measured**2
    if domain.palette is not None:
        columns, shares = domain.palette("whole")
        patches = domain.term(name).degrees(columns.__getitem__).reshape(shares.shape)
        measured = np.maximum(measured, COVERAGE((patches * shares).sum(axis=1)))
    head = next((part.name for part in within.phrase if isinstance(part, x.Noun)), ANYTHING)
    degrees = domain.looks(name, head) * np.maximum(measured, PIXEL_DOUBT) ** PIXEL_WEIGHT
    degrees = np.maximum(degrees, plain)
    best = degrees[within.rivals.core].max(initial=GOOD_FIT)
    return np.asarray(degrees * np.minimum(degrees / best, 1))


def _judged(noun: str, domain: Domain) -> Degrees:
    """A noun that no label of the user's confirms. "Baby" is then a look that a person may have."""
    assert domain.looks is not None
    if not domain.sought and (guesses := domain.guesses_for(noun)):
        kinds = [_labelled(domain, frozenset([g])) * domain.looks(noun, g) for g in sorted(guesses)]
        return np.asarray(np.max(kinds, axis=0))
    if domain.sought and PERSON in domain.known_labels & {*domain.vocabulary.wider.get(noun, ())}:
        people = domain.looks(PERSON, None)
        if people.max(initial=0) >= GOOD_FIT:
            return np.asarray(people * domain.looks(noun, PERSON))
    return domain.looks(noun, None)


def _labelled(domain: Domain, labels: frozenset[str]) -> Degrees:
    return np.array([label in labels for label in domain.labels] or [False] * domain.count, float)
