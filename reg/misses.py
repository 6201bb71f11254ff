"""Why a phrase fits nothing, where one of its words is to blame."""

import re

from singleout.reg import expression as x
from singleout.reg.generation import english
from singleout.reg.meaning.evaluator import Evaluator
from singleout.reg.verdict import GOOD_FIT

# A text that is less like the caption than this, out of 100, is not worth naming.
MIN_RESEMBLANCE = 50
_QUOTED = re.compile(r'"(.+?)"')


def near_miss(phrase: x.Phrase, evaluator: Evaluator) -> str | None:
    """A sentence such as "There is a mug, but it is not white"; None if no one word is at fault."""
    domain = evaluator.domain
    for part in x.walk(phrase):
        quoted = isinstance(part, x.Described) and _QUOTED.search(part.words)
        if quoted and domain.texts and evaluator.best_fit((part,)) < GOOD_FIT:
            return _nearest_caption(quoted[1], [text for own in domain.texts for text in own[:1]])
    if x.is_plural(phrase):
        return None
    for part in reversed(phrase):
        rest = tuple(each for each in phrase if each is not part)
        is_quality = isinstance(part, x.Word | x.Hedged | x.Blend | x.Relation)
        is_goal = bool(domain.roles) and any(isinstance(each, x.Described) for each in rest)
        is_named = any(map(x.is_noun, rest))
        if is_quality and is_named and not is_goal and evaluator.best_fit(rest) >= GOOD_FIT:
            there = english.say(rest, domain, article="a")
            return f"There is {there}, but it is not {english.bare((part,), domain)}"
    return None


def _nearest_caption(caption: str, texts: list[str]) -> str | None:
    from rapidfuzz import fuzz, process

    found = process.extractOne(
        caption, texts, scorer=fuzz.ratio, processor=str.casefold, score_cutoff=MIN_RESEMBLANCE
    )
    return found and f'The nearest caption to "{caption}" is "{found[0]}"'
