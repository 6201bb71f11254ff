"""No phrase of ours puts a colour or a tone on a person. Clothes may have one."""

import re
from functools import lru_cache

import numpy as np
from msgspec.structs import astuple
from numpy.typing import NDArray

from singleout.fuzzy import Vocabulary
from singleout.reg import expression as x
from singleout.reg.domain import Domain
from singleout.reg.meaning.evaluator import Evaluator
from singleout.reg.parsing.lexicon import normal

# Leaving a colour out costs little, so it is enough that something may be a person.
MAY_BE = 0.3
_COLOR_KINDS = re.compile(r"(skin.?)?(colou?r|tone|shade)|skin|complexion")
_ONLY_CLOTHES = re.compile(r"\w+ (in|wearing) ")


def colorless(evaluator: Evaluator) -> NDArray[np.bool_]:
    """Which objects are people, or may be."""
    domain = evaluator.domain
    found = np.zeros(domain.count, bool)
    for index, label in enumerate(domain.labels):
        found[index] = names_a_person(label, domain.vocabulary)
    for (name, value), degrees in domain.attributes.items():
        if name == x.TYPE and names_a_person(value, domain.vocabulary):
            found |= degrees >= MAY_BE
    if x.TYPE in domain.unsettled and (chances := evaluator.judge("person")) is not None:
        found |= chances >= MAY_BE
    return found


@lru_cache(maxsize=1024)
def names_a_person(label: str | None, vocabulary: Vocabulary) -> bool:
    """Whether any word of a label, such as "Pedestrians" or "person_1", is one for people."""
    nouns = vocabulary.unsaid.get("color", ())
    names = {*nouns, *(kind for noun in nouns for kind in vocabulary.kinds.get(noun, ()))}
    words = re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", label or "")
    forms = (
        form
        for word in map(str.lower, words)
        for form in (word, word.removesuffix("s"), vocabulary.plurals.get(word))
    )
    return not names.isdisjoint(forms)


def is_color_kind(kind: str) -> bool:
    """Whether a kind of word, or a stated attribute, gives a thing's own colour."""
    return bool(_COLOR_KINDS.fullmatch(normal(kind)))


def colors_a_person(part: x.Expression, target: int, evaluator: Evaluator) -> bool:
    """Whether a part that a user said of `target` colours a person: that one, or a landmark."""
    domain, people = evaluator.domain, colorless(evaluator)
    if people[target] and _may_color(part, domain):
        return True
    nested = (field for each in x.walk((part,)) for field in _inner_phrases(each))
    return any(
        any(_may_color(each, domain) for each in landmark)
        and (evaluator.read(landmark).degrees[people] >= MAY_BE).any()
        for landmark in nested
    )


def _inner_phrases(part: x.Expression) -> list[x.Phrase]:
    if isinstance(part, x.Wearing):
        return []
    return [field for field in astuple(part) if isinstance(field, tuple) and _is_phrase(field)]


def _is_phrase(field: tuple[object, ...]) -> bool:
    return all(isinstance(each, x.Expression) for each in field)


def _may_color(part: x.Expression, domain: Domain) -> bool:
    match part:
        case x.Word(name) | x.Extreme(name) | x.Compared(name) if name != "shape":
            return domain.term(name).kind in ("color", "tone")
        case x.Blend():
            return True
        case x.Described(words):  # free words, which may be "dark-skinned"
            return not _ONLY_CLOTHES.match(words)
        case x.Attribute(name):
            return is_color_kind(name)
        case x.Hedged(_, inner):
            return _may_color(inner, domain)
        case x.Not() | x.Or():
            return any(
                _may_color(each, domain) for phrase in _inner_phrases(part) for each in phrase
            )
    return False
