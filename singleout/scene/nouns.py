"""The nouns of a phrase, for a detector to look for."""

from dataclasses import replace

import numpy as np

from singleout.reg import expression as x
from singleout.reg.discourse import Discourse


def nouns_in(phrase: str, discourse: Discourse) -> list[str]:
    domain = replace(discourse.domain, looks=lambda words, head: np.zeros(0))
    parts = x.walk(Discourse(domain).interpret(phrase).parse.phrase)
    return list(dict.fromkeys(part.name for part in parts if isinstance(part, x.Noun)))
