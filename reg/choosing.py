"""Which parse of a text is heard, where the scene has judges as well as measurements."""

import re
from dataclasses import replace
from functools import cached_property

from singleout.reg import expression as x
from singleout.reg.building import goals
from singleout.reg.building.frames import Frame
from singleout.reg.building.parser import Parse, Variant, parser_for
from singleout.reg.meaning.evaluator import Evaluator
from singleout.reg.parsing.lexicon import Lexicon, normal
from singleout.reg.verdict import GOOD_FIT, candidates

# A reading that takes a measured word for part of a caption must fit about as well as the other.
AS_WELL = 0.05
# A reading that passes over words that could have been measured may rank, but never fits.
WITHOUT_MEASURES = 0.45
# The types of token that a caption need not show.
_SLIGHT = frozenset(["THE", "A", "POINT", "ASKING", "THING", "STOP", "COMMA"])
_ARTICLES = frozenset(["the", "a", "an", "something"])
_MODIFIERS = frozenset(["SIDE", "COLOR", "QUALITY"])
_QUOTED = re.compile(r'["\u201c](.+?)["\u201d]')


class Chooser:
    """What the measurements can settle is never put to a judge."""

    def __init__(self, evaluator: Evaluator, lexicon: Lexicon) -> None:
        self._evaluator, self._domain, self._lexicon = evaluator, evaluator.domain, lexicon
        self._closed = self._open = parser_for(lexicon, self._domain)
        if self._domain.is_open:
            self._closed = parser_for(lexicon, replace(self._domain, is_open=False))

    def parse(self, text: str) -> Parse:
        domain = self._domain
        if domain.takes_names:
            return self._open.parse(text)
        closed = self._closed.parse(text)
        if not domain.is_open or not (closed.unknown_words or domain.roles):
            return closed
        if not domain.roles:
            opened = self._open.parse(text)
        elif not self._is_plain(closed):
            opened = self._joined(self._open.parse_goal(text))
        else:
            opened = closed._replace(variants=(*closed.variants, *self._as_names(text)))
        parts = (part for each in opened.variants for part in x.walk(each.phrase))
        if any(map(self._evaluator.is_unjudged, parts)):
            is_foreign = domain.texts is not None and not text.isascii()
            return closed._replace(needs=frozenset(["script"])) if is_foreign else closed
        if not domain.roles:
            return opened
        settled = self._settled(opened)
        return closed if self._is_of_looks(closed) and not self._fits(settled) else settled

    def frame(self, text: str, outcome: int | None) -> Frame:
        return (self._closed if self._domain.roles else self._open).frame(text, outcome)

    def _is_of_looks(self, parse: Parse) -> bool:
        """A judge of captions cannot deny that a shape is "striped"."""
        nouns = {part.name for part in parse.phrase if isinstance(part, x.Noun)}
        return bool(parse.unknown_words and nouns & {*self._domain.vocabulary.shapes})

    def _fits(self, parse: Parse) -> bool:
        return any(self._best_fit(v.phrase) * v.trust >= GOOD_FIT for v in parse.variants)

    def quotation(self, text: str) -> frozenset[str]:
        """The words that a text quotes, if it says nothing else of the thing."""
        quoted = _QUOTED.search(text)
        rest = goals.words_in(_QUOTED.sub("", text, count=1))
        return goals.words_in(quoted[1] if quoted and not self._content(rest) else "")

    def _is_plain(self, parse: Parse) -> bool:
        """Whether the grammar alone makes good sense of an instruction among controls."""
        if parse.unknown_words or parse.corrections or goals.names_in(parse.text):
            return False
        first, second, *_ = *parse.text.casefold().split(), "", ""
        if second in _ARTICLES and not _MODIFIERS.isdisjoint(self._lexicon.kinds(normal(first))):
            return False  # a verb: "centre the text"
        has_noun = any(isinstance(part, x.Noun) for part in parse.phrase)
        if not (has_noun or goals.words_in(parse.text) & _ARTICLES):  # "tap back"
            return False
        return self._fits(parse)

    def _as_names(self, text: str) -> list[Variant]:
        """Words that the grammar can measure may yet be a caption: all of them, or the last."""
        words = self._content_of(text)
        unlike_roles = frozenset(word for word in words if not self._domain.is_role(word))
        variants = [Variant((goals.whole(text),), written=unlike_roles or words)]
        if _ARTICLES.isdisjoint(goals.words_in(text)):  # "go to menu"
            variants.append(Variant((goals.whole(text),), written=goals.words_in(text.split()[-1])))
        phrase = self._open.parse_goal(text).phrase
        for part in phrase:
            if isinstance(part, x.Described) and len(phrase) > 1:
                variants.append(Variant(phrase, written=self._content_of(part.words)))
        return [
            v
            for v in variants
            if v.written and any(v.written <= each <= words for each in self._shown)
        ]

    @cached_property
    def _shown(self) -> set[frozenset[str]]:
        return {goals.words_in(text) for own in self._domain.texts or () for text in own}

    def _settled(self, parse: Parse) -> Parse:
        """Words that a thing shows are its name. Otherwise they are measured."""
        best_fit = self._best_fit
        measured = [self._trusted(each) for each in parse.variants if not each.written]
        fit = max(best_fit(each.phrase) for each in measured)
        shown = filter(None, (self._where_written(v) for v in parse.variants if v.written))
        named = [each for each in shown if best_fit(each.phrase) >= GOOD_FIT]
        chosen = [each for each in named if best_fit(each.phrase) >= fit - AS_WELL]
        chosen = chosen or [*measured, *named]
        if not (named or fit >= GOOD_FIT):
            chosen.append(Variant((goals.whole(parse.text),), 1, trust=WITHOUT_MEASURES))
        goal = chosen[0].destination
        settled = goal and (self._settled(goal) if goal.variants[-1].written else goal)
        return parse._replace(variants=tuple(each._replace(destination=settled) for each in chosen))

    def _trusted(self, variant: Variant) -> Variant:
        """A rank implies several. If one thing alone fits, it may be just their heading."""
        kinds = set(map(type, variant.phrase))
        if not {x.Described, x.Extreme} <= kinds or x.Not in kinds:  # "at the top" implies none
            return variant
        ranked = self._evaluator.read(variant.phrase).up_to(x.RANKED)
        is_alone = len(candidates(ranked.degrees)) == 1
        return variant._replace(trust=WITHOUT_MEASURES) if is_alone else variant

    def _best_fit(self, phrase: x.Phrase) -> float:
        """A plural may be what an act is done to, as in "lock the cells", and so fit no group."""
        if x.is_plural(phrase):
            return float(self._evaluator.groups(phrase).degrees.max(initial=0))
        return self._evaluator.best_fit(phrase)

    def _where_written(self, variant: Variant) -> Variant | None:
        shown = enumerate(self._domain.texts or ())
        showing = [i for i, own in shown if any(variant.written <= goals.words_in(t) for t in own)]
        if not showing:
            return None
        phrase = x.conjoin((*variant.phrase, x.These(tuple(showing))), self._domain.vocabulary)
        return variant._replace(phrase=phrase)

    def _joined(self, parse: Parse) -> Parse:
        """ "Start and Continue" names two things, if each is a caption and the whole is not."""
        names = parse.text.split(" and ")
        if len(names) < 2 or not all(self._content_of(name) in self._shown for name in names):
            return parse
        both = (x.Joined(tuple((goals.whole(name),) for name in names)),)
        caption = Variant((goals.whole(parse.text),), written=self._content_of(parse.text))
        return parse._replace(variants=(Variant(both), caption))

    def _content_of(self, text: str) -> frozenset[str]:
        return self._content(words := goals.words_in(text)) or words

    def _content(self, words: frozenset[str]) -> frozenset[str]:
        return frozenset(w for w in words - {"on"} if _SLIGHT.isdisjoint(self._lexicon.kinds(w)))
