"""Which readings of an instruction hold on a screen, with the allowances that a person makes.

Each allowance is made only if nothing fits without it, and none gives up the target's own name.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import reduce
from itertools import combinations

from msgspec.structs import replace

from singleout.reg import expression as x
from singleout.reg.building.parser import Variant
from singleout.reg.domain import Domain
from singleout.reg.meaning.evaluator import Evaluator
from singleout.reg.meaning.screens import roles_in
from singleout.reg.verdict import GOOD_FIT

# What stands in for one part of a phrase.
Allowance = Callable[[x.Expression, Domain], x.Phrase]
MOST_ALLOWANCES, MOST_READINGS = 2, 3
HOLDING = (("containing", False), ("on", True), ("inside", True))


def likeliest(variants: Sequence[Variant], evaluator: Evaluator) -> list[Variant]:
    """The cheapest readings that fit something; failing those, one with allowances made."""

    def fits(variant: Variant) -> bool:
        return bool(evaluator.read(variant.phrase).degrees.max(initial=0) >= GOOD_FIT)

    if fitting := list(filter(fits, variants)):
        return [variant for variant in fitting if variant.cost == fitting[0].cost]
    eased = next(filter(fits, _eased(variants[:MOST_READINGS], evaluator.domain)), None)
    return list(variants) if eased is None else [eased]


def _eased(variants: Sequence[Variant], domain: Domain) -> Iterator[Variant]:
    for count in range(1, MOST_ALLOWANCES + 1):
        for chosen in combinations(ALLOWANCES, count):
            for variant in variants:
                phrase = reduce(lambda p, each: _made(p, each, domain), chosen, variant.phrase)
                if phrase != variant.phrase:
                    yield variant._replace(phrase=phrase)


def _made(phrase: x.Phrase, allowance: Allowance, domain: Domain) -> x.Phrase:
    """The phrase with the allowance made for each part, and for those of its landmarks."""
    parts: list[x.Expression] = []
    for part in phrase:
        if isinstance(part, x.Relation | x.Belongs):
            part = replace(part, landmark=_made(part.landmark, allowance, domain))
        parts += allowance(part, domain)
    return x.conjoin(parts, domain.vocabulary)


def _by_its_contents(part: x.Expression, domain: Domain) -> x.Phrase:
    """A row or a card with no drawn edge is whatever goes with its words."""
    if isinstance(part, x.Relation) and part.name in ("inside", "on") and not part.inverse:
        captions = tuple(each for each in part.landmark if isinstance(each, x.Caption))
        if captions and not roles_in(part.landmark, domain).isdisjoint(("row", "card")):
            return (x.Belongs(captions),)
        if captions == part.landmark:  # a section goes by its title
            return (x.Relation("inside", (x.Noun("card"), *captions)),)
    return (part,)


def _as_its_own(part: x.Expression, _: Domain) -> x.Phrase:
    """A widget is one object with what is written or drawn on it."""
    way = part.relations[0] if isinstance(part, x.Having) else part
    holds = isinstance(way, x.Relation) and (way.name, way.inverse) in HOLDING
    captions = getattr(way, "landmark", ())
    return (
        captions
        if holds and captions and all(isinstance(c, x.Caption) for c in captions)
        else (part,)
    )


def _by_its_place(part: x.Expression, domain: Domain) -> x.Phrase:
    """A sidebar or a toolbar with no drawn edge is at the side where such bars are."""
    if isinstance(part, x.Relation) and part.name == "inside" and len(part.landmark) == 1:
        roles, edges = roles_in(part.landmark, domain), domain.vocabulary.edges
        sides = sorted({side for role in roles for side in edges.get(role, ())})
        named = [side for side in sides if side in getattr(part.landmark[0], "name", "").split()]
        drawn = any(domain.fits[role].max(initial=0) >= GOOD_FIT for role in roles)
        if sides and not drawn:
            return tuple(x.any_of((x.Word(side),) for side in named or sides))
    return (part,)


def _washed_out(part: x.Expression, domain: Domain) -> x.Phrase:
    washed = f"washed {part.name}" if isinstance(part, x.Word) else ""
    return (x.Word(washed),) if washed in domain.vocabulary.terms else (part,)


ALLOWANCES: tuple[Allowance, ...] = (
    _as_its_own,
    _by_its_contents,
    _by_its_place,
    _washed_out,
)
