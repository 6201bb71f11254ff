"""The question that best splits the candidates of an ambiguous phrase, and what a reply means."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from singleout.fuzzy.membership import Floats
from singleout.reg import expression as x
from singleout.reg.discourse import Discourse
from singleout.reg.domain import Domain
from singleout.reg.generation import english
from singleout.reg.generation.options import CLEARLY_TRUE
from singleout.reg.generation.search import Speaker
from singleout.reg.meaning.evaluator import Evaluator
from singleout.reg.parsing.lexicon import key

YES = frozenset(
    {"yes", "y", "yeah", "yep", "yup", "sure", "correct", "exactly", "ok", "okay", "it is"}
    | {"yes please", "yes it is", "thats right", "thats it", "that one", "yes that one"}
    | {"all right", "alright"}
)
NO = frozenset(
    {"no", "n", "nope", "nah", "wrong", "it isnt", "it is not", "its not", "not that one"}
    | {"no it isnt", "no it is not", "no its not", "no not that one", "no thanks"}
)
# Each of these picks one side of an either-or question.
SIDES = {"former": 0, "first": 0, "latter": 1, "second": 1, "last": 1}
ANY = "the one"  # the phrase that leaves the candidates as they are
CLEARLY_FALSE = 0.3
# Each scale with its opposite, and the steps across the split that make it easy to see.
SCALES = [("small", "large", 4.0), ("left", "right", 1.0), ("top", "bottom", 1.0)]
# Among everyday things, people go by places first, and need a wider gap.
THING_SCALES = [("left", "right", 4.0), ("top", "bottom", 8.0), ("small", "large", 10.0)]
# Where there is depth, these are measured. A step is 1.7% of the distance.
DEPTH_SCALE = ("front", "back", 4.0)
# People see this many things without counting them.
AT_A_GLANCE = 4
# A lopsided split is worth a plainer gap until this share of the candidates is on one side.
LOPSIDED = 2 / 3
_OPENING = re.compile(
    r"\s*(\w+)(?:\s*[,.;:!-]\s*|\s+(?=(?:the|it'?s|it is|i)\b))(\w.*)", re.I | re.S
)
# Among more candidates than this, the first ones supply the words for a question.
MOST_SAMPLED = 64


@dataclass(frozen=True)
class Question:
    """`first` and `second` are the two groups; `names` are their phrases in an either-or question.

    A `ranked` one, as in "the leftmost one", depends on which objects are still in the running.
    """

    text: str
    first: tuple[int, ...]
    second: tuple[int, ...]
    names: tuple[x.Phrase, x.Phrase] | None = None
    ranked: bool = False


def ask(
    speaker: Speaker, among: Sequence[int], *, either_or: bool = True, narrowed: bool = False
) -> Question | None:
    """An even split, by colour or kind if they will do; None if nothing tells them apart.

    `narrowed` says that earlier answers have ruled some candidates out.
    """
    either_or &= len(among) == 2
    splits = [*_by_kind(speaker, among, either_or), *_by_scale(speaker.evaluator, among, either_or)]
    best = min(splits, key=lambda q: _split_cost(len(q.first), len(among)), default=None)
    if best and best.ranked and narrowed:
        return replace(best, text=f"Of the rest, i{best.text[1:]}")
    return best


def read_reply(
    reply: str, question: Question | None, discourse: Discourse
) -> tuple[tuple[int, ...] | None, str] | None:
    """The group that a reply picks, if it picks one, and the phrase that is left to resolve.

    None for a bare yes or no to "this one or that one?", which chooses neither.
    """
    said, rest = key(reply), ANY
    if said not in YES | NO and (opening := _OPENING.fullmatch(reply)):
        said, rest = key(opening[1]), opening[2]
    if said not in YES | NO:
        rest = reply
    elif question is None and rest == ANY:
        raise ValueError(f"there is no question for {reply!r} to answer; give a phrase")
    elif question and not question.names:
        return question.first if said in YES else question.second, rest
    elif rest == ANY:
        return None
    if question and question.names:
        side = SIDES.get(key(rest).removeprefix("the ").removesuffix(" one"))
        if side is None and not (heard := discourse.interpret(rest).parse).unknown_words:
            one, other = question.names
            side = {one: 0, other: 1, (x.Not(other),): 0, (x.Not(one),): 1}.get(heard.phrase)
        if side is not None:
            return (question.first, question.second)[side], ANY
    return None, rest


def _split_cost(first: int, count: int) -> tuple[int, float]:
    """The questions that may be needed after this split, then how lopsided it is."""
    most = max(first, count - first)
    return (most - 1).bit_length(), max(most / count, LOPSIDED)


def _by_kind(speaker: Speaker, among: Sequence[int], either_or: bool) -> Iterator[Question]:
    evaluator, domain = speaker.evaluator, speaker.evaluator.domain
    root = evaluator.read((x.These(tuple(among)),) if domain.has_things else ())
    for slot in (each for each in speaker.options.plain if not speaker.options.spares(each, among)):
        best = (
            min(slot.options(root, i), key=lambda o: o.cost, default=None)
            for i in among[:MOST_SAMPLED]
        )
        parts = list(dict.fromkeys(option.part for option in best if option))
        for part in parts:
            fits = evaluator.read((part,)).fits[0]
            first = tuple(i for i in among if fits[i] >= CLEARLY_TRUE)
            second = tuple(i for i in among if fits[i] <= CLEARLY_FALSE)
            if not (first and second and len(first) + len(second) == len(among)):
                continue
            if either_or and len(parts) == 2:
                names = (part,), (parts[parts.index(part) - 1],)
                yield Question(english.say_either(*names, domain), first, second, names)
            else:
                yield Question(f"Is it {_predicate(part, len(first), domain)}?", first, second)


def _predicate(part: x.Expression, count: int, domain: Domain) -> str:
    """What is true of `count` candidates. A thing's noun may take no "a": grapes, bread."""
    is_named = isinstance(part, x.Described) and bool(domain.has_things or domain.roles)
    if not (x.is_noun(part) or is_named):
        return english.bare((part,), domain)
    if not domain.has_things and (count > 1 or not is_named):
        return english.say((part,), domain, article="a")
    if count == 1:
        return english.say((part,), domain)
    return f"one of {english.say((x.Count(), part), domain)}"


def _by_scale(evaluator: Evaluator, among: Sequence[int], either_or: bool) -> Iterator[Question]:
    domain, found = evaluator.domain, []
    scales = THING_SCALES if domain.has_things else SCALES
    if domain.holes is not None and domain.holes[list(among)].any():
        # A size needs depth, as does "front".
        scales = [each for each in scales if each[0] != "small"]
    elif "depth" in domain.columns:
        scales = [*scales, DEPTH_SCALE]
    for name, opposite, visible in scales:
        if not domain.can_check(name) or not domain.can_check(opposite):
            continue
        levels = evaluator.levels(name)[list(among)]
        order = np.argsort(-levels, kind="stable")
        ranked, levels = [among[i] for i in order], levels[order]
        gaps = -np.diff(levels)
        for cut in (np.flatnonzero(gaps > visible) + 1).tolist():
            first, second = tuple(ranked[:cut]), tuple(ranked[cut:])
            if either_or:
                names = (x.Word(name),), (x.Word(opposite),)
                text = english.say_either(*names, domain)
                question = Question(text, first, second, names)
            elif words := _first_on_scale(name, cut, levels, domain):
                if "half" in words:  # one on the line between the halves may be put in either
                    past = (levels - (levels[0] + levels[-1]) / 2).tolist()
                    first = tuple(i for i, by in zip(ranked, past, strict=True) if by > -visible)
                    second = tuple(i for i, by in zip(ranked, past, strict=True) if by < visible)
                question = Question(f"Is it {words}?", first, second, ranked=True)
            else:
                continue
            # Of the directions, ask along the one with the widest gap.
            found.append(((name == "small") == domain.has_things, -gaps[cut - 1], question))
    yield from (question for *_, question in sorted(found, key=lambda each: each[:2]))


def _first_on_scale(name: str, cut: int, levels: Floats, domain: Domain) -> str | None:
    """The first `cut` objects on a scale, in words that can be judged at a glance, if any can."""
    if cut == 1:
        return english.say((x.Extreme(name),), domain)
    if name == "small":
        in_two_sizes = levels[cut - 1] - levels[cut] > max(
            np.ptp(levels[:cut]), np.ptp(levels[cut:])
        )
        return "one of the small ones" if in_two_sizes else None
    if cut <= AT_A_GLANCE:
        several = english.say((x.Count(cut), x.Word(name)), domain)
        return f"one of {several.replace(' objects', '', 1)}"
    halves = levels[cut - 1] > (levels[0] + levels[-1]) / 2 >= levels[cut]
    view = english.whose_view((x.Word(name),), domain)
    return f"in the {english.as_seen(name, domain)} half of them{view}" if halves else None
