"""Degrees of nouns and of looks: from labels, from outlines, and from a pretrained model."""

import numpy as np

from singleout.fuzzy import Degrees
from singleout.reg import expression as x
from singleout.reg.domain import Domain
from singleout.reg.verdict import GOOD_FIT

# A label that allows a noun without confirming it makes a rival, but never a match.
UNCONFIRMED = 0.45


def noun_degrees(noun: str, domain: Domain) -> Degrees:
    labels, guesses = domain.labels_for(noun), domain.guesses_for(noun)
    if domain.looks is not None and (domain.sought or not labels):
        judged = domain.looks(noun, None)
        return judged * _labelled(domain, guesses) if guesses and not domain.sought else judged
    if labels:
        return np.maximum(_labelled(domain, labels), UNCONFIRMED * _labelled(domain, guesses))
    if guesses:
        return _labelled(domain, guesses)
    # A word for several shapes takes the first that is there: a ball is a sphere, or else a circle.
    fits = [domain.fits[name] for name in domain.graded_classes(noun)] or [np.zeros(domain.count)]
    return next((fit for fit in fits if fit.max(initial=0) >= GOOD_FIT), fits[0])


def look_degrees(look: x.Look, domain: Domain) -> Degrees:
    assert domain.looks is not None
    return domain.looks(look.words, look.head)


def _labelled(domain: Domain, labels: frozenset[str]) -> Degrees:
    return np.array([label in labels for label in domain.labels] or [False] * domain.count, float)
