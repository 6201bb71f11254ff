"""Everything that is said or understood about one domain goes through here."""

import itertools
from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from singleout.fuzzy import Degrees, Measure
from singleout.fuzzy.specificity import specificity_for
from singleout.reg import expression as x
from singleout.reg.building.frames import Frame
from singleout.reg.building.goals import whole, words_in
from singleout.reg.building.parser import Parse
from singleout.reg.choosing import Chooser
from singleout.reg.domain import DERIVED, Domain
from singleout.reg.generation.attributes import attributes
from singleout.reg.generation.english import say
from singleout.reg.generation.people import colors_a_person
from singleout.reg.interpretation import Interpretation
from singleout.reg.listener import Listener
from singleout.reg.meaning.evaluator import Evaluator
from singleout.reg.meaning.layouts import Group
from singleout.reg.meaning.reading import Reading
from singleout.reg.parsing.lexicon import lexicon, normal
from singleout.reg.verdict import GOOD_FIT, SURE

if TYPE_CHECKING:
    from singleout.reg.generation.search import Speaker

ALIASES = {"shape": "type", "noun": "type", "caption": "text", "landmark": "relation"}
KINDS = ("type", "text", "color", "look", "size", "position", "relation")
# Of the phrases that keep the same words, so many are tried as repairs.
TRIED = 4
# The parts that a phrase for one object is better without.
_NOT_OF_ONE = (x.Count, x.Arranged, x.Member, x.Joined, x.Among, x.These, x.Given, x.Remark)


class Discourse:
    def __init__(self, domain: Domain, whole: "Discourse | None" = None) -> None:
        self.domain, self.whole = domain, whole
        self.evaluator: Evaluator = Evaluator(domain, whole.evaluator if whole else None)
        self.listener = Listener(self.evaluator)
        self.lexicon = lexicon(domain)
        self._chooser = Chooser(self.evaluator, self.lexicon)

    @cached_property
    def speaker(self) -> "Speaker":
        from singleout.reg.generation.search import Speaker

        return Speaker(self.listener)

    def interpret(self, text: str) -> Interpretation:
        parse = self._parse(text)
        quoted = self._chooser.quotation(text) if self.domain.inscriptions else frozenset()
        # Words that are just quoted mean the place where they are written.
        labels = [each for each in self.domain.inscriptions if words_in(each.text) == quoted]
        heard = Discourse(self.domain.as_written(labels)) if quoted and labels else self
        return heard.interpret_parse(parse)

    def descriptions_in(self, text: str) -> list[str]:
        """All that a judge would be asked about the things that a text names."""
        variants = self._parse(text).variants
        goals = (each for v in variants if v.destination for each in v.destination.variants)
        parts = (part for variant in (*variants, *goals) for part in x.walk(variant.phrase))
        return sorted({*filter(None, (x.description_of((part,)) for part in parts))})

    def _parse(self, text: str) -> Parse:
        if not isinstance(text, str) or not text.strip():
            example = 'such as "the red circle"'
            raise ValueError(f"the phrase must be some words, {example}, got {text!r}")
        return self._chooser.parse(text)

    def interpret_parse(self, parse: Parse) -> Interpretation:
        if self.domain.holes is not None and (unchecked := self._needing_depth(parse.phrase)):
            unknown = (*parse.unknown_words, *(parse.typed.get(name, name) for name in unchecked))
            parse = parse._replace(unknown_words=unknown, needs=parse.needs | {"depth"})
        return Interpretation(parse, self.listener)

    def group_phrase(
        self, group: Group, *, avoid: Collection[str] = (), noun: str | None = None
    ) -> x.Phrase:
        """The best description of several objects, with `noun` if that is true of them all.

        If none works, it is the nearest miss.
        """
        from singleout.reg.generation.groups import group_phrases

        tried = group_phrases(self.speaker, group, self.kinds(avoid), noun)
        first = next(tried)
        return next(
            (p for p in itertools.chain([first], tried) if self._reads_back_as(p, group)), first
        )

    def among(self, degrees: Degrees) -> "Discourse":
        """The same scene once talk has narrowed it to objects with these degrees."""
        return Discourse(replace(self.domain, presence=degrees), self.whole or self)

    def phrases(
        self,
        target: int,
        *,
        avoid: Collection[str] = (),
        algorithm: str = "search",
        measure: str | Measure = "m2",
        threshold: float | None = None,
        costs: Mapping[str, float] | None = None,
    ) -> Iterator[x.Phrase]:
        """Descriptions of `target`, best first. The classic algorithms give just one."""
        from singleout.reg.generation.classic import ALGORITHMS
        from singleout.reg.generation.options import is_said_twice
        from singleout.reg.generation.search import Speaker

        if algorithm != "search" and algorithm not in ALGORITHMS:
            raise ValueError(
                f"algorithm must be search, specificity, {', '.join(ALGORITHMS)}; got {algorithm!r}"
            )
        if threshold is not None and not 0 < threshold <= 1:
            raise ValueError(f"threshold must be above 0 and at most 1, got {threshold}")

        def enough(reading: Reading, target: int) -> bool:
            if threshold is None:
                return self.listener.singles_out(reading, target)
            return specificity_for(reading.degrees, target, measure) >= threshold

        barred = self.kinds(avoid)
        speaker = self.speaker if costs is None else Speaker(self.listener, costs)
        if algorithm == "search":
            return (found.phrase for found in speaker.search(target, avoid=barred, enough=enough))
        root, fit = self.evaluator.read(()), self.evaluator.read
        by_slot = (slot.options(root, target) for slot in speaker.slots(barred)[0])
        options = (option for own in by_slot for option in sorted(own, key=lambda o: o.cost))
        true = [o.part for o in options if fit((o.part,)).fits[0][target] >= GOOD_FIT]
        chosen = ALGORITHMS[algorithm](self.evaluator, target, true, enough)
        if any(is_said_twice(part, chosen) for part in chosen):
            true = [part for part in true if not is_said_twice(part, true)]
            chosen = ALGORITHMS[algorithm](self.evaluator, target, true, enough)
        return iter([x.conjoin(chosen, self.domain.vocabulary)])

    def candidates(self, target: int, *, avoid: Collection[str] = ()) -> list[x.Phrase]:
        from singleout.reg.generation.candidates import candidates

        return candidates(self.speaker, target, self.kinds(avoid))

    def frame(self, text: str, outcome: int | None) -> Frame:
        return self._chooser.frame(text, outcome)

    def repairs(
        self, phrase: x.Phrase, target: int, frame: Frame, *, avoid: Collection[str] = ()
    ) -> Iterator[x.Phrase]:
        """Phrases that should work, those that keep the most of `phrase` first."""
        barred = self.kinds(avoid)
        true: x.Phrase = ()
        for part in (part for part in phrase if not isinstance(part, _NOT_OF_ONE)):
            kept = (
                each
                for each in self._forms_of(part, true, frame)
                if barred.isdisjoint(map(normal, attributes((each,), self.domain)))
                and not colors_a_person(each, target, self.evaluator)
                and self.evaluator.read((*true, each)).fits[-1][target] >= GOOD_FIT
            )
            true += tuple(itertools.islice(kept, 1))
        yield from self._in_holders(true, target)
        noun = tuple(filter(x.is_noun, true))
        for keep in dict.fromkeys([true, true[:-1] or noun, noun, ()]):
            found = itertools.islice(self.speaker.search(target, avoid=barred, keep=keep), TRIED)
            yield from (each.phrase for each in found if each.works)

    def _in_holders(self, phrase: x.Phrase, target: int) -> Iterator[x.Phrase]:
        """The speaker's name for a control, with each row, card or bar that it is in."""
        if self.domain.roles and len(phrase) == 1 and isinstance(named := phrase[0], x.Described):
            for _, link, holder in (
                each.rpartition(" in the ") for each in self.domain.names(target)
            ):
                yield from [(whole(f"{named.words}{link}{holder}"),)] * bool(link)

    def _forms_of(self, part: x.Expression, before: x.Phrase, frame: Frame) -> list[x.Expression]:
        """The part and, if a judge's words cannot be kept whole, their noun."""
        if not isinstance(part, x.Described):
            return [part]
        if self.domain.roles:  # no word can be added to a goal, but they can to a name within it
            return [whole(frame.name)] if frame.name else []
        is_named = part.head not in (None, x.ANYTHING) and not any(map(x.is_noun, before))
        return [part, *([x.Noun(part.head)] if part.head and is_named else [])]

    def _reads_back_as(self, phrase: x.Phrase, objects: Group) -> bool:
        """Whether a phrase still means just these objects once it is said and read back."""
        meaning = self.interpret(say(phrase, self.domain))
        return meaning.verdict in SURE and {*meaning.fitting[0]} == {*objects}

    def kinds(self, avoid: Collection[str]) -> frozenset[str]:
        names = [normal(name) for name in ([avoid] if isinstance(avoid, str) else avoid)]
        stated = {normal(name) for name, _ in self.domain.attributes}
        stated.update(self.domain.vocabulary.other_kinds)
        barred = frozenset(name if name in stated else ALIASES.get(name, name) for name in names)
        if strange := barred - {*KINDS, *stated}:
            known = ", ".join(dict.fromkeys([*KINDS, *sorted(stated)]))
            raise ValueError(f"cannot avoid {min(strange)!r}; the kinds of word are {known}")
        return barred | ({"size"} if self.domain.holes is not None else set())

    def _needing_depth(self, phrase: x.Phrase) -> list[str]:
        """The words that need the depth of a candidate that has none."""
        assert self.domain.holes is not None
        unchecked = []
        for index, top in enumerate(phrase):
            named = (
                p
                for p in x.walk((top,))
                if isinstance(p, x.Word | x.Extreme | x.Compared | x.Relation)
            )
            for part in (part for part in named if self.domain.can_check(part.name)):
                columns = {DERIVED.get(c, c) for c in self.domain.term(part.name).columns}
                nested = not isinstance(top, x.Word | x.Extreme | x.Hedged)
                before = self.evaluator.read(() if nested else phrase[:index]).degrees
                metric = columns & {"depth", "size", "height", "width", "length", "thickness"}
                if metric and np.any(self.domain.holes * before >= GOOD_FIT):
                    unchecked.append(part.name)
        return unchecked
