"""The groups that a plural phrase may mean, and how well it fits each."""

import itertools
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np

from singleout.fuzzy import Degrees
from singleout.reg import expression as x
from singleout.reg.domain import Domain
from singleout.reg.meaning.layouts import Group, GroupColumns
from singleout.reg.meaning.reading import Reader, Reading
from singleout.reg.verdict import GOOD_FIT, candidates

# The subsets that are weighed, and those of them whose members are examined one by one.
MOST_GROUPS, MOST_EXAMINED = 2000, 40
# A formation with no number, such as "a line of dots", is sought among groups of these sizes.
FORMATION_SIZES = range(3, 7)
# Of a plain "A and B", this many likely objects are tried for each.
MOST_EACH = 5
# A word's fit counts for no less than this, and a group falls behind by this power of its fits.
SLIGHT, LEAD = 0.1, 0.5
# Beyond this many members, only the best fits are tried.
MOST_NEIGHBORS = 12


@dataclass
class Groups:
    """`arranged` reads the arrangements, over groups; `named` has each Member part's degrees.

    Unless the groups are `complete`, another may be meant as well.
    """

    members: list[Group]
    degrees: Degrees
    arranged: Reading | None = None
    named: list[Degrees] = field(default_factory=list)
    complete: bool = True

    def membership(self, count: int, degrees: Degrees | None = None) -> Degrees:
        """For each of `count` objects, the degree of the best group that it is in."""
        best = np.zeros(count)
        own = self.degrees if degrees is None else degrees
        for group, degree in zip(self.members, own.tolist(), strict=True):
            best[list(group)] = np.maximum(best[list(group)], degree)
        return best


def find_groups(phrase: x.Phrase, read: Reader, reader_for: Callable[[Domain], Reader]) -> Groups:
    """`read` evaluates over the scene's objects, and `reader_for` gives one for another domain."""
    reading = read(phrase)
    joined = next((part for part in phrase if isinstance(part, x.Joined)), None)
    if joined is not None:
        groups = _one_of_each([_choices(each, read, reader_for) for each in joined.phrases])
    else:
        groups = _subsets(reading)
    if not groups.members:
        return groups
    each = [reading.degrees[list(group)].min() for group in groups.members]
    groups.degrees = np.minimum(groups.degrees, each)
    if reading.domain.layout is not None:
        domain = reading.domain
        columns = GroupColumns(groups.members, domain)
        over = Domain(len(groups.members), domain.vocabulary, columns, presence=groups.degrees)
        parts = tuple(part.part for part in phrase if isinstance(part, x.Arranged))
        groups.arranged = reader_for(over)(parts)
        groups.degrees = groups.arranged.degrees
    if members := [part.phrase for part in phrase if isinstance(part, x.Member)]:
        groups.named = _named(groups, members, read)
        groups.degrees = np.min([groups.degrees, *groups.named], axis=0)
    if reading.count and reading.count.number is None and x.is_formed(phrase):
        groups.degrees = _only_largest(groups)
    elif reading.count and reading.count.number:
        groups.degrees = groups.degrees * _lead(groups, reading)
    return groups


def _lead(groups: Groups, reading: Reading) -> Degrees:
    """How nearly each group fits as well as the best one does, word by word and member by member.

    Groups share members, so their worst fits alone would often tie.
    """
    each = np.log(np.array(reading.fits) + SLIGHT).sum(axis=0)
    wholes = [*(groups.arranged.fits if groups.arranged else ()), *groups.named]
    total = each[np.array(groups.members)].sum(axis=1) + sum(np.log(fit + SLIGHT) for fit in wholes)
    fitting = total[groups.degrees >= GOOD_FIT]
    behind = (fitting.max() if len(fitting) else total.max()) - total
    return np.asarray(np.exp(-LEAD * behind.clip(min=0)))


def _subsets(reading: Reading) -> Groups:
    assert reading.count is not None
    degrees, number, formed = reading.degrees, reading.count.number, x.is_formed(reading.phrase)
    fitting = candidates(degrees)
    sizes: Sequence[int] = FORMATION_SIZES if formed else ()
    found: list[Group] = []
    if number is None:
        # All that fit. Those that fit doubtfully make a second group, and so ambiguity.
        clear = [index for index in fitting if degrees[index] >= GOOD_FIT]
        found = [tuple(group) for group in (clear, fitting) if len(group) > 1]
    else:
        sizes = [number]
    order, complete = np.argsort(-degrees, kind="stable").tolist(), not reading.count.some
    for size in (size for size in sizes if size <= len(order)):
        pool = size
        while pool < len(order) and math.comb(pool + 1, size) <= MOST_GROUPS // len(sizes):
            pool += 1
        pool = min(max(pool, size + 1), len(order))
        subsets = itertools.combinations(order[:pool], size)
        found += map(tuple, map(sorted, itertools.islice(subsets, MOST_GROUPS)))
        if formed and pool < len(fitting):
            found += _neighborhoods(reading.domain, fitting, size)
            complete &= x.Arranged(x.Word("together")) in reading.phrase
    members = sorted({*found})
    return Groups(members, np.ones(len(members)), complete=complete)


def _neighborhoods(domain: Domain, objects: list[int], size: int) -> list[Group]:
    """Each object with its nearest fellows."""
    from scipy.spatial import KDTree

    if domain.layout is None or size > MOST_NEIGHBORS:
        return []
    centers = domain.layout.centers[objects]
    nearest = np.array(objects)[KDTree(centers).query(centers, size)[1]]
    return list(map(tuple, np.sort(nearest, axis=1).tolist()))


def _choices(
    phrase: x.Phrase, read: Reader, reader_for: Callable[[Domain], Reader]
) -> list[tuple[Group, float]]:
    if x.is_plural(phrase):
        groups = find_groups(phrase, read, reader_for)
        members, degrees = groups.members, groups.degrees
    else:
        degrees = read(phrase).degrees
        members = [(index,) for index in range(len(degrees))]
    best = np.argsort(-degrees, kind="stable")[:MOST_EACH].tolist()
    return [(members[index], degrees.item(index)) for index in best]


def _one_of_each(choices: list[list[tuple[Group, float]]]) -> Groups:
    """Members keep the order in which they were named."""
    partial: list[tuple[Group, float, float]] = [((), 1.0, 1.0)]
    for own in choices:
        longer = [
            (group + more, min(least, degree), product * degree)
            for group, least, product in partial
            for more, degree in own
            if {*group}.isdisjoint(more)
        ]
        partial = sorted(longer, key=lambda each: (-each[1], -each[2]))[:MOST_EXAMINED]
    best = {frozenset(group): (group, least) for group, least, _ in reversed(partial)}
    pairs = list(reversed(best.values()))
    return Groups([group for group, _ in pairs], np.array([least for _, least in pairs]))


def _named(groups: Groups, members: list[x.Phrase], read: Reader) -> list[Degrees]:
    """How well each description fits its own member, with the group as the class."""
    from scipy.optimize import linear_sum_assignment

    vocabulary = read(()).domain.vocabulary
    # A group that is not examined keeps its degree, and so stays a rival.
    table = np.ones((len(members), len(groups.members)))
    for at in np.argsort(-groups.degrees, kind="stable")[:MOST_EXAMINED].tolist():
        group = groups.members[at]
        phrases = (x.conjoin((x.These(group), *member), vocabulary) for member in members)
        fits = np.array([read(phrase).degrees[list(group)] for phrase in phrases])
        if len(members) > len(group):  # some member is spoken of twice
            table[:, at] = fits.max(axis=1)
        else:
            table[:, at] = fits[linear_sum_assignment(np.log(fits + 1e-3), maximize=True)]
    return list(table)


def _only_largest(groups: Groups) -> Degrees:
    """Three dots of a line of five are not the line."""
    good = [
        frozenset(g) for g, d in zip(groups.members, groups.degrees, strict=True) if d >= GOOD_FIT
    ]
    held = {whole - {index} for whole in good for index in whole}
    largest = max(good, key=len, default=frozenset())
    is_part = [{*group} < largest or frozenset(group) in held for group in groups.members]
    return np.where(is_part, 0.0, groups.degrees)
