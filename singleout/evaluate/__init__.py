"""Compare singleout's listener and speakers with the people in a corpus."""

from singleout.evaluate.corpus import read_corpus
from singleout.evaluate.costs import fit
from singleout.evaluate.generation import Algorithm, compare
from singleout.evaluate.listeners import validate
from singleout.evaluate.phrases import covered, read_phrases
from singleout.evaluate.scenes import Judging, scene_of

__all__ = [
    "Algorithm",
    "Judging",
    "compare",
    "covered",
    "fit",
    "read_corpus",
    "read_phrases",
    "scene_of",
    "validate",
]
