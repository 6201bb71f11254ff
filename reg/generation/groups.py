"""Phrases for several objects at once."""

import itertools
from collections.abc import Iterator

from singleout.reg import expression as x
from singleout.reg.generation.options import SIDES, Option
from singleout.reg.generation.search import Speaker
from singleout.reg.meaning.layouts import Group
from singleout.reg.verdict import GOOD_FIT, candidates

# Nobody says more than this of a group, or lists more members than this.
MOST_WORDS, MOST_LISTED = 3, 6
MOST_OPTIONS = 14
ARRANGEMENTS = ("together", "in a line")


def group_phrases(
    speaker: Speaker, group: Group, avoid: frozenset[str], noun: str | None = None
) -> Iterator[x.Phrase]:
    """Phrases that may mean `group`, cheapest first: what its members share, and then a list."""
    evaluator, vocabulary = speaker.evaluator, speaker.evaluator.domain.vocabulary
    shared = _shared(speaker, group, avoid)
    always = (x.Count(len(group)), *(option.part for option in shared if option.cost < 0))
    if noun and evaluator.read((x.Noun(noun),)).degrees[list(group)].min() >= GOOD_FIT:
        always = (*(part for part in always if not x.is_noun(part)), x.Noun(noun))
    optional = sorted((o for o in shared if o.cost >= 0), key=lambda o: o.cost)[:MOST_OPTIONS]
    choices = (c for n in range(MOST_WORDS + 1) for c in itertools.combinations(optional, n))
    for chosen in sorted(choices, key=lambda options: sum(option.cost for option in options)):
        phrase = x.conjoin((*always, *(option.part for option in chosen)), vocabulary)
        each = evaluator.read(phrase).degrees
        if each[list(group)].min() >= GOOD_FIT and (
            x.is_formed(phrase) or len(candidates(each)) == len(group)
        ):
            yield phrase
    if len(group) <= MOST_LISTED:
        each_own = (next(speaker.search(index, avoid=avoid)).phrase for index in group)
        yield (x.Joined(tuple(each_own)),)
    yield x.conjoin(always, vocabulary)


def _shared(speaker: Speaker, group: Group, avoid: frozenset[str]) -> list[Option]:
    evaluator, costs = speaker.evaluator, speaker.options.costs
    domain, root = evaluator.domain, evaluator.read(())
    found = []
    for slot in speaker.slots(avoid)[0]:
        if slot.kind not in ("size", "position", "look") and not speaker.options.spares(
            slot, group
        ):
            fits = ((o, evaluator.read((o.part,)).degrees) for o in slot.options(root, group[0]))
            true = [option for option, degrees in fits if degrees[list(group)].min() >= GOOD_FIT]
            found += sorted(true, key=lambda option: option.cost)[:1]
    for kind, names in ("size", ("small", "large")), ("position", SIDES):
        for name in names if kind not in avoid else ():
            if domain.can_check(name):
                superlative = costs["superlative" if kind == "size" else "extreme"]
                found += [Option(x.Word(name), costs[kind]), Option(x.Extreme(name), superlative)]
    if "position" not in avoid:
        ways = filter(domain.can_check, ARRANGEMENTS)
        found += [Option(x.Arranged(x.Word(name)), costs["line"]) for name in ways]
    return found
