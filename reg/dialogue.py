"""The question that best splits the candidates of an ambiguous phrase."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from singleout.reg import english
from singleout.reg import expression as x
from singleout.reg.evaluator import Evaluator
from singleout.reg.lexicon import TYPE
from singleout.reg.options import CLEARLY_TRUE
from singleout.reg.search import Speaker

YES = frozenset({"yes", "y", "yeah", "yep", "yup", "correct", "yes please", "sure", "it is"})
NO = frozenset({"no", "n", "nope", "nah", "it isnt", "it is not"})
CLEARLY_FALSE = 0.3
# Each scale with its opposite, and the steps across the split that make it easy to see.
SCALES = [("small", "large", 4.0), ("left", "right", 1.0), ("top", "bottom", 1.0)]


@dataclass(frozen=True)
class Question:
    """`first` and `second` are the two groups; `names` are their phrases in an either-or question."""

    text: str
    first: tuple[int, ...]
    second: tuple[int, ...]
    names: tuple[x.Phrase, x.Phrase] | None = None


def ask(speaker: Speaker, among: Sequence[int], *, either_or: bool = True) -> Question | None:
    """The most even split, by colour or kind if they will do; None if nothing tells them apart."""
    either_or &= len(among) == 2
    splits = [*_by_kind(speaker, among, either_or), *_by_scale(speaker.evaluator, among, either_or)]
    return min(splits, key=lambda q: max(len(q.first), len(q.second)), default=None)


def _by_kind(speaker: Speaker, among: Sequence[int], either_or: bool) -> Iterator[Question]:
    evaluator, domain = speaker.evaluator, speaker.evaluator.domain
    root = evaluator.read(())
    plain = speaker.options.slots if domain.layout is None else speaker.options.slots[:3]
    for slot in plain:
        best = (min(slot.options(root, i), key=lambda o: o.cost, default=None) for i in among[:64])
        parts = list(dict.fromkeys(option.part for option in best if option))
        for part in parts:
            fits = evaluator.read((part,)).fits[0]
            first = tuple(i for i in among if fits[i] >= CLEARLY_TRUE)
            second = tuple(i for i in among if fits[i] <= CLEARLY_FALSE)
            if not (first and second and len(first) + len(second) == len(among)):
                continue
            if either_or and len(parts) == 2:
                names = (part,), (parts[parts.index(part) - 1],)
                one, other = (english.say(name, domain) for name in names)
                yield Question(f"T{one[1:]} or {other}?", first, second, names)
            else:
                is_noun = isinstance(part, x.Noun) or getattr(part, "name", "") == TYPE
                words = english.say((part,), domain, article="a") if is_noun else None
                yield Question(f"Is it {words or english.bare((part,), domain)}?", first, second)


def _by_scale(evaluator: Evaluator, among: Sequence[int], either_or: bool) -> Iterator[Question]:
    domain, found = evaluator.domain, []
    for name, opposite, visible in SCALES:
        if not ({name, opposite} <= domain.vocabulary.terms.keys() and domain.can_check(name)):
            continue
        levels = evaluator.levels(name)[list(among)]
        order = np.argsort(-levels, kind="stable")
        gaps = -np.diff(levels[order])
        cuts = np.flatnonzero(gaps > visible) + 1
        if not len(cuts):
            continue
        cut = int(cuts[np.argmin(np.abs(2 * cuts - len(among)))])
        ranked = [among[i] for i in order]
        first, second = tuple(ranked[:cut]), tuple(ranked[cut:])
        if either_or:
            names = (x.Word(name),), (x.Word(opposite),)
            question = Question(f"The {name} one or the {opposite} one?", first, second, names)
        else:
            most = english.superlative(name)
            which = f"the {most} one" if cut == 1 else f"one of the {cut} {most}"
            question = Question(f"Is it {which}?", first, second)
        # Of the two directions, ask along the one with the wider gap.
        found.append((name != "small", -float(gaps[cut - 1]), question))
    yield from (question for *_, question in sorted(found, key=lambda each: each[:2]))
