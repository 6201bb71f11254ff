"""From columns of numbers to degrees, and from degrees to specificity. Sees no images."""

from singleout.fuzzy.membership import Circular, Degrees, Ramp, SoftRamp, Trapezoid
from singleout.fuzzy.operators import NORMS, hedge, lukasiewicz, negate
from singleout.fuzzy.specificity import MEASURES, Measure, specificity, success
from singleout.fuzzy.term import Term
from singleout.fuzzy.vocabulary import Vocabulary, load_vocabulary

__all__ = [
    "MEASURES",
    "NORMS",
    "Circular",
    "Degrees",
    "Measure",
    "Ramp",
    "SoftRamp",
    "Term",
    "Trapezoid",
    "Vocabulary",
    "hedge",
    "load_vocabulary",
    "lukasiewicz",
    "negate",
    "specificity",
    "success",
]
