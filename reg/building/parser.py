"""From text to its plausible readings, each an expression tree."""

from functools import lru_cache
from typing import NamedTuple

from singleout.reg import expression as x
from singleout.reg.building import phrases
from singleout.reg.building.context import Context, Role
from singleout.reg.building.errands import Errand, build_errand
from singleout.reg.building.sentences import Talk
from singleout.reg.domain import Domain
from singleout.reg.parsing.chart import Node, parse_pattern
from singleout.reg.parsing.lexicon import GRAMMAR, Lexicon
from singleout.reg.parsing.tokens import Lattice, Tokenizer

REMEMBERED = 512


class Variant(NamedTuple):
    """One reading. The likeliest costs 0. `destination` is where a thing is to be moved."""

    phrase: x.Phrase
    cost: int = 0
    destination: "Parse | None" = None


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

    def errands(self, text: str) -> list[Errand]:
        """The ways to read `text` as an errand on a screen, with every word taken."""
        from singleout.reg.parsing.terms import add_terms

        lattice = self._lattice(text)
        add_terms(lattice, self._domain)
        errands = []
        for _, node in parse_pattern(GRAMMAR, "errand", tuple(lattice.pattern), len(lattice.words)):
            context = self._context(lattice, "camera")
            errand = build_errand(context, node)
            if not (context.unknown or any(map(lattice.skipped.get, node.leaves()))):
                errands.append(errand)
        return errands

    def _lattice(self, text: str) -> Lattice:
        lattice = self._tokenize(text)
        if self._domain.texts is not None:
            from singleout.reg.parsing.bare_captions import add_captions  # slow to import

            add_captions(lattice, self._tokenize.lexicon, self._domain)
        return lattice

    def _parse(self, text: str) -> Parse:
        lattice = self._lattice(text)
        matches = parse_pattern(GRAMMAR, "utterance", tuple(lattice.pattern), len(lattice.words))
        if not matches:  # nothing but marks that are no words
            return Parse(text, (Variant(()),), (text.strip(),), {}, frozenset(), {})
        built = []
        for cost, node in matches:
            for turn, stand in enumerate(self._domain.viewpoints.possible):
                variant, context = self._build(node, lattice, stand)
                if context.stated_stand not in (None, stand):
                    variant, context = self._build(node, lattice, context.stated_stand or stand)
                built.append((variant._replace(cost=cost - matches[0][0] + turn), context))
                if not context.turns or context.stated_stand:
                    break
        if len(built) > 1:
            fewest = min(_lost(context) for _, context in built)
            built = [pair for pair in built if _lost(pair[1]) == fewest]
            built.sort(key=lambda pair: pair[0].cost)
        distinct: dict[object, Variant] = {}
        for variant, _ in built:
            distinct.setdefault(
                (variant.phrase, variant.destination and variant.destination.phrase), variant
            )
        return _summed_up(text, tuple(distinct.values()), built[0][1])

    def _build(self, node: Node, lattice: Lattice, stand: str) -> tuple[Variant, Context]:
        context = self._context(lattice, stand)
        talk = Talk(context)
        phrase = talk.referent(node)
        if lattice.skipped:
            context.unknown += filter(None, map(lattice.skipped.get, node.leaves()))
        if talk.destination is None:
            return Variant(phrase), context
        own = self._context(lattice, stand)
        own.antecedent = phrase
        goal = Variant(own.phrase(talk.destination, Role.REFERENT))
        context.turns |= own.turns
        return Variant(phrase, 0, _summed_up(own.text(talk.destination), (goal,), own)), context

    def _context(self, lattice: Lattice, stand: str) -> Context:
        lexicon = self._tokenize.lexicon
        return Context(lattice, lexicon, self._domain, phrases.RULES, phrases.close, stand)


def _lost(context: Context) -> int:
    return sum(end - start for start, end in {*context.unknown})


def _summed_up(text: str, variants: tuple[Variant, ...], context: Context) -> Parse:
    lattice = context.lattice
    unknown = dict.fromkeys(lattice.text(*span) for span in sorted(context.unknown))
    typos = (piece for piece in lattice.pieces if piece.start() in lattice.corrections)
    corrections = {piece[0]: lattice.corrections[piece.start()] for piece in typos}
    needs = frozenset(context.needs)
    return Parse(text, variants, tuple(unknown), corrections, needs, context.typed)


_shared: dict[object, Parser] = {}


def parser_for(lexicon: Lexicon, domain: Domain) -> Parser:
    if domain.texts is not None or domain.attributes or domain.links:
        return Parser(lexicon, domain)
    key = lexicon, domain.abilities
    parser = _shared.get(key)
    if parser is None:
        if len(_shared) > REMEMBERED // 8:
            _shared.clear()
        parser = _shared[key] = Parser(lexicon, domain.emptied())
    return parser
