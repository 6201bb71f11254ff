"""One number for how good a phrase is: true, specific, and no longer than it need be."""

import re

import numpy as np

from singleout.fuzzy import Degrees
from singleout.reg import expression as x
from singleout.reg.generation import english
from singleout.reg.interpretation import Interpretation
from singleout.reg.listener import Listener

# A phrase earns half for its truth at this degree, and half for its specificity at this lead: a
# listener's odds on the target, times a power of its degree over its best rival's.
HALF_TRUE, HALF_SPECIFIC = 0.4, 4.0
# Both level off so sharply that making a clear phrase clearer earns next to nothing.
POWER = 3
# The share that is kept for each word that is needed, and for each that is not.
NEEDED, NEEDLESS = 0.995, 0.87
# A part is needless if the rest keep this share of the worth.
AS_GOOD = 0.9
# A judge's words cannot be dropped one by one. So many of them are taken to be needed.
JUDGED_WORDS = 3
SLIGHTEST = 1e-9
_REPEATED = re.compile(r"\b(\w+)(?=\W+\1\b)", re.IGNORECASE)
_WORD = re.compile(r"[^\s_/-]+")


def reward(meaning: Interpretation, listener: Listener, referent: int) -> float:
    """From 0 to 1. A word that was not understood leaves nothing."""
    if meaning.parse.unknown_words:
        return 0.0
    goal = meaning.destination
    words = _count(meaning.parse.text) - (0 if goal is None else _count(goal.text))
    stammered = len(_REPEATED.findall(meaning.parse.text))
    needless = max(_needless_words(words, meaning, listener, referent), stammered)
    worth = _worth(meaning.referent_degrees, meaning.grounds.beliefs, referent)
    return float(worth * NEEDED ** (words - needless) * NEEDLESS**needless)


def _count(text: str) -> int:
    return len(_WORD.findall(text))


def _worth(degrees: Degrees, beliefs: Degrees, target: int) -> float:
    degree, belief = degrees.item(target), beliefs.item(target)
    rival = float(np.delete(degrees, target).max(initial=0))
    truth = degree**POWER * (1 + HALF_TRUE**POWER) / (degree**POWER + HALF_TRUE**POWER)
    truer = (degree / (rival + SLIGHTEST)) ** POWER
    # However much the target stands out, words that are as true of a rival earn at most half.
    lead = min(belief / (1 - belief + SLIGHTEST), HALF_SPECIFIC * truer) * truer
    return float(truth * lead / (lead + HALF_SPECIFIC))


def _needless_words(words: int, meaning: Interpretation, listener: Listener, target: int) -> int:
    """Those beyond what it takes to say the parts that the phrase cannot do as well without."""
    domain, phrase = listener.evaluator.domain, meaning.reading.phrase

    def worth(parts: x.Phrase) -> float:
        reading = listener.evaluator.read(parts)
        return _worth(reading.degrees, listener.beliefs(listener.evidence(reading)), target)

    def length(part: x.Expression) -> int:
        count = _count(english.bare((part,), domain))
        return min(count, JUDGED_WORDS) if isinstance(part, x.Described) else count

    if meaning.groups is None:
        least = AS_GOOD * worth(phrase)
        for part in sorted(phrase, key=length, reverse=True):
            rest = tuple(each for each in phrase if each != part)
            is_name = x.is_noun(part) or isinstance(part, x.Described)
            phrase = rest if not is_name and worth(rest) >= least else phrase
    has_name = x.description_of(phrase) is not None
    needed = sum(map(length, phrase)) + 1 + (not has_name)  # with "the", and "one"
    return min(max(words - needed, len(meaning.reading.phrase) - len(phrase)), words)
