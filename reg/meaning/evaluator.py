"""The one evaluator: from a phrase to each object's degree."""

from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import NDArray

from singleout.fuzzy import NORMS, Degrees, Ramp, hedge, negate
from singleout.fuzzy.membership import Floats
from singleout.fuzzy.operators import disjoin
from singleout.fuzzy.term import SWATCH_CHANNELS
from singleout.reg import expression as x
from singleout.reg.domain import Domain, Inscription, possibility
from singleout.reg.meaning import relations
from singleout.reg.meaning.comparison import Rivals
from singleout.reg.meaning.groups import Groups, find_groups
from singleout.reg.meaning.judged import (
    Judge,
    color_degrees,
    is_in_description,
    is_measured,
    noun_degrees,
    pixel_support,
)
from singleout.reg.meaning.pairs import Pairs
from singleout.reg.meaning.reading import Reading
from singleout.reg.meaning.rows import row_degrees
from singleout.reg.verdict import GOOD_FIT

# How well "small" fits a candidate that has nothing of its kind to be smaller than.
LONE_FIT = 0.7
# Over the share of a garment's band that has the colour.
COVERAGE = Ramp(0.1, 0.45)
CHANNEL_STEPS = 25.0
# The share of the most salient one's salience below which a thing may go uncounted.
NOTICED = 0.6
# Readings are kept until they hold about this many degrees.
MEMORY = 400_000
MOST_PLURALS, MOST_DESCRIPTIONS = 64, 256
OPTIONS = ("checkbox", "radio", "switch")


class Evaluator:
    """Reads phrases in one domain, remembering what it has worked out."""

    def __init__(self, domain: Domain, whole: "Evaluator | None" = None) -> None:
        self.domain = domain
        self.whole = whole  # of the scene before talk narrowed it, where landmarks are found
        self.judge: Judge = whole.judge if whole else lru_cache(MOST_DESCRIPTIONS)(domain.judge)
        self._norm = NORMS[domain.vocabulary.norm]
        presence = np.ones(domain.count) if domain.presence is None else domain.presence
        self._root = Reading(domain, (), (), presence)
        self._readings: dict[x.Phrase, Reading] = {}
        self._groups: dict[x.Phrase, Groups] = {}
        self._absolute: dict[str, Degrees] = {}
        self._levels: dict[str, Floats] = {}

    def read(self, phrase: x.Phrase) -> Reading:
        """Evaluate parts in the order that `conjoin` gives."""
        if not phrase:
            return self._root
        reading = self._readings.get(phrase)
        if reading is None:
            before, part = self.read(phrase[:-1]), phrase[-1]
            stage = x.stage(part, self.domain.vocabulary)
            fit = self._fit(part, before.up_to(stage)) if self.domain.count else before.degrees
            degrees = self._norm(before.degrees, fit)
            reading = Reading(self.domain, phrase, (*before.fits, fit), degrees, stage, before)
            if len(self._readings) * (self.domain.count + 100) > MEMORY:
                self._readings = {}
            self._readings[phrase] = reading
        return reading

    def best_fit(self, phrase: x.Phrase) -> float:
        return float(self.read(phrase).degrees.max(initial=0))

    def groups(self, phrase: x.Phrase) -> Groups:
        """The groups that a plural phrase may mean."""
        groups = self._groups.get(phrase)
        if groups is None:
            if len(self._groups) > MOST_PLURALS:
                self._groups = {}
            groups = find_groups(phrase, self.read, lambda domain: Evaluator(domain).read)
            self._groups[phrase] = groups
        return groups

    def is_judged(self, part: x.Expression) -> bool:
        """Whether a part's degrees rest on chances, which a judge other than the labels gave."""
        if isinstance(part, x.Noun) and self.domain.is_open:
            is_labelled = self.domain.labels_for(part.name) and not self.domain.sought
            return not (is_labelled or is_measured(part.name, self.domain))
        return isinstance(part, x.Described)

    def is_unjudged(self, part: x.Expression) -> bool:
        """Whether no judge would say anything of a part that needs one."""
        if not (self.domain.count and self.is_judged(part)):
            return False
        words = part.words if isinstance(part, x.Described) else x.head_of((part,))
        return self.judge(words or "") is None

    def certainty(self, reading: Reading) -> Degrees:
        """The chance that each object, and each landmark, is there and is as it was judged."""
        domain = self.domain
        certainty = np.ones(domain.count) if domain.confidence is None else domain.confidence
        if not domain.count or (domain.confidence is None and not domain.is_open):
            return certainty
        for part in reading.phrase:
            if self.is_judged(part):
                certainty = np.minimum(certainty, self._chances(part))
            for landmark in x.landmarks_of(part):
                whole = self.whole or self
                other = whole.read(landmark)
                certainty = certainty * whole.certainty(other)[other.degrees.argmax()]
        return certainty

    def best_judged(self, reading: Reading) -> float:
        """The best chance that anything has of being as the phrase describes its referent."""
        parts = filter(self.is_judged, reading.phrase if self.domain.count else ())
        return min((float(self._chances(part).max()) for part in parts), default=1.0)

    def _chances(self, part: x.Expression) -> Degrees:
        if isinstance(part, x.Noun):
            return noun_degrees(part.name, self.domain, self.judge)
        chances = self.judge(part.words) if isinstance(part, x.Described) else None
        return np.ones(self.domain.count) if chances is None else chances

    def _meant(self, phrase: x.Phrase) -> Degrees:
        """How far each object is, or is among, what a phrase within another one names."""
        whole = self.whole or self
        if x.is_plural(phrase):
            return whole.groups(phrase).membership(self.domain.count)
        return whole.read(phrase).degrees

    def absolute(self, name: str) -> Degrees:
        """A term's degrees with the whole scene as the class."""
        if name not in self._absolute:
            self._absolute[name] = self.domain.term(name).degrees(self._column)
        return self._absolute[name]

    @cached_property
    def plain_colors(self) -> dict[str, Degrees]:
        """`absolute` for each plain colour name, which is quicker all at once."""
        degrees = self.domain.vocabulary.plain_colors.degrees(self._column)
        self._absolute |= degrees
        return degrees

    def levels(self, name: str, within: Reading | None = None) -> Floats:
        """Each object's place on a term's scale, in just-noticeable steps."""
        term = self.domain.term(name)
        if within and term.scaled_by_class:
            rivals = within.rivals
            if name not in rivals.levels:
                rivals.levels[name] = term.levels(rivals.column)
            return rivals.levels[name]
        if name not in self._levels:
            known = None if term.scale else self.absolute(name)
            self._levels[name] = term.levels(self._column, known)
        return self._levels[name]

    @cached_property
    def salience(self) -> Degrees | None:
        """How readily each labelled thing draws the eye, the best having 1; shapes all do."""
        term = self.domain.vocabulary.salience
        if term is None or not self.domain.known_labels:
            return None
        degrees = term.degrees(self.domain.columns.__getitem__)
        return np.asarray(degrees / degrees.max(initial=1e-12))

    def lines(self, axis: int, within: Reading) -> tuple[NDArray[np.intp], bool]:
        """Rows or columns of the whole scene if those are neat, or else of the noun's class."""
        everything = self._root.rivals.lines[axis]
        neat = everything[1] and not self.domain.containers  # each has lines of its own
        return everything if neat else within.up_to(x.ABSOLUTE).rivals.lines[axis]

    def _column(self, name: str) -> Floats:
        among = name.endswith("_among")
        return self._root.rivals.column(name) if among else self.domain.columns[name]

    def _fit(self, part: x.Expression, within: Reading) -> Degrees:
        domain = self.domain
        match part:
            case x.Word(name):
                return self._word(name, within)
            case x.Noun() | x.Described():
                chances = self._chances(part)
                return possibility(chances) if self.is_judged(part) else chances
            case x.Count() | x.Arranged() | x.Member():  # these are true or false of a group
                return np.ones(domain.count)
            case x.Among(group):
                return self._meant(group)
            case x.These(indices):
                return np.isin(np.arange(domain.count), indices).astype(float)
            case x.Joined(phrases):
                return np.asarray(np.max(list(map(self._meant, phrases)), axis=0))
            case x.Given(phrase):
                return np.full(domain.count, float(self._meant(phrase).max() >= GOOD_FIT))
            case x.Having(ways):
                return self._fit(self._way_of_having(ways, within), within)
            case x.Remark(phrase):
                return self._nested(phrase, within.up_to(x.RANKED))
            case x.Extreme():
                return self._extreme(part, within)
            case x.Attribute(name, value):
                return domain.attributes.get((name, value), np.zeros(domain.count))
            case x.Line():
                return self._line(part, within)
            case x.Hedged("directly", x.Relation() as relation):
                return self._by_landmark(relation, within, next_only=True)
            case x.Hedged(name, inner):
                return hedge(self._fit(inner, within), domain.vocabulary.hedges[name].power)
            case x.Blend(modifier, head):
                tuning = domain.vocabulary.tuning
                first = hedge(self._fit(modifier, within), tuning.blend_modifier)
                second = hedge(self._fit(head, within), tuning.blend_head)
                return np.tanh(tuning.blend_gain * first * second)
            case x.Wearing():
                return self._wearing(part)
            case x.Not(phrase):
                return negate(self._nested(phrase, within))
            case x.Or(one, other):
                return disjoin(self._norm, self._nested(one, within), self._nested(other, within))
        return self._by_landmark(part, within)

    def _word(self, name: str, within: Reading) -> Degrees:
        """Partly absolute fit, and partly being ahead of the rivals."""
        term = self.domain.term(name)
        if term.kind in ("color", "tone") and is_in_description(within):
            return pixel_support(name, self.absolute(name), self.domain)
        if term.kind == "color" and "color" in self.domain.unsettled:
            return color_degrees(name, self.absolute(name), within, self.judge)
        if not (term.relative or term.by_class):
            return self.absolute(name)
        kin = within.up_to(x.ABSOLUTE) if term.by_class else self._root
        base, plausible, floor = kin.rivals.known.get(name) or self._among_kin(name, kin)
        if not term.relative:
            return base
        levels, rivals = self.levels(name, within) / term.tolerance, within.rivals
        lead = rivals.lead(levels)
        if term.kind == "position" and self.salience is not None:
            # A slight thing farther that way is overlooked, unless this one is on the wrong side.
            lead = np.maximum(lead, plausible * rivals.lead(levels, self.salience))
        degrees = (1 - term.relative) * base + term.relative * lead
        if (count := within.count) and count.number is None:  # "the small ones" need not all lead
            degrees = np.maximum(degrees, base)
        return np.maximum(degrees * np.maximum(plausible, rivals.contrast(levels)), floor)

    def _line(self, line: x.Line, within: Reading) -> Degrees:
        if (rows := row_degrees(line, within)) is not None:
            return rows
        numbers, _ = self.lines(0 if line.name in ("left", "right") else 1, within)
        last = numbers.max()
        if line.rank == 0:
            return np.where(numbers, np.abs(numbers - (last + 1) / 2) < 1, 0.0)
        wanted = line.rank if line.name in ("left", "top") else last + 1 - line.rank
        return np.where(numbers, numbers == wanted, 0.0)

    def _extreme(self, part: x.Extreme, within: Reading) -> Degrees:
        levels, rank = self.levels(part.name, within) * (-1 if part.least else 1), part.rank
        if rank == 1:
            return within.rivals.lead(levels)
        # People may count every one, or pass over those that they hardly notice.
        every = within.rivals.at_rank(levels, rank)
        if self.salience is None:
            return every
        is_noticed = self.salience >= NOTICED * self.salience[within.rivals.core].max()
        noticed = Rivals(within.degrees * is_noticed, self.domain)
        return np.asarray(np.maximum(every, is_noticed * noticed.at_rank(levels, rank)))

    def _among_kin(self, name: str, kin: Reading) -> tuple[Degrees, Degrees, Degrees | float]:
        """A term's fit among `kin`, its plausibility, and its least fit if they hardly differ."""
        term, rivals = self.domain.term(name), kin.rivals
        degrees, plausible = term.judge(rivals.column)
        floor: Degrees | float = 0.0
        if term.by_class and term.relative:
            contrast = rivals.contrast(self.levels(name, kin) / term.tolerance)
            floor = LONE_FIT * (1 - contrast) * plausible
        rivals.known[name] = degrees, plausible, floor
        return rivals.known[name]

    def _nested(self, phrase: x.Phrase, within: Reading) -> Degrees:
        """The phrase's own degrees, with its relative parts judged among `within`'s class."""
        # "All but the largest" leaves out one, and "any but the two largest" two.
        counts = tuple(part for part in phrase[:1] if isinstance(part, x.Count))
        start = counts + within.phrase[within.count is not None :]
        degrees = self._meant(phrase) if x.is_formed(phrase) else np.ones(self.domain.count)
        for fit in self.read(start + phrase[len(counts) :]).fits[len(start) :]:
            degrees = self._norm(degrees, fit)
        return degrees

    def _way_of_having(self, ways: tuple[x.Relation, ...], within: Reading) -> x.Relation:
        """Where things of this kind contain anything at all, to have is to contain."""
        for way in ways[:-1]:
            asked, among = way, within
            if way.name == "containing":
                asked, among = x.Relation(way.name, ()), within.up_to(x.ABSOLUTE)
            if np.minimum(self._fit(asked, among), among.degrees).max() >= GOOD_FIT:
                return way
        return ways[-1]

    def _wearing(self, part: x.Wearing) -> Degrees:
        assert self.domain.palette is not None
        bands = self.domain.vocabulary.parts.items()
        band = next((band for band, garments in bands if part.garment in garments), "whole")
        columns, shares = self.domain.palette(band)
        patches = Evaluator(Domain(shares.size, self.domain.vocabulary, columns))
        return COVERAGE((patches.read(part.color).degrees.reshape(shares.shape) * shares).sum(1))

    def _by_landmark(self, part: x.Expression, within: Reading, next_only: bool = False) -> Degrees:
        domain, of_all = self.domain, True
        match part:
            case x.Between(first, second):
                return relations.between(self._pairs(first), self._pairs(second))
            case x.Closest(landmark, farthest, rank):
                pairs = self._pairs(landmark)
                steps = relations.DISTANCE_STEPS * (-1 if farthest else 1)
                holds = relations.closeness(pairs, within.rivals, steps, rank)
                return np.asarray(self._norm(holds, pairs.fit).max(axis=1))
            case x.Ratio(name, factor, landmark):
                pairs = self._pairs(landmark)
                holds = relations.in_ratio(domain.term(name), factor, pairs)
            case x.Compared(name, sign, than):
                pairs = self._pairs(landmark := than or ())
                holds = self._compares(name, sign, pairs.objects, pairs.landmarks)
            case x.Relation(name, landmark, inverse):
                pairs = self._pairs(landmark, inverse=inverse)
                if name in domain.links:
                    holds = domain.links[name][pairs.figure, pairs.ground]
                else:
                    term, by_label = domain.term(name), self._is_by_label(part, within)
                    holds = relations.holds(
                        term, pairs, within.rivals, domain, however_far=by_label
                    )
                    # Left of the circles is left of them all, but touching them is touching one.
                    of_all = "direction" in term.columns and "gap" not in term.columns
                    if next_only or by_label:
                        holds = relations.next_along(name, holds, pairs, within.rivals)
            case _:
                raise TypeError(f"cannot evaluate {part!r}")
        return relations.quantified(self._norm(holds, pairs.fit), pairs, landmark, of_all)

    def _is_by_label(self, relation: x.Relation, within: Reading) -> bool:
        """A caption names the next thing along, not all that follow, unless it heads options."""
        domain = self.domain
        is_written = any(isinstance(each, x.Described) for each in x.walk(relation.landmark))
        if domain.texts is None or not is_written:
            return False
        is_option, is_by_one = (
            any(domain.fits[role][degrees.argmax()] >= GOOD_FIT for role in OPTIONS if domain.roles)
            for degrees in (within.degrees, self._meant(relation.landmark))
        )
        return "direction" in domain.term(relation.name).columns and (is_by_one or not is_option)

    def _pairs(self, landmark: x.Phrase, *, inverse: bool = False) -> Pairs:
        """Each object against its landmarks; "a darker one" is darker than that object."""
        against = [part for part in landmark if isinstance(part, x.Compared) and part.than is None]
        plain = tuple(part for part in landmark if part not in against)
        degrees = self._meant(plain)
        if len(plain) == 1 and isinstance(plain[0], x.Described):
            degrees = degrees[self.domain.labels_first(self._leading_labels(plain[0].words))]
        pairs = Pairs(self.domain, degrees, inverse=inverse)
        for part in against:
            compares = self._compares(part.name, part.sign, pairs.landmarks, pairs.objects)
            pairs.fit = self._norm(pairs.fit, compares)
        return pairs

    def _leading_labels(self, words: str) -> list[Inscription]:
        """What is "below Email" is below that word, where it comes before its control."""
        said = words.strip("\"'\u201c\u201d. ").casefold()
        labels = self.domain.inscriptions
        return [each for each in labels if each.leads and each.text.strip(":* ").casefold() == said]

    def _compares(
        self, name: str, sign: int, these: NDArray[np.intp], those: NDArray[np.intp]
    ) -> Degrees:
        if name == "shape":
            return relations.same_kind(self.domain, these, those)
        term, levels = self.domain.term(name), self.levels(name)
        lead = levels[these] - levels[those]
        if sign == 0 and term.kind == "tone":
            # Two objects are the same shade only if every channel agrees.
            channels = [self.domain.columns[channel] for channel in SWATCH_CHANNELS]
            lead = CHANNEL_STEPS * np.max([np.abs(c[these] - c[those]) for c in channels], axis=0)
        return relations.compares(lead, sign)
