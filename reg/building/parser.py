"""From text to its plausible readings, each an expression tree."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from singleout.reg import expression as x
from singleout.reg.building import goals, phrases
from singleout.reg.building.closing import close
from singleout.reg.building.context import Context, Role
from singleout.reg.building.frames import Frame, frame_of
from singleout.reg.building.sentences import Sentences
from singleout.reg.domain import Domain
from singleout.reg.parsing.chart import Node, parse_pattern
from singleout.reg.parsing.lexicon import GRAMMAR, Lexicon
from singleout.reg.parsing.tokens import Lattice, Tokenizer

REMEMBERED = 512


class Variant(NamedTuple):
    """One reading. The likeliest costs 0. `destination` is where a thing is to be moved.

    It holds only of a thing that shows the words `written`. Its degrees count for `trust`. From
    the word `outcome` on, the text tells of the act.
    """

    phrase: x.Phrase
    cost: int = 0
    destination: "Parse | None" = None
    written: frozenset[str] = frozenset()
    trust: float = 1.0
    outcome: int | None = None


class Parse(NamedTuple):
    """The readings of `text`, likeliest first, without its unknown words.

    `needs` says what would make those checkable, and `typed` gives the words behind some terms.
    """

    text: str
    variants: tuple[Variant, ...]
    unknown_words: tuple[str, ...]
    corrections: dict[str, str]
    needs: frozenset[str]
    typed: dict[str, str]

    @property
    def phrase(self) -> x.Phrase:
        return self.variants[0].phrase


class Parser:
    """Serves every scene that can check the same things, such as the frames of a video."""

    def __init__(self, lexicon: Lexicon, domain: Domain) -> None:
        self._domain, self._tokenize = domain, Tokenizer(lexicon, domain)
        self.parse = lru_cache(REMEMBERED)(self._parse)
        self.parse_goal = lru_cache(REMEMBERED)(self._parse_goal)

    def frame(self, text: str, outcome: int | None) -> Frame:
        """The text's own words around the thing that it names."""
        lattice = self._tokenize(text)
        matches = parse_pattern(GRAMMAR, "utterance", tuple(lattice.pattern), len(lattice.words))
        lexicon, among_controls = self._tokenize.lexicon, bool(self._domain.roles)
        frames = (frame_of(node, lattice, lexicon, outcome, among_controls) for _, node in matches)
        return next(frames, Frame())

    def _parse_goal(self, text: str) -> Parse:
        """The readings in which the judge takes all the words that cannot be measured."""
        lattice = self._tokenize(text, bridges=False)
        matches = parse_pattern(GRAMMAR, "goal", tuple(lattice.pattern), len(lattice.words))
        if not matches:
            return Parse(text, (Variant((goals.whole(text),)),), (), {}, frozenset(), {})
        (_, node), context = matches[0], self._context(lattice, "camera")
        destination = None
        if (drop := node.child("drop")) is not None:
            destination = self.parse_goal(lattice.text(drop.start + 1, drop.end))
        variants = tuple(
            Variant(phrase, 0, destination, written)
            for phrase, written in goals.readings(context, node)
        )
        return _as_parse(text, variants, context)._replace(corrections={})

    def _parse(self, text: str) -> Parse:
        lattice = self._tokenize(text)
        matches = parse_pattern(GRAMMAR, "utterance", tuple(lattice.pattern), len(lattice.words))
        if not matches:  # nothing but marks that are no words
            return Parse(text, (Variant(()),), (text.strip(),), {}, frozenset(), {})
        built = [
            (variant._replace(cost=cost - matches[0][0] + variant.cost), context)
            for cost, node in matches
            for variant, context in self._readings(node, lattice)
        ]
        if len(built) > 1:
            fewest = min(_unknown_count(context) for _, context in built)
            built = [pair for pair in built if _unknown_count(pair[1]) == fewest]
            built.sort(key=lambda pair: pair[0].cost)
        distinct: dict[object, Variant] = {}
        for variant, _ in built:
            distinct.setdefault(
                (variant.phrase, variant.destination and variant.destination.phrase), variant
            )
        return _as_parse(text, tuple(distinct.values()), built[0][1])

    def _readings(self, node: Node, lattice: Lattice) -> Iterator[tuple[Variant, Context]]:
        """One parse from each view, and with each stretch that may tell of the act left out."""
        for cost, variant, context in self._views(node, lattice):
            yield variant._replace(cost=cost), context
            for outcome in context.outcomes:
                # The longer reading's unknown words still count.
                shorter, _ = self._build(node, lattice, context.stand, context.overhead, outcome)
                yield shorter._replace(cost=cost + 1, outcome=outcome), context

    def _views(self, node: Node, lattice: Lattice) -> Iterator[tuple[int, Variant, Context]]:
        stands = self._domain.viewpoints.possible
        for turn, stand in enumerate(stands):
            variant, context = self._build(node, lattice, stand)
            if context.stated_stand not in (None, stand):
                variant, context = self._build(node, lattice, context.stated_stand or stand)
            yield turn, variant, context
            if context.turns and context.stand == "across":
                yield len(stands), *self._build(node, lattice, "across", overhead=True)
            if not context.turns or context.stated_stand:
                return

    def _build(
        self,
        node: Node,
        lattice: Lattice,
        stand: str,
        overhead: bool = False,
        outcome: int | None = None,
    ) -> tuple[Variant, Context]:
        context = self._context(lattice, stand)
        context.overhead, context.outcome = overhead, outcome
        sentences = Sentences(context)
        phrase = sentences.referent(node)
        if lattice.skipped:
            context.unknown += filter(None, map(lattice.skipped.get, node.leaves()))
        if sentences.destination is None:
            return Variant(phrase), context
        own = self._context(lattice, stand)
        own.antecedent, own.overhead = phrase, overhead
        goal = Variant(own.phrase(sentences.destination, Role.REFERENT))
        context.turns |= own.turns
        return Variant(phrase, 0, _as_parse(own.text(sentences.destination), (goal,), own)), context

    def _context(self, lattice: Lattice, stand: str) -> Context:
        lexicon = self._tokenize.lexicon
        return Context(lattice, lexicon, self._domain, phrases.RULES, close, stand)


def _unknown_count(context: Context) -> int:
    return sum(end - start for start, end in {*context.unknown})


def _as_parse(text: str, variants: tuple[Variant, ...], context: Context) -> Parse:
    lattice = context.lattice
    unknown = dict.fromkeys(lattice.text(*span) for span in sorted(context.unknown))
    typos = (piece for piece in lattice.pieces if piece.start() in lattice.corrections)
    corrections = {piece[0]: lattice.corrections[piece.start()] for piece in typos}
    needs = frozenset(context.needs)
    return Parse(text, variants, tuple(unknown), corrections, needs, context.typed)


_shared: dict[object, Parser] = {}


def parser_for(lexicon: Lexicon, domain: Domain) -> Parser:
    if domain.attributes or domain.links:
        return Parser(lexicon, domain)
    key = lexicon, domain.abilities
    parser = _shared.get(key)
    if parser is None:
        if len(_shared) > REMEMBERED // 8:
            _shared.clear()
        parser = _shared[key] = Parser(lexicon, domain.emptied())
    return parser
